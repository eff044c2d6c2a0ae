"""A donor gives the student what they lack, in their own names and text."""

from dataclasses import replace

import pytest
from repairing import code, suite_of

from repairer.core.assignment import Assignment
from repairer.core.search import Lead
from repairer.core.suite import Case, Suite
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.proposers.transplant import Donors, GraftProposer, TransplantProposer
from repairer.source.project import join_files, split_files

TESTS = "from student import Account\na = Account(owner='x')\na.deposit(1)\na.interest(a.owner)\n"
SUITE = Suite("pytest", (Case("t", "native", "t"),), files=(("test_a.py", TESTS.encode()),))

STUDENT = code('''
    class Account:
        """Mine."""

        def __init__(self, owner: str) -> None:
            self.owner = owner
            self.funds = 0  # in cents

        def deposit(self, cents: int) -> None:
            """Pays in."""
            self.check(cents)
            self.funds = cents

        def check(self, cents):
            if not cents > 0:
                raise ValueError("no")

        def interest(self, rate):
            gain = self.funds * rate
            return gain
''')
REFERENCE = code("""
    import math
    import os

    class Account:
        "Theirs."
        def __init__(this, owner):
            this._balance = 0
            this.owner = owner

        def interest(self, percent: float) -> int:  # theirs
            return math.floor(self._balance * percent)

        def _validate(self, amount):
            if amount <= 0:
                raise ValueError("bad")

        def deposit(self, amount):
            self._validate(amount=amount)
            self._balance += amount

        def statement(self):
            return os.linesep

    print(Account("demo"))
""")
FIXED = STUDENT.replace("self.funds = cents", "self.funds += cents")


def proposed(proposer, student, reference=REFERENCE, lines=()):
    traces = (Trace(Outcome("wrong"), frozenset(lines)),)
    lead = Lead(student, SUITE.cases, Verdict((traces[0].outcome,)), traces)
    donors = Donors(Assignment(SUITE, reference=reference))
    return [candidate.source for candidate in proposer(donors).propose(lead)]


def test_a_one_line_bug_takes_one_line():
    assert FIXED in proposed(GraftProposer, STUDENT)[:5]


def test_the_first_merge_touches_only_what_the_failing_tests_reach():
    assert proposed(TransplantProposer, STUDENT, lines={10, 11})[0] == FIXED


def test_a_whole_merge_keeps_the_students_text_and_brings_only_what_it_needs():
    whole = proposed(TransplantProposer, STUDENT)[0]
    kept = ['"""Mine."""', '"""Pays in."""', "cents: int) -> None", "# in cents", "def check"]
    assert all(text in whole for text in [*kept, "import math", "math.floor(self.funds * rate)"])
    assert not any(text in whole for text in ("heirs", "import os", "_balance", "demo", "this."))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(".owner", ".holder"), ("owner: str", "who: str"), ("deposit", "deposite"), ("Acc", "Ac")],
)
def test_a_name_that_the_tests_use_is_corrected_throughout(right, wrong):
    student = FIXED.replace(right, wrong)
    student = student.replace("= owner", "= who") if "who" in wrong else student
    assert proposed(GraftProposer, student)[0] == FIXED


def test_a_helper_that_nothing_calls_any_more_goes():
    reference = REFERENCE.replace("self._validate(amount=amount)", "assert amount")
    reference = reference.replace("_validate", "__len__")
    merges = proposed(TransplantProposer, STUDENT, reference)
    assert "check" not in next(merge for merge in merges if "assert" in merge)


def test_an_annotation_that_would_raise_is_put_off():
    student = FIXED.replace("rate):", "rate) -> Account:")
    assert "from __future__ import annotations\n" + student in proposed(GraftProposer, student)


def test_a_name_is_not_given_to_another_job():
    student = "def Account(a):\n    length = size(a)\n    return a / length\n"
    reference = "def Account(a):\n    angle = turn(a, 2) + 1\n    return sin(angle)\n"
    assert proposed(TransplantProposer, student, reference)[0] == reference


def test_every_candidate_for_a_project_keeps_its_files():
    student = join_files({"a.py": STUDENT, "b.py": "", "c.py": "import a\n"})
    reference = join_files({"a.py": REFERENCE, "b.py": "", "c.py": "from a import Account\n"})
    found = proposed(GraftProposer, student, reference)
    assert student.replace(STUDENT, FIXED) in found
    for source in found + proposed(TransplantProposer, student, reference):
        assert list(split_files(source)) == ["a.py", "b.py", "c.py"]


def test_what_is_missing_comes_alone_before_any_of_the_donors_ways():
    student = "def fee(n):\n    return n + n\n"
    missing = "class Account:\n    def deposit(self, cents):\n        return cents\n"
    first = proposed(TransplantProposer, student, missing + "def fee(n):\n    return 2 * n\n")[0]
    assert student in first and missing in first


def test_a_new_variable_is_named_after_the_parameter_that_it_fills():
    helper = "def is_cheap(price):\n    return price < 5\n"
    student = f"{helper}def has_bargain(kind, offers):\n    pass\n"
    peer = code("""
        def has_bargain(kind, offers):
            for offer in offers:
                if offer[0] == kind:
                    if is_cheap(offer[1]):
                        return True
            return False
    """)
    suite = suite_of([("is_cheap(1)", "True"), ("has_bargain(1, [])", "False")])
    lead = Lead(student, suite.cases, Verdict(()), focus="has_bargain")
    merged = Donors(Assignment(suite, peers=(helper + peer,))).merged(lead)
    assert "is_cheap(price) for other_kind, price in offers" in next(merged)


def test_the_whole_donor_comes_first_once_most_of_the_time_is_gone():
    class Clock:
        readings = iter([60])
        seconds_left = property(lambda self: next(self.readings, 10))

    lead = Lead(STUDENT, SUITE.cases, Verdict(()))
    donors = Donors(Assignment(SUITE, reference=REFERENCE))
    in_time, late = (list(donors.merged(one)) for one in (lead, replace(lead, deadline=Clock())))
    assert late[:2] == in_time[-3:-1] != in_time[:2]
    assert sorted(late) == sorted(in_time)
