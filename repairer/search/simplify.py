"""Simpler forms of what a patch wrote. If one of them passes too, the patch was padded.

Distance rewards keeping the student's tokens, so a search left alone learns to bend them into
something harmless, such as `int(x)` around an integer, where it should delete them.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from repairer.analysis import names
from repairer.source.alignment import written_lines
from repairer.source.deletion import without
from repairer.source.edits import combine
from repairer.source.program import Program, called_name, is_docstring, read
from repairer.source.tokens import row_words, split_comment

_CONVERSIONS = ("int", "float", "str", "list", "tuple", "abs", "sorted", "set", "bool", "enumerate")
_MAY_BE_PADDED = (
    ast.Call,
    ast.BoolOp,
    ast.Compare,
    ast.IfExp,
    ast.Subscript,
    ast.BinOp,
    ast.Constant,
)
_TRAILING_BLANK = re.compile(r"(?<=[^\s'\"]) +(?=['\"]$)")
_Block = ast.If | ast.For | ast.While
_BOUNDARY_SLIPS = ({"<", "<="}, {">", ">="})


def squeezed(line: str) -> str:
    return "".join(split_comment(line)[0].split())


def first_line(program: Program, statement: ast.stmt) -> str:
    return squeezed(program.lines[statement.lineno - 1])


def written(program: Program, start: Program | None) -> list[ast.stmt]:
    """The statements whose first line the patch wrote, moved or altered."""
    lines = written_lines(start.source if start else "", program.source)
    return [statement for statement in program.statements if statement.lineno in lines]


def removable(statements: list[ast.stmt]) -> list[ast.stmt]:
    kinds = (ast.Assign, ast.AugAssign, ast.Expr, ast.For, ast.While)
    return [s for s in statements if isinstance(s, kinds) and not is_docstring(s)]


def plainer_expressions(program: Program, statements: list[ast.stmt], start: str) -> Iterator[str]:
    """Without a conversion, method, option, index or condition that `start`, squeezed, lacks."""
    for statement in statements:
        headers = (
            child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)
        )
        for node in (node for header in headers for node in program.within(header)):
            if not isinstance(node, _MAY_BE_PADDED):
                continue
            if squeezed(program.text(node)) not in start:
                for text in _plainer(program, node, start):
                    yield program.replace(node, text).apply(program.source)


def _plainer(program: Program, node: ast.expr, start: str) -> Iterator[str]:
    if isinstance(node, ast.Call):
        yield from _plainer_calls(program, node, start)
    elif isinstance(node, ast.BoolOp):
        yield from _fewer_operands(program, node, start)
    elif isinstance(node, ast.Compare):
        yield from _plainer_comparisons(program, node, start)
    elif isinstance(node, ast.IfExp):
        condition = f"if{squeezed(program.text(node.test))}else"
        if _without_signs(condition) not in _without_signs(start):
            yield from map(program.text, (node.body, node.orelse))
    elif isinstance(node, ast.Subscript):
        is_fixed = not names.uses(program.within(node.slice))
        is_range = isinstance(node.slice, ast.Slice) and program.text(node.slice) != ":"
        if is_range or (is_fixed and isinstance(node.value, ast.Subscript)):
            yield program.text(node.value)
    elif isinstance(node, ast.BinOp):
        is_offset = isinstance(node.op, ast.Add | ast.Sub) and program.text(node.right).isdigit()
        if is_offset:
            yield program.text(node.left)
    elif isinstance(node, ast.Constant) and _TRAILING_BLANK.search(text := program.text(node)):
        yield _TRAILING_BLANK.sub("", text)


def _fewer_operands(program: Program, node: ast.BoolOp, start: str) -> Iterator[str]:
    """Less one that the patch added, or less an `xs == []` that it put `not xs` beside."""
    joint = " and " if isinstance(node.op, ast.And) else " or "
    parts = [program.atom(v) if isinstance(v, ast.BoolOp) else program.text(v) for v in node.values]
    for index, part in enumerate(map(squeezed, parts)):
        if part not in start or "not" + part.partition("==")[0] in map(squeezed, parts):
            yield joint.join(parts[:index] + parts[index + 1 :])


def _plainer_comparisons(program: Program, node: ast.Compare, start: str) -> Iterator[str]:
    left, right = node.left, node.comparators[0]
    if len(node.ops) > 1:
        yield program.source[program.start(right) : program.end(node)]
        yield program.source[program.start(node) : program.end(node.comparators[-2])]
    elif isinstance(node.ops[0], ast.Eq) and isinstance(left, ast.Constant):
        is_theirs = f"=={squeezed(program.text(right))}" in start
        if not (is_theirs or isinstance(right, ast.Constant)):
            yield f"{program.text(right)} == {program.text(left)}"


def _without_signs(code: str) -> str:
    """A condition is still the student's when only its comparison has been corrected."""
    return re.sub(r"[<>!=]", "", code)


def _plainer_calls(program: Program, node: ast.Call, start: str) -> Iterator[str]:
    if called_name(node) in _CONVERSIONS and len(node.args) == 1:
        reads_number = called_name(node) != "str" and called_name(node.args[0]) == "input"
        if not (node.keywords or reads_number):
            yield program.atom(node.args[0])
        return
    if called_name(node) == "round" and node.args:
        yield program.atom(node.args[0])
    if called_name(node) in ("min", "max") and len(node.args) == 2:
        varying = [argument for argument in node.args if not isinstance(argument, ast.Constant)]
        yield from map(program.atom, varying if len(varying) == 1 else ())
    if isinstance(node.func, ast.Attribute) and not (node.args or node.keywords):
        yield program.text(node.func.value)
    for option in node.keywords if node.args else ():
        if squeezed(program.text(option)) not in start:
            before = program.source[program.start(node) : program.start(option)].rstrip(", ")
            yield before + program.source[program.end(option) : program.end(node)]


