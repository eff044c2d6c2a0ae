import os
import shutil
import sys
from glob import glob

import pytest

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, OutOfTime
from repairer.core.suite import Case
from repairer.sandbox import Sandbox
from repairer.sandbox.child.comparison import matcher

OK = "print('ok')"


def call(given, expected="", check="equal"):
    return Case("call", "call", given, expected, check=check)


@pytest.mark.parametrize(
    ("returned", "expected", "check", "result", "actual"),
    [
        ("1.0", "1", "equal", "passed", "1.0"),
        ("1", "True", "identical", "wrong", "1"),
        ("[]", "False", "truth", "passed", "[]"),
        ("1.0", "1", "shown", "wrong", "1.0"),
        ("[Counter('aa')]", "", "equal", "wrong", "[{'a': 2}]"),
        ("defaultdict(int, a=1)", "{'a': 1}", "equal", "passed", "{'a': 1}"),
        ("map(str, [])", "[]", "equal", "wrong", "<map object>"),
        ("[Any()]", "[1]", "equal", "wrong", "[<an object that equals everything>]"),
    ],
)
def test_results_of_calls(screen, returned, expected, check, result, actual):
    source = (
        "from collections import *\n"
        "class Any(int):\n    __eq__ = lambda self, other: True\n"
        f"def f():\n    return {returned}\n"
    )

    assert screen(source, call("f()", expected, check))[:2] == (result, actual)


def test_a_builtin_does_not_stand_in_for_a_missing_function(screen):
    assert screen("", call("max(1, 2)", "2")).failure.classes[0] == "NameError"


def test_errors_keep_their_lines_across_remembered_functions(screen):
    source = "def f():\n    return g()\n\ndef g():\n    return 1 / 0\n"

    assert screen(source, call("f()")).failure.lines == (2, 5)
    assert screen("\n" + source, call("f()")).failure.lines == (3, 6)


@pytest.mark.parametrize(
    "source",
    [
        "assert input() == ''; print('ok')",
        "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + b'ok')",
        "print(open(0).read() + 'ok  ')",
        "print('ok'); exit()",
        "import sys; print('ok'); sys.stdout.close()",
        "import time; time.sleep(0.01); print('ok')",
        "open('a', 'w').write('ok'); print(open('a').read())",
        "import os; print('ok' if os.getcwd() else '')",
        "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: 'int'\nprint('ok')",
        "def f(n):\n    return n and f(n - 1)\nprint(f(950) or 'ok')",
        "s = '''\nwhile x:\nfor a in b:\ndef f(): f(\n'''\nprint('ok' if len(s) == 34 else s)",
        "for a in 'o', 'k': print(a, end='')  # for x in y:",
        "it = iter('ok')\nwhile c := next(it, ''):\n    print(c, end='')",
        "print(*[c\nfor c in {'ok': 1}\n])",
    ],
)
def test_screening_and_confirming_agree_on_right_programs(sandbox, screen, source):
    assert screen(source).result == "passed"
    assert sandbox.confirm(source).passed


@pytest.mark.parametrize("source", ["for a in : pass", "for a in b for b in []: pass", "\0"])
def test_instrumenting_makes_no_broken_program_whole(screen, source):
    assert "SyntaxError" in screen(source).failure.classes


@pytest.mark.parametrize(
    "meddler",
    [
        "import builtins; builtins.print = builtins.len = None",
        "__builtins__['len'] = None",
        "import math; math.pi = 3; math.extra = 1",
        "import sys; sys.stdout = sys.stdin = None; sys.setrecursionlimit(30)",
        "import sys; sys.modules['math'] = None",
        "import random; random.seed(5); random.random()",
        "import decimal; decimal.getcontext().prec = 2",
        "import os; os.environ['LEFT'] = '1'; os.chdir('..')",
        "open('left.txt', 'w').close()",
    ],
)
@pytest.mark.parametrize(
    "witness",
    [
        "import math, random\ndef f(n): return n and f(n - 1)\n"
        "print(f(500), math.pi, len(dir(math)), random.random(), input(), {'a', 'b', 'c'})",
        "import os, decimal\nprint(os.listdir(), 'LEFT' in os.environ, decimal.Decimal(1) / 3)",
    ],
    ids=["shared", "apart"],
)
def test_one_candidate_does_not_change_the_next(sandbox, meddler, witness):
    before, _, after = sandbox.screen([witness, meddler, witness], sandbox.suite.cases, steps=5000)

    assert before.outcomes[0].result == "wrong"
    assert after == before


def test_each_case_has_fresh_globals_and_arguments(sandbox):
    source = "seen = []\ndef f(xs):\n    xs.append(0)\n    seen.extend(xs)\n    return seen\n"

    assert sandbox.screen([source], [call("f([1])", "[1, 0]")] * 2)[0].passed


def test_patience_skips_the_remaining_cases(sandbox):
    cases = [call("f(1)", "1"), *[call("f(1)", "2")] * 3]
    [verdict] = sandbox.screen(["f = abs"], cases, patience=2)

    assert [o.result for o in verdict.outcomes] == ["passed", "wrong", "wrong", "skipped"]


