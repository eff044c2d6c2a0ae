"""The stated limits on input, each well above what a course brings."""

import ast

from repairer.core.errors import InputError
from repairer.source.parsing import parse, syntax_error

PROGRAM_CHARACTERS = 500_000
PROGRAM_LINES = 10_000
NESTING = 500  # each `elif` is a level, and so is each `+` of a long sum
TEXT_FILE_BYTES = 1_000_000
NOTEBOOK_BYTES = 50_000_000  # mostly pictures
HELPER_MODULES = 100
PROJECT_MODULES = 100  # that the tests reach
PROJECT_FILES = 2_000  # that run with those and are not patched, such as data
PROJECT_BYTES = 20_000_000  # of those files
CLASS_PROGRAMS = 20_000  # in the peers, and again in the history
CLASS_CHARACTERS = 100_000_000
EXPORT_FILES = 200_000
EXPORT_BYTES = 1_000_000_000  # a zip once inflated, and the programs read from any export
UPLOAD_BYTES = 100_000_000  # one student's own zip, and what it inflates to

_PARSER_GAVE_UP = ("too many nested", "too many levels", "too many statically nested")


def check_size(name: str, source: str, *, may_be_blank: bool = False) -> None:
    if "\0" in source:
        raise InputError(f"{name}: is a binary file, not Python source")
    if not source.strip() and not may_be_blank:
        raise InputError(f"{name}: holds no code")
    if len(source) > PROGRAM_CHARACTERS:
        raise InputError(f"{name}: is longer than the limit of {PROGRAM_CHARACTERS:,} characters")
    if source.count("\n") > PROGRAM_LINES:
        raise InputError(f"{name}: is longer than the limit of {PROGRAM_LINES:,} lines")


def check_nesting(name: str, source: str) -> None:
    if error := syntax_error(source):
        if error.lineno is None or error.msg.startswith(_PARSER_GAVE_UP):
            raise InputError(f"{name}: Python cannot read it: {error.msg}")
    elif (tree := parse(source)) is None or _depth(tree) > NESTING:
        raise InputError(f"{name}: is nested more deeply than the limit of {NESTING} levels")


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth
