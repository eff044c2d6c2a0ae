"""`repair batch`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from repairer.batch.api import RunOptions, run_classes
from repairer.batch.classes import Class, is_term, name_after, read_class, read_classes
from repairer.batch.privacy import BUDGET_SPENT
from repairer.batch.publishing import REPORT
from repairer.cli.batch_progress import BatchProgress
from repairer.cli.endings import Exit, complain
from repairer.cli.report import feedback_option, warn_of_unused_notes
from repairer.cli.shared import manifest_from, options_from, shared_options
from repairer.core.errors import InputError
from repairer.report.escaping import count, printable
from repairer.report.student_result import StudentResult

_PER_ASSIGNMENT = ("tests", "statement", "reference", "peers", "history", "assignment")


@click.command(no_args_is_help=True)
@click.argument("submissions", type=Path)
@click.option("--out", metavar="DIR", type=Path, required=True, help="Where the results go.")
@shared_options()
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="Workers. Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@feedback_option
@click.option(
    "--token-budget", metavar="N", type=click.IntRange(0), help="The model's tokens for this run."
)
@click.option("--model-hints", is_flag=True, help="Have the model word each first hint.")
def batch(
    submissions: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    feedback: Path | None,
    token_budget: int | None,
    model_hints: bool,
    **shared: Any,
) -> int:
    """Repair a class or a term, and write a report on it.

    SUBMISSIONS is a folder, a course system's zip, or a TOML file that lists a term's assignments.
    If a run is stopped, the same command goes on from there. --time-limit is for each submission.

    \b
      repair batch submissions.zip --tests tests/ --reference solution.py --out results/
      repair batch term.toml --out results/
    """
    classes = _read(submissions, out, shared)
    for group in classes:
        layout, uploads = group.export
        found = f"{group.name}: {count(len(uploads), 'student')}, read as {layout}"
        click.echo(printable(found), err=True)
        for warning in group.assignment.warnings:
            complain(f"warning: {warning}")
    how = RunOptions(jobs, scheduler, feedback, token_budget, model_hints)
    with BatchProgress() as progress:
        stored = run_classes(classes, out, progress, how)
    rows = stored.rows
    warn_of_unused_notes(stored)
    click.echo(_summary(rows, progress.kept))
    click.echo(f"Report: {printable(str(out / REPORT))}")
    retryable = [row.record for row in rows if row.retryable]
    if retryable:
        cause = retryable[0].error or "".join(retryable[0].warnings[-1:])
        complain(
            f"run this again to redo {count(len(retryable), 'submission')} cut short by: {cause}"
        )
    failed = (one for one in retryable if one.error or BUDGET_SPENT not in one.warnings)
    unrepaired = any(record.status in ("error", "not_repaired") for record in failed)
    return Exit.OUR_FAULT if unrepaired else Exit.DONE


def _read(submissions: Path, out: Path, shared: dict[str, Any]) -> list[Class]:
    options = options_from(shared)
    if not is_term(submissions):
        name = name_after(Path(shared["assignment"] or submissions))
        return [read_class(name, submissions, manifest_from(shared), options, out)]
    for option in _PER_ASSIGNMENT:
        if shared[option] is not None:
            raise InputError(f"--{option}: give it in {submissions}, for each assignment")
    return read_classes(submissions, options, out)


def _summary(rows: Sequence[StudentResult], kept: int) -> str:
    counts = Counter(row.record.status for row in rows)
    partial = sum(row.record.partial is not None for row in rows)
    tokens = sum(row.record.model_tokens for row in rows)
    return (
        f"{count(len(rows), 'submission')}: {counts['already_correct']:,} already correct,"
        f" {counts['repaired']:,} repaired, {counts['not_repaired']:,} not repaired,"
        f" {counts['error']:,} not judged."
        + (f" Of those not repaired, {partial:,} got a partial patch." if partial else "")
        + (f" Kept {kept:,} from an earlier run." if kept else "")
        + (f" These results took {count(tokens, 'model token')}." if tokens else "")
    )
