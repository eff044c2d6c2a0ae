"""Which chunks of a program to show."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from repairer.analysis.suspicion import ochiai
from repairer.core.search import Lead
from repairer.core.verdict import Outcome
from repairer.source.chunks import Chunk
from repairer.source.program import Function, read

_WORD = re.compile(r"[^\W\d]\w*")
_CALLED = re.compile(r"(\w+)\(")
_MISFIT = re.compile(r"([\w.]+)\(\) (?:takes|missing|got) ")
_REFUSED = 2  # as much as a line that only failing tests run, and on which they all crash
_ASSERTED = 0.2  # for being called in the failing assertion: constructors run in every test too


def suspect_groups(
    lead: Lead, chunks: Sequence[Chunk], fits: Callable[[Sequence[Chunk]], bool]
) -> Iterator[list[Chunk]]:
    """Most suspicious first. Functions that the evidence cannot tell apart share a prompt."""
    scores = _suspicion(lead, chunks)
    ranked = sorted(chunks, key=lambda chunk: (-scores[chunk], not chunk.owner))
    group: list[Chunk] = []
    for chunk in [chunk for chunk in ranked if scores[chunk]] or ranked:
        joins = group and chunk.name and group[0].name and scores[chunk] == scores[group[0]]
        if group and not (joins and fits([*group, chunk])):
            yield group
            group = []
        group.append(chunk)
    if group:
        yield group


def _suspicion(lead: Lead, chunks: Sequence[Chunk]) -> dict[Chunk, float]:
    """Ochiai's coefficient for a chunk's worst line, plus a share for being in a traceback."""
    failed: list[frozenset[int]] = []
    passed: list[frozenset[int]] = []
    blamed: Counter[int] = Counter()
    asserted: Counter[str] = Counter()
    refused: Counter[str] = Counter()
    for index, (case, outcome) in enumerate(zip(lead.cases, lead.verdict.outcomes, strict=False)):
        if outcome.result == "skipped":
            continue
        lines = lead.traces[index].lines if index < len(lead.traces) else frozenset()
        if not lines:  # with no coverage, a test at least names what it calls
            named = set(_WORD.findall(f"{case.given} {case.text}"))
            lines = frozenset(c.last for c in chunks if _short_name(c) in named)
        (passed if outcome.passed else failed).append(lines)
        if outcome.failure and outcome.failure.line:
            blamed[outcome.failure.line] += 1
        asserted.update({*_CALLED.findall(outcome.statement)})
        refused.update(refused_calls(outcome))
    covered = ochiai(failed, passed)

    def score(line: int) -> float:
        return covered.get(line, 0.0) + blamed[line] / max(1, len(failed))

    program = read(lead.source)
    functions = (one for one in program.statements if isinstance(one, Function)) if program else ()
    starts = [function.body[0].lineno for function in functions]

    def body(chunk: Chunk) -> list[int]:
        """A signature runs on import, whether or not the function is ever called."""
        if not chunk.name:
            return list(chunk.lines)
        first = next((line for line in starts if line in chunk.lines), chunk.last)
        return list(range(first, chunk.last + 1))

    def as_called(chunk: Chunk) -> float:
        calls = _ASSERTED * asserted[_short_name(chunk)] + _REFUSED * refused[chunk.owner]
        return calls / max(1, len(failed))

    return {chunk: max(map(score, body(chunk))) + as_called(chunk) for chunk in chunks}


def refused_calls(outcome: Outcome) -> list[str]:
    """The functions whose parameters do not fit a test's own call, so that none of them ran."""
    failure = outcome.failure
    return _MISFIT.findall(failure.message) if failure and not failure.line else []


def _short_name(chunk: Chunk) -> str:
    return chunk.owner.rpartition(".")[2]
