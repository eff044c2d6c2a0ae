"""Bytes as editors save them, to text with "\\n" line ends, and a patched text back again."""

import codecs
import io
import re
import tokenize
from collections import Counter
from dataclasses import dataclass

from rapidfuzz.distance import Indel

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Decoded:
    """A file's text, and the way in which it was saved."""

    saved: str  # with the file's own line ends, and no byte-order mark
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def text(self) -> str:
        return self.saved.replace("\r\n", "\n").replace("\r", "\n")

    def with_line_ends(self, patched: str) -> str:
        """Each kept line ends as it did, and each new one as most of the file's lines do."""
        if "\r" not in self.saved:
            return patched
        old_ends = _LINE_END.findall(self.saved)
        *lines, unfinished = patched.split("\n")
        ends = [Counter(old_ends).most_common(1)[0][0]] * len(lines)
        for old, new, size in Indel.editops(self.text.split("\n")[:-1], lines).as_matching_blocks():
            ends[new : new + size] = old_ends[old : old + size]
        return "".join(map(str.__add__, lines, ends)) + unfinished

    def encode(self, patched: str) -> bytes:
        """A character that the encoding lacks becomes an escape, which a string literal reads."""
        return self.mark + self.with_line_ends(patched).encode(self.encoding, "backslashreplace")


def decode(data: bytes) -> Decoded:
    """Never fails. The text of a binary file holds a NUL, for the caller to refuse."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    body = data[len(mark) :]
    for encoding in (_MARKS.get(mark) or _declared_encoding(body), "utf-8", "cp1252"):
        try:
            return Decoded(body.decode(encoding), encoding, mark)
        except (UnicodeError, LookupError):
            continue
    return Decoded(body.decode("latin-1"), "latin-1", mark)


def _declared_encoding(data: bytes) -> str:
    """What Python would read the file as: its coding line, or else UTF-8."""
    try:
        return tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    except (SyntaxError, UnicodeError):
        return "utf-8"
