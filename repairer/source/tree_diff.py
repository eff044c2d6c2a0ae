"""How one program differs from another: by file, class, function and statement.

Each difference can be made alone. All of them together give the other program's meaning, with
this one's docstrings, annotations, comments and layout.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from repairer.source.alignment import Row, align
from repairer.source.edits import Edit
from repairer.source.expression_diff import ExpressionDiff
from repairer.source.program import Function, Program, indented, is_docstring, per_program
from repairer.source.project import file_starts, header
from repairer.source.tokens import indentation, row_words

Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom
_Variable = ast.Name | ast.Attribute

_CLAUSES = ("handlers", "orelse", "finalbody")


class Difference(NamedTuple):
    # A definition, import or class attribute that only one side has is `missing` or `extra`.
    kind: Literal["changed", "missing", "extra"]
    owner: ast.AST  # the outermost function that holds it, or else its class, or else the module
    path: str  # its file in a project
    edits: list[Edit]  # with several, each is a part of one statement or a deleted statement
    old: Sequence[ast.AST] = ()
    new: Sequence[ast.AST] = ()


def differences(old: Program, new: Program, by_name: bool) -> list[Difference] | None:
    """`by_name`, the order of top-level statements does not count, as in a library.

    Edits at one place come in the order to make them. None if top-level statements share a line.
    """
    if not all(s in program.places for program in (old, new) for s in program.tree.body):
        return None
    mine, theirs = files(old), files(new)
    if ("" in mine) != ("" in theirs):
        return None
    found: list[Difference] = []
    for path, (_, wanted) in theirs.items():
        diff = _TreeDiff(old, new, path)
        if path in mine:
            start, own = mine[path]
            found += (diff.by_name if by_name else diff.in_order)(own, wanted, old.tree, start)
        elif wanted:
            later = (start - len(header(p)) for p, (start, _) in mine.items() if p > path)
            edit = diff.insertion(next(later, len(old.source)), header(path) + new.code(wanted))
            found.append(Difference("missing", old.tree, path, [edit], (), wanted))
    return found


@per_program
def files(program: Program) -> dict[str, tuple[int, list[ast.stmt]]]:
    """Each file's offset and top-level statements. A program of one file has the path ""."""
    starts = file_starts(program.source) or {"": 0}
    ends = [*list(starts.values())[1:], len(program.source)]
    return {
        path: (start, [s for s in program.tree.body if start <= program.start(s) < end])
        for (path, start), end in zip(starts.items(), ends, strict=True)
    }


