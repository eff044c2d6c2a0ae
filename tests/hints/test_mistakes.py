"""One example of each mistake, written as a program with `«wrong|right»` in it."""

import re
from pathlib import Path

import pytest

from repairer.core.suite import Case
from repairer.core.verdict import Failure, Outcome, Verdict
from repairer.diagnosis.findings import investigate
from repairer.diagnosis.mistakes import CONCEPTS, MEANINGS, UNKNOWN
from repairer.hints import changes, questions

LOOP = "def f(xs):\n  t = 0\n  for x in xs:\n"
EXAMPLES = {
    "missing_colon": "if x«|:»\n  pass",
    "unbalanced_brackets": "print(abs(1)«|)»",
    "unclosed_string": "print('hi«|'»)",
    "missing_quotes": "print(«*|'*'»)",
    "missing_separator": "x = 1\nprint('a'«|,» x)",
    "extra_punctuation": "print(1,«,|» 2)",
    "assignment_for_comparison": "if x «=|==» 1:\n  pass",
    "malformed_operator": "x = 1 «=<|<=» 2",
    "misspelt_keyword": "«If|if» x:\n  pass",
    "malformed_branch": "if x:\n  pass\n«else if|elif» y:\n  pass",
    "call_without_brackets": "print« 1|(1)»",
    "invalid_target": "x« + 1|» = y",
    "invalid_name": "«1st|lst» = []",
    "pasted_character": "x = 2 «\u2212|-» 1",
    "stray_text": "x = int(input())«212|»",
    "bad_indentation": "x = 1\n«  |»y = 2",
    "mixed_tabs": "if x:\n        y = 1\n«\t|        »z = 2",
    "empty_block": "if x:\n«|  pass\n»y = 1",
    "wrong_block": "for x in 'ab':\n  y = x\n«  |»print(y)",
    "wrong_order": "«print(x)\n|»x = 1\ny = 2\n«|print(x)\n»",
    "needless_code": "x = 1\n«x = x * 2\n|»print(x)",
    "misspelt_name": "total = 1\nprint(«totl|total»)",
    "undefined_name": "total = 1\nprint(«n|total»)",
    "wrong_variable": "a = b = 1\nprint(«a|b»)",
    "missing_initialisation": "def f():\n«|  t = 0\n»  t += 1",
    "wrong_initial_value": "t = «1|0»\nfor x in xs:\n  t += x",
    "missing_global": "def f():\n«|  global t\n»  t = 1",
    "result_discarded": "«|s = »s.lower()",
    "missing_import": "«|import math\n»print(math.pi)",
    "input_not_converted": "s = input()\nprint(«s|int(s)» + 1)",
    "missing_conversion": "n = 1\nprint('a' + «n|str(n)»)",
    "wrong_container": "xs = «()|[]»",
    "wrong_conversion": "x = «int|float»(input())",
    "input_prompt": "x = input(«'Age? '|»)",
    "input_reading": "a, b = input()«|.split()»",
    "output_text": "print('«not|NOT» prime')",
    "output_spacing": "print('*'«|, end=''»)",
    "number_format": "x = 1\nprint(«x|round(x, 2)»)",
    "wrong_value_printed": "x = 1\nprint(x«| * x»)",
    "missing_output": "x = 1\n«|print(x)\n»",
    "extra_output": "x = 1\n«print(x)\n|»y = 2",
    "wrong_operator": "x = a «+|*» b",
    "integer_division": "x = a «/|//» 10",
    "precedence": "x = «a + b|(a + b)» / 2",
    "wrong_constant": "x = a * «3|9»",
    "wrong_comparison": "x = a «<|>» b",
    "and_for_or": "x = a «and|or» b",
    "inverted_condition": "x = 1\nif «|not »x:\n  pass",
    "incomplete_condition": "if a > 1«| and b > 1»:\n  pass",
    "wrong_condition": "if «a > 1|a % 2 == 1»:\n  pass",
    "wrong_branching": "if a:\n  pass\n«if|elif» b:\n  pass",
    "missing_case": "def f(n):\n«|  if n < 0:\n    return 0\n»  return n",
    "off_by_one": "n = 1\nfor i in range(n«| + 1»):\n  pass",
    "boundary_comparison": "x = a «<|<=» b",
    "missing_empty_case": "def f(xs):\n«|  if not xs:\n    return 0\n»  return xs[0]",
    "wrong_empty_test": "def f(xs):\n  if «xs == ()|len(xs) == 0»:\n    return 0",
    "wrong_range": "for i in range(0, 9«|, 2»):\n  pass",
    "return_inside_loop": LOOP + "    t += x\n  «  |»return t",
    "wrong_loop_exit": LOOP + "    «break|continue»",
    "missing_break": LOOP + "    t = x\n«|    break\n»",
    "missing_update": "while n:\n  print(n)\n«|  n -= 1\n»",
    "reset_in_loop": LOOP + "    t «=|+=» x",
    "missing_loop": "«if|while» n:\n  n -= 1",
    "changed_while_looping": "xs = []\nfor x in xs«|[:]»:\n  xs.remove(x)",
    "print_for_return": "def f(x):\n  «print(x)|return x»",
    "return_for_print": "def f(x):\n  «return x|print(x)»",
    "missing_return": "def f(x):\n  «|return »abs(x)",
    "wrong_return_value": "def f(x):\n  return «True|False»",
    "not_called": "x = s.lower«|()»",
    "wrong_function": "x = «min|max»(xs)",
    "wrong_arguments": "xs.insert(«x, 0|0, x»)",
    "wrong_signature": "def «Total|total»(xs):\n  return 1",
    "unwritten_function": "def f(xs):\n  return«| sum(xs)»",
    "missing_base_case": "def f(n):\n«|  if n == 0:\n    return 1\n»  return f(n - 1)",
    "wrong_index": "x = pair[«0|1»]",
    "wrong_brackets": "x = xs«(i)|[i]»",
    "wrong_sort_order": "xs.sort(«|reverse=True»)",
    "in_place_result": "«xs = |»xs.sort()",
    UNKNOWN: "x = «a + b|len(c) * d[0] - e»",
}
CRASHES = {
    "missing_initialisation": Failure(("UnboundLocalError", "NameError"), "variable 't'", (2,)),
    "missing_import": Failure(("NameError",), "name 'math' is not defined", (1,)),
    "missing_base_case": Failure(("RecursionError",), "too deep", (2,)),
}


