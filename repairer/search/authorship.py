"""Whether a passing program is still the student's, with none of their code set aside."""

import ast
from collections import Counter

from repairer.search.deadcode import dead_statements, never_run, without
from repairer.search.exam import Exam
from repairer.search.rules import Rulebook
from repairer.source.program import Program, read

_FIRST_SAMPLE = 12
_MOST_LOOPS = 8
_MOST_PASSES = 4
_WORK_PER_NODE = 12


class Authorship:
    def __init__(
        self, exam: Exam, rulebook: Rulebook, start: str, tested: frozenset[str] | None
    ) -> None:
        self._exam = exam
        self._rulebook = rulebook
        self._tested = tested
        self._start = program = read(start)
        self._dead_before: Counter[str] = Counter()
        self._idle_before: set[tuple[str, str]] | None = None
        if program:
            self._dead_before.update(kind for kind, _ in dead_statements(program, tested))

    def is_fair(self, source: str) -> bool:
        program = read(source)
        return (
            program is not None and self._rulebook.allows(source) and not self._set_aside(program)
        )

    def made_fair(self, source: str) -> str | None:
        """The program with its dead code deleted, which it must pay for. It needs testing again."""
        for _ in range(_MOST_PASSES):
            program = read(source)
            if program is None:
                return None
            dead = self._set_aside(program)
            if not dead:
                return source if self._rulebook.allows(source) else None
            source = without(program, dead)
        return None

    def _set_aside(self, program: Program) -> list[ast.stmt]:
        self._exam.meter.charge(_WORK_PER_NODE * len(program.nodes))
        dead = dead_statements(program, self._tested)
        excess = Counter(kind for kind, _ in dead) - self._dead_before
        if found := [statement for kind, statement in dead if kind in excess]:
            return found
        return self._switched_off(program) or self._superseded_loops(program)

    def _switched_off(self, program: Program) -> list[ast.stmt]:
        """Statements that no input reaches any more."""
        exam = self._exam
        if not exam.further:
            return []  # the tests alone may well miss a branch that is needed
        lines: frozenset[int] = frozenset()
        first = [*exam.scored, *exam.further[:_FIRST_SAMPLE]]
        rest = [*exam.goal.tests, *exam.goal.settled, *exam.further[_FIRST_SAMPLE:]]
        for cases in (first, rest):
            lines = lines.union(*(trace.lines for trace in exam.trace(program.source, cases)))
            idle = never_run(program, lines)
            idle = [s for s in idle if _setting(program, s) not in self._idle_at_start()]
            if not idle:
                break
        return idle

    def _idle_at_start(self) -> set[tuple[str, str]]:
        """What the student's own program never reached, under the headers that it had."""
        if self._idle_before is None:
            self._idle_before = set()
            if program := self._start:
                cases = [*self._exam.scored, *self._exam.further[: 2 * _FIRST_SAMPLE]]
                traces = self._exam.trace(program.source, cases)
                lines = frozenset[int]().union(*(trace.lines for trace in traces))
                idle = (s for s in program.statements if s.lineno not in lines)
                self._idle_before = {_setting(program, statement) for statement in idle}
        return self._idle_before

    def _superseded_loops(self, program: Program) -> list[ast.stmt]:
        """Loops that still run, but whose work something else now does."""
        if not self._exam.goal.generated:
            return []
        focus = program.functions.get(self._exam.goal.focus or "", program.tree)
        loops = [s for s in focus.body if isinstance(s, ast.For | ast.While)][:_MOST_LOOPS]
        trials = {without(program, [loop]): loop for loop in loops}
        passing = self._exam.passing_known(list(trials))
        return [trials[source] for source in passing[:1] if not self._exam.objection(source)]


def _setting(program: Program, statement: ast.stmt) -> tuple[str, str]:
    """A statement's first line and the header above it, blanks aside."""
    header = getattr(program.parent[statement], "lineno", statement.lineno)
    first, second = (program.lines[line - 1] for line in (header, statement.lineno))
    return "".join(first.partition("#")[0].split()), "".join(second.partition("#")[0].split())
