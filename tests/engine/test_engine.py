import sys
from pathlib import Path

import pytest
from repairing import repaired

import repairer
from repairer import InputError, Options, load_assignment, repair
from repairer.core.errors import SandboxError
from repairer.engine.engine import Engine
from repairer.sandbox import Isolation, Sandbox
from repairer.submissions import limits
from repairer.submissions.reading import read_submission
from repairer.submissions.submission import Submission

EXAMPLES = Path(__file__).parents[2] / "assignments"
QUICK = Options(effort="quick")
DOUBLE = [("3\n", "6\n"), ("5\n", "10\n")]


def test_every_public_name_exists():
    assert [getattr(repairer, name).__name__ for name in repairer.__all__] == repairer.__all__


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.iterdir()))
def test_every_sample_submission_is_repaired(name):
    assignment = load_assignment(EXAMPLES / name)
    with Engine(assignment, QUICK) as engine:
        paths = sorted((EXAMPLES / name / "submissions").glob("[a-z]*"))
        works = (read_submission(path, assignment=assignment) for path in paths)
        statuses = [engine.repair(work).status for work in works]
    assert statuses == ["repaired", "repaired"]


def test_a_record_does_not_depend_on_earlier_submissions():
    assignment = load_assignment(tests=EXAMPLES.parent / "testsuites" / "countdown")
    source = (EXAMPLES / "countdown" / "submissions" / "dev.py").read_text(encoding="utf-8")
    vandal = "import builtins\nbuiltins.range = None\nprint(1\n"
    options = Options(proposers=("syntax",))
    with Engine(assignment, options) as engine:
        engine.repair(Submission.from_text("vandal.py", vandal))
        second = engine.repair(Submission.from_text("student.py", source))

    assert second.status == "repaired"
    assert second == repair(source, assignment, options)


def test_a_program_that_only_fits_the_tests_is_exposed():
    source = "def count_vowels(text):\n    return sum(c in 'aeiouAOUI' for c in text)\n"

    record = repair(source, load_assignment(EXAMPLES / "count-vowels"))

    assert (record.status, record.agrees_with_reference) == ("already_correct", False)
    assert "E" in record.counterexample.input


def test_a_program_nested_up_to_the_limit_is_repaired():
    source = (EXAMPLES / "countdown" / "reference.py").read_text().replace("off!", "off")
    source += "unused = " + "~" * (limits.NESTING - 5) + "1\n"
    assert repair(source, load_assignment(EXAMPLES / "countdown"), QUICK).status == "repaired"


def test_a_missing_package_may_be_the_interpreters_fault():
    options = Options(proposers=("syntax",))
    record = repair("import courselib\n", load_assignment(EXAMPLES / "countdown"), options)
    assert record.warnings == (
        "No module named 'courselib'. If the course has it, give --python PATH",
    )


def test_the_students_own_package_under_a_wrong_path_is_no_missing_library(tmp_path):
    test = "from shop.till import total\ndef test_it():\n    assert total() == 2\n"
    (tmp_path / "test_it.py").write_text(test)
    files = {
        "shop/till.py": "from stock.prices import TEA\ndef total():\n    return TEA\n",
        "shop/stock/prices.py": "TEA = 2\n",
    }
    record = repair(files, load_assignment(tests=tmp_path), Options(proposers=("syntax",)))
    assert record.status == "not_repaired"  # pytest does not look inside `shop` for it
    assert "No module named 'stock'" in record.diagnosis.message
    assert record.warnings == ()


def test_a_test_that_cannot_run_is_not_the_students_fault(tmp_path):
    (tmp_path / "test_it.py").write_text("import student\ndef test_it(typo):\n    student.f()\n")
    with pytest.raises(InputError, match=r"test_it.*fixture"):
        repair("def f(): pass\n", load_assignment(tests=tmp_path))


@pytest.mark.parametrize(
    "source",
    [
        "n = int(input()); print(n * 3)\n",
        "match int(input()):\n    case n:\n        print(n * 3)\n",
    ],
)
def test_a_fault_after_a_semicolon_or_under_a_case_is_repaired_and_named(source):
    record = repaired(source, DOUBLE)

    assert (record.repaired_source, record.warnings) == (source.replace("3", "2"), ())
    assert [mistake.line for mistake in record.diagnosis.mistakes] == [source.count("\n")]


def test_a_fault_in_naming_mistakes_does_not_cost_the_patch(monkeypatch):
    monkeypatch.delenv("REPAIR_STRICT")
    monkeypatch.setattr("repairer.engine.explainer.investigate", lambda *given, **options: [][0])

    record = repaired("print(int(input()) * 3)\n", DOUBLE)

    assert (record.status, record.edit_distance, record.diagnosis.label) == ("repaired", 1, "logic")
    assert ["mistakes was left out: internal Index" in line for line in record.warnings] == [True]


def test_a_broken_sandbox_is_not_the_students_fault(monkeypatch):
    def fail(*arguments, **options):
        raise SandboxError("the sandbox died")

    monkeypatch.setattr(Sandbox, "screen", fail)

    record = repair("print(1)\n", load_assignment(EXAMPLES / "countdown"))

    assert (record.status, record.error, record.diagnosis) == ("error", "the sandbox died", None)


def test_missing_isolation_is_mentioned_once_or_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("REPAIR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(Sandbox, "isolation", Isolation())
    assignment = load_assignment(EXAMPLES / "countdown")

    with Engine(assignment) as engine:
        first, second = engine.isolation_note(), engine.isolation_note()
    record = repair("print(1)\n", assignment, Options(require_isolation=True))

    assert Isolation().lacking in first
    assert second is None
    assert (record.status, record.error) == ("error", Isolation().lacking)


def test_windows_is_pointed_to_wsl(monkeypatch):
    assignment = load_assignment(EXAMPLES / "countdown")
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match="WSL"):
        repair("print(1)\n", assignment)


@pytest.mark.parametrize("check", ["student.f(1) == 1", "student.f(len('a')) == 1"])
def test_input_that_no_test_types_is_explained_under_either_runner(tmp_path, check):
    (tmp_path / "test_it.py").write_text(f"import student\ndef test_it():\n    assert {check}\n")
    source = "def f(n):\n    input('Ready? ')\n    return n\n"

    record = repair(source, load_assignment(tests=tmp_path), Options(proposers=("syntax",)))

    assert (record.diagnosis.label, record.diagnosis.line) == ("eof", 2)
    assert "the tests type nothing" in record.diagnosis.message
