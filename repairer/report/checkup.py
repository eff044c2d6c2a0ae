"""What `repair check` found, for a person at a terminal."""

import re
import textwrap
from collections.abc import Iterator

from click import style

from repairer.core.record import Checkup, TestProblem
from repairer.report.escaping import count, printable
from repairer.report.terminal import render_counterexample

_PROBLEMS_SHOWN = 10
_WIDTH = 96
_COLOURS = {"-": "red", "+": "green"}


def render_checkup(checkup: Checkup) -> str:
    hidden = f", {checkup.hidden} hidden" if checkup.hidden else ""
    passes = checkup.tests - len(checkup.failing) - len(checkup.flaky)
    facts = {
        "Tests": f"{checkup.tests}{hidden} ({checkup.format})",
        "Points": f"{checkup.points:g}",
        "Comparison": checkup.comparison,
        "Reference": f"passes {passes} of {checkup.tests}, run twice",
        "Isolation": checkup.isolation,
        "Model": checkup.model_error or checkup.model or "none named",
        "Variants": _variants(checkup),
    }
    blocks = [
        [f"{style(f'{k:11}', bold=True)} {printable(text)}" for k, text in facts.items() if text],
        _visible(checkup),
        _problems("The reference fails these tests:", checkup.failing),
        _problems("These tests are flaky: the reference passed them only once:", checkup.flaky),
        *_gaps(checkup),
        [_conclusion(checkup)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _variants(checkup: Checkup) -> str | None:
    if not checkup.variants:
        return None
    tried = f"tried {count(checkup.variants, 'small change')} to the reference"
    if not checkup.unjudged:
        return tried
    return f"{tried}; {checkup.unjudged} pass with no input found to show them wrong"


def _visible(checkup: Checkup) -> list[str]:
    """Every one, since the one left out could be the one that should be hidden."""
    if not checkup.visible:
        return [
            "Every test is hidden, so hints quote none. `visible` in assignment.toml shows some."
        ]
    tests = dict.fromkeys(re.sub(r"\[\d+\]$", "", name) for name in checkup.visible)
    names = textwrap.wrap(", ".join(map(printable, tests)), _WIDTH, break_on_hyphens=False)
    heading = "Hints may show students these tests, unless `hidden` in assignment.toml names them:"
    return [heading, *(f"  {line}" for line in names)]


def _problems(heading: str, problems: tuple[TestProblem, ...]) -> list[str]:
    lines = [printable(f"  {one.test}: {one.cause}") for one in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        lines.append(f"  and {len(problems) - _PROBLEMS_SHOWN} more, which --json lists")
    return lines and [style(heading, fg="red"), *lines]


def _gaps(checkup: Checkup) -> Iterator[list[str]]:
    for gap in checkup.gaps:
        changed = [line for line in gap.diff.split("\n")[2:] if line[:1] in _COLOURS]
        yield [
            style("The tests let this wrong variant of the reference through:", fg="yellow"),
            *(style(f"  {line[0]} {printable(line[1:])}", _COLOURS[line[0]]) for line in changed),
            *render_counterexample(gap.counterexample),
        ]


def _conclusion(checkup: Checkup) -> str:
    if not checkup.sound:
        return style("The set-up has problems.", fg="red", bold=True)
    advice = " Add a test for each input above to close the gaps." if checkup.gaps else ""
    return style("The set-up works.", fg="green", bold=True) + advice
