"""A right program is never blamed, and one that passes by chance never passes."""

import pytest
from sandboxing import by_name, opened, write

from repairer.core.suite import Case, Suite
from repairer.sandbox import Sandbox
from repairer.sandbox.chance import sees_hash_order
from repairer.source.project import join_files


def test_a_program_that_passes_under_some_seeds_does_not_pass():
    suite = Suite("pairs", (Case("one", "stdin", "", "ab"),))
    with Sandbox(suite) as sandbox:
        for program, cause in [
            ("print(*{'a', 'b'}, sep='')", "the order of a set"),
            ("print(''.join(set('ab'))[::-1])", "the order of a set"),
            ("import random\nprint(random.choice(['ab', 'ba']))", "random numbers"),
            ("import random\nprint(random.choice(['ba', 'ab']))", "random numbers"),
        ]:
            [outcome] = sandbox.confirm(program).outcomes
            assert (outcome.result, outcome.actual, outcome.varies) == ("wrong", "ba\n", cause)
        assert sandbox.confirm("print(''.join(sorted(list(set('ab')))))").passed


@pytest.mark.parametrize(
    ("source", "sees"),
    [
        ("list(set(x))", True),
        ("s = set()\nfor a in s: pass", True),
        ("def f(): return {a for a in x}", True),
        ("max({1}, key=len)", True),
        ("print(a.keys() & b)", True),
        ("hash(x) % 8", True),
        (
            "self.s = set()\nself.s.add(1)\nprint(len(self.s), 1 in self.s, sorted(self.s | t))",
            False,
        ),
        ("def __hash__(self): return hash(self.x)", False),
        ("d = {}\nfor k in d: pass", False),
    ],
)
def test_only_a_program_that_can_see_hash_order_is_run_again(source, sees):
    assert sees_hash_order(source) is sees


def test_a_seed_that_the_tests_choose_holds(tmp_path):
    tests = """
        import random, unittest, hw
        random.seed(7)
        FIRST, SECOND = (lambda own: (own.random(), own.random()))(random.Random(7))
        class T(unittest.TestCase):
            def test_a(self): self.assertEqual(hw.draw(), FIRST)
            def test_b(self): self.assertEqual(hw.draw(), SECOND)
    """
    program = "from random import random as draw\n"
    with opened(write(tmp_path, {"test_hw.py": tests})) as sandbox:
        assert sandbox.confirm(program).passed
        assert sandbox.screen([program], sandbox.suite.cases[1:], steps=100)[0].passed


def test_marks_count_as_they_do_for_pytest(tmp_path):
    tests = """
        import sys, pytest, hw
        @pytest.mark.skipif(sys.platform != "none", reason="")
        def test_skipped(): assert hw.f(0)
        @pytest.mark.xfail(sys.platform == "none", reason="")
        def test_counted(): assert hw.f(1) == 1
        @pytest.mark.xfail
        def test_expected(): assert hw.f(0)
        def test_runtime(): pytest.skip("not this term")
        def test_unwritten():
            try: hw.f(2)
            except NotImplementedError: pytest.skip("not written")
    """
    unwritten = "def f(n):\n    if n == 2: raise NotImplementedError\n"
    with opened(write(tmp_path, {"test_hw.py": tests})) as sandbox:
        found = by_name(sandbox, sandbox.confirm(unwritten).outcomes)
        [screened] = sandbox.screen([unwritten], sandbox.suite.cases, steps=100)

        assert sandbox.confirm("f = abs").passed
    results = {name: outcome.result for name, outcome in found.items()}
    assert results == {
        "test_counted": "wrong",
        "test_runtime": "passed",
        "test_unwritten": "raised",
    }
    assert [outcome.result for outcome in screened.outcomes] == list(results.values())


def test_a_program_that_has_every_test_skipped_is_not_correct(tmp_path):
    tests = """
        import unittest, hw
        @unittest.skipUnless(hasattr(hw, "f"), "")
        class T(unittest.TestCase):
            def test_f(self): self.assertEqual(hw.f(-1), 1)
    """
    with opened(write(tmp_path, {"test_hw.py": tests})) as sandbox:
        assert [sandbox.confirm(p).passed for p in ("", "f = int", "f = abs")] == [
            False,
            False,
            True,
        ]