class _TreeDiff:
    def __init__(self, old: Program, new: Program, path: str) -> None:
        self._old, self._new, self._path = old, new, path
        self._expressions = ExpressionDiff(old, new)

    def in_order(
        self, block: Sequence[ast.stmt], wanted: Sequence[ast.stmt], owner: ast.AST, start: int
    ) -> Iterator[Difference]:
        """`start` is where a statement goes if the block has none."""
        mine, theirs = ([s for s in side if not is_docstring(s)] for side in (block, wanted))
        if not isinstance(owner, ast.ClassDef):
            theirs = list(_in_our_order(theirs, mine))
        pairs = align([_row(self._old, s) for s in mine], [_row(self._new, s) for s in theirs])
        position, indent = self._opening(block, start), self._indent(block)
        i = j = 0
        for stop_i, stop_j in [*pairs, (len(mine), len(theirs))]:
            gone, come = mine[i:stop_i], theirs[j:stop_j]
            if gone or come:
                yield self._exchange(gone, come, owner, position, indent)
            if stop_i < len(mine):
                yield from self._pair(mine[stop_i], theirs[stop_j], owner)
                position = self._old.extent([mine[stop_i]])[1]
            i, j = stop_i + 1, stop_j + 1

    def by_name(
        self, block: Sequence[ast.stmt], wanted: Sequence[ast.stmt], owner: ast.AST, start: int
    ) -> Iterator[Difference]:
        """What is missing goes after whatever comes before it in the other program."""
        old, new = self._old, self._new
        own = {name: s for s in block for name in _names(s)}
        position, indent = self._opening(block, start), self._indent(block)
        imports = [s for s in block if isinstance(s, Import)]
        after_imports = old.extent(imports)[1] if imports else position
        if all(isinstance(s, Function) and s.name not in own for s in wanted):
            # The other program gives them no place among ours, so they go last.
            ends = (old.extent([s])[1] for s in block if isinstance(s, Function))
            position = max(ends, default=position)
        matched, missing = set(), []
        for statement in wanted:
            counterparts = [own[name] for name in _names(statement) if name in own]
            matched |= set(counterparts)
            if isinstance(statement, Import):
                yield from self._imports(statement, own, after_imports)
                position = max(position, after_imports)
            elif counterparts:
                yield from self._pair(counterparts[0], statement, owner)
                position = max(position, old.extent(counterparts[:1])[1])
            elif _names(statement):
                place = max(position, after_imports if owner is old.tree else 0)
                code = indented(new.code([statement]), indent)
                if isinstance(statement, Definition):
                    code = "\n" * (1 if indent else 2) * (place > start) + code
                edits = [self.insertion(place, code)]
                missing.append(Difference("missing", owner, self._path, edits, (), [statement]))
        yield from missing
        for statement in block:
            is_by_order = owner is not old.tree and not isinstance(statement, Function)
            if not (statement in matched or is_docstring(statement) or is_by_order):
                edits = [old.restate(statement, "")]
                yield Difference("extra", owner, self._path, edits, [statement])

    def _imports(
        self, statement: Import, own: dict[str, ast.stmt], position: int
    ) -> Iterator[Difference]:
        for name, alias in zip(_names(statement), statement.names, strict=True):
            code, mine = _import_of(statement, alias), own.get(name)
            if isinstance(mine, Import):
                if code in (_import_of(mine, one) for one in mine.names):
                    continue
                if len(mine.names) == 1:
                    edits = [self._old.replace(mine, code)]
                    yield Difference("changed", self._old.tree, self._path, edits, [mine], [alias])
                    continue
            if "__future__" not in code:  # it could only come first, and annotations stay behind
                edits = [self.insertion(position, code)]
                yield Difference("missing", self._old.tree, self._path, edits, (), [alias])

    def _pair(self, mine: Any, theirs: Any, owner: ast.AST) -> Iterator[Difference]:
        old, new = self._old, self._new
        is_same_kind = type(mine) is type(theirs)
        if is_same_kind and not isinstance(mine, Definition) and old.text(mine) == new.text(theirs):
            return
        if is_same_kind and isinstance(mine, Definition) and not isinstance(owner, Function):
            owner = mine
        edits = self._expressions.edits(mine, theirs)
        bodies = [(old, getattr(mine, "body", ())), (new, getattr(theirs, "body", ()))]
        if edits is None or not all(s in side.places for side, body in bodies for s in body):
            if edits != [] or ast.dump(mine) != ast.dump(theirs):
                edits = [self._replacement(mine, theirs)]
                yield Difference("changed", owner, self._path, edits, [mine], [theirs])
            return
        if edits:
            yield Difference("changed", owner, self._path, edits, [mine], [theirs])
        if isinstance(mine, ast.ClassDef):
            yield from self._members(mine, theirs, owner)
        elif hasattr(mine, "body"):
            yield from self.in_order(mine.body, theirs.body, owner, 0)
            yield from self._clauses(mine, theirs, owner)

    def _members(
        self, mine: ast.ClassDef, theirs: ast.ClassDef, owner: ast.AST
    ) -> Iterator[Difference]:
        """Methods go by name, and the rest in order, since a dataclass's fields have one."""
        own, wanted = ([s for s in c.body if not isinstance(s, Function)] for c in (mine, theirs))
        position, indent = self._opening(mine.body, 0), self._indent(mine.body)
        if not own and wanted:
            yield self._exchange([], wanted, owner, position, indent)
        for one in self.in_order(own, wanted, owner, position) if own else ():
            is_extra = not one.new and not isinstance(one.old[0], ast.Pass)
            yield one._replace(kind="extra") if is_extra and one.owner is owner else one
        methods = [s for s in theirs.body if isinstance(s, Function)]
        opening = [*own[-1:] * (own[:1] == mine.body[:1]), *filter(_is_constructor, mine.body)]
        for one in self.by_name(mine.body, methods, owner, position):
            if one.kind == "missing" and opening:  # the fields and the constructor stay first
                [(place, _, text)] = one.edits
                place = max(place, *(self._old.extent([first])[1] for first in opening))
                one = one._replace(edits=[Edit(place, place, text)])
            yield one

    def _clauses(self, mine: Any, theirs: Any, owner: ast.AST) -> Iterator[Difference]:
        """What follows a statement's first body: `elif`, `else`, `except` and `finally`."""
        old, new = self._old, self._new
        if (shape := _shape(old, mine)) != _shape(new, theirs) or "folded" in shape:
            code = new.source[new.extent(theirs.body)[1] : new.extent([theirs])[1]].rstrip("\n")
            edit = self.insertion(old.extent(mine.body)[1], self._moved(code, theirs, mine))
            edit = edit._replace(end=old.extent([mine])[1], text=edit.text if code else "")
            if edit.text != old.source[edit.start : edit.end]:
                come = [s for field in _CLAUSES for s in getattr(theirs, field, ())]
                yield Difference("changed", owner, self._path, [edit], (), come)
            return
        for field in _CLAUSES:
            own, wanted = getattr(mine, field, ()), getattr(theirs, field, ())
            if field == "handlers" or (own and old.is_elif(own[0])):
                for pair in zip(own, wanted, strict=True):
                    yield from self._pair(*pair, owner)
            elif own:
                yield from self.in_order(own, wanted, owner, 0)

    def _replacement(self, mine: ast.stmt, theirs: ast.stmt) -> Edit:
        """A comment after a simple statement stays."""
        code = self._new.code([theirs])
        if not (hasattr(mine, "body") or hasattr(theirs, "body") or "\n" in code):
            return self._old.replace(mine, self._new.text(theirs))
        return Edit(*self._old.extent([mine]), indented(code, self._indent([mine])) + "\n")

    def _exchange(
        self, gone: list[ast.stmt], come: list[ast.stmt], owner: ast.AST, position: int, indent: str
    ) -> Difference:
        """Comments between the statements that go stay where they are."""
        edits = [Edit(*self._old.extent([statement]), "") for statement in gone]
        code = "\n".join(indented(self._new.code([statement]), indent) for statement in come)
        if come and gone:
            edits[0] = edits[0]._replace(text=code + "\n")
        elif come:
            edits = [self.insertion(position, code)]
        return Difference("changed", owner, self._path, edits, gone, come)

    def insertion(self, position: int, code: str) -> Edit:
        is_unended = self._old.source[position - 1 : position] not in ("", "\n")
        return Edit(position, position, "\n" * is_unended + code + "\n")

    def _moved(self, code: str, theirs: ast.stmt, mine: ast.stmt) -> str:
        margin, indent = indentation(self._new.lines[theirs.lineno - 1]), self._indent([mine])
        return indented(code, indent, margin)

    def _opening(self, block: Sequence[ast.stmt], start: int) -> int:
        return self._old.extent(block[:1])[is_docstring(block[0])] if block else start

    def _indent(self, block: Sequence[ast.stmt]) -> str:
        return indentation(self._old.lines[block[0].lineno - 1]) if block else ""


