"""Deleting the code that a patch leaves idle.

Distance rewards keeping the student's tokens, so a search left alone sets code aside where a
person would delete it.
"""

import ast
from collections import Counter
from functools import cached_property
from itertools import chain, filterfalse, islice

from repairer.analysis.dead_code import dead_statements, never_run, unused_functions
from repairer.analysis.names import uses, variables
from repairer.core.verdict import lines_of
from repairer.mistakes.shapes import is_empty_literal
from repairer.search import simplify
from repairer.search.evaluator import Evaluator
from repairer.search.filler import superseded, without_filler
from repairer.search.restore_notes import Notes
from repairer.search.student_runs import StudentRuns
from repairer.source.deletion import without
from repairer.source.distance import Ruler
from repairer.source.hunks import cut
from repairer.source.program import Function, Program, called_name, read
from repairer.source.tokens import tokenize

_Branch = ast.If | ast.While | ast.For
_STRANDED = ("unreachable", "redefined", "constant condition", "no effect")
_A_FEW_LINES = 3
_A_SLIP = 2  # tokens
_FIRST_SAMPLE = 12
_MOST_TRIALS = 24
_MOST_PASSES = 24  # a run shows one idle statement at a time, and a rewrite may leave a dozen
_WORK_PER_NODE = 12


