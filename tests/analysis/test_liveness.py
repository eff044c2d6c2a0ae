"""A store that is listed as unread can hold anything, and the program does the same."""

from textwrap import indent

from hypothesis import given
from hypothesis import strategies as st

from repairer.analysis.liveness import unread_stores
from repairer.source.edits import combine
from repairer.source.program import read
from repairer.source.project import join_files

NAMES = st.sampled_from("abc")
STEPS = st.one_of(
    st.builds("{} = {} + 1".format, NAMES, NAMES),
    st.builds("{} = {}".format, NAMES, st.integers(0, 3)),
    st.builds("{} += 1".format, NAMES),
    st.builds("seen.append(6 // {})".format, NAMES),
    st.sampled_from(["break", "continue", "return a"]),
)
FORMS = [
    "if {0} % 2:\n{1}\nelse:\n{2}",
    "for _ in range({0} % 3):\n{1}\nelse:\n{2}",
    "for {0} in range(2):\n{1}",
    "try:\n{1}\nexcept ZeroDivisionError:\n{2}",
    "with suppress(ZeroDivisionError):\n{1}",
]


def block(steps):
    return st.lists(steps, min_size=1, max_size=4).map(lambda some: indent("\n".join(some), "  "))


BODIES = block(
    st.recursive(
        STEPS,
        lambda s: st.builds(str.format, st.sampled_from(FORMS), NAMES, block(s), block(s)),
        max_leaves=12,
    )
)


def behaviour(source):
    names, found = {}, []
    exec(f"from contextlib import suppress\n{source}", names)
    for start in ((0, 1, 2), (1, 2, 0), (2, 3, 1), (3, 0, 5)):
        found.append(seen := [])
        try:
            found.append(names["f"](seen, *start))
        except ZeroDivisionError:
            found.append("raised")
    return found


@given(BODIES)
def test_an_unread_store_may_hold_any_value(body):
    program = read(
        f"def f(seen, a, b, c):\n  for _ in 1, 2, 3:\n{indent(body, '  ')}\n  return b\n"
    )
    spoilt = [program.replace(store.value, "None") for store in unread_stores(program)]
    assert behaviour(combine(program.source, spoilt).apply(program.source)) == behaviour(
        program.source
    )


def test_a_store_is_unread_where_every_path_sets_the_variable_again():
    program = read("n = 1\nif input():\n  n = 2\nelse:\n  n = 3\nprint(n)\nn = 4\n")
    assert [store.lineno for store in unread_stores(program)] == [1, 7]


def test_a_constant_may_be_read_by_a_file_that_comes_before_it():
    files = {"main.py": "from settings import RATE\nprint(RATE)\n", "settings.py": "RATE = 3\n"}
    assert unread_stores(read(join_files(files))) == []


def test_a_long_chain_of_branches_fits_the_stack():
    days = "".join(f"elif day == {day}:\n  n = 1\n" for day in range(366))
    assert len(unread_stores(read(f"if not day:\n  n = 0\n{days}"))) == 367


def test_deep_nesting_does_not_multiply_the_work():
    loops = "".join(f"{' ' * depth}for i in xs:\n" for depth in range(19))
    assert len(unread_stores(read(f"{loops}{' ' * 19}n = 1\n"))) == 1
