"""A borrowed patch with one of the student's functions put back, to be mended by small edits.

All the rest is right by then, so that function's faults are all that the tests show.
"""

from collections.abc import Container

from repairer.analysis.calls import outermost_functions
from repairer.analysis.stubs import stubs
from repairer.core.search import Candidate
from repairer.search.patch import BORROWED_PER_TOKEN, Measured, Patch
from repairer.search.problem import Detour, RepairProblem
from repairer.search.strategy import Strategy
from repairer.source.program import read

_LEAST_SAVING = 4  # tokens, since the mending takes some back
_WORK_TO_MEND = 400_000
_MOST_FUNCTIONS = 4  # past this the patch is a rewrite, whatever comes back


class OwnFunctions(Strategy):
    name = "own functions"
    direction = "down"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._tried: dict[str, Patch] = {}  # each name, with the patch that it went back into
        self._effort = problem.effort
        self._spent: Patch | None = None  # a best patch that has no function left to try

    def priority(self) -> int:
        return 0

    def is_owed(self) -> bool:
        """Once the other strategies have made the patch as small as this effort can."""
        problem, best = self.problem, self.problem.best
        if self._effort is not problem.effort:  # it may have found a better patch to go back into
            self._effort, self._spent = problem.effort, None
            self._tried = {name: patch for name, patch in self._tried.items() if patch is best}
        is_borrowed = best is not None and best.origin in ("transplant", "model")
        has_room = len(self._tried) < _MOST_FUNCTIONS and not problem.has_slow_tests
        return is_borrowed and has_room and best is not self._spent

    def step(self) -> None:
        problem, best = self.problem, self.problem.best
        if best and (forms := self._forms(best)):
            name = min(forms, key=forms.__getitem__)
            self._tried[name] = best
            problem.detours.append(Detour(forms[name], _WORK_TO_MEND))
        else:
            self._spent = best

    def _forms(self, patch: Patch) -> dict[str, Measured]:
        problem = self.problem
        # A function that the tests call directly has had a search of its own.
        skipped = {*self._tried, *(problem.context.tested or ())}
        sources = with_own_functions(patch.source, problem.start.source, skipped)
        candidates = (Candidate(source, patch.origin) for source in sources.values())
        measured = problem.pricing.measure(candidates, per_token=BORROWED_PER_TOKEN)
        forms = zip(sources, measured, strict=True)
        return {name: one for name, one in forms if one.distance < patch.distance - _LEAST_SAVING}


def with_own_functions(patched: str, start: str, skipped: Container[str]) -> dict[str, str]:
    """`patched`, with each function or method in turn as the student wrote it."""
    program, student = read(patched), read(start)
    if program is None or student is None:
        return {}
    now, unwritten = outermost_functions(program), stubs(student)
    return {
        name: program.restate(now[name], student.code([own])).apply(patched)
        for name, own in outermost_functions(student).items()
        if name in now and name not in skipped and name not in unwritten
        if student.code([own]) != program.code([now[name]])
    }
