"""Code that is listed as dead can go, and code that only looks dead is not listed."""

from textwrap import indent

import pytest

from repairer.analysis.dead_code import dead_statements
from repairer.source.deletion import without
from repairer.source.program import read
from repairer.source.project import join_files

TESTED = frozenset({"f"})


def function(body):
    return "def f(out, q):\n" + indent(body, "    ") + "\n"


@pytest.mark.parametrize(
    "body",
    [
        "row = out.setdefault(1, [])\nrow.append(q)",
        "row = out[0]\nrow += [q]",
        "row = out\nrow.append(q)",
        "for row in out:\n    row.append(q)\nrow = []\nreturn row",
        "out.append(1)\nout = []\nreturn out",
        "out[0] = row = []\nrow.append(q)",
        "q.get()",
        "item = None\nif item is None:\n    item = q.pop()",
        "first = q.get()",
        "taken = []\ntaken.append(q.get())",
        "total = 0\ntotal += q.pop()",
        "if q.get() == q.get():\n    return 1",
        "try:\n    int(q)\nexcept ValueError:\n    return 1",
        "try:\n    n = out[q]\nexcept KeyError:\n    return 1",
        "def peek():\n    return n\nn = 1\nseen = peek()\nn = 2\nreturn seen + n",
        "n = 0\ndef step():\n    nonlocal n\n    n += 1\nstep()\nif n:\n    return 1",
        "n = 1\nreturn f'{q:{n}}'",
        "n = 1\nreturn locals()",
        "return\nyield",
        "best = None\nif q:\n    best = 1\nelse:\n    best = 2\nreturn best",
        "n = q\ntry:\n    n = int(out)\nfinally:\n    print(n)",
        "n = q\nwith out:\n    n = q[0]\nreturn n",
        "n = q\nsquares = (n * i for i in out)\nn = 2\nreturn list(squares)",
    ],
)
def test_code_with_a_hidden_effect_is_not_dead(body):
    assert dead_statements(read(function(body)), TESTED) == []


@pytest.mark.parametrize(
    "dead",
    [
        "row = []\nrow.append(q)",
        "row = list(out)\nrow += [q]",
        "row = out[0]",
        "q.strip()",
        "n = math.sqrt(q)\nif n < 0:\n    n += 1",
        "q.size * 2",
        "math.sqrt(q)",
        "if out:\n    return (q)",
        "def inner():\n    return inner()",
    ],
)
def test_its_harmless_twin_is_dead(dead):
    program = read(function(f"{dead}\nreturn q"))
    found = [statement for _, statement in dead_statements(program, TESTED)]
    assert without(program, found) == function("return q")


def test_a_value_that_is_left_behind_on_one_path_is_dead():
    body = "ok = True\nfor x in out:\n    if x:\n        ok = False\n        return 0\nreturn ok"
    [(_, store)] = dead_statements(read(function(body)), TESTED)
    assert store.lineno == 5
    assert dead_statements(read(function(body.replace("return 0", "break"))), TESTED) == []


def test_a_global_is_live_where_tests_may_read_it():
    program = read("LIMIT = 3\n")
    assert dead_statements(program, None) == []
    assert [kind for kind, _ in dead_statements(program, TESTED)] == ["unread LIMIT"]


def test_an_import_redefines_a_function_unless_that_was_used_first():
    own, imported = "def mean(xs):\n    return 0\n", "from statistics import mean\n"
    assert [kind for kind, _ in dead_statements(read(own + imported), None)] == ["redefined"]
    assert dead_statements(read(own + "print(mean([]))\n" + imported), None) == []


def test_a_function_need_not_import_what_its_file_has():
    inner = function("import math\nreturn math.pi")
    assert dead_statements(read(inner), TESTED) == []
    assert dict(dead_statements(read(f"import math\n{inner}"), TESTED)).keys() == {"imported again"}


def test_a_class_is_redefined_only_within_its_file():
    one = "class A:\n    pass\n"
    assert [kind for kind, _ in dead_statements(read(one * 2), None)] == ["redefined"]
    assert dead_statements(read(join_files({"a.py": one, "b.py": one})), None) == []


def test_one_name_of_an_earlier_import_is_imported_again():
    def kinds(line):
        return [kind for kind, _ in dead_statements(read(f"from a import b, c\n{line}"), None)]

    assert kinds("from a import c") == ["imported again"]
    assert kinds("from a import c, d") == kinds("from e import c") == kinds("import c") == []


@pytest.mark.parametrize("step", ["", "xs.append(1)", "fill(xs)", "xs[:] = 'abc'"])
def test_a_test_of_a_list_that_stays_empty_is_constant(step):
    program = read(function(f"xs = []\n{step}\nif len(xs) != 3 or xs[0] == 1:\n  return 1"))
    assert ("constant condition" in dict(dead_statements(program, TESTED))) == (not step)
