"""Reads pytest and unittest files by their syntax alone."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from repairer.core.suite import Case, is_hidden
from repairer.suites.lifting import Bindings, Lifted, is_literal, lift_body

Function = ast.FunctionDef | ast.AsyncFunctionDef

# Conditions, and whether an `xfail` is strict, are for the runner to weigh.
_NEVER_COUNTED = frozenset({"skip", "expectedFailure", "leaderboard"})
_LABELS = frozenset({"hidden", "weight", "number", "visibility", "hide_errors", "tags"})
_HARMLESS_IMPORTS = frozenset({"pytest", "unittest", "gradescope_utils", "__future__", "typing"})
_SET_UP = ("setup", "teardown", "pytest_", "load_tests")
_PLAIN_BASES = ("TestCase", "IsolatedAsyncioTestCase", "object")
_MAKES_TESTS = re.compile(
    r"(?<!monkeypatch\.)\bsetattr\(|\bload_tests\b|globals\(\)\[|metaclass|\bparameterized\b|\bddt\b"
    r"|^\s*(?:test|Test)\w* *= *(?:\w+[.(]|lambda)|^from .* import .*\b(?:test_|Test(?!Case))",
    re.MULTILINE,
)
_HIDING_MARK = re.compile(r"""visibility\(["'](?!visible)|hide_errors\(|mark\.hidden""")
_MOST_PARAMETERS = 5000


@dataclass
class TestFile:
    __test__ = False

    path: str
    text: str
    tree: ast.Module
    lines: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.lines = self.text.split("\n")

    def source_of(self, function: Function) -> str:
        first = min(node.lineno for node in (function, *function.decorator_list))
        lines = self.lines[first - 1 : function.end_lineno]
        return "\n".join(line[function.col_offset :] for line in lines)

    def tests(self) -> Iterator[tuple[ast.ClassDef | None, Function]]:
        """A later definition of a name replaces the earlier one, as it does when the file runs."""
        for node in _definitions(self.tree.body):
            if not isinstance(node, ast.ClassDef):
                if node.name.startswith("test") and "fixture" not in _decorators(node):
                    yield None, node
            elif node.name.startswith("Test") or is_test_case(node):
                for method in _definitions(node.body):
                    if isinstance(method, Function) and method.name.startswith("test"):
                        yield node, method


def is_test_case(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).endswith("TestCase") for base in node.bases)


def read_cases(file: TestFile, module: str, may_lift: bool) -> list[Case]:
    if _hides_its_tests(file):
        hidden = is_hidden(file.path) or bool(_HIDING_MARK.search(file.text))
        return [Case(file.path, "native", file.path, hidden=hidden)]
    bindings = _bindings(file.tree, module) if may_lift else None
    cases: list[Case] = []
    for owner, function in file.tests():
        marks = {**(_decorators(owner) if owner else {}), **_decorators(function)}
        if not _NEVER_COUNTED.isdisjoint(marks):
            continue
        test_id = "::".join([file.path, *([owner.name] if owner else []), function.name])
        hidden = is_hidden(file.path) or _is_marked_hidden(marks)
        name = test_id.partition("::")[2]
        native = Case(name, "native", test_id, hidden=hidden, text=file.source_of(function))
        lifted = _lift(owner, function, bindings) if bindings else None
        if not lifted:
            cases.append(native)
        for number, (call, expected, check) in enumerate(lifted or (), 1):
            case = Case(name, "call", call, expected, hidden, test_id=test_id, check=check)
            cases.append(replace(case, name=f"{name}[{number}]") if len(lifted or ()) > 1 else case)
    return cases


def _hides_its_tests(file: TestFile) -> bool:
    """Whether running it may give tests that its syntax does not show, by inheritance for one."""
    listed = {function for _, function in file.tests()}
    written = {
        node
        for node in ast.walk(file.tree)
        if isinstance(node, Function) and node.name.startswith("test")
        if "fixture" not in _decorators(node)
    }
    names = {function.name for function in listed}
    inherits = any(
        ast.unparse(base).rpartition(".")[2] not in _PLAIN_BASES
        for node in file.tree.body
        if isinstance(node, ast.ClassDef)
        and "Test" in ast.unparse(ast.Tuple(node.bases)) + node.name
        for base in node.bases
    )
    unlisted = any(function.name not in names for function in written)
    return not listed or inherits or unlisted or bool(_MAKES_TESTS.search(file.text))


