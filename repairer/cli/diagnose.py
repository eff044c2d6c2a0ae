"""`repair diagnose`."""

from dataclasses import asdict
from typing import Any

import click

from repairer.cli.endings import Exit, colour_choice, complain, print_json
from repairer.cli.examining import examined
from repairer.cli.shared import json_option, shared_options
from repairer.core.record import FORMAT_VERSION
from repairer.engine.explainer import diagnose_statically
from repairer.engine.interpreter import room_to_recurse
from repairer.engine.undecodable import undecodable_file, with_encoding_first
from repairer.report.hints import render_errors
from repairer.submissions.reading import read_submission


@click.command(no_args_is_help=True)
@click.argument("file")
@shared_options()
@json_option
def diagnose(file: str, as_json: bool, **shared: Any) -> int:
    """List every error in a program, and name the mistake behind each.

    With no tests, the program is read and not run.

    \b
      repair diagnose student.py
      repair diagnose student.py --tests tests/ --reference solution.py
    """
    if shared["tests"] is None and shared["assignment"] is None:
        submission = read_submission(file)
        with room_to_recurse():
            diagnosis = diagnose_statically(submission)
        if undecodable := undecodable_file(submission, None):
            diagnosis = with_encoding_first(diagnosis, submission, undecodable)
    else:
        with examined(file, shared) as found:
            submission, diagnosis = found.submission, found.diagnosis
        for warning in filter(None, (*found.record.warnings, found.record.error)):
            complain(f"warning: {warning}")
    if as_json:
        fields = {"submission": submission.name, "diagnosis": asdict(diagnosis)}
        print_json({"format_version": FORMAT_VERSION, **fields})
    else:
        click.echo(render_errors(diagnosis, submission), color=colour_choice())
    return Exit.DONE
