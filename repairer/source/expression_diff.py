"""The smallest edits that give one statement or header the meaning of another.

Whatever the two share keeps its text: line breaks, quotes, comments and annotations.
"""

import ast
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from repairer.source.edits import Edit
from repairer.source.parsing import dump
from repairer.source.program import ATOMS, Function, Located, Program, per_program

Edits = list[Edit] | None  # None where only replacing something larger will do

LINE_WIDTH = 100  # code from elsewhere is put on one line if it fits

_NOT_MEANING = frozenset({"ctx", "kind", "type_comment", "simple"})
_BLOCKS = frozenset({"body", "orelse", "handlers", "finalbody"})
_BREAK = re.compile(r"\s*\\?\n\s*")


class ExpressionDiff:
    def __init__(self, old: Program, new: Program) -> None:
        self._old = old
        self._new = new

    def edits(self, mine: Any, theirs: Any) -> Edits:
        """Of a compound statement, for its header alone."""
        if isinstance(mine, ast.AnnAssign) and isinstance(theirs, ast.Assign):
            return self._each([mine.target, mine.value], [*theirs.targets, theirs.value])
        if type(mine) is not type(theirs):
            return None
        if isinstance(mine, ast.expr) and self._old.text(mine) == self._new.text(theirs):
            return []
        if isinstance(mine, ast.JoinedStr | ast.Constant):
            return [] if dump(mine) == dump(theirs) else None
        if isinstance(mine, Function | ast.ClassDef):
            return self._definition(mine, theirs) if mine.name == theirs.name else None
        if isinstance(mine, ast.Attribute) and mine.attr != theirs.attr:
            end = self._old.end(mine)
            name = Edit(end - len(mine.attr), end, theirs.attr)
            return _all(self._part(mine.value, theirs.value), [name])
        if isinstance(mine, ast.Call):
            return _all(self._part(mine.func, theirs.func), self._arguments(mine, theirs))
        if isinstance(mine, ast.List | ast.Set):
            return self._items(mine.elts, theirs.elts)
        skipped = _NOT_MEANING if isinstance(mine, ast.expr) else _NOT_MEANING | _BLOCKS
        fields = [name for name in mine._fields if name not in skipped]
        return self._each(*([getattr(node, name) for name in fields] for node in (mine, theirs)))

    def _each(self, mine: Sequence[Any], theirs: Sequence[Any]) -> Edits:
        return _all(*map(self._part, mine, theirs)) if len(mine) == len(theirs) else None

    def _part(self, mine: Any, theirs: Any) -> Edits:
        if isinstance(mine, list):
            return self._each(mine, theirs)
        if not (isinstance(mine, ast.AST) and isinstance(theirs, ast.AST)):
            return [] if mine == theirs else None
        found = self.edits(mine, theirs)
        if found is None and isinstance(mine, Located) and isinstance(theirs, Located):
            return self._replacement(mine, theirs)
        return found

    def _replacement(self, mine: Located, theirs: Located) -> Edits:
        """Brackets go with what they hold, unless they are there to let it span lines."""
        if any(isinstance(node, ast.GeneratorExp) for node in (mine, theirs)):
            return None  # it may share its brackets with a call
        start, end = _bracketed(self._old, mine)
        text = self._new.source[slice(*_bracketed(self._new, theirs))]
        own = self._old.start(mine)
        spans_lines = start < own and "\n" in self._old.source[start:end]
        if spans_lines and (own > start + 1 or not isinstance(theirs, ATOMS)):
            start, end, text = own, self._old.end(mine), self._new.text(theirs)
        if "\n" in text:
            text = _BREAK.sub(" ", text).replace("( ", "(").replace(" )", ")")
            if len(text) > LINE_WIDTH or any(mark in text for mark in ("#", '"""', "'''")):
                return None
        # Brackets may be all that parted a keyword from its neighbour, as in `if(x)`.
        source = self._old.source
        before, after = source[start - 1 : start].isalnum(), source[end : end + 1].isalnum()
        return [Edit(start, end, " " * before + text + " " * after)]

    def _arguments(self, mine: ast.Call, theirs: ast.Call) -> Edits:
        """Passing one by its name or by its place is no difference, where the callee is known."""
        own: list[Located] = [*mine.args, *mine.keywords]
        wanted: list[Located] = [*theirs.args, *theirs.keywords]
        callee = getattr(theirs.func, "attr", None) or getattr(theirs.func, "id", "")
        order = _signatures(self._new).get(callee) if mine.keywords or theirs.keywords else None
        if order:
            given = [dict(zip(order, call.args, strict=False)) for call in (mine, theirs)]
            for named, call in zip(given, (mine, theirs), strict=True):
                named |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            if set(given[0]) == set(given[1]) and len(own) == len(given[0]) == len(wanted):
                return self._each(list(given[0].values()), [given[1][name] for name in given[0]])
        return self._items(own, wanted)

    def _items(self, mine: Sequence[Located], theirs: Sequence[Located]) -> Edits:
        """Between commas. Items that were only added or only dropped leave the others alone."""
        if len(mine) == len(theirs) or not (mine and theirs):
            return self._each(mine, theirs)
        shorter = min(len(mine), len(theirs))

        def shared(step: int) -> int:
            pairs = zip(mine[::step], theirs[::step], strict=False)
            return len(list(takewhile(lambda pair: self.edits(*pair) == [], pairs)))

        at = shorter - min(shared(-1), shorter - shared(1))
        surplus = len(mine) - len(theirs)
        if surplus > 0:
            spans = [_bracketed(self._old, item) for item in mine]
            gone = (spans[at - 1][1], spans[at + surplus - 1][1]) if at else None
            edit = Edit(*(gone or (spans[0][0], spans[surplus][0])), "")
            return _all(self._each([*mine[:at], *mine[at + surplus :]], theirs), [edit])
        added = theirs[at : at - surplus]
        text = ", ".join(self._new.source[slice(*_bracketed(self._new, one))] for one in added)
        place = _bracketed(self._old, mine[max(at - 1, 0)])[bool(at)]
        edit = Edit(place, place, f", {text}" if at else f"{text}, ")
        if isinstance(mine[0], ast.GeneratorExp):
            return None
        return _all(self._each(mine, [*theirs[:at], *theirs[at - surplus :]]), [edit])

    def _definition(self, mine: Any, theirs: Any) -> Edits:
        old, new = self._old, self._new
        marks = self._each(mine.decorator_list, theirs.decorator_list)
        if marks is None:
            margin = old.source[old.line_start(mine.lineno) : old.start(mine)]
            text = "".join(f"{margin}@{new.text(one)}\n" for one in theirs.decorator_list)
            marks = [Edit(old.extent([mine])[0], old.line_start(mine.lineno), text)]
        if isinstance(mine, ast.ClassDef):
            return _all(marks, self._bases(mine, theirs))
        return _all(marks, self._parameters(mine, theirs))

    def _bases(self, mine: ast.ClassDef, theirs: ast.ClassDef) -> Edits:
        own: list[Located] = [*mine.bases, *mine.keywords]
        wanted: list[Located] = [*theirs.bases, *theirs.keywords]
        if (found := self._items(own, wanted)) is not None:
            return found
        start = self._old.name_start(mine) + len(mine.name)
        end = self._old.source.index(":", self._old.end(own[-1]) if own else start)
        return [Edit(start, end, f"({', '.join(map(self._new.text, wanted))})" if wanted else "")]

    def _parameters(self, mine: Function, theirs: Function) -> Edits:
        """A parameter that both have keeps its annotation."""
        old, new = self._old, self._new
        own, wanted = _parameters(mine), _parameters(theirs)
        if list(own) == list(wanted):
            defaults = ([default for _, default in side.values()] for side in (own, wanted))
            if (found := self._each(*defaults)) is not None:
                return found
        texts = []
        for key, (parameter, default) in wanted.items():
            kept = own[key][0] if key in own else None
            name = old.text(kept) if kept else new.text(parameter) if parameter else ""
            sign = " = " if ":" in name else "="
            texts.append(key.rstrip("/").rpartition(" ")[0] + name or key)
            texts[-1] += sign + new.text(default) if default else ""
        opening = old.source.index("(", old.name_start(mine)) + 1
        start = len(old.source) - len(old.source[opening:].lstrip())
        ends = [old.end(part) for parts in own.values() for part in parts if part]
        # One to a line, if that is how they were.
        gap = re.search(r",\s*", old.source[ends[0] : ends[-1]]) if ends else None
        joint = gap[0] if gap and "\n" in gap[0] else ", "
        return [Edit(start, max(ends, default=start), joint.join(texts))]


