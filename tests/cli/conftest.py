import json
import subprocess
import sys
from pathlib import Path

import pytest

DOUBLE = {f"tests/{n}.in": f"{n}\n" for n in (1, 3, 5)}
DOUBLE |= {f"tests/{n}.out": f"{2 * n}\n" for n in (1, 3, 5)}


class Course:
    """A scratch folder in which the real command runs. Its task is to double a number."""

    command = (sys.executable, "-m", "repairer")

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.write(DOUBLE)

    def write(self, files: dict[str, str | bytes]) -> None:
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def record(self, *arguments: str) -> tuple[int, dict]:
        done = self.run(*arguments, "--json")
        return done.returncode, json.loads(done.stdout)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
