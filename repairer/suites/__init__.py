"""Reads an instructor's tests, in any known format, into a `Suite`. Nothing here runs them."""

from repairer.suites.labels import labelled
from repairer.suites.loading import load_suite

__all__ = ["labelled", "load_suite"]
