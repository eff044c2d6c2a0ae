"""Deleting the code that a patch leaves idle.

Distance rewards keeping the student's tokens, so a search left alone sets code aside where a
person would delete it.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, filterfalse, islice

from repairer.analysis.calls import reached
from repairer.analysis.dead_code import (
    dead_statements,
    never_run,
    unused_functions,
    without,
)
from repairer.analysis.liveness import unread_stores
from repairer.core.search import function_of
from repairer.core.suite import Case
from repairer.core.verdict import Trace
from repairer.mistakes.shapes import is_empty_literal, tested_for_emptiness
from repairer.search import simplify
from repairer.search.evaluator import Evaluator
from repairer.source.alignment import Row
from repairer.source.distance import Ruler
from repairer.source.hunks import Hunk, cut
from repairer.source.layout import restore_layout
from repairer.source.parsing import unparse
from repairer.source.program import Function, Program, called_name, is_docstring, read
from repairer.source.project import is_project
from repairer.source.tokens import row_words

_STRANDED = ("unreachable", "redefined", "constant condition", "no effect")
_STEPS = ast.Assign | ast.AugAssign | ast.Expr
_DEFINING = Function | ast.ClassDef | ast.Import | ast.ImportFrom
_A_FEW_LINES = 3
_A_SLIP = 2  # tokens
_FIRST_SAMPLE = 12
_MOST_TRIALS = 24
_MOST_INERT_TRIALS = 40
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
        self._unread = set(map(_name, unread_stores(program))) if program else set()
        self._closing_notes = _closing_notes(program) if program else {}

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
        if restored := self._with_notes_back(program) or self._with_trials_back(program):
            return restored
        if spare := self._helpers and self._helpers.intersection(unused_functions(program)):
            named = (s for s in program.statements if isinstance(s, Function) and s.name in spare)
            return without(program, list(named))
        if not self._evaluator.judges_all_code:
            return self._without_filler(program)  # the tests may miss the student's own code
        if plainer := self._unpadded(program):
            return plainer
        return without(program, found) if (found := self._switched_off(program)) else None

    def _with_notes_back(self, program: Program) -> str | None:
        """A string that ends one of the student's functions is a comment, so it stays."""
        for name, note in self._closing_notes.items():
            function = program.functions.get(name)
            if function and function.body[-1] in program.places and note not in program.source:
                block, index = program.places[function.body[-1]]
                after = not isinstance(function.body[-1], ast.Return)
                return program.insert(block, index + after, note).apply(program.source)
        return None

    def _with_trials_back(self, program: Program) -> str | None:
        """The student's own trials of their code stay, though writing over them saves tokens."""
        start, trials = self._start, self._trials
        if start is None or not trials:
            return None
        steps = _top_level_steps(program)
        wanted, present = set(map(unparse, trials)), set(steps.values())
        may_be_mended = not present <= self._steps_at_start
        if may_be_mended or wanted <= present:
            return None
        rest = without(program, [step for step, text in steps.items() if text in wanted])
        restored = restore_layout(start.source, f"{rest.rstrip()}\n{start.code(trials)}\n")
        return self._first_alike([restored], program)

    @cached_property
    def _steps_at_start(self) -> set[str]:
        return set(_top_level_steps(self._start).values()) if self._start else set()

    @cached_property
    def _trials(self) -> list[ast.stmt]:
        """What follows the last definition, in a file that the tests import."""
        start = self._start
        if not start or is_project(start.source) or self._evaluator.goal.tests[0].kind == "stdin":
            return []
        body = start.tree.body
        ends = [at for at, s in enumerate(body, 1) if isinstance(s, Function | ast.ClassDef)]
        last = body[ends[-1] :] if ends else []
        return [] if any(isinstance(statement, _DEFINING) for statement in last) else last

    def _unpadded(self, program: Program) -> str | None:
        """Less some code that runs but that nothing needs."""
        in_scope = self._in_scope(program)
        written = [s for s in simplify.written(program, self._start) if s in in_scope]
        if not written:  # a patch that only deletes has no way to step round the student's code
            return None
        rewritten = _rewritten_scopes(program, written, in_scope)
        # A right program often does more than it must. One small slip is no reason to trim it.
        is_a_slip = len(written) == 1 and self._ruler.distance(program.source) <= _A_SLIP

        def is_excused(statement: ast.stmt) -> bool:
            """In a rewrite, a line that the student never got as far as running is only filler."""
            is_filler = program.scope_of(statement) in rewritten
            was_inert = (
                not is_filler and simplify.first_line(program, statement) in self._inert_at_start
            )
            return statement not in written and (
                is_a_slip or was_inert or _converts(program, statement)
            )

        suspects = list(filterfalse(is_excused, self._removable(program)))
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

    def _lines_run(self, source: str, cases: Sequence[Case]) -> frozenset[int]:
        return frozenset[int]().union(*(t.lines for t in self._evaluator.trace(source, cases)))

    def _without_filler(self, program: Program) -> str | None:
        """Less a statement that stands in for a line which had to go, or stores a value unread."""
        start, evaluator = self._start, self._evaluator
        if start is None or not evaluator.runs_every_test:
            return None
        hunks = cut(start.source, program.source)
        made_up = filter(_is_made_up, hunks)
        lines = {row.line for hunk in made_up for row in hunk.new if not _is_mended(row, hunk.old)}
        lines |= {hunk.new[0].line for hunk in hunks if self._may_be_disabled(hunk, program)}
        steps = [s for s in self._in_scope(program) if isinstance(s, _STEPS)]
        stores = (s for s in unread_stores(program) if program.scope_of(s) is not program.tree)
        unread = [s for s in stores if s in steps and _name(s) not in self._unread]
        filler = [s for s in steps if s.lineno in lines] + _copied(program, hunks)
        spare = (s for s in unread if _only_makes_a_value(program, s))
        trials = [without(program, [step]) for step in (*spare, *filler)]
        calls = (s for s in unread if isinstance(s.value, ast.Call))
        trials += [program.replace(s, program.text(s.value)).apply(program.source) for s in calls]
        return self._first_alike(trials[:_MOST_TRIALS], program)

    def _may_be_disabled(self, hunk: Hunk, program: Program) -> bool:
        """A changed step that ran without a crash, unless the change is part of a renaming."""
        if hunk.kind != "changed" or not self._evaluator.goal.generated:
            return False
        old = hunk.old[0]
        failures = (trace.outcome.failure for _, trace in self._runs_at_start)
        has_crashed = any(failure and old.line in failure.lines for failure in failures)
        lost = {word for word in old.words if word.isidentifier()} - set(row_words(program.source))
        return old.line in self._lines_at_start and not (has_crashed or lost)

    def switches_off_a_branch(self, source: str) -> bool:
        """By a condition that no test meets any more. With more cases, it would be deleted."""
        program, evaluator = read(source), self._evaluator
        if program is None or evaluator.judges_all_code or not evaluator.runs_every_test:
            return False
        branches = [
            statement.body[0]
            for statement in simplify.written(program, self._start)
            if isinstance(statement, ast.If | ast.While)
            if simplify.first_line(program, statement.body[0]) in self._run_at_start
        ]
        if not branches:
            return False
        lines = self._lines_run(source, [*evaluator.tests, *evaluator.further[:_FIRST_SAMPLE]])
        return not set(branches).isdisjoint(never_run(program, lines))

    def _in_scope(self, program: Program) -> list[ast.stmt]:
        """The statements that the cases in hand can speak for."""
        goal = self._evaluator.goal
        if goal.focus is None:
            return program.statements
        own = (name for name in reached(program, goal.focus) if name in program.functions)
        own = (name for name in own if name not in goal.others)
        nodes = (node for name in own for node in program.within(program.functions[name])[1:])
        return [node for node in nodes if isinstance(node, ast.stmt)]

    def _removable(self, program: Program) -> list[ast.stmt]:
        kinds = (ast.Assign, ast.AugAssign, ast.Expr, ast.For, ast.While)
        return [s for s in self._in_scope(program) if isinstance(s, kinds) and not is_docstring(s)]

    @cached_property
    def _inert_at_start(self) -> set[str]:
        """The lines that made no difference to the student's own program either."""
        program, evaluator = self._start, self._evaluator
        if program is None:
            return set()
        statements = self._removable(program)
        tried, untried = statements[:_MOST_INERT_TRIALS], statements[_MOST_INERT_TRIALS:]
        sources = [program.source, *(without(program, [statement]) for statement in tried)]
        own, *others = (
            [o[:2] for o in v.outcomes] for v in evaluator.run(sources, evaluator.scored)
        )
        inert = [s for s, other in zip(tried, others, strict=True) if other == own]
        return {simplify.first_line(program, statement) for statement in inert + untried}

    def _switched_off(self, program: Program) -> list[ast.stmt]:
        """Statements that no input reaches any more."""
        evaluator = self._evaluator
        in_scope = set(self._in_scope(program))
        lines: frozenset[int] = frozenset()
        idle: list[ast.stmt] = []
        first = [*evaluator.scored, *evaluator.further[:_FIRST_SAMPLE]]
        rest = [*evaluator.tests, *evaluator.further[_FIRST_SAMPLE:], *evaluator.goal.doubtful]
        for cases in (first, rest):
            lines |= self._lines_run(program.source, cases)
            idle = [
                statement
                for statement in never_run(program, lines)
                if statement in in_scope and _setting(program, statement) not in self._idle_at_start
            ]
            if not idle:
                break
        return idle

    @cached_property
    def _runs_at_start(self) -> list[tuple[Case, Trace]]:
        evaluator = self._evaluator
        cases = [*evaluator.scored, *evaluator.further[: 2 * _FIRST_SAMPLE]]
        traces = evaluator.trace(self._start.source, cases) if self._start else ()
        return list(zip(cases, traces, strict=False))

    @cached_property
    def _lines_at_start(self) -> frozenset[int]:
        return frozenset[int]().union(*(trace.lines for _, trace in self._runs_at_start))

    @cached_property
    def _run_at_start(self) -> set[str]:
        program, lines = self._start, self._lines_at_start
        if program is None:
            return set()
        return {simplify.first_line(program, s) for s in program.statements if s.lineno in lines}

    @cached_property
    def _idle_at_start(self) -> set[tuple[str, str]]:
        """What the student's own program never reached, under the headers that it had."""
        program, lines = self._start, self._lines_at_start
        if program is None:
            return set()
        missed = [case for case, trace in self._runs_at_start if not trace.outcome.passed]
        idle = (s for s in program.statements if s.lineno not in lines)
        return {_setting(program, s) for s in idle if not _is_failed_guard(program, s, missed)}


