"""Best-first search through chains of small edits, up from the student's program."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from math import inf
from typing import NamedTuple

from repairer.analysis.dead_code import dead_statements
from repairer.core.search import Candidate, Lead
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict, lines_of
from repairer.search.closeness import closeness, mean_closeness
from repairer.search.leads import (
    CLOSENESS_WEIGHT,
    LIKELY,
    PATH_WEIGHT,
    LeadQueue,
    Node,
    edited_line,
)
from repairer.search.patch import BORROWED, LARGEST_MEND, Measured
from repairer.search.problem import Closest, RepairProblem
from repairer.search.screening_cases import Probes, Run, choose_probes
from repairer.search.strategy import Strategy
from repairer.source.alignment import code_rows
from repairer.source.parsing import syntax_error
from repairer.source.program import Program, per_program, read

_BATCH = 96  # a request to the sandbox costs as much as five candidates
_BATCH_ON_SLOW_TESTS = 4
_SCORED_PER_BATCH = 10
_PLAUSIBLE = 3.0  # an edit that gains nothing is kept in reserve if it costs less
_SLIGHT_LOSS = 0.15  # of closeness, which a likely edit may show on its way to a repair
_TOKENS_FOR_A_SLIP = 3  # about what a fluke takes, such as a `- 1` on the result
_RECENTLY = 20  # steps
_WORK_PER_CHARACTER = 25  # for each proposer to list a lead's edits


class EditSearch(Strategy):
    name = "edit search"
    direction = "up"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._chains = _Chains(problem, problem.closest)

    def priority(self) -> int:
        return 1 if self.problem.starts or self._chains else 0

    def is_owed(self) -> bool:
        return bool(self.problem.starts and self.problem.share)

    def step(self) -> None:
        if self.problem.starts:
            self._chains.add(self.problem.starts.popleft())
        else:
            self._chains.advance()


class Detours(Strategy):
    """The same search from a borrowed program. It takes nothing from the others' budget."""

    name = "detours"
    direction = "first"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._chains: _Chains | None = None
        self._work_left = 0.0

    def priority(self) -> int:
        return 0

    def is_owed(self) -> bool:
        return bool(self._chains or self.problem.detours)

    def step(self) -> None:
        problem, meter = self.problem, self.problem.context.meter
        if not self._chains:
            program, self._work_left = problem.detours.popleft()
            self._chains = _Chains(problem, Closest())
            self._chains.add([program])
            return
        before = meter.work
        self._chains.advance()
        self._work_left -= meter.work - before
        if self._work_left <= 0:
            self._chains = None


class _Effect(NamedTuple):
    """What an edit does to a lead's probes."""

    passes: bool
    moved: list[Outcome]  # those that differ from the lead's
    gain: float  # in mean closeness


