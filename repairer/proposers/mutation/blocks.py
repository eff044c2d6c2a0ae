"""Mistakes in the shape of the code: indentation, order and branches."""

import ast

from repairer.proposers.mutation.site import Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.edits import Edit, combine
from repairer.source.program import Block, Program, called_name, indented, is_docstring
from repairer.source.tokens import indentation


def _head_of_chain(program: Program, node: ast.AST) -> ast.AST:
    """The `if` to which an `elif` belongs."""
    while program.is_elif(node):
        node = program.parent[node]
    return node


def _enclosing(program: Program, block: Block) -> tuple[Block, int] | None:
    owner = _head_of_chain(program, block.owner)
    if isinstance(owner, ast.If | ast.For | ast.While | ast.With):
        return program.places.get(owner)
    return None


def _else_line(program: Program, node: ast.If | ast.For | ast.While) -> int:
    """The line of the `else` or `elif` that follows the body."""
    after_body = (node.body[-1].end_lineno or node.lineno) + 1
    lines = range(after_body, node.orelse[0].lineno + 1)
    return next((n for n in lines if program.lines[n - 1].lstrip().startswith("el")), after_body)


@operator(ast.stmt, before="print('debug')\nprint(x)\n", after="print(x)\n")
def needless_statement(node: ast.stmt, site: Site) -> Changes:
    program = site.program
    if is_docstring(node) or isinstance(node, ast.FunctionDef | ast.Pass):
        return
    printing = isinstance(node, ast.Expr) and called_name(node.value) == "print"
    surprise = 1.5 if printing and site.is_script else 2.8
    if node not in program.places:
        return
    block, index = program.places[node]
    if len(block.statements) > 1:
        yield program.splice(block, index, index + 1, ""), surprise
    if len(block.statements) > 2 and index + 1 < len(block.statements):
        yield program.splice(block, index, index + 2, ""), surprise + 1.5


@operator(
    ast.If,
    before="if a:\n    x = 1\nelse:\n    x = 2\n",
    after="if a:\n    x = 1\n",
)
def needless_branch(node: ast.If, site: Site) -> Changes:
    program = site.program
    start, end = program.extent([node])
    if node.orelse:
        rest = program.line_start(_else_line(program, node))
        yield Edit(rest, end, ""), 2.5
        if program.is_elif(node):
            yield Edit(start, rest, ""), 3
        elif program.is_elif(node.orelse[0]):
            yield Edit(program.start(node), program.start(node.orelse[0]) + 2, ""), 3
    if node in program.places:
        yield program.restate(node, program.code(node.body)), 3
        if node.orelse and not program.is_elif(node.orelse[0]):
            yield program.restate(node, program.code(node.orelse)), 3


@operator(ast.If, before="if a: x = 1\nif b: x = 2", after="if a: x = 1\nelif b: x = 2")
def wrong_branch_keyword(node: ast.If, site: Site) -> Changes:
    program, start = site.program, site.program.start(node)
    colon = program.source.find(":", program.end(node.test))
    block, index = program.places.get(node, (None, 0))
    follows_if = block is not None and index > 0 and isinstance(block.statements[index - 1], ast.If)
    if program.is_elif(node):
        yield Edit(start, start + 4, "if"), 2.5
    elif follows_if:
        yield Edit(start, start + 2, "elif"), 2
    if not node.orelse:
        if follows_if or program.is_elif(node):
            yield Edit(start, colon, "else"), 2.5
        if not program.is_elif(node):
            yield Edit(start, start + 2, "while"), 3.5


@operator(
    ast.If,
    before="if a:\n    x = 1\nelif b:\n    x = 2\n",
    after="if b:\n    x = 2\nelif a:\n    x = 1\n",
)
def branches_out_of_order(node: ast.If, site: Site) -> Changes:
    """A special case comes after a general one that takes it first."""
    program, chain = site.program, [node]
    while chain[-1].orelse and isinstance(branch := chain[-1].orelse[0], ast.If):
        if not program.is_elif(branch):
            break
        chain.append(branch)
    spans = [
        (program.source.index("if", program.start(b)), program.end(b.body[-1])) for b in chain[:8]
    ]
    texts = [program.source[start:end] for start, end in spans]
    for moved in range(1, len(spans)):
        order = [texts[moved], *texts[:moved], *texts[moved + 1 :]]
        edits = [Edit(*span, text) for span, text in zip(spans, order, strict=True)]
        yield combine(program.source, edits), 2


