"""A key, name or attribute that is not there."""

import ast
import builtins
import re
import sys

from repairer.analysis.names import BUILTINS
from repairer.analysis.scopes import bindings_of, module_scope, visible_names
from repairer.analysis.spelling import close_names
from repairer.hints.observations.base import Observation, counted, kind_of, listed, shown, targets
from repairer.hints.observations.crashes.outside import FAMILIAR_MODULES
from repairer.hints.observations.crashes.site import SPELLING, Crash
from repairer.hints.observations.crashes.types import none_used
from repairer.hints.recording import Value
from repairer.source.program import Function, Located, called_name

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
    question, idea = "Is that the key that you meant, and did you mean it to be there?", ""
    mistake = "missing_key"
    bare = {one.strip("'"): one for one in keys}
    word = key.text.strip("'")
    if isinstance(node.slice, ast.Constant) and word in crash.run.recording.final_variables:
        question, mistake = f"Did you mean the text {key.text}, or the variable `{word}`?", ""
        idea = "What do quotes around a name tell Python?"
    elif word in bare:
        facts += f" The nearest is {bare[word]}, which is of another type."
        question = "Are the two equal?"
        idea = "A number and a string of digits are different keys. Which kind do you mean to use?"
        mistake = ""
    elif key.type == "int" and keys and all(one.startswith("'") for one in keys):
        question, mistake = f"Did you mean {key.text} as a key, or as a position?", ""
        idea = (
            f"A dictionary finds its values by key, and has no positions. Which part of {name}"
            " does this step need?"
        )
    elif close := close_names(word, bare) * (key.type == "str"):
        facts += f" The nearest is {bare[close[0]]}."
        (question, idea), mistake = SPELLING, ""
    elif isinstance(crash.node, ast.AugAssign) or _stores_the_same(crash.step.node, node):
        return _first_update(crash, node, table, key)._replace(cause=facts)
    prediction = f"The error names a key. Which keys does {name} hold at that moment?"
    found = crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=(node.value,), node=node
    )
    return found._replace(experiment=None if mistake else "")


