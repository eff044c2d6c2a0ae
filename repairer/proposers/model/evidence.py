"""What went wrong, in words for a prompt. Hidden tests are never described."""

import ast
import html
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from textwrap import dedent

from repairer.core.search import Lead, function_of
from repairer.core.suite import Case
from repairer.core.verdict import SKIPPED, Outcome, Verdict
from repairer.proposers.model.privacy import anonymous
from repairer.source.parsing import parse, syntax_error, unparse

VALUE_CHARACTERS = 300
_TESTS_SHOWN, _CALLS_SHOWN = 3, 6  # a call is one line
_MARKUP = re.compile(r"</?(?:b|i|u|p|em|strong|code|pre|br|tt|span|div)\s*/?>", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^]\n]*)\]\(https?:[^)\s]*\)")  # an address is many tokens of no use
_EXAMPLE = re.compile(r"^ *```.*?^ *```.*?(?:\n|\Z)", re.DOTALL | re.MULTILINE)


def clip(text: str, most: int = VALUE_CHARACTERS) -> str:
    return text if len(text) <= most else f"{text[: most * 2 // 3]} ... {text[-(most // 3) :]}"


def plain_statement(statement: str) -> str:
    lines = html.unescape(_MARKUP.sub("", _LINK.sub(r"\1", statement))).splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip())


def clip_statement(statement: str, names: Collection[str], most: int) -> str:
    """A long statement loses its examples, for which the tests stand in.

    If need be, it then keeps only its opening and what it says of `names`.
    """
    if len(statement) > most:
        statement = _EXAMPLE.sub("", statement).strip() or statement
    lines = statement.split("\n")
    naming = {n for n, line in enumerate(lines) if {*names} & {*re.findall(r"\w+", line)}}
    if len(statement) <= most or not naming:
        return clip(statement, most)
    # What is said of a function follows its name.
    order = sorted(range(len(lines)), key=lambda n: n - max(m for m in {0, *naming} if m <= n))
    sizes = accumulate(len(lines[n]) + 1 for n in order)
    kept = sorted(n for n, size in zip(order, sizes, strict=True) if size <= most)
    return "\n".join(lines[n] for n in kept) or clip(statement, most)


def one_question(lead: Lead) -> Lead:
    """The failures of every question but the first that fails are set aside."""
    runs = list(zip(lead.cases, lead.verdict.outcomes, strict=False))
    failed = [case for case, outcome in runs if outcome.result not in ("passed", "skipped")]
    if not failed:
        return lead
    first = _question(min(failed, key=lambda case: case.hidden))
    outcomes = (o if o.passed or _question(case) == first else SKIPPED for case, o in runs)
    return replace(lead, verdict=Verdict(tuple(outcomes)))


def _question(case: Case) -> str:
    test = case.given.partition("[")[0] if case.kind == "native" else ""
    return function_of(case) or case.question or test


def failing(lead: Lead) -> list[tuple[Case, Outcome]]:
    failed = {
        case: outcome
        for case, outcome in zip(lead.cases, lead.verdict.outcomes, strict=False)
        if outcome.result not in ("passed", "skipped")
    }
    return [(case, failed[case]) for case in _most_telling_first(failed)]


