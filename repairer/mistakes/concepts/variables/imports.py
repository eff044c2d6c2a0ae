"""Names that live in another module, or in another file of the project."""

import ast
import re
import sys
import typing
from itertools import takewhile

from repairer.analysis import names
from repairer.analysis.scopes import unbound_uses
from repairer.analysis.spelling import close_names
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import calls, is_known
from repairer.source.edits import combine
from repairer.source.program import Function, Program, indented
from repairer.source.project import is_project, locate

_HOMES = {
    "math": "sqrt pi floor ceil sin cos tan acos log exp factorial gcd radians degrees inf",
    "collections": "ChainMap Counter defaultdict OrderedDict deque namedtuple",
    "itertools": "product permutations combinations accumulate chain",
    "functools": "reduce wraps partial lru_cache",
    "operator": "itemgetter",
    "copy": "deepcopy",
    "dataclasses": "dataclass field",
    "datetime": "datetime date timedelta",
    "abc": "ABC abstractmethod",
    "enum": "Enum",
    "fractions": "Fraction",
    "decimal": "Decimal",
    "pathlib": "Path",
    "typing": " ".join(typing.__all__),
}
_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}

MISSING_IMPORT = MistakeKind(
    "missing_import",
    "A module is used without being imported",
    question="Which names does Python know from the start, and which live in a module?",
    change="How does a program get to use what lives in a module?",
)


@MISSING_IMPORT.fix("«|import math\n»print(math.floor(2.5))", ("", "2"))
def add_import(_: ast.Module, site: Site) -> Edits:
    program, edits = site.program, []
    firsts = {(locate(program.source, use.lineno)[0], use.id): use for use in unbound_uses(program)}
    for use in firsts.values():
        if line := _import_of(use, program):
            edits.append(site.importing(use, line))
            yield edits[-1], 0.3 if use.id in site.undefined_names else 2
    if site.undefined_names:
        yield combine(program.source, edits), 0.2


def _import_of(use: ast.Name, program: Program) -> str | None:
    name = use.id
    if home := _module_defining(name, program):
        return f"from {home} import {name}"
    if name in _ALIASES:
        return f"import {_ALIASES[name]} as {name}"
    if name in sys.stdlib_module_names and isinstance(program.parent.get(use), ast.Attribute):
        return f"import {name}"
    homes = (module for module, members in _HOMES.items() if name in members.split())
    return next((f"from {module} import {name}" for module in homes), None)


def _module_defining(name: str, program: Program) -> str | None:
    """The dotted path of the project's file that defines a name."""
    for statement in program.tree.body:
        if isinstance(statement, Function | ast.ClassDef) and statement.name == name:
            path = locate(program.source, statement.lineno)[0]
            return path and path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return None


@MISSING_IMPORT.recogniser(1)
def _(change: Change) -> Subject:
    return isinstance(change.step, ast.Import | ast.ImportFrom) and change.failure is not None


WRONG_IMPORT = MistakeKind(
    "wrong_import",
    "An import names a module or a member that is not there",
    question="From the folder where the tests run, by what path is each of your modules found?",
    change="The import on {line} does not find what it names. What is that module's file called,"
    " and in which folder is it?",
)


@WRONG_IMPORT.fix(
    "# repairer-file: shop/cart.py\nfrom «tax|shop.tax» import rate\n"
    "# repairer-file: shop/tax.py\ndef rate(): pass\n"
)
def other_module(_: ast.Module, site: Site) -> Edits:
    program, edits = site.program, []
    for node in (s for s in program.statements if isinstance(s, ast.ImportFrom)):
        home = _module_defining(node.names[0].name, program)
        if home and not node.level and node.module != home:
            text = re.sub(r"from +\S+", f"from {home}", program.text(node), count=1)
            edits.append(program.replace(node, text))
    yield combine(program.source, edits), 0.2 if site.raised("ImportError") else 4


@WRONG_IMPORT.fix("«import datetime|from datetime import datetime»\nnow = datetime.now()")
def other_form(node: ast.Import | ast.ImportFrom, site: Site) -> Edits:
    """A module, and the thing of the same name within it."""
    name = node.names[0].name
    if len(node.names) == 1 and name in ("datetime", "time", "copy", "random", "pprint"):
        is_module = isinstance(node, ast.Import)
        text = f"from {name} import {name}" if is_module else f"import {name}"
        yield site.program.replace(node, text), 0.7 if site.complaints(f"{name}|module") else 5


