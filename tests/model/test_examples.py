from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER
from repairer.core.search import Example
from repairer.core.suite import Case, Suite
from repairer.core.verdict import Outcome, Verdict
from repairer.search.few_shot_pairs import build_examples

SUITE = Suite("test", (Case("a", "call", ""), Case("b", "call", "")))


class LetterRunner:
    """A program passes each case whose name it holds."""

    programs = 0

    def screen(self, sources, cases, **limits):
        self.programs += len(sources)
        return [
            Verdict(tuple(Outcome("passed" if c.name in source else "wrong") for c in cases))
            for source in sources
        ]


def breaks(program):
    return [program.replace("a", ""), program + "!", program.replace("a", "?"), "nothing"]


def bank(runner=None, **parts):
    return build_examples(Assignment(SUITE, **parts), runner or LetterRunner(), breaks, NEVER)


def test_a_failing_attempt_pairs_with_the_next_passing_one():
    history = (("a", "ab", "b", "ab!", "x"), ("ab", "a"), ("x",))
    assert set(bank(history=history, reference="ab")) == {
        Example("a", "ab", (False, True)),
        Example("b", "ab!", (True, False)),
    }


def test_with_no_history_only_correct_programs_are_broken():
    assert bank(peers=("a", "ab")) == [
        Example("b", "ab", (True, False)),
        Example("nothing", "ab", (True, True)),
    ]
    assert bank(peers=("a",)) == bank() == []


def test_a_large_class_costs_little_and_gives_one_bank():
    runner, peers = LetterRunner(), tuple(f"ab{i}" for i in range(1000))
    assert bank(runner, peers=peers) == bank(peers=peers)
    assert runner.programs < 50
