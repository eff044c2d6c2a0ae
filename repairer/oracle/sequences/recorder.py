"""Runs in the sandbox beside the reference, and writes down the calls that tests make on it.

Objects that meet in a call share one history: the statements that would bring them to their state.
Each is handed to `_report`, whose variables the tracer takes. This file is sent as text.
"""

from __future__ import annotations

import functools
import math
from types import FunctionType
from typing import Any

_OPERATIONS = {
    "__len__": "len({0})", "__str__": "str({0})", "__abs__": "abs({0})", "__neg__": "-{0}",
    "__getitem__": "{0}[{1}]", "__setitem__": "{0}[{1}] = {2}", "__delitem__": "del {0}[{1}]",
    "__contains__": "{1} in {0}", "__add__": "{0} + {1}", "__sub__": "{0} - {1}",
    "__mul__": "{0} * {1}", "__rmul__": "{1} * {0}", "__truediv__": "{0} / {1}",
    "__eq__": "{0} == {1}", "__lt__": "{0} < {1}", "__le__": "{0} <= {1}", "__gt__": "{0} > {1}",
    "__ge__": "{0} >= {1}",
}  # fmt: skip
_MOST_CALLS = 25  # in one history, which must fit a snapshot
_MOST_ITEMS = 20
_MOST_OBSERVED = 3  # of a list of objects, whose others were made in the same way


class _Unspellable(Exception):
    """A value that no statement of ours could make, such as a mock."""


class _History:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.objects: list[Any] = []
        self.is_whole = True


class _State:
    depth = 0
    count = 0


_modules: set[str] = set()
_known: dict[int, tuple[str, _History]] = {}  # by id, which holds since a history keeps its objects


def watch(names: dict[str, Any]) -> None:
    """Wraps the functions and classes that a module defines."""
    _modules.add(names["__name__"])
    for name, value in list(names.items()):
        if getattr(value, "__module__", None) != names["__name__"] or name[0] == "_":
            continue
        if isinstance(value, FunctionType):
            names[name] = _wrapped(value, "function", name)
        elif isinstance(value, type) and not hasattr(value, "__members__"):
            for member, method in list(vars(value).items()):
                _wrap_member(value, member, method)


def _wrap_member(owner: type, name: str, member: Any) -> None:
    if isinstance(member, FunctionType):
        setattr(owner, name, _wrapped(member, "method", name))
    elif isinstance(member, classmethod):
        setattr(owner, name, classmethod(_wrapped(member.__func__, "method", name)))
    elif isinstance(member, staticmethod):
        setattr(owner, name, staticmethod(_wrapped(member.__func__, "static", name, owner)))
    elif isinstance(member, property) and member.fget:
        setter = member.fset and _wrapped(member.fset, "setter", name)
        setattr(owner, name, property(_wrapped(member.fget, "", name), setter, member.fdel))


def _wrapped(function: Any, kind: str, name: str, owner: type | None = None) -> Any:
    is_noted = kind and (name[0] != "_" or name == "__init__" or name in _OPERATIONS)

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        _State.depth += 1
        try:
            if _State.depth > 1 or not is_noted:
                return function(*arguments, **keywords)
            history = _History()
            given = (owner, *arguments) if owner else arguments
            try:
                code = _spell_call(function, kind, name, given, keywords, history)
            except _Unspellable:
                history.is_whole, code = False, ""
            was_whole, history.is_whole = history.is_whole, False  # stays so if the call raises
            result = function(*arguments, **keywords)
            history.is_whole = was_whole and len(history.lines) < _MOST_CALLS
            _note(history, code, arguments[0] if name == "__init__" else result)
            return result
        finally:
            _State.depth -= 1

    return call


def _spell_call(
    function: Any, kind: str, name: str, given: Any, keywords: dict[str, Any], history: _History
) -> str:
    if name == "__init__":
        given = (type(given[0]), *given[1:])
    parts = [_spell(value, history) for value in given]
    named = [f"{word}={_spell(value, history)}" for word, value in keywords.items()]
    if kind == "function":
        history.lines.insert(0, f"from {function.__module__} import {name}")
        return f"{name}({', '.join(parts + named)})"
    if kind == "setter":
        return f"{parts[0]}.{name} = {parts[1]}"
    if name in _OPERATIONS:
        return _OPERATIONS[name].format(*parts)
    callee = parts[0] if name == "__init__" else f"{parts[0]}.{name}"
    return f"{callee}({', '.join(parts[1:] + named)})"


def _spell(value: Any, history: _History | None) -> str:
    """With no history, only a literal will do."""
    kind = type(value)
    if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
        return repr(value)
    if kind in (list, tuple, dict) and len(value) <= _MOST_ITEMS:
        if kind is dict:
            items = [f"{_spell(k, history)}: {_spell(v, history)}" for k, v in value.items()]
            return "{" + ", ".join(items) + "}"
        text = ", ".join(_spell(item, history) for item in value)
        return f"[{text}]" if kind is list else f"({text}{',' * (len(value) == 1)})"
    if history is None:
        raise _Unspellable
    if isinstance(value, type) and value.__module__ in _modules:
        history.lines.insert(0, f"from {value.__module__} import {value.__name__}")
        return value.__name__
    if id(value) not in _known and _is_ours(value) and kind.__init__ is object.__init__:
        _note(history, f"{_spell(kind, history)}()", value)
    if id(value) not in _known:
        raise _Unspellable
    name, own = _known[id(value)]
    if own is not history:
        history.lines += own.lines
        history.objects += own.objects
        history.is_whole &= own.is_whole
        _known.update({id(one): (_known[id(one)][0], history) for one in own.objects})
    return name


def _is_ours(value: Any) -> bool:
    return type(value).__module__ in _modules


def _is_literal(value: Any) -> bool:
    try:
        return bool(_spell(value, None))
    except (_Unspellable, RecursionError):
        return False


def _note(history: _History, code: str, result: Any) -> None:
    if not history.is_whole:
        return
    _State.count += 1
    if _is_ours(result) and id(result) not in _known:
        name = f"{type(result).__name__.lower()}_{_State.count}"
        _adopt(history, name, result)
        code = f"{name} = {code}"
    elif _holds_new_objects(result):
        for index, item in enumerate(result[:_MOST_OBSERVED]):
            _adopt(history, f"items_{_State.count}[{index}]", item)
        code = f"items_{_State.count} = {code}"
    elif result is not None and _is_literal(result):
        code = f"result_{_State.count} = {code}"
    history.lines.append(code)
    state = [f"{_known[id(one)][0]}.{name}" for one in history.objects for name in _fields(one)]
    _report("\n".join(history.lines), " ".join(state), repr(result) if _is_literal(result) else "")


def _adopt(history: _History, name: str, value: Any) -> None:
    _known[id(value)] = name, history
    history.objects.append(value)


def _holds_new_objects(value: Any) -> bool:
    items = value if type(value) in (list, tuple) else ()
    return bool(items) and all(_is_ours(item) and id(item) not in _known for item in items)


def _fields(value: Any, follows_links: bool = True) -> list[str]:
    """Its attributes that are literals, and those of the objects that it links to."""
    names = []
    for name in (name for name in dir(value) if name[0] != "_"):
        try:
            field = getattr(value, name)
        except Exception:  # a property that fails in this state
            continue
        if _is_literal(field):
            names.append(name)
        elif follows_links and _is_ours(field):
            names += [f"{name}.{inner}" for inner in _fields(field, follows_links=False)]
    return names


def _report(script: str, state: str, result: str) -> None:
    return  # the watched line