def _first_update(crash: Crash, node: ast.Subscript, table: Value, key: Value) -> Observation:
    name = crash.run.code(node.value)
    return crash.observed(
        f"Trace it by hand. What does {name} hold when {shown(key)} first turns up?",
        f"{name} is {shown(table)}.",
        f"To work out the new value for {shown(key)}, what does Python have to read first?",
        "A key has no value until one is stored. What should happen the first time that"
        f" {shown(key)} turns up, and what the second time?",
        mistake="missing_key",
        blames=(node.value,),
        node=node,
        experiment="",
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
    idea, cause = (
        f"What should `{name}` hold before its first use, and where could it get that?",
        "",
    )
    if outer and isinstance(outer[0], Located):
        facts = f"`{name}` has no value here, though {run.line(outer[0])} gave that name one."
        cause = f"This function assigns to `{name}`, so Python takes it for a variable of its own."
        prediction = f"Which `{name}` do you expect your function to use?"
        question = f"What does assigning to `{name}` inside a function make Python assume about it?"
        idea, mistake = "", "missing_global"
    elif binders:
        facts += f" It gets one on {run.line(binders[0])}, which has not run by then."
        question = "Why does that line not run first for this input?"
        idea = (
            f"A variable exists only once a line that assigns to it has run. What should `{name}`"
            " be for an input like this, and where could it get that value?"
        )
    elif attribute or _is_method(crash, name):
        facts += f" The object has {'an attribute' if attribute else 'a method'} of that name."
        question, mistake = (
            "How do your other lines reach what belongs to the object?",
            "missing_self",
        )
        idea = (
            f"A plain `{name}` is looked for among variables. Which of the method's parameters is"
            " the object, and what can you reach through it?"
        )
    elif is_local or isinstance(crash.node, ast.AugAssign):
        cause = "An update needs an old value to start from."
        question = "What is this update meant to start from?"
    elif elsewhere:
        facts = f"`{name}` has no value here, though {run.line(elsewhere[0])} assigns to that name."
        cause = "That one belongs to another function."
        question = "What becomes of a function's variables when it ends?"
        idea = (
            f"A function's variables exist only inside it. How can it hand the value of `{name}`"
            " back, and how can its caller keep that?"
        )
        mistake, binders = "result_not_passed_back", [*elsewhere]
        function = getattr(program.scope_of(elsewhere[0]), "name", "")
        calls = (s.node for s in crash.step.call.steps if isinstance(s.node, ast.Expr))
        if call := next((one for one in calls if called_name(one.value) == function), None):
            idea = (
                f"`{name}` exists only inside `{function}`. A `return` hands back a value, and not"
                f" its name. What does {run.line(call)} do with what it gets, and how could you"
                " keep that?"
            )
    elif name in sys.stdlib_module_names or (home := _module_with(name)):
        what = "a module" if name in sys.stdlib_module_names else f"part of the module `{home}`"
        facts += f" It is {what}, and the program has not brought it in."
        question, idea, mistake = "How would Python know of it?", "", "missing_import"
    elif close := _nearest_name(crash, node):
        facts += f" The nearest name that has one is `{close}`."
        (question, idea), mistake = SPELLING, "misspelt_name"
    else:
        known = [f"`{one}`" for one in run.recording.final_variables if "." not in one]
        facts += f" The variables here are {listed(known[:_MOST_KEYS])}." if known else ""
        question, idea, mistake = "Is it meant as a variable, or as text?", "", "undefined_name"
    found = crash.observed(prediction, facts, question, idea, mistake=mistake, node=node)
    if mistake == "result_not_passed_back":
        found = found._replace(is_proof=True, experiment="")
    return found._replace(related=tuple(binders), cause=cause)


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
    question = "What did you mean to do with it?"
    idea = "Each type has its own methods, and `dir` lists them. Which one does that job here?"
    mistake = "wrong_function"
    if homes and owner.type in _BUILT_IN_TYPES:
        facts += f" That belongs to {kind_of(Value('', homes[0]))}. {crash.origin(node.value)}"
        question = "Is it the type that is wrong, or the method?"
        idea = (
            f"If you meant {kind_of(Value('', homes[0]))}, how do you make one? If not, how is that"
            f" job done with {kind_of(owner)}?"
        )
    elif owner.type in _BUILT_IN_TYPES:
        facts += f" {crash.origin(node.value)}"
    if same_job:
        idea = (
            f"For {kind_of(owner)}, the method that does this job is `{same_job[0]}`. Is that the"
            " type that you meant to have?"
        )
    elif owner.type in _BUILT_IN_TYPES and (function := _FUNCTIONS.get(name, name)) in BUILTINS:
        idea = (
            f"This job is done by the function `{function}`, and not by a method. How do you give"
            " a value to a function?"
        )
    elif close := close_names(name, members):
        facts += f" The nearest that it has is `{close[0]}`."
        (question, idea), mistake = SPELLING, "misspelt_name"
    elif owner.identity and owner.type not in _BUILT_IN_TYPES:
        return _attribute_not_set(crash, node, facts)
    prediction = f"Which methods and attributes do you expect {code(node.value)} to have?"
    if code(node.value) == "`self`":
        prediction = f"Where do you expect {code(node)} to get its value?"
    return crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=(node.value,), node=node
    )


def _attribute_not_set(crash: Crash, node: ast.Attribute, facts: str) -> Observation:
    """It was assigned as a plain name, or on a line that did not run, or nowhere."""
    run, name = crash.run, node.attr
    ran = {step.node for step in run.steps if step.call.parameters[:1] == ["self"]}
    stores = [(one, target) for one in run.program.statements for target in targets(one)]
    plain = [one for one, target in stores if one in ran and getattr(target, "id", "") == name]
    unrun = [one for one, target in stores if getattr(target, "attr", "") == name]
    unrun = [one for one in unrun if one not in ran]
    question, idea = f"Which line was meant to give the object its `{name}`?", ""
    mistake = "attribute_not_set"
    if plain:
        question = (
            f"Does {run.code(plain[0])} on {run.line(plain[0])} store anything in the object?"
        )
        idea = "A method's own variables vanish when it ends. How can a value stay with the object?"
        mistake = "missing_self"
    elif unrun:
        facts = f"The object has no `{name}`. That is set on {run.line(unrun[0])}."
        question = "Does that line run for this object? What would make it run?"
        is_inherited = getattr(run.program.scope_of(unrun[0]), "name", "") == "__init__"
        mistake = "wrong_super_call" if is_inherited else mistake
    prediction = f"Where do you expect {run.code(node)} to get its value?"
    found = crash.observed(prediction, facts, question, idea, mistake=mistake, node=node)
    return found._replace(related=(*plain, *unrun), is_proof=bool(plain or unrun))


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
        f"`input()` is called again{turn}, but the test types only {lines}.",
        "How many values are on each line of the input?"
        if " " in case.given.strip()
        else "If you run it and type that yourself, what is it waiting for?",
        "Each `input()` waits for a new line, and does not remember the last one. How can you"
        " keep what was typed, so as to use it more than once?"
        if not crash.step.loop
        else "",
        mistake="input_reading",
    )
