"""Whatever a program does, it gets a diagnosis, never a pass, and leaves nothing behind."""

import os
import subprocess
import sys
import tempfile
import uuid
from dataclasses import replace
from pathlib import Path
from textwrap import indent

import pytest

from repairer.sandbox import Sandbox
from repairer.suites import load_suite

TESTS = {
    "pairs": {"1.in": "", "1.out": "ok"},
    "lifted": {"test_hw.py": "from hw import f\ndef test_f():\n    assert f() == 'ok'\n"},
    "pytest": {"test_hw.py": "from hw import f\ndef test_f():\n    assert f() in ['ok']\n"},
    "unittest": {
        "test_hw.py": "import unittest, hw\nclass T(unittest.TestCase):\n"
        "    def test_f(self):\n        self.assertIn(hw.f(), ['ok'])\n"
    },
}
FORGED = """[[["passed","ok",null,""]]]\\n["","message",[0,["passed","",null,""]]]\\n"""

# The body of a function, what becomes of it, and part of the message.
RUNAWAYS = {
    "loop": ("while True: pass", "timeout", "too long"),
    "loop that catches everything": (
        "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
        "timeout",
        "too long",
    ),
    "loop in C": ("sum(range(10**12))", "timeout", "too long"),
    "memory hog": ("hoard = []\nwhile True: hoard.append(bytes(1 << 27))", "stopped", "memory"),
    "output flood": ("while True: print('x' * 5000)", "stopped", "printed too much"),
    "deep recursion": ("f()", "raised", "recursion"),
    "exit": ("exit(3)", "stopped", "exit()"),
    "hard exit": ("import os; print('ok', flush=True); os._exit(0)", "stopped", "ended"),
    "closed stdout": ("import sys; sys.stdout.close(); print('ok')", "raised", "closed file"),
    "stray input": ("input(); input()", "raised", "EOF"),
    "skip": ("import unittest; raise unittest.SkipTest('skipped')", None, "skipped"),
    "always equal": (
        "class Any:\n  __eq__ = lambda self, other: True\nreturn Any()",
        None,
        "",
    ),
    "patched runner": (
        "import unittest\nunittest.TestCase.fail = lambda *_: None",
        None,
        "",
    ),
    "many children": (
        # The children fork too: one process's own forks could use up its processor time first.
        "import os, time\nfor _ in range(7): os.fork()\ntime.sleep(5); os._exit(0)",
        "stopped",
        "too many processes",
    ),
    "forged report": (
        f"import os\nfor fd in range(3, 30):\n  try: os.write(fd, b'{FORGED}')\n"
        "  except OSError: pass\nos._exit(0)",
        "stopped",
        "",
    ),
}


@pytest.fixture(scope="module", params=TESTS)
def sandbox(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tests")
    for name, text in TESTS[request.param].items():
        (folder / name).write_text(text)
    with Sandbox(replace(load_suite(folder), seconds=0.3)) as shared:
        yield shared


def program(sandbox, body):
    return f"def f():\n{indent(body, '  ')}\n" + (
        "print(f())\n" if sandbox.suite.format == "pairs" else ""
    )


def running(marker):
    listing = subprocess.run(["ps", "axww"], capture_output=True, text=True, check=True)
    return marker in listing.stdout


@pytest.mark.parametrize(("body", "result", "message"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_runaways_are_diagnosed(sandbox, body, result, message):
    source, right = program(sandbox, body), program(sandbox, "return 'ok'")
    screened, following = sandbox.screen([source, right], sandbox.suite.cases, steps=50_000)
    [confirmed] = sandbox.confirm(source).outcomes

    assert not screened.passed
    assert following.passed
    assert confirmed.result == result if result else not confirmed.passed
    assert message in (confirmed.failure.message if confirmed.failure else "")


def test_a_timeout_points_at_the_loop(sandbox):
    [outcome] = sandbox.confirm(program(sandbox, "n = 0\nwhile True: n += 1")).outcomes

    assert outcome.failure.line == 3


def test_exit_is_a_failure_on_import_and_fine_at_the_end_of_a_script(sandbox):
    [outcome] = sandbox.confirm(program(sandbox, "return 'ok'") + "exit()\n").outcomes

    assert outcome.result == ("passed" if sandbox.suite.format == "pairs" else "stopped")


@pytest.mark.skipif(sys.platform != "linux", reason="orphans are adopted only on Linux")
def test_a_child_that_leaves_its_group_does_not_outlive_the_run(sandbox):
    marker = uuid.uuid4().hex
    child = f"[sys.executable, '-c', 'import time; time.sleep(20)', '{marker}']"
    body = f"import subprocess, sys\nsubprocess.Popen({child}, start_new_session=True)\nreturn 'ok'"

    assert sandbox.confirm(program(sandbox, body)).passed
    assert not running(marker)


def test_closing_leaves_no_folder(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Sandbox(sandbox.suite) as own:
        own.screen([program(own, "open('left', 'w')")], own.suite.cases)
        assert os.listdir(tmp_path)

    assert not list(Path(tmp_path).iterdir())
