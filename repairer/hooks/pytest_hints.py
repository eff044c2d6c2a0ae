"""The plugin once it is asked for. This process has run student code, so the work is elsewhere."""

import os
from collections.abc import Generator
from pathlib import Path

import pytest

from repairer.core.deadline import Deadline
from repairer.engine.loading import locate_parts
from repairer.engine.options import Options
from repairer.hooks.advice import Advice, Request
from repairer.hooks.grader import USUAL_LEVEL, USUAL_SECONDS
from repairer.hooks.supervisor import seek_advice
from repairer.report.escaping import printable
from repairer.submissions.manifest import FILE_NAME


class HintPrinter:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._folder = config.invocation_params.dir  # a test may change the working folder

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: "pytest.TerminalReporter"
    ) -> Generator[None]:
        yield
        if not (terminalreporter.stats.get("failed") or terminalreporter.stats.get("error")):
            return
        try:
            advice = seek_advice(self._request())
        except (Exception, KeyboardInterrupt) as error:  # either would change pytest's exit code
            advice = Advice(problem=str(error) or repr(error))
        if advice.hints:
            terminalreporter.section("hint")
            terminalreporter.line(advice.text(USUAL_LEVEL))
        elif advice.problem:
            terminalreporter.line(f"repair: no hint: {printable(advice.problem)}")

    def _request(self) -> Request:
        named = [self._folder / argument.partition("::")[0] for argument in self._config.args]
        manifest = self._folder / FILE_NAME
        parts = (
            locate_parts(manifest)
            if manifest.is_file()
            else locate_parts(
                None, tests=Path(os.path.commonpath(list(map(os.path.abspath, named))))
            )
        )
        file = str(self._folder / self._config.getoption("repair"))
        return Request(file, parts, Options(), Deadline.after(USUAL_SECONDS))
