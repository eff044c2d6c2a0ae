"""A scratch course in which the real `repair batch` runs. Its task is to double a number."""

import contextlib
import json
import re
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

RIGHT = "number = int(input())\nprint(number * 2)\n"
PATIENCE = 180  # seconds; only a fuse, for a test that would otherwise hang


def write(folder: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def wait_until(condition) -> None:
    give_up = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > give_up:
            raise TimeoutError("the awaited state never came")
        time.sleep(0.05)


class Course:
    def __init__(self, folder: Path, programs: dict[str, str | bytes]) -> None:
        self.folder, self.out = folder, folder / "out"
        for n in (1, 3, 5):
            write(folder / "tests", {f"{n}.in": f"{n}\n", f"{n}.out": f"{2 * n}\n"})
        write(folder / "class", programs)

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        command = [sys.executable, "-m", "repairer", *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True)

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return finish(self.start(*arguments))

    def start_batch(self, *options: str) -> subprocess.Popen[str]:
        given = ("class", "--tests", "tests", "--out", "out", "--effort", "quick")
        return self.start("batch", *given, *options)

    def batch(self, *options: str) -> subprocess.CompletedProcess[str]:
        return finish(self.start_batch(*options))

    def records(self) -> dict[str, dict]:
        lines = (self.out / "results.jsonl").read_text().splitlines()
        return {record["student_id"]: record for record in map(json.loads, lines)}

    def outputs(self) -> dict[str, bytes]:
        """Without what the model cost, which depends on the replies that were stored."""
        cost = re.compile(rb'"model_(?:tokens|seconds)": [\d.]+')
        paths = (path for path in self.out.rglob("*.*") if path.suffix != ".sqlite")
        return {str(path.relative_to(self.out)): cost.sub(b"", path.read_bytes()) for path in paths}

    def stored(self) -> int:
        address = f"file:{self.out / 'batch.sqlite'}?mode=ro"
        try:
            with contextlib.closing(sqlite3.connect(address, uri=True)) as connection:
                return connection.execute("SELECT count(*) FROM results").fetchone()[0]
        except sqlite3.OperationalError:
            return 0


def finish(process: subprocess.Popen[str]) -> subprocess.CompletedProcess[str]:
    """Workers hold the pipes too, so this also waits until none of them is left."""
    try:
        stdout, stderr = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
