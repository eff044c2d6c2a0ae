"""What a patch costs for leaving code that a person would not write."""

import re
from collections import Counter

from repairer.analysis.dead_code import unused_functions
from repairer.analysis.oddness import Oddness
from repairer.core.assignment import Assignment
from repairer.search.roundabout import roundabout_code
from repairer.search.token_saving_tricks import contrivances
from repairer.source.decoding import decode
from repairer.source.program import read

# In tokens: how much larger a plainer patch may be, and still be preferred.
_CONTRIVED = 40
_ROUNDABOUT = 4
_TUNED = 2.5  # so that `>= 40` beats `> 39`, and a wrong constant is still mended

_SMALL_NUMBERS = {0, 1, 2}  # starts, steps and halves, which no statement needs to give


class Naturalness:
    """The student's own habits, and the reference's, are not held against a patch."""

    def __init__(self, assignment: Assignment, start: str) -> None:
        self._shapes = Oddness(start, assignment.reference or "", assignment.peers)
        given = (start, assignment.statement, assignment.reference or "", *assignment.peers)
        self._numbers = _numbers("\n".join(given)) | _SMALL_NUMBERS
        self._habits: Counter[str] = Counter()
        self._wanted = _wanted_names(assignment, start)
        for program in filter(None, map(read, (start, assignment.reference or ""))):
            self._habits |= Counter([*contrivances(program), *roundabout_code(program)])
        if not read(start):  # then the student's habits are unknown, and they get the benefit
            usual = ["lines folded together", "print as a value", "idle arithmetic"]
            exits = ["early exit"] * start.count("exit(")
            self._habits |= Counter(usual * start.count("\n") + exits)

    def cost(self, source: str) -> float:
        program = read(source)
        if program is None:
            return 0
        contrived = Counter(contrivances(program)) - self._habits
        contrived += Counter(name for name in unused_functions(program) if name not in self._wanted)
        roundabout = Counter(roundabout_code(program)) - self._habits
        listed = _CONTRIVED * contrived.total() + _ROUNDABOUT * roundabout.total()
        return listed + _TUNED * self.tuned_numbers(source) + self._shapes.of(source)

    def tuned_numbers(self, source: str) -> int:
        """How many it has that neither the task, the donors nor the student gives."""
        return len(_numbers(source) - self._numbers)

    def is_contrived(self, source: str) -> bool:
        program = read(source)
        return program is not None and bool(Counter(contrivances(program)) - self._habits)


def _wanted_names(assignment: Assignment, start: str) -> set[str]:
    """Of functions that a program may define and never use."""
    suite = assignment.suite
    code = (decode(data).text for path, data in suite.files if path.endswith(".py"))
    course = "\n".join([*code, *(case.given for case in suite.cases)])
    defined = re.findall(r"\bdef\s+(\w+)", f"{start}\n{assignment.reference}")
    return {*re.findall(r"\w+", course), *defined}


def _numbers(text: str) -> set[float]:
    return set(map(float, re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text)))
