"""Finds a test in its freshly run module, and calls it as pytest or unittest would."""

from __future__ import annotations

import sys
import unittest
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from .builtin_fixtures import BUILTIN_FIXTURES, Partial
from .fixtures import SCOPES, Fixture, FixtureValues, Scope, arguments_of, fixtures_in
from .side_effects import NeedsFork
from .unittest_runner import label_of, shortfall

if TYPE_CHECKING:
    from collections.abc import Callable

_MARKS_FOR_PYTEST = frozenset({"filterwarnings", "asyncio", "anyio", "dependency", "order"})


class DirectFile:
    """A test module and the `conftest.py` modules above it, outermost first."""

    def __init__(self, module: ModuleType, conftests: list[ModuleType], under_pytest: bool) -> None:
        self.module, self.under_pytest = module, under_pytest
        if "pytest_generate_tests" in vars(module) or "load_tests" in vars(module):
            raise NeedsFork
        holders = (*conftests, module) if under_pytest else ()
        self.fixtures = [fixtures_in(vars(holder)) for holder in holders]


class DirectTest:
    """One test function, with all its sets of parameters."""

    def __init__(self, file: DirectFile, names: list[str]) -> None:
        if not names:  # a whole file, whose tests could not be listed
            raise NeedsFork
        self._module, self._name = file.module, names[-1]
        owner: Any = vars(file.module).get(names[0]) if len(names) == 2 else None
        self._owner = owner
        holder = self._owner or file.module
        function: Any = getattr(holder, self._name, None)
        self._function: Any = function
        if len(names) != 1 + isinstance(self._owner, type) or type(function) is not FunctionType:
            raise NeedsFork
        self._is_case = self._owner is not None and issubclass(self._owner, unittest.TestCase)
        self._under_pytest = file.under_pytest
        self._definitions: dict[str, list[Fixture]] = {}
        self._arguments: tuple[str, ...] = ()
        self._needed: list[str] = []
        self._marks: list[Any] = []
        self._tables: list[tuple[tuple[str, ...], Any, Any]] = []
        self.count = 1
        if self._is_case and issubclass(self._owner, unittest.IsolatedAsyncioTestCase):
            raise NeedsFork
        if file.under_pytest:
            self._read_marks_and_fixtures(file)

    def _read_marks_and_fixtures(self, file: DirectFile) -> None:
        classes = self._owner.__mro__[:-1] if self._owner else ()
        marks: list[Any] = []
        for holder in (self._function, *classes[::-1], self._module):
            own = vars(holder).get("pytestmark", ())
            marks += own if isinstance(own, (list, tuple)) else [own]
        self._marks = marks
        layers = file.fixtures + [
            fixtures_in(vars(kind), True) for kind in classes[::-1] if kind is not unittest.TestCase
        ]
        if not self._is_case:
            self._arguments = arguments_of(self._function, self._owner is not None)
        tables = [_table(*mark.args, **mark.kwargs) for mark in marks if mark.name == "parametrize"]
        direct = {name for names, _, indirect in tables for name in names if name not in indirect}
        for layer in layers:
            for name, fixture in layer.items():
                self._definitions.setdefault(name, []).append(fixture)
        wanted = [name for layer in layers for name, fixture in layer.items() if fixture.autouse]
        wanted += [name for mark in marks if mark.name == "usefixtures" for name in mark.args]
        self._needed = [*wanted, *self._arguments]
        if not direct.issuperset(self._needed):
            tables[:0] = self._fixture_tables(direct, {n for table in tables for n in table[0]})
        self._tables = tables
        for _, rows, _ in tables:
            self.count *= len(rows)

    def _fixture_tables(self, direct: set[str], marked: set[str]) -> list[Any]:
        """Also puts the fixtures of wider scope first, as pytest does."""
        reached: dict[str, int] = {}

        def reach(name: str) -> None:
            if name in reached or name in direct or name == "request":
                return
            chain = self._definitions.get(name, [])
            scope = chain[-1].scope if chain else BUILTIN_FIXTURES.get(name, (0, None))[1]
            if scope not in SCOPES:
                raise NeedsFork
            reached[name] = SCOPES.index(scope)
            for fixture in chain[::-1]:
                wanted = arguments_of(fixture.function, fixture.is_method)
                for other in wanted:
                    reach(other)
                if name not in wanted:
                    break

        for name in self._needed:
            reach(name)
        wide = sorted((name for name in reached if reached[name]), key=lambda n: -reached[n])
        self._needed[:0] = wide
        tables = []
        for name in reached:
            chain = self._definitions.get(name, [])
            varied = any(fixture.params is not None for fixture in chain)
            if reached[name] and (varied or name in marked):
                raise NeedsFork  # pytest reorders tests around such a fixture
            if varied and name not in marked:
                tables.append(_table(name, chain[-1].params or (), True))
        if len(tables) > 1:
            raise NeedsFork  # the order of their product depends on pytest's version
        return tables

    def parameters(self, ordinal: int) -> tuple[dict[str, Any], dict[str, Any]]:
        """Those for the function, and those for its fixtures. The last table varies fastest."""
        found: tuple[dict[str, Any], dict[str, Any]] = ({}, {})
        for names, rows, indirect in reversed(self._tables):
            ordinal, index = divmod(ordinal, len(rows))
            row = rows[index]
            if type(row).__name__ == "ParameterSet":
                _check_marks(row.marks)
                row = row.values
            elif len(names) == 1 and not isinstance(names, list):
                row = (row,)
            if len(row) != len(names):
                raise NeedsFork
            for name, value in zip(names, row):  # noqa: B905
                found[name in indirect][name] = value
        return found

    def run(self, ordinal: int, scopes: dict[str, Scope], facts: dict[str, Any]) -> None:
        """Raises what the test does, but for what goes to `facts["report_error"]`."""
        owner, module = self._owner, self._module
        _check_marks(self._marks)
        parameters = self.parameters(ordinal)
        if scopes["module"].owner is not module or scopes["class"].owner is not owner:
            for name, holder in (("class", owner), ("module", module)):
                if name == "class" or scopes[name].owner is not holder:
                    scopes[name].close()
                    scopes[name] = Scope(holder)
        scopes["module"].once("set-up", lambda: self._set_up_module(scopes["module"]))
        instance = None
        if owner is not None:
            scopes["class"].once("set-up", lambda: self._set_up_class(scopes["class"]))
            instance = owner(self._name) if self._is_case else owner()
        function = getattr(instance, self._name) if owner else self._function
        if self._under_pytest:
            holder, kind = (instance, "method") if owner else (module, "function")
            _set_up(scopes["function"], holder, f"setup_{kind}", f"teardown_{kind}", function)
        given = parameters[0]
        if len(self._needed) != len(given) or given.keys() != set(self._arguments):
            facts = {**facts, "instance": instance, "cls": owner, "module": module}
            facts.update(function=function, node=Partial(originalname=self._name))
            values = FixtureValues(self._definitions, scopes, parameters, facts)
            for name in self._needed:
                values.get(name)
            given = {name: values.get(name) for name in self._arguments}
        if self._is_case:
            instance.run(_Result(facts["report_error"], self._under_pytest))  # type: ignore[union-attr]
        else:
            function(**given)

    def _set_up_module(self, scope: Scope) -> None:
        scope.finalizers.append(unittest.case.doModuleCleanups)
        _set_up(scope, self._module, "setUpModule", "tearDownModule", self._module)
        if self._under_pytest:
            _set_up(scope, self._module, "setup_module", "teardown_module", self._module)

    def _set_up_class(self, scope: Scope) -> None:
        owner = self._owner
        if self._is_case and not getattr(owner, "__unittest_skip__", False):
            scope.finalizers.append(owner.doClassCleanups)
            owner.setUpClass()
            scope.finalizers.append(owner.tearDownClass)
        if self._under_pytest:
            _set_up(scope, owner, "setup_class", "teardown_class", owner)


