"""What otter and nbgrader share: a notebook that runs on after errors, with tests in its midst."""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING

from ..cells import Cells
from ..forking import SetupFault
from .common import fresh_globals

if TYPE_CHECKING:
    from ..cells import Part
    from ..outcomes import Outcome
    from ..session import Session


class Kernel:
    def __init__(self, session: Session, source: str) -> None:
        self._session = session
        self.cells = Cells(source, session.scratch.filename, instrumented=session.is_screening)
        self.names = fresh_globals(session)
        sys.stdout = io.StringIO()

    def run(self, part: Part) -> None:
        self.cells.run(part, self.names)

    def explained(self, outcome: Outcome, test: str) -> Outcome:
        """A test that fails for want of a name is put down to the cell that should have set it."""
        if outcome[0] == "passed":
            return outcome
        classes, message, lines = outcome[2][:3]
        if "ModuleNotFoundError" in classes and not lines:
            raise SetupFault(f"the tests: {message} for {sys.executable}")
        missing = message.split("'")[1] if "NameError" in classes and "'" in message else ""
        cause = self.cells.cause(f"{missing} {test}")
        return outcome if cause is None else self._session.failure(cause)
