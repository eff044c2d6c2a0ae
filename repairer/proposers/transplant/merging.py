"""Fitting a donor into the student's program."""

import ast
from functools import lru_cache

from repairer.analysis import names
from repairer.proposers.transplant.nearest import piece
from repairer.proposers.transplant.renaming import Aligner
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, is_docstring, read
from repairer.source.tokens import indent_width, indentation, row_tokens, rows, tokenize


@lru_cache(maxsize=512)
def bare(source: str, focus: str | None, tested: frozenset[str]) -> str | None:
    """What the focus needs of a donor, without its author's comments and docstrings."""
    program = _unfolded(source)
    if program is None or (focus and focus not in program.functions):
        return None
    kept = _needed(program, focus, tested) if focus else program.tree.body
    notes = [s for s in program.statements if is_docstring(s) and _has_company(program, s)]
    gone = [s for s in program.tree.body if s not in kept] + notes
    text = combine(source, [program.restate(statement, "") for statement in gone]).apply(source)
    code = ((row, row_tokens(row)) for row in rows(text))
    return "".join(row[: tokens[-1].end] + "\n" for row, tokens in code if tokens)


def _unfolded(source: str) -> Program | None:
    """With each body that shares its header's line moved to a line of its own."""
    program = read(source)
    if program is None:
        return None
    edits = []
    for statement in program.folded_bodies:
        start = program.start(statement)
        margin = indentation(program.lines[statement.lineno - 1]) + program.step
        edits.append(Edit(len(source[:start].rstrip(" \t")), start, f"\n{margin}"))
    return read(combine(source, edits).apply(source)) if edits else program


def _has_company(program: Program, statement: ast.stmt) -> bool:
    return statement in program.places and len(program.places[statement][0].statements) > 1


def _needed(program: Program, focus: str, tested: frozenset[str]) -> list[ast.stmt]:
    """The function, and the helpers, imports and constants that it reaches."""
    binders: dict[str, ast.stmt] = {}
    for statement in program.tree.body:
        inside = (
            [statement]
            if isinstance(statement, Function | ast.ClassDef)
            else program.within(statement)
        )
        if not isinstance(statement, ast.If | ast.For | ast.While | ast.Expr):
            bound = [*names.definitions(inside), *names.variables(inside)]
            binders |= dict.fromkeys(bound, statement)
    needed: list[ast.stmt] = [program.functions[focus]]
    for statement in needed:  # the list grows as it is read
        inside = program.within(statement)
        local = names.variables(inside) if isinstance(statement, Function) else []
        for name in names.uses(inside):
            if name in binders and name not in (*local, *tested) and binders[name] not in needed:
                needed.append(binders[name])
    return needed


class Recipient:
    """A student's program, or one function of it, ready to take donors."""

    def __init__(self, source: str, focus: str | None, tested: frozenset[str]) -> None:
        self.program = read(source)
        self.focus = focus if self.program else None
        self.tested = tested
        self.hunk = piece(source, self.focus, tested)
        words = [token.text for token in tokenize(self.hunk)]
        self._aligner = Aligner(self.hunk, names.usable_as_variables(words))

    def align(self, donor: str) -> str | None:
        """A bare donor in the student's names and indentation."""
        program = read(donor)
        if program is None:
            return None
        # A helper that both call by one name does one job, however unlike its two bodies are.
        own = {_plain(name): name for name in self.program.functions} if self.program else {}
        pinned = {name: own[_plain(name)] for name in program.functions if _plain(name) in own}
        pinned |= {name: name for name in self.tested}
        mine = self.program.functions.get(self.focus or "") if self.program else None
        if mine and len(mine.args.args) == len((theirs := program.functions[mine.name]).args.args):
            pinned |= {a.arg: b.arg for a, b in zip(theirs.args.args, mine.args.args, strict=True)}
        aligned = self._aligner.align(program, pinned)
        if self.program is None:
            return aligned
        return _reindent(_in_order(aligned, list(self.program.functions)), self.program.step)

    def receive(self, aligned: str) -> str:
        """The student's whole program, with the donor's definitions in the place of their own."""
        mine, donor = self.program, read(aligned)
        if mine is None or donor is None or self.focus is None:
            return aligned
        present = {mine.code([statement]).strip() for statement in mine.tree.body}
        edits, extra = [], []
        for statement in donor.tree.body:
            code = donor.code([statement])
            if isinstance(statement, Function) and statement.name in mine.functions:
                old = mine.functions[statement.name]
                edits.append(mine.restate(old, _with_docstring(donor, statement, mine, old)))
            elif code not in present:
                extra.append(code + "\n" * isinstance(statement, Function))
        if extra and self.focus in mine.functions:
            start = mine.extent([mine.functions[self.focus]])[0]
            edits.append(Edit(start, start, "\n".join(extra) + "\n"))
        elif extra:
            edits.append(Edit(len(mine.source), len(mine.source), "\n".join(["\n", *extra])))
        return combine(mine.source, edits).apply(mine.source)


def _in_order(donor: str, order: list[str]) -> str:
    """With the functions that the student also has in the student's order."""
    program = read(donor) if len(order) > 1 else None
    if program is None:
        return donor
    wanted = [program.functions[name] for name in order if name in program.functions]
    places = sorted(wanted, key=program.start)
    moves = zip(places, wanted, strict=True)
    edits = [program.restate(old, program.code([new])) for old, new in moves if old is not new]
    return combine(donor, edits).apply(donor)


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _with_docstring(donor: Program, theirs: Function, mine: Program, own: Function) -> str:
    if is_docstring(own.body[0]) and theirs.body[0] in donor.places:
        block, _ = donor.places[theirs.body[0]]
        start, end = donor.extent([theirs])
        edit = donor.insert(block, 0, mine.code(own.body[:1]))
        return edit.apply(donor.source)[start : end + len(edit.text)].rstrip("\n")
    return donor.code([theirs])


def _reindent(source: str, step: str) -> str:
    lines = []
    levels = [0]
    for row in rows(source.rstrip("\n")):
        width = indent_width(row)
        while width < levels[-1]:
            levels.pop()
        if width > levels[-1]:
            levels.append(width)
        lines.append(step * (len(levels) - 1) + row.lstrip() + "\n")
    return "".join(lines)
