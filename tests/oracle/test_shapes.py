"""Each test gives a few examples and checks what is drawn from them."""

import ast
import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repairer.oracle.forms import Form, read_input
from repairer.oracle.shapes.base import Context, Random, Rejected


def drawn(form, examples, count=150, **context):
    shape = form.shape(examples, Context(**context))
    random = Random(0)
    values = []
    for _ in range(count):
        with contextlib.suppress(Rejected):
            values.append(shape.draw(random))
        with contextlib.suppress(Rejected):
            values.append(shape.mutate(shape.mutate(random.pick(examples), random), random))
    return values


def calls(*examples, **context):
    values = drawn(Form("f"), examples, **context)
    assert len(values) > 50
    return values


def arguments(*examples, **context):
    return [value for (value,) in calls(*[(example,) for example in examples], **context)]


def typed(*examples):
    texts = drawn(Form(), examples)
    assert len(set(texts)) > 20
    return texts


@pytest.mark.parametrize(
    ("examples", "boundary", "valid"),
    [
        ((3, 8, 40), 1, lambda n: type(n) is int and 1 <= n <= 59),
        ((0, 55, 91), 0, lambda n: 0 <= n <= 100),
        ((-4, -70, -9), -1, lambda n: n < 0),
        ((-4, 12), 0, lambda n: type(n) is int),
        ((1900, 2004, 2023), 1900, lambda n: len(str(n)) == 4),
        ((0.5, 2.25, 7.75), 0.01, lambda n: type(n) is float and 0 < n == round(n, 2)),
    ],
)
def test_numbers_keep_sign_and_precision_and_reach_the_boundary(examples, boundary, valid):
    numbers = arguments(*examples)
    assert all(map(valid, numbers))
    assert boundary in numbers


def test_constants_of_the_reference_are_tried_from_both_sides():
    assert {616, 617, 618} <= set(arguments(5, 900, 30, numbers=(617,)))


def test_lists_are_empty_only_where_an_example_is_or_the_liberty_is_taken():
    assert all(arguments([4, 1], [9, 2, 5]))
    assert [] in arguments([4, 1], [9, 2, 5], [])
    assert [] in arguments([4, 1], [9, 2, 5], edge="empty")


def test_a_sorted_sequence_stays_sorted_and_the_target_falls_all_around_it():
    found = calls((4, [1, 4, 9, 20]), (30, (2, 3, 11)), (0, [5, 8]))
    assert all(list(items) == sorted(items) for _, items in found)
    assert {type(items) for _, items in found} == {list, tuple}
    assert sum(x in items for x, items in found) > len(found) / 5
    assert any(x < items[0] for x, items in found)
    assert any(x > items[-1] for x, items in found)


def test_an_order_that_may_be_chance_is_not_kept():
    lists = arguments([1, 5], [2, 7])
    assert any(items != sorted(items) for items in lists)
    assert any(len(set(items)) < len(items) for items in lists)


def test_a_key_field_stays_distinct_and_a_category_stays_in_its_pool():
    tables = arguments([("cat", 4), ("dog", 9), ("cat", 2)], [("dog", 7), ("dog", 3)])
    assert all(len({weight for _, weight in table}) == len(table) for table in tables)
    assert {kind for table in tables for kind, _ in table} == {"cat", "dog"}


def test_words_that_the_reference_names_are_categories():
    assert set(arguments("add", "sub", words=frozenset({"add", "sub", "mul"}))) == {"add", "sub"}
    assert len(set(arguments("add", "sub"))) > 20


@pytest.mark.parametrize(
    ("examples", "valid"),
    [
        ([([1, 7], [4, 2]), ([3], [9]), ([5, 0, 2], [8, 1, 1])], lambda a, b: len(a) == len(b)),
        ([([5, 9, 7], 2), ([8], 0), ([9, 3, 2, 8], 1)], lambda a, i: 0 <= i < len(a)),
        ([([[4, 2], [3, 1]],), ([[7]],)], lambda m: all(len(row) == len(m) for row in m)),
        (
            [(1, 2, []), (2, 2, [(0, 1)]), (3, 1, [(2, 0)]), (2, 3, [(0, 0), (1, 2)])],
            lambda rows, columns, cells: all(r < rows and c < columns for r, c in cells),
        ),
        ([(1, 8), (5, 6), (3, 20)], lambda low, high: low < high),
        ([({"a": 1, "bc": 2}, "a"), ({"x": 5}, "x")], lambda table, key: key in table),
        ([({1, 2},), ({5},)], lambda items: type(items) is set and items),
        ([({"n": "Al", "age": 3},), ({"n": "Bo", "age": 9},)], lambda d: set(d) == {"n", "age"}),
        ([("12",), ("7",), ("30",)], lambda text: text == str(int(text))),
        ([("GATTACA",), ("CCGTA",), ("TT",)], lambda text: set(text) <= set("ACGT")),
    ],
)
def test_what_every_example_keeps_is_kept(examples, valid):
    assert [call for call in calls(*examples) if not valid(*call)] == []


