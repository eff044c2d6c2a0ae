"""The names that a program binds and uses, and renaming them."""

import ast
import builtins
import keyword
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, read
from repairer.source.project import is_project

BUILTINS = frozenset(dir(builtins)) - {"_"} | {"exit", "quit", "__file__"}
RESERVED = BUILTINS | frozenset(keyword.kwlist)

_PLAIN_NAMES = {
    "max": "largest", "min": "smallest", "sum": "total", "len": "length", "list": "items",
    "str": "text", "int": "number", "input": "typed", "range": "spread", "sorted": "ordered",
    "dict": "table",
}  # fmt: skip
RECEIVERS = frozenset(("self", "cls"))  # they stand for one thing, and nothing else does
_FIELD = re.compile(r"\{[^{}]*\}")
_NAME = re.compile(r"(?<![\w.:!'\"])[^\W\d]\w*")


def variables(nodes: Iterable[ast.AST]) -> list[str]:
    """The parameters and assigned names among `nodes`, in order of appearance."""
    found = (
        node.arg if isinstance(node, ast.arg) else node.id
        for node in nodes
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    )
    return list(dict.fromkeys(found))


def definitions(nodes: Iterable[ast.AST]) -> list[str]:
    """The names that `def`, `class`, `import` and `except` bind among `nodes`."""
    found = []
    for node in nodes:
        if isinstance(node, Function | ast.ClassDef | ast.ExceptHandler) and node.name:
            found.append(node.name)
        elif isinstance(node, ast.alias):
            found.append(node.asname or node.name.partition(".")[0])
    return found


def functions_named(text: str) -> set[str]:
    """Whatever follows a `def`, in a text that need not parse."""
    return set(re.findall(r"\bdef\s+(\w+)", text))


def uses(nodes: Iterable[ast.AST]) -> list[str]:
    """Each reading of a name among `nodes`, those inside f-strings too."""
    found: dict[ast.Name, None] = {}
    for node in nodes:
        if isinstance(node, ast.Name):
            found[node] = None
        elif isinstance(node, ast.JoinedStr):
            found |= {inner: None for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return [name.id for name in found if not isinstance(name.ctx, ast.Store)]


def usable_as_variables(words: Sequence[str]) -> list[str]:
    """The names among a student's tokens that would not mislead on a variable or a function."""
    found = []
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        is_theirs = before in ("for", "def") or (after == "=" and before not in ("(", ","))
        is_pythons = word in RESERVED or word.title() in ("True", "False", "None")
        is_pythons |= word in RECEIVERS
        if word.isidentifier() and before != "." and (is_theirs or not is_pythons):
            is_prose = all(w.isidentifier() and not keyword.iskeyword(w) for w in (before, after))
            found += [word] * (is_theirs or not (after in ("(", "=") or is_prose))
    return [word for word in dict.fromkeys(found) if not keyword.iskeyword(word)]


def own_nodes(program: Program, scope: ast.AST) -> list[ast.AST]:
    """The nodes of a function, or those of the module that lie outside every function."""
    if scope is not program.tree:
        return program.within(scope)
    outside = (s for s in program.tree.body if not isinstance(s, Function | ast.ClassDef))
    return [node for statement in outside for node in program.within(statement)]


def rename(program: Program, nodes: Iterable[ast.AST], names: Mapping[str, str]) -> Edit:
    """Renames all at once, so two names can swap."""
    return combine(program.source, renaming_edits(program, nodes, names))


def renaming_edits(
    program: Program, nodes: Iterable[ast.AST], names: Mapping[str, str]
) -> list[Edit]:
    edits = []
    for node in nodes:
        if isinstance(node, ast.Name):
            if node.id in names:
                edits.append(program.replace(node, names[node.id]))
        elif isinstance(node, ast.arg) and node.arg in names:
            start = program.start(node)
            edits.append(Edit(start, start + len(node.arg), names[node.arg]))
        elif isinstance(node, Function | ast.ClassDef) and node.name in names:
            edits.append(rename_definition(program, node, names[node.name]))
        elif isinstance(node, ast.alias) and node.name in names and is_project(program.source):
            start = program.start(node)
            edits.append(Edit(start, start + len(node.name), names[node.name]))
        elif isinstance(node, ast.JoinedStr) and _hides_names(program, node):
            text = _FIELD.sub(lambda field: _rename_words(field[0], names), program.text(node))
            edits.append(program.replace(node, text))
        elif isinstance(node, ast.Global | ast.Nonlocal):
            edits.append(program.replace(node, _rename_words(program.text(node), names)))
    return edits


def _hides_names(program: Program, string: ast.JoinedStr) -> bool:
    return any(isinstance(n, ast.Name) and n not in program.parent for n in ast.walk(string))


def rename_definition(program: Program, definition: Function | ast.ClassDef, name: str) -> Edit:
    start = program.name_start(definition)
    return Edit(start, start + len(definition.name), name)


def _rename_words(text: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda word: names.get(word[0], word[0]), text)


def plain_name(function: str) -> str:
    """For a variable that was named after this function."""
    return _PLAIN_NAMES.get(function, f"{function}_value")


def fresh_name(wanted: str, taken: Iterable[str]) -> str:
    unavailable = {*taken, *RESERVED}
    indexes = "ijk" if wanted in ("i", "j") else ""
    options = chain([wanted], indexes, (f"{wanted}{number}" for number in range(2, 10_000)))
    return next(name for name in options if name not in unavailable)


def renamed_code(program: Program, statements: list[ast.stmt], names: Mapping[str, str]) -> str:
    """A run of statements at the left margin, under other names."""
    copy = read(program.code(statements))
    return rename(copy, copy.nodes, names).apply(copy.source) if copy else ""
