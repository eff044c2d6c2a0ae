"""Which of a donor's classes, methods and attributes is which of the student's.

Where the two are named differently, the tests decide: if they use the donor's name, the student's
is renamed, and otherwise the donor's is.
"""

import ast
from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from repairer.analysis import names
from repairer.analysis.calls import callees_of, functions, keywords_for
from repairer.analysis.classes import Class, class_of, classes, is_dunder, last_name, method_of
from repairer.analysis.scopes import scope_around
from repairer.analysis.spelling import is_misspelling
from repairer.proposers.transplant.interface import Interface
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, per_program, read

# Likeness of name plus likeness of use, each up to 1. Unrelated members score about 0.4.
_SAME = 0.6
_PLACE = 3  # a field's position in its class or constructor counts as much as three uses
_SHORT_WORD = 3  # letters: `num` or `max` in two names does not make them one thing
_BUILT_IN_MEMBERS = frozenset(name for kind in (str, list, dict, set) for name in dir(kind))


class Rename(NamedTuple):
    owner: str  # "" for a top-level name, "." for a member, or the function that has the parameter
    old: str
    new: str


class _Uses(NamedTuple):
    kinds: set[tuple[str, bool]]  # the classes that have it, and whether as a method
    contexts: Counter[object]


def match(student: Program, donor: Program, tests: Interface) -> tuple[list[Rename], list[Rename]]:
    """What to rename in the student's program, and what in the donor."""
    required: list[Rename] = []
    free: list[Rename] = []
    for owner, uses, tested in (("", _definitions, tests.words), (".", _members, tests.members)):
        first = len(required), len(free)
        for mine, theirs in _pairs(uses(student), uses(donor)):
            if mine in tested or (is_dunder(mine) and not is_misspelling(mine, theirs)):
                continue
            if theirs in tested or (is_dunder(theirs) and is_misspelling(mine, theirs)):
                required.append(Rename(owner, mine, theirs))
            elif not is_dunder(theirs) and (owner or theirs in classes(donor)):
                free.append(Rename(owner, theirs, mine))
        student, donor = renamed(student, required[first[0] :]), renamed(donor, free[first[1] :])
    return required + _parameters(student, donor, tests), free


def _pairs(mine: dict[str, _Uses], theirs: dict[str, _Uses]) -> list[tuple[str, str]]:
    """One to one, among the names that only one side has."""
    scores = {
        (a, b): Indel.normalized_similarity(a.lower(), b.lower()) + _overlap(mine[a], theirs[b])
        for a in mine
        for b in theirs
        if a not in theirs and b not in mine and mine[a].kinds & theirs[b].kinds
    }
    chosen: dict[str, str] = {}
    for a, b in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[a, b] >= _SAME and a not in chosen and b not in chosen.values():
            chosen[a] = b
    return list(chosen.items())


def _overlap(one: _Uses, other: _Uses) -> float:
    either = one.contexts + other.contexts
    return 2 * (one.contexts & other.contexts).total() / max(either.total(), 1)


@per_program
def _definitions(program: Program) -> dict[str, _Uses]:
    found = (s for s in program.tree.body if isinstance(s, Function | ast.ClassDef))
    return {s.name: _Uses({("", isinstance(s, Function))}, _content(program, s)) for s in found}


def _content(program: Program, definition: ast.AST) -> Counter[object]:
    nodes = program.within(definition)[1:]
    named = (getattr(n, "name", None) or getattr(n, "attr", None) for n in nodes)
    kinds = (type(n) for n in nodes if isinstance(n, ast.stmt))
    called = (last_name(n.func) for n in nodes if isinstance(n, ast.Call))
    return Counter([*filter(None, named), *kinds, *called])


@per_program
def _members(program: Program) -> dict[str, _Uses]:
    found: defaultdict[str, _Uses] = defaultdict(lambda: _Uses(set(), Counter()))
    for owner in classes(program).values():
        for name, method in owner.methods.items():
            found[name].kinds.add((owner.name, True))
            found[name].contexts.update(_content(program, method))
        for name in (*owner.class_attributes, *owner.instance_attributes):
            found[name].kinds.add((owner.name, False))
            found[name].contexts[_origin(program, owner, name)] += _PLACE
    for node in program.nodes:
        if isinstance(node, ast.Attribute) and node.attr in found:
            method_name = getattr(method_of(program, node), "name", "")
            found[node.attr].contexts[method_name, type(program.parent[node]), type(node.ctx)] += 1
    return dict(found)


