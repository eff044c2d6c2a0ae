"""Making a case of an input, to be judged as the suite judges its own."""

import ast
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from repairer.core.suite import Case, CaseKind, Comparison, GraderRule, Suite

UNCHECKED = "unchecked"  # as an edge: it may break a rule of the task that we cannot check
REORDERED = "order"  # as an edge: it makes only the tests' own calls, which is evidence enough


class Input(NamedTuple):
    kind: CaseKind
    given: str
    edge: str | None = None  # which of the examples' invariants it may break
    is_moot: bool = False  # right programs differ there, as on which of two equal items is found

    @property
    def function(self) -> str:
        """What a call calls. All sequences of calls count as one function."""
        if self.kind != "call":
            return ""
        return "sequence" if "\n" in self.given.strip() else self.given.partition("(")[0]


class Answered(NamedTuple):
    input: Input
    answer: str
    doubtful: bool = False


def stdin_comparison(suite: Suite) -> Comparison | GraderRule:
    rules = Counter(c.comparison or suite.comparison for c in suite.cases if c.kind == "stdin")
    return rules.most_common(1)[0][0] if rules else suite.comparison


def as_cases(suite: Suite, rows: Iterable[Answered]) -> tuple[Case, ...]:
    # An input may be one step from a hidden test's, and so give it away.
    hidden = any(case.hidden for case in suite.cases)
    checks = {(Input(c.kind, c.given).function, c.check == "truth") for c in suite.cases}
    by_truth = {name for name, truth in checks if truth and (name, False) not in checks}
    rule = stdin_comparison(suite)
    comparison = "included" if rule in ("regex", "pattern") else rule
    cases = []
    for number, (each, answer, doubtful) in enumerate(rows, 1):
        truth = each.function in by_truth
        case = Case(
            f"generated {number}",
            each.kind,
            each.given,
            str(bool(ast.literal_eval(answer))) if truth and answer else answer,
            hidden=hidden,
            generated=True,
            doubtful=doubtful,
            check="truth" if truth else "equal",
            comparison=comparison if each.kind == "stdin" else None,
        )
        cases.append(case)
    return tuple(cases)


def as_probes(suite: Suite, inputs: Iterable[Input]) -> tuple[Case, ...]:
    """Cases that expect nothing."""
    return as_cases(suite, (Answered(each, "") for each in inputs))
