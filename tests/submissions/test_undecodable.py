"""A file that Python cannot decode is never correct, and is repaired all the same."""

import subprocess
import sys

import pytest
from batching import write

import repairer
from repairer.submissions.reading import read_submission

RIGHT = "def accents(count):\n    return '\xe9' * count\n"
TESTS = "from hw import accents\ndef test_two():\n    assert len(accents(2)) == 2\n"
QUICK = repairer.Options(effort="quick")


@pytest.fixture
def assignment(tmp_path):
    return repairer.load_assignment(tests=write(tmp_path / "tests", {"test_hw.py": TESTS}))


@pytest.mark.parametrize(
    ("saved", "labels"),
    [
        (RIGHT.encode("cp1252"), ("syntax",)),
        (b"# coding: ascii\n" + RIGHT.encode(), ("syntax",)),
        (RIGHT.replace("* count", "* cuont").encode("utf-16"), ("syntax", "name")),
    ],
)
def test_the_repair_is_a_file_that_python_runs(tmp_path, assignment, saved, labels):
    path = write(tmp_path, {"hw.py": saved}) / "hw.py"
    record = repairer.repair(path, assignment, QUICK)
    assert (record.status, record.diagnosis.labels) == ("repaired", labels)
    assert record.tests == repairer.TestCounts(1, 0, 1)
    path.write_bytes(read_submission(path).with_patch(record).to_bytes())
    subprocess.run([sys.executable, path], check=True)
    assert path.read_text("utf-8").endswith(RIGHT)


def test_the_file_of_a_project_is_named(assignment):
    files = {"hw.py": "from words import accents\n", "words.py": RIGHT.encode("cp1252")}
    assert repairer.repair(files, assignment, QUICK).files == {"words.py": RIGHT}
    [hint] = repairer.hint(files, assignment, QUICK)
    assert hint.text.startswith("words.py: ")
    assert "Save it as UTF-8" in hint.text


def test_stray_bytes_in_a_comment_are_judged_as_python_does(tmp_path, assignment):
    saved = b"# Jos\xe9\n" + RIGHT.replace("\xe9", "e").encode()
    path = write(tmp_path, {"hw.py": saved}) / "hw.py"
    imported = subprocess.run([sys.executable, "-Bc", "import hw"], cwd=tmp_path).returncode == 0
    assert (repairer.repair(path, assignment, QUICK).status == "already_correct") == imported
