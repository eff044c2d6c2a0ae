"""`repair hook`."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from repairer.cli.endings import Exit, command_deadlines, complain, describe, hard_stop
from repairer.cli.shared import manifest_from, options_from, shared_options
from repairer.core.signals import Stopped, stopping_on_signals
from repairer.hooks.advice import Advice, Request
from repairer.hooks.github import GitHub
from repairer.hooks.grader import Choices, Grader
from repairer.hooks.gradescope import Gradescope
from repairer.hooks.prairielearn import PrairieLearn
from repairer.hooks.supervisor import seek_advice

_GRADERS: dict[str, Callable[[Choices], Grader]] = {
    "gradescope": Gradescope,
    "github": GitHub,
    "prairielearn": PrairieLearn,
}
_LONGEST_SECONDS = 86_400  # timers overflow on `--time-limit inf`


@click.command(no_args_is_help=True)
@click.argument("platform", type=click.Choice(list(_GRADERS)))
@click.argument("file")
@click.option("--results", metavar="FILE", help="The grader's results. Default: the platform's.")
@click.option(
    "--level",
    type=click.IntRange(1, 3),
    help="The highest level of hint. Default: 3 on Gradescope, one at a time; otherwise 2.",
)
@click.option("--show-patch", is_flag=True, help="Show the student the patch too.")
@click.option("--feedback", metavar="FILE", help="Your own feedback, as a batch's report saved it.")
@shared_options(without=("verbose",))
def hook(
    platform: str,
    file: str,
    results: str | None,
    level: int | None,
    show_patch: bool,
    **shared: Any,
) -> int:
    """Add a hint to a grader's results. It changes no score, and exits 0 whatever happens.

    \b
      repair hook gradescope /autograder/submission/hw.py --tests tests/
    """
    choices = Choices(file, Path(results) if results else None, level, show_patch)
    try:
        with stopping_on_signals():
            _run(_GRADERS[platform](choices), file, shared)
    except Exception as error:
        _log(describe(error))
    except Stopped:
        _log("interrupted")
    _discard_unwritable_output()
    return Exit.DONE


def _run(grader: Grader, file: str, shared: dict[str, Any]) -> None:
    options = options_from(shared)
    deadline, limit = command_deadlines(min(options.time_limit or grader.seconds, _LONGEST_SECONDS))
    with hard_stop(limit):
        request = Request(file, manifest_from(shared), options, deadline, grader.visibility)
        if shared["feedback"]:
            folder = Path(shared["assignment"] or "").absolute()
            name = (folder.parent if folder.is_file() else folder).name * bool(shared["assignment"])
            request = replace(request, feedback=Path(shared["feedback"]), assignment=name)
        advice = Advice() if grader.all_passed else seek_advice(request)
        if advice.problem:
            detail = f" ({advice.detail})" if advice.detail and grader.private_log else ""
            _log(f"{'warning' if advice.hints else 'no hint'}: {advice.problem}{detail}")
        elif not advice.hints:
            _log("no hint: the tests pass")
        if advice.hints or not advice.problem:
            grader.deliver(advice)


def _log(message: str) -> None:
    complain(message.replace("##[", "## ["))  # GitHub's older commands work in mid-line


def _discard_unwritable_output() -> None:
    """Python exits with 120 if its last flush fails, as on a closed pipe or a full disk."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
