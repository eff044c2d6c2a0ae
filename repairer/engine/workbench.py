"""What one assignment needs before any repair: a sandbox, fair tests and generated cases."""

import contextlib
import sys
from dataclasses import replace
from typing import NamedTuple

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite
from repairer.engine.options import Options
from repairer.engine.vetting import unfair_cases
from repairer.sandbox import Sandbox
from repairer.submissions.helpers import Helpers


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
        self._running: tuple[Suite, Helpers, Sandbox] | None = None
        self._closer = contextlib.ExitStack()

    def close(self) -> None:
        self._running = None
        self._closer.close()

    def runner(self, helpers: Helpers = ()) -> Sandbox:
        """One sandbox at a time, replaced when the tests or the student's modules differ."""
        suite = self.assignment.suite
        if self._running is None or self._running[:2] != (suite, helpers):
            self.close()
            sandbox = Sandbox(
                suite,
                python=self._options.python,
                require_isolation=self._options.require_isolation,
                helpers=helpers,
            )
            self._running = suite, helpers, self._closer.enter_context(sandbox)
        return self._running[2]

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
            unfair = set(self.set_aside)
            fair = replace(suite, cases=tuple(case for case in suite.cases if case not in unfair))
            self.assignment = replace(self.assignment, suite=fair)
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
