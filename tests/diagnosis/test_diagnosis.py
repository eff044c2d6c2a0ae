"""Real programs, run in the real sandbox."""

from dataclasses import replace

import pytest

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER
from repairer.core.suite import Case, Suite
from repairer.diagnosis import diagnose_syntax
from repairer.engine.engine import Engine
from repairer.engine.loading import load_assignment
from repairer.submissions.submission import Submission


def diagnosis_of(engine, source):
    return engine.examine(Submission.from_text("student.py", source), NEVER).diagnosis


def engine_for(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    assignment = load_assignment(tests=folder)
    return Engine(replace(assignment, suite=replace(assignment.suite, seconds=0.5)))


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    with engine_for(tmp_path_factory.mktemp("pairs"), {"1.in": "3\n", "1.out": "6\n"}) as engine:
        yield engine


@pytest.fixture(scope="module", params=["", "tmp_path"], ids=["lifted", "native"])
def function(request, tmp_path_factory):
    test = f"from student import double\ndef test_it({request.param}):\n    assert double(3) == 6\n"
    with engine_for(tmp_path_factory.mktemp("pytest"), {"test_it.py": test}) as engine:
        yield engine


@pytest.mark.parametrize(
    ("label", "line", "words", "source"),
    [
        ("none", None, "passes", "print(int(input()) * 2)\nexit()"),
        ("logic", None, "'33', and should be '6'", "print(input() * 2)"),
        ("syntax", 1, "never closed", "print(6"),
        ("name", 2, "`total`", "total = 6\nprint(totl)"),
        ("type", 1, "wrong type", "print(input() + 3)"),
        ("indentation", 2, "indented", "x = 1\n  print(x)"),
        ("unbound_local", 2, "before", "def f():\n    n += 1\nf()"),
        ("key", 1, "'3'", "print({}[input()])"),
        ("index", 1, "past the end", "print([1][int(input())])"),
        ("eof", 2, "more input", "input()\ninput()"),
        ("recursion", 2, "calling itself", "def f(n):\n    return f(n + 1)\nf(0)"),
        ("value", 1, "UnicodeDecodeError", "b'\\xff'.decode()"),
        ("tab", 3, "tabs and spaces", "if 1:\n\tx = 1\n        y = 2"),
        ("other", 1, "divides by zero", "print(1 / 0)"),
        ("logic", 2, "loop never ends", "n = 1\nwhile n:\n    for i in 'abc':\n        n += 1"),
    ],
)
def test_every_label(script, label, line, words, source):
    found = diagnosis_of(script, source + "\n")
    assert (found.label, found.line) == (label, line)
    assert found.group == (label if label in ("none", "logic") else "explicit")
    assert words in found.message


@pytest.mark.parametrize(
    ("label", "line", "words", "source"),
    [
        ("name", None, "`double`, and the program does not define it", "def duble(n): return n"),
        ("eof", 2, "Remove the line", "def double(n): return 2 * n\ndouble(int(input()))"),
        ("logic", None, "None", "def double(n): print(2 * n)"),
        ("type", 2, "wrong type", "def double(n):\n    return n + '2'"),
        ("type", None, "argument", "def double(): return 6"),
        ("syntax", 1, "colon", "def double(n)\n    return 2 * n"),
        ("other", 2, "exit", "def double(n): return 2 * n\nexit()"),
    ],
)
def test_functions_under_pytest(function, label, line, words, source):
    found = diagnosis_of(function, source + "\n")
    assert (found.label, found.line) == (label, line)
    assert words in found.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print(\u201chi\u201d)", "curly quote \u201c (U+201C"),
        ('print("hi\u201d)', "curly quote \u201d"),
        ("x =\xa01", "no-break space"),
        ("x = 1\u200b", "invisible character (U+200B"),
        ("x = 2 \u2013 1", "minus sign"),
        (">>> x = 1", "Python shell"),
        ("if x = 1:\n    pass", "=="),
        ("if x: pass\nelse if y: pass", "elif"),
        ("print 'hi'", "print(...)"),
        ("return 1", "outside any function"),
    ],
)
def test_syntax_errors_are_put_plainly(source, words):
    assert words in diagnose_syntax(source + "\n").message


def test_an_exception_outranks_a_wrong_answer():
    cases = (Case("a", "stdin", "1\n", "0\n"), Case("b", "stdin", "x\n", "0\n"))
    with Engine(Assignment(Suite("pairs", cases))) as engine:
        found = diagnosis_of(engine, "print(int(input()))\n")
    assert (found.label, found.labels) == ("value", ("value", "logic"))


def test_nothing_of_a_hidden_test_is_in_the_message():
    cases = (Case("SECRET", "stdin", "SECRET\n", "SECRET!\n", hidden=True),)
    sources = [
        "print(input())",
        "int(input())",
        "eval(input())",
        "raise type(input(), (Exception,), {})()",
        "exit(input())",
    ]
    with Engine(Assignment(Suite("pairs", cases))) as engine:
        found = [diagnosis_of(engine, source) for source in sources]
    assert all(one.label != "none" and "SECRET" not in one.message for one in found)
