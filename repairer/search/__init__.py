"""Turns proposers' candidates into the smallest patch that is right and still the student's."""

from repairer.search.finding import Finding, Patch
from repairer.search.loop import search

__all__ = ["Finding", "Patch", "search"]
