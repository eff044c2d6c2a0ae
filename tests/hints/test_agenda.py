"""What is taught first, what is said to remain, and in whose words."""

import pytest
from repairing import code, suite_of

from repairer.core.assignment import Assignment
from repairer.core.record import PartialRepair
from repairer.engine.loading import load_assignment
from repairer.engine.teaching import build_ladders
from repairer.submissions.reading import read_submission

THREE = code("""
    def first(xs):
        pass
    def hard(xs):
        return len(xs) * 7
    def last(xs):
        return xs[0]
""")


def test_a_bug_that_a_partial_patch_cures_goes_first_and_a_stub_last(classroom):
    tests = [("first([4, 5])", "4"), ("hard([4, 5])", "[[4], [5]]"), ("last([4, 5])", "5")]
    room = classroom(Assignment(suite_of(tests)))
    partial = PartialRepair(THREE.replace("xs[0]", "xs[-1]"), None, "", 1, 1)
    submission, record = room.record(THREE, partial=partial, confidence="high")
    ladders = build_ladders(room.engine, submission, record)
    assert [ladder.question for ladder in ladders] == ["last", "hard", "first"]
    assert ladders[0].hints[0].text.endswith("(There are 2 more questions that fail.)")
    assert ladders[0].hints[1].text.startswith("On line 6")
    assert "still to be written" in ladders[2].hints[2].text
    assert [mistake.line for mistake in ladders[0].mistakes] == [6]


def test_only_changes_that_the_tests_need_are_counted_as_remaining(doubling):
    right = "n = int(input())\nm = n * 2\nprint(m)\n"
    two = doubling.texts("n = int(input())\nm = n * 3\nprint(m + 1)\n", right)
    assert two[0].endswith("(There is 1 more thing to fix.)")
    one = doubling.texts(
        "n = int(input())\nm = n * 3\nprint(m // 1)\n", right.replace("m)", "m * 1)")
    )
    assert "more" not in one[0]


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        (("n += 1", "m = 0", "m += 1", "m -= 2", "n *= 2"), "wrong_order"),
        (("if n > 0:\n  n += 1", "elif n > 99:\n  n = 0", "elif n > 1:\n  n *= 2"), "branch_order"),
    ],
)
def test_one_reordering_is_one_mistake(doubling, rows, name):
    def program(rows):
        body = "\n".join(rows).replace("elif", "if").replace("\nif", "\nelif")
        return f"n = int(input())\n{body}\nprint(n)\n"

    swapped = (rows[-1], *rows[1:-1], rows[0])
    found = doubling.diagnosis(program(rows), program(swapped))
    assert [(mistake.name, mistake.line) for mistake in found.mistakes] == [(name, 2)]


def assignment_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return load_assignment(folder)


DOUBLE = {"tests/a.in": "3\n", "tests/a.out": "6\n"}


def test_a_teacher_rewords_one_mistake_and_switches_off_another(classroom, tmp_path):
    manifest = code("""
        tests = "tests"
        [hints.wrong_constant]
        question = "What is {doubling}?"
        idea = "See lecture 2."
        [hints.misspelt_name]
        off = true
    """)
    room = classroom(assignment_in(tmp_path, {**DOUBLE, "assignment.toml": manifest}))
    right = "size = int(input())\nprint(size * 2)\n"
    question, _, idea = room.texts(right.replace("2", "5"), right)
    assert question.endswith("should be '6'. What is {doubling}?") and idea == "See lecture 2."
    (only,) = room.texts(right.replace("(size", "(sise"), right)
    assert "NameError" in only and "?" not in only


@pytest.mark.parametrize("allowed", ["true", "false"])
def test_a_generated_input_is_shown_only_if_the_instructor_allows_it(classroom, tmp_path, allowed):
    manifest = f'tests = "tests"\nreference = "r.py"\n[hints]\nshow_generated_inputs = {allowed}\n'
    hidden = {"tests/hidden.in": "7351\n", "tests/hidden.out": "14702\n"}
    files = {**DOUBLE, **hidden, "r.py": "print(int(input()) * 2)\n", "assignment.toml": manifest}
    texts = classroom(assignment_in(tmp_path, files)).texts("n = int(input())\nprint(n + 3)\n")
    assert texts[0].startswith("With the input" if allowed == "true" else "Your program passes")
    assert "7351" not in str(texts)


def test_a_place_in_a_project_has_its_path(classroom, tmp_path):
    files = {
        "assignment.toml": 'tests = "tests"\n',
        "tests/test_a.py": "from app.main import top\ndef test_a():\n    assert top([1, 2]) == 2\n",
        "work/app/main.py": "from app.tools import at\n\ndef top(xs):\n    return at(xs, 2)\n",
        "work/app/tools.py": "# Helpers\ndef at(xs, k):\n    return xs[k]\n",
    }
    assignment = assignment_in(tmp_path, files)
    room = classroom(assignment)
    submission = read_submission(tmp_path / "work", assignment=assignment)
    place = room.ladder(submission).hints[1]
    assert (place.path, place.line, place.column) == ("app/tools.py", 3, 12)
    assert "line 3 of app/tools.py" in place.text and "line 4 of app/main.py" in place.text


def test_failures_are_put_in_a_beginners_words(under_pytest):
    room = under_pytest("""
        import unittest, pytest
        from student import *
        class Doubling(unittest.TestCase):
            def test_each(self):
                for n in (1, 2):
                    with self.subTest(n=n):
                        self.assertEqual(twice(n), n * 2, "Double it.\\nSee the notes.")
        def test_refused():
            with pytest.raises(ValueError):
                checked(-1)
        def test_long():
            found = numbers()
            assert found == list(range(60))
    """)
    source = """
        def twice(n): return n + 1
        def checked(n): return n
        def numbers(): return [k * (k != 41) for k in range(60)]
    """
    each, refused, long = (
        x.hints[0].text for x in build_ladders(room.engine, *room.record(source))
    )
    assert "(n=2), `twice(n)` is 3, and should be 4" in each and "Double it. See the notes." in each
    assert "`ValueError` should be raised, and is not" in refused
    assert "first differ at [41]: 0 against 41" in long and "assert" not in long
