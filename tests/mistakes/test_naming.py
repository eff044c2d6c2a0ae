"""Naming whole patches, each written as a program with `«wrong|right»` in it."""

import re

import pytest

from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.diagnosis.findings import investigate
from repairer.mistakes import UNKNOWN


def named(example, failure=None):
    wrong, right = (re.sub(r"«(.*?)\|(.*?)»", side, example, flags=re.S) for side in (r"\1", r"\2"))
    verdict = Verdict((Outcome("raised" if failure else "wrong", failure=failure),))
    found = investigate(wrong, right, [Case("t", "stdin", "")], verdict, lambda source: None)
    return [fault.name for fault in found.faults]


@pytest.mark.parametrize(
    ("example", "names"),
    [
        ("a = 1; x = a «+|*» 2", ["wrong_operator"]),
        ("x = a «/|//» 2; b = 1; y = a «+|*» b", ["integer_division", "wrong_operator"]),
        ("x = f(1,\n  2); y = a «+|*» b", ["wrong_operator"]),
        ("if a:\n  pass\nelse: b = 1; y = a «+|*» b", ["wrong_operator"]),
        ("a = 1«; a = 2|»", [UNKNOWN]),
        ("«a = 2; |»a = 1; b = 3", [UNKNOWN]),
        ("match a:\n  case 1:\n    x = a «+|*» 2", ["wrong_operator"]),
        ("match a:\n  case «1|2»:\n    pass", ["wrong_constant"]),
        ("if (a and\n  b): x = «1|2»", ["wrong_constant"]),
    ],
)
def test_a_change_is_named_wherever_its_statement_stands(example, names):
    assert named(example) == names


@pytest.mark.parametrize(
    "line", ["if«(a)| a»: pass", "print(«'a'|\"a\"»)", "a = «1.50|1.5»", "a = 1«;|»", "f(a«,|»)"]
)
def test_another_spelling_of_the_same_code_is_no_mistake(line):
    assert named(f"{line}\nx = a «+|*» 2") == ["wrong_operator"]


def test_one_line_can_hold_a_syntax_mistake_and_others():
    example = "n = 1\nif n «<|<=» 2 and «m|n» > 0«|:»\n  pass"
    assert named(example) == ["missing_colon", "boundary_comparison", "undefined_name"]


def test_a_line_that_lost_its_job_to_an_unnamed_change_is_not_called_needless():
    example = "def f(xs):\n«  t = 0\n|»  print(xs)\n  «t += len(xs) * 2|assert xs, 'none'»"
    assert set(named(example)) == {UNKNOWN}


def test_a_function_done_another_way_is_not_a_list_of_mistakes():
    steps = "".join(f"  x = x «+|*» {n}\n" for n in range(5))
    assert set(named(f"def f(x):\n{steps}  return x")) == {UNKNOWN}
