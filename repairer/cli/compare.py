"""`repair compare`."""

from pathlib import Path

import click

from repairer.batch.publishing import reopened, stored_rows
from repairer.cli.report import warn
from repairer.report.comparison import Comparison, Side
from repairer.report.escaping import count, printable
from repairer.submissions.files import write_atomically

PAGE = "compare.html"


@click.command(no_args_is_help=True)
@click.argument("first", metavar="DIR", type=Path)
@click.argument("others", metavar="DIR...", type=Path, nargs=-1, required=True)
@click.option(
    "--output", metavar="FILE", type=Path, help=f"The page. Default: {PAGE} in the first."
)
def compare(first: Path, others: tuple[Path, ...], output: Path | None) -> None:
    """Set stored batches of the same submissions side by side. No program is run.

    \b
      repair compare search-alone/ with-model/
    """
    comparison = Comparison([_side(folder) for folder in (first, *others)])
    if comparison.left_out:
        warn(f"left out {count(comparison.left_out, 'submission')}, missing or changed in a batch")
    click.echo(comparison.to_text())
    write_atomically(page := output or first / PAGE, comparison.to_page())
    click.echo(f"\nPage: {printable(str(page))}")


def _side(folder: Path) -> Side:
    with reopened(folder) as store:
        settings = next((summary.settings for summary in store.summaries().values()), "")
        return Side(str(folder), settings, stored_rows(store))
