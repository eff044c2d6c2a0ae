"""With no whole patch, what has been gained is kept, and what is left is named."""

import pytest
from repairing import code, repaired, repaired_under

from repairer.engine.options import Options
from repairer.search.merge_patches import merge
from repairer.source.alignment import changed_lines

QUICK = Options(effort="quick")


def test_functions_after_one_that_stays_wrong_are_still_repaired():
    source = """
        def encode(text):
            return text.upper()

        def double(n):
            return n * 3

        def later(xs):
            pass

        def largest(xs):
            return min(xs)
    """
    tests = [
        ("encode('aab')", "'a2b1'"), ("encode('')", "''"),
        ("double(4)", "8"), ("double(7)", "14"),
        ("later([1, 2])", "{'odd': [1], 'even': [2]}"),
        ("largest([3, 9, 4])", "9"), ("largest([2, 1])", "2"),
        ("absent(3)", "'three'"),
    ]  # fmt: skip
    record = repaired(source, tests, options=QUICK)
    assert (record.status, record.repaired_source, record.confidence) == (
        "not_repaired",
        None,
        "high",
    )
    expected = code(source).replace("* 3", "* 2").replace("min", "max")
    assert record.partial.repaired_source == expected
    assert (record.partial.edit_distance, record.partial.passed) == (2, 5)
    assert (record.still_wrong, record.unwritten) == (("encode",), ("later", "absent"))


def test_the_methods_of_a_class_are_repaired_and_named():
    source = """
        class Stack:
            def __init__(self):
                self.items = []

            def push(self, item):
                self.items.append(item)

            def size(self):
                return len(self.items) + 1

            def top(self):
                return self.items[0]

            def describe(self):
                raise NotImplementedError
    """
    tests = """
        from student import Stack

        def stack_of(*items):
            stack = Stack()
            for item in items:
                stack.push(item)
            return stack

        def test_size():
            assert [stack_of(*range(n)).size() for n in range(3)] == [0, 1, 2]

        def test_top():
            assert stack_of(4, 9, 2).top() == 2
            assert stack_of(5, 1, 8, 7).top() == 7

        def test_describe():
            assert stack_of(1, 2).describe() == "1 under 2"

        def test_clear():
            stack_of(1).clear()
    """
    record = repaired_under(source, tests, options=QUICK)
    expected = code(source).replace(" + 1", "").replace("[0]", "[-1]")
    assert (record.partial.repaired_source, record.partial.passed) == (expected, 2)
    assert (record.still_wrong, record.unwritten) == ((), ("Stack.describe", "Stack.clear"))


def test_a_constant_in_a_stub_is_no_partial_patch():
    tests = [("rotate('', 0)", "0"), ("rotate('abc', 1)", "'cab'"), ("rotate('ab', 3)", "'ba'")]
    record = repaired("def rotate(text, steps):\n    pass\n", tests, options=QUICK)
    assert (record.partial, record.unwritten) == (None, ("rotate",))


def test_a_patch_that_wins_tests_by_losing_one_is_no_partial_patch():
    tests = [("f(1)", "True"), ("f(1.0)", "False"), ("f(True)", "False"), ("f(1 + 0j)", "'?'")]
    record = repaired("def f(n):\n    return True\n", tests, options=QUICK)
    assert (record.status, record.partial, record.confidence) == ("not_repaired", None, None)
    assert record.still_wrong == ("f",)


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"),
        ("A\nb\nc\n", "X\nb\nC\n", "A\nb\nC\n"),
        ("a\nnew\nb\nc\n", "a\nb\n", "a\nnew\nb\n"),
        ("a\nnew\nb\nc\n", "a\nnew\nb\nC\n", "a\nnew\nb\nC\n"),
    ],
)
def test_two_patches_are_merged_row_by_row(ours, theirs, merged):
    assert merge("a\nb\nc", ours, theirs) == merged


def test_added_code_is_placed_by_the_lines_beside_it():
    assert changed_lines("a\n\nb\nc\n", "a\nnew\n\nb\nC\n") == {1, 3, 4}
