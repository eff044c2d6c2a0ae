"""Classic misconceptions, with no patch: a prediction, values and a question, and then the idea."""

import pytest
from repairing import code, suite_of

from repairer.core.assignment import Assignment

# The program, a call or typed input, what it should give, and words of levels 2 and 3.
CASES = {
    "capitals": (
        "def f(c):\n    return c in 'aeiou'",
        ("f('A')", "True"),
        "`c` is 'A', and",
        "capital",
    ),
    "line end": (
        "def f(s):\n    return s == 'al'",
        ("f('al\\n')", "True"),
        "`s` is 'al\\n'",
        "extra character",
    ),
    "rounding": (
        "def f(a):\n    return a + 0.2 == 0.3",
        ("f(0.1)", "True"),
        "0.30000000000000004",
        "close enough",
    ),
    "identity": ("def f(a, b):\n    return a is b", ("f([1], [1])", "True"), "one object", "`is`"),
    "among the values": (
        "def f(d):\n    return 2 in d",
        ("f({'a': 2})", "True"),
        "a match in that dictionary",
        "Where does `in` look?",
    ),
    "objects with no equality": (
        "class P:\n    def __init__(self):\n        self.x = 1\ndef f():\n    return P() == P()",
        ("f()", "True"),
        "is P(x=1), and",
        "equals only itself",
    ),
    "a position as a truth": (
        "def f(s):\n    if s.find('a'):\n        return 1\n    return 2",
        ("f('ab')", "1"),
        "`s.find('a')` is 0",
        "counts as true",
    ),
    "keys compared": (
        "def f(d):\n    return max(d)",
        ("f({'a': 9, 'b': 2})", "'a'"),
        "`max(d)` is 'b'",
        "should decide the answer",
    ),
    "digits compared": ("print(max(input().split()))", ("9 10\n", "10\n"), "quotes", "as numbers"),
    "strip": (
        "def f(s):\n    return s.rstrip('.txt')",
        ("f('text.txt')", "'text'"),
        "is 'te'",
        "single letters",
    ),
    "first match": (
        "def f(xs):\n    return xs.index(xs[1])",
        ("f([3, 3])", "1"),
        "Which 3",
        "without searching",
    ),
    "stored over": (
        "def f(xs):\n    for x in xs:\n        t = x\n    return t",
        ("f([1, 2])", "3"),
        "`t` is 1, 2",
        "replaces what was there",
    ),
    "key stored over": (
        "def f(ws):\n    d = {}\n    for w in ws:\n        d[w] = 1\n    return d",
        ("f(['a', 'a'])", "{'a': 2}"),
        "when 'a' comes round again",
        "build on the old value",
    ),
    "parameter assigned": (
        "def g(n):\n    n = n + 1\ndef f(n):\n    g(n)\n    return n",
        ("f(5)", "6"),
        "on line 4, `n` is 5",
        "get back to the caller",
    ),
    "outer variable hidden": (
        "n = 0\ndef g():\n    n = 4\ng()\nprint(n)",
        ("", "4\n"),
        "the `n` of line 1 does not change",
        "variable outside it",
    ),
    "used too early": (
        "n = 0\nd = n * 2\nn = int(input())\nprint(d)",
        ("3\n", "6\n"),
        "runs while `n` is 0",
        "At what moment",
    ),
    "end marker": (
        "t = n = 0\nwhile n != -1:\n    n = int(input())\n    t += n\nprint(t)",
        ("4\n-1\n", "4\n"),
        "from 4 to 3",
        "top of a pass",
    ),
    "None printed": (
        "def g():\n    print('hi')\nprint(g())",
        ("", "hi\n"),
        "`g()` gives back None",
        "Whose job",
    ),
    "wrong handler": (
        "def f(s):\n    try:\n        return int(s)\n    except KeyError:\n        return 0",
        ("f('x')", "0"),
        "raises `ValueError`",
        "Set `KeyError` beside",
    ),
    "handler outside the loop": (
        "def f(ss):\n    t = 0\n    try:\n        for s in ss:\n            t += int(s)\n"
        "    except ValueError:\n        pass\n    return t",
        ("f(['x', '5'])", "5"),
        "no more passes",
        "one bad item",
    ),
    "hidden exception": (
        "def f(s):\n    try:\n        return int(s)\n    except ValueError:\n        return 0",
        ("f('1.0')", "1"),
        "line 3 raises an exception",
        "print the exception",
    ),
    "used up": (
        "def f(s):\n    ns = map(int, s)\n    a = max(ns)\n    b = sum(ns)\n    return a + b",
        ("f('12')", "5"),
        "gets nothing from `ns`",
        "remembers its place",
    ),
    "recursion": (
        "def f(xs):\n    if not xs:\n        return 0\n    return f(xs[1:])",
        ("f([4, 5])", "9"),
        "`f([])` gives 0, `f([5])` gives 0",
        "the smaller call",
    ),
    "changed size": (
        "def f(d):\n    for k in d:\n        del d[k]\n    return d",
        ("f({1: 1, 2: 2})", "{}"),
        "from {1: 1, 2: 2} to {2: 2}",
        "change a separate one",
    ),
    "quoted name": (
        "def f(d, key):\n    return d['key']",
        ("f({'a': 1}, 'a')", "1"),
        "or the variable `key`",
        "quotes",
    ),
    "truth of a text": (
        "print(bool(input()))",
        ("False\n", "False\n"),
        "`bool(input())` is True",
        "what the text says",
    ),
    "final zero": ("print(round(2.5, 2))", ("", "2.50\n"), "How many digits", "final zero"),
    "after the return": (
        "def f(xs):\n    return xs\n    xs.pop()",
        ("f([1])", "[]"),
        "line 3 does not",
        "before yours may end",
    ),
    "verdict on each item": (
        "for w in input().split():\n    if w != 'a':\n        print('no')",
        ("b c\n", "no\n"),
        "When `w` is 'b', line 3 prints 'no'",
        "only all of them",
    ),
    "class for an object": (
        "class A:\n    def m(self):\n        return 1\ndef f():\n    return A.m()",
        ("f()", "1"),
        "`A` is a class",
        "make an object",
    ),
    "guarded update": (
        "def f(xs):\n    b = 0\n    for i in range(len(xs)):\n        if xs[i] > b:\n"
        "            b = i\n    return b",
        ("f([9, 3])", "0"),
        "`xs[i]` is 9, 3. After each pass, `b` is 0, 1",
        "what `b` should stand for",
    ),
    "work after the loop": (
        "def f(xs):\n    t = 0\n    for x in xs:\n        t += x\n    return t / x",
        ("f([2, 4])", "3"),
        "`t` is 6 and `x` is 4",
        "what is in `t` and `x`",
    ),
    "nested loops": (
        "def f(xs):\n    for a in xs:\n        for b in xs:\n            if a == b:\n"
        "                return True\n    return False",
        ("f([1, 2])", "False"),
        "When `a` is 1 and `b` is 1",
        "really ask",
    ),
    "characters for words": (
        "def f(s):\n    for w in s:\n        if len(w) > 1:\n            return w\n    return ''",
        ("f('a bc')", "'bc'"),
        "`w` takes 'a', ' '",
        "one character at a time",
    ),
    "positions for items": (
        "def f(xs):\n    t = 0\n    for i in range(len(xs)):\n        t += i\n    return t",
        ("f([5, 7])", "12"),
        "`i` takes 0, 1",
        "gives positions",
    ),
    "one name for two loops": (
        "for i in range(2):\n    for i in range(2):\n        print(i, i)",
        ("", "0 0\n0 1\n1 0\n1 1\n"),
        "outer loop's value",
        "one value at a time",
    ),
    "one short": (
        "def f(n):\n    t = 0\n    for k in range(1, n):\n        t += k\n    return t",
        ("f(4)", "10"),
        "On line 3, `k` takes 1, 2, 3.",
        "Where does a range start and stop?",
    ),
    "first update of a key": (
        "def f(ws):\n    d = {}\n    for w in ws:\n        d[w] += 1\n    return d",
        ("f(['a'])", "{'a': 1}"),
        "`d` is {}",
        "the first time that 'a' turns up",
    ),
    "a line that keeps its result": (
        "def f(s):\n    s = s.strip()\n    s.upper()\n    return s",
        ("f('ab')", "'AB'"),
        "afterwards `s` is 'ab'",
        "`s.strip()` on line 2",
    ),
    "counting down": (
        "for i in range(3, 0):\n    print(i)",
        ("", "3\n2\n1\n"),
        "is range(3, 0)",
        "count down",
    ),
    "when to stop": (
        "n = 0\nwhile n > 2:\n    n += 1\nprint(n)",
        ("", "3\n"),
        "`n` is 0 at the first check",
        "should keep going",
    ),
    "never false": (
        "def f(d):\n    return d != 'a' or d != 'b'",
        ("f('a')", "False"),
        "both parts false",
        "must both hold",
    ),
    "never true": (
        "def f(n):\n    return n < 0 and n > 9",
        ("f(12)", "True"),
        "both parts true",
        "is one enough",
    ),
    "uncompared part": (
        "def f(a, b):\n    return a and b > 0",
        ("f(-1, 2)", "False"),
        "is -1",
        "ask about `a`",
    ),
    "else of another": (
        "n = 1\nif n == 1:\n    print('a')\nif n == 2:\n    print('b')\nelse:\n    print('c')",
        ("", "a\n"),
        "line 7 runs as well",
        "a new choice",
    ),
    "left to right": (
        "def f(a, b):\n    return a + b / 2",
        ("f(2, 4)", "3.0"),
        "first works out `b / 2`",
        "order of operations",
    ),
    "parameter replaced": (
        "def f(n):\n    n = 5\n    return n",
        ("f(3)", "3"),
        "is 3 when the call starts",
        "already has its value",
    ),
    "quoted variable": (
        "name = input()\nprint('Hi', 'name')",
        ("Al\n", "Hi Al\n"),
        "as it is written",
        "a piece of text",
    ),
    "quoted truth": ("def f():\n    return 'True'", ("f()", "True"), "What type", "is a string"),
    "commas": (
        "def f(s):\n    return 'Hi', s",
        ("f('Al')", "'Hi Al'"),
        "the comma",
        "make a tuple",
    ),
    "never called": ("def main():\n    print(1)", ("", "1\n"), "no line inside", "for `main`"),
    "line ended": ("for c in 'ab':\n    print(c)", ("", "ab\n"), "on a new line", "ends the line"),
    "list as one item": (
        "def f(xs):\n    ys = []\n    ys.append(xs)\n    return ys",
        ("f([1, 2])", "[1, 2]"),
        "becomes [[1, 2]]",
        "exactly one item",
    ),
    "added again": (
        "def f():\n    a, r = [], []\n    for i in (1, 2):\n        r.append(i)\n"
        "        a.append(r)\n    return a",
        ("f()", "[[1], [2]]"),
        "that same object",
        "not a copy",
    ),
    "sorted in place": (
        "def f(xs):\n    return xs.sort()",
        ("f([2, 1])", "[1, 2]"),
        "gives back None",
        "make a new list",
    ),
    "fraction cut off": (
        "def f(x):\n    return int(x)",
        ("f(2.7)", "3"),
        "turns 2.7 into 2",
        "cut off",
    ),
    "order of a set": (
        "def f(xs):\n    return list(set(xs))",
        ("f([3, 1])", "[3, 1]"),
        "is [1, 3]",
        "any order",
    ),
    "list shrinks": (
        "def f(xs):\n    for i in range(len(xs)):\n        if xs[i]:\n            xs.pop(i)",
        ("f([1, 0])", "[0]"),
        "had 2 items",
        "fixes its range",
    ),
    "never raised": (
        "def f():\n    return ValueError('no')",
        ("f()", "0"),
        "carries on",
        "sets an exception off",
    ),
    "caught too soon": (
        "def f():\n    try:\n        1 / 0\n    except Exception:\n        return 1\n"
        "    except ZeroDivisionError:\n        return 2",
        ("f()", "2"),
        "line 6 does not",
        "first `except`",
    ),
}

