"""Every error of a program and the mistake behind each hunk of its patch."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from repairer.analysis.calls import function_at
from repairer.core.record import Diagnosis
from repairer.core.suite import Case
from repairer.core.verdict import Verdict
from repairer.diagnosis.masked_errors import Run, Uncovered, Uncovering
from repairer.diagnosis.reading import Obstacle, read_through
from repairer.mistakes import UNKNOWN, Naming, PatchNames, name_parse_error
from repairer.mistakes.shapes import same
from repairer.source.alignment import Row, code_rows
from repairer.source.distance import token_distance
from repairer.source.hunks import Hunk, Version, apply, cut
from repairer.source.parsing import parse
from repairer.source.program import Program, read

_LIGHT = 2  # token edits for one parse error
_REWORKED_LINES, _REWORKED_SHARE = 5, 0.5


@dataclass(frozen=True)
class Fault:
    """A hunk of the patch, with a name for what it corrects."""

    name: str
    subject: str  # the student's own code that it is about, if there is any
    line: int | None
    error: int | None  # which of the errors it cures
    hunk: Hunk | None = None
    incidental: bool = False  # part of doing the job another way, and no correction of this line
    doubtful: bool = False  # the patch may not be the fix that the student needs


@dataclass(frozen=True)
class Findings:
    errors: tuple[Diagnosis, ...] = ()  # in the order in which the student would meet them
    faults: tuple[Fault, ...] = ()
    hunks: tuple[Hunk, ...] = ()  # the whole patch, where the program parses


def investigate(
    source: str,
    patched: str,
    cases: Sequence[Case],
    verdict: Verdict | None,
    run: Run,
    *,
    rewrite: bool = False,
    doubtful: bool = False,
    plain_reading: Callable[[], str] | None = None,
) -> Findings:
    """`verdict` is that of `source`. `patched` may do no more than parse, or equal `source`."""
    obstacles, version = read_through(source, patched)
    if obstacles and plain_reading and (cost := _cost(source, version)) > _LIGHT * len(obstacles):
        # A patch that goes its own way also parses, but says little about the student's text.
        other = read_through(source, plain_reading())
        if _cost(source, other.version) < cost:
            obstacles, version = other
    errors = [obstacle.error for obstacle in obstacles]
    faults = [_parse_fault(source, obstacle, index) for index, obstacle in enumerate(obstacles)]
    if version is None:
        return Findings(tuple(errors), tuple(faults))
    hunks = cut(version.source, patched)
    if obstacles:
        verdict = run(version.source)
    found = Uncovering(version.source, hunks, cases, run).errors(verdict) if verdict else ()
    uncovered = [one for one in found if not _is_ours(one, version, obstacles)]
    named = list(_run_faults(version, patched, hunks, uncovered, len(errors), rewrite))
    named = [replace(fault, doubtful=doubtful) for fault in named]
    for index, one in enumerate(uncovered, len(errors)):
        own = sorted(named, key=lambda fault: fault.error != index)
        cures = (f.line for f in own if f.hunk in one.cure and not (f.incidental or doubtful))
        unplaced = one.error.line is None and one.error.label == "logic"
        line = next(cures, None) if unplaced else version.origin(one.error.line)
        errors.append(replace(one.error, line=line))
    return Findings(tuple(errors), (*faults, *named), () if obstacles else tuple(hunks))


def _cost(source: str, version: Version | None) -> float:
    return token_distance(source, version.source) if version else math.inf


def _parse_fault(source: str, obstacle: Obstacle, index: int) -> Fault:
    name, subject = name_parse_error(obstacle.complaint, obstacle.cure, source)
    hunk = obstacle.cure[0] if obstacle.cure else None
    line = obstacle.error.line
    # A hunk of many rows is right about the place only if the complaint lies outside it.
    elsewhere = hunk and line and (hunk.distance(line) if hunk.old else name != UNKNOWN)
    if hunk and (line is None or elsewhere):
        line = hunk.line
    return Fault(name, subject, line, index, hunk)


def _is_ours(found: Uncovered, version: Version, obstacles: Sequence[Obstacle]) -> bool:
    """A crash in a line that had to be written afresh before it could be read."""
    if found.error.line is None or found.error.label == "logic":
        return False
    line = version.origin(found.error.line)
    cures = (hunk for obstacle in obstacles for hunk in obstacle.cure)
    return line is None or any(hunk.line == line and hunk.is_heavy() for hunk in cures)


def _run_faults(
    version: Version,
    patched: str,
    hunks: Sequence[Hunk],
    uncovered: Sequence[Uncovered],
    first_index: int,
    rewrite: bool,
) -> Iterator[Fault]:
    before, after = read(version.source), read(patched)
    if before is None or after is None:
        return
    faults = []
    names = PatchNames(before, after, hunks, (one.failure for one in uncovered))
    reworked = _reworked(hunks, before)
    reordered = _reordered(hunks, before, names)
    for hunk in hunks:
        if _only_respells(hunk, before):
            continue
        cured = [index for index, one in enumerate(uncovered) if hunk in one.cure]
        cured.sort(key=lambda index: uncovered[index].error.label == "logic")
        failure = uncovered[cured[0]].failure if cured else None
        if _only_annotates(hunk) and all(uncovered[at].error.label == "logic" for at in cured):
            continue
        sole_cure = failure is not None and uncovered[cured[0]].cure == (hunk,)
        afresh = rewrite or (hunk in reworked and not (sole_cure and not hunk.is_heavy()))
        namings, first = names.of(hunk, failure, rewrite=afresh), names.line_of(hunk)
        if hunk in reordered and not rewrite:
            namings, first = [reordered[hunk][0]], reordered[hunk][1]
        lines = (version.origin(line) for line in range(first, 0, -1))
        line = next(filter(None, lines), None)
        error = first_index + cured[0] if cured else None
        faults += [
            Fault(*one, line, error, hunk, afresh and one.name == UNKNOWN) for one in namings
        ]
    last = first_index + len(uncovered)
    yield from sorted(
        _doubting_deletions(faults, before),
        key=lambda f: (last if f.error is None else f.error, f.name == UNKNOWN),
    )


def _reordered(
    hunks: Sequence[Hunk], program: Program, names: PatchNames
) -> dict[Hunk, tuple[Naming, int]]:
    """Hunks of one function that only trade its rows among them share one name and one line."""

    def rows(own: Iterable[Row]) -> Counter[tuple[str, ...]]:
        return Counter(tuple("if" if w == "elif" else w for w in row.words) for row in own)

    found: dict[Hunk, tuple[Naming, int]] = {}
    for _, group in groupby(hunks, lambda hunk: function_at(program, hunk.line)):
        near = [hunk for hunk in group if rows(hunk.old) != rows(hunk.new)]
        gone, come = rows(r for h in near for r in h.old), rows(r for h in near for r in h.new)
        own = [hunk for hunk in near if rows(hunk.old) <= come and rows(hunk.new) <= gone]
        old = [row for hunk in own for row in hunk.old]
        is_known = len({names.line_of(hunk) for hunk in own}) < 2  # as the work of one fix
        if not is_known and rows(old) == rows(row for hunk in own for row in hunk.new):
            heads = [row for row in old if row.words[0] in ("if", "elif")]
            naming = Naming("branch_order" if heads else "wrong_order")
            found |= dict.fromkeys(own, (naming, (heads or old)[0].line))
    return found


def _only_respells(hunk: Hunk, program: Program) -> bool:
    """Other quotes, or brackets that change nothing, correct no mistake."""
    if hunk.kind != "changed":
        return False
    tree = parse(apply(program.source, hunk.parts).source)
    return tree is not None and same(tree, program.tree)


def _only_annotates(hunk: Hunk) -> bool:
    """A function's `-> None` only follows from the change that left it with no result."""
    if hunk.kind != "changed" or hunk.new[0].words[-3:] != ("->", "None", ":"):
        return False
    header = hunk.new[0].words[:-2]
    return hunk.old[0].words[: len(header)] == header


def _doubting_deletions(faults: list[Fault], program: Program) -> list[Fault]:
    """Beside a change that has no name, a deleted line may only have lost its job."""

    def scope(fault: Fault) -> str | None:
        return function_at(program, fault.hunk.line) if fault.hunk else None

    unexplained = {scope(fault) for fault in faults if fault.name == UNKNOWN}
    return [
        replace(fault, name=UNKNOWN, incidental=True)
        if fault.name == "needless_code" and scope(fault) in unexplained
        else fault
        for fault in faults
    ]


def _reworked(hunks: Sequence[Hunk], program: Program) -> set[Hunk]:
    """The hunks in any function, or top-level code, most of whose lines the patch changes."""
    scope = partial(function_at, program)
    sizes = Counter(scope(row.line) for row in code_rows(program.source))
    touched = Counter(map(scope, {hunk.line for hunk in hunks if hunk.kind != "indented"}))
    return {
        hunk
        for hunk in hunks
        if touched[scope(hunk.line)]
        >= max(_REWORKED_LINES, _REWORKED_SHARE * sizes[scope(hunk.line)])
    }
