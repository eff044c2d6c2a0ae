from textwrap import indent

import pytest
from repairing import code, suite_of

from repairer.analysis.dead_code import dead_statements, never_run
from repairer.core.assignment import Assignment, Rules
from repairer.search.naturalness import Naturalness
from repairer.search.refusals import PatchRules
from repairer.search.roundabout import roundabout_code
from repairer.search.token_saving_tricks import contrivances
from repairer.source.deletion import without
from repairer.source.program import read
from repairer.source.project import join_files

STUDENT = "def f(n):\n    if n:\n        return 1\n    return 2\n"
SUITE = suite_of([("f(42)", "1"), ("f('abc')", "1")])


@pytest.mark.parametrize(
    "patch",
    [
        STUDENT.replace("if n:", "if n == 42:"),
        STUDENT.replace("if n:", "if n in ('abc', 7):"),
        STUDENT.replace("return 1", "return {42: 1}[n]"),
        STUDENT.replace("return 1", "exit()"),
        STUDENT.replace("return 1", "return eval('n + 1')"),
        STUDENT + "'''\nx = f(1)\n'''\n",
        STUDENT + "class Any:\n    def __eq__(self, other):\n        return True\n",
        STUDENT.replace("return 1", "return sorted(n)"),
        STUDENT.replace("return 1", "return n.sorted()"),
        "from os import path\n" + STUDENT,
        "import os.path as p\n" + STUDENT,
        STUDENT.replace("return 1", "sys.exit(0)"),
    ],
)
def test_cheating_and_the_courses_rules_refuse_a_patch(patch):
    course = Rules(frozenset({"sorted"}), frozenset({"os"}))
    rules = PatchRules(Assignment(SUITE, rules=course), STUDENT, STUDENT)
    assert rules.refusal(STUDENT.replace("if n:", "if n == 0:")) is None
    assert rules.refusal(patch)


@pytest.mark.parametrize(
    "patch",
    [
        STUDENT.replace(":\n        return 1", ": return 1"),
        STUDENT + "x = print(1)\n",
        STUDENT.replace("return 2", "return n - 0"),
        STUDENT.replace("return 2", "return n & 0 << n"),
        STUDENT.replace("if n:", "if n and n:"),
        STUDENT.replace("return 1", "if n:\n            return 1"),
        STUDENT.replace("return 2", "return -0"),
        STUDENT.replace("return 1", "pass"),
        STUDENT + "if a == b:\n    if b == a:\n        print(1)\nelse:\n    print(2)\n",
        STUDENT.replace("return 2", "return f"),
        STUDENT.replace("return 2", "return f(f)"),
        STUDENT.replace("return 2", "return n == list[n]"),
        STUDENT.replace("return 2", "return 1 - 1"),
        STUDENT + "rows: list[0] = []\n",
        STUDENT.replace("return 2", "return n * (1 // 2)"),
        STUDENT.replace("return 2", "return 9 >= n >= 2 >= f(n) >= 0"),
        STUDENT + "def note(table, key):\n    table[key] = 1\n    table[key] = 1\n",
        STUDENT + "'A note that was inside the function.'\n",
        STUDENT.replace("if n:", "if n <= 5:\n      if n < 5:"),
        STUDENT.replace("return 2", "for c in n:\n        n += c\n    else:\n        return n"),
        STUDENT.replace("if n:", "for n in [n]:"),
        STUDENT.replace("return 1", "return round(n, 20)"),
        STUDENT + "def lid(n):\n    return lid(n - 1)\n",
        STUDENT + "def __init__(self, a):\n    self.a = a\n    self.b = None\n    self.a = a\n",
    ],
)
def test_contrived_code_is_not_refused_but_costs_more_than_most_rewrites(patch):
    assert PatchRules(Assignment(SUITE), STUDENT, STUDENT).refusal(patch) is None
    assert Naturalness(Assignment(SUITE), STUDENT).cost(patch) >= 40


def test_a_project_keeps_its_files_and_those_that_the_course_supplied():
    files = {"a.py": "x = 1\n", "given.py": "y = 1\n"}
    course = Rules(protected_files=frozenset({"given.py"}))
    rules = PatchRules(Assignment(SUITE, rules=course), join_files(files), join_files(files))
    assert rules.refusal(join_files(files | {"a.py": "x = 2\n"})) is None
    assert "given.py" in rules.refusal(join_files(files | {"given.py": "y = 2\n"}))
    assert rules.refusal(join_files({"given.py": "y = 1\n"}))


