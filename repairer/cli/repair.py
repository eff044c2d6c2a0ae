"""`repair FILE`."""

from pathlib import Path
from typing import Any

import click

from repairer.cli import COMMANDS
from repairer.cli.endings import (
    Exit,
    colour_choice,
    command_deadlines,
    complain,
    describe,
    hard_stop,
    print_json,
)
from repairer.cli.progress import ProgressLine
from repairer.cli.shared import json_option, manifest_from, options_from, shared_options
from repairer.core.assignment import Assignment
from repairer.core.errors import OutOfTime
from repairer.core.record import Repair, TestCounts
from repairer.engine.engine import Engine
from repairer.engine.loading import read_work
from repairer.engine.options import Options
from repairer.report.terminal import render_repair
from repairer.source.decoding import Decoded
from repairer.submissions.reading import check_submission
from repairer.submissions.saving import check_output, save
from repairer.submissions.submission import Submission

_EXIT_CODES = {"not_repaired": Exit.NOT_FOUND, "error": Exit.OUR_FAULT}
_EPILOG = "\b\nOther commands, each with its own --help:\n" + "\n".join(
    f"  repair {name:9} {job}" for name, job in COMMANDS.items()
)


@click.command(epilog=_EPILOG, no_args_is_help=True)
@click.argument("file")
@shared_options()
@json_option
@click.option("--output", metavar="PATH", help="Write the repaired file or folder here.")
@click.version_option(package_name="repairer", message="%(package)s %(version)s")
def repair(file: str, as_json: bool, output: str | None, **shared: Any) -> int:
    """Diagnose a student's program, and show the smallest patch that passes the tests.

    \b
      repair student.py --tests tests/
      repair project/ --tests tests/
      repair student.py --tests tests/ --reference solution.py --peers class/
    """
    try:
        if output is not None:
            check_output(Path(output), Path(file))
        record, submission, would_help = _run(file, shared)
    except Exception as error:
        if as_json:
            blank = Repair(file, "error", TestCounts(0, 0, 0), None, error=describe(error))
            print_json(blank.to_json())
        raise
    for warning in record.warnings:
        complain(f"warning: {warning}")
    if as_json:
        print_json(record.to_json())
    elif text := render_repair(record, submission, would_help):
        click.echo(text, color=colour_choice())
    if record.error:
        complain(record.error)
    if output is not None:
        _write(Path(output), record, submission)
    return _EXIT_CODES.get(record.status, Exit.DONE)


def _run(file: str, shared: dict[str, Any]) -> tuple[Repair, Submission, list[str]]:
    options = options_from(shared)
    deadline, limit = command_deadlines(options.seconds)
    manifest = manifest_from(shared)
    check_submission(file)
    try:
        with hard_stop(limit):
            assignment, submission = read_work(manifest, file)
    except OutOfTime:
        record = Repair(file, "not_repaired", TestCounts(0, 0, 0), None, deadline_hit=True)
        return record, Submission(file, Decoded("")), []
    with Engine(assignment, options) as engine:
        with ProgressLine(shared=options.embeds_model) as progress, hard_stop(limit):
            record = engine.repair(submission, deadline, progress.update)
        ran = record.status != "error" and not record.deadline_hit
        if ran and (note := engine.isolation_note()):
            complain(f"warning: {note}")
    return record, submission, _would_help(record, assignment, options)


def _would_help(record: Repair, assignment: Assignment, options: Options) -> list[str]:
    advice = {
        "more time: a larger --time-limit": record.deadline_hit,
        "your own solution: --reference FILE": assignment.reference is None,
        "other students' programs: --peers DIR": not assignment.peers,
        "a language model: --model local, or --base-url URL": not options.uses_model,
        "a longer search: --effort thorough": options.effort != "thorough",
        "every proposer: leave out --proposers": options.proposers is not None,
    }
    return [text for text, applies in advice.items() if applies]


def _write(output: Path, record: Repair, submission: Submission) -> None:
    if record.status in ("repaired", "already_correct"):
        save(output, submission, submission.with_patch(record))
    else:
        complain(f"{output}: not written, since there is no repair")
