"""A program's values as bounded text, without running any of its code."""

from __future__ import annotations

from collections import deque
from itertools import islice
from types import ModuleType
from typing import Any

_CHARACTERS = 240  # more than a hint shows, so that a change further in is still noticed
_ITEMS = 40
_DEPTH = 3
_MEMBERS = 200
_LARGEST_BITS = 600  # as many digits as fit in `_CHARACTERS`

_PLAIN = (bool, float, complex, range, type(None))
_BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_BRACKETS.update(dict.fromkeys(_VIEWS, "[]"))
_MUTABLE = (list, dict, set, deque)
_SIZED = (str, bytes, dict, *_BRACKETS)


def is_data(value: Any) -> bool:
    return not (callable(value) or type(value) is ModuleType)


class Describer:
    """Describes a value as the fields of `hints.recording.Value`."""

    def __init__(self) -> None:
        self.own_modules: set[Any] = set()  # only objects of their classes are looked into
        self.items = 0  # how many have been described, as a measure of the work done
        self._numbers: dict[int, tuple[int, Any]] = {}  # kept alive, so that no id is used twice
        self._room = 0
        self._whole = True

    def briefly(self, value: Any) -> list[Any]:
        self._room, self._whole = _ITEMS, True
        kind, text = type(value), self._text(value, 0)
        sized = next((base for base in _SIZED if issubclass(kind, base)), None)
        length = sized.__len__(value) if sized else None
        identity = 0
        if issubclass(kind, _MUTABLE) or self._is_own(value):
            identity = self._numbers.setdefault(id(value), (len(self._numbers) + 1, value))[0]
        rows = [id(x) for x in value[:_ITEMS] if type(x) in _MUTABLE] if kind is list else []
        whole = self._whole and len(text) <= _CHARACTERS
        repeats = len(set(rows)) < len(rows)
        return [text[:_CHARACTERS], kind.__name__, length, identity, whole, repeats]

    def in_full(self, value: Any) -> list[Any]:
        """With the keys of a dictionary, or the names that may follow a dot."""
        kind = type(value)
        if issubclass(kind, dict):
            members = [self.briefly(key)[0] for key in islice(dict.keys(value), _MEMBERS)]
        elif kind is ModuleType:
            members = list(vars(value))
        elif kind is type:
            members = [name for base in value.__mro__ for name in vars(base)]
        elif self._is_own(value):
            members = [*self.attributes(value), *(x for base in kind.__mro__ for x in vars(base))]
        else:
            members = []
        public = [name for name in members if type(name) is str and not name.startswith("__")]
        return [*self.briefly(value), public[:_MEMBERS]]

    def attributes(self, value: Any, inherited: bool = False) -> dict[str, Any]:
        if not self._is_own(value):
            return {}
        try:
            found = dict(object.__getattribute__(value, "__dict__"))
        except AttributeError:  # it has slots
            return {}
        if inherited:
            shared = vars(type(value)).items()
            found = {**{k: v for k, v in shared if type(v) in (int, *_MUTABLE)}, **found}
        named = (pair for pair in found.items() if type(pair[0]) is str and pair[0][:2] != "__")
        return dict(islice((pair for pair in named if is_data(pair[1])), _ITEMS))

    def _is_own(self, value: Any) -> bool:
        kind = type(value)
        return kind.__module__ in self.own_modules and not issubclass(kind, BaseException)

    def _text(self, value: Any, depth: int) -> str:
        self.items += 1
        self._room -= 1
        kind = type(value)
        if kind in _PLAIN or (kind is int and value.bit_length() <= _LARGEST_BITS):
            return repr(value)
        if kind in (str, bytes):
            self._whole &= len(value) <= _CHARACTERS
            return repr(value[:_CHARACTERS])
        if depth <= _DEPTH:
            if issubclass(kind, dict):
                pairs = self._within(dict.items(value))
                texts = (
                    f"{self._text(k, depth + 1)}: {self._text(v, depth + 1)}" for k, v in pairs
                )
                return self._joined("{}", list(texts), dict.__len__(value))
            for base, brackets in _BRACKETS.items():
                if issubclass(kind, base):
                    items = [self._text(x, depth + 1) for x in self._within(base.__iter__(value))]
                    if not items and brackets == "{}" and not base.__len__(value):
                        return "set()"
                    ends = ("(", ",)") if base is tuple and len(items) == 1 else brackets
                    return self._joined(ends, items, base.__len__(value))
            if self._is_own(value):
                fields = self.attributes(value)
                shown = [f"{k}={self._text(v, depth + 2)}" for k, v in self._within(fields.items())]
                return kind.__name__ + self._joined("()", shown, len(fields))
            if kind.__module__ == "numpy" and getattr(value, "size", _ITEMS) < _ITEMS:
                return self._text(value.tolist(), depth)
        self._whole = False
        return f"<{kind.__name__}>"

    def _within(self, items: Any) -> Any:
        for item in items:
            if self._room <= 0:
                return
            yield item

    def _joined(self, ends: Any, items: list[str], length: int) -> str:
        if len(items) < length:
            self._whole = False
            items.append("...")
        return f"{ends[0]}{', '.join(items)}{ends[1]}"
