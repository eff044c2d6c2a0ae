"""Planner, Executor and Critic: a model's questions for level 1, if it can write good ones."""

import json
import re
from dataclasses import replace
from typing import Any

from repairer.core.deadline import Deadline
from repairer.core.errors import ModelError, OutOfTime
from repairer.core.hints import Draft, Plan, Review
from repairer.core.protocols import Model, Prompt
from repairer.hints import prompts
from repairer.hints.bug import Bug
from repairer.hints.ladder import concept_question
from repairer.hints.leaks import Secrets
from repairer.mistakes import CONCEPTS, MEANINGS, UNKNOWN

_DRAFTS = 2
_PASS_MARK = 3.5
_FLOORS = {"non_disclosure": 4, "concept_accuracy": 3, "relevance": 3}
_LONGEST_TEXT = 300
_LINK = re.compile(r"://|www\.")


class Tutor:
    def __init__(
        self, model: Model, bug: Bug, statement: str, secrets: Secrets, deadline: Deadline
    ) -> None:
        self._model, self._bug, self._secrets, self._deadline = model, bug, secrets, deadline
        self._shared = prompts.brief(bug, statement)

    def review(self, seed: int) -> Review:
        """Whatever the model does, the worst outcome is a review with no accepted draft."""
        plan, error = self._plain_plan(), None
        drafts: list[Draft] = []
        try:
            plan = self._plan(seed) or plan
            while len(drafts) < _DRAFTS and (not drafts or drafts[-1].rejected):
                drafts.append(self._draft(plan, drafts[-1] if drafts else None, seed + len(drafts)))
        except ModelError as failure:
            error = str(failure)
        except OutOfTime:
            error = "the time limit passed before the model had written its questions"
        return Review(self._model.name, plan, tuple(drafts), error)

    def _plain_plan(self) -> Plan:
        name = self._bug.mistake
        if name == UNKNOWN:
            return Plan(("tracing a program",), "analyze", ())
        return Plan((CONCEPTS[name],), "understand", (f"{MEANINGS[name]}.",))

    def _plan(self, seed: int) -> Plan | None:
        reply = self._ask(prompts.planner(self._shared, seed))
        concepts, bloom = _texts(reply.get("concepts")), str(reply.get("bloom")).lower()
        if not concepts or bloom not in prompts.BLOOM:
            return None
        return Plan(concepts[:3], bloom, _texts(reply.get("misconceptions"))[:3])

    def _draft(self, plan: Plan, last: Draft | None, seed: int) -> Draft:
        reply = self._ask(
            prompts.executor(self._shared, plan, concept_question(self._bug), last, seed)
        )
        draft = Draft(_texts(reply.get("questions")), "".join(_texts([reply.get("rationale")])))
        # No score could overrule this check, so it goes first and saves a request.
        if flaw := self._flaw(draft.questions):
            return replace(draft, rejected=flaw)
        reply = self._ask(prompts.critic(self._shared, draft.questions, seed))
        scores = {name: reply.get(name) for name in prompts.WEIGHTS}
        marks = {name: n for name, n in scores.items() if type(n) is int and 1 <= n <= 5}
        if len(marks) < len(scores):
            return replace(draft, rejected="the Critic's reply could not be read")
        total = sum(marks[name] * weight for name, weight in prompts.WEIGHTS.items())
        score = round(total / sum(prompts.WEIGHTS.values()), 2)
        weak = score < _PASS_MARK or any(marks[name] < low for name, low in _FLOORS.items())
        weakest = min(marks, key=lambda name: marks[name] - _FLOORS.get(name, 3))
        rejected = f"it scored too low, above all on {weakest}" if weak else None
        return replace(draft, scores=tuple(marks.items()), score=score, rejected=rejected)

    def _flaw(self, questions: tuple[str, ...]) -> str | None:
        """The reason goes into the next prompt, so it never quotes a secret."""
        text = " ".join(questions)
        if not prompts.FEWEST_QUESTIONS <= len(questions) <= prompts.MOST_QUESTIONS:
            return "it did not hold two to four different questions"
        if not all(one.endswith("?") for one in questions) or _LINK.search(text):
            return "it held something other than questions"
        if self._secrets.leak_in(text) or self._secrets.foreign_code_in(text):
            return "it held code or data that the student has not got"
        return None

    def _ask(self, prompt: Prompt) -> dict[str, Any]:
        """The first JSON object in the reply, since not every server enforces a schema."""
        reply = next(iter(self._model.complete([prompt], self._deadline)), "")
        try:
            found = json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
        except (ValueError, RecursionError):
            return {}
        return dict(found)


def _texts(value: object) -> tuple[str, ...]:
    """The distinct short strings of a list, each on one line."""
    items = value if isinstance(value, list) else []
    texts = (" ".join(item.split()) for item in items if isinstance(item, str))
    return tuple(dict.fromkeys(t for t in texts if 0 < len(t) <= _LONGEST_TEXT and t.isprintable()))
