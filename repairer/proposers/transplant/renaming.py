"""Renaming a donor's variables to the student's, function by function."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from repairer.analysis import names
from repairer.analysis.calls import functions, keywords_for, outermost_functions
from repairer.analysis.roles import Roles
from repairer.analysis.scopes import bindings_of
from repairer.proposers.transplant.members import keyword_edits, parameter_pairs
from repairer.source.edits import combine
from repairer.source.program import Function, Program, called_name
from repairer.source.tokens import tokenize

_ANONYMOUS = 0
_MOST_TRIALS = 400
_Pair = tuple[str, str]  # a donor's name, and one of the student's that suits it


class Renamer:
    """`text` is the part of the student's program under repair, and need not parse."""

    def __init__(self, program: Program | None, text: str, tested: frozenset[str]) -> None:
        self._program = program
        self._text = text
        self._tested = tested
        self._matchers: dict[str, NameMatcher] = {}

    def _matcher(self, text: str) -> "NameMatcher":
        if text not in self._matchers:
            self._matchers[text] = NameMatcher(text, self._program.source if self._program else "")
        return self._matchers[text]

    def rename(self, donor: Program) -> str:
        """A function that both have is matched alone, and all the rest as one."""
        mine = self._program
        own = functions(mine) if mine else {}
        # A helper that both call by one name does one job, however unlike its two bodies are.
        alike = {_plain(name): name for name in own}
        theirs = outermost_functions(donor)
        shared = {f: own[alike[_plain(n)]] for n, f in theirs.items() if _plain(n) in alike}
        methods = [f for name, f in theirs.items() if "." in name and mine]
        apart = {node for f in (*shared, *methods) for node in donor.within(f)}
        pinned = {f.name: shared[f].name for f in shared if f not in methods}
        pinned |= {name: name for name in self._tested}
        rest = [n for n in donor.nodes if n not in apart and not _is_member(donor, n)]
        outer = pinned | self._matcher(self._text).match(donor, donor.source, rest, pinned)
        edits = names.renaming_edits(donor, [*rest, *(set(shared) - set(methods))], outer)
        for function in dict.fromkeys((*shared, *methods)):
            nodes = [n for n in donor.within(function)[1:] if not _is_member(donor, n)]
            declared = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
            local = {*names.variables(nodes), *names.definitions(nodes)} - declared
            free = {name: outer.get(name, name) for name in {*names.uses(nodes), *declared} - local}
            if mine and function in shared:
                pairs = parameter_pairs(shared[function], function)
                free |= {b: a for a, b in pairs if a not in free.values()}
                matcher = self._matcher(mine.code([shared[function]]))
                free |= matcher.match(donor, donor.code([function]), nodes, free)
                edits += keyword_edits(donor, function, free)
            edits += names.renaming_edits(donor, nodes, free)
        return combine(donor.source, edits).apply(donor.source)


def _plain(name: str) -> str:
    return name if "." in name else name.replace("_", "").lower()


