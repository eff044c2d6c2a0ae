import json
import os
import subprocess
import sys

import pytest

# Spelt as no JSON writer would spell it again.
RESULTS = """{ "score": 1.10, "huge": 1e400, "long": 0.12345678901234567890123, "odd": "\\u00e9é",
  "tests": [ {"name": "1", "score": 0.00, "max_score": 1E0, "mine": [ ]} ]\r\n}"""


class Grader:
    """The folders of an autograder whose task is to double a number, after its own tests ran."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results" / "results.json"
        self.write("results/results.json", RESULTS)
        self.write("student.py", "n = int(input())\nprint(n * 3)\n")
        for n in (1, 4711):
            self.write(f"tests/{n}.in", f"{n}\n")
            self.write(f"tests/{n}.out", f"{2 * n}\n")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())

    def start(self, platform, *arguments, file="student.py", wrapper=(), **variables):
        command = [*wrapper, sys.executable, "-m", "repairer", "hook", platform, file]
        command += ["--tests", "tests", "--results", str(self.results), "--effort", "quick"]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")}
        return subprocess.Popen(
            [*command, "--time-limit", "120", *arguments],
            cwd=self.folder,
            env=inherited | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def hook(self, *arguments, **settings):
        """Its stdout and stderr. Every run must exit 0."""
        with self.start(*arguments, **settings) as process:
            output = process.communicate()
        assert process.returncode == 0, output
        return output

    @property
    def fields(self):
        return json.loads(self.results.read_bytes())

    @property
    def untouched(self):
        alone = list(self.results.parent.iterdir()) == [self.results]
        return alone and self.results.read_bytes() == RESULTS.encode()


@pytest.fixture
def grader(tmp_path):
    return Grader(tmp_path)
