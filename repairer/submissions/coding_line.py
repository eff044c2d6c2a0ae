"""A `# coding: latin-1` line describes the file, and is false of the text once it is decoded.

Programs reach the sandbox as UTF-8, so the line says that on the way in, and is put back after.
"""

import re

_CODING_LINE = re.compile(r"\A(?:[ \t\f]*(?:#.*)?\n)??([ \t\f]*#.*?coding[:=][ \t]*([-\w.]+).*)")


def declare_utf8(text: str) -> str:
    found = _CODING_LINE.match(text)
    return text[: found.start(2)] + "utf-8" + text[found.end(2) :] if found else text


def declare_as(original: str, patched: str) -> str:
    """Python reads the line only at the top, so it goes there if a patch moved or dropped it."""
    before = _CODING_LINE.match(original)
    if before is None:
        return patched
    if after := _CODING_LINE.match(patched):
        return patched[: after.start(1)] + before[1] + patched[after.end(1) :]
    return before[1] + "\n" + patched.replace(declare_utf8(before[1]) + "\n", "", 1)
