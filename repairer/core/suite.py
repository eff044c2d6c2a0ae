"""An instructor's tests, in the one form that every format is read into."""

import re
from dataclasses import dataclass
from typing import Literal

CaseKind = Literal["stdin", "call", "native"]

# How a call's result is held against the literal: `==`, `is`, by truth, or as doctest shows it.
Check = Literal["equal", "identical", "truth", "shown"]

# How printed text is held against the expected text. docs/test-formats.md defines each.
Comparison = Literal["exact", "trimmed", "lines", "tokens", "included", "regex"]

# The rules of particular graders, which a course cannot choose. `child/graders/rules.py` has them.
GraderRule = Literal[
    "pattern", "one_newline", "ending", "numbers", "last_numbers", "last_words", "trailing", "near"
]

# Rules that look at part of the output, and so leave the wording of the rest to the student.
PARTIAL_RULES = frozenset({"included", "regex", "pattern", "ending", "last_numbers", "last_words"})

# What `input("Age: ")` adds to the output: the prompt, nothing, or the prompt and the typed line.
Prompts = Literal["printed", "absent", "echoed"]

# Found anywhere, as in `hidden1` and `testHiddenCases`: a test wrongly hidden costs only detail.
_HIDING_WORD = re.compile(r"hidden|secret(?!ar)|private|held.?out|hold.?out", re.IGNORECASE)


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
    test_id: str = ""  # the native test that it was lifted from, which has the last word
    check: Check = "equal"
    comparison: Comparison | GraderRule | None = None  # where a case departs from the suite's rule
    points: float | None = None  # of its whole test, where the grader gives any; calls share them
    question: str = ""  # the grader's name for the question that its test belongs to
    group: str = ""  # tests with the same group earn `points` once between them, if all pass
    pro_rata: bool = False  # or else each earns an even share of them
    penalty: float | None = None  # or else a failure takes this many off them
    doubtful: bool = False  # generated, and the task may exclude it, so failing it proves nothing


@dataclass(frozen=True)
class Hiding:
    """The course's own word on which tests students may see. It outranks the tests' files."""

    hidden: tuple[str, ...] = ()  # patterns for names; one that matches both lists is hidden
    visible: tuple[str, ...] = ()
    by_default: bool = False  # as where the name of the tests' folder says so


@dataclass(frozen=True)
class Suite:
    """Self-contained and picklable: it needs no path on the machine that read it."""

    format: str
    cases: tuple[Case, ...]
    module: str = "student"  # the name under which the tests import the submission
    files: tuple[tuple[str, bytes], ...] = ()  # relative path and content
    comparison: Comparison = "lines"
    prompts: Prompts = "printed"
    tolerance: float | None = None  # printed numbers may differ by this much, or by this share
    unsettled: frozenset[str] = frozenset()  # settings left at a default, which may be inferred
    seconds: float = 2.0  # of processor time, for one case
    collected: bool = True  # false while only the suite's own runner can list all its cases
    import_root: str = ""  # the folder among `files`, such as `src`, that `module` lies under
    listed: tuple[str, ...] = ()  # the ids that it then gave, in order, counted or not
    hiding: Hiding = Hiding()
    warnings: tuple[str, ...] = ()  # from reading it, such as tests that were left out


def is_hidden(name: str) -> bool:
    """Whether the name of a test, or its file's path, suggests that students must not see it."""
    return _HIDING_WORD.search(name) is not None
