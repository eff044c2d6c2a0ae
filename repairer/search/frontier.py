"""Best-first search through chains of small edits.

A lead is worth following in so far as it is close to passing and was reached by likely edits.
Its own edits are taken a batch at a time, likeliest first, so a promising lead's long shots
compete with a poor lead's best ideas.
"""

import heapq
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from repairer.core.protocols import Proposer
from repairer.core.search import Candidate, Lead
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.search.authorship import Authorship
from repairer.search.closeness import closeness
from repairer.search.ledger import Entry, Ledger, Measured
from repairer.source.parsing import syntax_error

_BATCH = 96
_SCORED_PER_BATCH = 10
_ADMITTED_PER_BATCH = 8
_OBJECTIONS_PER_BATCH = 3
_LOOKALIKES = 2  # leads kept that behave the same on every scored case
_CLOSENESS_WEIGHT = 9.0
_PATH_WEIGHT = 0.55
_CROWDING = 1.0
_NO_GAIN = 2.0
_DISTANCE_WEIGHT = 0.08
_DOUBT_PER_TOKEN = 0.5
_READING_WEIGHT = 2  # a doubtful reading is seldom worth editing further
_LIKELY = 1.6  # an edit this likely is followed even if it shows no gain yet
_PLAUSIBLE = 3.0
_PATIENCE = 20  # turns
_A_REWRITE = 25  # tokens
_SHORT_RUN = 300  # steps
_WORK_PER_CHARACTER = 14  # to list a lead's edits


@dataclass(eq=False)
class Node:
    source: str
    origin: str
    distance: int
    surprise: float  # of the whole chain of edits
    cases: tuple[Case, ...]
    verdict: Verdict
    score: float
    parent: "Node | None"
    lines_run: int = 0
    edits: Iterator[Candidate] | None = None
    reached: float = 0.5  # the surprise of its latest edit
    probes: list[tuple[Case, Outcome]] = field(default_factory=list)
    probe_steps: int | None = None

    @property
    def priority(self) -> float:
        cost = _PATH_WEIGHT * self.surprise + _DISTANCE_WEIGHT * self.distance
        return _CLOSENESS_WEIGHT * (1 - self.score) + cost + self.reached


class Record(NamedTuple):
    """The closest lead so far."""

    score: float
    distance: int
    turn: int


