"""One folder's database, which one process at a time may hold."""

import contextlib
import json
import os
import sqlite3
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from repairer.core.batch import AssignmentSummary
from repairer.core.cache import content_key
from repairer.core.errors import InputError
from repairer.store.results import Entry, Stored, from_text, summary_from_text, to_text
from repairer.store.schema import migrate

DATABASE = "batch.sqlite"
LOCK = ".lock"

_START_AGAIN = "Move it away, and `repair batch` starts again"

Value = TypeVar("Value")


class Store:
    """A context manager. Every write is committed before it returns."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / DATABASE
        with contextlib.ExitStack() as stack:
            stack.enter_context(_locked(folder))
            with self._explained():
                self._connection = sqlite3.connect(self._path)
                self._connection.text_factory = bytes.decode  # or damage reads as a passing fault
                stack.callback(self._connection.close)
                migrate(self._connection, str(self._path))
            self._stack = stack.pop_all()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def replace_entries(
        self, entries: Iterable[Entry], summaries: Mapping[str, AssignmentSummary]
    ) -> None:
        """Results stay, so a run with the wrong export or options costs no earlier work."""
        rows = (entry._replace(warnings=json.dumps(entry.warnings)) for entry in entries)  # type: ignore[arg-type]
        with self._explained(), self._connection as connection:
            connection.execute("DELETE FROM submissions")
            slots = ",?" * len(Entry._fields)
            connection.executemany(f"INSERT INTO submissions VALUES (NULL{slots})", rows)
            connection.execute("DELETE FROM assignments")
            texts = ((name, json.dumps(asdict(one))) for name, one in summaries.items())
            connection.executemany("INSERT INTO assignments VALUES (?,?)", texts)

    def summaries(self) -> dict[str, AssignmentSummary]:
        query = "SELECT name, summary FROM assignments"
        return dict(self._select(lambda name, text: (name, summary_from_text(text)), query))

    def entries(self) -> list[Entry]:
        query = f"SELECT {', '.join(Entry._fields)} FROM submissions ORDER BY position"
        return self._select(_entry, query)

    def save_results(self, results: Mapping[str, Stored]) -> None:
        rows = [
            (key, to_text(result), result.retryable, *circumstances)
            for key, (result, *circumstances) in results.items()
        ]
        self._write("INSERT OR REPLACE INTO results VALUES (?,?,?,?,?,?)", rows)

    def result(self, key: str) -> Stored | None:
        query = "SELECT result, retryable, donors, seconds, examples FROM results WHERE key = ?"
        return next(iter(self._select(_stored, query, key)), None)

    def save_grades(self, grades: Mapping[str, bool]) -> None:
        self._write("INSERT OR REPLACE INTO grades VALUES (?,?)", grades.items())

    def grade(self, key: str) -> bool | None:
        return next(iter(self._select(bool, "SELECT passes FROM grades WHERE key = ?", key)), None)

    def save_donors(self, programs: Collection[str]) -> str:
        """The key by which a result says that it could draw on these programs."""
        text = json.dumps(sorted(programs))
        self._write("INSERT OR IGNORE INTO donors VALUES (?,?)", [(key := content_key(text), text)])
        return key

    def donors(self, key: str) -> frozenset[str]:
        lists = self._select(json.loads, "SELECT programs FROM donors WHERE key = ?", key)
        return frozenset(program for programs in lists for program in programs)

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._explained(), self._connection as connection:
            connection.executemany(statement, rows)

    def _select(self, build: Callable[..., Value], query: str, *values: str) -> list[Value]:
        try:
            with self._explained():
                return [build(*row) for row in self._connection.execute(query, values)]
        except (TypeError, ValueError):  # SQLite checks its pages, and not the text within them
            raise InputError(f"{self._path}: is damaged. {_START_AGAIN}") from None

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:  # such as a full disk
            raise InputError(
                f"{self._path}: {error}. Once that is mended, the same command goes on from here"
            ) from None
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._path}: {error}. {_START_AGAIN}") from None


def _entry(*row: Any) -> Entry:
    stored = Entry(*row)
    return stored._replace(warnings=tuple(json.loads(str(stored.warnings))))


def _stored(text: str, retryable: int, *circumstances: Any) -> Stored:
    return Stored(from_text(text, bool(retryable)), *circumstances)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The kernel frees this lock however the process ends, so none is ever stale."""
    if sys.platform == "win32":
        raise InputError("a batch cannot run on Windows itself; run this under WSL")
    import fcntl

    try:
        descriptor = os.open(folder / LOCK, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another run is using this folder") from None
        yield
    finally:
        os.close(descriptor)
