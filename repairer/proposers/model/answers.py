"""Finding the code in what a model really says, and making a whole program of it."""

import ast
import re
from collections.abc import Iterator, Sequence

from repairer.core.suite import Case
from repairer.source.chunks import Chunk, program_chunks, reindent, splice
from repairer.source.parsing import parse
from repairer.source.tokens import row_tokens, tokenize

MOST_BLOCKS = 3
MOST_PROSE_LINES = 12  # at either end of an answer with no fences

_FENCED = re.compile(r"```[ \t]*([\w+-]*)[ \t]*\n(.*?)(?:```[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)
_PYTHON = ("", "py", "py3", "python", "python3")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def code_blocks(answer: str) -> list[str]:
    """Each piece that may be the fix: an answer can also quote the fault, or show an output."""
    answer = answer.replace("\r\n", "\n")
    fenced = [text for language, text in _FENCED.findall(answer) if language.lower() in _PYTHON]
    blocks = [reindent(text, "").strip("\n") for text in fenced if text.strip()]
    return list(dict.fromkeys(blocks))[:MOST_BLOCKS] or _without_prose(answer.replace("```", ""))


def _without_prose(answer: str) -> list[str]:
    lines = answer.strip("\n").split("\n")
    cuts = range(min(len(lines), MOST_PROSE_LINES))
    for above, below in sorted(((a, b) for a in cuts for b in cuts), key=sum):
        text = reindent("\n".join(lines[above : len(lines) - below]), "").strip("\n")
        tree = parse(text) if len(row_tokens(text)) > 1 else None
        if tree and tree.body:
            return [text]
    return []


def whole_programs(block: str, original: str, cases: Sequence[Case]) -> Iterator[str]:
    """Readings of a block that was meant to be the whole program."""
    if parse(block) is None:
        return
    if all(case.kind != "stdin" for case in cases):
        yield from _completed(_without_usage(block, original), original)
    yield from _completed(block, original)


def _completed(block: str, original: str) -> Iterator[str]:
    """A model often returns only the function that it changed."""
    tree, before = parse(block), parse(original)
    if tree and before:
        omits_function = _defined(before) - _defined(tree)
        omits_main = _has_main_code(before) and not _has_main_code(tree)
        if (omits_function or omits_main) and (merged := merge_functions(block, original)):
            yield merged
    yield block + "\n"


def merge_functions(
    block: str, original: str, chunks: Sequence[Chunk] | None = None, shown: Sequence[Chunk] = ()
) -> str | None:
    """The original, with the block's functions in place of its own, and its helpers and imports."""
    tree = parse(block)
    if tree is None or not _defined(tree) or parse(original) is None:
        return None
    known = {chunk.name: chunk for chunk in chunks or program_chunks(original) if chunk.name}
    # A method is shown without its class, and comes back that way.
    known |= {chunk.name.rpartition(".")[2]: chunk for chunk in shown if chunk.name}
    replaced, helpers = {}, []
    for chunk in program_chunks(block):
        text = chunk.text(block)
        if chunk.name in known and not _is_stub(text):
            replaced[known[chunk.name]] = text
        elif chunk.name and chunk.name not in known and "." not in chunk.name:
            helpers.append(text + "\n")
    if not replaced:
        return None
    present = {line.strip() for line in original.split("\n")}
    imports = [text for n in tree.body if _is_import(n) and (text := ast.unparse(n)) not in present]
    return _with_preamble(splice(original, list(replaced.items())), [*imports, *helpers])


def _with_preamble(source: str, additions: Sequence[str]) -> str:
    """After the docstring and the imports, since `from __future__` must stay first."""
    tree = parse(source)
    if not additions or tree is None:
        return source
    line = 0
    for index, node in enumerate(tree.body):
        if not _is_import(node) and (index or ast.get_docstring(tree) is None):
            break
        line = node.end_lineno or line
    lines = source.split("\n")
    return "\n".join([*lines[:line], *additions, *lines[line:]])


def _without_usage(block: str, original: str) -> str:
    """Drops the example calls that follow the last definition, unless they are the student's."""
    tree = parse(block)
    body = tree.body if tree else []
    last = max((i for i, node in enumerate(body) if isinstance(node, _DEFINITIONS)), default=None)
    if last is None:
        return block
    needed = {
        name.id for node in body if isinstance(node, _DEFINITIONS) for name in _free_names(node)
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


def _defined(tree: ast.Module) -> set[str]:
    return {node.name for node in tree.body if isinstance(node, _DEFINITIONS)}


def _has_main_code(tree: ast.Module) -> bool:
    return not all(isinstance(node, _DEFINITIONS) or _is_import(node) for node in tree.body)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_stub(function: str) -> bool:
    """Context is shown as `def f(x): ...`, and a model may echo it."""
    return re.search(r":\s*\.\.\.\s*$", function) is not None
