"""An instructor's tests, in the one form that every format is read into."""

from dataclasses import dataclass
from typing import Literal

CaseKind = Literal["stdin", "call", "native"]


@dataclass(frozen=True)
class Case:
    """One test.

    stdin:  `given` is typed into the program, and `expected` is what it must print.
    call:   `given` is a call with literal arguments, evaluated in the program's globals, and
            `expected` is the literal that the result must equal.
    native: only the suite's own runner can judge it, and `given` is its id there.
    """

    name: str
    kind: CaseKind
    given: str
    expected: str = ""
    hidden: bool = False  # nothing about it may reach a student
    generated: bool = False  # made by us from the reference, not by the instructor
    text: str = ""  # a native test's source, for prompts and hints


@dataclass(frozen=True)
class Suite:
    """Self-contained and picklable: it needs no path on the machine that read it."""

    format: str
    cases: tuple[Case, ...]
    module: str = "student"  # the name under which the tests import the submission
    files: tuple[tuple[str, bytes], ...] = ()  # relative path and content
