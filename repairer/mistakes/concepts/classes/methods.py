"""Mistakes in how a class and its methods are declared."""

import ast
import re
from itertools import takewhile

from repairer.analysis import names
from repairer.analysis.classes import class_of, classes, decorators, is_dunder
from repairer.analysis.spelling import misspelling
from repairer.analysis.types import BUILT_IN
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.definition_edits import without_decorator
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import calls
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, called_method, called_name, indented

_SPECIAL = [
    "__init__", "__str__", "__repr__", "__eq__", "__lt__", "__len__", "__add__", "__sub__",
    "__mul__", "__iter__", "__next__", "__getitem__", "__setitem__", "__contains__", "__call__",
    "__hash__", "__enter__", "__exit__", "__post_init__",
]  # fmt: skip
_METHOD_DECORATORS = ("staticmethod", "classmethod", "property")

WRONG_SUPER_CALL = MistakeKind(
    "wrong_super_call",
    "The base class's constructor is not called, or is called in the wrong way",
    question="When a subclass has a constructor of its own, what runs that of its base class?",
    check="Which line was meant to set up the attributes of the base class, and does it run?",
    change=(
        "A subclass's own `__init__` takes the place of its parent's. What does the parent's do"
        " that yours still needs, and how could yours ask for it?"
    ),
)