def test_parameters_may_be_the_programs_own_values(tmp_path):
    tests = """
        import pytest, hw
        @pytest.mark.parametrize("size", [hw.SMALL, hw.LARGE])
        def test_sizes(size): assert size > 0
        @pytest.mark.parametrize("size", hw.ALL)
        def test_all(size): assert size > 0
    """
    program = "ALL = SMALL, LARGE = 1, {}\n"
    with opened(write(tmp_path, {"test_hw.py": tests})) as sandbox:
        assert sandbox.confirm(program.format(2)).passed
        assert sandbox.confirm(program.format(0)).failures == (False, True, True)


@pytest.mark.parametrize(
    "use",
    [
        "import multiprocessing as m\nwith m.Pool() as pool: print(sum(pool.map(square, [1, 2])))",
        "from concurrent.futures import ProcessPoolExecutor as P\n"
        "with P(2) as pool: print(sum(pool.map(square, [1, 2])))",
        "import multiprocessing as m\nv = m.Value('i', 5)\n"
        "p = m.get_context('spawn').Process(target=lambda: print(v.value)); p.start(); p.join()",
    ],
)
def test_a_program_may_use_a_pool_of_processes(use):
    program = f"def square(n):\n    return n * n\n{use}\n"
    with Sandbox(Suite("pairs", (Case("one", "stdin", "", "5"),))) as sandbox:
        assert sandbox.confirm(program).passed
        assert sandbox.screen([program], sandbox.suite.cases)[0].passed


def test_an_expected_output_may_be_longer_than_the_usual_limit():
    program = "print(('x' * 99 + '\\n') * 30_000)"
    with Sandbox(
        Suite("pairs", (Case("long", "stdin", "", ("x" * 99 + "\n") * 30_000),))
    ) as sandbox:
        assert sandbox.confirm(program).passed
        assert sandbox.screen([program], sandbox.suite.cases, steps=100)[0].passed


def test_tests_may_look_under_autograder(tmp_path):
    tests = """
        import os, unittest, hw
        from gradescope_utils.autograder_utils.files import check_submitted_files
        class T(unittest.TestCase):
            def test_handed_in(self):
                self.assertEqual(check_submitted_files(["hw.py"]), [])
                self.assertIn("hw.py", os.listdir(os.path.join("/autograder", "submission")))
            def test_read(self):
                wanted = open("/autograder/source/tests/wanted.txt").read()
                self.assertIn(wanted, open("/autograder/submission/hw.py").read())
    """
    write(tmp_path, {"tests/test_hw.py": tests, "tests/wanted.txt": "abs"})
    with opened(tmp_path / "tests") as sandbox:
        assert sandbox.confirm("f = abs").passed
        assert sandbox.screen(["f = int"], sandbox.suite.cases)[0].failures == (False, True)


def test_calls_and_scripts_run_in_a_project(sandbox, screen):
    project = join_files(
        {
            "student.py": "from lib.words import word\nif __name__ == '__main__': print(word(1))\n",
            "lib/words.py": "from . import parts\ndef word(n):\n    return parts.OK[n - 1]\n",
            "lib/parts.py": "OK = ['ok']\n",
        }
    )
    steps = Case("steps", "call", "n = 1\nn += 1\nword(n)", "'ok'")

    assert screen(project) == ("passed", "ok\n", *screen("print('ok')")[2:])
    assert sandbox.confirm(project).passed
    assert screen(project, steps).failure.lines == (6,)
    assert screen(project.replace("['ok']", "['no', 'ok']"), steps).passed


@pytest.mark.parametrize(
    "body",
    [
        "return n and self.f(n - 1)",
        "'''Doc.'''\n        if n: self.f(n - 1)",
        "if m := n: self.f(m - 1)",
        "try:\n            n and self.f(n - 1)\n        finally: pass",
        "def unused():\n            return 1\n        n and self.f(n - 1)",
        "for _ in []: pass\n        n and self.f(n - 1)",
    ],
)
def test_every_call_takes_one_step(screen, body):
    source = f"class A:\n    def f(self,\n          n):\n        {body}\nA().f(99)\n"

    assert screen(source, steps=100).result == "wrong"
    assert screen(source, steps=99).result == "timeout"
