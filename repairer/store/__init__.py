"""A batch's results in SQLite, written as they finish."""

from repairer.store.database import DATABASE, LOCK, Store
from repairer.store.results import Entry, Result, Stored

__all__ = ["DATABASE", "LOCK", "Entry", "Result", "Store", "Stored"]
