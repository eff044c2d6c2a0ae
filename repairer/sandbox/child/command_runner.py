"""Runs the shell commands of an `autograding.json`, as GitHub Classroom does."""

from __future__ import annotations

import json
import os
import subprocess
from typing import TYPE_CHECKING

from . import limits, outcomes
from .comparison import matcher
from .script import read_output, unnamed_file
from .session import Session

if TYPE_CHECKING:
    from .job import Case
    from .outcomes import Outcome

# Written by `repairer.suites.autograding`: the command and input of each test id.
COMMANDS_FILE = "commands.json"


def run(session: Session) -> None:
    with open(os.path.join(session.scratch.folder, COMMANDS_FILE)) as file:
        commands = json.load(file)
    cases = {case.given: case for case in session.cases.values()}
    session.start_loading()
    session.run_tests(
        dict.fromkeys(commands, False),
        lambda name, _following: _run_command(session, cases[name], *commands[name]),
    )


def _run_command(session: Session, case: Case, command: str, typed: str) -> Outcome:
    stdin, stdout = unnamed_file(session.context, typed), unnamed_file(session.context)
    status = subprocess.call(command, shell=True, stdin=stdin, stdout=stdout)
    printed = read_output(stdout)
    os.close(stdin)
    os.close(stdout)
    if len(printed) > limits.OUTPUT_CHARACTERS:
        return outcomes.halted("stopped", outcomes.TOO_MUCH_OUTPUT)
    if status != 0:
        stopped = outcomes.halted("stopped", f"it ended with exit code {status}")
        return (stopped[0], printed, *stopped[2:])
    right = matcher(case.expected, case.rule, session.context.settings.tolerance)(printed)
    return ("passed" if right else "wrong", printed, None, "")
