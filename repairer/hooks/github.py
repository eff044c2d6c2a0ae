"""GitHub Actions: an annotation on the line, and a step summary. Students read the log too."""

import html
import os
import re

import click

from repairer.hooks.advice import Advice
from repairer.hooks.grader import USUAL_LEVEL, USUAL_SECONDS, Choices
from repairer.hooks.visibility import Visibility
from repairer.report.escaping import printable

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_QUOTED_CODE = re.compile(r"`([^`]+)`")


class GitHub:
    seconds = USUAL_SECONDS
    visibility = Visibility()
    all_passed = False
    private_log = False

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._level = choices.level or USUAL_LEVEL
        self._file = os.path.relpath(choices.file, os.environ.get("GITHUB_WORKSPACE") or None)

    def deliver(self, advice: Advice) -> None:
        if not advice.hints:
            return
        click.echo(self._annotation(advice))
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(path, "a", encoding="utf-8") as summary:
                summary.write(self._summary(advice))

    def _annotation(self, advice: Advice) -> str:
        hint = advice.up_to(self._level)[-1]
        # A line within a notebook's cell is no line of the file.
        line = f",line={hint.line}" if hint.line and hint.cell is None else ""
        path = os.path.normpath(os.path.join(self._file, hint.path or ""))
        file = printable(path).translate(_IN_PROPERTY)
        message = advice.text(self._level).translate(_IN_MESSAGE)
        return f"::notice file={file}{line},title=Hint::{message}"

    def _summary(self, advice: Advice) -> str:
        """HTML blocks, since Markdown does not look inside them."""
        blocks = [f"<h3>Hint for {html.escape(printable(self._file))}</h3>"]
        for paragraph in advice.paragraphs(self._level):
            text = html.escape(paragraph, quote=False).replace("\n", "<br>")
            blocks.append("<p>" + _QUOTED_CODE.sub(r"<code>\1</code>", text) + "</p>")
        if self._choices.show_patch and advice.diff:
            blocks.append(f"<p>{advice.patch_title}</p>")
            blocks.append(f"<pre>{html.escape(advice.patch, quote=False)}</pre>")
        return "".join(f"\n{block}\n" for block in blocks) + "\n"
