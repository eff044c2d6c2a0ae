from dataclasses import replace

import pytest
from scripted import ScriptedModel, fenced, text_of

from repairer.core.assignment import Assignment, Rules
from repairer.core.errors import ModelError
from repairer.core.search import Example, Lead
from repairer.core.suite import Case, Suite
from repairer.core.verdict import Failure, Outcome, Trace, Verdict
from repairer.proposers.model import ModelProposer
from repairer.source.project import join_files

HELPER = "def twice(x):\n    return 2 * x\n\n"
FAULTY, FIXED = "def f(x):\n    return twice(x) - 1\n", "def f(x):\n    return twice(x) + 1\n"
CALLS = (Case("a", "call", "f(20)", "41"), Case("b", "call", "twice(1)", "2"))
TYPED = (Case("a", "stdin", "4\n", "5\n"), Case("b", "stdin", "0\n", "1\n"))
ONE_WRONG = Verdict((Outcome("wrong", "39"), Outcome("passed")))


def proposer_for(model, examples=(), statement="Double it, and add one.", rules=None, **options):
    assignment = Assignment(Suite("test", CALLS), statement, rules=rules or Rules())
    return ModelProposer(model, assignment, lambda: examples, seed=0, samples=2, **options)


def proposals(model, source=HELPER + FAULTY, cases=CALLS, verdict=ONE_WRONG, traces=(), **options):
    lead = Lead(source, cases, verdict, traces)
    return [candidate.source for candidate in proposer_for(model, **options).propose(lead)]


@pytest.mark.parametrize(
    "answer",
    [
        fenced(HELPER + FIXED),
        HELPER + FIXED,
        f"Here is the fix:\n\n{HELPER}{FIXED}\nIt now adds one, as asked.",
        f"```\n{HELPER}{FIXED}",
        fenced(HELPER + FIXED + "\n# Example usage\nx = 20\nprint(f(x))"),
        fenced(FIXED).replace("\n", "\r\n"),
        "1. Use this:\n   " + fenced(FIXED).replace("\n", "\n   "),
    ],
)
def test_real_answers_are_understood(answer):
    assert proposals(ScriptedModel([answer]))[0] == HELPER + FIXED


@pytest.mark.parametrize("answer", ["I cannot help with that.", "Sorry", "```python\n```", "\0"])
def test_an_answer_without_code_gives_nothing(answer):
    assert proposals(ScriptedModel([answer])) == []


BOX = """\
import math


class Box:
    SIDES = 4

    def f(self, x):
        return x - 1

    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, value):
        self._size = -value
"""


@pytest.mark.parametrize(
    ("answer", "old", "new"),
    [
        ("def f(self, x):\n    return x + 1", "x - 1", "x + 1"),
        ("return x + 1", "x - 1", "x + 1"),
        ("class Box:\n    SIDES = 6\n    def f(self, x): ...", "4", "6"),
        ("class Box(list):\n    def f(self, x): ...", "Box", "Box(list)"),
        ("@size.setter\ndef size(self, value):\n    self._size = value", "-value", "value"),
        (
            "def g(self):\n    return 1",
            "-value\n",
            "-value\n\n    def g(self):\n        return 1\n",
        ),
        ("class Cube(Box):\n    pass", "-value\n", "-value\n\nclass Cube(Box):\n    pass\n"),
    ],
)
def test_a_part_of_a_class_finds_its_place(answer, old, new):
    assert proposals(ScriptedModel([fenced(answer)]), BOX)[0] == BOX.replace(old, new)


PROJECT = {
    "app/help.py": HELPER.rstrip() + "\n",
    "app/main.py": "from app.help import *\n" + FAULTY,
}
TRIPLE = PROJECT["app/help.py"].replace("2", "3")


@pytest.mark.parametrize(
    "answer",
    [
        fenced(f"# file: app/help.py\n{TRIPLE}\n# file: app/main.py\n{FIXED}"),
        f"**help.py**\n{fenced(TRIPLE)}\nIn `app/main.py`:\n\n{fenced(FIXED)}",
        fenced(f"# app/main.py\n{FIXED}")
        + "\n"
        + fenced(f"# app/new.py\nx = 1\n# help.py\n{TRIPLE}"),
        f"{fenced(FIXED)}\n{fenced(TRIPLE)}",
    ],
)
def test_an_answer_about_a_project_goes_into_the_right_files(answer):
    model = ScriptedModel([answer])
    fixed = {"app/help.py": TRIPLE, "app/main.py": "from app.help import *\n" + FIXED}
    assert proposals(model, join_files(PROJECT))[0] == join_files(fixed)
    assert "# file: app/main.py\nfrom app.help" in text_of(model.prompts[0])


