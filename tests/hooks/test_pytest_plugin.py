import os
import subprocess
import sys

import pytest

TESTS = """
from student import double

def test_double():
    assert double(4) == 8
"""
SPY = """
import sys

def test_what_is_loaded():
    print("loaded:", *sorted(name for name in sys.modules if name.startswith("repairer")))
"""


@pytest.fixture
def run_pytest(tmp_path):
    (tmp_path / "student.py").write_text("def double(n):\n    return n * 3\n")
    (tmp_path / "test_double.py").write_text(TESTS)

    def run(*arguments):
        # Only our plugin loads, by the name of its entry point.
        command = [sys.executable, "-m", "pytest", "-p", "repairer", "-s", *arguments]
        variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 1, done
        return done.stdout

    return run


def test_unless_asked_for_it_loads_and_prints_nothing(run_pytest, tmp_path):
    (tmp_path / "test_spy.py").write_text(SPY)
    output = run_pytest()
    assert "loaded: repairer repairer.hooks repairer.hooks.pytest_plugin\n" in output
    assert "= hint =" not in output


def test_the_hint_follows_the_failures(run_pytest):
    failures, hint = run_pytest("--repair", "student.py").split("= hint =")
    assert "FAILURES" in failures and "line 2" in hint and "n * 2" not in hint


def test_trouble_of_ours_leaves_the_exit_code_alone(run_pytest):
    assert "gone.py: no such file" in run_pytest("--repair", "gone.py")
