"""`repair hint`. All that it prints, on either stream, is fit for the student."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from repairer.cli.endings import Exit, colour_choice, complain, print_json
from repairer.cli.examining import examined
from repairer.cli.shared import json_option, shared_options
from repairer.core.record import FORMAT_VERSION
from repairer.engine.teaching import build_ladder
from repairer.report.hints import render_hints
from repairer.report.reviews import exporter
from repairer.submissions.files import check_writable, write_atomically


@click.command(no_args_is_help=True)
@click.argument("file")
@shared_options()
@click.option(
    "--level",
    type=click.IntRange(1, 3),
    default=3,
    help="Stop at 1, a question; 2, where to look; or 3, what kind of change (the default).",
)
@json_option
@click.option(
    "--export",
    metavar="FILE",
    type=Path,
    help="Write the model's plan, questions and scores to a .jsonl, .csv or .md file, for staff.",
)
def hint(file: str, level: int, as_json: bool, export: Path | None, **shared: Any) -> int:
    """Give hints that lead to the mistake, and never the patch.

    \b
      repair hint student.py --tests tests/ --level 1
    """
    render = None
    if export is not None:
        render = exporter(export)
        check_writable(export)
    with examined(file, shared) as (engine, submission, record, diagnosis, deadline):
        if engine.model and engine.model.embedded and diagnosis.label != "none":
            complain("the model is writing questions, which can take a minute")
        ladder = build_ladder(engine, submission, record, deadline)
    if failure := record.error or (ladder.review and ladder.review.error):
        complain(f"warning: {failure}")
    hints = ladder.hints[:level]
    if as_json:
        print_json(
            {
                "format_version": FORMAT_VERSION,
                "submission": record.submission,
                "diagnosis": asdict(ladder.diagnosis or diagnosis),
                "hints": [{"level": one.level, "text": one.text} for one in hints],
            }
        )
    else:
        click.echo(render_hints(hints, submission), color=colour_choice())
    if export and render:
        write_atomically(export, render([(record.submission, ladder)]).encode())
    return Exit.DONE
