"""What the failing runs, the tests' text and the task's statement say about a program."""

import ast
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from repairer.analysis import names
from repairer.analysis.scopes import module_scope
from repairer.analysis.types import CONTAINERS, NUMBERS, type_of_repr
from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Trace
from repairer.mistakes.definition_edits import unlikeness
from repairer.source.program import Program

ANYTHING = NUMBERS | CONTAINERS | {"bool"}

_WORD = re.compile(r"[^\W\d]\w*")
_ASKS_FOR_ATTRIBUTE = re.compile(
    r"""(?<!not )(?<!False\()hasattr\([^,]+,\s*(?:["'](\w+)["']|\w+)\s*\)(?! is False)"""
)
_DECIMAL = re.compile(r"-?\d+\.?\d*")
_MOST_ALIKE = 0.35  # a slip in three letters, or a name that only says more


class Task(NamedTuple):
    """What is known before any run."""

    statement: str = ""
    imported: tuple[str, ...] = ()  # the names that the tests import from the program


NO_TASK = Task()


class Evidence:
    def __init__(self, program: Program, lead: Lead, task: Task = NO_TASK) -> None:
        self.program = program
        self.statement, self._imported = task
        self.runs: list[tuple[Case, Trace]] = list(zip(lead.cases, lead.traces, strict=False))
        self.failing = [
            (c, t) for c, t in self.runs if t.outcome.result not in ("passed", "skipped")
        ]
        self.is_script = any(case.kind == "stdin" for case in lead.cases)

    @cached_property
    def failures(self) -> list[Failure]:
        """The distinct exceptions that were raised."""
        raised = (trace.outcome.failure for _, trace in self.failing)
        return list(dict.fromkeys(failure for failure in raised if failure and failure.classes))

    def raised(self, exception: str, at: ast.expr | ast.stmt | None = None) -> bool:
        return any(
            exception in failure.classes
            and (at is None or at.lineno <= (failure.line or 0) <= _last_line(at))
            for failure in self.failures
        )

    def is_fixed_answer(self, result: str) -> bool:
        """Whether a special case may return it. Any other is only one test's answer."""
        is_plain = bool(re.fullmatch(r"-?[01](\.0)?|True|False|None|\W*", result))
        words = re.escape(result.strip("'\""))
        is_stated = bool(re.search(rf"(?<!\w){words}(?!\w)", self.statement + self.program.source))
        return is_plain or is_stated or sum(case.expected == result for case, _ in self.runs) > 1

    def complaints(self, pattern: str) -> list[Any]:
        """What the pattern finds in the messages of the exceptions."""
        found = (one for failure in self.failures for one in re.findall(pattern, failure.message))
        return list(dict.fromkeys(found))

    @cached_property
    def undefined_names(self) -> list[str]:
        """The names that a run failed to find."""
        patterns = ("(?:name|variable) '(\\w+)'", "^module .* attribute '(\\w+)'")
        missed = [name for one in patterns for name in self.complaints(one)]
        return list(dict.fromkeys([*missed, *self.unimportable_names]))

    @cached_property
    def unimportable_names(self) -> list[str]:
        """All that the tests import and do not find, though the error names only the first."""
        missed = self.complaints(r"cannot import name '(\w+)'")
        wanted = dict.fromkeys([*missed, *self._imported] if missed else ())
        return [name for name in wanted if name not in module_scope(self.program).bindings]

    @cached_property
    def answers(self) -> list[tuple[str, str]]:
        """What each failing run gave, and what it should have: printed text, or two reprs."""
        pairs = ((t.outcome.actual, c.expected or t.outcome.expected) for c, t in self.failing)
        return list(dict.fromkeys(pair for pair in pairs if pair[1]))

    @cached_property
    def timed_out(self) -> bool:
        return any(trace.outcome.result in ("timeout", "stopped") for _, trace in self.failing)

    @cached_property
    def returned_none(self) -> bool:
        gave = any(c.kind != "stdin" and t.outcome.actual == "None" for c, t in self.failing)
        return gave or bool(self.complaints("'NoneType'"))

    @cached_property
    def expected_kinds(self) -> frozenset[str]:
        kinds = frozenset(
            type_of_repr(case.expected) for case, _ in self.runs if case.kind == "call"
        )
        return kinds or ANYTHING

    @cached_property
    def stated_numbers(self) -> list[str]:
        """Those that the task mentions before its examples: never those of a test."""
        prose = re.split(r"(?im)^\W*(?:example|input\b|sample)", self.statement)[0]
        return _numbers(re.sub(r"(?s)```.*?```|\w+://\S+|(?m:^ *\d+[.)] )", "", prose))

    @cached_property
    def numbers(self) -> list[str]:
        """Those, and the program's own."""
        return list(dict.fromkeys([*self.stated_numbers[:8], *_numbers(self.program.source)]))[:12]

    @cached_property
    def decimals(self) -> int:
        """The most decimal places that a test expects, where that looks like rounding."""
        expected = " ".join(case.expected or trace.outcome.expected for case, trace in self.runs)
        places = [len(digits) for digits in re.findall(r"\d\.(\d+)", expected)]
        most = max(places, default=0)
        return (
            most
            if most <= 6
            else 0
            if self.is_script
            else max((n for n in places if n <= 6), default=0)
        )

    @cached_property
    def is_over_rounded(self) -> bool:
        """Whether a wrong answer is the right one with fewer digits."""
        pairs = (zip(*map(_DECIMAL.findall, answer), strict=False) for answer in self.answers)
        return any(
            len(given) < len(wanted) < 30
            and float(given) == round(float(wanted), len(given.partition(".")[2])) != float(wanted)
            for numbers in pairs
            for given, wanted in numbers
        )

    def fails_within(self, node: ast.expr | ast.stmt) -> bool:
        lines = range(node.lineno, (node.end_lineno or 0) + 1)
        return any(line in lines for failure in self.failures for line in failure.lines)

    @cached_property
    def missing_attributes(self) -> list[str]:
        """From an `AttributeError`, or from a test that asks `hasattr`."""
        found = self.complaints(r"(?:object|type object '\w+') has no attribute '(\w+)'")
        for case, trace in self.failing:
            if asked := _ASKS_FOR_ATTRIBUTE.search(trace.outcome.statement):
                # A name that is not written out is a parameter, and so part of the test's id.
                found += [asked[1]] if asked[1] else _WORD.findall(case.given.partition("[")[2])[:1]
        return list(dict.fromkeys(found))

    @cached_property
    def unexpected_keywords(self) -> list[str]:
        return self.complaints(r"unexpected keyword argument '(\w+)'")

    @cached_property
    def shows_an_object(self) -> bool:
        return any(" object at 0x" in actual for actual, _ in self.answers)

    @cached_property
    def test_text(self) -> str:
        """Of the failing tests."""
        return "\n".join(
            dict.fromkeys(c.text or c.given for c, _ in self.failing if c.kind != "stdin")
        )

    @cached_property
    def expected_exceptions(self) -> list[str]:
        """Those that a failing test, or the program itself, is ready to catch."""
        text = f"{self.test_text}\n{self.program.source}"
        found = re.findall(r"(?:[rR]aises(?:Regex)?\(\s*|except )(?:\w+\.)?([A-Z]\w+)", text)
        return list(dict.fromkeys(found))[:3]

    @cached_property
    def asked_names(self) -> frozenset[str]:
        """The names in the tests, and in the code that the statement quotes."""
        tests = (case.text or case.given for case, _ in self.runs if case.kind != "stdin")
        code = "\n".join({*tests, *re.findall(r"`+([^`]+)`", self.statement)})
        missed = (*self.undefined_names, *self.missing_attributes, *self.unexpected_keywords)
        return frozenset([*_WORD.findall(code), *missed])

    @cached_property
    def quoted_in_statement(self) -> list[str]:
        """File names that the statement gives, as literals."""
        found = re.findall(r"""["'`](\w+\.\w{2,6})["'`]""", self.statement)
        return [f'"{name}"' for name in dict.fromkeys(found) if not name.endswith(".py")][:3]

    @cached_property
    def stated_words(self) -> list[str]:
        """Short words that the statement quotes, or that a test wants printed alone."""
        quoted = re.findall(r"""["`](\w{1,12})["`]""", self.statement) if self.is_script else []
        printed = (case.expected.strip() for case, _ in self.runs if case.kind == "stdin")
        return list(dict.fromkeys([*quoted, *filter(str.isalpha, printed)]))[:6]

    def renamings(self, own: Iterable[str]) -> dict[str, str]:
        """For each of these that the task never names, the task's name that is most like it."""
        own = list(own)
        free = sorted(self.asked_names.difference(own, names.RESERVED))
        unasked = (name for name in own if name not in self.asked_names)
        found: dict[str, str] = {}
        for gap, name, wanted in sorted((unlikeness(a, b), a, b) for a in unasked for b in free):
            if gap <= _MOST_ALIKE and name not in found and wanted not in found.values():
                found[name] = wanted
        return found


def _last_line(node: ast.expr | ast.stmt) -> int:
    """Of a compound statement, only the header counts."""
    return node.lineno if hasattr(node, "orelse") else node.end_lineno or 0


def _numbers(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"(?<![\w.])(?!0\d)\d{1,10}(?:\.\d+)?(?!\w)", text)))
