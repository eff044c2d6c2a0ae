"""A batch as the JSON that the page's script reads. Rows and groups go by their index."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from repairer.core.record import Counterexample, Repair
from repairer.feedback import Fix
from repairer.mistakes import MEANINGS, UNKNOWN
from repairer.report.anonymity import Unredacted
from repairer.report.gaps import as_test, find_gaps
from repairer.report.groups import cards, fix_groups, fix_in, ladders_about
from repairer.report.listing import Line, listing, spelt
from repairer.report.stored_batch import StoredBatch, assignments_of
from repairer.report.student_result import StudentResult, people_of
from repairer.report.term import Estimate
from repairer.source.hunks import apply
from repairer.submissions.submission import Place, Submission

SMALL_EDIT = 3  # tokens

_OUR_MESSAGES = ("logic", "syntax", "indentation", "tab", "name", "unbound_local", "eof")

Json = dict[str, Any]


class PageData:
    def __init__(
        self, batch: StoredBatch, redact: Callable[[StudentResult], Unredacted] | None = None
    ) -> None:
        self._batch, self._rows, self._anonymous = batch, batch.rows, redact is not None
        self._texts = [redact(row) if redact else Unredacted() for row in batch.rows]
        self._groups = fix_groups(batch.rows)
        self._group_of = {(g.assignment, g.key): n for n, g in enumerate(self._groups)}

    def to_json(self) -> Json:
        names = assignments_of(self._rows)
        views = [self._view(name) for name in names]
        if len(names) > 1:
            views.insert(0, {"assignment": None, "cards": self._cards(None)})
        people = people_of(self._rows)
        return {
            "anonymous": self._anonymous,
            "meanings": MEANINGS,
            "feedback": asdict(self._batch.feedback),
            "views": views,
            "groups": [
                {
                    "assignment": group.assignment,
                    "key": self._texts[group.example].ours(group.key),
                    "rows": group.rows,
                    "patched": bool(group.fix.hunks),
                    "example": self._example(group.example, group.fix),
                }
                for group in self._groups
            ],
            "rows": [self._row(n, person) for n, person in enumerate(people)],
        }

    def _view(self, name: str) -> Json:
        indexes = [n for n, row in enumerate(self._rows) if row.assignment == name]
        rows = [self._rows[n] for n in indexes]
        summary = self._batch.summaries.get(name)
        gaps = []
        for number, (example, passing, patches) in enumerate(find_gaps(indexes, self._rows), 1):
            texts = self._texts[(passing or indexes)[0]]
            test = as_test(example, number, summary)
            shown = _shown(example, texts)
            gaps.append({**shown, "passing": passing, "patches": patches, "test": test})
        questions = max((row.extras.questions for row in rows), key=len)
        return {
            "assignment": name,
            "cards": self._cards(name),
            "gaps": gaps,
            "checked": any(row.record.agrees_with_reference is not None for row in rows),
            "set_aside": sorted({test for row in rows for test in row.record.set_aside}),
            "questions": [(one.question, one.points) for one in questions],
        }

    def _cards(self, assignment: str | None) -> list[Json]:
        found = []
        for name, concept, rows, groups, n, group in cards(assignment, self._groups, self._rows):
            example = self._example(n, fix_in(self._rows[n], self._groups[group].key), name)
            found.append(
                {
                    "name": name,
                    "concept": concept,
                    "rows": rows,
                    "groups": groups,
                    "example": example,
                }
            )
        return found

    def _example(self, n: int, fix: Fix, mistake: str = UNKNOWN) -> Json:
        """The program with this fix alone, so that no other mistake shows as a change."""
        row, lines = self._rows[n], []
        if (before := row.submission) and (fix.hunks or fix.places):
            after = before
            if fix.hunks:
                after = before.patched(apply(before.source, fix.hunks[0].parts).source)
            around = () if fix.hunks else fix.places
            lines = self._listing(n, before, after, list(around), excerpt=True)
        ladders = ladders_about(row, fix)
        if mistake != UNKNOWN and len(fix.mistakes) > 1:  # the hints may be on either
            ladders = []
        return {"row": n, "lines": lines, "ladders": ladders}

    def _listing(
        self, n: int, before: Submission, after: Submission, around: list[Place], excerpt: bool
    ) -> list[Line]:
        texts = self._texts[n]
        lines = listing(before, after, around, excerpt=excerpt, text_of=texts.lines)
        return [
            line._replace(pieces=[texts.theirs(line.pieces[0])]) if line.sign == "@" else line
            for line in lines
        ]

    def _row(self, n: int, person: int) -> Json:
        row, texts = self._rows[n], self._texts[n]
        record, diagnosis = row.record, row.record.diagnosis
        place = (
            diagnosis and diagnosis.line and Place(diagnosis.line, diagnosis.cell, diagnosis.path)
        )
        lines = []
        if row.submission and (patched := row.patched):
            lines = self._listing(n, row.submission, patched, [place] if place else [], False)
        possible = diagnosis.mistakes if diagnosis and not row.mistakes else ()
        return {
            "assignment": row.assignment,
            "person": person,
            "name": row.student.name or row.student.id,
            "id": row.student.id,
            "path": record.submission,
            "digest": "" if self._anonymous else row.digest,
            "status": record.status,
            "reason": record.error,
            "passed": record.tests.passed_before if diagnosis else None,
            "tests": record.tests.total,
            "points": row.points,
            "questions": [(one.before, one.after) for one in row.extras.questions],
            "edits": row.edit_distance,
            "partial": record.partial and record.partial.passed,
            "confidence": record.confidence,
            "still_wrong": list(map(texts.theirs, record.still_wrong)),
            "unwritten": list(map(texts.theirs, record.unwritten)),
            "near": _is_near_miss(record),
            **_first_error(record, place or None, texts),
            "mistakes": _known([mistake.name for mistake in row.mistakes]),
            "possible": _known([mistake.name for mistake in possible]),
            "concepts": _known([mistake.concept for mistake in row.mistakes]),
            "fixes": [(self._group_of[row.assignment, f.key], f.mistakes) for f in row.fixes],
            "ladders": _ladders(row, texts),
            "counterexample": record.counterexample and _shown(record.counterexample, texts),
            "notes": _notes(record),
            "mastery": _rounded(self._batch.mastery[n]),
            "lines": lines,
        }


def _is_near_miss(record: Repair) -> bool:
    small = record.edit_distance is not None and record.edit_distance <= SMALL_EDIT
    return small and record.agrees_with_reference is not False and record.confidence != "low"


def _first_error(record: Repair, place: Place | None, texts: Unredacted) -> Json:
    error = record.diagnosis
    if error is None or error.label == "none":
        return {"label": None}
    redact = texts.ours if error.label in _OUR_MESSAGES else texts.theirs  # they may have raised it
    where = place and spelt(place) + (f" of {texts.theirs(place.path)}" if place.path else "")
    return {"label": error.label, "message": redact(error.message), "line": where}


def _ladders(row: StudentResult, texts: Unredacted) -> list[Json]:
    """`fixes` are those that it points at, which decide whether a held-back ladder goes out."""
    return [
        {
            "question": texts.theirs(ladder.question),
            "hints": [texts.ours(hint.text) for hint in ladder.hints],
            "fixes": [
                index
                for index, fix in enumerate(row.fixes)
                if any((hint.line, hint.cell, hint.path) in fix.places for hint in ladder.hints)
            ],
        }
        for ladder in row.ladders
    ]


def _notes(record: Repair) -> list[str]:
    notes = list(record.warnings)
    if record.rewrite:
        notes.append("The patch replaces most of a function.")
    if record.deadline_hit:
        notes.append("The time limit cut the work short.")
    return notes


def _shown(example: Counterexample, texts: Unredacted) -> Json:
    return vars(replace(example, actual=texts.theirs(example.actual)))


def _known(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name != UNKNOWN]


def _rounded(estimates: Mapping[str, Estimate]) -> Json:
    return {concept: (int(right), round(p, 2)) for concept, (right, p) in estimates.items()}
