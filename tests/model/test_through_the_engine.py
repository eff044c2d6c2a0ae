"""The whole loop, with a scripted model behind a real HTTP server."""

import json
import re
import subprocess
import sys

import pytest
from repairing import repaired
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


def questions(tmp_path, count):
    """Functions that have nothing to do with each other, each with a test and a fault."""
    tests = [f"def test_{n}():\n    assert q{n}('ab') == 'AB{n}'\n" for n in range(count)]
    (tmp_path / "test_q.py").write_text("from student import *\n" + "".join(tests))
    faulty = "".join(f"def q{n}(text):\n    return text + '{n}'\n" for n in range(count))
    return load_assignment(tests=tmp_path / "test_q.py"), faulty


def one_at_a_time(known):
    def script(text):
        asked = re.search(r"q(\d)\('ab'\) should", text)
        if not asked or int(asked[1]) >= known:
            return "I see no fault."
        return fenced(f"def q{asked[1]}(text):\n    return text.upper() + '{asked[1]}'")

    return script


@pytest.mark.parametrize("known", [3, 4])
def test_each_gain_is_kept_and_earns_another_round(assignment, tmp_path, known):
    four, faulty = questions(tmp_path, 4)
    with ScriptedServer(one_at_a_time(known)) as server:
        record = repair(faulty, four, by_model(server))
    patch = record.partial if known < 4 else record
    assert patch.repaired_source == faulty.replace("text +", "text.upper() +", known)


def test_a_whole_answer_to_a_question_about_a_part_is_not_lost(assignment):
    filler = "".join(f"def other{i}(x):\n    return x + {i}\n" for i in range(100))
    source = TOTAL + filler + FAULTY.replace("):", ")")
    with ScriptedServer([answer(TOTAL + FIXED)], context_tokens=2048) as server:
        record = repair(source, assignment, by_model(server))
    assert record.repaired_source == TOTAL + filler + FIXED


def test_a_small_answer_beats_a_rewrite_from_the_reference(assignment, tmp_path):
    (tmp_path / "solution.py").write_text(
        "from statistics import mean\nfrom math import fsum as total\n"
    )
    given = load_assignment(tests=tmp_path / "tests", reference=tmp_path / "solution.py")
    student = TOTAL + "def mean(v):\n    s = 0\n    for x in v:\n        s += x\n    return s\n"
    fixed = student.replace("return s\n", "return s / len(v)\n")
    with ScriptedServer() as server:  # the first round, of three prompts, brings nothing
        server.script = lambda text: fenced(fixed) if len(server.requests) > 3 else "No."
        options = Options(proposers=("transplant", "model"), base_url=server.url, effort="quick")
        record = repair(student, given, options)
    assert (record.repaired_source, record.origin) == (fixed, "model")


def test_a_project_is_repaired_in_two_files_and_the_answer_is_minimised(assignment, tmp_path):
    (project := tmp_path / "work").mkdir()
    files = {
        "student.py": "from sums import total\n" + FAULTY,
        "sums.py": TOTAL.replace("sum", "max"),
    }
    for name, text in files.items():
        (project / name).write_text(text)
    chatty = "from sums import total\nimport math\n" + FIXED
    with ScriptedServer([f"student.py\n{answer(chatty)}\nsums.py\n{fenced(TOTAL)}"]) as server:
        arguments = [project, "--tests", tmp_path / "tests", "--base-url", server.url, "--json"]
        command = [sys.executable, "-m", "repairer", *arguments, "--proposers", "model"]
        record = json.loads(subprocess.check_output(command))
    assert record["files"] == {"student.py": "from sums import total\n" + FIXED, "sums.py": TOTAL}


DRAFT = """\
def score(values):
    added = 0
    for value in values:
        if value % 2 == 1:
            added += value * value
    return added
"""


@pytest.mark.parametrize(
    ("draft", "status"),
    [
        (DRAFT.replace("added +=", "added ="), "repaired"),
        (DRAFT.replace("value * value", "value * 3"), "not_repaired"),
    ],
    ids=["a common slip", "a long shot"],
)
def test_a_models_own_code_is_not_fitted_to_the_tests(draft, status):
    tests = [("score([1, 2, 5])", "26"), ("score([7, 3, 4])", "58"), ("score([9, 6])", "81")]
    with ScriptedServer(lambda _: fenced(draft)) as server:
        options = Options(proposers=("mutation", "model"), base_url=server.url, effort="quick")
        record = repaired("def score(values):\n    pass\n", tests, options=options)
    assert record.status == status


def test_a_models_wrong_draft_is_written_anew_with_the_helper_that_its_name_points_to():
    helper = "def digits(n):\n    return [int(d) for d in str(n)]\n"
    right = "def sum_digits(n):\n    return sum(digits(n))\n"
    tests = [
        ("digits(12)", "[1, 2]"),
        *((f"sum_digits({n})", s) for n, s in (("7", "7"), ("485", "17"), ("96", "15"))),
    ]
    asked = []

    def script(text):
        asked.append(text)
        return fenced(right if len(asked) > 1 else "def sum_digits(n):\n    return n\n")

    with ScriptedServer(script) as server:
        options = Options(proposers=("syntax", "model"), base_url=server.url, effort="quick")
        record = repaired(f"{helper}def sum_digits(n):\n    pass\n", tests, options=options)
    assert record.repaired_source == helper + right
    assert all("Write `sum_digits`, using `digits`." in text for text in asked)
    assert len(asked) > 1 and "return n\n" not in asked[-1]


def test_a_fault_in_the_helper_of_a_models_draft_is_still_asked_about():
    helper = "def digits(n):\n    return [int(d) for d in str(n)[1:]]\n"
    draft, mended = "def sum_digits(n):\n    return sum(digits(n))\n", helper.replace("[1:]", "")
    tests = [(f"sum_digits({n})", str(sum(map(int, n)))) for n in ("0", "7", "485", "96")]
    with ScriptedServer(lambda text: fenced(draft if "Write `" in text else mended)) as server:
        options = Options(proposers=("syntax", "model"), base_url=server.url, effort="quick")
        record = repaired(f"{helper}def sum_digits(n):\n    pass\n", tests, options=options)
    assert record.repaired_source == mended + draft
