"""On suites made from random parts, every test ends for us as it does under pytest."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import indent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sandboxing import opened, write

RIGHT = "def add(x, seen=None):\n    seen = [] if seen is None else seen\n    seen.append(x)\n    return sum(seen)\n"  # noqa: E501
PROGRAMS = [
    RIGHT,
    RIGHT.replace("seen=None", "seen=[]"),
    RIGHT.replace("sum(seen)", "min(sum(seen), 2)"),
    RIGHT.replace("sum(seen)", "sum(seen) * (x - 2) // (x - 2)"),
    "total = 0\ndef add(x):\n    global total\n    total += x\n    return total\n",
]
IMPORTS = [
    ("import hw", "hw.add"),
    ("from hw import add", "add"),
    ("from hw import *", "add"),
    ("from kit import plus", "plus"),
    ("", "__import__('hw').add"),
]
MARKS = [
    "",
    "",
    "skip",
    "skipif(sys.maxsize > 1, reason='')",
    "skipif(sys.maxsize < 1, reason='')",
    "skipif('sys.maxsize < 1')",
    "xfail",
    "xfail(strict=True)",
    "xfail(sys.maxsize < 1, reason='')",
    "xfail(raises=ZeroDivisionError)",
    "usefixtures('log')",
]
# What goes before the function, its arguments, and the value that it adds.
INPUTS = [
    ("", "", "1"),
    ("", "", "3"),
    ("@pytest.mark.parametrize('x', [1, 2, 2, 3])", "x", "x"),
    ("@pytest.mark.parametrize('x', [1, pytest.param(3, marks=pytest.mark.skip)])", "x", "x"),
    ("@pytest.mark.parametrize('x', [0, 2])\n@pytest.mark.parametrize('y', [0, 1])", "x, y", "x+y"),
    ("@pytest.mark.parametrize('doubled', [1, 2], indirect=True)", "doubled", "doubled"),
    ("@pytest.mark.parametrize('x', [0, 1])", "varied, x", "varied + x"),
    ("", "log", "len(log)"),
    ("", "wide", "wide"),
    ("", "", "len(SHARED)"),
]
BODIES = [
    "assert {add}({x}) == {x}",
    "SHARED.append(0)\nassert {add}({x}) == {x}",
    "assert {add}({x}) >= {x} and {add}(0) == 0",
    "with pytest.raises(TypeError):\n    {add}(str({x}))",
    "if {x} == 3: pytest.skip('not now')\nassert {add}({x}) == {x}",
]
CONFTEST = """
import pytest
@pytest.fixture(scope="module")
def log():
    return []
@pytest.fixture
def doubled(request):
    return 2 * request.param
@pytest.fixture(params=[1, 2])
def varied(request, log):
    yield request.param
    log.append(0)
@pytest.fixture(scope="module", params=[1, 3])
def wide(request):
    return request.param
"""
REPORTER = """
def pytest_runtest_logreport(report):
    if report.failed:
        print("\\nfailed:", report.nodeid)
"""

parts = st.tuples(*map(st.sampled_from, (MARKS, INPUTS, BODIES, (False, False, True))))


def suite_text(imported, tests):
    lines = ["import sys, pytest", imported[0], "SHARED = []", "def test_on(): pass"]
    for number, (mark, (head, arguments, x), body, in_class) in enumerate(tests):
        text = "\n".join(
            [
                *filter(None, [mark and f"@pytest.mark.{mark}", head]),
                f"def test_{number}({'self, ' * in_class}{arguments}):",
                indent(body.format(add=imported[1], x=x), "    "),
            ]
        )
        lines.append(f"class Test{number}:\n{indent(text, '    ')}" if in_class else text)
    return "\n".join(lines) + "\n"


def failed_under_pytest(folder, program):
    write(folder, {"hw.py": program, "reporter.py": REPORTER})
    # pytest loads a plugin only if `-p` stands apart from the other flags.
    command = [sys.executable, "-Bm", "pytest", "-s", "-p", "reporter", "--tb=no", "--assert=plain"]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    failed = {line[8:] for line in done.stdout.splitlines() if line.startswith("failed: ")}
    assert done.returncode == bool(failed), done.stdout
    return failed


@pytest.mark.slow
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(IMPORTS), st.lists(parts, min_size=5, max_size=9), st.sampled_from(PROGRAMS))
def test_our_verdict_is_pytests(imported, tests, program):
    with tempfile.TemporaryDirectory() as name:
        files = {"conftest.py": CONFTEST, "kit.py": "from hw import add as plus\n"}
        folder = write(Path(name), {**files, "test_hw.py": suite_text(imported, tests)})
        with opened(folder, module="hw") as sandbox:
            cases = sandbox.suite.cases
            confirmed = sandbox.confirm(program)
            [screened] = sandbox.screen([program], cases, steps=1000)
        theirs = failed_under_pytest(folder, program)

    ours = [case.test_id or case.given for case in cases]
    assert {test for test, failed in zip(ours, confirmed.failures, strict=True) if failed} == theirs
    if not any(outcome.forked for outcome in screened.outcomes):
        assert screened.failures == confirmed.failures
