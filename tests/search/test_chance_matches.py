"""Which of the student's text may come back into a function that a donor's replaces."""

import pytest

from repairer.search.chance_matches import StatementRuler

STUDENT = """\
def label(word):
    print(word)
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
tally(["a"])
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
    ("old", "new", "is_simpler"),
    [
        ("    total += 1\n", "", True),
        ("total = 0", "size = 0", True),
        ("in words:", "in sorted(words, key=str):", True),
        ("    counts = {}", "    if not words:\n        raise ValueError\n    counts = {}", True),
        ("upper()", "title()", True),
        ("    return word.upper", "    print(word)\n    return word.upper", True),
        ("return counts\n", 'return counts\ntally(["a"])\n', True),
        ("    total = 0\n", "    seen = []\n    total = 0\n", False),
        ("(word, 0)", "(word, size)", False),
        ("    total += 1", "        total += 1", False),
        ("return counts", 'return word.title() + "."', False),
    ],
)
def test_only_statements_like_the_students_count_as_theirs(old, new, is_simpler):
    assert StatementRuler(STUDENT).is_simpler(PATCHED.replace(old, new), PATCHED) is is_simpler


def test_a_statement_is_the_same_however_it_is_wrapped():
    ruler = StatementRuler("area = size(\n    width,\n    height,\n)\n")
    assert ruler.is_simpler("area = size(width, height)\n", "area = size(\n    width,\n    1,\n)\n")


def test_what_follows_an_unclosed_bracket_still_counts():
    ruler = StatementRuler("y = f(a\nz = g(2)\n")
    assert ruler.is_simpler("y = f(a)\nz = g(2)\n", "y = f(a)\nz = g(3)\n")


def test_a_very_long_change_is_measured_by_its_tokens():
    own, patch = ("".join(f"{name} = f(a, {i})\n" for i in range(800)) for name in "xy")
    assert StatementRuler(own).is_simpler(patch.replace("y = f(a, 0)", "x = f(a, 0)"), patch)
