"""A grader's results file. Text is only ever inserted, so every other byte stays as it was.

Parsing and writing it again would respell `1.10` and `1e400`, and drop a repeated key.
"""

import json
import re
from pathlib import Path
from typing import Any

from repairer.core.errors import InputError
from repairer.submissions.files import check_writable, read_bytes, write_atomically

_MOST_BYTES = 20 * 10**6
_BLANKS = " \t\r\n"
_BETWEEN_VALUES = re.compile(f"[{_BLANKS}:,\ufeff]*")


class Results:
    """`fields` is the file as it was read. A path of keys leads from the top-level object."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._original = read_bytes(path, _MOST_BYTES)
        self.fields = _parse(path, self._original)
        self._text = self._original.decode()
        check_writable(path)

    def add_field(self, name: str, value: object, *within: str) -> None:
        self._add_last(f"{json.dumps(name)}: {json.dumps(value)}", within)

    def add_item(self, value: object, *within: str) -> None:
        self._add_last(json.dumps(value), within)

    def add_text(self, text: str, *within: str) -> None:
        """Extends a string, or takes the place of a null."""
        start, end = self._span(within)
        if self._text[start] == '"':
            self._text = self._text[: end - 1] + json.dumps(text)[1:] + self._text[end:]
        else:
            self._text = self._text[:start] + json.dumps(text) + self._text[end:]

    def save(self) -> None:
        data = self._text.encode()
        _parse(self.path, data)
        if read_bytes(self.path, _MOST_BYTES) != self._original:
            raise InputError(f"{self.path}: something else changed it meanwhile")
        write_atomically(self.path, data, same_owner=True)

    def _add_last(self, member: str, within: tuple[str, ...]) -> None:
        before = self._text[: self._span(within)[1] - 1].rstrip(_BLANKS)
        comma = "" if before.endswith(("{", "[")) else ", "
        self._text = before + comma + member + self._text[len(before) :]

    def _span(self, keys: tuple[str, ...]) -> tuple[int, int]:
        span = self._next_value(0), len(self._text.rstrip(_BLANKS))
        for key in keys:
            span = self._members(span[0])[key]
        return span

    def _members(self, start: int) -> dict[str, tuple[int, int]]:
        """Of a repeated key the last counts, as it does for the platforms' parsers."""
        decode, spans = json.JSONDecoder().raw_decode, {}
        position = self._next_value(start + 1)
        while self._text[position] != "}":
            key, position = decode(self._text, position)
            start = self._next_value(position)
            spans[key] = start, decode(self._text, start)[1]
            position = self._next_value(spans[key][1])
        return spans

    def _next_value(self, position: int) -> int:
        gap = _BETWEEN_VALUES.match(self._text, position)
        return gap.end() if gap else position


def read_object(path: Path) -> dict[str, Any]:
    return _parse(path, read_bytes(path, _MOST_BYTES))


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def _parse(path: Path, data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path}: is not a JSON object")
    return fields
