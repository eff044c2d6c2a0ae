"""The part of a program that one prompt shows, and how an answer about it becomes a program."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from repairer.core.search import Lead, tested_functions
from repairer.proposers.model.answers import merge_functions, whole_programs
from repairer.proposers.model.privacy import anonymous, header
from repairer.proposers.model.suspects import surroundings, suspect_groups
from repairer.source.chunks import Chunk, program_chunks, splice, syntax_chunk
from repairer.source.distance import Ruler

FIX_PROGRAM = "Fix the program."
_FIX_PART = "Fix the {} above, and leave out the rest of the program."
_TOKENS_PER_LINE = 12
_HEADER = re.compile(r"^def (\w+)\(.*\):", re.MULTILINE)


@dataclass(frozen=True)
class Excerpt:
    code: str
    request: str
    programs: Callable[[str], Iterator[str]]  # from a block of an answer, best reading first
    context: str = ""  # shown too, but not to be changed


def whole_excerpt(lead: Lead) -> Excerpt:
    opening = header(lead.source)

    def programs(block: str) -> Iterator[str]:
        for program in whole_programs(block, lead.source, lead.cases):
            yield program if program.startswith(opening) else opening + program

    return Excerpt(anonymous(lead.source), FIX_PROGRAM, programs)


def blank_excerpt(lead: Lead) -> Excerpt:
    """None of the student's code: only the headers of the functions that the tests call."""
    tested = tested_functions(lead.cases)
    headers = (match[0] for match in _HEADER.finditer(lead.source) if match[1] in tested)
    code = "\n".join(f"{line}\n    ..." for line in dict.fromkeys(headers))
    request = "Write the functions." if tested else "Write the program. Read with input()."
    return Excerpt(code, request, whole_excerpt(lead).programs)


def syntax_excerpt(lead: Lead, error: SyntaxError, most_tokens: int) -> Excerpt:
    chunk = syntax_chunk(lead.source, error.lineno or 1, max(2, most_tokens // _TOKENS_PER_LINE))
    code, whole = anonymous(chunk.text(lead.source)), whole_excerpt(lead)

    def programs(block: str) -> Iterator[str]:
        ruler = Ruler(block)
        if ruler.distance(whole.code) < ruler.distance(code):  # it answered with all of it
            yield from whole.programs(block)
        else:
            yield splice(lead.source, [(chunk, block)])

    return Excerpt(code, _FIX_PART.format("code"), programs)


def suspect_excerpts(
    lead: Lead, most_tokens: int, count_tokens: Callable[[str], int]
) -> Iterator[Excerpt]:
    """Most suspicious first."""
    source = lead.source
    chunks = program_chunks(source, max(2, most_tokens // _TOKENS_PER_LINE))

    def code_of(group: Sequence[Chunk]) -> str:
        return "\n\n".join(anonymous(chunk.text(source)) for chunk in sorted(group))

    def excerpt(group: Sequence[Chunk]) -> Excerpt:
        def programs(block: str) -> Iterator[str]:
            if not group[0].name:
                yield splice(source, [(group[0], block)])
            elif merged := merge_functions(block, source, chunks, group):
                yield merged

        context = surroundings(source, group, chunks, lambda t: count_tokens(t) <= most_tokens // 2)
        noun = "code" if not group[0].name else "function" if len(group) == 1 else "functions"
        return Excerpt(code_of(group), _FIX_PART.format(noun), programs, context)

    for group in suspect_groups(lead, chunks, lambda g: count_tokens(code_of(g)) <= most_tokens):
        if code_of(group):
            yield excerpt(group)
