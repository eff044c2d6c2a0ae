"""One record, for a person at a terminal. Lines carry colour, which `click.echo` may strip."""

import os
from collections.abc import Iterator

from click import style

from repairer.core.record import Counterexample, Diagnosis, Repair, is_undecodable
from repairer.report.escaping import count, printable
from repairer.report.patch import render_line, render_patch
from repairer.submissions.submission import Submission

_TITLES = {"eof": "end-of-input", "unbound_local": "unbound local", "other": "run-time"}
_NAMES_SHOWN = 5
_EXAMPLE_CHARACTERS = 300


def render_repair(record: Repair, submission: Submission, would_help: list[str]) -> str:
    if record.status == "already_correct":
        name, tests = style(printable(record.submission), bold=True), record.tests
        passes = f"already correct, and passes {tests.total} of {count(tests.total, 'test')}."
        blocks = [[f"{name}: {style(passes, fg='green')}"]]
    else:
        diagnosis, patch = record.diagnosis, record if record.diff is not None else record.partial
        blocks = [render_diagnosis(diagnosis, submission)] if diagnosis else []
        if patch is not None:
            blocks.append(render_patch(submission, submission.with_patch(patch)))
        elif diagnosis and diagnosis.line:
            blocks.append(render_line(submission, diagnosis.line, diagnosis.cell, diagnosis.path))
        if record.status == "repaired":
            blocks.append(_success(record))
        elif record.status == "not_repaired":
            blocks.append(_failure(record, would_help))
    return "\n\n".join("\n".join(block) for block in [*blocks, *_notes(record)] if block)


def render_diagnosis(diagnosis: Diagnosis, submission: Submission) -> list[str]:
    path = os.path.join(submission.name, diagnosis.path) if diagnosis.path else submission.name
    where = [printable(path)]
    where += [f"cell {diagnosis.cell}"] if diagnosis.cell else []
    where += [f"line {diagnosis.line}"] if diagnosis.line else []
    title = style(f"{_TITLES.get(diagnosis.label, diagnosis.label)} error", fg="red", bold=True)
    return [f"{style(', '.join(where), bold=True)}: {title}", f"  {printable(diagnosis.message)}"]


def render_counterexample(example: Counterexample) -> list[str]:
    parts = {"input": example.input, "expected": example.expected, "got": example.actual}
    return [f"  {label:9} {_excerpt(text)}" for label, text in parts.items()]


def list_names(names: tuple[str, ...]) -> str:
    more = len(names) - _NAMES_SHOWN
    return printable(", ".join(names[:_NAMES_SHOWN])) + (f" and {more} more" if more > 0 else "")


def _excerpt(text: str) -> str:
    cut = "..." if len(text) > _EXAMPLE_CHARACTERS else ""
    return printable(text[:_EXAMPLE_CHARACTERS].removesuffix("\n")) + cut


def _success(record: Repair) -> list[str]:
    tests, size = record.tests, count(record.edit_distance or 0, "token edit")
    lines = [
        f"{style('Repaired', fg='green', bold=True)} with {size} ({record.origin}). "
        f"Tests passed: {tests.passed_before} of {tests.total} before, {tests.passed_after} after."
    ]
    if record.agrees_with_reference:
        lines.append("It also agrees with the reference on generated inputs.")
    return [*lines, *_confidence(record)]


def _confidence(record: Repair) -> list[str]:
    """The mistakes behind a doubtful patch are only its own account of the program."""
    if record.confidence is None:
        return []
    mistakes = record.diagnosis.mistakes if record.diagnosis else ()
    names = list_names(tuple(dict.fromkeys(m.name.replace("_", " ") for m in mistakes)))
    if record.confidence == "high":
        return ["Confidence: high." + (f" Mistakes: {names}." if names else "")]
    doubt = f"Confidence: {style('low', fg='yellow')}. The student may need another fix."
    return [doubt + (f" If it is right, the mistakes are: {names}." if names else "")]


def _failure(record: Repair, would_help: list[str]) -> list[str]:
    tests = record.tests
    lines = [style("No repair found.", fg="yellow", bold=True)]
    if partial := record.partial:
        lines = [
            f"{style('Partly repaired', fg='yellow', bold=True)} with"
            f" {count(partial.edit_distance, 'token edit')}. Tests passed:"
            f" {tests.passed_before} of {tests.total} before, {partial.passed} after.",
            *_confidence(record),
        ]
    elif record.diagnosis:
        lines[0] += f" Tests passed: {tests.passed_before} of {tests.total}."
    if record.still_wrong:
        lines.append(f"Still wrong: {list_names(record.still_wrong)}.")
    if record.unwritten:
        lines.append(f"Not written yet: {list_names(record.unwritten)}.")
    if record.proposers:
        lines.append(
            f"Tried {count(record.candidates, 'candidate')} ({', '.join(record.proposers)})."
        )
    if would_help:
        lines += ["What would help:", *(f"  {advice}" for advice in would_help)]
    return lines


def _notes(record: Repair) -> Iterator[list[str]]:
    if is_undecodable(record) and record.status == "repaired":
        yield _note("The repair needs the file saved as UTF-8, as --output writes it.")
    if record.rewrite:
        yield _note("This is a rewrite: the patch replaces most of the program, or of a function.")
    if record.counterexample:
        yield _note("It passes the tests, yet disagrees with the reference:", record.counterexample)
    if record.test_gap and record.test_gap != record.counterexample:
        yield _note(
            "The tests have a gap: a wrong patch passed them all. This input exposes it:",
            record.test_gap,
        )
    if record.set_aside:
        yield _note(
            f"Set aside {count(len(record.set_aside), 'test')} that the reference does not always"
            f" pass: {list_names(record.set_aside)}. `repair check` says why."
        )
    if record.deadline_hit:
        yield _note("The time limit cut the work short, so another run may give another result.")


def _note(text: str, example: Counterexample | None = None) -> list[str]:
    return [
        f"{style('Note:', fg='yellow')} {text}",
        *(render_counterexample(example) if example else ()),
    ]
