"""The page in a real browser, and users' text in the other files."""

import csv
import io
from dataclasses import replace

import pytest
from reporting import NO_COLON, OFF_BY_ONE, row

from repairer.core.batch import Extras
from repairer.core.hints import Hint
from repairer.core.record import Counterexample, Mistake, PartialRepair
from repairer.feedback import read_feedback
from repairer.report.page import render_page
from repairer.report.stored_batch import StoredBatch
from repairer.report.student_files import feedback_files
from repairer.report.tables import render_csv

MARKUP = "</script><img src=x onerror=document.title=1><!--$style"


@pytest.fixture
def show(visit, tmp_path):
    def show(rows, **options):
        (tmp_path / "report.html").write_bytes(render_page(StoredBatch.of(rows), **options))
        return visit(tmp_path / "report.html")

    return show


def test_markup_stays_text(show):
    gap = Counterexample(MARKUP, MARKUP, MARKUP)
    page = show([row("1", MARKUP, assignment=MARKUP, code=f"# {MARKUP}\n", test_gap=gap)])
    page.click("#students tbody tr")
    for part in ("h1", "#near", "#gaps", "#mistakes", "#detail h2", "#detail .code", "#detail ol"):
        assert MARKUP in "".join(page.locator(part).all_text_contents()), part
    assert page.locator("img").count() == 0
    assert page.locator("#detail mark").all_text_contents() == ["1", "2"]


def test_five_thousand_rows_can_be_searched_sorted_and_opened(show):
    rows = [
        row(f"s{n}", edits=n + 1, mistake=OFF_BY_ONE if n % 5 else NO_COLON) for n in range(4999)
    ]
    page = show([*rows, row("x", "Zoë Ash", edits=9)])
    names = page.locator("#students tbody button")
    assert names.count() == 50
    assert page.locator(".card .lead > b").all_text_contents() == ["4,000", "1,000"]
    assert page.locator("#near .chip").count() == 3
    page.dblclick("#students th >> text=Patch size")
    assert names.first.text_content() == "s4998"
    page.locator("text=Who made it").last.click()
    assert page.text_content("#count") == "50 of 1,000 submissions"
    page.click("#filter button")
    page.fill("#search", "zoe")
    assert names.all_text_contents() == ["Zoë Ash"]
    names.press("Enter")
    assert "Why? Zoë Ash" in page.inner_text("#detail")


def test_a_term_shows_concepts_by_assignment_and_by_student(show):
    first = [row("1", "Zoë Ash"), row("2", "Bo Li", mistake=NO_COLON)]
    page = show([*first, row("7", "Zoë Ash", assignment="week 2")])

    def table(section):
        lines = page.locator(f"{section} tbody tr").all()
        return [line.locator("th, td").all_text_contents() for line in lines]

    assert table("#concepts") == [["week 1", "50%", "50%"], ["week 2", "100%", ""]]
    assert table("#people") == [["Zoë Ash", "2", ""], ["Bo Li", "", "1"]]
    page.click("#views >> text=week 2")
    assert page.text_content("#count") == "1 submission" and page.is_hidden("#people")


def listed(page):
    return page.locator("#students tbody button").all_text_contents()


@pytest.mark.slow
def test_search_goes_by_fields_and_words(show):
    many = [row(f"s{n}", f"Student {n}") for n in range(1, 13)]
    others = [
        row("a", "Søren Holm", mistake=NO_COLON),
        row("b", "lovelaceada", status="not_repaired", mistakes=()),
        row("c", "Cy Twombly", status="error", mistakes=(), error="c.pdf: no Python file"),
    ]
    page = show([*many, *others])
    for typed, found in {
        "not repaired": ["lovelaceada"],
        "not_repaired": ["lovelaceada"],
        "Student 1": ["Student 1"],
        "soren": ["Søren Holm"],
        "holm repaired": ["Søren Holm"],
        "ada repaired": [],
        "ada": ["lovelaceada"],
        "missing_colon": ["Søren Holm"],
        "A line that opens a block has no colon": ["Søren Holm"],
        "no python file": ["Cy Twombly"],
        "ombly": [],
    }.items():
        page.fill("#search", typed)
        assert listed(page) == found, typed
    page.fill("#search", "not judged")
    assert "c.pdf: no Python file" in page.inner_text("#students tbody")


@pytest.mark.slow
def test_back_and_reload_keep_the_place_and_the_focus_follows(show):
    page = show([row("1", "Zoë Ash"), row("2", "Bo Li"), row("1", "Zoë Ash", assignment="week 2")])
    for _ in range(4):  # past the three tabs
        page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "search"
    page.click("#views >> text=week 1")
    page.click("text=Who made it")
    assert page.evaluate("document.activeElement.id") == "students"
    page.fill("#search", "zoe")
    page.click("#students tbody button")
    page.reload()
    assert (page.inner_text("h1"), page.inner_text("#detail h2")) == ("week 1", "Zoë Ash")
    box = page.locator("#detail .code").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 15)
    page.mouse.down()
    page.mouse.move(2, 2)
    page.mouse.up()
    assert page.is_visible("#detail")
    page.go_back()
    assert page.is_hidden("#detail") and listed(page) == ["Zoë Ash"]
    page.go_back()
    assert (page.input_value("#search"), len(listed(page))) == ("", 2)