@operator(
    ast.If,
    before="if a:\n    print(1)\nprint(2)\n",
    after="if a:\n    print(1)\nelse:\n    print(2)\n",
)
def missing_else(node: ast.If, site: Site) -> Changes:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block and not isinstance(node.body[-1], ast.Return | ast.Break | ast.Continue):
        for stop in sorted({index + 2, len(block.statements)}):
            if moved := block.statements[index + 1 : stop]:
                clause = f"else:\n{indented(program.code(moved), program.step)}"
                yield program.splice(block, index + 1, stop, clause), 2.2


@operator(ast.While, before="while a: x = 1", after="if a: x = 1")
def loop_for_branch(node: ast.While, site: Site) -> Changes:
    start = site.program.start(node)
    yield Edit(start, start + 5, "if"), 2 if site.timed_out else 3.5


@operator(
    ast.stmt,
    before="for x in xs:\n    t += x\n    print(t)\n",
    after="for x in xs:\n    t += x\nprint(t)\n",
)
def indented_too_far(node: ast.stmt, site: Site) -> Changes:
    """This statement, and those after it, belong after the enclosing loop or branch."""
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None or index == 0:
        return
    moved = block.statements[index:]
    removal = program.splice(block, index, len(block.statements), "")
    surprise = 0.8 if isinstance(moved[-1], ast.Return) and len(moved) == 1 else 1.8
    while outer := _enclosing(program, block):
        block, position = outer
        insertion = program.insert(block, position + 1, program.code(moved))
        yield combine(program.source, [removal, insertion]), surprise
        surprise += 0.7


@operator(
    ast.For,
    ast.While,
    ast.If,
    before="for x in xs:\n    t += x\nprint(t)\n",
    after="for x in xs:\n    t += x\n    print(t)\n",
)
def not_indented_enough(node: ast.For | ast.While | ast.If, site: Site) -> Changes:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None:
        return
    inside = set(program.within(node))
    endings = [
        inner
        for inner in program.blocks
        if inner.owner in inside and inner.statements[-1].end_lineno == node.end_lineno
    ]
    for stop in range(index + 2, min(index + 6, len(block.statements) + 1)):
        moved = block.statements[index + 1 : stop]
        for inner in endings:
            text = indented(program.code(moved), inner.indent) + "\n"
            yield Edit(*program.extent(moved), text), 1.5 if site.timed_out else 2.8


@operator(
    ast.If,
    before="for x in xs:\n    if x:\n        return 1\n    else:\n        return 0\n",
    after="for x in xs:\n    if x:\n        return 1\nreturn 0\n",
)
def gave_up_inside_loop(node: ast.If, site: Site) -> Changes:
    """The `else` settles the answer on the first item, where it should wait for the last."""
    program = site.program
    if not node.orelse:
        return
    loop = next((up for up in program.ancestors(node) if isinstance(up, ast.For | ast.While)), None)
    if loop is None or loop not in program.places:
        return
    block, index = program.places[loop]
    branch = node.orelse[0]
    last = branch.body if isinstance(branch, ast.If) and program.is_elif(branch) else node.orelse
    if last is not node.orelse and getattr(branch, "orelse", None):
        return
    start, end = program.line_start(_else_line(program, node)), program.extent([node])[1]
    after = program.insert(block, index + 1, program.code(last))
    yield combine(program.source, [Edit(start, end, ""), after]), 1
    if node.end_lineno == loop.end_lineno and not loop.orelse:
        clause = f"else:\n{indented(program.code(last), program.step)}"
        yield Edit(start, end, indented(clause, block.indent) + "\n"), 1.2