def test_beside_search_the_first_prompt_is_about_one_question_and_outlines_the_rest():
    others = "".join(f"def other{i}(x):\n    return x * x + {i}\n" for i in range(12))
    source = join_files({"box.py": BOX, "rest.py": others})
    cases = tuple(Case(n, "native", f"t.py::{n}", text=f"def {n}(): ...") for n in ("one", "two"))
    failed = Outcome("wrong", "19", expected="21", statement="assert box.f(20) == 21")
    traces = (Trace(failed, frozenset({9})), Trace(failed, frozenset({20})))
    statement = "Boxes.\n" + "Filler.\n" * 900 + "f adds one.\n" + "More.\n" * 2000
    model = ScriptedModel()
    proposer = proposer_for(model, statement=statement, alone=False)
    for _ in range(2):
        list(proposer.propose(Lead(source, cases, Verdict((failed, failed)), traces)))

    first, second = map(text_of, model.prompts[:2])
    for part in (
        "# file: box.py\ndef f(self, x):\n    return x - 1\n```",
        "class Box:\n    SIDES = 4\n",
        "# file: rest.py\ndef other0(x): ...",
        "At: assert box.f(20) == 21\nIt gets 19, and expects 21",
        "f adds one.",
        "Fix `Box.f`",
    ):
        assert part in first
    assert "x * x" not in first and "def two" not in first and "x * x" in second


def test_every_block_of_code_is_tried():
    answer = f"This:\n{fenced(FAULTY)}\nbecomes:\n{fenced(FIXED)}\nOutput:\n```text\n41\n```"
    assert HELPER + FIXED in proposals(ScriptedModel([answer]))


def test_a_lone_function_brings_its_imports_and_helpers():
    answer = "import math\ndef one():\n    return 1\ndef f(x):\n    return twice(x) + one()"
    first = proposals(ScriptedModel([fenced(answer)]))[0]
    assert first.startswith("import math\n\ndef one():") and HELPER in first and "- 1" not in first


def test_invented_input_prompts_are_tried_without():
    model = ScriptedModel([fenced('print(int(input("Number: ")) + 1)')])
    assert proposals(model, "print(input())\n", TYPED)[0] == "print(int(input()) + 1)\n"


def test_the_pool_has_six_prompts_and_the_fullest_leads():
    model = ScriptedModel()
    proposals(model, rules=Rules(banned_names=frozenset({"sorted"})))
    texts = [text_of(prompt) for prompt in model.prompts]
    assert len(set(texts)) == 6 and all(FAULTY in text for text in texts)
    assert len({prompt.messages[0] for prompt in model.prompts}) == 2
    for part in (
        "Double it",
        "fails 1 of 2",
        "f(20) should return 41, but it returns 39",
        "sorted",
    ):
        assert part in texts[0]


def test_an_exception_is_shown_with_its_line():
    model = ScriptedModel()
    raised = Outcome("raised", failure=Failure(("TypeError",), "bad operand", (5, 2)))
    proposals(model, verdict=Verdict((raised, raised)))
    assert "TypeError: bad operand\nin the line: return 2 * x" in text_of(model.prompts[0])


def test_hidden_tests_and_names_stay_out_of_prompts():
    header = '# Ada Lovelace\n"""By Ada."""\n__author__ = "Ada"\n'
    body = 'def f(x):\n    """Name: Ada"""\n    return x  # ada@example.org\n'
    shot = Example('# Bob\ndef g():\n    """Bob did it"""\n', "g = 1  # Bob\n", (True, False))
    hidden = (Case("a", "call", "f(777)", "1555", hidden=True), CALLS[1])
    model = ScriptedModel([fenced(FIXED)])
    assert proposals(model, header + body, hidden, examples=[shot]) == [header + FIXED]
    sent = " ".join(map(text_of, model.prompts)).lower()
    assert "g = 1" in sent
    assert not [secret for secret in ("ada", "bob", "777", "1555") if secret in sent]


