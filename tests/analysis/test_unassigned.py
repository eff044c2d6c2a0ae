"""A variable may be unassigned where some path skips every assignment, and nowhere else."""

from textwrap import indent

import pytest

from repairer.analysis.unassigned import maybe_unassigned
from repairer.source.program import read


@pytest.mark.parametrize("form", ["{}", "def f(a, *b):\n{}"], ids=["script", "function"])
@pytest.mark.parametrize(
    ("code", "may_lack_it"),
    [
        ("if a:\n  n = 1", True),
        ("for _ in a:\n  n = 1", True),
        ("if a:\n  n = 1\nelif b:\n  n = 2", True),
        ("if a:\n  n = 1\nelse:\n  n = 2", False),
        ("if a:\n  n = 1\nelse:\n  raise ValueError", False),
        ("if a:\n  n = 1\nelse:\n  sys.exit(1)", False),
        ("n, m = a\nif m:\n  n = 1", False),
        ("with a.open() as file:\n  n = file.read()", False),
        ("while True:\n  n = input()\n  if n:\n    break", False),
        ("try:\n  n = int(a)\nexcept ValueError:\n  n = 0", False),
        ("ns = [n for n in a]\nn = ns[0]", False),
        ("a.sort(key=lambda m: m + n)\nn = a[0]", False),
        ("def g():\n  return n\nn = 1", False),
        ("if (n := a) and n:\n  pass", False),
        ("import n", False),
    ],
)
def test_a_read_after_each_kind_of_statement(form, code, may_lack_it):
    source = form.format(indent(f"{code}\nprint(n)\n", "  " * ("def" in form)))
    assert maybe_unassigned(read(source)) == ["n"] * may_lack_it


def test_a_long_chain_of_branches_fits_the_stack():
    days = "".join(f"elif day == {day}:\n  n = 1\n" for day in range(366))
    assert maybe_unassigned(read(f"if not day:\n  n = 0\n{days}print(n)\n")) == ["n"]


def test_a_script_may_read_a_built_in_before_it_takes_its_name():
    assert maybe_unassigned(read("sum = sum([1])\n")) == []
    assert maybe_unassigned(read("def f():\n  sum = sum([1])\n")) == ["sum"]