# The program, the body of a test, and words of level 2.
UNDER_PYTEST = {
    "no self": ("class A:\n    def m():\n        return 1", "A().m()", "Python counts one more"),
    "keyword": ("def f(costumer):\n    return 1", "f(customer=1)", "names `customer`"),
    "argument left out": ("def f(a, b):\n    return 1", "f(1)", "gives nothing for `b`"),
    "no such method": (
        "class A:\n    def go(self):\n        pass",
        "A().stop()",
        "It defines `go`",
    ),
    "misspelt method": ("class A:\n    def stpo(self):\n        pass", "A().stop()", "is `stpo`"),
    "never stored": (
        "class A:\n    def __init__(self, n):\n        n = n",
        "A(1).n",
        "Does line 3 store anything",
    ),
    "method hidden": (
        "class A:\n    def __init__(self):\n        self.n = 0\n    def n(self):\n        return 1",
        "A().n()",
        "line 4 gives that name to a method",
    ),
    "argument rebound": (
        "def f(xs):\n    xs = xs[:1]",
        "xs = [1, 2]; f(xs); assert xs == [1]",
        "the caller's list is [1, 2]",
    ),
    "plain name": (
        "class A:\n    def __init__(self, n):\n        n = n\n"
        "    def m(self):\n        return self.n",
        "A(1).m()",
        "`n = n` on line 3",
    ),
    "base not set up": (
        "class A:\n    def __init__(self):\n        self.n = 1\nclass B(A):\n"
        "    def __init__(self):\n        pass\n    def m(self):\n        return self.n",
        "B().m()",
        "That is set on line 3",
    ),
    "only returned": (
        "class A:\n    def __init__(self):\n        self.n = 9\n"
        "    def m(self):\n        return self.n - 2",
        "a = A(); a.m(); assert a.n == 7",
        "`self.n` is 9",
    ),
    "inner lists": (
        "def f(g):\n    h = g[:]\n    h[0][0] = 0",
        "g = [[1]]; f(g); assert g == [[1]]",
        "still share after line 2",
    ),
    "reopened": (
        "def f(p):\n    with open(p, 'w') as out:\n        out.write('a')",
        "p = tmp_path / 'log'; f(p); f(p); assert p.read_text() == 'aa'",
        "'w' more than once",
    ),
    "constructor misspelt": (
        "class A:\n    def _init_(self, n):\n        pass",
        "A(1)",
        "never runs `_init_`",
    ),
    "text not returned": (
        "class A:\n    def __str__(self):\n        print(1)",
        "str(A())",
        "does not get a string",
    ),
    "stale": (
        "class A:\n    def __init__(self):\n        self.n = 2\n        self.d = self.n * 2\n"
        "    def up(self):\n        self.n += 1\n    def m(self):\n        return self.d",
        "a = A(); a.up(); assert a.m() == 6",
        "`self.d` is 4",
    ),
    "stored backwards": (
        "class A:\n    n = 0\n    def __init__(self, n):\n        n = self.n",
        "assert A(3).n == 3",
        "change `self.n` at all",
    ),
    "counted on the object": (
        "class A:\n    n = 0\n    def __init__(self):\n        self.n += 1",
        "A(); assert A().n == 2",
        "from line 2, is 0",
    ),
    "not overridden": (
        "class A:\n    def go(self):\n        return 1\nclass B(A):\n    def Go(self):\n"
        "        return 2",
        "assert B().go() == 2",
        "line 5 does not",
    ),
}


