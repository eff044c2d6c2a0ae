"""Saved feedback is filed under these keys, so each is pinned."""

import pytest

from repairer.core.errors import InputError
from repairer.core.hints import Hint
from repairer.core.record import Diagnosis, FoundError, Mistake, PartialRepair, Repair, TestCounts
from repairer.feedback import GroupNote, SavedFeedback, StudentNote, fixes_of, read_feedback
from repairer.submissions.submission import Submission


def fixes(before, after, *mistakes, errors=(), **fields):
    diagnosis = Diagnosis("logic", "logic", None, "", ("logic",), errors=errors, mistakes=mistakes)
    status = "repaired" if after else "not_repaired"
    record = Repair("a.py", status, TestCounts(2, 0, 2), diagnosis, after, **fields)
    return fixes_of(Submission.from_text("a.py", before), record)


@pytest.mark.parametrize(
    ("before", "after", "key"),
    [
        ("if NAME < 3:\n  pass", "if NAME <= 3:\n  pass", "change `<` to `<=` in `if`"),
        ("return NAME[len(NAME)]", "return NAME[len(NAME) - 1]", "add `- 1` in `return`"),
        ("NAME = input()", "NAME = int(input())", "add `int(...)`"),
        ("NAME.append(1)", "NAME.extend(1)", "change `append` to `extend`"),
        ("print(NAME)", "print(other)", "use another name"),
        ("print('NAME, you')", "print('Hello, you')", 'write `"Hello"` in a string'),
        ("NAME = 1", "NAME = 1\n return [NAME]", "add `return [_]`"),
        ("print(NAME, 1)\n return 1", "return 1", "remove `print(...)`"),
        ("for NAME in a:\n  b\n  return 1", "for NAME in a:\n  b\n return 1", "unindent `return`"),
    ],
)
def test_a_fix_has_one_key_whatever_the_names_and_layout(before, after, key):
    for name, top in [("x", ""), ("total", "# mine\n\n")]:
        texts = (f"{top}def f(a):\n {body}\n".replace("NAME", name) for body in (before, after))
        assert [fix.key for fix in fixes(*texts)] == [f"`f`: {key}"]


def test_a_parse_error_is_one_fix_in_any_function():
    before = "def f(a):\n if a\n  pass\ndef g(a):\n if a\n  pass\n"
    errors = tuple(FoundError("syntax", line, "") for line in (2, 5))
    [fix] = fixes(before, before.replace("if a", "if a:"), errors=errors)
    assert (fix.key, len(fix.hunks)) == ("add `:` in `if`", 2)


BEFORE, AFTER = "a = 1\nb = a < 2\n", "a = 0\nb = a <= 2\n"
BOUNDARY = Mistake("boundary_comparison", "boundaries", 2)


def test_only_a_sure_patch_names_its_mistakes():
    assert [f.mistakes for f in fixes(BEFORE, AFTER, BOUNDARY)] == [(), (BOUNDARY.name,)]
    assert [f.mistakes for f in fixes(BEFORE, AFTER, BOUNDARY, confidence="low")] == [(), ()]


def test_what_a_partial_patch_leaves_is_grouped_too():
    partial = PartialRepair(AFTER.replace("<=", "<"), None, None, 1, 1)
    found = fixes(BEFORE, None, partial=partial, unwritten=("g",), still_wrong=("h",))
    assert [fix.key for fix in found] == [
        *("change `1` to `0`", "`g`: is not written", "`h`: no patch was found")
    ]


def test_notes_reach_their_own_fix_and_share_the_credit():
    saved = SavedFeedback(
        (
            GroupNote("w1", mistake=BOUNDARY.name, text="Edges.", credit=10, hints=False),
            GroupNote("w1", fix="change `<` to `<=`", text="Equal?", credit=50),
            GroupNote("w1", fix="add `:`", text="Not for this program."),
        ),
        (StudentNote("w1", "7", program="old", text="See me.", mark=9),),
    )
    needed = fixes(BEFORE, AFTER, BOUNDARY)
    chosen = saved.for_program(needed, "late.zip", "7", "new")
    assert (chosen.texts, chosen.mark(2, 10)) == (("Equal?", "Edges."), 4)
    about = {line: (Hint(1, "Why?"), Hint(2, "There.", line)) for line in (1, 2, None)}
    assert [line for line, hints in about.items() if chosen.kept(hints)] == [1]
    own = saved.for_program(needed, "w1", "7", "old")
    assert (own.texts[0], own.mark(2, 10)) == ("See me.", 9)


def test_in_a_term_a_note_keeps_to_its_assignment():
    notes = tuple(GroupNote(name, fix="change `1` to `0`", text=name) for name in ("w1", "w2"))
    saved, needed = SavedFeedback(notes), fixes(BEFORE, AFTER)
    assert [saved.for_program(needed, name).texts for name in ("w2", "w3")] == [("w2",), ()]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[group]]\ntext = 'a'", "number 1 needs fix or mistake"),
        ("[[group]]\nfix = 'a'\ncredit = 150", "credit must be a percentage"),
        ("[[group]]\nfix = 'a'\ntxet = 'b'", "Did you mean 'text'"),
        ("[[student]]\nid = '1'\n[[student]]\nid = '1'", "two notes for the id '1'"),
        ("[[student]]\nid = '1'\nmark = nan", "mark must be a number"),
        ("[group]\nfix = 'a'", r"tables headed \[\[group"),
        ("format_version = 2", "newer repairer"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "feedback.toml").write_text(text)
    with pytest.raises(InputError, match=rf"feedback\.toml: .*{cause}"):
        read_feedback(tmp_path / "feedback.toml")
