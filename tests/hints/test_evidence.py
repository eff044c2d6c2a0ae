"""What the hints show of the student's own run, with no patch or a doubtful one."""

import pytest
from repairing import code, suite_of

from repairer.core.assignment import Assignment
from repairer.core.suite import Case, Suite

# Each is the body of `total(xs)`, on which `total([4])` or else `total([1, 2])` is the example.
RUNS = {
    "pass by pass": (
        "t = 1\nfor x in xs:\n    t *= x\nreturn t",
        "`x` is 1, 2, and `t` becomes 1, 2.",
    ),
    "no passes": (
        "t = 0\nfor i in range(9, len(xs)):\n    t += xs[i]\nreturn t",
        "is range(9, 2)",
    ),
    "never changes": (
        "i = 0\nwhile i < len(xs):\n    i + 1\nreturn i",
        "after passes 1, 2 and 3, `i` is 0, 0, 0.",
    ),
    "parts of a condition": (
        "if len(xs) == 0 or 7:\n    return 0\nreturn sum(xs)",
        "the left of `or` is False, and the right is 7",
    ),
    "against itself": ("return sum(xs) - (xs[0] >= xs[0])", "both sides of `xs[0] >= xs[0]` are 1"),
    "repeating recursion": ("return xs[0] + total(xs)", "`total([1, 2])`, `total([1, 2])`"),
    "two names": (
        "ys = xs\nys.append(1)\nreturn sum(xs)",
        "both `ys` and `xs` go from [1, 2] to [1, 2, 1]",
    ),
    "never read": (
        "t = best = 0\nfor x in xs:\n    best = t\n    t += x\nreturn best",
        "The last time that line 5 runs, `t` becomes 3.",
    ),
    "reset": (
        "for x in xs:\n    t = 0\n    t += x\nreturn t",
        "On pass 2, `t` is 1 before line 3, and 0 after it.",
    ),
}

CRASHES = {
    "xs[len(xs)]": ("xs[len(xs)]", "index 2 of [1, 2], which has length 2"),
    "{'name': 1}['Name']": ("{'name': 1}['Name']", "The nearest is 'name'"),
    "'n' + xs[0]": ("'n' + xs[0]", "is a string, and `xs[0]` is 1, a whole number"),
    "ys = xs.sort(); ys[0]": ("ys[0]", "got that value on line 2, from `xs.sort()`"),
    "xs.add(1)": ("xs.add", "the method that does this job is `append`"),
    "sum = 0; sum(xs)": ("sum(xs)", "the name of Python's built-in function"),
    "n = 0; n++": ("++", "Python has no `++`"),
    "xs && xs": ("&&", "It joins conditions with words"),
    "xs.remove(7)": ("xs.remove(7)", "`xs` is [1, 2], which has no 7"),
    "max(xs[1:])": ("max(xs[1:])", "`xs[1:]` is [], and `max` needs an item"),
    "''.join(xs)": ("''.join(xs)", "its item at index 0 is a whole number"),
    "len(xs, 1)": ("len(xs, 1)", "gives 2 arguments"),
    "a, b = xs": ("xs", "needs 2 values at a time"),
    "open('no.txt')": ("open('no.txt')", "no file or folder for 'no.txt'"),
    "from math import sqr": (None, "The nearest name is `sqrt`"),
}


def total(body):
    return "def total(xs):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(("body", "facts"), RUNS.values(), ids=RUNS)
def test_level_1_asks_and_level_2_shows(totalling, body, facts):
    question, place, _ = totalling.texts(total(body))
    assert question.endswith("?") and facts not in question
    assert facts in place


@pytest.mark.parametrize("body", CRASHES)
def test_a_crash_is_marked_and_explained_with_its_values(totalling, body):
    marked, words = CRASHES[body]
    first, place, idea = totalling.ladder(total(body)).hints
    assert words in f"{place.text} {idea.text}"
    assert (place.column and f"    {body}"[place.column - 1 : place.end_column - 1]) == marked
    assert "/" not in first.text


def test_the_nearest_passing_test_is_set_beside_the_failing_one(totalling):
    first = totalling.texts(total("return xs[0] + xs[-1]"))[0]
    assert "returns 6, and should return 11. It works for total([1, 2])" in first


def test_a_passing_test_is_shown_beside_an_oddity_only_if_it_is_asked_about(classroom):
    room = classroom(Assignment(suite_of([("top([5, 3])", "5"), ("top([-5, -3])", "-3")])))
    start = (
        "def top(xs):\n    b = 0\n    for x in xs:\n        if x > b:\n            b = x\n   "
        " return b\n"
    )
    assert "It works for top([5, 3]). How do the two inputs differ" in room.texts(start)[0]
    early = "def top(xs):\n    for x in xs:\n        return x\n"
    assert "It works" not in room.texts(early)[0]


