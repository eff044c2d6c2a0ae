"""A batch's results in SQLite, written as they finish."""

from repairer.store.database import DATABASE, Store
from repairer.store.results import Entry, Result, Stored

__all__ = ["DATABASE", "Entry", "Result", "Store", "Stored"]
