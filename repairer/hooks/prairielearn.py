"""PrairieLearn: the hint ends the results' `message`. An entry in `tests` would count as a test."""

import re
from pathlib import Path

from repairer.core.errors import InputError
from repairer.hooks.advice import Advice
from repairer.hooks.grader import USUAL_LEVEL, Choices
from repairer.hooks.results import Results, is_number
from repairer.hooks.visibility import Visibility

_TAG_START = re.compile(r"<(?=[A-Za-z/!?])")


class PrairieLearn:
    seconds = 10.0  # of the 30 that the whole grader has
    visibility = Visibility()
    private_log = False

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._results = Results(choices.results or Path("/grade/results/results.json"))
        fields, path = self._results.fields, self._results.path
        if "score" not in fields and "gradable" not in fields:
            raise InputError(f"{path}: has no score")
        if not isinstance(fields.get("message"), str | None):
            raise InputError(f"{path}: its `message` is not text")
        self.all_passed = is_number(fields.get("score")) and fields["score"] >= 1

    def deliver(self, advice: Advice) -> None:
        results, choices = self._results, self._choices
        text = advice.text(choices.level or USUAL_LEVEL, with_patch=choices.show_patch)
        # With a space after `<` it opens no tag, and reads well as HTML or as plain text.
        text = "Hint: " + _TAG_START.sub("< ", text)
        message = results.fields.get("message") or ""
        if not advice.hints or text in message:
            return
        if "message" not in results.fields:
            results.add_field("message", "")
        results.add_text(f"\n\n{text}" if message else text, "message")
        results.save()
