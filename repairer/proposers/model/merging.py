"""Putting a part of a program, as a model wrote it, where it belongs in the student's file."""

import ast
import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from repairer.source.chunks import Chunk, reindent, splice
from repairer.source.parsing import dump, parse, unparse
from repairer.source.program import Function
from repairer.source.tokens import indentation, row_tokens, row_words

Definition = Function | ast.ClassDef

_LEAST_LIKENESS = 0.5  # for lines to replace others, half of their tokens must agree
_MOST_LINES = 12  # more than that is no longer "the lines that change"


def merge_definitions(block: str, source: str, shown: Sequence[Chunk] = ()) -> str | None:
    """The source with the block's functions, methods, classes, imports and constants in it."""
    tree, before = parse(block), parse(source)
    if tree is None or before is None or not any(isinstance(n, Definition) for n in tree.body):
        return None
    unchanged = set(map(dump, before.body))
    classes = [chunk.owner.partition(".")[0] for chunk in shown if "." in chunk.owner]
    for node in tree.body:
        if dump(node) not in unchanged:
            source = _put(source, _class_of(node, before, classes), node, block)
    return source if parse(source) else None


def _class_of(node: ast.stmt, tree: ast.Module, shown: Sequence[str]) -> str:
    """A method is shown without its class, and comes back that way."""
    if not isinstance(node, Function):
        return ""
    classes = [each for each in tree.body if isinstance(each, ast.ClassDef)]
    classes.sort(key=lambda each: each.name not in shown)
    holders = [each for each in classes if _name(node) in map(_name, each.body)]
    if [argument.arg for argument in node.args.args[:1]] in (["self"], ["cls"]):
        holders += classes
    elif _name(node) in map(_name, tree.body):
        return ""
    return holders[0].name if holders else ""


def _put(source: str, owner: str, node: ast.stmt, block: str) -> str:
    """Into the class `owner`, or with none into the module."""
    tree, name, text = parse(source), _name(node), span(node).text(block)
    if tree is None or not name or _is_outline(node):
        return source
    classes = {each.name: each for each in tree.body if isinstance(each, ast.ClassDef)}
    body = classes[owner].body if owner in classes else tree.body
    old = next((each for each in reversed(body) if _name(each) == name), None)
    if old is None:
        return _added(source, body, node, text, is_method=bool(owner))
    if isinstance(node, ast.Import | ast.ImportFrom):
        return source
    if owner or not (_has_block(old) and _has_block(node)):
        return splice(source, [(span(old), text)])
    assert isinstance(node, ast.ClassDef) and isinstance(old, ast.ClassDef)
    if node.bases or node.decorator_list:
        source = splice(source, [(heading(old), heading(node).text(block))])
    for member in node.body:
        source = _put(source, name, member, block)
    return source


def _added(source: str, body: list[ast.stmt], node: ast.stmt, text: str, is_method: bool) -> str:
    """Below the docstring, the imports and the definitions that it uses. A method goes last."""
    uses = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    line, is_opening = span(body[0]).first - 1 if body else 0, True
    for each in body:
        is_docstring = isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)
        is_opening &= is_docstring or isinstance(each, ast.Import | ast.ImportFrom)
        is_needed = _name(each) in uses and (
            isinstance(each, Definition) or not isinstance(node, Function)
        )
        if is_opening or is_needed or (is_method and isinstance(node, Function)):
            line = span(each).last
    lines = source.split("\n")
    text = reindent(text, indentation(lines[body[0].lineno - 1]) if body else "")
    if isinstance(node, Definition):
        text = f"\n{text}" if line else f"{text}\n"
    return "\n".join([*lines[:line], text, *lines[line:]])


def _name(node: ast.stmt) -> str:
    """Equal for two versions of one statement, and empty for one that binds nothing."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            roles = (mark.attr for mark in node.decorator_list if isinstance(mark, ast.Attribute))
            return " ".join([node.name, *(role for role in roles if role in ("setter", "deleter"))])
        case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
        case ast.Import() | ast.ImportFrom():
            return unparse(node)
    return ""


def _has_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef) and node.body[0].lineno > node.lineno


def _is_outline(node: ast.stmt) -> bool:
    """The rest of a program is shown as `def f(x): ...`, and a model may echo it."""
    return isinstance(node, Definition) and [unparse(each) for each in node.body] == ["..."]


def span(node: ast.stmt) -> Chunk:
    first = (getattr(node, "decorator_list", None) or [node])[0]
    return Chunk(first.lineno, node.end_lineno or node.lineno)


def heading(node: Definition) -> Chunk:
    """Its decorators and signature."""
    return Chunk(span(node).first, max(node.lineno, span(node.body[0]).first - 1))


def replace_lines(block: str, source: str, shown: Sequence[Chunk] = ()) -> str | None:
    """The source with a few lines in place of those that they are most like."""
    new = [line for line in block.split("\n") if row_tokens(line)]
    words = [list(row_words(line)) for line in source.split("\n")]
    code = [number for number, found in enumerate(words, 1) if found]
    code = [n for n in code if any(n in chunk.lines for chunk in shown)] or code
    if len(new) > min(_MOST_LINES, len(code) - 1) or re.match(r"(?:@|def |class ).*\n", block):
        return None
    wanted = [word for line in new for word in row_words(line)]
    sizes = range(max(1, len(new) - 2), len(new) + 2)
    windows = (code[at : at + size] for size in sizes for at in range(len(code) - size + 1))

    def likeness(window: list[int]) -> float:
        return Indel.normalized_similarity(wanted, [w for n in window for w in words[n - 1]])

    best = max(windows, key=likeness, default=[])
    if not best or likeness(best) < _LEAST_LIKENESS:
        return None
    return splice(source, [(Chunk(best[0], best[-1]), block)])
