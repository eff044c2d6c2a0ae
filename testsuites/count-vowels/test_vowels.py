import pytest
from vowels import count_vowels


def test_empty():
    assert count_vowels("") == 0


def test_no_vowels():
    assert count_vowels("rhythm") == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [("banana", 3), ("education", 5), ("queue", 4), ("Apple pie", 4), ("OUI", 3)],
)
def test_words(text, expected):
    assert count_vowels(text) == expected
