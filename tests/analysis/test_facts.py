"""What the analysis knows of scopes, classes, calls, types and effects."""

import ast
import symtable

import pytest

from repairer.analysis import calls, effects, scopes
from repairer.analysis.classes import classes
from repairer.analysis.mend_or_rewrite import rewritten
from repairer.analysis.spelling import close_names
from repairer.analysis.stubs import stubs
from repairer.analysis.suspicion import ochiai
from repairer.analysis.types import type_of
from repairer.source.program import Function, read
from repairer.source.project import join_files

SHOP = """\
import math
RATE = 2

class Item:
    kinds = []
    def __init__(self, price: float):
        self.price = price
        self.tags = []
    @property
    def gross(self):
        return rounded(self.price * RATE)
    @gross.setter
    def gross(self, value):
        self.price = value / RATE
    def label(self):
        raise NotImplementedError

class Book(Item):
    def label(self):
        return f"{self.gross} {len(self.tags)}"

def rounded(x):
    global RATE
    RATE = 3
    digits = [n for n in range(2) if (last := n)]
    return math.floor(x) + last

def show():
    return Book(1).label()

def later():
    "To do."
    pass
"""


def last_expression(source):
    program = read(source)
    return program, [s for s in program.statements if isinstance(s, ast.Expr)][-1].value


def test_locals_are_those_that_python_finds():
    program = read(SHOP)
    table = symtable.symtable(SHOP, "shop", "exec").lookup("rounded").get_namespace()
    found = scopes.scope_inside(program, program.functions["rounded"]).bindings
    assert set(found) == set(table.get_locals()) - {"n"} == {"x", "digits", "last"}
    assert len(scopes.module_scope(program).bindings["RATE"]) == 2


@pytest.mark.parametrize(
    ("source", "unbound"),
    [
        (SHOP, []),
        ("class A:\n    size = 1\n    def f(self):\n        return size\n", ["size"]),
        ("xs = [x for x in range(3)]\nprint(f'{x}')\n", ["x"]),
        ("from math import *\nprint(pi)\n", []),
        (join_files({"a.py": "import os\n", "b.py": "print(os.sep)\n"}), ["os"]),
    ],
)
def test_unbound_names(source, unbound):
    assert [name.id for name in scopes.unbound_uses(read(source))] == unbound


def test_a_class_inherits_members():
    book = classes(read(SHOP))["Book"]
    assert book.attributes == ["price", "tags", "kinds", "gross"]
    assert isinstance(book.method("__init__"), Function)


def test_calls_reach_through_methods_properties_and_f_strings():
    program = read(SHOP)
    assert {"Book.label", "Item.__init__", "Item.gross", "rounded"} < set(
        calls.reached(program, "show")
    )
    assert calls.reached(program, "rounded") == ["rounded"]
    assert calls.function_at(program, 14) == "Item.gross.setter"


def test_stubs():
    assert stubs(read(SHOP)) == ["Item.label", "later"]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("n = 0\nn += 1\nn", "int"),
        ("n = 0\nn = 'a'\nn", None),
        ("words = input().split()\nwords[1:]", "list"),
        ("class A:\n    def f(self):\n        self.xs = {}\n        self.xs", "dict"),
        ("class A: pass\na = A()\na", "A"),
        ("def f(x: str):\n    x + y", "str"),
    ],
)
def test_types(source, kind):
    assert type_of(*last_expression(source)) == kind


@pytest.mark.parametrize(
    ("source", "is_pure"),
    [
        ("sorted(xs)", True),
        ("name.strip()", True),
        ("d = {}\nd.get(1)", True),
        ("q.get()", False),
        ("worker.join()", False),
        ("list(map(print, xs))", False),
        ("lines = open('f')\nlist(lines)", False),
        ("def len(x): pass\nlen(1)", False),
        ("class A:\n    @property\n    def step(self): self.n += 1\na.step", False),
        ("class A:\n    @property\n    def size(self): return self.n\na.size", True),
        ("class A:\n    def __add__(self, b): print(b)\na + 1", False),
        ("class A:\n    def __setitem__(self, i, b): print(b)\na + 1", True),
        ("class A:\n    def __init__(self, n): self.n = n\nA(1)", True),
        ("class A:\n    def __init__(self, n): A.made[n] = self\nA(1)", False),
        ("class A:\n  def f(self): raise E\n  def h(self): [self.f()]", False),
        ("class A:\n  def f(self): return 1\n  def h(self): [self.f()]", True),
        ("class A:\n  def f(self): return self.d[0]\n  def h(self): self.f()", False),
        ("class A:\n  def __init__(self): self.n = 0\n  def h(self): [self.__init__()]", False),
    ],
)
def test_purity(source, is_pure):
    assert effects.is_pure(*last_expression(source)) == is_pure


def test_a_change_through_an_alias_is_found():
    program = read("def f(xs, ys):\n    same = xs\n    same[0].sort()\n    ys.sort()\n")
    [change] = effects.mutations(program, program.functions["f"].args.args[0])
    assert change.lineno == 3


def test_replacing_one_method_of_many_is_a_rewrite():
    method = (
        "class Till:\n    def total(self, xs):\n        n = 0\n"
        "        for x in xs:\n            n += x.price * x.count\n        return n\n"
    )
    other = "class Till:\n    def total(self, xs):\n        return sum(map(cost, self.items))\n"
    assert rewritten(SHOP + method, SHOP + other) == ["Till.total"]
    assert rewritten(SHOP + method, SHOP + method.replace("0", "1")) == []
    assert rewritten(SHOP, SHOP.replace("    pass", "    return sum(map(cost, range(9)))")) == []


def test_close_names():
    assert close_names("lenght", ["height", "length", "n", "lenght"]) == ["length", "height"]


def test_a_line_that_only_failing_runs_reach_is_the_most_suspicious():
    assert ochiai([{1, 2}], [{1}, {1}, {1, 3}]) == {1: 0.5, 2: 1.0}
