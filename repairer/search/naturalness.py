"""What a patch costs for leaving code that a person would not write."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from repairer.analysis.calls import functions
from repairer.analysis.dead_code import unused_functions
from repairer.analysis.formatting import Style, all_styles
from repairer.analysis.liveness import unread_stores
from repairer.analysis.names import BUILTINS, functions_named, uses, variables
from repairer.analysis.oddness import Oddness
from repairer.core.assignment import Assignment
from repairer.search.patch import ODD
from repairer.search.roundabout import roundabout_code
from repairer.search.token_saving_tricks import contrivances
from repairer.source.alignment import code_rows
from repairer.source.decoding import decode
from repairer.source.program import Program, read

# In tokens: how much larger a plainer patch may be, and still be preferred.
_CONTRIVED = 40
_LEFT_UNREAD = 1.5  # enough to choose between two slips, and less than a fluke's unlikelihood
_MOVED = 1.5  # a line that goes elsewhere may save a token, by lining up with another
_LEFT_BARE = 4  # a parameter that loses its annotation saves two tokens, and their unlikelihood
_TUNED = 2.5  # so that `>= 40` beats `> 39`, and a wrong constant is still mended
# For each line that puts values into text in a way that the student does not, which hides their
# mistake. With `sep` their commas stay, an f-string counts as one token, and `%` is taught least.
_NEW_STYLE: dict[Style, int] = {"commas": 0, "sep": 1, "plus": 2, "format": 2, "f": 3, "percent": 6}

_SMALL_NUMBERS = {0, 1, 2}  # starts, steps and halves, which no statement needs to give
_JUMPS = ("return", "break", "continue")


class _Parameter(NamedTuple):
    place: int
    annotation: str


class Naturalness:
    """The student's own habits, and the reference's, are not held against a patch."""

    def __init__(self, assignment: Assignment, start: str) -> None:
        self._start = start
        self._shapes = Oddness(start, assignment.reference or "", assignment.peers)
        given = (assignment.statement, assignment.reference or "", *assignment.peers)
        self._numbers = _numbers(start) | _numbers_given(given) | _SMALL_NUMBERS
        self._habits: Counter[str] = Counter()
        self.asked_names = _asked_names(assignment)
        self._wanted = {*self.asked_names, *functions_named(start)}  # these may go unused
        for program in filter(None, map(read, (start, assignment.reference or ""))):
            self._habits |= Counter([*contrivances(program), *roundabout_code(program)])
        own = read(start)
        self._unread = _unread(own) if own else Counter(re.findall(r"(\w+) *=", start))
        self._own_names = _misleading_names(own) if own else set(re.findall(r"\w+", start))
        self._styles = all_styles(own) if own else list(_NEW_STYLE)
        parameters = _parameters(own).items() if own else ()
        self._annotated = {key: one for key, one in parameters if one.annotation}
        if not own:  # then the student's habits are unknown, and they get the benefit
            usual = ["lines folded together", "print as a value", "idle arithmetic"]
            exits = ["early exit"] * start.count("exit(")
            self._habits |= Counter(usual * start.count("\n") + exits)

    def cost(self, source: str) -> float:
        program = read(source)
        if program is None:
            return 0
        contrived = self._contrivances(program)
        contrived += Counter(name for name in unused_functions(program) if name not in self._wanted)
        roundabout = Counter(roundabout_code(program)) - self._habits
        roundabout += Counter(_misleading_names(program) - self._own_names)
        listed = _CONTRIVED * contrived.total() + ODD * roundabout.total()
        tuned = _TUNED * self.tuned_numbers(source)
        unread = _LEFT_UNREAD * bool(_unread(program) - self._unread)
        return listed + tuned + unread + self._shapes.of(source) + self.style_cost(source)

    def style_cost(self, source: str) -> float:
        """The part of its cost that is no sign of a wrong patch."""
        styles = all_styles(program) if (program := read(source)) else []
        new = [style for style in styles if style not in self._styles]
        is_mixed = len(set(new) - {"commas"}) > 1
        has_moved = _has_moved(self._start, source)
        bare = _LEFT_BARE * self._lost_annotations(program) if program else 0
        return sum(_NEW_STYLE[style] for style in new) + ODD * is_mixed + _MOVED * has_moved + bare

    def _parameters_then_and_now(
        self, program: Program
    ) -> Iterator[tuple[str, _Parameter, _Parameter]]:
        """Those that the student annotated, and that are still there."""
        for key, now in _parameters(program).items() if self._annotated else ():
            if was := self._annotated.get(key):
                yield key[1], was, now

    def _lost_annotations(self, program: Program) -> int:
        return sum(not now.annotation for *_, now in self._parameters_then_and_now(program))

    def _swapped_annotations(self, program: Program) -> list[str]:
        """Parameters that changed places and left their annotations behind."""
        return [
            name
            for name, was, now in self._parameters_then_and_now(program)
            if was.place != now.place and now.annotation not in ("", was.annotation)
        ]

    def tuned_numbers(self, source: str) -> int:
        """How many it has that neither the task, the donors nor the student gives."""
        return len(_numbers(source) - self._numbers)

    def is_contrived(self, source: str) -> bool:
        program = read(source)
        return program is not None and bool(self._contrivances(program))

    def _contrivances(self, program: Program) -> Counter[str]:
        return Counter([*contrivances(program), *self._swapped_annotations(program)]) - self._habits


def _asked_names(assignment: Assignment) -> frozenset[str]:
    """Every word of the tests, and the names that the statement or the reference gives."""
    suite = assignment.suite
    code = (decode(data).text for path, data in suite.files if path.endswith(".py"))
    course = "\n".join([*code, *(case.given for case in suite.cases)])
    stated = re.findall(r"\w+_\w+|\w+(?=[(`])", assignment.statement)
    defined = functions_named(assignment.reference or "")
    return frozenset((*re.findall(r"\w+", course), *stated, *defined))


def _has_moved(before: str, after: str) -> bool:
    """Whether an assignment or a call is in another place."""
    old, new = ([row.words for row in code_rows(text)] for text in (before, after))
    changes = Indel.editops(old, new)
    gone = {old[change.src_pos] for change in changes if change.tag == "delete"}
    come = {new[change.dest_pos] for change in changes if change.tag == "insert"}
    return any(row[-1] != ":" and row[0] not in _JUMPS for row in gone & come)


def _unread(program: Program) -> Counter[str]:
    return Counter(program.text(store.targets[0]) for store in unread_stores(program))


def _misleading_names(program: Program) -> set[str]:
    """Variables that hide a built-in or an import, and `_` where its value is used."""
    imported = (one.asname or one.name for one in program.nodes if isinstance(one, ast.alias))
    hiding = BUILTINS.union(imported).intersection(variables(program.nodes))
    return {*hiding, *{"_"}.intersection(uses(program.nodes))}


def _parameters(program: Program) -> dict[tuple[str, str], _Parameter]:
    """By function and name."""
    return {
        (name, one.arg): _Parameter(place, program.text(one.annotation) if one.annotation else "")
        for name, function in functions(program).items()
        for place, one in enumerate(function.args.args)
    }


@lru_cache(maxsize=1)  # a batch has the same for every submission
def _numbers_given(texts: tuple[str, ...]) -> set[float]:
    return _numbers("\n".join(texts))


def _numbers(text: str) -> set[float]:
    return set(map(float, re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text)))
