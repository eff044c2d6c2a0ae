"""`repair diagnose` and `repair hint`, as real processes."""

import json
import subprocess
import sys
from typing import get_args

import pytest
from scripted import ScriptedServer

from repairer.core.record import Label

READ = "n = int(input())\n"
PROGRAMS = {
    "none": READ + "print(n * 2)\n",
    "logic": READ + "print(n * 3)\n",
    "syntax": READ + "print(n * 2\n",
    "name": READ + "print(m * 2)\n",
    "type": "n = input()\nprint(n * 4 // 2)\n",
    "indentation": READ + "  print(n * 2)\n",
    "unbound_local": READ + "def f(k):\n    m += k\n    return m * 2\nprint(f(n))\n",
    "key": READ + "print({0: n * 2}[1])\n",
    "index": READ + "print([n * 2][1])\n",
    "eof": READ + "input()\nprint(n * 2)\n",
    "recursion": READ + "def f(k):\n    return 0 if k == 0 else 2 + f(k + 1)\nprint(f(n))\n",
    "value": READ + "print(n * int('2.0'))\n",
    "tab": READ + "if n:\n        n *= 2\n\tprint(n)\n",
    "other": READ + "print(n * 2 // 0)\n",
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "tests").mkdir()
    for name, number in (("a", 3), ("b", 5), ("hidden_c", 41)):
        (tmp_path / "tests" / f"{name}.in").write_text(f"{number}\n")
        (tmp_path / "tests" / f"{name}.out").write_text(f"{2 * number}\n")

    def command(name, source, *options):
        (tmp_path / "student.py").write_text(source)
        arguments = [sys.executable, "-m", "repairer", name, "student.py", *options]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return command


@pytest.mark.parametrize("label", get_args(Label))
def test_every_label(run, label):
    done = run("diagnose", PROGRAMS[label], "--tests", "tests", "--effort", "quick", "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, list(record)) == (0, ["format_version", "submission", "diagnosis"])
    assert record["diagnosis"]["label"] == label
    assert record["diagnosis"]["labels"] == ([] if label == "none" else [label])


def test_diagnose_shows_every_error_and_mistake(run):
    shown = run("diagnose", "value = int(input()\nprint(valeu * 3)\n", "--tests", "tests").stdout
    heads = [line.partition(" (")[0] for line in shown.splitlines() if line.startswith("student")]
    assert heads == [
        f"student.py, line {n}: {x} error" for n, x in [(1, "syntax"), (2, "name"), (2, "logic")]
    ]
    assert "line 2: misspelt_name (variables)" in shown


def test_diagnose_without_tests_runs_nothing(run, tmp_path):
    done = run("diagnose", f"open({str(tmp_path / 'ran')!r}, 'w')\nprint(m)\n")
    assert "line 2: name error" in done.stdout
    assert not (tmp_path / "ran").exists()


def test_hint_json_stops_at_the_level_asked_for(run):
    done = run("hint", PROGRAMS["logic"], "--tests", "tests", "--level", "1", "--json")
    record = json.loads(done.stdout)
    assert list(record) == ["format_version", "submission", "diagnosis", "hints"]
    assert [(list(hint), hint["level"]) for hint in record["hints"]] == [(["level", "text"], 1)]
    assert record["diagnosis"]["mistakes"] == record["diagnosis"]["errors"] == []
    assert (done.returncode, "* 2" in done.stdout + done.stderr) == (0, False)


def test_hints_keep_the_students_text_as_text(run):
    shown = run("hint", READ + "print(n * 3, end='\x1b[2J'[:0])\n", "--tests", "tests").stdout
    assert "Hint 3" in shown and "\\x1b[2J" in shown and "\x1b" not in shown


def test_hint_asks_a_server_and_exports_its_work(run, tmp_path):
    marks = dict.fromkeys(
        ["relevance", "depth", "concept_accuracy", "non_disclosure", "clarity"], 4
    )
    reply = json.dumps({"questions": ["What is doubling?", "Is that what you do?"], **marks})
    with ScriptedServer([reply]) as server:
        options = ("--base-url", server.url, "--proposers", "mutation", "--export", "work.jsonl")
        done = run("hint", PROGRAMS["logic"], "--tests", "tests", *options)
    assert "What is doubling? Is that what you do?" in done.stdout
    assert [body["response_format"]["type"] for body in server.requests] == ["json_schema"] * 3
    assert json.loads((tmp_path / "work.jsonl").read_text())["score"] == 4


def test_an_export_of_unknown_format_is_refused_in_one_line(run):
    done = run("hint", PROGRAMS["logic"], "--tests", "tests", "--export", "work.pdf")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "repair: work.pdf: must end in one of .jsonl, .csv, .md\n"
