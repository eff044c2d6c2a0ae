"""A borrowed patch with one part of the student's code put back, to be mended by small edits.

All the rest is right by then, so that part's faults are all that the tests show.
"""

from repairer.analysis.calls import outermost_functions
from repairer.analysis.stubs import stubs
from repairer.core.search import Candidate
from repairer.search.budget import Effort
from repairer.search.patch import BORROWED_PER_TOKEN, Measured, Patch
from repairer.search.problem import Detour, RepairProblem
from repairer.search.row_diff import Outline
from repairer.search.strategy import Strategy
from repairer.source.alignment import differences
from repairer.source.edits import Edit
from repairer.source.program import read

_LEAST_SAVING = 4  # tokens, since the mending takes some back
_WORK_TO_MEND = 400_000
_MOST_PARTS = 4  # past this the patch is a rewrite, whatever comes back

Part = str | int  # a function's name, or the first of a run of the student's lines


class OwnCode(Strategy):
    name = "own code"
    direction = "down"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._tried: dict[Part, tuple[Patch, Effort]] = {}  # what it went back into, and when
        self._spent: tuple[Patch, Effort] | None = None  # a best patch with no part left to try

    def priority(self) -> int:
        return 0

    def is_owed(self) -> bool:
        """Once the other strategies have made the patch as small as this effort can."""
        problem, best = self.problem, self.problem.best
        is_borrowed = best is not None and best.is_borrowed
        has_room = len(self._done) < _MOST_PARTS and not problem.has_slow_tests
        return is_borrowed and has_room and (best, problem.effort) != self._spent

    @property
    def _done(self) -> set[Part]:
        """A higher effort may have found a better patch for a part to go back into."""
        problem, tried = self.problem, self._tried.items()
        return {p for p, (patch, at) in tried if at is problem.effort or patch is problem.best}

    def step(self) -> None:
        problem, best = self.problem, self.problem.best
        if best is None:
            return
        start = problem.start.source
        forms = self._smaller(best, with_own_functions(best.source, start))
        if not (forms or problem.context.has_many_peers):
            forms = self._smaller(best, with_own_lines(best.source, start))
        if forms:
            part = min(forms, key=forms.__getitem__)
            self._tried[part] = best, problem.effort
            problem.detours.append(Detour(forms[part], _WORK_TO_MEND))
        else:
            self._spent = best, problem.effort

    def _smaller(self, patch: Patch, sources: dict[Part, str]) -> dict[Part, Measured]:
        # A function that the tests call directly has had a search of its own.
        skipped = self._done.union(self.problem.context.tested or ())
        parts = [part for part in sources if part not in skipped]
        candidates = (Candidate(sources[part], patch.origin) for part in parts)
        measured = self.problem.pricing.measure(candidates, per_token=BORROWED_PER_TOKEN)
        forms = zip(parts, measured, strict=True)
        return {part: one for part, one in forms if one.distance < patch.distance - _LEAST_SAVING}


def with_own_functions(patched: str, start: str) -> dict[Part, str]:
    """`patched`, with each function or method in turn as the student wrote it."""
    program, student = read(patched), read(start)
    if program is None or student is None:
        return {}
    now, unwritten = outermost_functions(program), stubs(student)
    return {
        name: program.restate(now[name], student.code([own])).apply(patched)
        for name, own in outermost_functions(student).items()
        if name in now and name not in unwritten
        if student.code([own]) != program.code([now[name]])
    }


def with_own_lines(patched: str, start: str) -> dict[Part, str]:
    """`patched`, with each run of changed lines in turn as the student wrote it."""
    now, own = Outline(patched), Outline(start)
    gaps = differences(now.rows, own.rows)
    found: dict[Part, str] = {}
    for gone, come in gaps if len(gaps) > 1 else ():  # one alone gives the student's program
        lines = "".join(f"{own.rows[index].text}\n" for index in come)
        if come and read(text := Edit(*now.span(gone.start, gone.stop), lines).apply(patched)):
            found[own.rows[come.start].line] = text
    return found
