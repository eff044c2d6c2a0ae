"""Gradescope: one more entry in the results, visible and unscored."""

from pathlib import Path
from typing import Any

import click

from repairer.core.errors import InputError
from repairer.hooks import hint_level
from repairer.hooks.advice import Advice
from repairer.hooks.grader import USUAL_SECONDS, Choices
from repairer.hooks.results import Results, is_number
from repairer.hooks.visibility import Visibility


class Gradescope:
    seconds = USUAL_SECONDS

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._results = Results(choices.results or Path("/autograder/results/results.json"))
        fields, path = self._results.fields, self._results.path
        entries = fields.get("tests", [])
        if not isinstance(entries, list) or not all(isinstance(one, dict) for one in entries):
            raise InputError(f"{path}: its `tests` is not a list of objects")
        if not entries and "score" not in fields:  # an entry would turn this error into a zero
            raise InputError(f"{path}: has no score and no tests")
        tests = [entry for entry in entries if not hint_level.levels_in(entry)]
        self.visibility = _visibility(tests, fields.get("visibility") or "visible")
        self.all_passed = bool(tests) and all(map(_has_passed, tests))
        self.private_log = fields.get("stdout_visibility") in (None, "hidden")

    def deliver(self, advice: Advice) -> None:
        earlier = hint_level.earlier_levels(self._results.path)
        if advice.hints:
            self._add_hint(advice, earlier)
        elif earlier:
            self._carry_forward(earlier)

    def _add_hint(self, advice: Advice, earlier: list[hint_level.HintLevel]) -> None:
        results, choices = self._results, self._choices
        top = choices.level or advice.hints[-1].level
        reached = hint_level.next_level(earlier, advice, top)
        if any(reached in hint_level.levels_in(entry) for entry in results.fields.get("tests", [])):
            return  # the hook has run already
        entry = {
            "name": f"Hint {reached.level} of {top}",
            "output": advice.text(reached.level, with_patch=choices.show_patch),
            "output_format": "text",
            "visibility": "visible",  # a hidden entry would hide the student's total
            "extra_data": hint_level.as_extra_data([reached]),
        }
        if "tests" not in results.fields:
            results.add_field("tests", [])
        results.add_item(entry, "tests")
        results.save()
        if self.private_log and advice.diff:
            click.echo(advice.patch)

    def _carry_forward(self, levels: list[hint_level.HintLevel]) -> None:
        """The next submission sees these results and no older ones."""
        results, ours = self._results, hint_level.as_extra_data(levels)
        theirs = results.fields.get("extra_data")
        if "extra_data" not in results.fields:
            results.add_field("extra_data", ours)
        elif isinstance(theirs, dict) and hint_level.KEY not in theirs:
            results.add_field(hint_level.KEY, ours[hint_level.KEY], "extra_data")
        else:
            return
        results.save()


def _visibility(tests: list[dict[str, Any]], default: object) -> Visibility:
    shown: list[str] = []
    hidden = [] if default == "visible" else [""]  # which stands for any test without an entry
    for test in tests:
        names = shown if (test.get("visibility") or default) == "visible" else hidden
        names.append(str(test.get("name", "")))
    if any("loader._FailedTest" in name for name in shown):  # a file's tests never got entries
        hidden.append("")
    return Visibility(tuple(shown), tuple(hidden))


def _has_passed(test: dict[str, Any]) -> bool:
    if is_number(test.get("score")) and is_number(test.get("max_score")) and test["max_score"]:
        return bool(test["score"] >= test["max_score"]) and test.get("status") != "failed"
    return test.get("status") == "passed"