def _definitions(body: list[ast.stmt]) -> list[ast.ClassDef | Function]:
    named = {node.name: node for node in body if isinstance(node, ast.ClassDef | Function)}
    return list(named.values())


def _decorators(node: ast.ClassDef | Function) -> dict[str, ast.expr]:
    return {_last_name(decorator): decorator for decorator in node.decorator_list}


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def _is_marked_hidden(marks: dict[str, ast.expr]) -> bool:
    if "visibility" in marks and "'visible'" not in ast.unparse(marks["visibility"]):
        return True
    return "hidden" in marks or "hide_errors" in marks


def _bindings(tree: ast.Module, module: str) -> Bindings | None:
    """None if the file does anything as it loads that could change what a call gives."""
    modules: set[str] = set()
    functions: dict[str, str] = {}
    for node in tree.body:
        if isinstance(node, ast.Import):
            modules |= {name.asname or name.name for name in node.names if name.name == module}
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                functions.pop(name.asname or name.name, None)
                if node.module == module:
                    functions[name.asname or name.name] = name.name
                elif f"{node.module}.{name.name}" == module:
                    modules.add(name.asname or name.name)
        elif not is_inert(node):
            return None
    own = {node.name for node in _definitions(tree.body)}
    star = functions.pop("*", None) is not None and _only_harmless_neighbours(tree, module)
    functions = {local: name for local, name in functions.items() if local not in own}
    return Bindings(frozenset(modules), functions, star)


def _only_harmless_neighbours(tree: ast.Module, module: str) -> bool:
    """Whether every bare name that a test calls must have come from `import *`."""
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module != module:
            if (node.module or "").partition(".")[0] not in _HARMLESS_IMPORTS:
                return False
        elif isinstance(node, ast.ClassDef | Function) and "test" not in node.name.lower():
            return False
    return True


def is_inert(node: ast.stmt) -> bool:
    match node:
        case (
            ast.Expr(ast.Constant()) | ast.Pass() | ast.ClassDef() | ast.Import() | ast.ImportFrom()
        ):
            return True
        case ast.FunctionDef():
            automatic = any("autouse" in ast.unparse(mark) for mark in node.decorator_list)
            return not automatic and not node.name.lower().startswith(_SET_UP)
        case ast.Assign(targets=[ast.Name()], value=value):
            return is_literal(value)
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
        case ast.Expr(ast.Call(func=function)):
            return ast.unparse(function).startswith("sys.path.")
    return False


def _lift(
    owner: ast.ClassDef | None, function: Function, bindings: Bindings
) -> list[Lifted] | None:
    if isinstance(function, ast.AsyncFunctionDef) or (owner and not _is_plain_class(owner)):
        return None
    tables = []
    for decorator in function.decorator_list:
        if _last_name(decorator) not in _LABELS:
            table = _parameters(decorator)
            if table is None:
                return None
            tables.append(table)
    wanted = {argument.arg for argument in function.args.args} - {"self"}
    lifted: list[Lifted] = []
    for rows in itertools.product(*tables):
        known = {name: value for row in rows for name, value in row.items()}
        found = lift_body(function.body, bindings, known) if wanted == known.keys() else None
        if found is None or len(lifted) > _MOST_PARAMETERS:
            return None
        lifted += found
    return lifted


def _is_plain_class(node: ast.ClassDef) -> bool:
    bases = {ast.unparse(base) for base in node.bases}
    if node.decorator_list or not bases <= {"unittest.TestCase", "TestCase", "object"}:
        return False
    return all(
        isinstance(member, ast.Expr)
        or (isinstance(member, ast.FunctionDef) and member.name.startswith("test"))
        for member in node.body
    )


def _parameters(decorator: ast.expr) -> list[dict[str, ast.expr]] | None:
    """The rows of a `parametrize` whose names and values are all literals."""
    match decorator:
        case ast.Call(
            ast.Attribute(attr="parametrize"), [names, ast.List(rows) | ast.Tuple(rows)], keywords
        ) if all(map(is_literal, [names, *rows])) and all(k.arg == "ids" for k in keywords):
            given = ast.literal_eval(names)
        case _:
            return None
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",") if name.strip()]
        if len(given) == 1:
            return [{given[0]: row} for row in rows]
    values = [row.elts for row in rows if isinstance(row, ast.Tuple | ast.List)]
    if len(values) != len(rows) or any(len(row) != len(given) for row in values):
        return None
    return [dict(zip(given, row, strict=True)) for row in values]
