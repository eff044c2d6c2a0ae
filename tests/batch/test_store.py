import contextlib
import sqlite3

import pytest

from repairer.core.errors import InputError
from repairer.core.hints import Hint
from repairer.core.record import Counterexample, Diagnosis, Mistake, Repair, TestCounts
from repairer.store import DATABASE, Result, Store, Stored, schema

DIAGNOSIS = Diagnosis("logic", "logic", 2, "é\ud800", ("logic",), mistakes=(Mistake("a", "b", 1),))
RECORD = Repair("", "repaired", TestCounts(3, 1, 3), DIAGNOSIS, test_gap=Counterexample(*"abc"))
STORED = Stored(Result(RECORD, (Hint(1, "Why?"),), retryable=True), "donors", 60.0)


@pytest.fixture
def folder(tmp_path):
    with Store(tmp_path) as store:
        store.save_results({"key": STORED})
    return tmp_path


def alter(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / DATABASE)) as connection:
        return connection.execute(statement).fetchall()


def test_an_older_schema_is_migrated_with_its_results(folder, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE later (x)"))
    with Store(folder) as store:
        assert store.result("key") == STORED
    assert alter(folder, "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]
    assert alter(folder, "SELECT * FROM later") == []


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 99", "newer repairer"),
        ("PRAGMA application_id = 1", "other program"),
    ],
)
def test_a_database_that_is_not_ours_is_left_alone(folder, statement, cause):
    alter(folder, statement)
    before = (folder / DATABASE).read_bytes()
    with pytest.raises(InputError, match=cause):
        Store(folder)
    assert (folder / DATABASE).read_bytes() == before


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / DATABASE).write_text("not a database, " * 20)
    with pytest.raises(InputError, match=r"batch\.sqlite: file is not a database"):
        Store(tmp_path)


@pytest.mark.parametrize("damage", ["substr(result, 9)", "CAST(x'ff' AS TEXT)", "'{}'"])
def test_damage_within_a_row_gets_the_same_advice(folder, damage):
    with contextlib.closing(sqlite3.connect(folder / DATABASE)) as connection, connection:
        connection.execute(f"UPDATE results SET result = {damage}")
    with Store(folder) as store, pytest.raises(InputError, match=r"is damaged\. Move it away"):
        store.result("key")


def test_a_full_disk_loses_nothing_that_was_stored(folder):
    with Store(folder) as store:
        store._connection.execute("PRAGMA max_page_count = 1")  # no more than it has now
        with pytest.raises(InputError, match=r"disk is full.*the same command goes on"):
            store.save_results({str(n): STORED for n in range(100)})
    with Store(folder) as store:
        assert (store.result("key"), store.result("0")) == (STORED, None)