@per_program
def _signatures(program: Program) -> dict[str, list[str] | None]:
    """The parameters that a call of each name fills. None where two functions disagree."""
    found: dict[str, list[str] | None] = {}
    for function in (s for s in program.statements if isinstance(s, Function)):
        order = [given.arg for given in function.args.args if given.arg not in ("self", "cls")]
        is_constructor = function.name == "__init__"
        name = getattr(program.parent[function], "name", "") if is_constructor else function.name
        found[name] = order if found.get(name, order) == order else None
    return found


def _parameters(function: Function) -> dict[str, tuple[ast.arg | None, ast.expr | None]]:
    """Each with its default. A key is a name, or `* name`, `** name`, or a bare `/` or `*`."""
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    found: dict[str, tuple[ast.arg | None, ast.expr | None]] = {}
    for parameter, default in zip(positional, defaults, strict=True):
        found[parameter.arg] = parameter, default
        if parameter in given.posonlyargs[-1:]:
            found["/"] = None, None
    if given.vararg or given.kwonlyargs:
        found[f"* {given.vararg.arg}" if given.vararg else "*"] = given.vararg, None
    found |= {p.arg: (p, d) for p, d in zip(given.kwonlyargs, given.kw_defaults, strict=True)}
    return found | ({f"** {given.kwarg.arg}": (given.kwarg, None)} if given.kwarg else {})


def _bracketed(program: Program, node: Located) -> tuple[int, int]:
    """Its span, with any brackets that hold it alone and are not a call's."""
    start, end, source = program.start(node), program.end(node), program.source
    parent = program.parent.get(node)
    is_given = isinstance(parent, ast.Call | ast.ClassDef) and node is not getattr(
        parent, "func", None
    )
    first, last = start, end
    while first and source[first - 1].isspace():
        first -= 1
    while source[last : last + 1].isspace():
        last += 1
    is_held = source[first - 1 : first] == "(" and source[last : last + 1] == ")"
    return (first - 1, last + 1) if is_held and not is_given else (start, end)


def _all(*parts: Edits) -> Edits:
    return None if None in parts else [edit for part in parts for edit in part or ()]
