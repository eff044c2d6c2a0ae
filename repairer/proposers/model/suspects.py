"""Which chunks of a large program to show, and what else is needed to read them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from repairer.core.search import Lead
from repairer.proposers.model.privacy import anonymous
from repairer.source.chunks import Chunk
from repairer.source.tokens import indent_width, tokenize

_WORD = re.compile(r"[^\W\d]\w*")
_MOST_CALLS = 3


def suspect_groups(
    lead: Lead, chunks: Sequence[Chunk], fits: Callable[[Sequence[Chunk]], bool]
) -> Iterator[list[Chunk]]:
    """Most suspicious first. Functions that the evidence cannot tell apart share a prompt."""
    scores = _suspicion(lead, chunks)
    ranked = sorted(chunks, key=lambda chunk: -scores[chunk])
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
    failed: Counter[int] = Counter()
    passed: Counter[int] = Counter()
    blamed: Counter[int] = Counter()
    failures = 0
    for index, (case, outcome) in enumerate(zip(lead.cases, lead.verdict.outcomes, strict=False)):
        if outcome.result == "skipped":
            continue
        lines = lead.traces[index].lines if index < len(lead.traces) else frozenset()
        if not lines:  # with no coverage, a test at least names what it calls
            named = set(_WORD.findall(f"{case.given} {case.text}"))
            lines = frozenset(c.last for c in chunks if _short_name(c) in named)
        (passed if outcome.passed else failed).update(lines)
        failures += not outcome.passed
        if outcome.failure and outcome.failure.line:
            blamed[outcome.failure.line] += 1

    def score(line: int) -> float:
        ochiai = failed[line] and failed[line] / math.sqrt(failures * (failed[line] + passed[line]))
        return ochiai + blamed[line] / max(1, failures)

    source_lines = lead.source.split("\n")

    def body(chunk: Chunk) -> list[int]:
        """A `def` line runs on import, whether or not the function is ever called."""
        if not chunk.name:
            return list(chunk.lines)
        margin = indent_width(source_lines[chunk.first - 1])
        return [n for n in chunk.lines if indent_width(source_lines[n - 1]) > margin] or [
            chunk.last
        ]

    return {chunk: max(map(score, body(chunk))) for chunk in chunks}


def surroundings(
    source: str, shown: Sequence[Chunk], chunks: Sequence[Chunk], fits: Callable[[str], bool]
) -> str:
    """The globals and functions that the chunks use, in full if they fit, and their callers."""
    used = {t.text for chunk in shown for t in tokenize(chunk.text(source)) if t.kind == "name"}
    own = {_short_name(chunk) for chunk in shown if chunk.owner}
    classes = {chunk.owner.rpartition(".")[0] for chunk in shown} - {""}
    used |= {"__init__"} if classes else set()
    pieces: list[str] = []
    calls: list[str] = []

    def add(*choices: str) -> None:
        pieces.extend([piece for piece in choices if fits("\n".join([*pieces, piece]))][:1])

    for chunk in chunks:
        if chunk in shown:
            continue
        text = anonymous(chunk.text(source))
        lines = text.split("\n")
        if chunk.name and _short_name(chunk) in used:
            add(text, *[f"{line} ..." for line in lines if re.match(r"def .*:$", line)])
        elif not chunk.owner:
            for line in lines:
                if _bound_by(line) & used:
                    add(line)
        else:
            calls += [line.strip() for line in lines if own & set(re.findall(r"(\w+)\(", line))]
    for call in calls[:_MOST_CALLS]:
        add(f"# elsewhere: {call}")
    return "\n".join(pieces)


def _bound_by(line: str) -> set[str]:
    if line.startswith(("import ", "from ")):
        return set(_WORD.findall(line.rpartition("import ")[2]))
    assignment = re.match(r"(\w[\w, ]*)(?::[^=]*)?=(?!=)", line)
    return set(_WORD.findall(assignment[1])) if assignment else set()


def _short_name(chunk: Chunk) -> str:
    return chunk.owner.rpartition(".")[2]
