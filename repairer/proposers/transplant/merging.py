"""A donor's code merged into the student's text: a statement, a function, or all of it."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from repairer.analysis import names
from repairer.analysis.calls import functions
from repairer.analysis.classes import classes, is_dunder
from repairer.analysis.scopes import bindings_of, bound_name
from repairer.analysis.types import guess_type
from repairer.proposers.transplant.interface import Interface
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, is_docstring, per_program
from repairer.source.tokens import row_tokens
from repairer.source.tree_diff import Definition, Difference, Import, differences, files

_FIELD = re.compile(r"\{[^{}]*\}")
_WORD = re.compile(r"\w+")


class Merge:
    """The donor is stripped, and already has the student's names."""

    def __init__(self, student: Program, donor: Program, tests: Interface) -> None:
        self._student, self._donor, self._tests = student, donor, tests
        defined = (s.name for s in donor.tree.body if isinstance(s, Definition))
        # Where the tests import names, a donor's other top-level code is only its author's trials.
        self.is_library = not tests.words.isdisjoint(defined)
        found = differences(student, donor, by_name=self.is_library)
        self.is_possible = found is not None
        self.differences = found or []

    def of(self, chosen: Sequence[Difference], with_own: bool = False) -> Edit:
        """These, with what they need of the donor, and `with_own` what the student's code does."""
        taken = self._with_needs(chosen, with_own)
        return combine(self._student.source, self._edits(taken + self._orphans(taken)))

    def of_part(self, difference: Difference, edit: Edit) -> Edit:
        part = difference._replace(edits=[edit])
        needs = self._with_needs([part])[1:]
        return combine(self._student.source, [edit, *self._edits(needs)]) if needs else edit

    def programs(self, suspects: Sequence[str]) -> Iterator[str]:
        """Ever more of the donor: what is missing, a suspect function, all suspects, the rest."""
        changed = [one for one in self.differences if one.kind == "changed"]
        required = [one for one in self.differences if self.is_required(one)]
        stages = [changed]
        if self.is_library:
            cleared = {f for name, f in functions(self._student).items() if name not in suspects}
            suspected = [one for one in changed if suspects and one.owner not in cleared]
            owners = dict.fromkeys(o.owner for o in suspected if isinstance(o.owner, Function))
            alone = ([one for one in suspected if one.owner is owner] for owner in owners)
            extra = list(filter(self._may_go, self.differences))
            stages = [[], *alone, suspected, changed, changed + extra]
        stages = [stage + required for stage in stages if stage or required] or [[]]
        source = self._student.source
        texts = (self._annotatable(self.of(stage, with_own=True).apply(source)) for stage in stages)
        return iter(dict.fromkeys(texts))

    def loadable(self) -> str:
        """With only what the student's own code needs: an import, a helper, annotations put off."""
        return self._annotatable(self.of([], with_own=True).apply(self._student.source))

    def exact(self) -> str:
        """The donor statement for statement, as tests that read or run the whole file may need."""
        whole = differences(self._student, self._donor, by_name=False) or []
        edit = combine(self._student.source, [edit for one in whole for edit in one.edits])
        return self._annotatable(edit.apply(self._student.source))

    def is_required(self, difference: Difference) -> bool:
        """Missing, and perhaps used by the tests or by Python itself."""
        if difference.kind != "missing" or isinstance(difference.new[0], ast.alias):
            return False
        is_member = isinstance(difference.owner, ast.ClassDef)
        tested = self._tests.members if is_member else self._tests.words
        return any(name in tested or is_dunder(name) for name in self._defined(difference))

    def _may_go(self, difference: Difference) -> bool:
        """What only the student has, if it could get in the donor's way."""
        if difference.kind != "extra":
            return False
        is_member = isinstance(difference.owner, ast.ClassDef)
        return is_member or not isinstance(difference.old[0], Definition | Import)

    def _edits(self, chosen: list[Difference]) -> list[Edit]:
        wanted = set(map(id, chosen))
        return [edit for one in self.differences if id(one) in wanted for edit in one.edits]

    def _with_needs(self, chosen: Sequence[Difference], with_own: bool = False) -> list[Difference]:
        taken = list(chosen)
        for path in files(self._student) if with_own else ():
            self._add_providers(taken, _file_words(self._student)[path], (path, None))
        for one in taken if self._providers else ():  # the list grows as it is read
            used = set[str]().union(*(_words(edit.text) for edit in one.edits))
            self._add_providers(taken, used, (one.owner, one.path, None))
        return taken

    def _add_providers(
        self, taken: list[Difference], used: Iterable[str], scopes: Iterable[object]
    ) -> None:
        for key in ((scope, name) for scope in scopes for name in sorted(used)):
            taken += [one for one in self._providers.get(key, ()) if one not in taken]

    @cached_property
    def _providers(self) -> dict[tuple[object, str], list[Difference]]:
        """For a name that the student lacks, in a function, a file or anywhere: what binds it."""
        found: dict[tuple[object, str], list[Difference]] = {}
        student = self._student
        members = {name for owner in classes(student).values() for name in owner.members}
        for one in self.differences:
            if one.kind == "missing":
                scope = one.path if isinstance(one.new[0], ast.alias) else None
                for name in self._defined(one):
                    found.setdefault((scope, name), []).append(one)
            elif one.kind == "changed":
                added = set[str]().union(*(_words(edit.text) for edit in one.edits))
                own = _variables(student).get(one.owner, ())
                for node in (node for part in one.new for node in ast.walk(part)):
                    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                        if node.attr in added and node.attr not in members:
                            found.setdefault((None, node.attr), [one])
                    elif (bound := bound_name(node)) in added and bound and bound not in own:
                        is_local = isinstance(one.owner, Function)
                        found.setdefault((one.owner if is_local else None, bound), [one])
        return found

    def _defined(self, difference: Difference) -> list[str]:
        parts = (p for new in difference.new for p in (new, *getattr(new, "targets", ())))
        return [name for part in parts if (name := bound_name(getattr(part, "target", part)))]

    def _orphans(self, taken: list[Difference]) -> list[Difference]:
        """The student's helpers that nothing would call any more."""
        source = self._student.source
        helpers = {
            one.old[0].name: one
            for one in self.differences
            if one.kind == "extra" and isinstance(one.old[0], Function) and one not in taken
            if one.old[0].name not in self._tests.words and not is_dunder(one.old[0].name)
        }
        found: list[Difference] = []
        for name, helper in [*helpers.items()] * 2:  # the second round takes helpers' helpers
            if helper not in found and name in _words(helper.edits[0].apply(source)):
                merged = combine(source, self._edits([*taken, *found, helper])).apply(source)
                found += [helper] * (name not in _words(merged))
        return found

    def _annotatable(self, merged: str) -> str:
        """The student's annotations stay, so one that would raise is put off instead."""
        for path, (_, statements) in reversed(files(self._student).items()):
            early = _early_names(self._student).intersection(_file_words(self._student)[path])
            if any((path, name) not in self._providers for name in early):
                first = next(s for s in statements if not is_docstring(s))
                above = self._student.source[: self._student.extent([first])[0]]
                if merged.startswith(above):
                    merged = f"{above}from __future__ import annotations\n{merged[len(above) :]}"
        return merged


