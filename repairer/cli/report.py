"""`repair report`."""

from pathlib import Path

import click

from repairer.batch import publishing
from repairer.batch.publishing import ANONYMOUS_REPORT, FEEDBACK, REPORT
from repairer.cli.endings import complain
from repairer.feedback import StudentNote
from repairer.report.escaping import count, printable
from repairer.report.stored_batch import StoredBatch

feedback_option = click.option(
    "--feedback",
    metavar="FILE",
    type=Path,
    help=f"Your own feedback, as the report saves it. It is copied to DIR/{FEEDBACK}.",
)


@click.command(no_args_is_help=True)
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--anonymous", is_flag=True, help=f"Write only {ANONYMOUS_REPORT}, with no names.")
@feedback_option
def report(folder: Path, anonymous: bool, feedback: Path | None) -> None:
    """Write the report and the other files of a stored batch again. No program is run.

    \b
      repair report results/ --feedback ~/Downloads/feedback.toml
      repair report results/ --anonymous
    """
    with publishing.reopened(folder) as store:
        publishing.adopt_feedback(folder, feedback, warn)
        batch = publishing.load(store, folder)
        (publishing.publish_anonymously if anonymous else publishing.publish)(batch, folder)
    warn_of_unused_notes(batch)
    click.echo(f"Report: {printable(str(folder / (ANONYMOUS_REPORT if anonymous else REPORT)))}")


def warn(text: str) -> None:
    complain(f"warning: {text}")


def warn_of_unused_notes(batch: StoredBatch) -> None:
    if unused := batch.unused_notes():
        first = unused[0]
        if isinstance(first, StudentNote):
            about = f"the submission that {first.name or first.id} had handed in"
        else:
            about = first.fix or first.mistake
        warn(f"{FEEDBACK}: nobody here gets {count(len(unused), 'note')}, the first on {about}")
