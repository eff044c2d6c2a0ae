"""The first error: a parse error outranks an exception, which outranks a wrong answer."""

from collections.abc import Sequence
from typing import NamedTuple

from repairer.core.record import Diagnosis, Label
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Outcome, Verdict
from repairer.diagnosis.answers import explain_answer
from repairer.diagnosis.exceptions import explain_exception, explain_missing, missing_name
from repairer.diagnosis.labels import group_of, label_of
from repairer.diagnosis.stops import explain_stop, explain_timeout
from repairer.diagnosis.syntax import explain_syntax
from repairer.source.parsing import syntax_error

CORRECT = Diagnosis("none", "none", None, "The program passes every test.", ())

_UNKNOWN = Failure((), "")
_PYTEST_REFUSES_INPUT = "the test types nothing"  # as the sandbox words it
_STRAY_INPUT = (
    "The program waits for input() here, and the tests type nothing: they call its functions. "
    'Remove the line, or put it under `if __name__ == "__main__":`.'
)


class _Failed(NamedTuple):
    case: Case
    outcome: Outcome
    label: Label


def diagnose_syntax(source: str) -> Diagnosis | None:
    """What can be known without running the program."""
    error = syntax_error(source)
    if error is None:
        return None
    label = label_of(kind.__name__ for kind in type(error).__mro__)
    return Diagnosis(label, "explicit", error.lineno, explain_syntax(error, source), (label,))


def diagnose(source: str, cases: Sequence[Case], verdict: Verdict) -> Diagnosis:
    """The message holds nothing from a hidden test, so a student may read it."""
    if verdict.passed:
        return CORRECT
    pairs = list(zip(cases, verdict.outcomes, strict=True))
    # The course's interpreter may be newer than ours, and read what ours cannot.
    if not any(_ran(*pair) for pair in pairs) and (found := diagnose_syntax(source)):
        return found
    failed = [_Failed(case, o, _label(o, source)) for case, o in pairs if not o.passed]
    failed.sort(key=lambda one: (one.label == "logic", one.outcome.result in ("wrong", "skipped")))
    first = failed[0]
    alike = (one for one in failed if _kind(one) == _kind(first))
    line, message = _explain(next((one for one in alike if not one.case.hidden), first), source)
    labels = tuple(dict.fromkeys(one.label for one in failed))
    return Diagnosis(first.label, group_of(first.label), line, message, labels)


def _ran(case: Case, outcome: Outcome) -> bool:
    if outcome.result == "raised" and outcome.failure:
        return bool(outcome.failure.lines) and "SyntaxError" not in outcome.failure.classes
    return case.kind != "native"


def _kind(failed: _Failed) -> tuple[Label, str]:
    return failed.label, failed.outcome.result


def _label(outcome: Outcome, source: str) -> Label:
    failure = outcome.failure or _UNKNOWN
    if outcome.result == "stopped":
        return explain_stop(failure, source)[0]
    if outcome.result != "raised" or ("AssertionError" in failure.classes and not failure.lines):
        return "logic"
    return "name" if missing_name(failure) else label_of(failure.classes)


def _explain(failed: _Failed, source: str) -> tuple[int | None, str]:
    case, outcome, label = failed
    failure = outcome.failure or _UNKNOWN
    if outcome.result == "timeout":
        return explain_timeout(failure, source)
    if outcome.result == "stopped":
        return explain_stop(failure, source)[1:]
    if label == "logic":
        return None, explain_answer(case, outcome)
    if (name := missing_name(failure)) and not case.hidden:
        return None, explain_missing(name, source)
    if label == "eof" and (case.kind == "call" or _PYTEST_REFUSES_INPUT in failure.message):
        return failure.line, _STRAY_INPUT
    return failure.line, explain_exception(failure, source, hidden=case.hidden)