def _is_failed_guard(program: Program, statement: ast.stmt, missed: list[Case]) -> bool:
    """It has the answer for an empty argument, and did not run on one. That is the mistake."""
    function = program.scope_of(statement)
    match function, program.parent[statement], statement:
        case ast.FunctionDef(name, parameters), ast.If(test, [*_, last]), ast.Return(answer):
            own = (case for case in missed if function_of(case) == name and last is statement)
            due = (case for case in own if answer and case.expected == unparse(answer))
            empty = {one for case in due for one in _given_empty(case, parameters)}
            return not empty.isdisjoint(tested_for_emptiness(test, program))
    return False


def _given_empty(case: Case, parameters: ast.arguments) -> Iterator[str]:
    arguments = getattr(ast.parse(case.given, mode="eval").body, "args", ())
    pairs = zip(parameters.args, arguments, strict=False)
    return (parameter.arg for parameter, given in pairs if is_empty_literal(given))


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


def _top_level_steps(program: Program) -> dict[ast.stmt, str]:
    return {s: unparse(s) for s in program.tree.body if not isinstance(s, _DEFINING)}


def _copied(program: Program, hunks: list[Hunk]) -> list[ast.stmt]:
    """The student's assignments that a patch repeats in their block, and may need only to move."""
    added = {row.line for hunk in hunks if hunk.kind == "added" for row in hunk.new}
    found: list[ast.stmt] = []
    for block in program.blocks if added else ():
        steps = [s for s in block.statements if isinstance(s, ast.Assign | ast.AugAssign)]
        new = {unparse(step) for step in steps if step.lineno in added}
        found += [s for s in steps if new and s.lineno not in added and unparse(s) in new]
    return found


