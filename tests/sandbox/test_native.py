"""Ordinary pytest and unittest tests, called in the warm worker."""

import pytest
from sandboxing import by_name, opened, write

from repairer.source.project import join_files

RIGHT = """\
import os
class Cart:
    def __init__(self):
        self.prices = []
    def add(self, price):
        if price < 0:
            raise ValueError("negative")
        self.prices.append(price)
        return self
    def total(self):
        return sum(self.prices)
    def show(self):
        print(self.total())
    def save(self, path):
        with open(path, "x") as file:
            file.write(str(self.total()))
    def ask(self):
        return self.add(int(input()) + int(os.environ.get("TIP", 0)))
"""
TESTS = {
    "conftest.py": """
        import pytest
        from cart import Cart

        @pytest.fixture
        def cart():
            made = Cart()
            yield made
            assert made.total() < 1000

        @pytest.fixture(params=[2, 3])
        def price(request):
            return request.param
    """,
    "test_cart.py": """
        import time, unittest
        from unittest import mock
        import pytest
        from cart import Cart

        @pytest.mark.parametrize("second", [[1], pytest.param([2], id="two")])
        @pytest.mark.parametrize("first, made", [(10, Cart()), (20, Cart())])
        def test_table(first, made, second):
            assert Cart().add(first).total() > 0
            assert Cart().add(first).add(*second).total() == first + second[0], "sum them"

        def test_fixtures(cart, price):
            wanted = price
            assert wanted == cart.add(price).total()

        def test_raises(cart):
            with pytest.raises(ValueError, match="negative"):
                cart.add(-1)

        def test_capsys(cart, capsys):
            cart.add(4).show()
            assert capsys.readouterr().out == "4\\n"
            assert capsys.readouterr() == ("", "")

        def test_files(cart, tmp_path):
            cart.add(5).save(tmp_path / "a")
            cart.save("here.txt")
            assert "5" in (tmp_path / "a").read_text()

        def test_monkeypatch(cart, monkeypatch):
            monkeypatch.setattr("builtins.input", lambda: "6")
            monkeypatch.setenv("TIP", "1")
            assert cart.ask().total() == 7

        @mock.patch("builtins.input", return_value="8")
        def test_mock(typed, cart):
            assert cart.ask().total() == 8
            typed.assert_called_once()

        class TestPlain:
            def setup_method(self):
                self.cart = Cart().add(1)

            def test_set_up(self):
                assert self.cart.total() == 1

        class Case(unittest.TestCase):
            def setUp(self):
                self.cart = Cart()

            def test_parts(self):
                for n in (0, 2):
                    with self.subTest(n=n):
                        self.assertEqual(Cart().add(n).total(), n, "alone")

        def test_logging(cart, caplog):
            assert cart.add(1).total() == 1
    """,
}
WRONG = RIGHT.replace("sum(self.prices)", "2 * sum(self.prices)")


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with opened(write(tmp_path_factory.mktemp("cart"), TESTS), RIGHT) as shared:
        yield shared


def screened(sandbox, source, **options):
    [verdict] = sandbox.screen([source], sandbox.suite.cases, steps=2000, **options)
    return by_name(sandbox, verdict.outcomes)


def test_only_a_test_with_an_unknown_fixture_needs_a_fork(sandbox):
    outcomes = screened(sandbox, RIGHT)

    assert len(outcomes) == 14
    assert all(outcome.passed for outcome in outcomes.values())
    assert [name for name, outcome in outcomes.items() if outcome.forked] == ["test_logging"]


@pytest.mark.parametrize(
    "source",
    [
        WRONG,
        RIGHT.replace("raise ValueError", "return ValueError"),
        RIGHT.replace("self.prices = []", "pass").replace("Cart:", "Cart:\n    prices = []"),
        RIGHT.replace("sum(self.prices)", "sum(self.prices) or 1000"),
        RIGHT.replace("class Cart", "class Basket"),
    ],
    ids=["value", "no raise", "shared list", "teardown", "missing class"],
)
def test_screening_in_any_order_agrees_with_the_runner(sandbox, source):
    cases = [case for case in sandbox.suite.cases if case.name != "test_logging"]
    [backwards] = sandbox.screen([source], cases[::-1], steps=2000)
    confirmed = by_name(sandbox, sandbox.confirm(source).outcomes)

    assert not backwards.passed
    assert [o[:2] for o in backwards.outcomes[::-1]] == [confirmed[c.name][:2] for c in cases]