def _is_constructor(statement: ast.stmt) -> bool:
    return isinstance(statement, Function) and statement.name == "__init__"


def _in_our_order(theirs: list[ast.stmt], mine: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Among plain assignments that do not depend on each other, order is no difference."""
    ours = {_plain_target(statement): index for index, statement in enumerate(mine)}
    for is_plain, group in groupby(theirs, lambda statement: bool(_plain_target(statement))):
        run = list(group)
        targets = [_plain_target(statement) for statement in run] if is_plain and run[1:] else []
        read = (n for s in run if targets for n in ast.walk(s) if isinstance(n, _Variable))
        used = {ast.unparse(node) for node in read if isinstance(node.ctx, ast.Load)}
        if len(set(targets) - used) == len(run) and all(target in ours for target in targets):
            run.sort(key=lambda statement: ours[_plain_target(statement)])
        yield from run


def _plain_target(statement: ast.stmt) -> str:
    """`x` or `self.x`, if the statement only sets that, and calls nothing."""
    if not isinstance(statement, ast.Assign) or statement.targets[1:]:
        return ""
    target = statement.targets[0]
    owner = target.value if isinstance(target, ast.Attribute) else target
    if not isinstance(owner, ast.Name) or any(isinstance(n, ast.Call) for n in ast.walk(statement)):
        return ""
    return owner.id + (f".{target.attr}" if isinstance(target, ast.Attribute) else "")


def _shape(program: Program, statement: ast.stmt) -> list[str]:
    found = ["except"] * len(getattr(statement, "handlers", ()))
    for field in _CLAUSES[1:]:
        for first in getattr(statement, field, ())[:1]:
            is_elif = program.is_elif(first)
            found.append("elif" if is_elif else field if first in program.places else "folded")
    return found


def _names(statement: ast.stmt) -> list[str]:
    """What a statement of a module or a class defines. A property's setter is not its getter."""
    if isinstance(statement, Definition):
        marks = (getattr(one, "attr", "") for one in statement.decorator_list)
        return [statement.name + "".join(f".{m}" for m in marks if m in ("setter", "deleter"))]
    if isinstance(statement, Import):
        return [alias.asname or alias.name for alias in statement.names]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return [target.id for target in targets if isinstance(target, ast.Name)]
    return []


def _import_of(statement: Import, alias: ast.alias) -> str:
    module = getattr(statement, "level", 0) * "." + (getattr(statement, "module", "") or "")
    return f"from {module} " * bool(module) + f"import {ast.unparse(alias)}"


def _row(program: Program, statement: ast.stmt) -> Row:
    """A statement, or its header, as the row aligner takes it."""
    known = _rows(program)
    if statement not in known:
        body = getattr(statement, "body", None)
        end = program.start(body[0]) if body else program.end(statement)
        text = program.source[program.start(statement) : end].strip()
        text = f"def {statement.name}" if isinstance(statement, Definition) else text
        words = tuple(word for word in row_words(text) if word != "\n")
        known[statement] = Row(statement.lineno, 0, text, words, 0)
    return known[statement]


@per_program
def _rows(_: Program) -> dict[ast.stmt, Row]:
    return {}