@pytest.mark.parametrize(("few_shots", "shown"), [(True, [0, 2, 3]), (False, [])])
def test_the_three_nearest_pairs_lead_the_prompt(few_shots, shown):
    vectors = [(True, True), (False, True), (True, False), (False, False)]
    bank = [Example(f"bad{i} = 0", f"good{i} = 0", vector) for i, vector in enumerate(vectors)]
    with_generated = Verdict((*ONE_WRONG.outcomes, Outcome("wrong")))
    model = ScriptedModel()
    proposals(
        model, cases=(*CALLS, CALLS[0]), verdict=with_generated, examples=bank, few_shots=few_shots
    )
    assert [i for i in range(4) if f"good{i}" in text_of(model.prompts[0])] == shown


def test_the_syntax_phase_shows_a_chunk_and_splices_the_answer():
    broken = "def f(x):\n    if x:\n        x = (x]\n    return x\n"
    model = ScriptedModel([fenced("if x:\n    x = (x)")])
    assert proposals(model, HELPER + broken)[0] == HELPER + broken.replace("]", ")")
    with_error, alone = map(text_of, model.prompts)
    assert "SyntaxError" in with_error and "SyntaxError" not in alone and "twice" not in alone


def test_a_syntax_phase_that_fails_falls_back_on_the_whole_program():
    model = ScriptedModel(lambda text: fenced(HELPER + FIXED) if "Double it" in text else "No.")
    assert proposals(model, HELPER + FAULTY.replace(":", "")) == [HELPER + FIXED]


def test_the_same_lead_again_gets_new_seeds():
    model = ScriptedModel()
    proposer, lead = proposer_for(model), Lead(FAULTY, CALLS, ONE_WRONG)
    assert [*proposer.propose(lead), *proposer.propose(lead)] == []
    seeds = [p.seed + sample for p in model.prompts for sample in range(p.samples)]
    assert len(set(seeds)) == len(seeds) == 28


def test_an_embedded_model_is_asked_lazily_and_within_a_budget():
    model = ScriptedModel([fenced(HELPER + FIXED)], embedded=True)
    proposer, lead = proposer_for(model), Lead(HELPER + FAULTY, CALLS, ONE_WRONG)
    next(proposer.propose(lead))
    assert len(model.prompts) == 1
    rounds = [list(proposer.propose(lead)) for _ in range(30)]
    assert rounds[0] and not rounds[-1]


def test_an_overflow_shrinks_the_prompt():
    model = ScriptedModel([fenced(FIXED)], context_tokens=8192, true_context=800)
    assert proposals(model, statement="Double it. " * 900)[0] == HELPER + FIXED


FILLER = "".join(f"def other{i}(x):\n    return x + {i}\n\n" for i in range(330))
LARGE = "BASE = 1\n" + HELPER + FILLER


def test_a_large_program_is_shown_by_its_suspect_and_what_that_uses():
    last = LARGE.count("\n") + 2
    traces = (
        Trace(Outcome("wrong"), frozenset({3, last})),
        Trace(Outcome("passed"), frozenset({3})),
    )
    model = ScriptedModel([fenced("def twice(x): ...\n" + FIXED)])
    source = LARGE + FAULTY.replace("1", "BASE")
    assert proposals(model, source, traces=traces)[0] == LARGE + FIXED
    first = text_of(model.prompts[0])
    assert "BASE = 1" in first and "2 * x" in first and "x + 0" not in first


def test_a_method_goes_back_into_its_class():
    box = "class Box:\n    def f(self, x):\n        return x - 1\n"
    model = ScriptedModel([fenced("def f(self, x):\n    return x + 1")])
    assert proposals(model, LARGE + box)[0] == LARGE + box.replace("-", "+")


def test_without_chunking_a_large_program_is_reported_as_too_large():
    with pytest.raises(ModelError, match="does not fit"):
        proposals(ScriptedModel(), LARGE + FAULTY, chunking=False)


def test_a_prompt_spends_nothing_on_addresses_long_tables_or_a_repeated_failure():
    table = "@pytest.mark.parametrize('x', [\n" + "    (123456, 654321),\n" * 50 + "])\n"
    text = table + "def test_f(x):\n    assert f(x) == 41"
    cases = tuple(Case(f"t[{n}]", "native", f"t[{n}]", text=text) for n in range(2))
    verdict = Verdict((Outcome("raised", failure=Failure(("KeyError",), "x")),) * 2)
    model, statement = ScriptedModel([""]), "Read [the guide](https://example.org/guide)."
    proposals(model, cases=cases, verdict=verdict, statement=statement)
    asked = text_of(model.prompts[0])
    assert "Read the guide." in asked and "123456" not in asked
    assert asked.count("assert f(x) == 41") == 1


