"""What one assignment needs before any repair: a sandbox, fair tests and generated cases."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError
from repairer.core.suite import Case
from repairer.engine.options import Options
from repairer.engine.vetting import unfair_cases
from repairer.submissions.helpers import Helpers

if TYPE_CHECKING:
    from repairer.sandbox import Sandbox


class ExtraCases(NamedTuple):
    generated: tuple[Case, ...] = ()  # with the result that the reference or the peers give
    unlabelled: tuple[Case, ...] = ()  # inputs alone, where nothing can give that


class Workbench:
    """Each part is made on first use and without regard to any submission.

    A part that a deadline interrupts is not kept, so one submission's bad luck reaches no other.
    """

    def __init__(self, assignment: Assignment, options: Options, cache: Cache) -> None:
        if sys.platform == "win32":
            raise InputError(
                "student code cannot be confined on Windows itself; run this under WSL"
                " (https://learn.microsoft.com/windows/wsl/install)"
            )
        self.assignment = assignment
        self.set_aside: tuple[Case, ...] = ()
        self._options = options
        self._cache = cache
        self._vetted = False
        self._extra: ExtraCases | None = None
        self._sandbox: Sandbox | None = None

    def close(self) -> None:
        if self._sandbox is not None:
            self._sandbox.close()
            self._sandbox = None

    def runner(self, helpers: Helpers = ()) -> "Sandbox":
        """The one sandbox, which holds these modules of the student's until the next call."""
        from repairer.sandbox import Sandbox  # which cannot even be imported on Windows

        if self._sandbox is None or self._sandbox.suite is not self.assignment.suite:
            self.close()
            self._sandbox = Sandbox(
                self.assignment.suite,
                python=self._options.python,
                require_isolation=self._options.require_isolation,
            )
        self._sandbox.helpers = helpers
        return self._sandbox

    def vet(self, deadline: Deadline) -> None:
        """Takes out of `assignment` the tests that its reference does not always pass."""
        reference, suite = self.assignment.reference, self.assignment.suite
        if reference is not None and not self._vetted:
            self.set_aside = unfair_cases(
                reference,
                suite,
                self.runner(),
                self._cache,
                python=self._options.python,
                deadline=deadline,
            )
            if unfair := set(self.set_aside):
                fair = tuple(case for case in suite.cases if case not in unfair)
                self.assignment = replace(self.assignment, suite=replace(suite, cases=fair))
        self._vetted = True

    def extra_cases(self, deadline: Deadline) -> ExtraCases:
        if self._extra is None:
            from repairer.oracle import generate_cases, generate_inputs

            given = (self.assignment, self.runner(), self._cache)
            seed = self._options.seed
            if generated := generate_cases(*given, seed=seed, deadline=deadline):
                self._extra = ExtraCases(generated=tuple(generated))
            else:
                inputs = generate_inputs(*given, seed=seed, deadline=deadline)
                self._extra = ExtraCases(unlabelled=tuple(inputs))
        return self._extra
