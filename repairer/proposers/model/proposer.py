"""Which prompts to send for a lead, and how much to spend on them."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import ModelError
from repairer.core.protocols import Model, Prompt
from repairer.core.search import Candidate, Example, Lead
from repairer.proposers.model import evidence
from repairer.proposers.model.answers import code_blocks, without_input_prompts
from repairer.proposers.model.excerpts import (
    Excerpt,
    suspect_excerpts,
    syntax_excerpt,
    whole_excerpt,
)
from repairer.proposers.model.plans import Ask, Plan, plan_for
from repairer.proposers.model.privacy import anonymous
from repairer.proposers.model.prompts import Draft, Recipe, describe_rules, nearest_examples
from repairer.source.parsing import syntax_error

SEED_STRIDE = 64  # between prompts; a server gives each sample the next seed
MOST_SHRINKS = 6
_OPENING = ("assistant", "```python\n")  # spares an embedded model the words before the code


class Batch(NamedTuple):
    """Prompts that are sent together."""

    excerpt: Excerpt
    asks: Sequence[Ask]


class ModelProposer:
    """Serves one submission. Asked about the same lead again, it gives new samples."""

    name = "model"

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
        deadline: Deadline = NEVER,
    ) -> None:
        self._model, self._assignment, self._examples = model, assignment, examples
        self._seed, self._few_shots, self._chunking = seed, few_shots, chunking
        self._deadline = deadline
        self._plan: Plan = plan_for(model, samples)
        self._tokens_left = self._plan.tokens
        self._last_prompt = ""
        self._visits: Counter[str] = Counter()

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        if self._tokens_left <= 0:
            return
        # Asking nothing makes first contact, within the deadline, and so learns the context's size.
        list(self._model.complete((), self._deadline))
        visit = self._visits[lead.source]
        self._visits[lead.source] += 1
        seen = {lead.source}
        for shrinks in itertools.count():
            context = self._model.context_tokens
            try:
                for source in self._phases(lead, visit):
                    if source not in seen:
                        seen.add(source)
                        yield Candidate(source, self.name)
                return
            except ModelError:
                # A model that refuses a prompt as too long lowers its context.
                if self._model.context_tokens >= context or shrinks == MOST_SHRINKS:
                    raise

    def _phases(self, lead: Lead, visit: int) -> Iterator[str]:
        plan, whole = self._plan, whole_excerpt(lead)
        most_tokens = min(plan.excerpt_tokens, self._model.context_tokens // 6)
        size = self._model.count_tokens(whole.code)
        is_large = self._chunking and size > min(2 * most_tokens, self._model.context_tokens // 4)
        batches: Iterable[Batch] = [Batch(whole, plan.semantic)]
        if error := syntax_error(lead.source):
            if self._chunking and (is_large or plan.chunks_small_programs):
                parsed = False
                chunk = Batch(syntax_excerpt(lead, error, most_tokens), plan.syntax)
                for source in self._ask(lead, [chunk], visit):
                    parsed |= syntax_error(source) is None
                    yield source
                if parsed or is_large:
                    return
        elif is_large:
            excerpts = list(suspect_excerpts(lead, most_tokens, self._model.count_tokens))
            if excerpts:
                # A later visit moves on down the ranking, since the first suspects were no help.
                start = visit * plan.suspects % len(excerpts)
                chosen = excerpts[start : start + plan.suspects]
                batches = [Batch(chosen[0], plan.semantic)]
                batches += [Batch(excerpt, plan.semantic[:1]) for excerpt in chosen[1:]]
        yield from self._ask(lead, batches, visit)

    def _ask(self, lead: Lead, batches: Iterable[Batch], visit: int) -> Iterator[str]:
        for batch in batches:
            for answer in self._answers(self._prompts(lead, batch, visit)):
                for block in code_blocks(answer):
                    for program in batch.excerpt.programs(block):
                        if any(case.kind == "stdin" for case in lead.cases):
                            yield without_input_prompts(program)
                        yield program

    def _answers(self, prompts: Sequence[Prompt]) -> Iterator[str]:
        """A server gets them all at once; an embedded model one by one, while the budget lasts."""
        model = self._model
        if not model.embedded:
            yield from model.complete(prompts, self._deadline)
            return
        for prompt in prompts:
            if self._tokens_left <= 0:
                return
            text = "".join(text for _, text in prompt.messages)
            shared = Prefix.similarity(text, self._last_prompt)
            self._tokens_left -= model.count_tokens(text[shared:]) // 2  # reading is the cheaper
            self._last_prompt = text
            owed = prompt.samples
            for answer in model.complete([prompt], self._deadline):
                self._tokens_left -= model.count_tokens(answer)
                owed -= 1
                yield answer
                if self._tokens_left <= 0:
                    return
            self._tokens_left -= owed * prompt.max_tokens  # those were cut off

    def _prompts(self, lead: Lead, batch: Batch, visit: int) -> list[Prompt]:
        model = self._model
        answer_tokens = model.count_tokens(batch.excerpt.code) * 5 // 4 + self._plan.spare_tokens
        answer_tokens = min(answer_tokens, model.context_tokens // 2)
        prompts: list[Prompt] = []
        for index, ask in enumerate(batch.asks):
            messages = self._draft(lead, batch.excerpt, ask.recipe).fitted(model, answer_tokens)
            if messages is None:
                continue
            if model.embedded:
                messages = (*messages, _OPENING)
            if any(messages == earlier.messages for earlier in prompts):
                continue  # with no statement, say, two recipes give one prompt
            seed = ((self._seed * 64 + visit) * 16 + index) * SEED_STRIDE
            prompts.append(Prompt(messages, answer_tokens, ask.samples, ask.temperature, seed))
        if not prompts:
            raise ModelError(
                f"{model.name}: the {batch.excerpt.noun} does not fit the model's context of "
                f"{model.context_tokens} tokens"
            )
        return prompts

    def _draft(self, lead: Lead, excerpt: Excerpt, recipe: Recipe) -> Draft:
        statement = evidence.plain_statement(self._assignment.statement)
        return Draft(
            excerpt,
            statement=evidence.clip(statement, self._plan.statement_characters) * recipe.statement,
            rules=describe_rules(self._assignment.rules),
            shots=self._shots(lead) if recipe.shots and excerpt.noun == "program" else (),
            diagnostics=evidence.diagnostics(lead) if recipe.diagnostics else "",
            tests=tuple(evidence.test_reports(lead, self._plan.tests)) if recipe.tests else (),
        )

    def _shots(self, lead: Lead) -> tuple[Example, ...]:
        if not self._few_shots:
            return ()
        shots, room = [], self._plan.shot_tokens
        for example in nearest_examples(self._examples(), lead):
            room -= self._model.count_tokens(anonymous(example.faulty + "\n" + example.correct))
            if room < 0:
                break
            shots.append(example)
        return tuple(shots)