def test_a_prompt_holds_only_the_failing_row_of_a_table_and_an_assertion_s_message_once():
    text = (
        "@pytest.mark.parametrize('x', [111, 222, 333])\n"
        "def test_f(x):\n    assert f(x) == 41, f'Not right for {x}'"
    )
    cases = tuple(Case(f"t[{n}]", "native", f"t[{n}]", text=text, hidden=n == 0) for n in range(3))
    failure = Failure(("AssertionError",), "Not right for 222")
    failed = Outcome("wrong", "39", failure, expected="41")
    model = ScriptedModel([""])
    proposals(model, cases=cases, verdict=Verdict((failed, failed, Outcome("passed"))))
    asked = text_of(model.prompts[0])
    assert "[222]" in asked and "111" not in asked and "333" not in asked
    assert asked.count("Not right for") == 1


def test_a_long_statement_loses_its_examples_first():
    example = "```python\n" + "shown = f(20)\n" * 400 + "```\n"
    model = ScriptedModel([""], embedded=True)
    proposals(model, statement=f"Write `f`.\n{example}It adds one.\n{example}And it doubles.")
    assert "Write `f`.\nIt adds one.\nAnd it doubles." in text_of(model.prompts[0])


SHOP = """\
class Shop:
    def __init__(self):
        self.prices = []

    def add(self, name, price, tax):
        pass

    def spare(self):
        pass
"""


def beside_search(model, source, *runs, statement=""):
    """Each run is a test's text, the exception that it meets, and the lines that it ran."""
    cases = tuple(Case(f"t{n}", "native", f"t{n}", text=run[0]) for n, run in enumerate(runs))
    outcomes = tuple(Outcome("raised", failure=Failure(("Error",), run[1])) for run in runs)
    traces = tuple(Trace(o, frozenset(run[2])) for o, run in zip(outcomes, runs, strict=True))
    lead = Lead(source, cases, Verdict(outcomes), traces)
    return proposer_for(model, statement=statement, alone=False), lead


def test_stubs_and_missing_methods_are_asked_for_together_without_parameters_that_do_not_fit():
    written = "    def add(self, price):\n        self.prices.append(price)\n"
    total = "    def total(self):\n        return sum(self.prices)\n"
    model = ScriptedModel([fenced(f"class Shop:\n{written}{total}")], embedded=True)
    proposer, lead = beside_search(
        model,
        SHOP,
        ("Shop().add(2)", "Shop.add() missing 2 required positional arguments", {3}),
        ("Shop().total()", "'Shop' object has no attribute 'total'", {3}),
        ("Shop().name", "'Shop' object has no attribute 'name'", {3}),
    )
    source = next(proposer.propose(lead)).source
    assert written in source and total in source and "def spare" in source
    asked = text_of(model.prompts[0])
    assert "Write `Shop.add`, `Shop.total`." in asked and "tax" not in asked
    assert asked.endswith("```python\nclass Shop:\n    def add")


def test_a_function_that_refuses_a_test_s_call_is_the_suspect_and_is_then_written_anew():
    source = SHOP.replace("pass", "self.prices += [name, price]", 1) + FILLER[:1000] + "\n"
    source = source.rpartition("def ")[0]
    model = ScriptedModel([""], embedded=True)
    run = ("Shop().add(2)", "Shop.add() missing 2 required positional arguments", {3})
    proposer, lead = beside_search(model, source, run)
    list(proposer.propose(lead))
    first, second = map(text_of, model.prompts)
    assert "Fix `Shop.add`." in first and "[name, price]" in first
    assert "Write `Shop.add`." in second and "[name, price]" not in second


@pytest.mark.parametrize("has_patch", [False, True])
def test_a_fresh_start_shows_no_heading_that_the_statement_gives(has_patch):
    model = ScriptedModel([""])
    run = ("Shop().size", "'Shop' object has no attribute 'size'", {3})
    proposer, lead = beside_search(model, SHOP, run, statement="Write `Shop`.")
    for _ in range(4):
        list(proposer.propose(replace(lead, has_patch=has_patch)))
    fresh = [text for text in map(text_of, model.prompts) if text.endswith("Write the program.")]
    assert ["tax" in text for text in fresh] == ([] if has_patch else [False])
