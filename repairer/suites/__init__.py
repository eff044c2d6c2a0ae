"""Reads an instructor's tests, in any known format, into a `Suite`. Nothing here runs them."""

from repairer.suites.loading import load_suite

__all__ = ["load_suite"]