def without_aliases(program: Program, statements: list[ast.stmt]) -> Iterator[str]:
    """With one variable where the patch has two for the same value."""
    for copy in statements:
        if not (isinstance(copy, ast.Assign) and isinstance(copy.value, ast.Name)):
            continue
        name, target = copy.value.id, program.text(copy.targets[0])
        block, index = program.places.get(copy, (None, 0))
        first = block.statements[index - 1] if block and index else None
        stored = isinstance(first, ast.Assign) and program.text(first.targets[0]) == name
        nodes = names.own_nodes(program, program.scope_of(copy))
        others = [node for node in nodes if program.parent.get(node) is not copy]
        if stored and names.uses(program.nodes).count(name) == 1:
            merged = names.rename(program, program.within(first or copy)[:2], {name: target})
            yield combine(program.source, [merged, program.restate(copy, "")]).apply(program.source)
        elif target.isidentifier() and target not in names.variables(others) and block:
            renamed = read(names.rename(program, nodes, {target: name}).apply(program.source))
            if renamed:
                yield without(renamed, [renamed.statements[program.statements.index(copy)]])


def stilled(program: Program, start: Program | None) -> list[ast.stmt]:
    """The assignments to variables that the student went on to change, and the patch does not."""

    def bindings(one: Program) -> Counter[str]:
        return Counter(name for node in one.nodes for name in names.variables([node]))

    before, after = bindings(start or program), bindings(program)
    once = {name for name, count in after.items() if count == 1 < before[name]}
    assignments = (s for s in program.statements if isinstance(s, ast.Assign))
    return [s for s in assignments if program.text(s.targets[0]) in once]


def without_shadowing(program: Program, statements: list[ast.stmt]) -> Iterator[str]:
    """With a name of its own for a loop's variable, where a loop around it has the same."""
    for inner in (s for s in program.statements if isinstance(s, ast.For)):
        for outer in (up for up in program.ancestors(inner) if isinstance(up, ast.For)):
            name = program.text(inner.target)
            is_new = inner in statements or outer in statements
            if is_new and name.isidentifier() and name == program.text(outer.target) != "_":
                yield program.replace(outer.target, "_").apply(program.source)
                fresh = names.fresh_name("j", names.variables(program.nodes))
                nodes = [n for part in (inner.target, *inner.body) for n in program.within(part)]
                yield names.rename(program, nodes, {name: fresh}).apply(program.source)


def without_idle_bodies(program: Program, statements: list[ast.stmt]) -> Iterator[str]:
    """With `pass` for a statement that is all there is in its branch."""
    for statement in statements:
        is_step = isinstance(statement, ast.Assign | ast.AugAssign)
        parent = program.parent[statement]
        if is_step and isinstance(parent, ast.If) and parent.body == [statement] and parent.orelse:
            yield program.restate(statement, "pass").apply(program.source)


def plainer_answers(program: Program, statements: list[ast.stmt]) -> Iterator[str]:
    """With `True` or `False` for a call or a comparison that may always come to that."""
    for value in (s.value for s in statements if isinstance(s, ast.Return) and s.value):
        if isinstance(value, ast.Compare) or called_name(value) in program.functions:
            yield from (program.replace(value, t).apply(program.source) for t in ("False", "True"))


def plainer_blocks(
    program: Program, statements: list[ast.stmt], start: Program | None
) -> Iterator[str]:
    """Without a branch or a loop that stands where the student had nothing like it."""
    for statement in statements:
        if isinstance(statement, _Block) and not (start and _is_theirs(program, statement, start)):
            yield without(program, statement.body)
            if statement in program.places:
                yield program.restate(statement, program.code(statement.body)).apply(program.source)


def _is_theirs(program: Program, block: _Block, start: Program) -> bool:
    """A branch is known by its condition, and a loop by its header or its first line."""
    kin = (s for s in start.statements if isinstance(s, _Block) and type(s) is type(block))
    for own in kin:
        if _loops_around(start, own) != _loops_around(program, block):
            continue
        if isinstance(block, ast.If) and isinstance(own, ast.If):
            if _is_corrected(start.text(own.test), program.text(block.test), start):
                return True
        elif any(
            first_line(start, a) == first_line(program, b)
            for a, b in ((own, block), (own.body[0], block.body[0]))
        ):
            return True
    return False


def _loops_around(program: Program, block: _Block) -> list[type[ast.AST]]:
    return [type(up) for up in program.ancestors(block) if not isinstance(up, ast.If)]


def _is_corrected(own: str, test: str, start: Program) -> bool:
    """The same condition but for a boundary, a misspelt name, or a guard beside it."""
    before, after = (list(row_words(text)) for text in (own, test))
    known = {*names.variables(start.nodes), *names.definitions(start.nodes), *names.RESERVED}

    def is_kept(old: str, new: str) -> bool:
        return (
            old == new or {old, new} in _BOUNDARY_SLIPS or (old.isidentifier() and old not in known)
        )

    size = len(before)
    ends = ((after[:size], after[size : size + 1]), (after[-size:], after[-size - 1 : -size]))
    return any(
        len(end) == size and joint in ([], ["and"], ["or"]) and all(map(is_kept, before, end))
        for end, joint in ends
    )