class _Chains:
    def __init__(self, problem: RepairProblem, closest: Closest) -> None:
        self._problem, self._evaluator = problem, problem.evaluator
        self._closest = closest
        self._leads = LeadQueue()
        self._root: Node | None = None
        self._reserve: deque[tuple[Measured, Node]] = deque()  # edits that showed no gain
        self._seen: set[int] = set()
        self._wordings: dict[int, Measured] = {}  # by its tokens, the cheapest to be considered
        self._has_editors = bool(problem.context.with_role("edit"))

    def __bool__(self) -> bool:
        return self._has_editors and bool(self._leads or self._root or self._reserve)

    def add(self, programs: Sequence[Measured]) -> None:
        is_first = not self._seen
        programs = self._unseen(programs)
        self._consider(programs, programs, None)
        if is_first and self._leads:
            self._root = self._leads.pop()

    def advance(self) -> None:
        """Tries one batch of one lead's edits.

        The root gets every other turn until it is spent, so that a false trail cannot keep a
        one-edit repair waiting.
        """
        problem, closest = self._problem, self._closest
        if not (self._leads or self._root):
            self._cross_plateau()
            return
        is_recent = closest.step is not None and closest.steps - closest.step < _RECENTLY
        every = 4 if is_recent and 3 * closest.distance < problem.size + problem.floor else 2
        from_root = self._root and (closest.steps % every == 0 or not self._leads)
        closest.steps += 1
        node = self._root if self._root and from_root else self._leads.pop()
        size = _BATCH_ON_SLOW_TESTS if problem.has_slow_tests else _BATCH
        below = problem.bound + problem.rival_margin * (node.parent is None)
        # An edit is a token or more.
        affordable = (below - node.program.cost - 1) / problem.pricing.weight
        if self._is_unchecked_draft(node.program):
            affordable = min(affordable, 0 if node.parent else _PLAUSIBLE)
        edits = self._edits(node) if node.reached < affordable else iter(())
        proposed = list(islice(takewhile(lambda edit: edit.cost < affordable, edits), size))
        if len(proposed) == size:
            node.reached = proposed[-1].cost
            if not from_root:
                self._leads.put_back(node)
        elif from_root:
            self._root = None
        chained = (_after(node.program, edit) for edit in proposed)
        measured = (self._as_one_slip(one, node) for one in problem.pricing.measure(chained))
        batch = self._unseen([m for m in measured if m.cost < below and problem.could_matter(m)])
        if batch and node.probes:
            self._try(node, node.probes, batch)

    def _is_unchecked_draft(self, program: Measured) -> bool:
        """A model's own code, judged by few tests. Any more than a slip fits it to them."""
        is_long = program.distance - self._problem.floor > LARGEST_MEND
        return program.origin == "model" and is_long and bool(self._problem.goal.unlabelled)

    def _as_one_slip(self, edited: Measured, lead: Node) -> Measured:
        """A common slip may take many tokens to mend, and then a fluke would undercut it.

        Where many cases weed out the flukes, only code that is moved counts for less.
        """
        if lead.parent or edited.unlikelihood - lead.program.unlikelihood >= LIKELY:
            return edited
        size, counted = edited.distance - lead.program.distance, _TOKENS_FOR_A_SLIP
        if size > counted and self._problem.goal.generated and self._evaluator.judges_all_code:
            spell = self._problem.context.ruler.spell
            old, new = (Counter(spell(one.source)) for one in (lead.program, edited))
            counted = max(counted, (old - new).total(), (new - old).total())
            counted = counted if 3 * counted <= size else size
        return edited._replace(cost=edited.cost - max(size - counted, 0))

    def _unseen(self, candidates: Sequence[Measured]) -> list[Measured]:
        fresh = []
        for candidate in candidates:
            if (key := hash(candidate.source)) not in self._seen:
                self._seen.add(key)
                fresh.append(candidate)
        self._evaluator.meter.candidates += len(fresh)
        return fresh

    def _cross_plateau(self) -> None:
        """With no lead left, follows an edit that gained nothing: one fault may hide another."""
        candidate, parent = self._reserve.popleft()
        best = self._problem.best
        if best is None or (best.origin != "mutation" and 3 * candidate.cost < best.cost < inf):
            [verdict] = self._evaluator.run([candidate.source], self._evaluator.scored)
            self._leads.forget_behaviours()
            self._follow(candidate, verdict, None, parent)

    def _edits(self, node: Node) -> Iterator[Candidate]:
        if node.edits is None:
            lead = self._examined(node)
            streams = self._problem.context.proposals("edit", lead) if lead else []
            length = min(len(node.program.source), 3000)
            self._evaluator.meter.charge(_WORK_PER_CHARACTER * length * (len(streams) or 0.2))
            node.edits = heapq.merge(*streams, key=lambda candidate: candidate.cost)
        return node.edits

    def _examined(self, node: Node) -> Lead | None:
        """None for a lead that looks closer only because most of it no longer runs."""
        problem, source = self._problem, node.program.source
        if node.parent and not problem.pricing.is_plausible(source):
            return None
        only_slow = {outcome.result for outcome in node.verdict.outcomes} == {"passed", "timeout"}
        if only_slow and problem.slow_programs.allow(source) and problem.consider([node.program]):
            return None
        lead = problem.lead(source, node.cases)
        node.probes = choose_probes(lead, lead.verdict.outcomes, self._evaluator.is_slow)
        node.lines_run = len(lines_of(lead.traces))
        if node.parent is None:
            return lead
        deleted = node.parent.program.source.count("\n") - source.count("\n")
        return lead if node.parent.lines_run - node.lines_run <= max(deleted, 0) + 1 else None

    def _try(self, node: Node, probes: Probes, batch: list[Measured]) -> None:
        is_slow = self._problem.has_slow_tests  # then there is no time to follow mere closeness
        costs = {c: c.unlikelihood - node.program.unlikelihood for c in batch}
        likely = [c for c in batch if costs[c] < LIKELY and not is_slow]
        effects = self._effects(likely, probes.wide, probes.steps)
        effects |= self._effects([c for c in batch if c not in effects], probes.runs, probes.steps)
        hopeful, gains, plausible = [], [], []
        for candidate, cost in costs.items():
            passes, moved, gain = effects[candidate]
            if passes:
                hopeful.append(candidate)
            elif cost < _PLAUSIBLE:
                plausible.append(candidate)
            if is_slow and not any(outcome.passed for outcome in moved):
                continue
            is_harmless = cost < LIKELY and gain > -_SLIGHT_LOSS
            if gain > 0 or (is_harmless and (moved or _revives_code(node.program, candidate))):
                gains.append((PATH_WEIGHT * cost - CLOSENESS_WEIGHT * gain, candidate))
        promising = [candidate for _, candidate in sorted(gains)[:_SCORED_PER_BATCH]]
        if node.parent is None:
            self._reserve.extend((c, node) for c in plausible if c not in promising)
        self._consider(hopeful, promising, node)

    def _effects(
        self, batch: list[Measured], runs: list[Run], steps: int | None
    ) -> dict[Measured, _Effect]:
        cases, before = [case for case, _ in runs], [outcome for _, outcome in runs]
        baseline = list(map(closeness, cases, before))
        failing = 0 if self._problem.has_slow_tests else sum(not o.passed for o in before)
        sources = [candidate.source for candidate in batch]
        verdicts = self._evaluator.run(sources, cases, patience=max(failing, 1), steps=steps)
        effects = {}
        for candidate, verdict in zip(batch, verdicts, strict=True):
            now = verdict.outcomes
            moved = [i for i, o in enumerate(now) if o != before[i] and o.result != "skipped"]
            gain = sum((closeness(cases[i], now[i]) - baseline[i]) / len(cases) for i in moved)
            effects[candidate] = _Effect(verdict.passed, [now[i] for i in moved], gain)
        return effects

    def _consider(
        self, hopeful: Sequence[Measured], promising: Sequence[Measured], parent: Node | None
    ) -> None:
        """Those that do not turn out to be sound patches become leads."""
        evaluator, confirmer = self._evaluator, self._problem.context.confirmer
        promising, hopeful = self._distinct(promising), self._distinct(hopeful)
        patches = self._problem.consider(hopeful)
        objections = {patch.measured: patch.objection[0] for patch in patches if patch.objection}
        passing = evaluator.passing_tests([c.source for c in hopeful if c in promising])
        failing = (c for c in promising if c.source not in passing or confirmer.known(c.source))
        leads = list(dict.fromkeys([*objections, *failing]))
        verdicts = evaluator.run([candidate.source for candidate in leads], evaluator.scored)
        for candidate, verdict in zip(leads, verdicts, strict=True):
            self._follow(candidate, verdict, objections.get(candidate), parent)

    def _distinct(self, candidates: Sequence[Measured]) -> list[Measured]:
        """Proposers space one edit in several ways, and each would be judged and followed."""
        kept = []
        for one in candidates:
            key = hash(tuple((row.width, row.words) for row in code_rows(one.source)))
            known = self._wordings.setdefault(key, one)
            if one is known or one.cost < known.cost:
                self._wordings[key] = one
                kept.append(one)
        return kept

    def _follow(
        self, candidate: Measured, verdict: Verdict, objection: Case | None, parent: Node | None
    ) -> None:
        problem, evaluator, source = self._problem, self._evaluator, candidate.source
        if syntax_error(source):
            return
        cases, score = evaluator.scored, mean_closeness(evaluator.scored, verdict)
        problem.note_outcomes(candidate, zip(cases, verdict.outcomes, strict=True))
        if verdict.passed:  # what it fails lies outside the scored cases
            failure = evaluator.first_failure(source, [objection] if objection else evaluator.tests)
            real = problem.context.confirmer.known(source)
            if failure:
                cases, verdict = (*cases, failure[0]), Verdict((*verdict.outcomes, failure[1]))
            elif all(real[case].passed for case in problem.goal.required if case in real):
                problem.consider([candidate])  # its probes may have had too few steps
                return
            score -= 0.02 + 0.4 * evaluator.share_failed(source)
        node = Node(candidate, cases, verdict, score, parent, passes_tests=objection is not None)
        closest = self._closest
        if self._leads.add(node) and score > closest.score + 0.02:
            closest.score, closest.distance = score, candidate.distance
            closest.step = closest.steps if parent else closest.step


def _revives_code(lead: Measured, edited: Measured) -> bool:
    """Mending `a < a` is progress, even where the lead's answers stay as they were."""
    before = read(lead.source)
    if before is None or edited_line(lead, edited) not in _dead_lines(before):
        return False
    after = read(edited.source)
    if after is None or len(after.nodes) < len(before.nodes):
        return False
    return len(_dead_lines(after)) < len(_dead_lines(before))


@per_program
def _dead_lines(program: Program) -> set[int]:
    return {statement.lineno for _, statement in dead_statements(program, None)}


def _after(lead: Measured, edit: Candidate) -> Candidate:
    """A chain is credited to the donor or model in it, or else to its last edit."""
    origin = lead.origin if lead.origin in BORROWED else edit.origin
    return Candidate(edit.source, origin, lead.unlikelihood + edit.cost)