@WRONG_IMPORT.fix("import fractions\nprint(fractions«|.Fraction»(1, 2))", ("", "1/2"))
def call_its_member(_: ast.Module, site: Site) -> Edits:
    """A module is called, or used as a decorator, for the member that it is named after."""
    if not site.complaints("'module' object is not"):
        return
    program = site.program
    called = [node.func for node in program.nodes if isinstance(node, ast.Call)]
    called += [mark for s in program.statements for mark in getattr(s, "decorator_list", ())]
    for module, members in _HOMES.items():
        own = members.split()
        for member in [module] if module in own else close_names(module, own)[:1]:
            uses = (use for use in called if program.text(use) == module)
            edits = [program.replace(use, f"{module}.{member}") for use in uses]
            yield combine(program.source, edits), 0.3


@WRONG_IMPORT.fix("«import number\n|»def f(n):\n  return n\n", ("f(1)", "1"))
def drop_it(node: ast.Import | ast.ImportFrom, site: Site) -> Edits:
    """It fails, and nothing that runs needs it."""
    program = site.program
    if site.raised("ImportError", node):
        used = names.uses(one for one in program.nodes if one not in site.annotations)
        if {"*", *used}.isdisjoint(names.definitions(node.names)):
            yield program.restate(node, ""), 0.5


FORWARD_REFERENCE = MistakeKind(
    "forward_reference",
    "An annotation cannot be worked out, as when it names a class before that class exists",
    question="When does Python work out an annotation, and which classes exist by then?",
    change="An annotation near {line} is worked out as soon as Python reads it. Does every name"
    " in it exist by then?",
)


@FORWARD_REFERENCE.fix(
    "«|from __future__ import annotations\n»class A:\n  def f(self) -> A: pass\nprint(1)", ("", "1")
)
def put_annotations_off(_: ast.Module, site: Site) -> Edits:
    program = site.program
    unknown = {use.id: use for use in unbound_uses(program)}
    for node in (node for node in program.nodes if node in site.annotations):
        if not isinstance(node, ast.expr) or not site.raised("Exception", node):
            continue
        name = getattr(node, "id", "")
        if name in site.undefined_names or isinstance(node, ast.BinOp | ast.Subscript):
            cost = 1.5 if name in unknown and _import_of(unknown[name], program) else 0.3
            yield site.importing(node, "from __future__ import annotations"), cost


@FORWARD_REFERENCE.fix(
    "«|from typing import Sized\n»def f(x: «sized|Sized»): pass\nprint(1)", ("", "1")
)
def spell_as_in_typing(_: ast.Module, site: Site) -> Edits:
    program = site.program
    for name in typing.__all__ if site.undefined_names else ():
        missing = (use for use in unbound_uses(program) if use.id == name.lower())
        if uses := [use for use in missing if use in site.annotations]:
            edits = [program.replace(use, name) for use in uses]
            if not is_known(program, name):
                edits += {site.importing(use, f"from typing import {name}"): None for use in uses}
            yield combine(program.source, edits), 0.2


RUNS_ON_IMPORT = MistakeKind(
    "runs_on_import",
    "Code that tries the program out also runs when the tests import it",
    question="When another file imports yours, which of your lines run?",
    change="The lines from {line} on run on every import, before any test has begun. How could"
    " they run only when the file is started as a program?",
    experiment="Try `import this`, and then `this.__name__` and `__name__`. Who did the printing?",
)


@RUNS_ON_IMPORT.fix(
    "def f(x):\n  return 1 / x\n«print(f(0))|if __name__ == '__main__':\n  print(f(0))»\n",
    ("f(1)", "1.0"),
)
def guard_the_trial(node: ast.Module, site: Site) -> Edits:
    """All that follows the last definition, if it calls what the program defines."""
    program = site.program
    trial = list(takewhile(lambda s: not isinstance(s, Function | ast.ClassDef), node.body[::-1]))
    if site.is_script or not trial or trial[0] not in program.places or is_project(program.source):
        return
    code, own = program.code(trial[::-1]), names.definitions(program.nodes)
    if "__main__" not in code and any(calls(statement, *own, "input") for statement in trial):
        guarded = f"if __name__ == {site.literal('__main__')}:\n{indented(code, program.step)}"
        block, stop = program.places[trial[0]]
        cost = 0.4 if any(map(site.fails_within, trial)) else 1.5
        yield program.splice(block, stop + 1 - len(trial), stop + 1, guarded), cost
