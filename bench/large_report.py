"""How long a large batch's page takes to write, to open and to search.

    python bench/large_report.py DIR [--rows 5000]

DIR holds a stored batch, whose rows are repeated under new names. Each copy of a program gets a
comment of its own, so that no cache helps. Times are processor seconds. It needs Chromium on PATH.
"""

import argparse
import itertools
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from repairer.batch.publishing import reopened, stored_rows
from repairer.report.page import render_page
from repairer.report.stored_batch import StoredBatch, assignments_of
from repairer.report.student_result import StudentResult
from repairer.submissions.course_systems import Student


def copied(row: StudentResult, number: int, student: int) -> StudentResult:
    row = replace(row, student=Student(str(100_000 + student), f"Student {student}"))
    if not (row.submission and row.patched):
        return row
    before = row.submission.patched(f"{row.submission.source}\n# {number}\n")
    patch, record = before.as_patch(f"{row.patched.source}\n# {number}\n")._asdict(), row.record
    if record.partial:
        record = replace(record, partial=replace(record.partial, **patch))
    elif record.status == "repaired":
        record = replace(record, **patch)
    return replace(row, submission=before, record=record)


def time_in_browser(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session, spent = page.context.new_cdp_session(page), 0.0
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        for name, act in {
            "Open": lambda: page.goto(path.as_uri(), timeout=0),
            "Sort": lambda: page.click("#students th >> text=Patch size"),
            "First search": lambda: page.fill("#search", "student 12"),
            "Next search": lambda: page.fill("#search", "repaired"),
        }.items():
            act()
            metrics = session.send("Performance.getMetrics")["metrics"]
            total = next(one["value"] for one in metrics if one["name"] == "TaskDuration")
            print(f"{name}: {total - spent:.2f} s")
            spent = total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=5000)
    args = parser.parse_args()
    with reopened(args.folder) as store:
        stored = stored_rows(store)
    names, rows = assignments_of(stored), []
    for name in names:
        some = itertools.cycle(row for row in stored if row.assignment == name)
        for student in range(args.rows // len(names)):
            rows.append(copied(next(some), len(rows), student))
    started = time.process_time()
    page = render_page(StoredBatch.of(rows))
    print(
        f"Write {len(rows):,} rows, {len(page) / 1e6:.1f} MB: {time.process_time() - started:.1f} s"
    )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "report.html")).write_bytes(page)
        time_in_browser(path)


if __name__ == "__main__":
    main()
