"""Contrived code is odd, ordinary fixes are not, and a class's own habits are ordinary."""

import pytest

from repairer.analysis.oddness import Oddness
from repairer.analysis.token_shapes import statements

START = "def f(xs, n):\n    out = []\n    for x in xs:\n        %s\n    return out\n"
STUDENT = START % "out = x"


@pytest.mark.parametrize(
    "line",
    ["out += x,", "out.append((x))", "out == out.append(x)", "n = x - 0", "n = +x", "n = print(x)"],
)
def test_contrived_code_is_odd(line):
    assert Oddness(STUDENT).of(START % line) > 5


@pytest.mark.parametrize(
    "line",
    [
        "out.append(x)",
        "out += [x]",
        "out.append((x, n))",
        "n = max(n, len(x) - 1)",
        "if x not in out and x.isdigit():\n            out.insert(0, int(x))",
        "self.total += round(\n            x.price * n,\n            2,\n        )",
        "raise ValueError(f'bad {x}')",
    ],
)
def test_an_ordinary_fix_costs_nothing(line):
    assert Oddness(STUDENT).of(START % line) == 0


def test_a_habit_of_the_student_the_reference_or_several_peers_is_not_odd():
    patched, habit = START % "out += x,", "seen += item,\n"
    assert Oddness(STUDENT, habit).of(patched) == 0
    assert Oddness(STUDENT, peers=[habit] * 3).of(patched) == 0
    assert Oddness(STUDENT, peers=[habit]).of(patched) > 5
    assert Oddness(STUDENT + "seen += item,\n").of(patched) == 0


def test_shapes_hold_none_of_a_programs_words():
    [shape] = statements("tally = tally + ledger.rate(17, 'fee').strip()")
    assert " ".join(shape) == ":next name = same + name .name ( number , string ) .strip ( ) end"
