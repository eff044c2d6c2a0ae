"""Reads doctests, from text files or from a program's docstrings."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite, is_hidden
from repairer.source.parsing import parse
from repairer.suites.files import Source
from repairer.suites.lifting import Bindings, call_text, is_literal
from repairer.suites.module_name import DEFAULT, module_name
from repairer.suites.support import Files, contents, data_files

if TYPE_CHECKING:
    from doctest import Example

SESSIONS_FILE = "doctests.json"  # read by the sandbox's doctest runner

# By pattern and not by syntax, since the program that holds them may not parse.
_DOCSTRING = re.compile(
    r"""^([ \t]*)(?:async +)?(?:def|class) +(\w+)|[rR]?(\"\"\"|''')(?:\\.|.)*?\3""",
    re.DOTALL | re.MULTILINE,
)
_FENCE = re.compile(r"^ *```.*$", re.MULTILINE)
_ANY_FUNCTION = Bindings(frozenset(), {}, star=True)


class Block(NamedTuple):
    """Examples that pass or fail together."""

    test_id: str
    text: str
    hidden: bool


def read_doctests(source: Source) -> Suite | None:
    folder = source.folder
    programs = source.candidates(".py") if source.only else []
    texts = source.candidates(".txt", ".rst", ".md", ".doctest")
    paths = [path for path in (*programs, *texts) if ">>> " in folder.text(path)]
    sessions: list[list[Block]] = []
    for path in paths:
        try:
            sessions += (_docstrings if path in programs else _transcript)(path, folder.text(path))
        except ValueError as error:
            raise InputError(f"{folder.root / path}: {error}") from None
    if not sessions:
        return None
    texts = [block.text for blocks in sessions for block in blocks]
    module, code = imported_module(source, texts), "\n".join(texts)
    cases, files = _as_cases(sessions, module)
    data = contents(folder, data_files(folder, code, leave_out=paths))
    return Suite("doctest", cases, module, files + data)


def examples(text: str) -> "list[Example]":
    import doctest

    return doctest.DocTestParser().get_examples(text)


def imported_module(source: Source, texts: Sequence[str]) -> str:
    """The name under which some examples import the submission, if they do."""
    lines = re.findall(r"^ *>>> ((?:from|import) [^(\n]*)$", "\n".join(texts), re.MULTILINE)
    imports = parse("\n".join(lines))
    return module_name(source, {"": imports}) if imports else source.module or DEFAULT


def docstrings(program: str) -> Iterator[tuple[str, str]]:
    """Those with examples, each with the dotted name of what it follows."""
    owners: list[tuple[int, str]] = []
    for found in _DOCSTRING.finditer(program):
        if found[2]:
            depth = len(found[1].expandtabs())
            owners = [*(owner for owner in owners if owner[0] < depth), (depth, found[2])]
        elif ">>> " in found[0] and (literal := parse(found[0])):
            yield ".".join(name for _, name in owners), ast.get_docstring(literal) or ""


def lift_block(block: Block, module: str, native: Case) -> list[Case]:
    """The calls in a block, each with the name and points of the native case that it replaces."""
    try:
        calls = _lift(block, module)
    except ValueError:  # okpy reads some examples that doctest cannot
        return []
    lifted = replace(native, kind="call", test_id=native.given, text="", check="shown")
    return [
        replace(
            lifted,
            name=f"{native.name}[{number}]" if len(calls) > 1 else native.name,
            given=call.given,
            expected=call.expected,
        )
        for number, call in enumerate(calls, 1)
    ]


def _as_cases(sessions: Sequence[Sequence[Block]], module: str) -> tuple[tuple[Case, ...], Files]:
    """The blocks of one session share their variables, so it is lifted whole or not at all."""
    cases: list[Case] = []
    for blocks in sessions:
        lifted = [_lift(block, module) for block in blocks]
        if all(lifted):
            cases += [case for found in lifted for case in found]
        else:
            cases += [
                Case(test_id.partition("::")[2], "native", test_id, hidden=hidden, text=text)
                for test_id, text, hidden in blocks
            ]
    stored = [[block[:2] for block in blocks] for blocks in sessions]
    return tuple(cases), ((SESSIONS_FILE, json.dumps(stored).encode()),)


def _docstrings(path: str, program: str) -> Iterator[list[Block]]:
    seen = set[str]()
    for dotted, text in docstrings(program):
        owner = dotted.rpartition(".")[2] or "module"
        name = f"{owner}-{len(seen)}" if owner in seen else owner
        seen.add(name)
        if examples(text):
            yield [Block(f"docstrings::{name}", text, hidden=False)]


def _transcript(path: str, text: str) -> Iterator[list[Block]]:
    """A block for each example that shows a result, with the silent ones that lead up to it."""
    blocks, pending = [], ""
    found = examples(_FENCE.sub("", text))
    for example in found:
        code = textwrap.indent(example.source, "... ", lambda _: True)
        pending += ">>>" + code.removeprefix("...") + example.want
        if example.want or example is found[-1]:
            blocks.append(Block(f"{path}::line {example.lineno + 1}", pending, is_hidden(path)))
            pending = ""
    if blocks:
        yield blocks


def _lift(block: Block, module: str) -> list[Case]:
    """Empty unless every example calls one of the program's functions and shows a literal."""
    cases = []
    name = block.test_id.partition("::")[2]
    for example in examples(block.text):
        shown, tree = example.want.removesuffix("\n"), parse(example.source)
        wanted = parse(shown)
        match tree and tree.body, wanted and wanted.body:
            case [ast.ImportFrom(origin, names)], [] if origin == module and not any(
                alias.asname for alias in names
            ):
                continue
            case [ast.Expr(call)], [ast.Expr(literal)] if (
                not example.options
                and (text := call_text(call, _ANY_FUNCTION))
                and is_literal(literal)
                and repr(ast.literal_eval(literal)) == shown != "None"
            ):
                case = Case(name, "call", text, shown, block.hidden, check="shown")
                cases.append(replace(case, test_id=block.test_id))
            case _:
                return []
    if len(cases) == 1:
        return cases
    return [replace(case, name=f"{name}[{number}]") for number, case in enumerate(cases, 1)]
