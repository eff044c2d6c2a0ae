"""A position, key, name or attribute that is not there."""

import ast
import builtins
import re
import sys

from repairer.analysis.names import BUILTINS
from repairer.analysis.scopes import bindings_of, module_scope, visible_names
from repairer.analysis.spelling import close_names
from repairer.hints.observations.base import Observation, counted, kind_of, listed, shown
from repairer.hints.observations.crashes.outside import FAMILIAR_MODULES
from repairer.hints.observations.crashes.site import SPELLING, Crash
from repairer.hints.observations.crashes.types import none_used
from repairer.hints.recording import Value
from repairer.source.program import Function, Located

_MOST_KEYS = 6
_BUILT_IN_TYPES = ("list", "str", "dict", "set", "tuple", "int", "float")
# One job, under the names that Python's types and other languages have for it.
_SYNONYMS = (
    {"append", "add", "push"},
    {"extend", "update", "addAll"},
    {"find", "index", "indexOf"},
    {"remove", "discard", "delete"},
    {"lower", "lowercase", "toLowerCase"},
    {"upper", "uppercase", "toUpperCase"},
    {"strip", "trim"},
    {"items", "iteritems", "entries"},
)
_FUNCTIONS = {"length": "len", "size": "len", "sort": "sorted", "reverse": "reversed"}
_FOREIGN = {"null": "None", "nil": "None", "length": "len", "raw_input": "input", "xrange": "range"}


def index_error(crash: Crash) -> Observation | None:
    node, code = crash.at(ast.Subscript), crash.run.code
    if node is None:
        return None
    items, index = crash.value(node.value), crash.value(node.slice)
    if not (items and index) or items.length is None:
        return None
    name, size = code(node.value), items.length
    asked = f"asks for index {shown(index)}"
    if isinstance(node.slice, ast.BinOp) and (
        state := crash.run.state(crash.step, [node.slice.left])
    ):
        asked += f", since {state}"
    reach = f"its last index is {size - 1}" if size else "it has no index at all"
    facts = f"{code(node)} {asked}. But {name} is {shown(items)}, of length {size}, so {reach}."
    idea = "Indexes start at 0, so the last is one less than the length."
    question, mistake = "Where should the indexes stop?", "off_by_one"
    maker = crash.maker(node.slice)
    if maker and isinstance(maker.node, ast.For) and code(maker.node.iter) == name:
        facts += f" The loop on {crash.run.line(maker.node)} took that {shown(index)} from {name}."
        question, mistake = f"Is {code(node.slice)} a position, or an item?", "item_as_index"
        idea = "A `for` over a list gives the items themselves, and not their positions."
    elif isinstance(node.ctx, ast.Store) and index.text == str(size):
        question, mistake = "Is there an item there to replace?", ""
        idea = "Assigning to an index replaces an item. It never makes a list longer."
    elif not size:
        question, mistake = f"What should happen when {name} is empty?", "missing_empty_case"
        idea = (
            "An empty value has no items, so that case has to be settled before any is looked at."
        )
        facts += f" {crash.origin(node.value)}"
    elif maker is None and isinstance(node.slice, ast.Name):
        facts += f" {crash.origin(node.slice).replace('It was', 'That index was')}"
    prediction = f"What is the highest index that you expect your program to use in {name}?"
    if isinstance(node.slice, ast.Constant | ast.UnaryOp):
        prediction = f"How short do you expect {name} ever to be?"
    elif mistake == "item_as_index":
        prediction = f"Which values do you expect {code(node.slice)} to take?"
    blames = (node.value, *(n for n in ast.walk(node.slice) if isinstance(n, ast.Name)))
    return crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=blames, node=node
    )


