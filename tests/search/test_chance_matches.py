"""Which of the student's text may come back into a function that a donor's replaces."""

import pytest

from repairer.search.chance_matches import ChanceMatches
from repairer.search.row_diff import Comparison, Outline

STUDENT = """\
def label(word):
    return word.title() + "."

def tally(words):
    if not words:
        raise ValueError
    seen = []
    size = 0
    for word in sorted(words, key=len):
        size += seen.count(word) * len(word) // 2
        seen += [word, size]
    return seen[size:] + [size]
"""
PATCHED = """\
def label(word):
    return word.upper() + "!"

def tally(words):
    counts = {}
    total = 0
    for word in words:
        counts[word] = counts.get(word, 0) + 1
    total += 1
    return counts
"""


@pytest.mark.parametrize(
    ("old", "new", "is_chance"),
    [
        ("    total = 0\n", "", False),
        ("total = 0", "size = 0", False),
        ("in words:", "in sorted(words, key=str):", False),
        ("    counts = {}\n    total = 0\n", "    total = 0\n    counts = {}\n", False),
        (
            "    counts = {}\n",
            "    if not words:\n        raise ValueError\n    counts = {}\n",
            False,
        ),
        ("upper()", "title()", False),
        ("    counts = {}\n", "    seen = []\n    counts = {}\n", True),
        ("(word, 0)", "(word, size)", True),
        ("    total += 1", "        total += 1", True),
        ("return counts", 'return word.title() + "."', True),
    ],
)
def test_only_whole_rows_of_the_same_function_come_back(old, new, is_chance):
    matches = ChanceMatches(Comparison(PATCHED, Outline(STUDENT), frozenset()))
    assert matches.found_in(PATCHED.replace(old, new)) is is_chance
