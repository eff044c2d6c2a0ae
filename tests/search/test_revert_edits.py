"""Ways of putting the student's own text and names back."""

import pytest

from repairer.proposers.transplant.members import parameter_pairs
from repairer.proposers.transplant.renaming import NameMatcher
from repairer.search.revert_edits import (
    PASSES,
    annotations_back,
    definitions_back,
    hunks_back,
    names_back,
    parameters_back,
    variables_back,
)
from repairer.search.revert_words import words_back
from repairer.search.row_diff import Comparison, Outline
from repairer.source.program import read
from repairer.source.project import join_files, split_files


def reverted(revert, patched, student):
    pair = Comparison(patched, Outline(student), frozenset())
    return [edit.apply(patched) for edit in revert(pair)]


def test_a_row_comes_back_without_the_call_that_the_patch_drops():
    forms = reverted(words_back, "n = int(s)\n", "n = flip(int(s.strip()))\n")
    assert "n = int(s.strip())\n" in forms


def test_a_row_comes_back_with_the_variable_that_the_patch_brings_in():
    forms = reverted(words_back, "back = low[::-1]\n", "back = reversed(word)\n")
    assert "back = reversed(low)\n" in forms
    forms = reverted(words_back, "f(low[0])\n", "f('a word', word)\n")
    assert "f('a word', low)\n" in forms


def test_no_word_is_taken_from_an_unrelated_row_or_one_that_the_patch_keeps():
    student = "name = row['name']\nout.append(f(name, 1))\n"
    patched = "name = row['name']\nitem = Item(name)\n"
    assert not [form for form in reverted(words_back, patched, student) if "= Item" in form]


def test_a_line_that_a_donor_has_elsewhere_goes_back_to_its_place():
    student = "hall = Hall(n)\nsell(a)\nsell(b)\nhall.show()\n"
    patched = "sell(a)\nsell(b)\nhall = Hall(number=n)\nhall.show()\n"
    assert student in reverted(hunks_back, patched, student)


def test_changes_that_make_up_for_each_other_go_back_together():
    student = "top = n - 1\nfor i in range(n):\n    add(top - i)\nprint(xs)\n"
    needed = student.replace("(xs)", "(*xs)")
    patched = needed.replace("n - 1", "n").replace("range(n)", "range(1, n)")
    assert needed in reverted(hunks_back, patched, student)


def test_annotations_come_back_together_or_one_by_one():
    student = "def f(a: int,\n      b: Unknown) -> int:\n    return a\n"
    forms = reverted(annotations_back, "def f(a, b):\n    return b\n", student)
    assert student.replace("return a", "return b") in forms
    assert "def f(a: int, b):\n    return b\n" in forms


def test_a_value_stored_over_a_parameter_gets_the_students_variable():
    student = "def f(rows):\n    items = g(rows)\n    return h(items, 1)\n"
    patched = "def f(rows):\n    rows = g(rows)\n    return h(rows, 2)\n"
    assert reverted(parameters_back, patched, student) == [student.replace("1", "2")]


@pytest.mark.parametrize(
    ("student", "donor", "names"),
    [
        ("for i in xs:\n    print(i)\n", "n = 0\nprint(n)\n", {}),
        ("t = xs[0]\nprint(t)\n", "for n in xs:\n    print(n)\n", {}),
        ("for i in xs:\n    print(i)\n", "for n in ys:\n    print(n)\n", {"n": "i"}),
        ("print(1)\n", "dict = {}\nprint(dict)\n", {"dict": "table"}),
        ("print(1)\n", "def f(id):\n    return id\n", {}),
        ("print(1)\n", "def f():\n    str = 1\n    return str\nprint(map(str, []))\n", {}),
    ],
)
def test_a_donors_variable_is_named_after_one_with_the_same_job(student, donor, names):
    assert NameMatcher(student).match(read(donor), donor, read(donor).nodes, {}) == names


def test_a_donors_variable_is_not_named_after_a_module_that_the_file_imports():
    part, donor = "for row in csv.reader(f):\n    print(csv)\n", "n = f\nprint(n)\n"
    matcher = NameMatcher(part, f"import csv\n{part}")
    assert matcher.match(read(donor), donor, read(donor).nodes, {}) == {}


@pytest.mark.parametrize(
    ("own", "donors", "pairs"),
    [
        ("film_name, staff", "cleaner, film", {"film_name": "film", "staff": "cleaner"}),
        ("min_value, max_value", "low, top_value", {"min_value": "low", "max_value": "top_value"}),
    ],
)
def test_parameters_are_paired_by_a_telling_word_or_else_in_order(own, donors, pairs):
    mine, theirs = (read(f"def f({given}): pass\n").functions["f"] for given in (own, donors))
    assert dict(parameter_pairs(mine, theirs)) == pairs


def test_a_list_is_not_named_after_a_single_value():
    donor = "out = []\nout.append(1)\n"
    for value, name in (("xs[0]", "out"), ("[5]", "own")):
        student = f"own = {value}\nprint(own)\n"
        wanted = donor.replace("out", name)
        mapping = NameMatcher(student).match(read(donor), donor, read(donor).nodes, {})
        assert mapping.get("out", "out") == name
        assert {donor, *reverted(names_back, donor, student)} == {donor, wanted}


def test_a_method_comes_back_whole_even_if_the_class_does_not_parse():
    student = (
        "class A:\n  def f(\n    self\n  ):\n    # why\n    return 1\n  def g(self)\n    pass\n"
    )
    patched = "class A:\n  def f(self):\n    return 2\n  def g(self):\n    pass\n"
    assert student.replace("g(self)", "g(self):") in reverted(definitions_back, patched, student)


def test_no_revert_crosses_into_another_file():
    student = join_files({"a.py": "a = 1\n", "b.py": "b = 1\nc = 1\n"})
    patched = join_files({"a.py": "x = 2\ny = 2\n", "b.py": "z = 2\n"})
    forms = [form for revert in PASSES for form in reverted(revert, patched, student)]
    assert {tuple(split_files(form)) for form in forms} == {("a.py", "b.py")}


def test_no_revert_takes_the_rest_of_a_statement_for_a_block():
    header = "def f(a,\n      b\n      ):\n"
    patched = header + "  x = g(\n    a)\n  return x\n"
    forms = [form for revert in PASSES for form in reverted(revert, patched, header + "  pass\n")]
    assert forms
    assert not [form for form in forms if "\n      x =" in form or "  x = g(\n  a)" in form]


def test_an_object_does_not_take_the_name_of_one_of_another_class():
    student = "hall = Hall(1)\nhall.open()\nhall.shut()\n"
    patched = "till = Till()\ntill.open()\ntill.shut()\n"
    assert reverted(names_back, patched, student) == []
    assert reverted(names_back, patched.replace("Till", "Hall"), student)


def test_a_variable_comes_back_though_another_function_has_its_name():
    other = "def g(size):\n    return size\n"
    student = f"def f(xs):\n    size = len(xs)\n    return size * 2\n{other}"
    patched = f"def f(xs):\n    return len(xs) % 2\n{other}"
    assert student.replace("*", "%") in reverted(variables_back, patched, student)


def test_self_is_given_no_other_name_and_its_name_goes_to_nothing_else():
    method, function = "def f(self):\n    print(self.n)\n", "def f(box):\n    print(box.n)\n"
    assert reverted(names_back, method, function) == reverted(names_back, function, method) == []
    donor = read(function)
    assert NameMatcher(method).match(donor, function, donor.nodes[2:], {}) == {}