class Cleanup:
    """Whatever was dead or needless in the student's own program may stay so."""

    def __init__(
        self, evaluator: Evaluator, start: str, tested: frozenset[str] | None, asked: frozenset[str]
    ) -> None:
        """`asked` are the names that the task may want defined, though nothing uses them."""
        self._evaluator = evaluator
        self._tested = tested
        self._start = program = read(start)
        self._ruler = Ruler(start)
        self._start_text = "".join(map(simplify.squeezed, start.split("\n")))
        dead = dead_statements(program, tested) if program else []
        self._dead_at_start = Counter(kind for kind, _ in dead)
        defined = (s.name for s in program.statements if isinstance(s, Function)) if program else ()
        self._kept = {f"uncalled {name}" for name in asked}
        self._helpers = set(defined).difference(asked, unused_functions(program) if program else ())
        self._student = StudentRuns(evaluator, program)

    @cached_property
    def _notes(self) -> Notes | None:
        is_script = self._evaluator.goal.tests[0].kind == "stdin"
        return Notes(self._start, is_script) if self._start else None

    def strands_code(self, source: str) -> bool:
        """In a way that no later edit is likely to undo."""
        program = read(source)
        dead = dead_statements(program, None) if program else []
        excess = Counter(kind for kind, _ in dead) - self._dead_at_start
        return any(excess[kind] for kind in _STRANDED)

    def tidied(self, source: str, may_delete: bool) -> str | None:
        """Without its idle code, which needs testing again. None if it has some that stays."""
        for _ in range(_MOST_PASSES if may_delete else 1):
            program = read(source)
            if program is None:
                break
            if (pruned := self._pruned(program)) is None:
                return source
            source = pruned
        return None

    def _pruned(self, program: Program) -> str | None:
        """The program less something that does nothing, or None if there is no such thing."""
        self._evaluator.meter.charge(_WORK_PER_NODE * len(program.nodes))
        dead = dead_statements(program, self._tested)
        excess = Counter(kind for kind, _ in dead if kind not in self._kept) - self._dead_at_start
        if self._ruler.distance(program.source) <= _A_SLIP:  # naturalness has a price for these
            excess = Counter(kind for kind in excess if not kind.startswith("overwritten"))
        if found := [statement for kind, statement in dead if kind in excess]:
            return without(program, found)
        if restored := self._with_notes_back(program):
            return restored
        if spare := self._helpers and self._helpers.intersection(unused_functions(program)):
            named = (s for s in program.statements if isinstance(s, Function) and s.name in spare)
            return without(program, list(named))
        if not self._evaluator.judges_all_code:
            return self._without_filler(program)  # the tests may miss the student's own code
        in_scope = self._evaluator.goal.statements_in(program)
        written = [s for s in simplify.written(program, self._start) if s in in_scope]
        rewritten = _rewritten_scopes(program, written, in_scope)
        if plainer := self._unpadded(program, in_scope, written, rewritten):
            return plainer
        idle = self._switched_off(program, in_scope, rewritten)
        return without(program, idle) if idle else None

    def _with_notes_back(self, program: Program) -> str | None:
        if (notes := self._notes) is None:
            return None
        if noted := notes.with_closing_note(program) or notes.with_true_annotation(program):
            return noted
        tried = notes.with_trial_calls(program)
        return tried and self._first_alike([tried], program)

    def _unpadded(
        self,
        program: Program,
        in_scope: list[ast.stmt],
        written: list[ast.stmt],
        rewritten: set[ast.AST],
    ) -> str | None:
        """Less some code that runs but that nothing needs."""
        if not written:  # a patch that only deletes has no way to step round the student's code
            return None
        # A right program often does more than it must. One small slip is no reason to trim it.
        is_a_slip = len(written) == 1 and self._ruler.distance(program.source) <= _A_SLIP

        def is_excused(statement: ast.stmt) -> bool:
            """In a rewrite, a line that the student never got as far as running is only filler."""
            is_filler = program.scope_of(statement) in rewritten
            was_inert = (
                not is_filler and simplify.first_line(program, statement) in self._student.inert
            )
            return statement not in written and (
                is_a_slip or was_inert or _converts(program, statement)
            )

        suspects = list(filterfalse(is_excused, simplify.removable(in_scope)))
        suspects.sort(key=lambda statement: statement not in written)
        trials = chain(
            simplify.plainer_expressions(program, written, self._start_text),
            simplify.without_aliases(program, written + simplify.stilled(program, self._start)),
            simplify.without_shadowing(program, written),
            simplify.without_idle_bodies(program, written),
            simplify.plainer_answers(program, written),
            simplify.plainer_blocks(program, in_scope, self._start),
            (without(program, [statement]) for statement in suspects),
        )
        return self._first_alike(list(dict.fromkeys(islice(trials, _MOST_TRIALS))), program)

    def _first_alike(self, trials: list[str], program: Program) -> str | None:
        """The first other program that passes, and that no case can tell from this one."""
        passing = self._evaluator.passing_known(trials)
        alike = (text for text in passing if self._evaluator.behaves_alike(text, program.source))
        return next((text for text in alike if text != program.source), None)

    def _without_filler(self, program: Program) -> str | None:
        goal = self._evaluator.goal
        if self._start is None or not self._evaluator.runs_every_test:
            return None

        def worked(line: int) -> bool:
            return bool(goal.generated) and self._student.runs_cleanly(line)

        hunks = cut(self._start.source, program.source)
        trials = without_filler(program, goal.statements_in(program), self._start, hunks, worked)
        if steps := superseded(program, hunks):  # one that no test reaches may be needed
            lines = self._lines_run(program)
            trials += [without(program, [step]) for step in steps if step.lineno in lines]
        return self._first_alike(trials[:_MOST_TRIALS], program)

    def _lines_run(self, program: Program) -> frozenset[int]:
        evaluator = self._evaluator
        cases = [*evaluator.tests, *evaluator.further[:_FIRST_SAMPLE]]
        return lines_of(evaluator.trace(program.source, cases))

    def tokens_switched_off(self, source: str, is_borrowed: bool) -> int:
        """In the branches that a patch keeps every test out of. More cases would delete them.

        A small edit may rightly keep the tests from a branch for errors, so there only those count
        that lie in the body of a condition which it changed.
        """
        program, evaluator = read(source), self._evaluator
        if program is None or evaluator.judges_all_code or not evaluator.runs_every_test:
            return 0
        written = simplify.written(program, self._start)
        scopes = set(map(program.scope_of, written)) if is_borrowed else set()
        assigned = (s for s in written if isinstance(s, ast.Assign) and is_empty_literal(s.value))
        emptied = {name for s in assigned for name in variables(s.targets)}

        def may_be_switched_off(branch: _Branch, body: list[ast.stmt]) -> bool:
            ran = any(simplify.first_line(program, s) in self._student.reached for s in body)
            if program.scope_of(branch) not in scopes:
                inside = [body[0], *program.ancestors(body[0])]
                conditions = (s for s in written if isinstance(s, _Branch))
                return ran and any(node in s.body for s in conditions for node in inside)
            header = branch.iter if isinstance(branch, ast.For) else branch.test
            is_emptied = not emptied.isdisjoint(uses(program.within(header)))
            return ran or (body is branch.body and (is_emptied or body[0] in written))

        bodies = [
            body
            for branch in program.statements
            if isinstance(branch, _Branch)
            for body in (branch.body, branch.orelse)
            if body and may_be_switched_off(branch, body)
        ]
        idle = set(never_run(program, self._lines_run(program))) if bodies else set()
        return sum(len(tokenize(program.code(b))) for b in bodies if not idle.isdisjoint(b))

    def _switched_off(
        self, program: Program, in_scope: list[ast.stmt], rewritten: set[ast.AST]
    ) -> list[ast.stmt]:
        """Statements that no input reaches any more."""
        evaluator = self._evaluator

        def is_excused(statement: ast.stmt) -> bool:
            is_filler = program.scope_of(statement) in rewritten
            return not is_filler and self._student.never_reached(program, statement)

        lines: frozenset[int] = frozenset()
        idle: list[ast.stmt] = []
        first = [*evaluator.scored, *evaluator.further[:_FIRST_SAMPLE]]
        rest = [*evaluator.tests, *evaluator.further[_FIRST_SAMPLE:], *evaluator.goal.doubtful]
        for cases in (first, rest):
            lines |= lines_of(evaluator.trace(program.source, cases))
            idle = [s for s in never_run(program, lines) if s in in_scope and not is_excused(s)]
            if not idle:
                break
        return idle


def _rewritten_scopes(
    program: Program, written: list[ast.stmt], statements: list[ast.stmt]
) -> set[ast.AST]:
    """The functions, or the script, of which the patch wrote a large part."""
    sizes = Counter(map(program.scope_of, statements))
    return {
        scope
        for scope, count in Counter(map(program.scope_of, written)).items()
        if 2 * count > sizes[scope] + 1 or (count > _A_FEW_LINES and 3 * count > sizes[scope])
    }


def _converts(program: Program, statement: ast.stmt) -> bool:
    """`xs = list(xs)` is the student's caution, whether or not any input needs it."""
    if not isinstance(statement, ast.Assign):
        return False
    name = program.text(statement.targets[0])
    return (
        simplify.squeezed(program.text(statement.value))
        == f"{called_name(statement.value)}({name})"
    )