@pytest.mark.parametrize(("source", "test", "shown", "idea"), CASES.values(), ids=CASES)
def test_each_level_ends_in_a_question_of_its_own(classroom, source, test, shown, idea):
    first, second, third = classroom(Assignment(suite_of([test]))).texts(f"{source}\n")
    assert first.endswith("?") and shown in second and idea in third
    assert second.endswith("?") and third.endswith("?")
    assert second.rpartition(". ")[2] not in third


@pytest.mark.parametrize(("source", "body", "shown"), UNDER_PYTEST.values(), ids=UNDER_PYTEST)
def test_objects_and_files(under_pytest, source, body, shown):
    room = under_pytest(f"from student import *\ndef test_it(tmp_path):\n    {body}\n")
    assert shown in room.texts(f"{source}\n")[1]


def test_the_example_is_one_in_which_a_pattern_can_show(classroom):
    room = classroom(Assignment(suite_of([("0\n", "0\n"), ("2\n", "14\n")])))
    assert "'2222222'" in room.texts("print(input() * 7)\n")[0]


def test_one_slip_made_twice_is_not_one_more_thing_to_fix(classroom):
    room = classroom(Assignment(suite_of([("1\n", "a\n"), ("2\n", "b\n")])))
    branches = "".join(f"if n == {n}:\n    print('{c}')\n" for n, c in enumerate("abc", 1))
    wrong = f"n = int(input())\n{branches}else:\n    print('d')\n"
    assert (
        "more thing"
        not in room.texts(
            wrong,
            wrong.replace(")\nif n == 2", ")\nelif n == 2").replace("if n == 3", "elif n == 3"),
        )[0]
    )