def key_error(crash: Crash) -> Observation | None:
    node, code = crash.at(ast.Subscript), crash.run.code
    if node is None:
        return None
    table, key = crash.value(node.value), crash.value(node.slice)
    if not (table and key):
        return None
    name, keys = code(node.value), table.members
    few = listed(
        [*keys[:_MOST_KEYS], *([f"{len(keys) - _MOST_KEYS} more"] * bool(keys[_MOST_KEYS:]))]
    )
    holds = f"whose {'keys are' if keys[1:] else 'only key is'} {few}" if keys else "which is empty"
    facts = f"The key {shown(key)} is not in {name}, {holds}."
    question, idea = "What should happen then?", "Looking a key up does not create it."
    mistake = "missing_key"
    bare = {one.strip("'"): one for one in keys}
    word = key.text.strip("'")
    if word in bare:
        facts += f" The nearest is {bare[word]}, which is of another type."
        question, idea = "Are the two equal?", "A number and a string of digits are different keys."
        mistake = ""
    elif close := close_names(word, bare) * (key.type == "str"):
        facts += f" The nearest is {bare[close[0]]}."
        question, mistake = SPELLING[0], ""
        idea = "A key must match exactly, in capitals and spaces too."
    elif crash.step.node is crash.node or _stores_the_same(crash.step.node, node):
        question = "What should happen the first time that a key turns up?"
        idea = "An update reads the old value before it stores the new, and a new key has none yet."
    prediction = f"Which keys do you expect {name} to hold when you first look one up?"
    return crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=(node.value,), node=node
    )


def _stores_the_same(statement: ast.stmt, node: ast.expr) -> bool:
    return ast.unparse(node) in map(ast.unparse, getattr(statement, "targets", ()))


def name_error(crash: Crash) -> Observation | None:
    node, run = crash.at(ast.Name), crash.run
    if node is None:
        return None
    name, program = node.id, run.program
    prediction = f"Where do you expect `{name}` to get its value?"
    facts = f"`{name}` has no value here."
    binders = [n for n in bindings_of(program, node) if isinstance(n, Located)]
    binders = [n for n in binders if not isinstance(program.parent[n], ast.AugAssign)]
    elsewhere = [n for n in program.nodes if isinstance(n, ast.Name) and n.id == name]
    elsewhere = [n for n in elsewhere if isinstance(n.ctx, ast.Store)]
    attribute = next((n for n in run.recording.final_variables if n.endswith(f".{name}")), None)
    is_local = "UnboundLocalError" in crash.failure.classes
    outer = module_scope(program).bindings.get(name, ()) if is_local else ()
    question, mistake = "Which line was meant to give it one?", "missing_initialisation"
    idea = "A variable has to be given a value, on every path, before it is used."
    if outer and isinstance(outer[0], Located):
        facts += (
            f" This function assigns to `{name}`, so Python takes it for a local variable of its"
            f" own, and not the `{name}` of {run.line(outer[0])}."
        )
        question, mistake = "Which of the two did you mean?", "missing_global"
        idea = "A function has to declare that it means to change a variable outside it."
    elif binders:
        facts += f" It gets one on {run.line(binders[0])}, which has not run by then."
        question = "What should it be when that line has not run?"
    elif attribute or _is_method(crash, name):
        facts += f" The object has {'an attribute' if attribute else 'a method'} of that name."
        question, mistake = "How does a method reach what belongs to its object?", "missing_self"
        idea = (
            "A plain name in a method never means an attribute. That is reached through the object."
        )
    elif is_local or isinstance(crash.node, ast.AugAssign):
        facts += " An update needs an old value to start from."
    elif elsewhere:
        facts += f" The `{name}` of {run.line(elsewhere[0])} belongs to another function."
        question, mistake = "How could its value get here?", ""
        idea = "A function's variables are its own. Values travel as arguments and results."
    elif name in sys.stdlib_module_names or (home := _module_with(name)):
        what = "a module" if name in sys.stdlib_module_names else f"part of the module `{home}`"
        facts += f" It is {what}, and the program has not brought it in."
        question, mistake = "How does Python come to know of it?", "missing_import"
        idea = "What lives in a module has to be imported before it is used."
    elif close := _nearest_name(crash, node):
        facts += f" The nearest name that has one is `{close}`."
        (question, idea), mistake = SPELLING, "misspelt_name"
    else:
        known = [f"`{one}`" for one in run.recording.final_variables if "." not in one]
        facts += f" The variables here are {listed(known[:_MOST_KEYS])}." if known else ""
        question, mistake = "Is it meant as a variable, or as text?", "undefined_name"
    found = crash.observed(prediction, facts, question, idea, mistake=mistake, node=node)
    return found._replace(related=tuple(binders))


