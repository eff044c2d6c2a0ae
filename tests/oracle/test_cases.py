from dataclasses import replace

import pytest

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache
from repairer.core.deadline import NEVER
from repairer.core.suite import Case, Suite
from repairer.oracle import generate_cases
from repairer.oracle.reference import Reference
from repairer.oracle.to_cases import Answered, Input
from repairer.sandbox import Sandbox

# Weak tests: the largest number always comes first or last.
TESTS = {"top([9, 2, 4])": "9", "top([1, 3, 18])": "18", "top([5])": "5", "top([7, 7])": "7"}
SUITE = Suite("pytest", tuple(Case(call, "call", call, value) for call, value in TESTS.items()))
RIGHT = "def top(items):\n    return max(items)\n"
ENDS_ONLY = "def top(items):\n    return max(items[0], items[-1])\n"


def copies(source, count):
    return tuple(f"{source}# student {number}\n" for number in range(count))


class Recording:
    """A runner that notes which programs it is asked to screen."""

    def __init__(self, runner):
        self.runner, self.screened = runner, set()
        self.trace = runner.trace

    def screen(self, sources, cases, **options):
        self.screened.update(source for source in sources if "top" in source)
        return self.runner.screen(sources, cases, **options)


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(SUITE) as runner:
        yield runner


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("oracle"))


@pytest.fixture
def cases_for(sandbox, cache):
    return lambda **given: generate_cases(Assignment(SUITE, **given), sandbox, cache)


def passes(sandbox, source, cases):
    return sandbox.screen([source], cases)[0].passed


def argument(case):
    return eval(case.given.removeprefix("top"))


@pytest.mark.parametrize(
    "given",
    [
        {"reference": RIGHT},
        {"reference": RIGHT, "peers": copies(RIGHT, 6) + copies(ENDS_ONLY, 4)},
        {"reference": RIGHT, "peers": copies("def top(items):\n    return 9\n", 9)},
        {"peers": copies(RIGHT, 3) + copies(ENDS_ONLY, 1)},
    ],
    ids=["reference", "peers share the bug", "peers fail the suite", "peers alone"],
)
def test_a_gap_in_the_tests_is_exposed_early(sandbox, cases_for, given):
    cases = cases_for(**given)
    assert passes(sandbox, ENDS_ONLY, SUITE.cases)
    assert not passes(sandbox, ENDS_ONLY, cases[:60])
    assert passes(sandbox, RIGHT, cases)


def test_a_reference_that_most_peers_contradict_is_not_enforced(sandbox, cases_for):
    cases = cases_for(reference=ENDS_ONLY, peers=copies(RIGHT, 5))
    assert len(cases) > 50
    assert passes(sandbox, RIGHT, cases)


GUARDED = "def top(items):\n    if len(items) < 1:\n        return 0\n    return max(items)\n"


@pytest.mark.parametrize(
    ("given", "negative", "empty"),
    [
        ({}, "doubtful", None),
        ({"peers": copies(RIGHT, 9)}, "fair", None),
        ({"statement": "Find the largest in a list of integers."}, "fair", None),
        ({"reference": GUARDED}, "doubtful", "fair"),
        ({"reference": GUARDED, "statement": "A non-empty list of positive numbers."}, None, None),
    ],
)
def test_a_step_outside_the_examples_is_weighed_by_its_evidence(cases_for, given, negative, empty):
    cases = cases_for(**{"reference": RIGHT, **given})

    def weight(is_edge):
        found = {"doubtful" if c.doubtful else "fair" for c in cases if is_edge(argument(c))}
        return max(found, default=None)

    assert weight(lambda items: items and max(items) < 0) == negative
    assert weight(lambda items: not items) == empty
    assert [case.doubtful for case in cases] == sorted(case.doubtful for case in cases)


@pytest.mark.parametrize(
    "misstep",
    ["raise ValueError", "while True: pass", "return object()", "return", "return 2**-.5"],
)
def test_inputs_with_no_sound_answer_are_dropped(cases_for, misstep):
    guard = f"    if items[1:] and items[-1] == 1:\n        {misstep}\n"
    cases = cases_for(reference=RIGHT.replace("    return", guard + "    return"))
    assert len(cases) > 100
    assert not any(argument(case)[1:][-1:] == [1] for case in cases)


def test_answers_left_to_chance_are_dropped(cases_for):
    lottery = "max(items) if len(items) < 4 else random.randrange(1 << 30)"
    cases = cases_for(reference=f"import random\ndef top(items):\n    return {lottery}\n")
    assert [case for case in cases if len(argument(case)) >= 4] == []


