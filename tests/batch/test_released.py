"""What release 0.1.0 wrote from the bundled assignments still opens, whole."""

import contextlib
import csv
import json
import sqlite3
from pathlib import Path

import pytest
from batching import Course

from repairer.store.results import from_text

RELEASED = Path(__file__).with_name("released")


def holds(new, old):
    """Fields may have been added, and none changed or lost."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("released"), {})
    course.out.mkdir()
    with contextlib.closing(sqlite3.connect(course.out / "batch.sqlite")) as connection:
        connection.executescript((RELEASED / "batch.sql").read_text("utf-8"))
    done = course.run("report", "out")
    assert done.returncode == 0, done.stderr
    return course


def test_its_database_gives_the_records_and_the_sheet_that_it_gave_then(course):
    def records(folder):
        return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]

    def sheet(folder):
        return list(csv.reader((folder / "results.csv").read_text("utf-8-sig").splitlines()))

    assert holds(records(course.out), records(RELEASED))
    assert [line[:12] for line in sheet(course.out)] == sheet(RELEASED)
    assert "Hint 2. Look at line 3" in (course.out / "feedback/leap-year/ada.txt").read_text()
    assert "add `int(...)`" in (course.out / "report.html").read_text()


def test_its_record_is_read_whole():
    old = json.loads((RELEASED / "record.json").read_text())
    record = from_text(json.dumps({"record": old}), retryable=False).record
    assert holds(json.loads(json.dumps(record.to_json())), old)
    assert (record.status, record.partial) == ("repaired", None)


def test_an_upload_says_what_the_old_database_lacks(course):
    given = ("--as", "canvas", "--output", "up.zip", "--assignment", "countdown")
    done = course.run("export", "out", *given)
    assert done.returncode == 2 and "Run `repair batch` again" in done.stderr
