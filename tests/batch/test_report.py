"""The page in a real browser, and users' text in the other files."""

import csv
import io
import shutil

import pytest

from repairer.core.hints import Hint
from repairer.core.record import Counterexample, Diagnosis, Mistake, Repair, TestCounts
from repairer.report.page import render_page
from repairer.report.student_files import feedback_files
from repairer.report.student_result import StudentResult
from repairer.report.tables import render_csv
from repairer.submissions.layouts import Student
from repairer.submissions.submission import Submission

MARKUP = "</script><img src=x onerror=document.title=1><!--$style"
OFF_BY_ONE, NO_COLON = Mistake("off_by_one", "boundaries", 1), Mistake("missing_colon", "syntax", 1)


def row(id, name="", *, assignment="week 1", code="", mistake=OFF_BY_ONE, edits=1, **fields):
    source = f"print(n + 1)\n{code}"
    diagnosis = Diagnosis("logic", "logic", None, name, ("logic",), mistakes=(mistake,))
    fields |= {"repaired_source": source.replace("+ 1", "+ 2"), "edit_distance": edits}
    record = Repair(f"{id}.py", "repaired", TestCounts(4, 1, 4), diagnosis, **fields)
    submission = Submission.from_text(record.submission, source)
    return StudentResult(
        assignment, Student(id, name), submission, record, (Hint(1, f"Why? {name}"),)
    )


@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    page, trouble, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))

    def show(rows):
        path.write_bytes(render_page(rows))
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not trouble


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


def test_an_anonymous_page_holds_no_trace_of_anyone():
    code = '"""By Quin\nVale"""\nwho = "Yusuf Okoro 7654321 yo@example.org"  # with Wren\n'
    signed = row("7654321", "Yusuf Okoro", code=code, warnings=("Quin.zip: is damaged",))
    page = render_page([signed], anonymous=True)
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
