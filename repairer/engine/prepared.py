"""What one assignment needs before any repair: a sandbox, fair tests and generated cases."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite
from repairer.engine.options import Options
from repairer.engine.validate_tests import unfair_cases
from repairer.submissions.helpers import Helpers
from repairer.suites import labelled

if TYPE_CHECKING:
    from repairer.sandbox import Sandbox


class ExtraCases(NamedTuple):
    generated: tuple[Case, ...] = ()  # with the result that the reference or the peers give
    unlabelled: tuple[Case, ...] = ()  # inputs alone, where nothing can give that


class PreparedAssignment:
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
        self._discovered = self._validated = False
        self._extra: ExtraCases | None = None
        self._sandbox: Sandbox | None = None

    def close(self) -> None:
        if self._sandbox is not None:
            self._sandbox.close()
            self._sandbox = None

    def runner(self, helpers: Helpers | None = None) -> "Sandbox":
        """The one sandbox. It holds these files, or else the reference's, until the next call."""
        from repairer.sandbox import Sandbox  # which cannot even be imported on Windows

        if self._sandbox is None:
            self._sandbox = Sandbox(
                self.assignment.suite,
                python=self._options.python,
                require_isolation=self._options.require_isolation,
            )
        self._sandbox.helpers = self.assignment.reference_helpers if helpers is None else helpers
        return self._sandbox

    def discover(self, deadline: Deadline) -> None:
        """Completes the suite with what only running it shows: all its tests, and its settings."""
        if self._discovered:
            return
        from repairer.sandbox import collect_cases, infer_settings

        reference = self.assignment.reference
        self._adopt(labelled(collect_cases(self.runner(), reference, deadline)))
        if reference is not None:
            self._adopt(infer_settings(self.runner(), reference, deadline))
        # A set has no stable spelling, and the suite is part of every cache key.
        suite = replace(self.assignment.suite, unsettled=frozenset())
        self.assignment, self._discovered = replace(self.assignment, suite=suite), True

    def validate_tests(self, deadline: Deadline) -> None:
        """Completes the suite, and takes out the tests that the reference does not always pass."""
        self.discover(deadline)
        reference, suite = self.assignment.reference, self.assignment.suite
        if reference is not None and not self._validated:
            self.set_aside = unfair_cases(
                reference,
                suite,
                self.runner(),
                self._cache,
                python=self._options.python,
                deadline=deadline,
            )
            unfair = set(self.set_aside)
            self._adopt(replace(suite, cases=tuple(c for c in suite.cases if c not in unfair)))
        self._validated = True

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

    def _adopt(self, suite: Suite) -> None:
        if suite != self.assignment.suite:
            if self._sandbox is not None and not self._sandbox.adopt(suite):
                self.close()
            self.assignment = replace(self.assignment, suite=suite)
