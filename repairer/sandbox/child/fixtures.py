"""pytest's fixtures, made without pytest's protocol, which costs far more than most tests."""

from __future__ import annotations

import sys
from types import FunctionType, GeneratorType
from typing import TYPE_CHECKING, Any, NamedTuple

from .builtin_fixtures import BUILTIN_FIXTURES, Partial
from .side_effects import NeedsFork

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

SCOPES = ("function", "class", "module", "session")
NO_PARAMETER = object()

_ASYNCHRONOUS = 0x80 | 0x200  # the flags of a coroutine's code, and an asynchronous generator's


class Fixture(NamedTuple):
    function: Any
    scope: str
    params: Any
    autouse: bool
    is_method: bool


def fixtures_in(names: Any, is_class: bool = False) -> dict[str, Fixture]:
    """By name, in pytest's order. It touches no object of the program's."""
    found = {}
    for name, value in names.items():
        if type(value).__name__ == "FixtureFunctionDefinition":
            marker, function = value._fixture_function_marker, value._fixture_function
        elif type(value) is FunctionType and "_pytestfixturefunction" in vars(value):  # before 8.4
            marker, function = vars(value)["_pytestfixturefunction"], vars(value)["__wrapped__"]
        else:
            continue
        found[name] = marker, function
    return {
        marker.name or name: Fixture(
            function, marker.scope, marker.params, marker.autouse, is_class
        )
        for name, (marker, function) in sorted(found.items())
    }


_ARGUMENTS: dict[Any, tuple[str, ...]] = {}


def arguments_of(function: Any, is_method: bool) -> tuple[str, ...]:
    """The names that pytest would fill. `mock.patch` fills some itself."""
    inner = function
    while hasattr(inner, "__wrapped__"):
        inner = inner.__wrapped__
    if type(function) is not FunctionType or type(inner) is not FunctionType:
        raise NeedsFork
    code = inner.__code__  # each such look calls the audit hook
    if code.co_flags & _ASYNCHRONOUS or (
        function is not inner and function.__code__.co_flags & _ASYNCHRONOUS
    ):
        raise NeedsFork
    key = (code.co_filename, code.co_firstlineno, code.co_name)
    if key not in _ARGUMENTS:
        read = sys.modules["_pytest.compat"].getfuncargnames
        _ARGUMENTS[key] = read(function.__get__(object()) if is_method else function)
    return _ARGUMENTS[key]


class Scope:
    """The values made for one test, class, module or run, and how to end them."""

    def __init__(self, owner: object = None) -> None:
        self.owner = owner
        self.values: dict[Any, Any] = {}
        self.errors: dict[Any, BaseException] = {}
        self.finalizers: list[Callable[[], object]] = []

    def once(self, key: Any, make: Callable[[], Any]) -> Any:
        if key in self.errors:
            raise self.errors[key]
        if key not in self.values:
            try:
                self.values[key] = make()
            except BaseException as error:
                self.errors[key] = error
                raise
        return self.values[key]

    def close(self) -> BaseException | None:
        """Runs every finalizer, and gives the first error."""
        first = None
        while self.finalizers:
            try:
                self.finalizers.pop()()
            except BaseException as error:
                first = first or error
        return first


class FixtureValues:
    """Those of one test."""

    def __init__(
        self,
        definitions: dict[str, list[Fixture]],
        scopes: dict[str, Scope],
        parameters: tuple[dict[str, Any], dict[str, Any]],
        facts: dict[str, Any],
    ) -> None:
        """`parameters` are the test's own and its fixtures'. `facts` are what a request tells."""
        self._definitions, self._scopes, self._facts = definitions, scopes, facts
        self._direct, self._indirect = parameters

    def get(self, name: str, overridden: int = 0) -> Any:
        if name in self._direct:
            return self._direct[name]
        if name == "request":
            return self._request(name, "function")
        chain = self._definitions.get(name, ())
        if overridden >= len(chain):
            if name not in BUILTIN_FIXTURES:
                raise NeedsFork
            make, scope = BUILTIN_FIXTURES[name]
            return self._scopes[scope].once(name, lambda: make(self._request(name, scope)))
        fixture = chain[-1 - overridden]
        return self._scopes[fixture.scope].once(
            fixture.function, lambda: self._set_up(name, fixture, overridden)
        )

    def _set_up(self, name: str, fixture: Fixture, overridden: int) -> Any:
        given = {
            wanted: self._request(name, fixture.scope)
            if wanted == "request"
            else self.get(wanted, overridden + 1 if wanted == name else 0)
            for wanted in arguments_of(fixture.function, fixture.is_method)
        }
        instance = [self._facts["instance"]] if fixture.is_method else []
        value = fixture.function(*instance, **given)
        if type(value) is not GeneratorType or not fixture.function.__code__.co_flags & 0x20:
            return value
        yielded = next(value, NO_PARAMETER)
        if yielded is NO_PARAMETER:
            raise NeedsFork
        self._scopes[fixture.scope].finalizers.append(lambda: _finish(value))
        return yielded

    def _request(self, name: str, scope: str) -> Any:
        request = Partial(
            fixturename=name,
            scope=scope,
            getfixturevalue=self.get,
            addfinalizer=self._scopes[scope].finalizers.append,
            **self._facts,
        )
        if name in self._indirect:
            vars(request)["param"] = self._indirect[name]
        return request


def _finish(generator: Iterator[Any]) -> None:
    if next(generator, NO_PARAMETER) is not NO_PARAMETER:
        raise NeedsFork  # pytest has words for a fixture that yields twice
