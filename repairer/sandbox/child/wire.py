"""Messages between processes: one line of JSON each, so a reader trusts no more than its shape."""

from __future__ import annotations

import json
import os
import select
from collections import deque
from typing import Any

MAX_MESSAGE_BYTES = 256 << 20

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().decode
_write = os.write  # held here, as student code may rebind the module's own


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()

    def send(self, message: object) -> None:
        data = memoryview((_encode(message) + "\n").encode())
        while data:
            data = data[_write(self.descriptor, data) :]

    def receive(self, seconds: float | None = None) -> Any:
        """Raises `TimeoutError` on silence, and `EOFError` on a closed or garbled channel."""
        while not self._lines:
            if seconds is not None and not self._readable(seconds):
                raise TimeoutError
            self._read()
        try:
            return _decode(self._lines.popleft().decode())
        except (ValueError, RecursionError):
            raise EOFError from None

    def close(self) -> None:
        os.close(self.descriptor)

    def _readable(self, seconds: float) -> bool:
        poll = select.poll()
        poll.register(self.descriptor, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def _read(self) -> None:
        try:
            data = os.read(self.descriptor, 1 << 16)
        except ConnectionError:
            data = b""
        if not data or len(self._partial) > MAX_MESSAGE_BYTES:
            raise EOFError
        self._partial += data
        if b"\n" in data:
            *lines, rest = bytes(self._partial).split(b"\n")
            self._lines.extend(lines)
            self._partial = bytearray(rest)