@pytest.mark.parametrize(
    "source",
    ["for i in range(100): pass", "i = 0\nwhile i < 99: i += 1", "def f(n): n and f(n - 1)\nf(99)"],
)
def test_the_step_limit_is_exact_and_in_the_unit_of_a_trace(sandbox, screen, source):
    [trace] = sandbox.trace(source, sandbox.suite.cases)

    assert trace.steps == 100
    assert screen(source, steps=100).result == "wrong"
    assert screen(source, steps=99).result == "timeout"


def test_a_limit_scaled_from_a_trace_allows_work_that_burns_no_fuel(sandbox, screen):
    source = "sum(range(4_000_000))\n" + OK
    [trace] = sandbox.trace(source, sandbox.suite.cases)

    assert screen(source, steps=20 * trace.steps + 2000).passed


def test_a_dead_worker_costs_only_the_case_that_killed_it(sandbox):
    killer = "def f(n):\n    return sum(range(n))\n"
    cases = [call("f(2)", "1"), call("f(1000000000000)"), call("f(3)", "3")]
    verdicts = sandbox.screen(["f = bool", killer, "f = bool"], cases, steps=100)

    assert [outcome.result for outcome in verdicts[1].outcomes] == ["passed", "timeout", "passed"]
    assert verdicts[0] == verdicts[2]


def test_traces_hold_coverage_and_the_first_and_last_snapshots(sandbox):
    source = "K = 1\ndef f(n):\n  for i in range(n):\n    print(end='x')\n  if K: return\n  n\n"
    [trace] = sandbox.trace(source, [call("f(30)", "None")], watch=frozenset({0, 4}))

    assert (trace.lines, trace.last_line) == ({1, 2, 3, 4, 5}, 5)
    assert [s.printed for s in trace.snapshots] == [*range(12), *range(26, 31)]
    assert trace.snapshots[-1].line == 0
    assert trace.snapshots[-1].values == {"K": "1", "n": "30", "i": "29"}


def test_the_sandbox_outlasts_a_deadline(sandbox, screen):
    with pytest.raises(OutOfTime):
        sandbox.screen(["while 1: pass"] * 500, sandbox.suite.cases, deadline=Deadline.after(0.1))

    assert screen(OK).passed


def test_helpers_change_between_submissions_and_shadow_nothing_of_ours(sandbox, screen):
    source = "import random\nprint(random.WORD)"
    results = []
    for word in (b"'ok'", b"'no'"):
        sandbox.helpers = (("random.py", b"WORD = " + word), ("json.py", b"1 / 0"))
        results += [screen(source).result, sandbox.confirm(source).outcomes[0].result]
    sandbox.helpers = ()

    assert results == ["passed", "passed", "wrong", "wrong"]
    assert screen(source).failure.classes[0] == "AttributeError"


def test_another_interpreter_needs_no_repairer(sandbox):
    others = glob(os.path.expanduser("~/.pyenv/versions/3.8*/bin/python"))
    python = others[0] if others else os.path.realpath(sys.executable)
    with Sandbox(sandbox.suite, python=python) as other:
        assert other.screen([OK], other.suite.cases)[0].passed
        assert other.trace(OK, other.suite.cases)[0].lines == {1}
        assert other.confirm(OK).passed


@pytest.mark.parametrize("python", ["no-such-python", shutil.which("false")])
def test_a_bad_interpreter_is_named(sandbox, python):
    with pytest.raises(InputError, match=python), Sandbox(sandbox.suite, python=python) as other:
        other.confirm(OK)


@pytest.mark.parametrize(
    ("rule", "tolerance", "expected", "right", "wrong"),
    [
        ("exact", None, "a\n", "a\n", "a"),
        ("trimmed", None, "a\nb", " a\nb\n", "a \nb"),
        ("lines", None, "a\nb", "\na \nb\n\n", " a\nb"),
        ("tokens", None, "a b", "a\n b", "ab"),
        ("included", None, "b\n", "abc", "ac"),
        ("regex", None, r"^\d+$", "12\n", "1a"),
        ("lines", 0.01, "x=1.0", "x=1.001", "x=1.1"),
    ],
)
def test_comparison_rules(rule, tolerance, expected, right, wrong):
    matches = matcher(expected, rule, tolerance)

    assert matches(right)
    assert not matches(wrong)


CLASSES = '''\
class Base:
    """Not a method:
    def f(self):
        return 0
    """
    def f(self):
        return "o"
@(lambda kind: kind)
class A(Base):
    __k = "k"
    def f(self, key=lambda: 0):
        "Doc."
# a comment
        def inner():
            return super(A, self).f()
        return inner() and super().f() + self.__k
    @property
    def p(self):
        yield 1
    @p.setter
    def p(self, value):
        raise ValueError(value)
class Outer:
    class Inner:
        def f(self):
            return 1
    def text(self):
        return """
    def g(self):
        x"""
assert (A.f.__doc__, A.f.__qualname__, list(A().p)) == ("Doc.", "A.f", [1])
assert "return 0" in Base.__doc__ and Outer().text()[-1] == "x" and Outer.Inner().f()
print(A().f())
'''


def test_a_class_is_the_same_when_its_methods_are_compiled_apart(screen):
    assert screen(CLASSES).passed
    assert screen(CLASSES + "A().p = 1").failure.lines == (34, 22)
    assert screen("\n" + CLASSES + "A().p = 1").failure.lines == (35, 23)
