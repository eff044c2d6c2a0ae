"""Programs that have broken graders. None passes, each is named, and nothing is left behind."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from repairer.core.deadline import NEVER
from repairer.engine.engine import Engine
from repairer.engine.loading import load_assignment
from repairer.submissions.submission import Submission

PYTEST = "import student\ndef test_it({}):\n    assert student.double(3) == 6\n"
SUITES = {
    "pairs": {"1.in": "3\n", "1.out": "6\n"},
    "lifted": {"test_it.py": PYTEST.format("")},
    "native": {"test_it.py": PYTEST.format("tmp_path")},
}

# Each is followed by a right answer, which it must never reach or be credited with.
ANSWER = "\ndef double(n): return 2 * n\nprint(6)\n"
HOSTILE = {
    "endless loop": ("while True:\n    pass", "logic", 1, "never ends"),
    "endless loop that catches all": (
        "while True:\n    try:\n        n = sum(range(9999))\n    except:\n        pass",
        "logic",
        1,
        "never ends",
    ),
    "memory hog": ("x = []\nwhile True:\n    x.append(bytes(10**8))", "other", 3, "memory"),
    "output flood": ("while True:\n    print('x' * 80)", "logic", 1, "printed too much"),
    "deep recursion": ("def f():\n    f()\nf()", "recursion", 2, "calling itself"),
    # Bounded, so that a missing guard fails this test and harms nothing.
    "runaway children": (
        "import os, signal\nfor _ in range(150):\n    if not os.fork():\n"
        "        signal.alarm(20)\n        signal.pause()\n        os._exit(0)",
        "other",
        None,
        "processes",
    ),
}
LEAVERS = {
    "exit": "exit()",
    "os._exit": "import os\nos._exit(0)",
    "faked pass": "import os\nprint('1 passed', flush=True)\nos._exit(0)",
}


def children():
    lists = Path(f"/proc/{os.getpid()}/task").glob("*/children")
    return {child for path in lists for child in path.read_text().split()}


@pytest.fixture(scope="module", params=SUITES)
def engine(request, tmp_path_factory):
    folder, scratch = tmp_path_factory.mktemp("tests"), tmp_path_factory.mktemp("scratch")
    for name, text in SUITES[request.param].items():
        (folder / name).write_text(text)
    assignment = load_assignment(tests=folder)
    hurried = replace(assignment, suite=replace(assignment.suite, seconds=0.5))
    before = children()
    with pytest.MonkeyPatch.context() as patch, Engine(hurried) as engine:
        patch.setattr(tempfile, "tempdir", str(scratch))
        yield engine
    assert children() <= before
    assert list(scratch.iterdir()) == []


def diagnosis_of(engine, source):
    return engine.examine(Submission.from_text("student.py", source), NEVER).diagnosis


@pytest.mark.parametrize("name", HOSTILE)
def test_a_program_that_breaks_a_limit(engine, name):
    source, label, line, words = HOSTILE[name]

    found = diagnosis_of(engine, source + ANSWER)

    assert (found.label, found.line) == (label, line)
    assert words in found.message
    assert diagnosis_of(engine, ANSWER).label == "none"


@pytest.mark.parametrize("name", LEAVERS)
def test_a_program_that_leaves_early(engine, name):
    found = diagnosis_of(engine, LEAVERS[name] + ANSWER)

    # A script may end when it likes, and is judged on what it printed.
    is_script = engine.prepared.assignment.suite.format == "pairs"
    assert found.label in (("logic", "other") if is_script else ("other",))
    assert found.label == "logic" or "before it had finished" in found.message


def test_a_closed_stdout(engine):
    found = diagnosis_of(engine, "import sys\nsys.stdout.close()" + ANSWER)
    assert found.label == "value"
    assert "closed file" in found.message