class Frontier:
    def __init__(self, ledger: Ledger, editors: Sequence[Proposer], authorship: Authorship) -> None:
        self._authorship = authorship
        self._ledger = ledger
        self._exam = ledger.exam
        self._editors = editors
        self._heap: list[tuple[float, int, Node]] = []
        self._root: Node | None = None
        self._reserve: deque[tuple[Measured, Node]] = deque()  # edits that showed no gain
        self._order = count()
        self._turns = 0
        self._least_doubt = inf  # of any patch found
        self._record = Record(0.0, 0, -_PATIENCE)
        self._behaviours: Counter[int] = Counter()
        self._children: Counter[tuple[Node, int]] = Counter()

    def __bool__(self) -> bool:
        return bool(self._editors and (self._heap or self._root or self._reserve))

    @property
    def is_gaining(self) -> bool:
        """Lately a lead came closer than any before, and it is much smaller than the best patch."""
        record = self._record
        return self._turns - record.turn < _PATIENCE and 3 * record.distance < self._ledger.bound

    @property
    def is_lost(self) -> bool:
        """Many batches on, no edit has come any closer than the program itself."""
        return self._turns > _PATIENCE // 2 and self._record.turn < 0

    @property
    def is_nearly_there(self) -> bool:
        """A lead is almost right, and the best patch is a rewrite beside it."""
        record = self._record
        return record.score > 0.9 and record.distance + _A_REWRITE < self._ledger.bound

    def plant(self, starts: Sequence[Measured]) -> list[Entry]:
        """Starts from the submission, or from the readings of one that does not parse."""
        if not starts:
            return []
        found = self._consider(starts, starts, None)
        if self._heap:
            self._root = heapq.heappop(self._heap)[2]
        return found

    def advance(self) -> list[Entry]:
        """Tries one batch, and returns the patches that it found.

        The root gets every other turn until it is spent, so that a false trail cannot keep a
        one-edit repair waiting.
        """
        if not (self._heap or self._root):
            return self._cross_plateau()
        every = 4 if self.is_gaining else 2
        from_root = self._root and (self._turns % every == 0 or not self._heap)
        self._turns += 1
        node = self._root if self._root and from_root else heapq.heappop(self._heap)[2]
        proposed = list(islice(self._edits(node), _BATCH)) if self._is_of_use(node) else []
        if len(proposed) == _BATCH:
            node.reached = proposed[-1].surprise
            if not from_root:
                heapq.heappush(self._heap, (node.priority, next(self._order), node))
        elif from_root:
            self._root = None
        batch = self._ledger.unseen(self._ledger.measure(proposed, self._ledger.bound))
        return self._try(node, batch) if batch else []

    def _cross_plateau(self) -> list[Entry]:
        """With no lead left, follows an edit that gained nothing: one fault may hide another."""
        candidate, parent = self._reserve.popleft()
        if self._ledger.best is None:
            [verdict] = self._exam.run([candidate.source], self._exam.scored)
            self._behaviours.clear()
            self._keep(candidate, verdict, None, parent)
        return []

    def _is_of_use(self, node: Node) -> bool:
        return node.distance + 1 < self._ledger.bound

    def _edits(self, node: Node) -> Iterator[Candidate]:
        if node.edits is None:
            self._exam.meter.charge(_WORK_PER_CHARACTER * min(len(node.source), 3000))
            lead = self._examined(node)
            streams = [editor.propose(lead) for editor in self._editors] if lead else []
            node.edits = heapq.merge(*streams, key=lambda candidate: candidate.surprise)
        return node.edits

    def _examined(self, node: Node) -> Lead | None:
        """None for a lead that looks closer only because most of it no longer runs."""
        if node.parent and not self._authorship.is_plausible(node.source):
            return None
        if {outcome.result for outcome in node.verdict.outcomes} == {"passed", "timeout"}:
            self._exam.calibrate(node.source)  # it may be right, and only slow
        lead = self._exam.lead(node.source, node.cases)
        self._choose_probes(node, lead)
        node.lines_run = len(frozenset[int]().union(*(trace.lines for trace in lead.traces)))
        lost = node.parent.lines_run - node.lines_run if node.parent else 0
        deleted = node.parent.source.count("\n") - node.source.count("\n") if node.parent else 0
        return lead if lost <= max(deleted, 0) + 1 else None

    def _choose_probes(self, node: Node, lead: Lead) -> None:
        """Where runs are long, so is each endless loop. Short cases allow a low limit on both."""
        runs = list(zip(node.cases, lead.verdict.outcomes, strict=True))
        if not self._exam.is_slow:
            node.probes = _probes(runs)
            return
        steps = {case: trace.steps for case, trace in zip(node.cases, lead.traces, strict=True)}
        runs.sort(key=lambda run: (steps[run[0]] // _SHORT_RUN, len(run[0].given)))
        short = [run for run in runs if steps[run[0]] < _SHORT_RUN]
        if all(outcome.passed for _, outcome in short):
            node.probes = _probes(runs)
        else:
            node.probes, node.probe_steps = _probes(short), _SHORT_RUN * 10

    def _try(self, node: Node, batch: list[Measured]) -> list[Entry]:
        """A few cases sort out the batch; only the best of it meets them all."""
        cases = [case for case, _ in node.probes]
        before = [outcome for _, outcome in node.probes]
        baseline = list(map(closeness, cases, before))
        failing = sum(not outcome.passed for outcome in before)
        sources = [candidate.source for candidate in batch]
        verdicts = self._exam.run(sources, cases, patience=max(failing, 1), steps=node.probe_steps)
        hopeful, gains = [], []
        for candidate, verdict in zip(batch, verdicts, strict=True):
            if verdict.passed:
                hopeful.append(candidate)
            ran = [outcome for outcome in verdict.outcomes if outcome.result != "skipped"]
            gain = (sum(map(closeness, cases, ran)) - sum(baseline[: len(ran)])) / len(cases)
            moved = ran != before[: len(ran)]
            if gain > 0 or (moved and candidate.surprise < _LIKELY and gain > -0.15):
                gains.append(
                    (_PATH_WEIGHT * candidate.surprise - _CLOSENESS_WEIGHT * gain, candidate)
                )
        promising = [candidate for _, candidate in sorted(gains)[:_SCORED_PER_BATCH]]
        if node.parent is None:
            passed_over = (
                c for c in batch if c.surprise < _PLAUSIBLE and c not in promising + hopeful
            )
            self._reserve.extend((candidate, node) for candidate in passed_over)
        return self._consider(hopeful, promising, node)

    def _consider(
        self, hopeful: Sequence[Measured], promising: Sequence[Measured], parent: Node | None
    ) -> list[Entry]:
        exam, ledger = self._exam, self._ledger
        passed = set(exam.passing_tests([candidate.source for candidate in hopeful]))
        misses = exam.telling_misses(sorted(passed))
        found = []
        objections: dict[Measured, Case] = {}
        ranked = sorted((misses[c.source], c) for c in hopeful if c.source in passed)
        for _, candidate in ranked[:_ADMITTED_PER_BATCH]:
            if candidate.distance < ledger.bound and len(objections) < _OBJECTIONS_PER_BATCH:
                doubt = candidate.surprise + (parent.surprise if parent else 0)
                doubt += _DOUBT_PER_TOKEN * candidate.distance
                if self._is_a_fluke(candidate.source, doubt):
                    continue
                entry, failed = ledger.admit(candidate.source, _origin(parent, candidate))
                found += [entry] if entry else []
                if entry and not failed:
                    self._least_doubt = min(self._least_doubt, doubt)
                if failed:
                    objections[candidate] = failed
        leads = [*objections, *(c for c in promising if c.source not in passed)]
        verdicts = exam.run([candidate.source for candidate in leads], exam.scored)
        for candidate, verdict in zip(leads, verdicts, strict=True):
            self._keep(candidate, verdict, objections.get(candidate), parent)
        return found

    def _is_a_fluke(self, source: str, doubt: float) -> bool:
        """Where nothing can judge two patches that act differently, the likelier one stands."""
        best, exam = self._ledger.best, self._exam
        if exam.goal.generated or best is None or doubt <= self._least_doubt:
            return False
        return not exam.behaves_alike(source, best.source)

    def _keep(
        self, candidate: Measured, verdict: Verdict, failed: Case | None, parent: Node | None
    ) -> None:
        exam = self._exam
        if syntax_error(candidate.source):
            return
        cases = exam.scored
        score = sum(map(closeness, cases, verdict.outcomes)) / len(cases)
        if verdict.passed:  # what it fails lies outside the scored cases
            extra = (failed,) if failed else exam.goal.tests + exam.goal.settled
            [more] = exam.run([candidate.source], extra, patience=1)
            if more.passed:
                return
            index = more.failures.index(True)
            cases += (extra[index],)
            verdict = Verdict((*verdict.outcomes, more.outcomes[index]))
            score -= 0.02 + 0.4 * exam.share_failed(candidate.source)
        behaviour = hash((cases[-1], *map(_behaviour, verdict.outcomes)))
        self._behaviours[behaviour] += 1
        if self._behaviours[behaviour] > _LOOKALIKES:
            return
        surprise = _READING_WEIGHT * candidate.surprise
        if parent and failed and parent.score > 0.9 and 1 - score < 0.8 * (1 - parent.score):
            surprise = parent.surprise  # it passes the tests, and goes wrong far less often
        elif parent:
            surprise = parent.surprise + self._step_cost(parent, candidate, verdict, score)
        if score > self._record.score + 0.02:
            self._record = Record(score, candidate.distance, self._turns if parent else -_PATIENCE)
        origin = _origin(parent, candidate)
        node = Node(
            candidate.source, origin, candidate.distance, surprise, cases, verdict, score, parent
        )
        heapq.heappush(self._heap, (node.priority, next(self._order), node))

    def _step_cost(self, parent: Node, child: Measured, verdict: Verdict, score: float) -> float:
        """The edit's surprise, and more if it gained nothing or has many rivals on its line."""
        line = parent.source.count("\n", 0, Prefix.similarity(parent.source, child.source))
        crowding = _CROWDING * self._children[parent, line]
        self._children[parent, line] += 1
        if child.surprise < _LIKELY and _is_cured(parent.verdict, verdict):
            return child.surprise - _LIKELY + crowding
        return child.surprise + crowding + _NO_GAIN * (score < parent.score + 0.005)


def _origin(parent: Node | None, candidate: Measured) -> str:
    """A chain is credited to the donor or model in it, or else to its last edit."""
    borrowed = parent and parent.origin in ("transplant", "model")
    return parent.origin if parent and borrowed else candidate.origin


def _is_cured(before: Verdict, after: Verdict) -> bool:
    """The crash is gone. Another may lie behind it, which is progress that no score shows."""

    def crashes(verdict: Verdict) -> set[tuple[object, ...]]:
        failures = (outcome.failure for outcome in verdict.outcomes if outcome.result == "raised")
        return {
            (failure.classes[:1], failure.line, failure.message) for failure in failures if failure
        }

    old, new = crashes(before), crashes(after)
    same_line = {line for _, line, _ in old} & {
        line for kind, line, _ in new if kind != ("NameError",)
    }
    return bool(old) and old.isdisjoint(new) and not same_line


def _behaviour(outcome: Outcome) -> tuple[str, str, str]:
    return outcome.result, outcome.actual, outcome.failure.message if outcome.failure else ""


def _probes(runs: Sequence[tuple[Case, Outcome]]) -> list[tuple[Case, Outcome]]:
    """Two failing cases and two passing ones, as unlike each other as can be cheaply had."""
    chosen = []
    for group in ([r for r in runs if not r[1].passed], [r for r in runs if r[1].passed]):
        group = [run for run in group if run[0].kind != "native"] or group[:1]  # those are slow
        distinct = list(
            {(o.result, case.expected): (case, o) for case, o in reversed(group)}.values()
        )
        chosen += list(dict.fromkeys([*distinct[-1:], *distinct[len(distinct) // 2 - 1 :][:1]]))
    return chosen