def test_an_error_that_names_the_function_is_not_taken_for_the_patch(classroom):
    room = classroom(Assignment(suite_of([("f(1)", "2")])))
    wrong = "def two():\n    return 2\ndef f(n):\n    return two(n)\n"
    assert "takes 0 positional" in room.texts(wrong, wrong.replace("two(n)", "two()"))[0]


def test_text_compared_with_its_own_number_is_told_though_a_test_passes(classroom):
    room = classroom(Assignment(suite_of([("1\n", "True\n"), ("2\n", "False\n")])))
    assert "compares '1' with 1" in room.texts("print(input() == 1)\n")[1]


def test_a_file_that_is_wound_back_is_not_called_used_up(classroom):
    room = classroom(Assignment(suite_of([("f()", "0")])))
    source = """
        def f():
            file = open("notes.txt", "w+")
            file.write("ab")
            file.read()
            file.seek(0)
            return len(file.read())
    """
    assert "gets nothing" not in room.texts(source)[1]


def test_a_sum_in_place_of_a_plain_yes_is_not_followed(classroom):
    room = classroom(Assignment(suite_of([("f([1, 2])", "False"), ("f([1, 1])", "True")])))
    wrong = CASES["nested loops"][0] + "\n"
    place = room.texts(wrong, wrong.replace("return True", "return sum(xs) == 2"))[1]
    assert "When `a` is 1 and `b` is 1" in place


