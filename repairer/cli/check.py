"""`repair check`."""

from typing import Any

import click

from repairer.cli.endings import (
    Exit,
    colour_choice,
    command_deadlines,
    complain,
    hard_stop,
    print_json,
)
from repairer.cli.progress import ProgressLine
from repairer.cli.shared import json_option, manifest_from, options_from, shared_options
from repairer.engine.checkup import check_setup
from repairer.engine.engine import Engine
from repairer.engine.loading import read_assignment
from repairer.report.checkup import render_checkup


@click.command()
@shared_options(without=("proposers",))
@json_option
def check(as_json: bool, **shared: Any) -> int:
    """Check the tests against the reference, and look for wrong programs that they let through.

    \b
      repair check --tests tests/ --reference solution.py
    """
    options = options_from(shared)
    deadline, limit = command_deadlines(options.seconds)
    with hard_stop(limit):
        assignment = read_assignment(manifest_from(shared))
    progress = ProgressLine(shared=options.embeds_model)
    with Engine(assignment, options) as engine, progress, hard_stop(limit):
        checkup = check_setup(engine, deadline)
    for warning in checkup.warnings:
        complain(f"warning: {warning}")
    if as_json:
        print_json(checkup.to_json())
    else:
        click.echo(render_checkup(checkup), color=colour_choice())
    return Exit.DONE if checkup.sound else Exit.NOT_FOUND