def named(example, failure=None):
    wrong, right = (re.sub(r"«(.*?)\|(.*?)»", side, example, flags=re.S) for side in (r"\1", r"\2"))
    verdict = Verdict((Outcome("raised" if failure else "wrong", failure=failure),))
    found = investigate(wrong, right, [Case("t", "stdin", "")], verdict, lambda source: None)
    return [fault.name for fault in found.faults]


@pytest.mark.parametrize("name", CONCEPTS)
def test_each_mistake_is_named(name):
    assert named(EXAMPLES[name], CRASHES.get(name)) == [name]


@pytest.mark.parametrize(
    ("example", "name"),
    [
        ("«xs|spare» = xs.append(1)", "in_place_result"),
        ("a = b = ()\nif «a > b|a[1] > b[1]»:\n  pass", "wrong_index"),
        ("def f(xs):\n  if len(xs) == «1|0»:\n    return xs", "missing_empty_case"),
        (LOOP + "    t = «|t or »g(x)", "reset_in_loop"),
        ("for i in range« n|(n)»:\n  pass", "call_without_brackets"),
        ("xs = ()\nif «xs|list(xs)» == []:\n  pass", "wrong_empty_test"),
        ("if a«,| and» b:\n  pass", "malformed_operator"),
        ("def is« |_»prime(n):\n  pass", "invalid_name"),
        ("x = 5«cm|»", "stray_text"),
        ("«1|»st = []", "invalid_name"),
        ("x = 2«|*»y", "missing_separator"),
        ("if len(s«0|)» > 1:\n  pass", "unbalanced_brackets"),
    ],
)
def test_a_mistake_keeps_its_name_under_another_patch(example, name):
    assert named(example) == [name]


@pytest.mark.parametrize(
    ("example", "names"),
    [
        ("a = 1; x = a «+|*» 2", ["wrong_operator"]),
        ("x = a «/|//» 2; b = 1; y = a «+|*» b", ["integer_division", "wrong_operator"]),
        ("x = f(1,\n  2); y = a «+|*» b", ["wrong_operator"]),
        ("if a:\n  pass\nelse: b = 1; y = a «+|*» b", ["wrong_operator"]),
        ("a = 1«; a = 2|»", [UNKNOWN]),
        ("«a = 2; |»a = 1; b = 3", [UNKNOWN]),
        ("match a:\n  case 1:\n    x = a «+|*» 2", ["wrong_operator"]),
        ("match a:\n  case «1|2»:\n    pass", [UNKNOWN]),
        ("if (a and\n  b): x = «1|2»", ["wrong_constant"]),
    ],
)
def test_a_change_is_named_wherever_its_statement_stands(example, names):
    assert named(example) == names


@pytest.mark.parametrize(
    "line", ["if«(a)| a»: pass", "print(«'a'|\"a\"»)", "a = «1.50|1.5»", "a = 1«;|»", "f(a«,|»)"]
)
def test_another_spelling_of_the_same_code_is_no_mistake(line):
    assert named(f"{line}\nx = a «+|*» 2") == ["wrong_operator"]


def test_one_line_can_hold_a_syntax_mistake_and_others():
    example = "n = 1\nif n «<|<=» 2 and «m|n» > 0«|:»\n  pass"
    assert named(example) == ["missing_colon", "boundary_comparison", "undefined_name"]


def test_a_line_that_lost_its_job_to_an_unnamed_change_is_not_called_needless():
    example = "def f(xs):\n«  t = 0\n|»  print(xs)\n  «t += len(xs) * 2|assert xs, 'none'»"
    assert set(named(example)) == {UNKNOWN}


def test_a_function_done_another_way_is_not_a_list_of_mistakes():
    steps = "".join(f"  x = x «+|*» {n}\n" for n in range(5))
    assert set(named(f"def f(x):\n{steps}  return x")) == {UNKNOWN}


def test_each_mistake_has_a_question_and_a_change():
    assert questions.BY_MISTAKE.keys() == changes.BY_MISTAKE.keys() == CONCEPTS.keys() - {UNKNOWN}
    asked = [*questions.BY_MISTAKE.values(), *questions.BY_LABEL.values()]
    assert [text for text in asked if not text.endswith("?")] == []


def test_the_documented_table_is_the_one_in_use():
    page = (Path(__file__).parents[2] / "docs" / "hints.md").read_text()
    section = page.partition("## Mistakes and concepts")[2].partition("\n## ")[0]
    documented = re.findall(r"^\| ([\w ]+) \| `(\w+)` \| (.+) \|$", section, re.M)
    assert documented == [(CONCEPTS[name], name, MEANINGS[name]) for name in CONCEPTS]