def test_a_first_value_that_needs_a_second_tuning_is_not_blamed(classroom):
    room = classroom(Assignment(suite_of([("upto(2)", "[1, 2]")])))
    wrong = code("""
        def upto(n):
            out = []
            i = 1
            while i <= n:
                i += 1
                out.append(i)
            return out
    """)
    ladder = room.ladder(wrong, wrong.replace("i = 1", "i = 0").replace("<=", "<"))
    assert ladder.hints[1].line == 6 and "more thing" not in ladder.hints[0].text


def test_a_dropped_result_is_taught_though_the_patch_bends_the_return(classroom):
    room = classroom(Assignment(suite_of([("size([5, 6])", "2")])))
    wrong = (
        "def size(xs):\n    n = 0\n    if xs:\n        n += 1\n        size(xs[1:])\n    return n\n"
    )
    assert room.ladder(wrong, wrong.replace("return n", "return n * len(xs)")).hints[1].line == 5


def test_a_line_in_the_wrong_block_is_counted(totalling):
    wrong = "def total(xs):\n    t = 0\n    for x in xs:\n        y = x\n    t += y\n    return t\n"
    first, second, _ = totalling.texts(wrong, wrong.replace("    t += y", "        t += y"))
    assert "How many times" in first and "Line 5 runs once" in second


def test_a_misplaced_else_is_not_blamed_on_the_condition_above_it(classroom):
    room = classroom(Assignment(suite_of([("b c\n", "no\n")])))
    search = "for w in input().split():\n    if w == 'a':\n        break\n"
    wrong, right = f"{search}    else:\n        print('no')\n", f"{search}else:\n    print('no')\n"
    assert room.texts(wrong, right)[1].startswith("When `w` is 'b', line 5 prints 'no'.")


def test_the_message_of_an_assertion_that_crashes_is_not_quoted_as_code(under_pytest):
    room = under_pytest("""
        from student import A
        def test_it():
            assert A().size == 1, f"size is {A().size}"
    """)
    assert "`A().size == 1` ends in an error" in room.texts("class A:\n    pass\n")[0]


def test_a_diagnosis_tells_the_cause_that_a_ladder_asks_about(totalling):
    source = "def total(xs):\n    ys = xs.sort()\n    return ys[0]\n"
    cause = "`sort` changes what it is given"
    assert cause in totalling.diagnosis(source).message
    assert cause not in " ".join(totalling.texts(source))


def test_a_crash_in_the_tests_own_step_is_not_told_as_the_students(under_pytest):
    room = under_pytest("""
        import student
        def test_it():
            assert vars(student)["rate"] == 1
    """)
    assert "your dictionary" not in " ".join(room.texts("size = 1\n"))


def test_values_are_shown_though_the_last_step_only_closes_a_file(under_pytest):
    room = under_pytest("""
        from student import save
        def test_it(tmp_path):
            save(tmp_path / "sum.txt", 2, 3)
            assert (tmp_path / "sum.txt").read_text() == "5"
    """)
    steps = "total = a * b", "out = open(path, 'w')", "out.write(str(total))", "out.close()"
    assert "is '6'" in room.texts("def save(path, a, b):\n    " + "\n    ".join(steps))[1]
