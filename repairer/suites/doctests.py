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
_DOCSTRING = re.compile(r"""(?:def|class) +(\w+)|[rR]?(\"\"\"|''')(?:\\.|.)*?\2""", re.DOTALL)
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
    code = "".join(e.source for blocks in sessions for b in blocks for e in examples(b.text))
    imports = parse("\n".join(re.findall(r"^(?:from|import) [^(\n]*$", code, re.MULTILINE)))
    module = module_name(source, {"": imports}) if imports else source.module or DEFAULT
    cases, files = as_cases(sessions, module)
    data = contents(folder, data_files(folder, code, leave_out=paths))
    return Suite("doctest", cases, module, files + data)


def examples(text: str) -> "list[Example]":
    import doctest

    return doctest.DocTestParser().get_examples(text)


def as_cases(sessions: Sequence[Sequence[Block]], module: str) -> tuple[tuple[Case, ...], Files]:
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
    owner, seen = "module", set[str]()
    for found in _DOCSTRING.finditer(program):
        if found[1]:
            owner = found[1]
        elif ">>> " in found[0] and (literal := parse(found[0])):
            text = ast.get_docstring(literal) or ""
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
