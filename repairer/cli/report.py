"""`repair report`."""

from pathlib import Path

import click

from repairer.batch.publishing import ANONYMOUS_REPORT, publish_again
from repairer.report.escaping import printable


@click.command(no_args_is_help=True)
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--anonymous", is_flag=True, help=f"Write only {ANONYMOUS_REPORT}, with no names.")
def report(folder: Path, anonymous: bool) -> None:
    """Write the report and the other files of a stored batch again. No program is run.

    \b
      repair report results/ --anonymous
    """
    click.echo(f"Report: {printable(str(publish_again(folder, anonymous=anonymous)))}")
