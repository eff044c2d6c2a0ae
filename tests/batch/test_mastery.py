"""What a term says of each student, and the hint that it puts first."""

import csv
import random
from dataclasses import replace

import pytest
from batching import write
from reporting import NO_COLON, row

import repairer
from repairer.core.record import Mistake
from repairer.mastery import Parameters, fit, observe, trace


def test_beliefs_follow_bayes_rule():
    beliefs = trace([True, False], Parameters(prior=0.5, learn=0.2, guess=0.3, slip=0.1))
    assert beliefs == pytest.approx([0.45 / 0.6, 0.08 / 0.22])


def test_a_large_class_gives_back_its_parameters():
    rng, truth = random.Random(0), Parameters(0.25, 0.3, 0.15, 0.2)

    def student():
        known = rng.random() < truth.prior
        for _ in range(6):
            yield rng.random() < (1 - truth.slip if known else truth.guess)
            known = known or rng.random() < truth.learn

    assert fit(list(student()) for _ in range(4000)) == pytest.approx(truth, abs=0.04)


def test_a_concept_is_right_only_where_every_fault_lies_elsewhere():
    def seen(**fields):
        one = row("1", code="for k in n: pass\n", **fields)
        return observe(one.submission, one.record)

    assert (seen()["boundaries"], seen()["loops"]) == (False, True)
    assert "classes" not in seen() and not seen(mistake=NO_COLON)["syntax"]
    assert seen(confidence="low") == {"syntax": True}
    assert seen(mistake=Mistake("unknown", "unknown", 1)) == {"syntax": True}
    one = row("1")
    assert observe(one.submission, replace(one.record, status="error")) == {}


TESTS = """\
from hw import double, total

def test_total():
    assert total(3) == 6
    assert total(1) == 1
    assert total(5) == 15

def test_double():
    assert double(3) == 6
    assert double(5) == 10
    assert double(0) == 0
"""


def program(bound="n + 1", operator="*"):
    total = f"def total(n):\n    return sum(range({bound}))\n"
    return f"{total}\n\ndef double(n):\n    return n {operator} 2\n"


def test_each_question_gets_hints_and_the_weakest_concept_comes_first(tmp_path):
    both = program("n", "+")
    weeks = {"w1/ada.py": program("n"), "w1/bo.py": program(operator="+"), "w1/cy.py": program()}
    weeks |= {"w2/ada.py": both, "w2/bo.py": both}
    term = "".join(f'[{name}]\nsubmissions = "{name}"\ntests = "tests"\n' for name in ("w1", "w2"))
    write(tmp_path, {**weeks, "tests/test_hw.py": TESTS, "term.toml": term})
    options, out = repairer.Options(effort="quick"), tmp_path / "out"
    repairer.repair_batch(tmp_path / "term.toml", None, options, out=out, jobs=1)

    def titles(name):
        lines = (out / f"feedback/w2/{name}.txt").read_text().splitlines()
        return [line for line in lines if line.startswith("Problem")]

    assert titles("ada") == ["Problem 1 of 2: total", "Problem 2 of 2: double"]
    assert titles("bo") == ["Problem 1 of 2: double", "Problem 2 of 2: total"]
    lines = csv.reader((out / "questions.csv").read_text().splitlines())
    points = [line[4:] for line in lines if line[:2] == ["w1", "ada"]]
    assert points == [["1", "0", "1"], ["1", "1", "1"]]  # three assertions are one test
