"""Finding the code in what a model really says, and making whole programs of it.

A model may give more or less than it was asked for, so every reading is offered to the tests.
"""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from repairer.core.search import Lead
from repairer.proposers.model.excerpts import DEFINED
from repairer.proposers.model.merging import Definition, merge_definitions, replace_lines
from repairer.proposers.model.privacy import header
from repairer.source.chunks import Chunk, is_fragment, reindent, splice
from repairer.source.distance import Ruler, token_distance
from repairer.source.parsing import parse, syntax_error
from repairer.source.project import is_project, join_files, locate, split_files
from repairer.source.tokens import row_tokens, tokenize

MOST_BLOCKS = 3  # that are each tried alone
MOST_PROSE_LINES = 12  # at either end of an answer with no fences

_FENCED = re.compile(
    r"```[ \t]*([\w+-]*)([^\n`]*)\n(.*?)(?:```[ \t]*$|\Z)", re.DOTALL | re.MULTILINE
)
_PYTHON = ("", "py", "py3", "python", "python3")
_PATH = re.compile(r"[\w./-]+\.py\b")
_FILE_COMMENT = re.compile(rf"^#+ *(?:[\w-]+: *)?({_PATH.pattern}):? *$", re.MULTILINE)


class _Block(NamedTuple):
    title: str  # the words just before it, which may name its file
    code: str


def programs(
    answer: str, lead: Lead, shown: Sequence[Chunk] = (), protected: Collection[str] = ()
) -> Iterator[str]:
    """The best reading first. `shown` is what the model was asked to fix, if not all of it."""
    files = split_files(lead.source) or {"": lead.source}
    asked: dict[str, list[Chunk]] = {path: [] for path in files}
    for chunk in shown:
        path, first = locate(lead.source, chunk.first)
        asked[path or ""].append(chunk._replace(first=first, last=first + len(chunk.lines) - 1))
    pieces = [
        (path, code)
        for path, code in dict.fromkeys(_by_file(_blocks(answer), files, asked))
        if path not in protected and token_distance(files[path], code)
    ]
    is_script = any(case.kind == "stdin" for case in lead.cases)

    def joined(changed: Mapping[str, str]) -> str:
        return join_files({**files, **changed}) if is_project(lead.source) else changed[""]

    if len(pieces) > 1:
        together = dict(files)
        for path, code in pieces:
            chunks = asked[path] if together[path] == files[path] else []
            together[path] = [*_readings(code, together[path], chunks, is_script), files[path]][0]
        yield joined(together)
        yield joined({path: _as_file(code, files[path]) for path, code in pieces})
    for path, code in pieces[:MOST_BLOCKS]:
        for text in _readings(code, files[path], asked[path], is_script):
            yield joined({path: text})


def _blocks(answer: str) -> list[_Block]:
    """Each piece that may be the fix: an answer can also quote the fault, or show an output."""
    answer = answer.replace("\r\n", "\n")
    blocks, end = [], 0
    for found in _FENCED.finditer(answer):
        title = answer[end : found.start()].rstrip().rpartition("\n")[2] + found[2]
        end = found.end()
        if found[1].lower() in _PYTHON and found[3].strip():
            blocks.append(_Block(title, reindent(found[3], "")))
    return blocks or [_Block("", code) for code in _without_prose(answer.replace("```", ""))]


def _without_prose(answer: str) -> list[str]:
    lines = answer.strip("\n").split("\n")
    cuts = range(min(len(lines), MOST_PROSE_LINES))
    for above, below in sorted(((a, b) for a in cuts for b in cuts), key=sum):
        text = reindent("\n".join(lines[above : len(lines) - below]), "").strip("\n")
        tree = parse(text) if len(row_tokens(text)) > 1 else None
        if tree and tree.body:
            return [text]
    return []