def test_a_failing_assertion_gives_its_values(sandbox):
    for found in (screened(sandbox, WRONG), by_name(sandbox, sandbox.confirm(WRONG).outcomes)):
        table, fixtures = found["test_table[20-made1-two]"], found["test_fixtures[3]"]
        parts = found["Case::test_parts"]

        assert (table.actual, table.expected, table.assertions) == ("44", "22", 1)
        assert (table.note, table.failure.message) == ("sum them", "sum them\nassert 44 == 22")
        assert table.statement.startswith("assert Cart().add(first).add(*second)")
        assert (fixtures.actual, fixtures.expected) == ("6", "3")
        assert found["test_files"].expected == "something that contains '5'"
        assert (parts.actual, parts.expected, parts.note) == ("4", "2", "alone")


def test_a_fork_waits_until_the_other_tests_have_passed(sandbox):
    cases = sorted(sandbox.suite.cases, key=lambda case: case.name != "test_logging")
    [verdict] = sandbox.screen([WRONG], cases, patience=1, steps=2000)

    assert [outcome.result for outcome in verdict.outcomes[:3]] == ["skipped", "wrong", "skipped"]


def test_traces_and_the_step_limit_cover_methods(sandbox):
    [case] = [case for case in sandbox.suite.cases if case.name == "test_capsys"]
    [trace] = sandbox.trace(RIGHT, [case], watch=frozenset({8}))
    endless = RIGHT.replace("sum(self.prices)", "self.total() + self.total()")
    [verdict] = sandbox.screen([endless], [case], steps=100)

    assert {8, 11, 13} <= trace.lines and 7 not in trace.lines
    assert trace.snapshots[0].values == {"price": "4"}
    assert trace.steps == 5
    assert (verdict.outcomes[0].result, verdict.outcomes[0].failure.line) == ("timeout", 11)


@pytest.mark.parametrize(
    "meddling",
    [
        "os.environ['TIP'] = '5'",
        "os.chdir('..')",
        "os.remove('test_cart.py')",
        "import builtins; builtins.sum = max",
        "import sys; sys.stdout = None",
        "import threading; threading.Thread(target=input).start()",
    ],
)
def test_one_candidate_does_not_change_the_next(sandbox, meddling):
    cases = [case for case in sandbox.suite.cases if case.name != "test_logging"]

    assert sandbox.screen([RIGHT + meddling, RIGHT], cases, steps=2000)[1].passed


def test_a_project_has_the_lines_of_its_joined_text(sandbox):
    cart = RIGHT.replace("import os", "import os; from money.sums import added")
    files = {
        "cart.py": cart.replace("sum(self", "added(self"),
        "money/__init__.py": "",
        "money/base.py": "ZERO = 0\n",
        "money/sums.py": "from .base import ZERO\ndef added(xs):\n    return sum(xs) // ZERO\n",
    }
    broken = join_files(files)
    last = broken.count("\n")
    [trace] = sandbox.trace(broken, sandbox.suite.cases[:1])

    assert all(o.passed for o in screened(sandbox, broken.replace("// ZERO", "+ ZERO")).values())
    assert trace.outcome.failure.lines == (12, last)
    assert last in trace.lines and not trace.outcome.forked
    assert sandbox.confirm(broken).outcomes[0].failure.lines == (12, last)


@pytest.mark.parametrize("fixture", ["", "caplog"], ids=["called directly", "forked"])
def test_a_tests_own_work_does_not_count_against_a_candidate(tmp_path, fixture):
    tests = f"import hw\ndef test_it({fixture}):\n    assert hw.f(-sum(range(10**7))) > 0\n"
    with opened(write(tmp_path, {"test_hw.py": tests})) as sandbox:
        assert not sandbox.confirm("f = int").passed
        assert sandbox.screen(["f = abs"], sandbox.suite.cases, steps=100)[0].passed


def test_a_suite_that_needs_a_plugin_starts_without_ours(tmp_path):
    tests = (
        "import hw\ndef test_it(mocker, pytestconfig):\n"
        "    assert not pytestconfig.pluginmanager.has_plugin('repairer')\n"
        "    mocker.patch('hw.f', return_value=3)\n    assert hw.g() == 3\n"
    )
    with opened(write(tmp_path, {"test_hw.py": tests})) as sandbox:
        assert sandbox.confirm("def f(): return 1\ndef g(): return f()\n").passed