def _most_telling_first(cases: Iterable[Case]) -> list[Case]:
    """The instructor's first, short ones first, and each kind of case before a repeat."""
    visible = [case for case in cases if not case.hidden]
    visible.sort(key=lambda case: (case.generated, len(case.given + case.expected) // 60))
    seen: Counter[tuple[str, str]] = Counter()

    def repeats(case: Case) -> int:
        called = case.given.partition("(")[0] if case.kind == "call" else ""
        kind = (called, re.sub(r"[\d.-]+", "", case.expected)[-20:])
        seen[kind] += 1
        return seen[kind]

    return sorted(visible, key=repeats)


def diagnostics(lead: Lead, *, beside_tests: bool = False) -> str:
    """The first error. It quotes its line, since the prompt's lines are numbered differently."""
    if error := syntax_error(lead.source):
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        return f"{type(error).__name__}: {message}{_at(lead.source, error.lineno)}"
    for _, outcome in failing(lead):
        if outcome.failure and outcome.failure.classes:
            if beside_tests and not outcome.failure.line:
                return ""  # the test's own report says as much
            return _describe(outcome) + _at(lead.source, outcome.failure.line)
    outcomes = [outcome for outcome in lead.verdict.outcomes if outcome.result != "skipped"]
    return f"It fails {sum(not o.passed for o in outcomes)} of {len(outcomes)} tests."


def failure_reports(lead: Lead, most: int) -> list[str]:
    ran = syntax_error(lead.source) is None
    return _reports(
        lead, ((case, outcome if ran else None) for case, outcome in failing(lead)), most
    )


def examples(lead: Lead, names: Collection[str]) -> list[str]:
    """The instructor's tests of `names`, as a description of the task."""
    cases = _most_telling_first(case for case in lead.cases if not case.generated)
    about = [c for c in cases if {*names} & {*re.findall(r"\w+", f"{c.given} {c.text}")}] or cases
    most = _CALLS_SHOWN if all(case.kind == "call" for case in about) else _TESTS_SHOWN
    return _reports(lead, ((case, None) for case in about), most)


def _reports(lead: Lead, runs: Iterable[tuple[Case, Outcome | None]], most: int) -> list[str]:
    """The rows of one parametrised test say much the same, so only one is shown."""
    found: dict[str, str] = {}
    for case, outcome in runs:
        key = (case.kind == "native" and case.text) or case.given
        if key not in found and len(found) < most:
            found[key] = _report(lead, case, outcome)
    return list(found.values())


def _report(lead: Lead, case: Case, outcome: Outcome | None) -> str:
    if case.kind == "call":
        report = f"{clip(case.given)} should return {clip(case.expected)}"
        if outcome is None:
            return report
        if outcome.result == "wrong":
            return f"{report}, but it returns {clip(outcome.actual)}"
        return f"{report}, but it fails with {_describe(outcome)}"
    if case.kind == "stdin":
        given, expected = clip(case.given.rstrip()), clip(case.expected.rstrip())
        report = f"Input:\n{given}\nExpected output:\n{expected}"
    else:
        report = _test_text(case, lead.cases)
    if outcome is None:
        return report
    if case.kind == "stdin" and outcome.result == "wrong":
        return f"{report}\nActual output:\n{clip(outcome.actual.rstrip()) or '(nothing)'}"
    at = _assertion(outcome.statement)
    if at and not (report.endswith(at) and report.count("assert") == 1):
        report += f"\nAt: {clip(at)}"
    if not (outcome.expected and outcome.actual):
        return f"{report}\nIt fails with {_describe(outcome)}"
    report += f"\nIt gets {clip(outcome.actual)}, and expects {clip(outcome.expected)}"
    said = outcome.failure.message.partition("\n")[0] if outcome.failure else ""
    return report if not said or said.startswith("assert") else f"{report}\n{clip(said)}"


def _test_text(case: Case, cases: Sequence[Case]) -> str:
    """With only its own row of a table of parameters, and without the assertions' messages.

    Those are often most of a test, and the one that matters is shown with its values.
    """
    tree, rows = parse(dedent(case.text)), [one for one in cases if one.text == case.text]
    for node in list(ast.walk(tree)) if tree else ():
        match node:
            case ast.Assert():
                node.msg = None
            case ast.FunctionDef(
                decorator_list=[ast.Call(args=[_, ast.List(table) | ast.Tuple(table)])]
            ) if len(table) == len(rows):
                table[:] = [table[rows.index(case)]]
            case ast.FunctionDef(decorator_list=marks):  # which row is unknown, and some are hidden
                marks[:] = [mark for mark in marks if "parametrize" not in unparse(mark)]
    return clip((unparse(tree) if tree else case.text).strip() or case.name, 3 * VALUE_CHARACTERS)


def _assertion(statement: str) -> str:
    match parse(dedent(statement)):
        case ast.Module([ast.Assert(test)]):
            return f"assert {unparse(test)}"
    return " ".join(statement.split())


def _describe(outcome: Outcome) -> str:
    failure = outcome.failure
    if outcome.result == "timeout":
        return "an endless loop"
    if failure is None:
        return clip(outcome.actual) or "a wrong result"
    return ": ".join([*failure.classes[:1], clip(failure.message)])


def _at(source: str, line: int | None) -> str:
    lines = source.split("\n")
    text = anonymous(lines[line - 1]).strip() if line and 0 < line <= len(lines) else ""
    return f"\nin the line: {clip(text)}" if text else ""