def test_a_passing_test_of_one_item_is_no_contrast(totalling):
    assert "It works" not in totalling.texts(total("return xs[0]"))[0]


def test_a_doubtful_patch_is_no_fact(totalling):
    wrong = total(RUNS["never read"][0])
    patched = wrong.replace("return best", "return best + xs[-1]")
    ladder = totalling.ladder(wrong, patched, confidence="low")
    assert ladder.hints[1].line == 5 and "line 6" not in str(ladder.hints).lower()
    assert ladder.mistakes and all(mistake.doubtful for mistake in ladder.mistakes)
    assert totalling.diagnosis(wrong, patched, confidence="low").errors[0].line is None


def test_a_patch_that_only_makes_up_for_a_proved_mistake_is_not_followed(under_pytest):
    room = under_pytest("""
        from student import Bag
        def test_apart():
            one, other = Bag(), Bag()
            one.add(1)
            assert other.size() == 0
    """)
    wrong = code("""
        class Bag:
            items = []
            def add(self, item):
                self.items.append(item)
            def size(self):
                return len(self.items)
    """)
    ladder = room.ladder(wrong, wrong.replace("len(self.items)", "len(self.items) - 1"))
    assert ladder.hints[1].line == 2 and "out by one" not in ladder.hints[2].text


def test_a_default_is_not_quoted_as_an_argument_of_the_test(under_pytest):
    room = under_pytest("""
        from student import add
        def test_fresh():
            add("x")
            assert add("y") == ["y"]
    """)
    texts = room.texts("def add(tag, tags=[]):\n    tags.append(tag)\n    return tags\n")
    assert "add('y')" in texts[0] and "add('x', [])" not in texts[0]


def test_a_changed_argument_is_shown(under_pytest):
    room = under_pytest("""
        from student import top
        def test_kept():
            marks = [2, 1]
            top(marks)
            assert marks == [2, 1]
    """)
    assert "from [2, 1] to [1, 2]" in room.texts("def top(xs):\n    xs.sort()\n")[1]


def test_the_moment_shown_is_where_the_patched_run_parts(classroom):
    room = classroom(Assignment(suite_of([("count(20)", "19")])))
    wrong = code("""
        def count(n):
            c = 0
            for k in range(n):
                if k != 11 and k != 14:
                    c += 1
            return c
    """)
    place = room.texts(wrong, wrong.replace(" and k != 14", ""))[1]
    assert "On pass 15, " in place and "the condition is False" in place


LONG = """
    # Several statements, with nothing odd about any.
    def scaled(k):
        return k * 3
    n = int(input())
    parts = []
    for k in range(n):
        parts.append(scaled(k))
    size = len(parts)
    top = max(parts)
    answer = top + size
    print(answer)
"""


def test_with_nothing_to_point_at_a_long_program_gets_values_and_no_line(doubling):
    place = doubling.ladder(LONG).hints[1]
    assert place.line is None and "line" not in place.text
    assert "`parts` is [0, 3, 6]" in place.text and "`n`" not in place.text


def test_in_a_long_program_a_stored_constant_is_followed_to_its_use(classroom):
    room = classroom(Assignment(suite_of([("3\n", "10\n")])))
    wrong = code(LONG).replace("n = int", "extra = 0\nn = int").replace("+ size", "+ size + extra")
    assert "`extra` is last used on line" in room.texts(wrong, wrong.replace("= 0", "= 1"))[1]


def test_a_stray_print_is_found_with_no_patch(doubling):
    place = doubling.ladder("n = int(input())\nprint('n is', n)\nprint(n * 2)\n").hints[1]
    assert place.line == 2 and "prints 'n is 3'" in place.text


def test_values_are_bounded_and_escaped(doubling):
    source = "n = int(input())\ns = '\\x1b[2J' * 10**5\nprint(s[n * 10**6])\n"
    place = doubling.texts(source)[1]
    assert "has length 400000" in place and len(place) < 500 and place.isprintable()


def test_with_only_hidden_failures_a_passing_test_may_still_show_an_oddity(classroom):
    cases = Case("a", "stdin", "0\n", "0\n"), Case("b", "stdin", "7351\n", "14702\n", hidden=True)
    texts = classroom(Assignment(Suite("pairs", cases))).texts("n = int(input())\nn * 2\nprint(n)")
    assert "visible tests never try" in texts[0] and "afterwards `n` is 0" in texts[1]
    assert "7351" not in str(texts)
