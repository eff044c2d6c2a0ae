"""The rest of a program, in as few tokens as will explain the part that is shown."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from repairer.proposers.model.merging import heading, span
from repairer.proposers.model.privacy import anonymous, by_path
from repairer.source.chunks import Chunk, reindent
from repairer.source.parsing import parse
from repairer.source.program import Function
from repairer.source.project import locate

_WORD = re.compile(r"[^\W\d]\w*")
_USED, _CALLER, _OTHER = range(3)


class _Entry(NamedTuple):
    rank: int
    line: int
    forms: tuple[str, ...]  # the fullest first
    within: tuple[tuple[int, str], ...]  # the line and heading of its class


def outline(
    source: str, shown: Sequence[Chunk], most_tokens: float, count_tokens: Callable[[str], int]
) -> str:
    """What the chunks use and what uses them, in full while there is room, and other signatures."""
    tree = parse(source)
    kept: dict[int, str] = {}
    for entry in sorted(_entries(source, tree.body, shown, ())) if tree else ():
        above = {line: text for line, text in entry.within if line not in kept}
        for form in entry.forms:
            if (size := count_tokens("\n".join([*above.values(), form]))) <= most_tokens:
                kept |= {**above, entry.line: form}
                most_tokens -= size
                break
    files: dict[str, list[str]] = {}
    for line in sorted(kept):
        files.setdefault(locate(source, line)[0] or "", []).append(kept[line])
    return by_path({path: "\n".join(texts) for path, texts in files.items()})


def _entries(
    source: str,
    body: Sequence[ast.stmt],
    shown: Sequence[Chunk],
    within: tuple[tuple[int, str], ...],
) -> Iterator[_Entry]:
    lines, margin = source.split("\n"), "    " * len(within)

    def code(chunk: Chunk) -> str:
        own = "\n".join(lines[chunk.first - 1 : chunk.last])
        return reindent(anonymous(own, docstrings=False), margin)

    def is_shown(node: ast.stmt) -> bool:
        return any(c.first <= span(node).last and span(node).first <= c.last for c in shown)

    used = {word for chunk in shown for word in _WORD.findall(code(chunk))}
    own = {chunk.owner.rpartition(".")[2] for chunk in shown}
    used |= {"__init__"} if within and any(map(is_shown, body)) else set()
    for node in body:
        text = code(span(node))
        if isinstance(node, ast.ClassDef) and node.body[0].lineno > node.lineno:
            title = (node.lineno, code(heading(node)))
            rank = _USED if node.name in used or is_shown(node) else _OTHER
            yield _Entry(rank, node.lineno, title[1:], within)
            yield from _entries(source, node.body, shown, (*within, title))
        elif isinstance(node, Function) and not any(
            c.name for c in shown if node.lineno in c.lines
        ):
            signature = text if node.body[0].lineno == node.lineno else f"{code(heading(node))} ..."
            calls = not own.isdisjoint(re.findall(r"(\w+)\(", text.partition("\n")[2]))
            rank = _USED if node.name in used else _CALLER if calls else _OTHER
            forms = (signature,) if rank == _OTHER or is_shown(node) else (text, signature)
            yield _Entry(_USED if is_shown(node) else rank, node.lineno, forms, within)
        elif text and (bound := _bound_by(node)) and not is_shown(node):
            yield _Entry(_USED if bound & used else _OTHER, node.lineno, (text,), within)


def _bound_by(node: ast.stmt) -> set[str]:
    match node:
        case ast.Import(names) | ast.ImportFrom(_, names):
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return set(_WORD.findall(ast.unparse(target)))
        case ast.ClassDef(name):
            return {name}
    return set()
