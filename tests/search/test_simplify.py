"""The plainer forms that a passing patch is tried against."""

import pytest
from repairing import code

from repairer.search import simplify
from repairer.search.delete_idle_code import Cleanup
from repairer.search.strategies.own_code import with_own_functions, with_own_lines
from repairer.source.program import read


@pytest.mark.parametrize(
    ("padded", "plain"),
    [
        ("int(n)", "n"),
        ("round(n, 9)", "n"),
        ("n + 1", "n"),
        ("max(0, n)", "n"),
        ("'done. '", "'done.'"),
        ("n[:9]", "n"),
        ("n.strip()", "n"),
        ("0 == n", "n == 0"),
        ("n > 0 and n", "n"),
    ],
)
def test_an_expression_is_tried_without_what_the_patch_added_to_it(padded, plain):
    def forms(start):
        program = read(f"y = {padded}\n")
        return list(simplify.plainer_expressions(program, program.statements, start))

    assert f"y = {plain}\n" in forms("y=n")
    assert forms(simplify.squeezed(f"y = {padded}")) == []


@pytest.mark.parametrize(
    ("padded", "plain"),
    [
        ("a = input()\nb = a\nprint(b)\n", "b = input()\nprint(b)\n"),
        ("def f(a):\n    b = a\n    return a + b\n", "def f(a):\n    return a + a\n"),
    ],
)
def test_two_names_for_one_value_are_tried_as_one(padded, plain):
    program = read(padded)
    assert list(simplify.without_aliases(program, program.statements)) == [plain]


@pytest.mark.parametrize(
    ("condition", "is_the_students"),
    [("n <= 5", True), ("n and n < 5", True), ("n < -5", False), ("n == 5", False)],
)
def test_a_branch_is_tried_without_once_its_condition_is_bent(condition, is_the_students):
    start = "n = f()\nif n < 5:\n    print(n)\nprint(0)\n"
    program = read(start.replace("n < 5", condition))
    forms = list(simplify.plainer_blocks(program, program.statements, read(start)))
    assert ("n = f()\nprint(0)\n" not in forms) == is_the_students


def test_a_hash_in_a_string_starts_no_comment():
    program = read('print("#" * int(n))\n')
    start = simplify.squeezed('print("#" * n)  # draw')

    assert start == 'print("#"*n)'
    assert 'print("#" * n)\n' in simplify.plainer_expressions(program, program.statements, start)


def test_a_function_that_comes_back_above_its_replacement_is_stranded():
    own, borrowed = "def f(n):\n    return n\n", "def f(n):\n    return 2 * n\n"
    cleanup = Cleanup(None, own, None, frozenset())

    assert cleanup.strands_code(own + borrowed)
    assert not cleanup.strands_code(borrowed)


def test_a_copy_that_the_patch_no_longer_changes_is_a_suspect():
    start, program = read("t = n\nt -= 1\n"), read("t = n\n")
    assert simplify.stilled(program, start) == program.statements
    assert simplify.stilled(start, start) == []


def test_nested_loops_are_tried_with_a_variable_each():
    program = read("for i in a:\n    for i in b:\n        print(i)\n")
    assert list(simplify.without_shadowing(program, program.statements)) == [
        "for _ in a:\n    for i in b:\n        print(i)\n",
        "for i in a:\n    for j in b:\n        print(j)\n",
    ]
    assert list(simplify.without_shadowing(program, [])) == []


def test_a_written_answer_is_tried_as_a_constant():
    program = read("def f(n):\n    return n == ()\n")
    assert "def f(n):\n    return False\n" in simplify.plainer_answers(program, program.statements)


def test_a_donor_is_tried_around_the_students_own_helper():
    donor = code("""
        def half(n):
            return n >> 1
        def f(n):
            return half(n) + 1
    """)
    student = donor.replace(">> 1", "/ 2").replace("+ 1", "- 1")
    assert with_own_functions(donor, student) == {
        "half": donor.replace(">> 1", "/ 2"),
        "f": donor.replace("+ 1", "- 1"),
    }


def test_each_run_of_the_students_lines_goes_back_alone():
    student = "n = input()\nprint('twice')\nm = n + n\nprint(m)"
    patched = "n = int(input())\nprint('twice')\nprint(2 * n)\n"
    assert with_own_lines(patched, student) == {
        1: "n = input()\nprint('twice')\nprint(2 * n)\n",
        3: "n = int(input())\nprint('twice')\nm = n + n\nprint(m)\n",
    }
    assert with_own_lines("print(2)\n", "print(1)\n") == {}