def test_text_comes_mirrored_and_in_mixed_case():
    words = [word for word in arguments("Level", "window", "tree") if len(word) > 3]
    assert all(word.isalpha() for word in words)
    assert any(word == word[::-1] for word in words)
    assert any(word != word[::-1] and word.lower() == word[::-1].lower() for word in words)


def test_one_string_is_sometimes_a_rearrangement_of_another():
    pairs = calls(("stone", "notes"), ("pear", "plum"), ("ab", "abc"))
    assert any(a != b and sorted(a) == sorted(b) and a != "stone" for a, b in pairs)


def test_a_count_line_announces_the_rows():
    for text in typed("2\nann, 4\nbob,7", "1\ncy , 12", "3\ndi,1\ned, 9\nflo,3"):
        count, *rows = text.split("\n")
        assert int(count) == len(rows)
        assert all(re.fullmatch(r"[a-z]+ ?, ?\d+", row) for row in rows)


def test_a_grid_matches_both_of_its_dimensions():
    for text in typed("2 3\n6 2 3\n4 9 1", "1 2\n7 3", "3 1\n1\n8\n2"):
        (height, width), *rows = [list(map(int, line.split())) for line in text.split("\n")]
        assert [len(row) for row in rows] == [width] * height


def test_each_of_several_test_cases_has_its_own_count():
    for text in typed("2\n3\n4 2 3\n2\n6 5", "1\n4\n9 8 7 1", "3\n1\n5\n2\n1 1\n3\n4 0 2"):
        count, *lines = text.split("\n")
        assert len(lines) == 2 * int(count)
        assert list(map(int, lines[::2])) == [len(line.split()) for line in lines[1::2]]


@pytest.mark.parametrize(
    ("examples", "pattern"),
    [
        (("5\n-7\n0", "0", "3\n9\n12\n4\n0"), r"(-?[1-9]\d*\n)*0"),
        (("put 3\nput 4\ntake\nend", "put 10\nend", "take\ntake\nend"), r"((put \d+|take)\n)+end"),
        (("09:05", "23:59", "12:00"), r"([01]\d|2[0-3]):[0-5]\d"),
        (("3\n+\n4", "10\n-\n2", "6\n*\n7"), r"\d+\n[-+*]\n\d+"),
        (("Ann\n30\n1.75", "Bob\n41\n1.8"), r"[A-Za-z]+\n\d+\n\d+\.\d\d?"),
    ],
)
def test_stdin_keeps_its_format(examples, pattern):
    assert [text for text in typed(*examples) if not re.fullmatch(pattern, text)] == []


def test_python_literals_on_a_line():
    lists = [ast.literal_eval(text) for text in typed("[3, 1, 2]", "[8]", "[5, 5]")]
    assert all(type(item) is int for items in lists for item in items)


SCALARS = st.none() | st.booleans() | st.integers(-9, 99) | st.floats(-9, 9) | st.text("aB1 ,\n")
LITERALS = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(SCALARS, max_size=3)
        | st.dictionaries(SCALARS, inner, max_size=2)
    ),
    max_leaves=6,
)


@given(st.lists(st.tuples(LITERALS, LITERALS), min_size=1, max_size=4))
def test_any_arguments_give_calls_that_can_be_read_back(examples):
    form = Form("f", (None, "key"))
    for value in drawn(form, examples, count=8):
        assert read_input("call", form.spell(value)) == (form, value)


@given(st.lists(st.text("012 ,:-.\n\na[]", max_size=14), min_size=1, max_size=4))
def test_any_stdin_gives_text(examples):
    assert all(isinstance(text, str) for text in drawn(Form(), examples, count=8))


def test_some_lists_are_all_negative_where_the_examples_have_both_signs():
    lists = arguments([3, -20, 8, 41], [-7, 15, 2, 30, 9], [12, 5, -1, 27])
    assert any(len(items) > 3 and max(items) < 0 for items in lists)
