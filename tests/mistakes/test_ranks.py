"""A gate on quality: the right fix comes early, and before any other edit that passes the tests."""

from itertools import islice

import pytest
from repairing import code, suite_of

from repairer.core.search import Lead
from repairer.core.verdict import Verdict
from repairer.mistakes.count_fixes import adapted
from repairer.mistakes.kind import Example
from repairer.mistakes.prior import learnt_prior
from repairer.proposers.mutation import MutationProposer, mutants
from repairer.sandbox import Sandbox

# The worst rank allowed, the program, and its tests.
PROGRAMS = {
    "boundary": (5, """
        def passes(marks):
            n = 0
            for mark in marks:
                if mark «>|>=» 70:
                    n += 1
            return n
    """, [("passes([70, 50, 90])", "2"), ("passes([10])", "0"), ("passes([71])", "1")]),
    "range": (10, """
        def stack(rows):
            total = 0
            for row in range(rows«| + 1»):
                total += row
            return total
    """, [("stack(3)", "6"), ("stack(5)", "15"), ("stack(0)", "0")]),
    "start": (5, """
        def product(xs):
            p = «0|1»
            for x in xs:
                p *= x
            return p
    """, [("product([2, 3])", "6"), ("product([4])", "4")]),
    "early return": (10, """
        def count(xs, wanted):
            n = 0
            for x in xs:
                if x == wanted:
                    n += 1
            «    |»return n
    """, [("count([1, 2, 1], 1)", "2"), ("count([3], 3)", "1")]),
    "unused variable": (25, """
        def cost(price, count, fee):
            goods = price * count
            return goods + «count|fee»
    """, [("cost(2, 3, 1)", "7"), ("cost(1, 1, 1)", "2"), ("cost(5, 2, 4)", "14")]),
    "item for list": (3, """
        def evens(xs):
            found = []
            for x in xs:
                if x % 2 == 0:
                    «found += x|found.append(x)»
            return found
    """, [("evens([1, 2, 4])", "[2, 4]"), ("evens([1])", "[]")]),
    "division": (10, """
        def digits(n):
            count = 0
            while n > 0:
                n = n «/|//» 10
                count += 1
            return count
    """, [("digits(120)", "3"), ("digits(7)", "1")]),
    "brackets": (20, """
        def density(mass, w, h):
            return mass / «w * h|(w * h)»
    """, [("density(12, 2, 3)", "2.0"), ("density(5, 5, 2)", "0.5")]),
    "attribute": (60, """
        class Account:
            def __init__(self, balance):
                self.balance = balance
                self.fees = 0

            def charge(self, fee):
                self.balance -= fee
                self.«balance|fees» += fee

        def after(fee):
            account = Account(10)
            account.charge(fee)
            return account.balance, account.fees
    """, [("after(3)", "(7, 3)"), ("after(0)", "(10, 0)")]),
    "arguments": (5, """
        def price(count, each, fee):
            return count * each + fee

        def order(each, fee, count):
            return price(«each, fee, count|count, each, fee»)
    """, [("order(2, 1, 5)", "11"), ("order(3, 0, 2)", "6")]),
    "try-out code": (3, """
        def first(xs):
            return xs[0]

        «print(first([]))|if __name__ == '__main__':
            print(first([]))»
    """, [("first([4, 5])", "4")]),
    "message": (3, """
        def label(name, n):
            return f«'{name} has {n} item'|'"{name}" has {n} items.'»
    """, [("label('Al', 2)", "'\"Al\" has 2 items.'"), ("label('B', 5)", "'\"B\" has 5 items.'")]),
}  # fmt: skip


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(suite_of([("", "")])) as runner:
        yield runner


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_right_fix_is_the_first_that_passes(name, sandbox):
    worst, text, tests = PROGRAMS[name]
    example, cases = Example(code(text)), suite_of(tests).cases
    traces = sandbox.trace(example.wrong, cases, watch=frozenset(range(20)), steps=2000)
    lead = Lead(example.wrong, cases, Verdict(tuple(t.outcome for t in traces)), traces)
    tried = [one.source for one in islice(MutationProposer().propose(lead), worst)]
    verdicts = sandbox.screen(tried, cases, steps=2000)
    passing = [source for source, verdict in zip(tried, verdicts, strict=True) if verdict.passed]
    assert passing[:1] == [example.right]


def test_edits_come_cheapest_first():
    lead = Lead(Example(code(PROGRAMS["attribute"][1])).wrong, (), Verdict(()))
    costs = [round(one.cost, 6) for one in MutationProposer().propose(lead)]
    assert len(costs) > 100 and costs == sorted(costs)


def test_no_edit_is_code_that_nobody_writes():
    source = "def f(a, out):\n  t = 1\n  for i in a:\n    out.append(int(i + t))\n    t += i\n"
    odd = ("i,\n", "((i + t))", "+ 0", "- 0", "+ -", "t = t\n", "int(int(i + t))", "range()")
    assert [(mark, text) for text in mutants(source) for mark in odd if mark in text] == []


def test_a_course_s_history_makes_its_usual_fix_cheaper():
    def cost(prior):
        lead = Lead("y = x * 3\nprint(y)\n", (), Verdict(()))
        offers = MutationProposer(prior=lambda: prior).propose(lead)
        return next(one.cost for one in offers if one.source.startswith("y = x / 3"))

    history = [(f"a = {n}\nb = a * {n}\n", f"a = {n}\nb = a / {n}\n") for n in range(3, 13)]
    assert cost(adapted(learnt_prior(), history)) < cost(learnt_prior()) - 1
