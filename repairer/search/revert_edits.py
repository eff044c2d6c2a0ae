"""The minimiser's passes: each yields ways to put a little of the student's text back.

A pass need not know whether its edit helps or even parses. The minimiser measures and tests it.
Passes work on rows of tokens, so the student's text need not parse.
"""

import ast
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, permutations

from rapidfuzz.distance import Levenshtein

from repairer.analysis import names
from repairer.analysis.calls import functions, outermost_functions
from repairer.analysis.roles import Roles
from repairer.search.revert_words import MOST_HUNKS, words_back
from repairer.search.row_diff import Comparison, Outline
from repairer.source.alignment import Row
from repairer.source.edits import Edit, combine
from repairer.source.hunks import Hunk, Part, apply, cut, parts_of
from repairer.source.program import Function, Program, read
from repairer.source.project import keeps_headers
from repairer.source.tokens import indent_width
from repairer.source.tree_diff import differences


def definitions_back(pair: Comparison) -> Iterator[Edit]:
    """A whole method, function or class as the student wrote it, or gone if they wrote none."""
    patched, student = pair.patched, pair.student
    changed = set(pair.changed_rows)
    for name, own in patched.definitions.items():
        if changed.isdisjoint(own[1:]):
            continue
        theirs = student.definitions.get(name)
        text = student.source[slice(*student.span(theirs.start, theirs.stop))] if theirs else ""
        yield Edit(*patched.span(own.start, own.stop), text + "\n" * (text[-1:] not in "\n"))


def annotations_back(pair: Comparison) -> Iterator[Edit]:
    """A function's header, or one annotation of it, that a donor has left bare."""
    program, student = read(pair.patched.source), read(pair.student.source)
    if program is None or student is None:
        return
    own = functions(student)
    for name, function in functions(program).items():
        if name not in own:
            continue
        span, wanted = _header(program, function), student.source[_header(student, own[name])]
        if program.source[span] == wanted:
            continue
        yield Edit(span.start, span.stop, wanted)
        annotated = {p.arg: student.text(p) for p in own[name].args.args if p.annotation}
        bare = (p for p in function.args.args if p.arg in annotated and not p.annotation)
        yield from (program.replace(parameter, annotated[parameter.arg]) for parameter in bare)


def _header(program: Program, function: Function) -> slice:
    """From its name to its colon."""
    given = (*ast.walk(function.args), function.returns)
    ends = (program.end(part) for part in given if isinstance(part, ast.expr | ast.arg))
    start = program.name_start(function)
    return slice(start, program.source.index(":", max(ends, default=start)))


def differences_back(pair: Comparison) -> Iterator[Edit]:
    """A statement of the student's, however many rows it takes, or a part of one."""
    program, student = read(pair.patched.source), read(pair.student.source)
    if program is None or student is None:
        return
    lines = {pair.patched.rows[index].line for index in pair.changed_rows}
    for one in differences(program, student, by_name=bool(pair.student.definitions)) or ():
        if one.old and lines.isdisjoint(range(_line(one.old[0]), _line(one.old[-1], "end_") + 1)):
            continue
        yield combine(program.source, one.edits)
        yield from one.edits if len(one.edits) > 1 else ()
        for mine, theirs in zip(one.old[:1], one.new, strict=False):
            if isinstance(mine, ast.stmt) and isinstance(theirs, ast.stmt):
                yield program.restate(mine, student.code([theirs]))


def hunks_back(pair: Comparison) -> Iterator[Edit]:
    """Several changes at once, since those that make up for each other cannot go one by one."""
    source = pair.patched.source
    lines = {pair.patched.rows[index].line for index in pair.changed_rows}
    hunks = [hunk for hunk in cut(source, pair.student.source) if hunk.line in lines]
    parts = parts_of(hunks)
    for chosen in _moves(hunks):
        yield Edit(0, len(source), apply(source, chosen).source)
    for size in range(2, len(parts)) if len(parts) <= MOST_HUNKS else ():
        for chosen in combinations(parts, size):
            yield Edit(0, len(source), apply(source, chosen).source)


