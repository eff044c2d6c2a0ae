"""A signal or the time limit may come at any line, also where Python drops or wraps an error."""

import subprocess
import sys

import pytest

PROGRAM = """
import contextlib, signal, sys, time
from repairer.cli.endings import hard_stop, run_to_exit_code
from repairer.core.deadline import Deadline

class Fires:
    def {method}(self, *arguments):
        signal.raise_signal(signal.{name})

def run():
    with hard_stop(Deadline.after(600)):
        try:
            with contextlib.suppress({suppressed}):
                class Holder:
                    field = Fires()
                del Holder.field
            time.sleep(600)
        finally:
            signal.raise_signal(signal.SIGINT) if "{name}" != "SIGALRM" else None
            time.sleep(0.3)
            print("cleaned up")

sys.exit(run_to_exit_code(run))
"""


def ending(name, method, suppressed=""):
    code = PROGRAM.format(name=name, method=method, suppressed=suppressed)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout, done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("method", "suppressed"), [("__set_name__", ""), ("__set_name__", "Exception"), ("__del__", "")]
)
def test_the_first_signal_ends_the_command_after_its_cleaning_up(method, suppressed):
    assert ending("SIGTERM", method, suppressed) == (143, "cleaned up\n", "repair: interrupted")


def test_a_time_limit_that_python_wraps_is_no_internal_error():
    said = "repair: the time limit passed before the work was done"
    assert ending("SIGALRM", "__set_name__") == (3, "cleaned up\n", said)