@pytest.mark.slow
def test_printing_leaves_no_row_out(show):
    page = show([row(f"s{n}") for n in range(70)])
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(listed(page)) == 70
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(listed(page)) == 50


@pytest.mark.slow
def test_a_card_shows_its_own_mistake_and_the_unnamed_are_counted(show):
    both = row("1", code="k = a < b\n", mistakes=(OFF_BY_ONE, Mistake("wrong_comparison", "c", 2)))
    both = replace(
        both,
        record=replace(both.record, repaired_source="print(n + 2)\nk = a > b\n"),
        hints=(Hint(2, "Look at the sum.", 1),),
    )
    partial = PartialRepair("print(n + 3)\n", None, None, 1, 2)
    left = {"partial": partial, "still_wrong": ("mean",), "unwritten": ("mode",)}
    page = show([both, row("2", status="not_repaired", confidence="low", **left)])
    card = page.locator(".card", has_text="A comparison uses the wrong operator")
    assert card.locator("mark").all_text_contents() == ["<", ">"]
    card.locator("text=Write feedback").click()
    assert "Look at the sum." not in page.inner_text("#detail")
    page.keyboard.press("Escape")
    assert page.locator(".card .lead > b").all_text_contents() == ["1", "1"]
    page.click("text=1 of 2 failing programs")
    page.click("#students tbody button")
    for text in (
        "doubtful",
        "a partial patch",
        "Still wrong: mean",
        "Not written: mode",
        "Possible",
    ):
        assert text in page.inner_text("#detail")


@pytest.mark.slow
def test_gaps_count_everyone_whom_an_input_catches(show):
    def wrong(id, *numbers):
        found = tuple(Counterexample(f"f({n})", "1", "2") for n in numbers)
        one = row(
            id, status="already_correct", counterexample=found[0], agrees_with_reference=False
        )
        return replace(one, extras=Extras(caught_by=found))

    lone = [wrong(f"s{n}", n) for n in range(10, 18)]
    page = show([wrong("a", 1, 0), wrong("b", 2, 0), *lone, row("z", assignment="week 2")])
    assert "Not checked in week 2" in page.inner_text("#gaps")
    page.click("text=Show all 9 inputs")
    assert "Catches 2 submissions" in page.locator(".gap").first.inner_text()
    assert (
        page.locator(".gap pre").first.text_content() == "def test_gap_1():\n    assert f(0) == 1"
    )
    assert page.locator("#students .status.wrong").count() == 10


@pytest.mark.slow
def test_a_students_page_marks_missing_work_and_thin_evidence(show):
    weeks = [row("1", "Zoë Ash", assignment=f"week {n}") for n in (1, 3)]
    page = show([weeks[0], row("2", "Bo Li", assignment="week 2"), weeks[1]])
    assert "Boundaries" in page.inner_text("#reteach")
    page.click("#people >> text=Zoë Ash")
    for text in ("week 2\tNot handed in", "To teach again: boundaries", "2 submissionsthin"):
        assert text in page.inner_text("#detail")


@pytest.mark.slow
def test_any_note_survives_a_reload_and_the_file_and_gives_the_marks_shown(show, tmp_path):
    rows, text = [row("1", "Zoë Ash"), row("2", "Bo Li")], f'"""\\ \x7f é😀\n\n[[group]]\t{MARKUP}"'
    page = show(rows)
    page.click("text=Write feedback")
    page.fill("#detail textarea", text)
    page.fill("#detail [name=credit]", "25")
    page.keyboard.press("Escape")
    page.click("#students >> text=Bo Li")
    page.fill("#detail [name=mark]", "7.5")
    page.uncheck("#detail [name=hints]")
    page.keyboard.press("Escape")
    page.reload()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "feedback.toml")
    saved = StoredBatch.of(rows, feedback=read_feedback(tmp_path / "feedback.toml")).rows
    assert [one.chosen.texts for one in saved] == [(text,), (text,)]
    assert [bool(one.chosen.kept(one.hints)) for one in saved] == [True, False]
    assert [one.mark for one in saved] == [4, 7.5]
    assert page.locator("#students .live").all_text_contents() == ["4", "7.5"]


def test_an_anonymous_page_holds_no_trace_of_anyone():
    code = '"""By Quin\nVale"""\nwho = "Yusuf Okoro 7654321 yo@example.org"  # with Wren\n'
    signed = row("7654321", "Yusuf Okoro", code=code, warnings=("Quin.zip: is damaged",))
    page = render_page(StoredBatch.of([signed]), anonymous=True)
    for trace in ("Quin", "Vale", "Yusuf", "Okoro", "7654321", "example.org", "Wren"):
        assert trace.encode() not in page
    assert b"who = " in page


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "a;=1", "a\n=1"])
def test_no_cell_is_a_formula(name):
    text = render_csv([row("1", name)]).decode("utf-8-sig")
    for delimiter in ",;\t":
        cells = [
            cell for line in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in line
        ]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


def test_any_id_makes_a_file_of_its_own_within_the_folder():
    ids = ["../up", "a/b", "a_b", "Ada", "ada", "..", "", "x" * 300, "x" * 301, "nul"]
    paths = list(feedback_files([row(id, assignment="..") for id in ids]))
    assert len({path.casefold() for path in paths}) == len(ids)
    assert all(path.count("/") == 1 and ".." not in path.split("/") for path in paths)
    assert max(map(len, paths)) < 100
