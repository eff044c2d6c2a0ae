"""The `repair` command: arguments and exit codes only."""

import importlib
import sys
from typing import NoReturn

import click

from repairer.cli.endings import run_to_exit_code

# Each is the click command of that name in the module of that name, imported when called for.
COMMANDS = {
    "diagnose": "List a submission's errors and name its mistakes",
    "hint": "Give hints that a student may read, and never the patch",
    "check": "Check the instructor's own set-up",
    "hook": "Add a hint to a grader's results",
    "batch": "Repair a class or a term",
    "report": "Render a stored batch again",
    "export": "Write a stored batch as an upload for the course system, or as training data",
    "compare": "Set stored batches of the same submissions side by side",
    "serve": "Start vLLM, set up for this workload",
}


def main(arguments: list[str] | None = None) -> NoReturn:
    """A first argument that names no command is a submission."""
    arguments = sys.argv[1:] if arguments is None else arguments
    name, invoked_as = "repair", "repair"
    if arguments and arguments[0] in COMMANDS:
        name, *arguments = arguments
        invoked_as = f"repair {name}"

    def run() -> int | None:
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{name}"), name)
        code: int | None = command.main(
            arguments, invoked_as, standalone_mode=False, help_option_names=["-h", "--help"]
        )
        return code

    sys.exit(run_to_exit_code(run))