@WRONG_SUPER_CALL.fix(
    "class A:\n  def __init__(self, n):\n    self.n = n\n"
    "class B(A):\n  def __init__(self, n, k):\n«|    super().__init__(n)\n»    self.k = k\n"
)
def call_it(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    owner = class_of(program, node)
    if node.name != "__init__" or owner is None or calls(node, "__init__"):
        return
    if base := next(filter(None, (c.methods.get("__init__") for c in owner.lineage[1:])), None):
        own, wanted = ([parameter.arg for parameter in f.args.args[1:]] for f in (node, base))
        for passed in (list(takewhile(own.__contains__, wanted)), own[: len(wanted)]):
            cost = 0.4 if site.missing_attributes else 1.5
            yield site.prepend(node, f"super().__init__({', '.join(passed)})"), cost


@WRONG_SUPER_CALL.fix("class B(A):\n  def __init__(self):\n    «super|super()».__init__()")
def mend_the_calls(_: ast.Module, site: Site) -> Edits:
    source = site.program.source
    forms = {
        r"\bself\.super\(\)": "super()",
        r"\bsuper(?=\.)": "super()",
        r"(?<=super\(\)\.__init__\()self\b(, *)?": "",
        r"(?<=super\(\)\.)_?init_?(?=\()": "__init__",
    }
    found = ((match, text) for form, text in forms.items() for match in re.finditer(form, source))
    yield combine(source, [Edit(*match.span(), text) for match, text in found]), 0.2


@WRONG_SUPER_CALL.fix("class B(A):\n  def __init__(self):\n    super(«A, self|»).__init__()")
def start_from_this_class(node: ast.Call, site: Site) -> Edits:
    """`super` is given the base class, and so skips it."""
    if called_name(node) == "super" and node.args:
        around = [up.name for up in site.program.ancestors(node) if isinstance(up, ast.ClassDef)]
        if around and site.program.text(node.args[0]) not in around:
            yield site.program.replace(node, "super()"), 0.5


@WRONG_SUPER_CALL.recogniser()
def _(change: Change) -> Subject:
    steps = [new for _, new in change.pairs()] or change.added[:1]
    return any(isinstance(s, ast.Expr) and called_method(s.value) == "__init__" for s in steps)


WRONG_BASE_CLASS = MistakeKind(
    "wrong_base_class",
    "A class does not inherit from the classes that it should",
    question="Which of your classes is a kind of which other, and so shares its methods?",
    change="A class inherits only from what is named in brackets on its `class` line. From which"
    " class should the one on {line} inherit?",
)


@WRONG_BASE_CLASS.fix("class A: pass\nclass B«|(A)»: pass")
def other_bases(node: ast.ClassDef, site: Site) -> Edits:
    program = site.program
    own = [program.text(base) for base in node.bases]
    earlier = [c.name for c in classes(program).values() if c.node.lineno < node.lineno]
    if node.keywords:
        return
    options = [[*own[:i], *own[i + 1 :]] for i in range(len(own)) if len(own) > 1] + [own[::-1]]
    options += [[name] for name in earlier[-4:] if len(own) < 2]
    if not own and node.name.endswith(("Error", "Exception")):
        options = [["Exception"]]
    start = program.source.index(node.name, program.start(node) + len("class")) + len(node.name)
    end = program.source.index(":", program.end(node.bases[-1]) if own else start)
    for bases in filter(None, options):
        is_blamed = not own and (site.missing_attributes or site.raised("TypeError"))
        yield Edit(start, end, f"({', '.join(bases)})"), 1.2 if is_blamed else 2.5


WRONG_METHOD_KIND = MistakeKind(
    "wrong_method_kind",
    "A property, a static method, a class method and a plain method are confused",
    question="For each method, is it called or only read, and on an object or on the class?",
    change="Is the method at {line} called with brackets or only read, and on an object or on the"
    " class? Which decorator, if any, allows that?",
)


@WRONG_METHOD_KIND.fix("class A:\n«|  @property\n»  def size(self):\n    return 1")
def other_decorator(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    if node not in program.places or not isinstance(program.parent[node], ast.ClassDef):
        return
    present = decorators(node) & {*_METHOD_DECORATORS}
    first = node.args.args[0].arg if node.args.args else ""
    fitting = {"cls": "classmethod", "self": "property"}.get(first, "staticmethod")
    is_blamed = bool(site.complaints(rf"\b{node.name}\(\) (?:missing|takes|got multiple)"))
    is_read = bool(re.search(rf"\.{node.name}\b(?!\()", site.test_text + program.source))
    for name in present:
        removal = without_decorator(program, node, name)
        is_wrong = name != fitting or (name == "property" and site.complaints("not callable"))
        yield removal, 0.8 if is_wrong else 4
        line = program.source[removal.start : removal.end]
        yield removal._replace(text=line.replace(name, fitting)), 0.7 if first != "self" else 4
    if not present and not is_dunder(node.name) and (first != "self" or len(node.args.args) == 1):
        cost = 0.5 if (is_read if first == "self" else is_blamed or first == "cls") else 4
        yield program.insert(*program.places[node], f"@{fitting}"), cost


@WRONG_METHOD_KIND.fix(
    "class A:\n  @property\n  def size(self):\n    return 1\nn = A().size«()|»",
)
def read_without_calling(node: ast.Call, site: Site) -> Edits:
    if not node.args and called_method(node) in site.attributes:
        yield site.program.replace(node, site.program.text(node.func)), 0.7


MISPLACED_METHOD = MistakeKind(
    "misplaced_method",
    "A method is indented outside its class, or inside another method",
    question="What tells Python that a function belongs to a class?",
    change="A `def` is a method only if it is indented directly under its `class`. What is {line}"
    " indented under?",
)


@MISPLACED_METHOD.fix("class A:\n  n = 1\n«|  »def f(self):\n«|  »  return self.n\n")
def move_into_the_class(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    is_method = [parameter.arg for parameter in node.args.args[:1]] == ["self"]
    if not (block and index and (is_method or node.name in site.missing_attributes)):
        return
    rest = block.statements[index:]
    neighbour: ast.stmt
    if isinstance(block.owner, Function) and isinstance(program.parent[block.owner], ast.ClassDef):
        moved, neighbour = rest, block.owner
    elif isinstance(above := block.statements[index - 1], ast.ClassDef):
        moved = list(takewhile(lambda s: s is node or "(self" in program.lines[s.lineno - 1], rest))
        neighbour = above.body[-1]
    else:
        return
    if neighbour in program.places and all(isinstance(one, Function) for one in moved):
        code = indented(program.code(moved), program.places[neighbour][0].indent)
        yield Edit(*program.extent(moved), code + "\n"), 0.4


WRONG_SPECIAL_METHOD = MistakeKind(
    "wrong_special_method",
    "A method such as `__init__` or `__str__` is misspelt, or is not the one that Python calls",
    question="Which of your methods should Python run by itself here, without your calling it?",
    check="Does Python ever run this method? A `print` inside it would tell you.",
    change=(
        "Python finds its special methods by their exact names. How is the one that you mean"
        " spelt, underscores and all?"
    ),
)


@WRONG_SPECIAL_METHOD.fix("class A:\n  def «_init_|__init__»(self):\n    pass")
def respell(node: ast.ClassDef, site: Site) -> Edits:
    program, owner = site.program, classes(site.program)[node.name]
    for name, method in owner.methods.items():
        bare = name.strip("_")
        meant = {"str": "repr", "repr": "str", "div": "truediv", node.name: "init"}.get(bare)
        options = [f"__{meant}__"] if meant else []
        if name not in _SPECIAL:
            options.append(min(_SPECIAL, key=lambda one: misspelling(bare, one.strip("_"))))
        for other in options:
            is_near = misspelling(bare, other.strip("_")) <= 1 / 4
            if other not in owner.methods and (is_near or meant):
                yield names.rename_definition(program, method, other), 0.5 if is_near else 1.5


NOT_A_DATACLASS = MistakeKind(
    "not_a_dataclass",
    "A dataclass lacks its decorator, or a field lacks its annotation",
    question="From what does a dataclass work out the parameters of its constructor?",
    change=(
        "A dataclass builds its constructor from the fields that it finds. Which does it find in"
        " the class at {line}?"
    ),
)


@NOT_A_DATACLASS.fix("@dataclass\nclass P:\n  x« =|:» int\n  y« =|:» int")
def annotate(node: ast.ClassDef, site: Site) -> Edits:
    program = site.program
    assigned = (member for member in node.body if isinstance(member, ast.Assign))
    fields = (one for one in assigned if program.text(one.value).partition("[")[0] in BUILT_IN)
    edits = [Edit(program.end(f.targets[0]), program.start(f.value), ": ") for f in fields]
    yield combine(program.source, edits), 0.4


@NOT_A_DATACLASS.fix("from dataclasses import dataclass\n«|@dataclass\n»class P:\n  x: int")
def decorate(node: ast.ClassDef, site: Site) -> Edits:
    program = site.program
    has_fields = any(isinstance(member, ast.AnnAssign) for member in node.body)
    is_plain = not node.decorator_list and not classes(program)[node.name].method("__init__")
    if has_fields and is_plain and node in program.places:
        name = "dataclasses.dataclass" if "import dataclasses" in program.source else "dataclass"
        yield program.insert(*program.places[node], f"@{name}"), 0.5