def _is_made_up(hunk: Hunk) -> bool:
    """Rows that have changed by more than a name or a number."""
    if hunk.kind != "changed":
        return hunk.kind == "replaced"
    return hunk.is_heavy() or len(hunk.old[0].words) != len(hunk.new[0].words)


def _is_mended(row: Row, own: Sequence[Row]) -> bool:
    """A step of the student's with other values, or a call that has only lost its `return`."""
    code = simplify.squeezed(row.code)
    opening = re.match(r"[^(=]*.?", code)
    theirs = (simplify.squeezed(other.code) for other in own)
    return any(code in text or (opening and text.startswith(opening[0])) for text in theirs)


def _only_makes_a_value(program: Program, store: ast.Assign) -> bool:
    """It calls nothing but a class. Any other call may be there for what it does."""
    calls = (node for node in program.within(store) if isinstance(node, ast.Call))
    return all((called_name(call) or "")[:1].isupper() for call in calls)


def _name(store: ast.Assign) -> str:
    return unparse(store.targets[0])


def _converts(program: Program, statement: ast.stmt) -> bool:
    """`xs = list(xs)` is the student's caution, whether or not any input needs it."""
    if not isinstance(statement, ast.Assign):
        return False
    name = program.text(statement.targets[0])
    return (
        simplify.squeezed(program.text(statement.value))
        == f"{called_name(statement.value)}({name})"
    )


def _closing_notes(program: Program) -> dict[str, str]:
    functions = program.functions.items()
    return {name: program.text(f.body[-1]) for name, f in functions if is_docstring(f.body[-1])}


def _setting(program: Program, statement: ast.stmt) -> tuple[str, str]:
    parent = program.parent[statement]
    header = simplify.first_line(program, parent) if isinstance(parent, ast.stmt) else ""
    return header, simplify.first_line(program, statement)