@lru_cache(maxsize=1024)
def _words(code: str) -> frozenset[str]:
    """The names in some code, and those inside its f-strings."""
    tokens = row_tokens(code)
    fields = (f for t in tokens if t.kind == "string" for f in _FIELD.findall(t.text))
    plain = (token.text for token in tokens if token.kind == "name")
    return frozenset((*plain, *_WORD.findall(" ".join(fields))))


@per_program
def _file_words(program: Program) -> dict[str, frozenset[str]]:
    return {path: _words(program.code(body)) for path, (_, body) in files(program).items()}


@per_program
def _variables(program: Program) -> dict[ast.AST, set[str]]:
    owners = (n for n in program.nodes if isinstance(n, Definition | ast.Module))
    found = {owner: program.within(owner) for owner in owners}
    return {o: {*names.variables(nodes), *names.definitions(nodes)} for o, nodes in found.items()}


@per_program
def _early_names(program: Program) -> frozenset[str]:
    """Those that annotations use before they are defined, or join by `|` to a quoted name."""
    if "import annotations" in program.source:
        return frozenset()
    notes = (getattr(n, "annotation", None) or getattr(n, "returns", None) for n in program.nodes)
    found = set()
    for node in (node for note in notes if note for node in ast.walk(note)):
        if isinstance(node, ast.Name) and node.id not in names.BUILTINS:
            lines = (getattr(binder, "end_lineno", 0) for binder in bindings_of(program, node))
            found |= {node.id} if all(line >= node.lineno for line in lines) else set()
        elif isinstance(node, ast.BinOp) and "str" in map(guess_type, (node.left, node.right)):
            found |= _words(program.text(node))
    return frozenset(found)
