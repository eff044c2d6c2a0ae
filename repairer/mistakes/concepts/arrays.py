"""Mistakes with numpy's arrays and pandas' tables."""

import ast
import re

from repairer.mistakes.changed_nodes import Difference, Part
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.source.edits import combine
from repairer.source.program import called_method

_ALONG_AN_AXIS = frozenset(
    [
        "sum",
        "mean",
        "std",
        "var",
        "min",
        "max",
        "median",
        "argmin",
        "argmax",
        "cumsum",
        "prod",
        "any",
        "all",
        "sort",
        "concatenate",
        "concat",
        "drop",
        "dropna",
        "apply",
        "norm",
        "idxmin",
        "idxmax",
    ]
)
_USES_ARRAYS = re.compile(r"\b(numpy|pandas|np\.|pd\.)")
_KEYWORDS = {
    "sort_values": "ascending=False", "std": "ddof=1", "var": "ddof=1", "to_csv": "index=False",
    "reset_index": "drop=True", "sum": "keepdims=True", "mean": "keepdims=True",
    "merge": "how='left'", "concat": "ignore_index=True",
}  # fmt: skip


def _uses_arrays(site: Site) -> bool:
    return bool(_USES_ARRAYS.search(site.program.source) or _USES_ARRAYS.search(site.test_text))


def _lacks_axis(node: ast.AST) -> bool:
    keywords = getattr(node, "keywords", ())
    return called_method(node) in _ALONG_AN_AXIS and all(k.arg != "axis" for k in keywords)


WRONG_AXIS = MistakeKind(
    "wrong_axis",
    "An operation runs over the whole array, or along the wrong axis",
    question=(
        "Do you want one result for the whole table, one for each row, or one for each column?"
    ),
    change="Along which direction does {it} work, and which does the task ask for?",
    experiment=(
        "After `import numpy`, try `numpy.ones((2, 3)).sum()` and `numpy.ones((2,"
        " 3)).sum(0)`. What is added up?"
    ),
    examples=["import numpy as np\nm = np.mean(a, axis=«1|0»)"],
)


@WRONG_AXIS.fix("import numpy as np\nm = np.mean(a«|, axis=0»)")
def add_axis(node: ast.Call, site: Site) -> Edits:
    if _lacks_axis(node) and _uses_arrays(site):
        yield site.with_argument(node, "axis=0"), 0.8
        yield site.with_argument(node, "axis=1"), 0.9


@WRONG_AXIS.fix("import numpy as np\ndef f(a):\n  m = a.mean(«|axis=0»)\n  s = a.std(«|axis=0»)")
def add_axis_throughout(node: ast.FunctionDef, site: Site) -> Edits:
    found = [n for n in site.program.within(node) if isinstance(n, ast.Call) and _lacks_axis(n)]
    for axis in "01" if len(found) > 1 and _uses_arrays(site) else ():
        edits = [site.with_argument(call, f"axis={axis}") for call in found]
        yield combine(site.program.source, edits), 1


@WRONG_AXIS.recogniser()
def _(old: Part, new: Part, found: Difference) -> Subject:
    if getattr(found.parent, "arg", None) == "axis":
        return True
    return (
        _lacks_axis(old)
        and called_method(new) == called_method(old)
        and not _lacks_axis(new)
        and found.text(old)
    )


ELEMENTWISE_LOGIC = MistakeKind(
    "elementwise_logic",
    "`and`, `or` or `not` is used on arrays, or `&` without brackets",
    question="A comparison of an array gives many truth values. What can `and` do with many?",
    change=(
        "Does {it} need one answer for the whole array, or one for each item? Which operators"
        " give that, and what do they work out first?"
    ),
    experiment="Try `1 < 2 & 4 < 5` and `(1 < 2) & (4 < 5)`. What is worked out first?",
)


@ELEMENTWISE_LOGIC.fix("import numpy\nkeep = (a > 0) «and|&» (a < 9)")
def combine_items(node: ast.BoolOp | ast.UnaryOp | ast.Compare, site: Site) -> Edits:
    program = site.program
    is_blamed = site.fails_within(node) and bool(site.complaints("ambiguous|bitwise_|rand_|ror_"))
    if not (is_blamed or _uses_arrays(site)):
        return
    cost, text = 0.2 if is_blamed else 3.5, program.text(node)
    if isinstance(node, ast.BoolOp):
        joint = " & " if isinstance(node.op, ast.And) else " | "
        yield program.replace(node, joint.join(map(program.atom, node.values))), cost
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield program.replace(node, f"~{program.atom(node.operand)}"), cost
    elif isinstance(node, ast.Compare) and len(node.ops) == 2:
        middle = program.text(node.comparators[0])
        if re.search("[&|]", middle):
            yield program.replace(node, "(" + re.sub(r" *([&|]) *", r") \1 (", text) + ")"), 0.3
        else:  # `low < a < high`
            first = program.source[program.start(node) : program.end(node.comparators[0])]
            second = program.source[program.start(node.comparators[0]) : program.end(node)]
            yield program.replace(node, f"({first}) & ({second})"), cost


WRONG_ARRAY_OPERATION = MistakeKind(
    "wrong_array_operation",
    "An array or a table is multiplied, indexed or summarised in another way than is meant",
    question="What shape, and which labels, does each step give? Is that what you expect?",
    change=(
        "Try {it} on a tiny array. How does what it does by default differ from what the task"
        " needs?"
    ),
)


@WRONG_ARRAY_OPERATION.fix("import numpy\nc = a «*|@» b")
def other_operation(node: ast.BinOp | ast.Attribute | ast.Call, site: Site) -> Edits:
    if isinstance(node, ast.BinOp):
        if isinstance(node.op, ast.Mult | ast.MatMult) and _uses_arrays(site):
            yield (
                site.between(node.left, node.right, "@" if isinstance(node.op, ast.Mult) else "*"),
                2,
            )
    elif isinstance(node, ast.Attribute):
        pairs = {"loc": "iloc", "max": "argmax", "min": "argmin", "mean": "median", "size": "count"}
        other = (pairs | {b: a for a, b in pairs.items()}).get(node.attr)
        if other and _uses_arrays(site):
            yield site.with_attribute(node, other), 1.8
    elif extra := _KEYWORDS.get(called_method(node) or ""):
        is_given = extra.partition("=")[0] in (keyword.arg for keyword in node.keywords)
        if not is_given and _uses_arrays(site):
            yield site.with_argument(node, extra), 2