def _is_member(program: Program, node: ast.AST) -> bool:
    """A class's field or method is reached through a dot, which a renamed variable is not."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return isinstance(program.parent.get(program.parent[node]), ast.ClassDef)
    return isinstance(node, Function) and isinstance(program.parent[node], ast.ClassDef)


def _is_only_a_variable(program: Program, nodes: Sequence[ast.AST], name: str) -> bool:
    """A test may pass a parameter by its name, and elsewhere the name may mean the built-in."""
    if name in (n.arg if isinstance(n, ast.arg) else called_name(n) for n in nodes):
        return False
    return all(bindings_of(program, n) for n in nodes if isinstance(n, ast.Name) and n.id == name)


@lru_cache(maxsize=1024)  # a batch meets each near peer many times
def _words(source: str) -> list[str]:
    """An attribute is marked, since it is not the variable of that name."""
    words = [token.text or token.kind + " " for token in tokenize(source)]
    return ["." * (a == ".") + b for a, b in zip(["", *words], words, strict=False)]


_roles_of = lru_cache(maxsize=1024)(Roles)


class NameMatcher:
    """Both texts are spelt one character to a token, so a renaming is one `translate`."""

    def __init__(self, student: str, whole: str = "") -> None:
        """`student` may be a part of a `whole`, whose classes and imports are no variables."""
        self._codes: dict[str, int] = {}
        self._spelling = self._spell(student)
        self._functions = names.functions_named(student)
        self._roles = Roles(student)
        foreign = re.findall(r"(?:\bclass|\bimport|\bfrom|->) +(\w+)", whole or student)
        usable = names.usable_as_variables([token.text for token in tokenize(student)])
        self._own = [n for n in usable if n in self._codes and n not in (*foreign, "_")]

    def _spell(self, source: str) -> str:
        codes = self._codes
        return "".join([chr(codes.setdefault(word, len(codes) + 1)) for word in _words(source)])

    def match(
        self, donor: Program, text: str, nodes: Sequence[ast.AST], pinned: dict[str, str]
    ) -> dict[str, str]:
        """The one-to-one renaming of what `nodes` bind that brings `text` nearest."""
        defined = {node.name: node for node in nodes if isinstance(node, Function)}
        keywords = {given.arg or "" for f in defined.values() for given in keywords_for(donor, f)}
        bound = dict.fromkeys([*names.variables(nodes), *defined])
        theirs = [name for name in bound if name not in pinned and name not in keywords]
        if not theirs:
            return {}
        spelling = self._spell(text)
        fixed = {*names.uses(nodes), *keywords} - {*theirs, *pinned} | set(pinned.values())
        mine = [name for name in self._own if name not in fixed]
        spelling = spelling.translate(self._table(pinned, offset=len(self._codes) + 1))
        mapping: dict[str, str] = {}
        roles = _roles_of(text)
        for callable_ in (False, True):  # a function's name would mislead on a variable
            a = [name for name in theirs if (name in defined) == callable_]
            b = [name for name in mine if (name in self._functions) == callable_]
            pairs = [(x, y) for x in a for y in b if roles.suits(x, self._roles, y)]
            if pairs:
                voted = self._vote(spelling, a, b, pairs)
                mapping |= self._improve(spelling, pinned, voted, a, pairs)
        taken = {*mapping.values(), *fixed}
        for name in theirs:
            hides_builtin = name in names.BUILTINS and name not in (*defined, *self._own)
            hides_builtin = hides_builtin and _is_only_a_variable(donor, nodes, name)
            if name not in mapping and (name in taken or hides_builtin):
                wanted = names.plain_name(name) if hides_builtin else name
                mapping[name] = names.fresh_name(wanted, {*taken, *theirs, *self._own})
                taken.add(mapping[name])
        return mapping

    def _table(self, pinned: dict[str, str], offset: int) -> dict[int, int]:
        """Moves pinned names clear of every other code, to where `_improve` finds them."""
        codes = self._codes
        return {codes[a]: offset + codes.get(b, 0) for a, b in pinned.items() if a in codes}

    def _vote(
        self, spelling: str, theirs: list[str], mine: list[str], pairs: list[_Pair]
    ) -> dict[str, str]:
        """Pairs the names that most often stand in the same place."""
        their_names = {self._codes[name]: name for name in theirs if name in self._codes}
        my_names = {self._codes[name]: name for name in mine}
        blind = Levenshtein.opcodes(
            spelling.translate(dict.fromkeys(their_names, _ANONYMOUS)),
            self._spelling.translate(dict.fromkeys(my_names, _ANONYMOUS)),
        )
        votes = Counter(
            (ord(spelling[block.a + step]), ord(self._spelling[block.b + step]))
            for block in blind.as_matching_blocks()
            for step in range(block.size)
        )
        mapping: dict[str, str] = {}
        for (a, b), _ in votes.most_common():
            if (
                (their_names.get(a), my_names.get(b)) in pairs
                and their_names[a] not in mapping
                and my_names[b] not in mapping.values()
            ):
                mapping[their_names[a]] = my_names[b]
        return mapping

    def _improve(
        self,
        spelling: str,
        pinned: dict[str, str],
        mapping: dict[str, str],
        theirs: list[str],
        pairs: list[_Pair],
    ) -> dict[str, str]:
        """Tries each other pairing once, swapping with whoever holds the name."""
        codes, offset = self._codes, len(self._codes) + 1
        base = {codes[name]: _ANONYMOUS for name in theirs if name in codes}
        base |= {offset + codes[name]: codes[name] for name in pinned.values() if name in codes}

        def distance(trial: dict[str, str]) -> int:
            table = base | {codes[a]: codes[b] for a, b in trial.items()}
            return Levenshtein.distance(spelling.translate(table), self._spelling)

        best = distance(mapping)
        pairs = [(a, b) for a, b in pairs if a in codes]
        for a, b in pairs if len(pairs) <= _MOST_TRIALS else ():
            if mapping.get(a) == b:
                continue
            trial = {x: y for x, y in mapping.items() if y != b} | {a: b}
            if a in mapping:
                trial |= {
                    x: mapping[a] for x, y in mapping.items() if y == b and (x, mapping[a]) in pairs
                }
            if (reached := distance(trial)) < best:
                best, mapping = reached, trial
        return mapping
