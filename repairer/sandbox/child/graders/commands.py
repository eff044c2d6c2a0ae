"""Runs a command for each test and looks at its output, as Classroom and VPL do."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from .. import limits, outcomes
from ..comparison import matcher
from ..script import read_output, unnamed_file
from .common import other_output, read_plan, run_each
from .launch import exit_code, launch, replay

if TYPE_CHECKING:
    from ..outcomes import Outcome
    from ..session import Session


def run(session: Session) -> None:
    commands = read_plan(session)
    session.start_loading()
    run_each(session, commands, lambda name: _judge(session, commands[name]))


def _judge(session: Session, test: dict[str, Any]) -> Outcome:
    if test["setup"] and (code := _run(session, test["setup"], "", False)[0]) != 0:
        return outcomes.halted("stopped", f"the test's set-up ended with exit code {code}")
    code, printed = _run(session, test["run"], test["typed"], test["lenient"])
    if session.is_tracing:
        replay(test["run"], test["typed"])
    if len(printed) > limits.OUTPUT_CHARACTERS:
        return outcomes.halted("stopped", outcomes.TOO_MUCH_OUTPUT)
    tolerance = session.context.settings.tolerance
    matches = any(matcher(text, rule, tolerance)(printed) for rule, text in test["outputs"])
    if test["lenient"]:
        passed = code is not None and (matches or code == test["exit_code"])
    else:
        passed = code == test["exit_code"] and (matches or not test["outputs"])
    if passed:
        return ("passed", printed, None, "")
    if test["outputs"] and not matches and (test["lenient"] or code == test["exit_code"]):
        rule, expected = test["outputs"][0]
        return other_output(printed, expected, rule)
    wanted = f", not {test['exit_code']}" if test["exit_code"] else ""
    ending = (
        "it was ended by a signal" if code is None else f"it ended with exit code {code}{wanted}"
    )
    stopped = outcomes.halted("stopped", ending)
    return (stopped[0], printed, *stopped[2:])


def _run(session: Session, command: str, typed: str, with_errors: bool) -> tuple[int | None, str]:
    stdin, stdout = unnamed_file(session.context, typed), unnamed_file(session.context)
    variables = {"CLASSROOM50_BUNDLE_DIR": session.scratch.folder}
    try:
        process = launch(command, (stdin, stdout, stdout if with_errors else 2), variables)
        return exit_code(os.waitpid(process, 0)[1]), read_output(stdout)
    finally:
        os.close(stdin)
        os.close(stdout)
