"""A notebook's cell as plain Python: what only IPython understands becomes a comment."""

import re
from collections.abc import Iterator

from repairer.source.tokens import indentation, row_tokens, rows

_MAGIC = re.compile(r"\s*(?:[%!?]|\w+\s*=\s*[%!]|[\w.]+\?\??\s*$)")
_FOREIGN_CELL = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun)\b)")


def without_magics(cell: str) -> str:
    return "\n".join(code for code, _ in cell_lines(cell))


def cell_lines(cell: str, also: re.Pattern[str] | None = None) -> Iterator[tuple[str, str]]:
    """Each line as Python sees it, and as saved. Statements that `also` matches go too."""
    if _FOREIGN_CELL.match(cell) or not cell.strip():
        return
    open_brackets, is_dropped, indent = 0, False, ""
    for row in rows(cell.replace("\r\n", "\n").replace("\r", "\n")):
        is_magic = False
        if open_brackets <= 0:
            is_magic, indent = bool(_MAGIC.match(row)), indentation(row)
            is_dropped = is_magic or bool(also and also.match(row))
        if not is_magic:
            marks = [token.text for token in row_tokens(row) if token.kind == "operator"]
            open_brackets += sum((mark in "([{") - (mark in ")]}") for mark in marks)
        for saved in row.split("\n"):
            yield _as_comment(saved, indent) if is_dropped else saved, saved


def _as_comment(line: str, indent: str) -> str:
    """Inside a block a comment alone might leave the block empty."""
    return f"{indent}pass  # {line.strip()}" if indent else f"# {line}"