def _set_up(scope: Scope, holder: Any, first: str, last: str, argument: Any) -> None:
    """A pair of xunit functions, which may each take the thing that they are for."""

    def call(function: Any) -> None:
        is_bound = hasattr(function, "__self__")
        function(*[argument][: function.__code__.co_argcount - is_bound])

    set_up, tear_down = getattr(holder, first, None), getattr(holder, last, None)
    if hasattr(set_up, "__code__"):
        call(set_up)
    if hasattr(tear_down, "__code__"):
        scope.finalizers.append(lambda: call(tear_down))


def _table(argnames: Any, argvalues: Any, indirect: Any = False, *_ids: Any, **options: Any) -> Any:
    """Names, rows and the names for fixtures. The names are a list if even one comes in a tuple."""
    if options.get("scope"):
        raise NeedsFork
    names: Any = list(argnames)
    if isinstance(argnames, str):
        names = tuple(filter(None, map(str.strip, argnames.split(","))))
        if len(names) == 1 and "," in argnames:
            raise NeedsFork  # pytest's versions read this differently
    rows = argvalues if isinstance(argvalues, (list, tuple, range)) else list(argvalues)
    if not rows:
        raise NeedsFork
    return names, rows, names if indirect is True else indirect or ()


def _check_marks(marks: Any) -> None:
    for mark in marks:
        name = mark.name
        if name in _MARKS_FOR_PYTEST:
            raise NeedsFork
        if name in ("skip", "skipif", "xfail"):
            conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else mark.args
            if name != "skip" and conditions:
                if any(isinstance(each, str) for each in conditions) or "reason" not in mark.kwargs:
                    raise NeedsFork
                if not any(conditions):
                    continue
            raise NeedsFork if name == "xfail" else unittest.SkipTest


class _Result:
    """As much of a `unittest.TestResult` as a test case calls."""

    failfast = False

    def __init__(self, report_error: Callable[..., None], under_pytest: bool) -> None:
        self._report, self._under_pytest = report_error, under_pytest

    def startTest(self, *_details: Any) -> None:
        pass

    stopTest = addDuration = startTest

    def addSuccess(self, test: unittest.TestCase) -> None:
        if not self._under_pytest and (message := shortfall(test)):
            self._report(AssertionError(message))

    def addError(self, _test: unittest.TestCase, error: Any) -> None:
        self._report(error[1])

    addFailure = addError

    def addSubTest(self, _test: unittest.TestCase, subtest: Any, error: Any) -> None:
        if error is not None:
            self._report(error[1], label_of(subtest))

    def addSkip(self, *_details: Any) -> None:
        self._report(sys.exc_info()[1] or unittest.SkipTest(""))  # none if a decorator skips it

    def addExpectedFailure(self, *_details: Any) -> None:
        raise NeedsFork

    addUnexpectedSuccess = addExpectedFailure
