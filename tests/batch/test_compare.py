"""Batches side by side."""

from dataclasses import replace

import pytest
from batching import Course
from reporting import row

from repairer.core.batch import Extras
from repairer.core.errors import InputError
from repairer.report.comparison import Comparison, Side


def test_figures_are_over_the_failing_programs_that_all_batches_share():
    def timed(one, seconds, tokens=0, accepted=None):
        extras = Extras(seconds=seconds, hint_accepted=accepted)
        return replace(one, record=replace(one.record, model_tokens=tokens), extras=extras)

    right = row("ok", status="already_correct")
    alone = [
        timed(row("a", confidence="high"), 1),
        timed(row("b", status="not_repaired"), 3),
        right,
    ]
    helped = [
        timed(row("a", confidence="high", assignment="renamed"), 2, 100, True),
        timed(row("b", edits=9, confidence="low", assignment="renamed"), 8, 1400, False),
        replace(right, assignment="renamed"),
    ]
    alone.append(row("resubmitted"))
    helped.append(row("resubmitted", code="x = 1\n", assignment="renamed"))
    comparison = Comparison([Side("alone", "", alone), Side("helped", "big", helped)])
    figures = {title.strip(): cells for title, *cells in comparison.figures()}
    assert comparison.left_out == 1
    assert figures["Repaired"] == ["1 of 2 (50%)", "2 of 2 (100%)"]
    assert figures["with high confidence"] == ["1 of 1 (100%)", "1 of 2 (50%)"]
    assert (figures["Median patch, tokens"], figures["where all repair"]) == (
        ["1", "5"],
        ["1", "1"],
    )
    assert (figures["Total seconds"], figures["Model tokens"]) == (["4", "10"], ["0", "1,500"])
    assert figures["Hints that the Critic accepted"] == ["-", "1 of 2 (50%)"]
    assert comparison.to_text().endswith("b   not repaired   repaired, 9 tokens, doubtful")
    with pytest.raises(InputError, match="share no submission"):
        Comparison([Side("one", "", [row("a")]), Side("two", "", [row("b")])])


@pytest.mark.slow
def test_two_real_batches_in_the_terminal_and_on_the_page(tmp_path, visit):
    programs = {"<b>ada.py": "print(int(input()) * 3)\n", "bo.py": "print(int(input()) * 2\n"}
    course = Course(tmp_path, programs)
    course.batch("--proposers", "syntax", "--jobs", "1")
    course.out.rename(tmp_path / "parsing")
    course.batch("--jobs", "1")
    done = course.run("compare", "parsing", "out")
    assert done.returncode == 0 and "They differ on 1 of 2 failing programs." in done.stdout
    page = visit(tmp_path / "parsing/compare.html")
    assert "2 of 2 (100%)" in page.inner_text("#figures")
    page.click("summary >> text=<b>ada")
    assert page.locator(".added mark").inner_text() == "2"
