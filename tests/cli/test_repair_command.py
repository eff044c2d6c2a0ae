import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import click
import pytest

ROOT = Path(__file__).parents[2]
RIGHT = "n = int(input())\nprint(n * 2)\n"
NO_BRACKET = "n = int(input()\nprint(n * 2)\n"
WRONG = "n = int(input())\nprint(n * 3)\n"
STUDENT = ("student.py", "--tests", "tests")


def test_the_record_of_a_repair(course):
    course.write({"student.py": NO_BRACKET})

    code, record = course.record(*STUDENT)

    assert (code, record["format_version"], record["status"]) == (0, 1, "repaired")
    assert (record["repaired_source"], record["edit_distance"]) == (RIGHT, 1)
    assert record["tests"] == {"total": 3, "passed_before": 0, "passed_after": 3}
    assert (record["diagnosis"]["label"], record["diagnosis"]["line"]) == ("syntax", 1)
    assert (course.folder / "student.py").read_text() == NO_BRACKET


def test_every_option_and_field_is_in_the_reference(course):
    manual = (ROOT / "docs" / "reference.md").read_text()
    course.write({"student.py": RIGHT})
    _, record = course.record(*STUDENT)
    _, checkup = course.record("check", "--tests", "tests", "--reference", "student.py")
    options = re.findall(r"--[a-z-]+", course.run("--help").stdout)

    names = [*record, *record["tests"], *record["diagnosis"], *checkup, *options]

    assert [name for name in names if f"`{name}" not in manual] == []


def test_output_keeps_the_mark_and_line_ends_of_a_windows_file(course):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    course.write({"random.py": saved("import random\n" + NO_BRACKET)})

    done = course.run("random.py", "--tests", "tests", "--output", "random.py")

    assert done.returncode == 0
    assert (course.folder / "random.py").read_bytes() == saved("import random\n" + RIGHT)


def test_a_notebook_is_reported_by_cell_and_written_back(course):
    def saved(*sources):
        cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
        return json.dumps({"cells": cells, "nbformat": 4}, indent=1)

    first = "%matplotlib inline\nn = int(input())"
    course.write({"hw.ipynb": saved(first, "# double\nprint(n * 2")})

    done = course.run("hw.ipynb", "--tests", "tests", "--output", "fixed.ipynb")

    assert "hw.ipynb, cell 2, line 2: syntax error" in done.stdout
    assert (course.folder / "fixed.ipynb").read_text() == saved(first, "# double\nprint(n * 2)")


def test_a_submission_runs_with_its_helper_module(course):
    course.write({"student.py": "import mine\nprint(mine.twice(int(input())))\n"})
    course.write({"mine.py": "def twice(n):\n    return 2 * n\n"})
    assert course.record(*STUDENT)[1]["status"] == "already_correct"


def test_student_code_runs_under_the_courses_interpreter(course):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", course.folder / "env"])
    (packages,) = course.folder.glob("env/lib/*/site-packages")
    (packages / "courselib.py").write_text("TWO = 2\n")
    course.write({"student.py": "from courselib import TWO\nprint(int(input()) * TWO\n"})

    assert course.record(*STUDENT, "--python", "env/bin/python")[1]["status"] == "repaired"


def test_no_repair_says_what_was_tried_and_what_would_help(course):
    course.write({"student.py": "print(3)\n", "tests/5.out": "ten\n"})

    done = course.run(
        *STUDENT, "--proposers", "mutation", "--effort", "quick", "--output", "fixed.py"
    )

    assert done.returncode == 1
    assert "With the input '1', the output is '3', and should be '2'." in done.stdout
    assert "candidates (mutation)" in done.stdout
    assert "--reference FILE" in done.stdout
    assert not (course.folder / "fixed.py").exists()


def test_changed_tokens_are_marked_and_control_characters_escaped(course, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    course.write({"student.py": "# \x1b[2J \x9b \u202e\n" + NO_BRACKET})

    shown = course.run(*STUDENT).stdout

    assert click.style(")", fg="green", reverse=True) in shown
    assert r"# \x1b[2J \x9b \u202e" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("gone.py", "--tests", "tests"), "gone.py: no such file"),
        (("student.py",), "--tests"),
        (("student.py", "--tests", "notes"), "notes"),
        ((*STUDENT, "--peers", "gone"), "gone: no such folder"),
        ((*STUDENT, "--python", "gone"), "gone"),
        ((*STUDENT, "--effort", "huge"), "--effort"),
        ((*STUDENT, "--time-limit", "nan"), "--time-limit"),
        ((*STUDENT, "--proposers", "model"), "--model"),
        ((*STUDENT, "--output", "gone/fixed.py"), "folder does not exist"),
        ((*STUDENT, "--reference", "student.py"), "the reference fails 3 of 3 tests"),
    ],
)
def test_bad_input_gets_one_line(course, arguments, cause):
    course.write({"student.py": WRONG, "notes/readme.md": "no tests here"})

    done = course.run(*arguments)

    assert (done.returncode, done.stdout) == (2, "")
    (line,) = [line for line in done.stderr.splitlines() if "--require-isolation" not in line]
    assert cause in line


def test_bad_input_is_a_record_too(course):
    code, record = course.record("gone.py", "--tests", "tests")
    assert (code, record["status"]) == (2, "error")
    assert record["error"].startswith("gone.py")


def test_a_dead_server_is_an_error_and_not_a_verdict(course):
    course.write({"student.py": WRONG})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        code, record = course.record(*STUDENT, "--proposers", "model", "--base-url", url)

    assert (code, record["status"], record["diagnosis"]["label"]) == (3, "error", "logic")


def test_the_time_limit_ends_the_run_and_says_so(course):
    course.write({"student.py": "x = 9 ** 9 ** 9\n"})
    code, record = course.record(*STUDENT, "--time-limit", "0.5")
    assert (code, record["status"], record["deadline_hit"]) == (1, "not_repaired", True)


def test_a_correct_program_loads_nothing_heavy(course):
    course.write({"student.py": RIGHT})
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from repairer.cli import main; main()"
    )
    course.command = (sys.executable, "-c", script)

    loaded = set(course.run(*STUDENT).stdout.split())

    assert "repairer.engine.engine" in loaded
    assert not loaded & {"hypothesis", "libcst", "openai", "pytest", "repairer.llm"}


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return children + [deeper for child in children for deeper in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    for _ in range(1000):
        try:
            if found := condition():
                return found
        except OSError:  # a process ended while we looked at it
            pass
        time.sleep(0.02)
    return None


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_process_or_file(course, number):
    course.write({"student.py": "x = 9 ** 9 ** 9\n"})
    scratch = course.folder / "tmp"
    scratch.mkdir()
    with subprocess.Popen(
        [*course.command, *STUDENT],
        cwd=course.folder,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        started = wait_for(lambda: len(found := descendants(process.pid)) > 1 and found)
        process.send_signal(number)
        complaint = process.communicate()[1]

    assert (process.returncode, complaint.splitlines()[-1]) == (128 + number, "repair: interrupted")
    assert wait_for(lambda: not any(map(is_running, started)))
    assert list(scratch.iterdir()) == []
