"""Finding hints in a process of its own, which can hang or die without taking a grader along."""

import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from repairer.hooks.advice import Advice, Request

# `-c` puts the working folder on the path, where a student's `random.py` would run as our import.
_BOOT = """
import sys
sys.path[:] = [*filter(None, sys.path), *sys.argv[1:]]
from repairer.hooks.adviser import main
main()
"""


def seek_advice(request: Request) -> Advice:
    """Returns by the request's deadline, with the best advice that had come by then."""
    command = [sys.executable, "-c", _BOOT, *_last_places_to_look(request.file)]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # A killed process cannot remove its scratch files, so they go in a folder of ours.
    with tempfile.TemporaryDirectory(prefix="repairer-", ignore_cleanup_errors=True) as scratch:
        try:
            done = subprocess.run(
                command,
                input=pickle.dumps(request),
                capture_output=True,
                timeout=request.deadline.seconds_left,
                env={**environment, "TMPDIR": scratch},
            )
        except subprocess.TimeoutExpired as expired:
            return _best(expired.stdout or b"", Advice(problem="the time limit passed"))
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    ending = f"repairer failed with exit code {done.returncode}, no fault of the submission"
    return _best(done.stdout, Advice(problem=ending, detail=last_words))


def _last_places_to_look(file: str) -> list[str]:
    """A grader's PYTHONPATH may lead to our dependencies, but just as well to the submission."""
    theirs = {Path.cwd(), Path(file).resolve(), Path(file).resolve().parent}
    named = (Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [str(Path(__file__).parents[2]), *(str(path) for path in named if path not in theirs)]


def _best(output: bytes, otherwise: Advice) -> Advice:
    *whole_lines, _ = output.split(b"\n")
    heard = [Advice.from_line(line) for line in whole_lines] or [otherwise]
    last = heard[-1]
    best = next((advice for advice in reversed(heard) if advice.hints), last)
    return best if best is last else replace(best, detail=last.detail)
