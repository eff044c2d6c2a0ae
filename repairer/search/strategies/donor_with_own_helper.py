"""A donor's program around a helper of the student's, which may need only a little mending."""

from collections.abc import Iterator

from repairer.core.search import Candidate
from repairer.search.patch import BORROWED_PER_TOKEN
from repairer.search.problem import RepairProblem, Start
from repairer.search.strategy import Strategy
from repairer.source.program import read

_LEAST_SAVING = 4  # tokens, since the mending takes some back
_WORK_TO_MEND = 400_000


class OwnHelpers(Strategy):
    name = "own helpers"
    direction = "down"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._is_done = False

    def priority(self) -> int:
        best = self.problem.best
        return 3 if best and best.origin == "transplant" and not self._is_done else 0

    def step(self) -> None:
        problem, best = self.problem, self.problem.best
        self._is_done = True
        if best is None or problem.context.tested is None:
            return
        sources = with_own_helpers(best.source, problem.start.source, problem.context.tested)
        candidates = (Candidate(source, best.origin) for source in sources)
        for program in problem.pricing.measure(candidates, per_token=BORROWED_PER_TOKEN):
            if program.distance < best.distance - _LEAST_SAVING:
                problem.starts.append(Start([program], _WORK_TO_MEND))


def with_own_helpers(patched: str, start: str, tested: frozenset[str]) -> Iterator[str]:
    """`patched`, with each helper in turn as the student wrote it."""
    program, student = read(patched), read(start)
    if program is None or student is None:
        return
    for name, own in student.functions.items():
        replaced = program.functions.get(name)
        if replaced and name not in tested and student.code([own]) != program.code([replaced]):
            yield program.restate(replaced, student.code([own])).apply(patched)