def _origin(program: Program, owner: Class, name: str) -> object:
    """The field or parameter that an attribute comes from, by position, or else its first value."""
    if name in owner.class_attributes:
        return list(owner.class_attributes).index(name)
    first = owner.instance_attributes[name][0]
    value, method = getattr(program.parent[first], "value", first), method_of(program, first)
    parameters = [given.arg for given in method.args.args[1:]] if method else []
    used = [parameters.index(n) for n in names.uses(ast.walk(value)) if n in parameters]
    return used[0] if used else (type(value), getattr(value, "value", None) == 0)


def parameter_pairs(mine: Function, theirs: Function) -> list[tuple[str, str]]:
    """Equal names stand for each other. If the others are as many, alike ones do, then any."""
    own, other = ([given.arg for given in f.args.args] for f in (mine, theirs))
    left, right = [a for a in own if a not in other], [b for b in other if b not in own]
    pairs = [(name, name) for name in own if name in other]
    if len(left) != len(right):
        return pairs
    counts = [Counter(word for name in side for word in _words(name)) for side in (left, right)]
    telling = {word for word in counts[0] if counts[0][word] == counts[1][word] == 1}
    for a, b in product(left[:], right[:]):
        if a in left and b in right and _words(a) & _words(b) & telling:
            pairs.append((a, b))
            left.remove(a)
            right.remove(b)
    return [*pairs, *zip(left, right, strict=True)]


def _words(name: str) -> set[str]:
    return {word for word in name.lower().split("_") if len(word) > _SHORT_WORD}


def _parameters(student: Program, donor: Program, tests: Interface) -> list[Rename]:
    found = []
    for name, mine in functions(student).items() if tests.words else ():
        callee = name.removesuffix(".__init__").rpartition(".")[2]
        theirs = functions(donor).get(name)
        for a, b in parameter_pairs(mine, theirs) if theirs else ():
            if a != b and tests.passes_keyword(callee, b) and not tests.passes_keyword(callee, a):
                found.append(Rename(name, a, b))
    return found


def renamed(program: Program, renames: list[Rename]) -> Program:
    """In order, since a parameter's function goes by its new name."""
    by_owner: dict[str, dict[str, str]] = {}
    for owner, old, new in renames:
        by_owner.setdefault(owner, {})[old] = new
    for owner, mapping in by_owner.items():
        edit = combine(program.source, _edits(program, owner, mapping))
        program = read(edit.apply(program.source)) or program
    return program


def _edits(program: Program, owner: str, mapping: dict[str, str]) -> list[Edit]:
    if owner == ".":
        return [edit for node in program.nodes for edit in _member_edits(program, node, mapping)]
    if not owner:
        nodes = (n for n in program.nodes if not isinstance(program.parent.get(n), ast.ClassDef))
        bases = (n for n in program.nodes if isinstance(n, ast.ClassDef) for n in n.bases)
        return names.renaming_edits(program, [*nodes, *bases], mapping)
    function = functions(program).get(owner)
    if function is None:
        return []
    taken = set(names.variables(program.within(function))) & set(mapping.values())
    mapping = {name: names.fresh_name(name, taken) for name in taken} | mapping
    own = program.within(function)[1:]
    return names.renaming_edits(program, own, mapping) + keyword_edits(program, function, mapping)


def keyword_edits(program: Program, function: Function, mapping: dict[str, str]) -> list[Edit]:
    """For the calls that pass a renamed parameter by name."""
    passed = (given for given in keywords_for(program, function) if given.arg in mapping)
    return [_keyword_edit(program, given, mapping) for given in passed]


def _keyword_edit(program: Program, given: ast.keyword, mapping: dict[str, str]) -> Edit:
    start, name = program.start(given), given.arg or ""
    return Edit(start, start + len(name), mapping[name])


def _member_edits(program: Program, node: ast.AST, mapping: dict[str, str]) -> list[Edit]:
    if isinstance(node, ast.Attribute) and node.attr in mapping:
        is_own = class_of(program, node) and last_name(node.value) in ("self", "cls", "other")
        is_called = getattr(program.parent[node], "func", None) is node
        if is_own or not (is_called and node.attr in _BUILT_IN_MEMBERS):
            end = program.end(node)
            return [Edit(end - len(node.attr), end, mapping[node.attr])]
    elif isinstance(node, ast.keyword) and node.arg in mapping:
        call = program.parent[node]
        is_made = isinstance(call, ast.Call) and last_name(call.func) in classes(program)
        if isinstance(call, ast.Call) and is_made and not callees_of(program, call):
            return [_keyword_edit(program, node, mapping)]  # a dataclass's field
    elif getattr(node, "name", getattr(node, "id", None)) in mapping:
        owner = class_of(program, node)
        if owner and scope_around(program, node).node is owner.node:
            return names.renaming_edits(program, [node], mapping)
    return []