def _by_file(
    blocks: Sequence[_Block], files: Mapping[str, str], asked: Mapping[str, Sequence[Chunk]]
) -> Iterator[tuple[str, str]]:
    """A patch adds no file, so code for a new one is passed over."""

    def named(name: str) -> list[str]:
        alike = [p for p in files if f"/{p}".endswith(f"/{name}") or name.endswith(f"/{p}")]
        return [name] if name in files else alike

    def likeliest(code: str, paths: Collection[str]) -> str:
        defined, ruler = set(DEFINED.findall(code)), Ruler(code)
        return min(
            paths,
            key=lambda path: (
                -len(defined.intersection(DEFINED.findall(files[path]))),
                not asked[path],
                ruler.distance(files[path]) - len(ruler.spell(files[path])),
            ),
        )

    for title, text in blocks:
        first, *rest = [text] if "" in files else _FILE_COMMENT.split(text)
        in_title = [path for name in _PATH.findall(title) for path in named(name)]
        marked = zip(map(named, rest[::2]), rest[1::2], strict=True)
        for paths, code in [(in_title or list(files), first), *marked]:
            if paths and code.strip():
                yield likeliest(code, paths), code.strip("\n")


def _readings(block: str, text: str, shown: Sequence[Chunk], is_script: bool) -> list[str]:
    """What the file `text` may have become."""
    found: list[str | None] = []
    ruler = Ruler(block)
    for chunk in shown:
        if not chunk.name and ruler.distance(chunk.text(text)) <= ruler.distance(text):
            found.append(splice(text, [(chunk, block)]))
    if parse(block):
        for code in [block] if is_script else [_without_usage(block, text), block]:
            if _leaves_out(code, text):
                found.append(merge_definitions(code, text, shown))
            found.append(_as_file(code, text))
    if (lines := replace_lines(block, text, shown)) and (
        syntax_error(text) or not syntax_error(lines)
    ):
        found.append(lines)
    return sorted(dict.fromkeys(filter(None, found)), key=lambda each: is_fragment(each, text))


def _as_file(code: str, original: str) -> str:
    opening = header(original)
    return f"{code}\n" if code.startswith(opening) else f"{opening}{code}\n"


def _leaves_out(block: str, original: str) -> bool:
    """Whether it lacks some of the original's definitions, imports or main code."""
    tree, before = parse(block), parse(original)
    if tree is None or before is None:
        return False
    lacks_main = _has_main_code(before) and not _has_main_code(tree)
    return lacks_main or not _parts(before) <= _parts(tree) or "..." in block


def _parts(scope: ast.Module | ast.ClassDef, prefix: str = "") -> set[str]:
    found = {ast.unparse(node) for node in scope.body if _is_import(node)}
    for node in scope.body:
        if isinstance(node, Definition):
            found.add(prefix + node.name)
        if isinstance(node, ast.ClassDef):
            found |= _parts(node, f"{node.name}.")
    return found


def _without_usage(block: str, original: str) -> str:
    """Drops the example calls that follow the last definition, unless they are the student's."""
    tree = parse(block)
    body = tree.body if tree else []
    last = max((i for i, node in enumerate(body) if isinstance(node, Definition)), default=None)
    if last is None:
        return block
    needed = {
        name.id for node in body if isinstance(node, Definition) for name in _free_names(node)
    }
    theirs = {line.strip() for line in original.split("\n")}
    lines = block.split("\n")
    kept = lines[: body[last].end_lineno]
    for node in body[last + 1 :]:
        text = lines[node.lineno - 1 : node.end_lineno]
        sets = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and _is_stored(n)}
        if _is_import(node) or sets & needed or all(line.strip() in theirs for line in text):
            kept += text
    return "\n".join(kept)


def without_input_prompts(source: str) -> str:
    """`input("Enter n: ")` as `input()`: the tests would count the prompt as output."""
    tokens = tokenize(source)
    for at in range(len(tokens) - 4, -1, -1):
        name, opening, prompt, closing = tokens[at : at + 4]
        if (name.text, opening.text, prompt.kind, closing.text) == ("input", "(", "string", ")"):
            source = source[: opening.end] + source[closing.start :]
    return source


def _free_names(definition: ast.AST) -> list[ast.Name]:
    nodes = list(ast.walk(definition))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if _is_stored(name)}
    own -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return [name for name in names if name.id not in own]


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _has_main_code(tree: ast.Module) -> bool:
    return not all(isinstance(node, Definition) or _is_import(node) for node in tree.body)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)