@operator(
    ast.For,
    before="for x in xs:\n    if x:\n        y = 1\nelse:\n    y = 2\n",
    after="for x in xs:\n    if x:\n        y = 1\n    else:\n        y = 2\n",
)
def else_on_the_loop(node: ast.For, site: Site) -> Changes:
    if node.orelse and isinstance(node.body[-1], ast.If):
        program = site.program
        start, end = program.line_start(_else_line(program, node)), program.extent([node])[1]
        clause = f"else:\n{indented(program.code(node.orelse), program.step)}"
        margin = indentation(program.lines[node.body[-1].lineno - 1])
        yield Edit(start, end, indented(clause, margin) + "\n"), 2


@operator(
    ast.Assign,
    ast.AugAssign,
    ast.Expr,
    ast.If,
    before="for x in xs:\n    t = 0\n    t += x\n",
    after="t = 0\nfor x in xs:\n    t += x\n",
)
def misplaced_statement(node: ast.stmt, site: Site) -> Changes:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None or len(block.statements) == 1 or is_docstring(node):
        return
    targets = [(block, index + 2, 3.0), (block, index - 1, 3.0), (block, 0, 3.3)]
    if outer := _enclosing(program, block):
        targets += [(outer[0], outer[1], 2 if index == 0 else 3.5), (outer[0], outer[1] + 1, 3.5)]
    if isinstance(node, ast.Assign):
        loops = [s for s in block.statements[index + 1 :] if isinstance(s, ast.For | ast.While)]
        if loops and loops[0].body[0] in program.places:
            targets.append((program.places[loops[0].body[0]][0], 0, 2.5))
    removal = program.splice(block, index, index + 1, "")
    for target, position, surprise in targets:
        if 0 <= position <= len(target.statements):
            insertion = program.insert(target, position, program.code([node]))
            yield combine(program.source, [removal, insertion]), surprise


@operator(
    ast.If,
    before="for x in xs:\n    if x:\n        y = x\n",
    after="for x in xs:\n    if x:\n        y = x\n        break\n",
)
def missing_break(node: ast.If, site: Site) -> Changes:
    program = site.program
    in_loop = any(isinstance(up, ast.For | ast.While) for up in program.ancestors(node))
    last = node.body[-1]
    if in_loop and last in program.places and not isinstance(last, ast.Return | ast.Break):
        block, index = program.places[last]
        yield program.insert(block, index + 1, "break"), 2.2


@operator(ast.Break, ast.Continue, ast.Pass, before="while a: break", after="while a: continue")
def wrong_jump(node: ast.stmt, site: Site) -> Changes:
    for jump in ("break", "continue", "pass"):
        yield site.program.replace(node, jump), 2.5


@operator(
    ast.If,
    before="for x in xs:\n    if x:\n        break\n    print(x)\n",
    after="for x in xs:\n    if x:\n        print(x)\n",
)
def jump_for_action(node: ast.If, site: Site) -> Changes:
    """The branch leaves, where it should hold what follows it."""
    program = site.program
    block, index = program.places.get(node, (None, 0))
    jump, rest = node.body[0], block.statements[index + 1 :] if block else []
    if block and rest and not node.orelse and isinstance(jump, ast.Break | ast.Continue):
        removal = program.splice(block, index + 1, len(block.statements), "")
        edit = combine(program.source, [program.restate(jump, program.code(rest)), removal])
        yield edit, 1.2 if isinstance(rest[-1], ast.Return) else 2.5


@operator(
    ast.While,
    before="i = 0\nwhile i < 3:\n    print(i)\n",
    after="i = 0\nwhile i < 3:\n    print(i)\n    i += 1\n",
)
def loop_never_advances(node: ast.While, site: Site) -> Changes:
    program = site.program
    if node.body[-1] not in program.places:
        return
    block, index = program.places[node.body[-1]]
    for inner in program.within(node.test):
        if isinstance(inner, ast.Name) and "int" in site.kinds(inner) and site.is_value(inner):
            for update in ("+= 1", "-= 1", "//= 10", "//= 2"):
                edit = program.insert(block, index + 1, f"{inner.id} {update}")
                yield edit, 1.2 if site.timed_out else 4.5
