"""Whole programs: what is offered, and in what order."""

import sys
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repairer.core.search import Lead
from repairer.core.verdict import Verdict
from repairer.proposers.syntax import Fix, SyntaxProposer, explained_readings, readings
from repairer.source.parsing import syntax_error

PROGRAM = """\
# Reports on some words.
import math


def longest(words, least=0):
    best = ""  # nothing yet
    for word in words:
        if len(word) > len(best) and len(word) >= least:
            best = word
    return best


limits = {
    "short": 3,
    "long": 0x10,
}
words = input("Words? ").split(",")
while words[-1] == "":
    words.pop()
try:
    print("Longest:", longest(words, limits["short"]), math.floor(2.5))
except IndexError:
    print("none")
"""


def sources(text, count=30):
    return [candidate.source for candidate in islice(readings(text), count)]


def test_a_program_that_compiles_has_no_readings():
    assert list(SyntaxProposer().propose(Lead(PROGRAM, (), Verdict(())))) == []


def test_candidates_carry_the_proposers_name():
    first = next(SyntaxProposer().propose(Lead("if 1\n    pass", (), Verdict(()))))
    assert first == ("if 1:\n    pass", "syntax", 0.0)


SLIPS = [
    ("least=0):", "least=0)"),
    ("len(word) > len", "len(word > len"),
    (">= least", "=> least"),
    ('"short": 3,', '"short": 3'),
    ('.split(",")', '.split(",)'),
    ('== ""', '= ""'),
    ("    words.pop()", "words.pop()"),
    ('"Longest:", ', '"Longest:" '),
    ("except IndexError", "Except IndexError"),
    ('print("none")', 'print "none"'),
    ("    return best", "return best"),
    ("import math", " import math"),
]


@pytest.mark.parametrize(("right", "wrong"), SLIPS)
def test_one_slip_is_undone_by_the_first_reading(right, wrong):
    assert sources(PROGRAM.replace(right, wrong), 1) == [PROGRAM]


def test_all_the_slips_at_once_are_undone():
    broken = PROGRAM
    for right, wrong in SLIPS:
        broken = broken.replace(right, wrong)
    assert PROGRAM in sources(broken, 3)


@pytest.mark.parametrize(
    ("broken", "meant"),
    [
        ("n = 3\nprint('*' n)", ["n = 3\nprint('*', n)", "n = 3\nprint('*' * n)"]),
        ("y = (1 + 2 * 3", ["y = (1 + 2 * 3)", "y = (1 + 2) * 3"]),
        (
            "if 1:\n    if 0:\n        n = 1\n  else:\n        n = 2",
            [
                "if 1:\n    if 0:\n        n = 1\n    else:\n        n = 2",
                "if 1:\n    if 0:\n        n = 1\nelse:\n    n = 2",
            ],
        ),
        (
            "if 1:\n    if 0:\n        n = 1\n\tn = 2",
            [
                "if 1:\n    if 0:\n        n = 1\n    n = 2",
                "if 1:\n    if 0:\n        n = 1\n        n = 2",
            ],
        ),
    ],
)
def test_each_meaning_of_an_ambiguous_text_is_offered(broken, meant):
    assert set(meant) <= set(sources(broken, 5))


def test_a_flattened_file_gets_its_blocks_back():
    flat = "\n".join(line if '": ' in line else line.lstrip() for line in PROGRAM.split("\n"))
    assert PROGRAM in sources(flat, 3)


def test_a_shifted_file_is_shifted_back():
    meant = "n = 1\nif n:\n    print(n)"
    assert sources("  " + meant.replace("\n", "\n  "), 1) == [meant]


def test_a_program_in_the_style_of_c():
    broken = "int n = 0;\nwhile (n < 3 && !False) {\nn++;\n}\n// done\nprint(n);"
    meant = "n = 0;\nwhile (n < 3 and not False):\n    n += 1\n\n# done\nprint(n);"
    assert sources(broken, 1) == [meant]


def test_errors_all_through_a_long_file():
    meant = "".join(f"def f{n}(x):\n    print(x, {n})\n" for n in range(150))
    assert sources(meant.replace(":", "").replace("x, 7)", "x 7"), 1) == [meant]


def test_fixes_name_their_rule_and_line():
    first = next(explained_readings("n = 1\n\nif n = 1:\nprint(n"))
    assert set(first.fixes) == {
        Fix("compare_not_assign", 3),
        Fix("close_bracket", 4),
        Fix("indent_block", 4),
    }


def test_losing_code_is_the_greatest_cost():
    *kept, dropped = readings("print(1, 2")
    assert dropped.source == ""
    assert dropped.cost > 2 + kept[0].cost


def test_a_fault_that_only_the_whole_program_shows():
    assert sources("def f():\n    nonlocal n\n    return 1", 1) == ["def f():\n    return 1"]


@pytest.mark.parametrize(
    "text", ["(" * 5000, "x = " + "-" * 5000, "x = " + "9" * 5000 + " y", "\\"]
)
def test_extreme_text_is_brought_to_compile(text):
    assert syntax_error(sources(text, 1)[0]) is None


PIECES = [
    *"()[]{}'\":,.=+#\\;\n\n\n\t \0\r\f\u201c\u00a0",
    *["if ", "else", "for ", " in ", "def ", "try:", "except", "return ", "break", "print", "@"],
    *["x", "1", "    ", '"""', ">>> ", "//", "async ", "match ", "case ", "class ", "f'"],
]


@st.composite
def damaged_programs(draw):
    text = PROGRAM
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start] + draw(st.sampled_from(PIECES)) + text[start + draw(st.integers(0, 6)) :]
        )
    return text


@settings(max_examples=30)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | damaged_programs())
def test_any_text_gives_distinct_programs_in_a_repeatable_order(text):
    found = list(readings(text))
    assert bool(found) == (syntax_error(text) is not None)
    assert all(syntax_error(candidate.source) is None for candidate in found)
    assert len({candidate.source for candidate in found}) == len(found) <= 30
    assert found == sorted(found, key=lambda candidate: candidate.cost)
    assert found == list(readings(text))


def test_decorators_move_down_to_their_function_together():
    stray = "@a\n@b\nn = 1\ndef f():\n    pass\n"
    assert next(iter(readings(stray))).source == "n = 1\n@a\n@b\ndef f():\n    pass\n"


def test_a_decorator_on_a_one_line_coroutine_is_no_fault():
    first = next(iter(readings("@cache\nasync def f(): pass\nif 1:\nprint(1)\n")))
    assert first.source.startswith("@cache\nasync def f(): pass\n")


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ('f"{a}{b.split("/")[-1]}"', """f"{a}{b.split('/')[-1]}\""""),
        ("f'{a['x']}' + 'it' + f'{{{a['y']:>{b}}'", """f'{a["x"]}' + 'it' + f'{{{a["y"]:>{b}}'"""),
        ('f"{", ".join(\n    f"{k}" for k in a)}"', """f"{', '.join( f'{k}' for k in a)}\""""),
    ],
)
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="it reads them as they are")
def test_an_f_string_for_a_newer_python_is_read_first_as_that(newer, older):
    program = "a = b = 1\nprint({})\n".format
    assert next(iter(readings(program(newer)))).source == program(older)
