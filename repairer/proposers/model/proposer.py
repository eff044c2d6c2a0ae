"""Which prompts to send for a lead, and in what order."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.errors import ModelError
from repairer.core.protocols import Model, Prompt, Role
from repairer.core.search import Candidate, Example, Lead
from repairer.proposers.model import evidence
from repairer.proposers.model.allowance import Allowance
from repairer.proposers.model.answers import programs, without_input_prompts
from repairer.proposers.model.blanks import blank_functions, blank_program, unwritten, wrong_drafts
from repairer.proposers.model.excerpts import (
    Excerpt,
    suspect_excerpts,
    syntax_excerpt,
    whole_excerpt,
)
from repairer.proposers.model.outline import outline
from repairer.proposers.model.plans import Ask, plan_for
from repairer.proposers.model.privacy import listing
from repairer.proposers.model.prompts import WRITER, Draft, Recipe, describe_rules, nearest_examples
from repairer.source.chunks import is_fragment
from repairer.source.parsing import syntax_error

SEED_STRIDE = 64  # between prompts; a server gives each sample the next seed
MOST_SHRINKS = 6
_SHORT_TOKENS = 120  # a dozen lines, whose outline would save next to nothing
_TOKENS_TO_WRITE = 150  # for one function
_EXAMPLES = ("\n# Test", "\n# test", "\n# Example", "\ndef test", "\n@pytest")
_USAGE = ("\nprint(", "\nassert ")

_Complete = Callable[[Model, Sequence[Prompt], Deadline], Iterator[str]]


class ModelProposer:
    """Serves one submission. Asked about the same lead again, it gives new samples."""

    name = "model"
    role: Role = "ask"

    def __init__(
        self,
        model: Model,
        assignment: Assignment,
        examples: Callable[[], Sequence[Example]],
        *,
        seed: int,
        samples: int,
        few_shots: bool = True,
        chunking: bool = True,
        alone: bool = True,
    ) -> None:
        self._model, self._assignment, self._examples = model, assignment, examples
        self._seed, self._few_shots, self._chunking = seed, few_shots, chunking
        self._plan = plan_for(model, samples, alone)
        self._allowance = Allowance(self._plan.tokens)
        self._visits: Counter[str] = Counter()
        self._most_passes = self._rounds = 0  # the rounds since that many first passed
        self._drafts: Counter[str] = Counter()  # how often each unwritten function was asked for
        self._written: set[tuple[str, ...]] = set()
        self.answers: list[str] = []  # every program proposed so far

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        # Asking nothing makes first contact, within the deadline, and so learns the context's size.
        list(self._model.complete((), lead.deadline))
        self._note_gain(lead)
        self._rounds += 1
        self._visits[lead.source] += 1
        seen = {lead.source}
        for shrinks in itertools.count():
            context = self._model.context_tokens
            try:
                for source in self._phases(lead):
                    if source not in seen:
                        seen.add(source)
                        self.answers.append(source)
                        yield Candidate(source, self.name)
                return
            except ModelError:
                # A model that refuses a prompt as too long lowers its context.
                if self._model.context_tokens >= context or shrinks == MOST_SHRINKS:
                    raise

    def _note_gain(self, lead: Lead) -> None:
        """Each question that is put right earns the next one a whole budget."""
        passes = lead.verdict.passes
        if passes > self._most_passes:
            self._most_passes, self._rounds = passes, 0
            self._allowance.renew()

    @property
    def _most_tokens(self) -> int:
        """Of an excerpt. The context must also hold the statement, the outline and the answer."""
        return min(self._plan.excerpt_tokens, self._model.context_tokens // 6)

    def _phases(self, lead: Lead) -> Iterator[str]:
        plan, whole, context = self._plan, whole_excerpt(lead), self._model.context_tokens
        most_tokens = self._most_tokens
        size = self._model.count_tokens(whole.code)
        is_large = self._chunking and size > min(2 * most_tokens, context // 4)
        error = syntax_error(lead.source)
        if error and self._chunking and (is_large or plan.chunks_small_programs):
            parsed = False
            for source in self._ask(lead, syntax_excerpt(lead, error, most_tokens), plan.syntax):
                parsed |= not (syntax_error(source) or is_fragment(source, lead.source))
                yield source
            if parsed or is_large:
                return
        question, protected = evidence.one_question(lead), self._assignment.rules.protected_files
        suspects = list(
            suspect_excerpts(question, most_tokens, self._model.count_tokens, protected)
        )
        fits = size <= context // 4
        if plan.focuses and fits and (blank := blank_functions(lead, self._to_write(lead))):
            self._drafts.update(blank.unwritten)
            yield from self._write(lead, blank, self._allowance.complete)
            return
        has_parts = plan.focuses and any(one.shown[0].name for one in suspects[:1])
        if suspects and (is_large or (has_parts and size > most_tokens)):
            yield from self._ask_about_suspects(question, suspects)
        elif has_parts and self._is_focused(lead, size, suspects):
            yield from self._ask(question, suspects[0], plan.semantic[:1])
        else:
            yield from self._ask(lead, whole, plan.semantic)
        if not fits or lead.has_patch:
            return
        if has_parts and size > most_tokens:
            names = [chunk.owner for chunk in suspects[0].shown]
            yield from self._start_afresh(lead, blank_functions(lead, names))
        had_its_chance = self._allowance.is_spent or self._rounds >= plan.repairing_rounds
        if had_its_chance and not (is_large and suspects):
            yield from self._start_afresh(lead, blank_program(lead, self._assignment.statement))

    def _to_write(self, lead: Lead) -> list[str]:
        """What the student left unwritten. Shown its own wrong draft, a model only copies that.

        The fault may yet be in the student's helper, so every other round is a usual one.
        """
        names = unwritten(lead)
        self._drafts.update(dict.fromkeys(names, 0))
        if names or self._visits[lead.source] % 2 == 0:
            return names
        return wrong_drafts(evidence.one_question(lead), self._drafts)

    def _start_afresh(self, lead: Lead, blank: Excerpt | None) -> Iterator[str]:
        """Each is asked for once, whatever is left of the allowance."""
        if blank and blank.unwritten not in self._written:
            self._written.add(blank.unwritten)
            yield from self._write(lead, blank, _complete)

    def _is_focused(self, lead: Lead, size: int, suspects: Sequence[Excerpt]) -> bool:
        """Whether to begin with the likeliest functions, though the whole program would fit."""
        saves = size > _SHORT_TOKENS and 2 * self._model.count_tokens(suspects[0].code) <= size
        return saves and self._visits[lead.source] == 1

    def _ask_about_suspects(self, lead: Lead, suspects: Sequence[Excerpt]) -> Iterator[str]:
        """A later visit moves on down the ranking, since the first suspects were no help."""
        plan = self._plan
        start = (self._visits[lead.source] - 1) * plan.suspects % len(suspects)
        for rank, excerpt in enumerate(suspects[start : start + plan.suspects]):
            yield from self._ask(lead, excerpt, plan.semantic[: 1 if rank else None])

    def _write(self, lead: Lead, excerpt: Excerpt, complete: _Complete) -> Iterator[str]:
        """A small model keeps copying the fault that it is shown, so here it is shown none.

        Its own code is then a donor for the minimiser. The prompt for a whole program is the same
        for most of a class, so one stored reply serves them all.
        """
        model, plan = self._model, self._plan
        statement = evidence.plain_statement(self._assignment.statement)
        draft = Draft(
            excerpt,
            statement=evidence.clip_statement(statement, excerpt.names, plan.statement_characters),
            rules=describe_rules(self._assignment.rules),
            tests=tuple(evidence.examples(lead, excerpt.names)),
            role=WRITER,
        )
        wanted = _TOKENS_TO_WRITE * len(excerpt.unwritten) or 2 * plan.excerpt_tokens
        answer_tokens = min(wanted + plan.spare_tokens, model.context_tokens // 3)
        if messages := draft.fitted(model, answer_tokens):
            messages = (*messages, _opening(excerpt)) if model.embedded else messages
            visit = sum(self._drafts[name] for name in excerpt.unwritten[:1])
            seed = (self._seed * 64 + visit) * SEED_STRIDE
            samples, stops = plan.semantic[0].samples, _stops(lead, excerpt)
            prompt = Prompt(messages, answer_tokens, samples, plan.temperature, seed, stops=stops)
            yield from self._programs(lead, excerpt, complete(model, [prompt], lead.deadline))

    def _ask(self, lead: Lead, excerpt: Excerpt, asks: Sequence[Ask]) -> Iterator[str]:
        if self._allowance.is_spent:
            return
        if excerpt.shown:
            rest = outline(
                lead.source, excerpt.shown, self._most_tokens // 2, self._model.count_tokens
            )
            excerpt = replace(excerpt, context=rest)
        prompts = self._prompts(lead, excerpt, asks)
        answers = self._allowance.complete(self._model, prompts, lead.deadline)
        yield from self._programs(lead, excerpt, answers)

    def _programs(self, lead: Lead, excerpt: Excerpt, answers: Iterator[str]) -> Iterator[str]:
        protected = self._assignment.rules.protected_files
        seen = set()
        for answer in answers:
            if answer in seen:
                continue
            seen.add(answer)
            for program in programs(answer, lead, excerpt.shown, protected):
                if any(case.kind == "stdin" for case in lead.cases):
                    yield without_input_prompts(program)
                yield program

    def _prompts(self, lead: Lead, excerpt: Excerpt, asks: Sequence[Ask]) -> list[Prompt]:
        model = self._model
        code_tokens = model.count_tokens(excerpt.code)
        spare_tokens = min(self._plan.spare_tokens, model.context_tokens // 4)
        answer_tokens = code_tokens * 5 // 4 + spare_tokens
        prompts: list[Prompt] = []
        for index, ask in enumerate(asks):
            messages = self._draft(lead, excerpt, ask.recipe).fitted(model, answer_tokens)
            if messages is None:
                continue
            if model.embedded:
                messages = (*messages, _opening(excerpt))
            if any(messages == earlier.messages for earlier in prompts):
                continue  # with no statement, say, two recipes give one prompt
            visit = self._visits[lead.source]
            seed = ((self._seed * 64 + visit) * 16 + index) * SEED_STRIDE
            temperature, stops = self._plan.temperature, _stops(lead, excerpt)
            prompts.append(
                Prompt(messages, answer_tokens, ask.samples, temperature, seed, stops=stops)
            )
        if not prompts:
            raise ModelError(
                f"{model.name}: the code does not fit a context of {model.context_tokens} tokens"
            )
        return prompts

    def _draft(self, lead: Lead, excerpt: Excerpt, recipe: Recipe) -> Draft:
        plan, assignment = self._plan, self._assignment
        statement = evidence.plain_statement(assignment.statement) if recipe.statement else ""
        tests = evidence.failure_reports(lead, plan.tests) if recipe.tests else []
        return Draft(
            excerpt,
            statement=evidence.clip_statement(statement, excerpt.names, plan.statement_characters),
            rules=describe_rules(assignment.rules),
            shots=self._shots(lead) if recipe.shots and not excerpt.shown else (),
            diagnostics=evidence.diagnostics(lead, beside_tests=bool(tests))
            if recipe.diagnostics
            else "",
            tests=tuple(tests),
        )

    def _shots(self, lead: Lead) -> tuple[Example, ...]:
        shots, room = [], self._plan.shot_tokens
        for example in nearest_examples(self._examples(), lead) if self._few_shots else []:
            room -= self._model.count_tokens(listing(example.faulty) + listing(example.correct))
            if room < 0:
                break
            shots.append(example)
        return tuple(shots)


def _complete(model: Model, prompts: Sequence[Prompt], deadline: Deadline) -> Iterator[str]:
    return model.complete(prompts, deadline)


def _opening(excerpt: Excerpt) -> tuple[str, str]:
    """It spares an embedded model the words before the code, and must not split the token `__(`."""
    return "assistant", f"```python\n{excerpt.opening.rstrip('_')}"


def _stops(lead: Lead, excerpt: Excerpt) -> tuple[str, ...]:
    """Where the tests call functions, a model's examples of their use are of no interest."""
    kinds = {case.kind for case in lead.cases}
    stops = _EXAMPLES * ("stdin" not in kinds) + _USAGE * (kinds == {"call"})
    return tuple(stop for stop in stops if stop not in f"\n{excerpt.code}")
