"""The part of a program that one prompt shows, and what it asks for."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from repairer.core.search import Lead
from repairer.proposers.model.privacy import anonymous, by_path, listing
from repairer.proposers.model.suspects import suspect_groups
from repairer.source.chunks import Chunk, program_chunks, syntax_chunk
from repairer.source.project import file_starts, is_project, locate, split_files

FIX_PROGRAM = "Fix the program."
_FIX_PROJECT = (
    f"{FIX_PROGRAM} Reply with only the files that change, each below its `# file:` line."
)
_FIX_CODE = "Fix the code above, and leave out the rest of the program."
_FIX_FUNCTIONS = "Fix {}. Reply with only the functions or lines that change, and any new ones."
_TOKENS_PER_LINE = 12
DEFINED = re.compile(r"\b(?:def|class) +(\w+)")
_TO_FIRST_NAME = re.compile(r"\A.*?^(?:async )?def \w+", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Excerpt:
    code: str
    request: str
    shown: tuple[Chunk, ...] = ()  # none for the whole program
    context: str = ""  # shown too, but not to be changed
    unwritten: tuple[str, ...] = ()  # what the answer is to define, if not the code itself
    opening: str = ""  # of the answer, as far as the first name

    @property
    def names(self) -> set[str]:
        """Of the functions and classes that the prompt is about."""
        defined = self.unwritten or DEFINED.findall(self.code)
        return {name.rpartition(".")[2] for name in defined} - {"__init__"}


def whole_excerpt(lead: Lead) -> Excerpt:
    return Excerpt(listing(lead.source), _FIX_PROJECT if is_project(lead.source) else FIX_PROGRAM)


def syntax_excerpt(lead: Lead, error: SyntaxError, most_tokens: int) -> Excerpt:
    path, line = locate(lead.source, error.lineno or 1)
    text, above = _files(lead.source)[path or ""]
    chunk = _lowered(syntax_chunk(text, line, _most_lines(most_tokens)), above)
    return Excerpt(anonymous(chunk.text(lead.source)), _FIX_CODE, (chunk,))


def suspect_excerpts(
    lead: Lead, most_tokens: int, count_tokens: Callable[[str], int], protected: Collection[str]
) -> Iterator[Excerpt]:
    """Most suspicious first, from any file but those that the course supplied."""
    source = lead.source
    chunks = [
        _lowered(chunk, above)
        for path, (text, above) in _files(source).items()
        if path not in protected
        for chunk in program_chunks(text, _most_lines(most_tokens))
    ]

    def code_of(group: Sequence[Chunk]) -> str:
        files: dict[str, list[str]] = {}
        for chunk in sorted(group):
            path = locate(source, chunk.first)[0] or ""
            files.setdefault(path, []).append(anonymous(chunk.text(source)))
        return by_path({path: "\n\n".join(texts) for path, texts in files.items()})

    def fits(group: Sequence[Chunk]) -> bool:
        """Methods come back without their classes, so no two may have the same name."""
        names = {chunk.name.rpartition(".")[2] for chunk in group}
        return len(names) == len(group) and count_tokens(code_of(group)) <= most_tokens

    for group in map(sorted, suspect_groups(lead, chunks, fits)):
        if code := code_of(group):
            names = listed(chunk.name for chunk in group)
            request = _FIX_FUNCTIONS.format(names) if group[0].name else _FIX_CODE
            opening = _TO_FIRST_NAME.match(code) if len(group) == 1 and group[0].name else None
            yield Excerpt(code, request, tuple(group), opening=opening[0] if opening else "")


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _files(source: str) -> dict[str, tuple[str, int]]:
    """Each file's text, and how many lines lie above it."""
    starts, files = file_starts(source), split_files(source) or {"": source}
    return {p: (text, source.count("\n", 0, starts.get(p, 0))) for p, text in files.items()}


def _lowered(chunk: Chunk, lines: int) -> Chunk:
    return chunk._replace(first=chunk.first + lines, last=chunk.last + lines)


def _most_lines(tokens: int) -> int:
    return max(2, tokens // _TOKENS_PER_LINE)