@pytest.mark.parametrize(
    "patch",
    [
        STUDENT + "def twice(g, n):\n    return g(g(n))\nprint(twice(f, 1))\n",
        STUDENT.replace("f(n)", "f(n: list[int])"),
        "if a >= b:\n    if a != b:\n        print(1)\nelse:\n    print(2)\n",
        "def f(n):\n    return f'{n.strip(\"\u00a0\")}'\n    n = 1\n",
        f"if a and 0x{'f' * 4000}:\n    print(1)\n",
        STUDENT.replace("return 1", "return lot.exit(n)"),
    ],
    ids=["function passed", "annotation", "nested comparison", "odd blank", "huge integer", "exit"],
)
def test_ordinary_code_is_neither_refused_nor_contrived(patch):
    assert PatchRules(Assignment(SUITE), STUDENT, STUDENT).refusal(patch) is None
    assert not Naturalness(Assignment(SUITE), STUDENT).is_contrived(patch)
    assert Naturalness(Assignment(SUITE), patch).cost(patch) == 0


@pytest.mark.parametrize(
    "body",
    [
        "global first\nif first:\n    print(n)\n    first = False",
        "m = None\nmatch n:\n    case [m]:\n        pass\nif m is None:\n    print(n)",
        "if n:\n    return 1\nelse:\n    return 2\n'A misplaced docstring.'",
    ],
)
def test_code_that_only_looks_dead_is_left(body):
    assert dead_statements(read("def f(n):\n" + indent(body, "    ")), frozenset({"f"})) == []


def test_a_value_that_the_reference_names_is_no_special_case():
    patch = STUDENT.replace("if n:", "if n == 42:")
    assert PatchRules(Assignment(SUITE, reference=patch), STUDENT, STUDENT).refusal(patch) is None


@pytest.mark.parametrize(
    ("source", "pruned"),
    [
        ("def f():\n    return 1\n    print(2)\n", "def f():\n    return 1\n"),
        ("def f():\n    return 1\ndef f():\n    return 2\n", "def f():\n    return 2\n"),
        ("def g():\n    return 1\ndef f():\n    return 2\n", "def f():\n    return 2\n"),
        ("t = 0\nfor x in y:\n    t += x\nprint(y)\n", "print(y)\n"),
        ("a = 1\na = 2\nprint(a)\n", "a = 2\nprint(a)\n"),
        ("if a < a:\n    print(1)\nprint(2)\n", "print(2)\n"),
        ("pass\nprint(1)\n", "print(1)\n"),
        ("for x in y:\n    print(x)\n    continue\n", "for x in y:\n    print(x)\n"),
        ("a = input()\nlen(a)\n", "a = input()\n"),
        (
            "for x in y:\n    if x:\n        print(x)\n        continue\n",
            "for x in y:\n    if x:\n        print(x)\n",
        ),
        (
            "def f(a):\n    if a:\n        return 1\n    else:\n        return 2\n    return 3\n",
            "def f(a):\n    if a:\n        return 1\n    else:\n        return 2\n",
        ),
    ],
)
def test_dead_code_is_found_and_deleted(source, pruned):
    program = read(source)
    dead = dead_statements(program, frozenset({"f"}))
    assert without(program, [statement for _, statement in dead]) == pruned
    assert dead_statements(read(pruned), frozenset({"f"})) == []


@pytest.mark.parametrize(("step", "is_dead"), [("", True), ("    seen += a\n", False)])
def test_a_condition_on_a_counter_that_never_moves_is_dead(step, is_dead):
    program = read(f"def f(a):\n    seen = 0\n{step}    if seen > 1:\n        return a\n")
    kinds = [kind for kind, _ in dead_statements(program, frozenset({"f"}))]
    assert ("constant condition" in kinds) == is_dead


