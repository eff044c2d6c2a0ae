"""The whole loop, with a scripted model behind a real HTTP server."""

import pytest
from scripted import ScriptedServer, fenced, refusal

from repairer import Options, load_assignment, repair

TESTS = """\
from student import *

def test_mean():
    assert mean([1, 2, 6]) == 3

def test_single():
    assert mean([5]) == 5

def test_total():
    assert total([1, 2]) == 3
"""
TOTAL = "def total(values):\n    return sum(values)\n\n"
FAULTY = "def mean(values):\n    return total(values) * 2  # my own note\n"
FIXED = FAULTY.replace("* 2", "/ len(values)")


@pytest.fixture
def assignment(tmp_path, monkeypatch):
    monkeypatch.setenv("REPAIR_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_mean.py").write_text(TESTS)
    return load_assignment(tests=tmp_path / "tests")


def by_model(server):
    return Options(proposers=("model",), base_url=server.url, effort="quick")


def answer(code):
    return fenced(code.replace("  # my own note", ""))


def test_a_thousand_lines_are_repaired_within_4096_tokens(assignment):
    filler = [f"def other{i}(x):\n    y = x * {i}\n    return y + 1\n\n" for i in range(250)]
    before, after = TOTAL + "".join(filler[:170]), "\n" + "".join(filler[170:])

    def fix_if_shown(text):
        return answer(FIXED) if "total(values) * 2" in text else "I see no fault."

    with ScriptedServer(fix_if_shown, context_tokens=4096) as server:
        record = repair(before + FAULTY + after, assignment, by_model(server))
    assert (before + FAULTY + after).count("\n") > 1000
    assert (record.repaired_source, record.origin) == (before + FIXED + after, "model")


def test_what_a_closer_answer_still_fails_goes_into_the_next_prompt(assignment):
    def step_by_step(text):
        if "SyntaxError" in text:
            return answer(FAULTY)
        if "mean([1, 2, 6]) should return 3, but it returns 9" in text:
            return answer(FIXED)
        return answer(FAULTY.replace(" * 2", ""))

    with ScriptedServer(step_by_step) as server:
        record = repair(TOTAL + FAULTY.replace(":", ""), assignment, by_model(server))
    assert record.repaired_source == TOTAL + FIXED
    assert record.to_json()["model_tokens"] > 50 * len(server.requests)


def test_a_refusing_server_is_an_error_and_not_a_verdict(assignment):
    with ScriptedServer(quirk=lambda body: refusal(401, "no key")) as server:
        record = repair(TOTAL + FAULTY, assignment, by_model(server))
    assert record.status == "error" and "401" in record.error


def test_a_model_that_only_copies_the_fault_is_at_last_shown_none_of_it(assignment):
    def parrot(text):
        return answer(FAULTY if " * 2" in text else TOTAL + FIXED)

    with ScriptedServer(parrot) as server:
        record = repair(TOTAL + FAULTY, assignment, by_model(server))
    assert record.repaired_source == TOTAL + FIXED


def test_the_right_line_is_taken_from_a_wrong_answer(assignment):
    half_right = TOTAL.replace("sum", "max") + FIXED
    with ScriptedServer(lambda text: answer(half_right)) as server:
        record = repair(TOTAL + FAULTY, assignment, by_model(server))
    assert (record.repaired_source, record.origin) == (TOTAL + FIXED, "model")
