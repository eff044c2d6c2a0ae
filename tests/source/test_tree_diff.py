"""All of the differences together give the other program's meaning, in this one's text."""

import ast
from itertools import permutations

import pytest

from repairer.source.alignment import align, code_rows, written_lines
from repairer.source.edits import combine
from repairer.source.parsing import syntax_error
from repairer.source.program import read
from repairer.source.project import join_files, split_files
from repairer.source.tree_diff import differences

PROGRAMS = [
    "x = (a + b) * c\n",
    "x = f(a) * c",
    "x = -a * (c\n    + d)\n",
    "x = f(a, b, key=c).d\n",
    "x = f(b, *c)\n",
    "x = f(n for n in a)\n",
    "x = f([n for n in a if n], 1)\n",
    "if(a):\n    b = 1\nelse:\n    b = 2\n",
    "if not a:\n    b = 1\nelif c:\n    b = 2\n    d = 3\nelse: b = 4\n",
    "if a: b = 1\n",
    "try:\n    b = 1\nexcept A:\n    b = 2\n",
    "try:\n    b = 1\nexcept (A, B) as e:\n    b = 2\nfinally:\n    d = 3\n",
    "while a:\n\tb = 1\n\tif c:\n\t\tbreak\n",
    "def f():\n    return 1\n",
    "def f(a, b=2, *c, d, **e):\n    return\n",
    "@g\ndef f(b, /, a=1, *, d=2):\n    b = 1\n    return b\n",
    "class A:\n    n = 1\n    def f(self):\n        return 1\n",
    "class A(B, C):\n    m.k()\n    n = 2\n    def f(self, a):\n        return a\n",
]


def merged(old, new, by_name=False):
    found = differences(read(old), read(new), by_name)
    return combine(old, [edit for one in found for edit in one.edits]).apply(old)


def test_any_program_becomes_any_other():
    for old, new in permutations(PROGRAMS, 2):
        assert ast.dump(ast.parse(merged(old, new))) == ast.dump(ast.parse(new)), (old, new)


def test_only_what_differs_is_touched():
    old = (
        'def area(w: float,\n         h: float = 1) -> float:\n    """Doc."""\n'
        "    # why\n    size: float = (w +  # wide\n        abs( h ))\n    return size  # done\n"
    )
    new = "def area(w, h=1):\n    size = w + round(h)\n    return -size\n"
    assert merged(old, new) == old.replace("abs", "round").replace("return size", "return -size")


def test_an_argument_is_the_same_by_name_or_by_place():
    old = "def f(a, b):\n    return f(1, b=2)\n"
    assert differences(read(old), read(old.replace("1, b=2", "b=2, a=1")), False) == []
    assert merged(old, old.replace("1, b=2", "2, 1")) == old.replace("1, b=2", "2, b=1")


def test_a_project_keeps_its_files_and_gains_a_missing_one():
    old = {"a.py": "", "c.py": "def c():\n    return 1\n", "d.py": "D = 1\n"}
    new = old | {"a.py": "A = 1\n", "b.py": "B = 1\n", "c.py": "def c():\n    return 2\n"}
    assert split_files(merged(join_files(old), join_files(new), by_name=True)) == new


@pytest.mark.parametrize(("text", "line"), [("", None), ("return\n", 5)])
def test_each_file_of_a_project_compiles_alone(text, line):
    files = {"a.py": "a = 1\n", "b.py": "from __future__ import annotations\n" + text}
    assert getattr(syntax_error(join_files(files)), "lineno", None) == line


def test_rows_are_paired_through_a_shift_and_an_edit():
    old = "a = 1\nb = f(a)\n\nprint(b)  # note\nc = 2\n"
    new = "if a:\n    b = f(a)\n    print(b, a)\nc = 2\n"
    assert align(code_rows(old), code_rows(new)) == [(1, 1), (2, 2), (3, 3)]
    assert written_lines(old, new) == {1, 3}
