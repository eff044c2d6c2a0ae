"""Asking Python whether a text is a program. Compiling it runs none of it."""

import ast
import warnings

FILENAME = "<submission>"


def syntax_error(source: str) -> SyntaxError | None:
    """What `compile` objects to, which is more than the parser does: a stray `return`, say."""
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