@pytest.mark.parametrize(
    "given", [{}, {"peers": copies(RIGHT, 2)}, {"reference": "def top(items):\n    return 9\n"}]
)
def test_there_are_no_cases_without_an_authority(cases_for, given):
    assert cases_for(**given) == ()


def test_few_peers_are_run_and_none_twice(sandbox, cache):
    assignment = Assignment(SUITE, reference=RIGHT, peers=copies(RIGHT + "\n", 500))
    cold, warm, changed = Recording(sandbox), Recording(sandbox), Recording(sandbox)
    cases = generate_cases(assignment, cold, cache)
    assert 15 <= len(cold.screened) <= 25
    assert generate_cases(assignment, warm, cache) == cases
    assert warm.screened == set()
    fewer = set(assignment.peers) - {max(cold.screened)}
    assert generate_cases(replace(assignment, peers=tuple(fewer)), changed, cache) == cases
    assert len(changed.screened) == 1


def test_a_rare_answer_on_stdin_is_well_represented(cache):
    reference = "a, b = input().split()\nprint('same' if a == b else 'different')\n"
    tests = {"4 4\n": "same\n", "310 52\n": "different\n", "7 980\n": "different\n"}
    suite = Suite("io", tuple(Case(given, "stdin", given, out) for given, out in tests.items()))
    with Sandbox(suite) as runner:
        cases = generate_cases(Assignment(suite, reference=reference), runner, cache)
    answers = [case.expected.strip() for case in cases]
    assert set(answers[:2]) == {"same", "different"}
    assert answers.count("same") >= 20


@pytest.mark.parametrize("shown", ["round(x, 1)", "f'{x:.1f}'", "'%.1f' % x", "'{:.1f}'.format(x)"])
def test_a_result_halfway_between_two_roundings_is_not_demanded(sandbox, shown):
    source = f"x = int(input()) / 100\nprint({shown})\n"
    answers = {"10": "0.1", "25": "0.2", "86": "0.9"}
    rows = [Answered(Input("stdin", given), answer) for given, answer in answers.items()]
    clear = Reference(source, SUITE, sandbox, NEVER).clear_of_rounding_ties(rows, 100)
    assert [row.input.given for row in clear] == ["10", "86"]


def test_a_function_tested_by_truth_is_judged_by_truth(sandbox, cache):
    tests = {"odd(3)": "True", "odd(18)": "False"}
    suite = Suite("pytest", tuple(Case(c, "call", c, v, check="truth") for c, v in tests.items()))
    assignment = Assignment(suite, reference="def odd(n):\n    return [n] * (n % 2)\n")
    cases = generate_cases(assignment, sandbox, cache)
    assert {case.expected for case in cases} == {"True", "False"}
    assert passes(sandbox, "def odd(n):\n    return 5 * (n % 2)\n", cases)


def test_wording_that_the_suite_leaves_free_is_not_demanded(sandbox, cache):
    suite = Suite("io", (Case("a", "stdin", "3\n", "9", comparison="included"),))
    terse, wordy = "print(int(input()) ** 2)", "print('The square:', int(input()) ** 2)"
    assert generate_cases(Assignment(suite, reference=wordy), sandbox, cache) == ()
    cases = generate_cases(Assignment(suite, reference=terse), sandbox, cache)
    assert cases
    assert passes(sandbox, wordy, cases)


def test_a_search_is_not_asked_which_of_two_equal_items_it_finds(sandbox, cache):
    tests = {f"find([1, 3, 5, 7], {n})": str(n // 2) for n in (1, 5, 7)}
    suite = Suite("pytest", tuple(Case(call, "call", call, at) for call, at in tests.items()))
    first = "def find(items, x):\n    return items.index(x)\n"
    last = "import bisect\ndef find(items, x):\n    return bisect.bisect(items, x) - 1\n"
    cases = generate_cases(Assignment(suite, reference=first), sandbox, cache)
    assert len(cases) > 50
    assert passes(sandbox, last, cases)


def test_equal_items_are_doubtful_where_no_test_has_them(sandbox, cache):
    tests = {"top([9, 2, 4])": "9", "top([1, 30, 18])": "30"}
    suite = Suite("pytest", tuple(Case(call, "call", call, most) for call, most in tests.items()))
    cases = generate_cases(Assignment(suite, reference=RIGHT), sandbox, cache)
    tied = [case for case in cases if len(set(argument(case))) < len(argument(case))]
    assert tied
    assert all(case.doubtful for case in tied)