def _is_method(crash: Crash, name: str) -> bool:
    owners = (n for n in crash.run.program.ancestors(crash.node) if isinstance(n, ast.ClassDef))
    return any(isinstance(n, Function) and n.name == name for c in owners for n in c.body)


def _module_with(name: str) -> str | None:
    return next((one for one in FAMILIAR_MODULES if hasattr(__import__(one), name)), None)


def _nearest_name(crash: Crash, node: ast.Name) -> str | None:
    own = close_names(node.id, visible_names(crash.run.program, node))
    known = close_names(node.id, [*BUILTINS, "True", "False", "None"])
    return _FOREIGN.get(node.id) or next(iter([*own, *known]), None)


def attribute_error(crash: Crash) -> Observation | None:
    node, code = crash.at(ast.Attribute), crash.run.code
    owner = crash.value(node.value) if node else None
    if node is None or owner is None or not re.search(rf"\b{node.attr}\b", crash.message):
        return None
    if owner.text == "None":
        return none_used(crash, node.value)
    name, members = node.attr, _members(owner)
    facts = f"{crash.typed(node.value)}, which has no `{name}`."
    homes = [kind for kind in _BUILT_IN_TYPES if hasattr(getattr(builtins, kind), name)]
    same_job = sorted(other for names in _SYNONYMS if name in names for other in names & {*members})
    question = "What can a value of that type do?"
    idea = "Each type has its own methods and attributes."
    mistake = "wrong_function"
    if homes and owner.type in _BUILT_IN_TYPES:
        facts += f" That belongs to {kind_of(Value('', homes[0]))}. {crash.origin(node.value)}"
        question = "Is it the type that is wrong, or the method?"
    if same_job:
        idea += f" For {kind_of(owner)}, the one that does this job is `{same_job[0]}`."
    elif owner.type in _BUILT_IN_TYPES and (function := _FUNCTIONS.get(name, name)) in BUILTINS:
        idea += f" This job is done by `{function}`, which is a function and no method."
    elif close := close_names(name, members):
        facts += f" The nearest that it has is `{close[0]}`."
        (question, idea), mistake = SPELLING, "misspelt_name"
    elif owner.identity and owner.type not in _BUILT_IN_TYPES:
        question, mistake = f"Which line was meant to give the object its `{name}`?", ""
        idea = "An object has only the attributes that have been assigned to it, in code that ran."
    prediction = f"Which methods and attributes do you expect {code(node.value)} to have?"
    if code(node.value) == "`self`":
        prediction = f"Where do you expect {code(node)} to get its value?"
    return crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=(node.value,), node=node
    )


def _members(value: Value) -> list[str]:
    if value.type in _BUILT_IN_TYPES:
        return [name for name in dir(getattr(builtins, value.type)) if name[0] != "_"]
    return list(value.members)


def out_of_input(crash: Crash) -> Observation | None:
    case = crash.run.case
    if case.kind != "stdin":
        return None
    lines = counted(len(case.given.splitlines()), "line")
    turn = f", on pass {crash.step.pass_number}" if crash.step.loop else ""
    return crash.observed(
        "How many times do you expect your program to ask for input?",
        f"The test types {lines}. All of that has been read when this asks for more{turn}.",
        "How many values are on each line of the input?",
        "Each `input()` reads one whole line, however many values are on it.",
        mistake="input_reading",
    )
