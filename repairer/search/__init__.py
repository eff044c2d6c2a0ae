"""Turns proposers' candidates into the likeliest small patch. docs/search.md is the guide."""

from repairer.search.context import SearchContext
from repairer.search.loop import search
from repairer.search.result import ConfirmedPatch, SearchResult

__all__ = ["ConfirmedPatch", "SearchContext", "SearchResult", "search"]
