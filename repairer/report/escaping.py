"""Text from students and test files, made safe to show."""

import re

_UNUSUAL = re.compile(r"[^ -~\t]")


def printable(text: str) -> str:
    """One line, in which nothing can move the cursor, reorder the text or hide."""
    return _UNUSUAL.sub(lambda m: m[0] if m[0].isprintable() else ascii(m[0])[1:-1], text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
