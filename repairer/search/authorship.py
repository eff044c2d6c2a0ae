"""Whether a passing program is still the student's, with none of their code set aside."""

import ast
from collections import Counter
from functools import cached_property
from itertools import islice

from rapidfuzz.distance import Indel

from repairer.search.deadcode import dead_statements, never_run, without
from repairer.search.exam import Exam
from repairer.search.rules import Rulebook
from repairer.source.names import callees
from repairer.source.program import Program, is_docstring, read

_FIRST_SAMPLE = 12
_MOST_TRIALS = 16
_MOST_INERT_TRIALS = 40
_MOST_PASSES = 8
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
        return self._superfluous(program) or self._switched_off(program)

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

    def _superfluous(self, program: Program) -> list[ast.stmt]:
        """Statements that run but that nothing needs: a loop whose work something else now does,
        or a line that was bent into harmlessness because deleting it would cost more."""
        exam = self._exam
        if not exam.further:
            return []
        changed = self._changed_lines(program)
        suspects = [
            statement
            for statement in self._removable(program)
            if _squeezed(program.lines[statement.lineno - 1]) not in self._inert_at_start
        ]
        suspects.sort(key=lambda statement: statement.lineno not in changed)
        trials = {without(program, [s]): s for s in suspects[:_MOST_TRIALS]}
        passing = exam.passing_known(list(trials))
        needless = (source for source in passing if exam.behaves_alike(source, program.source))
        return [trials[source] for source in islice(needless, 1)]

    def _removable(self, program: Program) -> list[ast.stmt]:
        """The loops and simple statements that the cases in hand can speak for."""
        focus = self._exam.goal.focus
        scopes = [program.functions[name] for name in callees(program, focus)] if focus else None
        kinds = (ast.Assign, ast.AugAssign, ast.Expr, ast.For, ast.While)
        return [
            statement
            for statement in program.statements
            if isinstance(statement, kinds) and not is_docstring(statement)
            if scopes is None or program.scope_of(statement) in scopes
        ]

    @cached_property
    def _inert_at_start(self) -> set[str]:
        """The lines that made no difference to the student's own program either."""
        program, exam = self._start, self._exam
        if program is None:
            return set()
        statements = self._removable(program)
        tried, untried = statements[:_MOST_INERT_TRIALS], statements[_MOST_INERT_TRIALS:]
        sources = [program.source, *(without(program, [statement]) for statement in tried)]
        own, *others = ([o[:2] for o in v.outcomes] for v in exam.run(sources, exam.scored))
        inert = [s for s, other in zip(tried, others, strict=True) if other == own]
        return {_squeezed(program.lines[statement.lineno - 1]) for statement in inert + untried}

    def _changed_lines(self, program: Program) -> set[int]:
        """Those that the patch wrote, moved or altered."""
        before = [_squeezed(line) for line in self._start.lines] if self._start else []
        differences = Indel.editops([_squeezed(line) for line in program.lines], before)
        return {op.src_pos + 1 for op in differences if op.tag == "delete"}


def _squeezed(line: str) -> str:
    return "".join(line.partition("#")[0].split())


def _setting(program: Program, statement: ast.stmt) -> tuple[str, str]:
    """A statement's first line and the header above it, blanks aside."""
    header = getattr(program.parent[statement], "lineno", statement.lineno)
    return _squeezed(program.lines[header - 1]), _squeezed(program.lines[statement.lineno - 1])
