"""Asking Python whether a text is a program. Compiling it runs none of it."""

import ast
import warnings

from repairer.source.project import file_starts, is_project, split_files

FILENAME = "<submission>"


def syntax_error(source: str) -> SyntaxError | None:
    """What `compile` objects to, which is more than the parser does: a stray `return`, say."""
    if not is_project(source):
        return _compile_error(source)
    starts = file_starts(source)
    # Each file is compiled alone, below enough blank lines to keep its lines' numbers.
    texts = ("\n" * source.count("\n", 0, starts[p]) + t for p, t in split_files(source).items())
    return next(filter(None, map(_compile_error, texts)), None)


def _compile_error(source: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, FILENAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested")
    return None


def parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source, FILENAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def unparse(node: ast.AST) -> str:
    """`ast` cannot print a huge integer, nor before 3.12 an odd blank in an f-string's field."""
    try:
        return ast.unparse(node)
    except ValueError:
        return "..."


def dump(node: ast.AST) -> str:
    """A node that cannot be printed is like no other."""
    try:
        return ast.dump(node)
    except ValueError:
        return object.__repr__(node)