def _moves(hunks: list[Hunk]) -> Iterator[tuple[Part, ...]]:
    """Rows that the patch has in another place, perhaps reworded."""
    yield from (hunk.parts for hunk in hunks if hunk.kind == "moved")
    for gone, come in permutations(hunks, 2):
        is_pair = (gone.kind, come.kind) == ("removed", "added")
        if is_pair and gone.old[0].words[:2] == come.new[0].words[:2]:
            yield (*gone.parts, *come.parts)


def _line(node: ast.AST, end: str = "") -> int:
    return int(getattr(node, f"{end}lineno"))


def statements_out(pair: Comparison) -> Iterator[Edit]:
    """Statements that the patch added, or just their headers."""
    patched = pair.patched
    for first in pair.changed_rows:
        for stop in patched.runs(first):
            yield Edit(*patched.span(first, stop), "")
        stop, indent = patched.after(first), patched.rows[first].indent
        if stop > first + 1 and first + 1 not in patched.continued:
            yield Edit(*patched.span(first, stop), patched.shifted(first + 1, stop, indent))


def statements_back(pair: Comparison) -> Iterator[Edit]:
    """The student's statements, between the patch's or in the place of some.

    A block goes back only into surroundings like its own: anywhere else it could only be filler.
    """
    patched, student = pair.patched, pair.student
    for first in pair.changed:
        indents = patched.indents_before(first)
        settings = [patched.enclosing(first, indent_width(indent)) for indent in indents]
        ends = patched.runs(first) if first < len(patched.rows) else []
        for start in (index for index in pair.near(first) if index < len(student.rows)):
            if (start in student.continued) != (first in patched.continued) and student.continued:
                continue
            home = student.enclosing(start, student.rows[start].width)
            at_home = [i for i, setting in zip(indents, settings, strict=True) if setting == home]
            for stop in student.runs(start):
                for indent in at_home if pair.may_gain(first, first, start, stop) else ():
                    yield Edit(*patched.span(first, first), student.shifted(start, stop, indent))
                for end in ends:
                    fits = settings[0] == home or stop - start <= end - first
                    if fits and pair.may_gain(first, end, start, stop):
                        text = student.shifted(start, stop, indents[0])
                        yield Edit(*patched.span(first, end), text)


def nesting_back(pair: Comparison) -> Iterator[Edit]:
    """The same statements at another depth, or under one of the student's headers."""
    patched, student = pair.patched, pair.student
    present = {row.words for row in patched.rows} - {("else", ":")}
    for first in (index for index in pair.changed_rows if index not in patched.continued):
        own = patched.rows[first].indent
        outer = {row.indent for row in patched.statements_before(first) if row.width < len(own)}
        opening = patched.rows[first].words[0]
        headers = [
            header.code
            for header, under in pairwise(
                student.rows[i] for i in pair.near(first) if i < len(student.rows)
            )
            if header.words[-1] == ":" and header.words not in present and under.words[0] == opening
            if header.words[0] in ("else", "elif", "if")
        ]
        for stop in patched.runs(first):
            span = patched.span(first, stop)
            for indent in (*patched.indents_before(first)[1:], *sorted(outer)[-1:]):
                yield Edit(*span, patched.shifted(first, stop, indent))
            body = patched.shifted(first, stop, own + ("\t" if "\t" in own else "    "))
            yield from (Edit(*span, f"{own}{header}\n{body}") for header in headers)


