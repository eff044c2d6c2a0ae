"""The tables, as the steps that build them. A released step never changes: add another."""

import sqlite3

from repairer.core.errors import InputError

_APPLICATION_ID = 0x52505252  # "RPRR", which tells our database from any other

# A database's version is the number of these that it has had.
MIGRATIONS = (
    """
    CREATE TABLE submissions (  -- the rows of the latest run
        position INTEGER PRIMARY KEY,
        assignment TEXT NOT NULL,
        student_id TEXT NOT NULL,
        student_name TEXT NOT NULL,
        path TEXT NOT NULL,
        content BLOB,           -- the file as it was saved; null where there is a problem
        problem TEXT,
        warnings TEXT NOT NULL, -- a JSON list
        key TEXT                -- of its result, which equal files share
    );
    CREATE TABLE results (
        key TEXT PRIMARY KEY,   -- a hash of the file, the assignment and the options
        result TEXT NOT NULL,   -- JSON: the record and the hints
        spoiled INTEGER NOT NULL,
        donors TEXT NOT NULL,
        seconds REAL NOT NULL,  -- the time limit that it had
        examples TEXT           -- a hash of the repairs that a second pass was shown
    );
    CREATE TABLE grades (key TEXT PRIMARY KEY, passes INTEGER NOT NULL);
    CREATE TABLE donors (key TEXT PRIMARY KEY, programs TEXT NOT NULL);  -- a JSON list of hashes
    """,
    """
    ALTER TABLE results RENAME COLUMN spoiled TO retryable;
    ALTER TABLE submissions ADD COLUMN platform TEXT NOT NULL DEFAULT '';
    ALTER TABLE submissions ADD COLUMN download_name TEXT NOT NULL DEFAULT '';
    CREATE TABLE assignments (name TEXT PRIMARY KEY, summary TEXT NOT NULL);  -- JSON
    """,
)


def migrate(connection: sqlite3.Connection, name: str) -> None:
    """Each step is one transaction, so a database is always wholly at some version."""
    [(version,)] = connection.execute("PRAGMA user_version")
    [(application,)] = connection.execute("PRAGMA application_id")
    [(tables,)] = connection.execute("SELECT count(*) FROM sqlite_master")
    if tables and application != _APPLICATION_ID:
        raise InputError(f"{name}: is a database of some other program")
    if version > len(MIGRATIONS):
        raise InputError(
            f"{name}: was written by a newer repairer (schema {version}, and this one reads up to"
            f" {len(MIGRATIONS)}). Upgrade repairer, or use another folder"
        )
    for number, step in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(
            f"BEGIN; {step}\n; PRAGMA application_id = {_APPLICATION_ID};"
            f" PRAGMA user_version = {number}; COMMIT;"
        )