@pytest.mark.parametrize(
    "body",
    [
        "out = ''\nif n:\n    out = [n]\nreturn out",
        "count = 1\nfor c in n:\n    count += 1\nreturn count == 3",
        "if n == ():\n    return 0\nif not n or n[0]:\n    return 1",
        "return 9 >= n >= f(n) >= 0",
        "if n == 1:\n    return True\nreturn n != 0",
        "if n > 2:\n    return False\nelse:\n    return n == 2",
        "list = n + 1\nreturn list",
        "import csv\ncsv = n + 1\nreturn csv",
        "for _ in n:\n    print(_)",
        "for i in range(-1, n):\n    print(i)",
        "while n:\n    return 1",
        "c = 0\nreturn [c for c in n], c",
        "return n == 1\nreturn 2",
        "ordered = n.sort()\nreturn n",
        "return n or undefined",
        "return(n)",
        "count = -1\nfor c in n:\n    count += 1\nreturn count == 0",
        "a = f(n)\na = f(1)\nreturn a",
        "n.__init__()\nn.clear()\nn.__init__()",
    ],
)
def test_roundabout_code_is_allowed_at_a_price_unless_it_is_the_students(body):
    patch = "def f(n):\n" + indent(body, "    ")
    naturalness = Naturalness(Assignment(SUITE), STUDENT)
    assert naturalness.cost(STUDENT) == 0
    assert 4 <= naturalness.cost(patch) < 8
    assert Naturalness(Assignment(SUITE), patch).cost(patch) == 0


@pytest.mark.parametrize(
    "line",
    [
        "setattr(ValueError, 'a', n)",
        "for i in range(len(n) + 1):\n        print(n[i])",
        "for i in n:\n        print(i)\n    else:\n        return 0",
    ],
)
def test_a_line_is_not_bent_to_save_deleting_it(line):
    patch = STUDENT.replace("    if n:", f"    {line}\n    if n:")
    assert Naturalness(Assignment(SUITE), STUDENT).is_contrived(patch)


@pytest.mark.parametrize(
    ("block", "is_dead"),
    [
        ("with open(n) as file:\n        return file.read()", True),
        ("with suppress(OSError):\n        return n.read()", False),
        ("while True:\n        if n.pop():\n            return 1", True),
        ("while True:\n        if n.pop():\n            return 1\n        break", False),
    ],
)
def test_nothing_runs_after_a_block_that_is_left_only_by_returning(block, is_dead):
    program = read(f"def f(n):\n    {block}\n    return 2\n")
    assert ("unreachable" in dict(dead_statements(program, None))) == is_dead


def test_a_last_pass_that_knows_it_is_past_the_end_is_not_odd():
    loop = "for i in range(len(s) + 1):\n    if i == len(s) or s[i]:\n        print(i)\n"
    assert not Naturalness(Assignment(SUITE), STUDENT).is_contrived(loop)


def test_a_line_that_only_changes_places_has_a_price():
    cost = Naturalness(Assignment(SUITE), "a = []\nb = f()\nc = g()\n").style_cost
    assert cost("b = f()\nc = g()\na = []\n") > cost("a = [1]\nb = f()\nc = g()\n") == 0


def test_two_new_ways_of_formatting_cost_more_than_one():
    cost = Naturalness(Assignment(SUITE), STUDENT).style_cost
    plus, formatted = "print('a' + n)\n", "print('a{}'.format(n))\n"
    assert cost(plus + formatted) > cost(plus + plus) == cost(formatted + formatted) > 0


def test_a_comma_is_not_left_after_the_last_argument():
    naturalness = Naturalness(Assignment(SUITE), STUDENT)
    assert naturalness.cost("print(max(1, 2,))\n") >= 4 + naturalness.cost("print(max(1, 2))\n")
    assert naturalness.cost("print(\n    1,\n)\n") < 4


def test_parameters_take_their_annotations_along():
    naturalness = Naturalness(Assignment(SUITE), "def f(a: int, b: str):\n    return b * a\n")
    assert naturalness.cost("def f(b: str, a: int):\n    return b * a\n") == 0
    assert not naturalness.is_contrived("def f(a: str, b: str):\n    return b + a\n")
    assert naturalness.is_contrived("def f(b: int, a: str):\n    return b * a\n")


def test_a_branch_that_never_runs_is_deleted_with_its_header():
    program = read(
        code("""
            if a:
                print(1)
            elif b:
                print(2)
            else:
                print(3)
        """)
    )
    pruned = without(program, never_run(program, frozenset({1, 3, 4, 6})))
    assert pruned == "if b:\n    print(2)\nelse:\n    print(3)\n"


@pytest.mark.parametrize(
    "body",
    [
        "if n is None:\n    return False\nreturn n > 0",
        "if len(n) == 0:\n    return False\nreturn len(n) < 2",
        "n.last = f\nn.last.append(1)\nn.last = n",
    ],
)
def test_a_guard_or_a_store_that_has_a_use_is_not_odd(body):
    patch = read("def g(n, f):\n" + indent(body, "    "))
    assert [*roundabout_code(patch), *contrivances(patch)] == []