def names_back(pair: Comparison) -> Iterator[Edit]:
    """A variable, throughout its function, under the name that the student has in its place."""
    program = read(pair.patched.source)
    if program is None:
        return
    mine, theirs = pair.patched.words, pair.student.words
    replaced = (op for op in Levenshtein.editops(mine, theirs) if op.tag == "replace")
    pairs = dict.fromkeys((mine[op.src_pos], theirs[op.dest_pos]) for op in replaced)
    usable = names.usable_as_variables(theirs)
    defined = {word for before, word in pairwise(theirs) if before == "def"}
    assigned = {word for word, after in pairwise(theirs) if after == "="}
    fixed = defined | names.RECEIVERS
    wanted = [(a, b) for a, b in pairs if a.isidentifier() and a not in fixed and b in usable]
    roles, own_roles = Roles(program.source), Roles(pair.student.source)
    wanted = [(a, b) for a, b in wanted if roles.suits(a, own_roles, b)]
    for scope in (program.tree, *outermost_functions(program).values()) if wanted else ():
        nodes = program.within(scope)[1:]
        bound = set(names.variables(names.own_nodes(program, scope)))
        bound |= set(program.functions) if scope is program.tree else set()
        parameters = _own_parameters(pair.student, program.within(scope))
        for old, new in wanted:
            is_free = old in bound and parameters.isdisjoint((old, new))
            is_variable = new in assigned or new not in defined
            if is_free and (new in defined if old in program.functions else is_variable):
                if roles.suits(new, own_roles, old):
                    yield names.rename(program, nodes, {old: new, new: old})
                yield names.rename(program, nodes, {old: new})


def parameters_back(pair: Comparison) -> Iterator[Edit]:
    """A variable of the student's, where the patch stores its value over a parameter instead."""
    program = read(pair.patched.source)
    if program is None:
        return
    assigned = (row.words[0] for row in pair.student.rows if row.words[1:2] == ("=",))
    lost = [name for name in dict.fromkeys(assigned) if name not in pair.patched.words]
    for step in program.statements if lost else ():
        function = program.parent[step]
        if isinstance(step, ast.Assign) and isinstance(function, Function):
            parameter = program.text(step.targets[0])
            if parameter in names.variables(function.args.args):
                later = function.body[function.body.index(step) + 1 :]
                nodes = [step.targets[0], *(node for s in later for node in program.within(s))]
                yield from (names.rename(program, nodes, {parameter: name}) for name in lost)


def variables_back(pair: Comparison) -> Iterator[Edit]:
    """A variable of the student's, wherever the patch spells its value out."""
    patched = pair.patched
    for own in pair.student.rows:
        name, value = own.words[0], own.words[2:]
        if own.words[1:2] != ("=",) or len(value) < 3:
            continue
        for rows in _functions_without(pair, name):
            places = [
                (row, at)
                for row in rows
                for at in range(len(row.words))
                if row.words[at : at + len(value)] == value
            ]
            if places:
                edits = [_words_replaced(row, at, at + len(value), name) for row, at in places]
                first = places[0][0]
                assignment = Edit(first.start, first.start, f"{first.indent}{own.code}\n")
                yield combine(patched.source, [assignment, *edits])


def _functions_without(pair: Comparison, name: str) -> Iterator[list[Row]]:
    """The changed rows of each function that lacks this name, or of a whole program that does."""
    rows = pair.patched.rows
    for span in (range(len(rows)), *pair.patched.definitions.values()):
        changed = [rows[index] for index in pair.changed_rows if index in span]
        if changed and not any(name in rows[index].words for index in span):
            yield changed


def _words_replaced(row: Row, first: int, stop: int, text: str) -> Edit:
    return Edit(row.tokens[first].start, row.tokens[stop - 1].end, text)


def _own_parameters(student: Outline, nodes: list[ast.AST]) -> set[str]:
    """Those that have the student's names already, which no saving is a reason to swap."""
    headers: dict[str, set[str]] = {}
    for name, own in student.definitions.items():
        rows = [student.rows[index].words for index in own]
        last = next((at for at, words in enumerate(rows) if words[-1] == ":"), 0)
        headers.setdefault(name.rpartition(".")[2], set()).update(*rows[: last + 1])
    defined = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {a.arg for f in defined for a in f.args.args if a.arg in headers.get(f.name, ())}


Pass = Callable[[Comparison], Iterator[Edit]]


def _within_files(revert: Pass) -> Pass:
    """Rows know nothing of a project's files, and a run of them may cross into the next."""
    return lambda pair: (e for e in revert(pair) if keeps_headers(pair.patched.source, e))


_LARGEST_FIRST = (
    definitions_back,
    annotations_back,
    differences_back,
    hunks_back,
    statements_out,
    statements_back,
    nesting_back,
    variables_back,
    names_back,
    parameters_back,
    words_back,
)
PASSES = [_within_files(revert) for revert in _LARGEST_FIRST]
