"""A program's classes: their bases, methods and attributes."""

import ast
from dataclasses import dataclass, field

from repairer.source.program import Function, Program, per_program

_PROPERTIES = frozenset({"property", "cached_property", "setter", "getter", "deleter"})


@dataclass(eq=False)
class Class:
    """The fields hold what it defines itself. `lineage` and `members` add what it inherits."""

    node: ast.ClassDef
    bases: list["Class"] = field(default_factory=list)  # those that the program defines
    methods: dict[str, Function] = field(default_factory=dict)  # for a property, its getter
    class_attributes: dict[str, ast.stmt] = field(default_factory=dict)  # dataclass fields too
    instance_attributes: dict[str, list[ast.Attribute]] = field(default_factory=dict)  # `self.x =`

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def lineage(self) -> list["Class"]:
        """Itself, then its ancestors in the program, nearest first."""
        found = [self]
        for known in found:  # the list grows as it is read
            found += [base for base in known.bases if base not in found]
        return found

    @property
    def attributes(self) -> list[str]:
        """What `self.NAME` may read without a call: data and properties, inherited ones too."""
        return [n for n in self.members if (m := self.method(n)) is None or is_property(m)]

    @property
    def members(self) -> list[str]:
        tables = ((*c.instance_attributes, *c.class_attributes, *c.methods) for c in self.lineage)
        return list(dict.fromkeys(name for table in tables for name in table))

    @property
    def inherited_methods(self) -> set[str]:
        return {name for base in self.lineage[1:] for name in base.methods}

    def method(self, name: str) -> Function | None:
        return next((c.methods[name] for c in self.lineage if name in c.methods), None)


@per_program
def classes(program: Program) -> dict[str, Class]:
    """By name, at any depth. Of two with one name, the later."""
    return {found.name: found for found in _by_node(program).values()}


@per_program
def _by_node(program: Program) -> dict[ast.AST, Class]:
    found = [_read(program, s) for s in program.statements if isinstance(s, ast.ClassDef)]
    by_name = {one.name: one for one in found}
    for one in found:
        bases = (by_name.get(last_name(base)) for base in one.node.bases)
        one.bases = [base for base in bases if base and base is not one]
    return {one.node: one for one in found}


def _read(program: Program, node: ast.ClassDef) -> Class:
    found = Class(node)
    for member in node.body:
        if isinstance(member, Function):
            if decorators(member).isdisjoint(("setter", "deleter")):
                found.methods[member.name] = member
            own = None if "classmethod" in decorators(member) else _receiver(member)
            for inner in program.within(member) if own else ():
                is_set = isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store)
                if is_set and isinstance(inner, ast.Attribute) and is_name(inner.value, own):
                    found.instance_attributes.setdefault(inner.attr, []).append(inner)
        elif isinstance(member, ast.Assign | ast.AnnAssign):
            targets = member.targets if isinstance(member, ast.Assign) else [member.target]
            stored = (n for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))
            found.class_attributes |= {name.id: member for name in stored}
    return found


def class_of(program: Program, node: ast.AST) -> Class | None:
    """The innermost class that holds a node."""
    known = _by_node(program)
    return next((known[up] for up in program.ancestors(node) if up in known), None)


def method_of(program: Program, node: ast.AST) -> Function | None:
    """The method that is, or holds, a node."""
    around = (up for up in (node, *program.ancestors(node)) if isinstance(up, Function))
    return next((up for up in around if isinstance(program.parent[up], ast.ClassDef)), None)


def self_name(program: Program, node: ast.AST) -> str | None:
    """What the method around a node calls its `self` or `cls`."""
    method = method_of(program, node)
    return _receiver(method) if method else None


def _receiver(method: Function) -> str | None:
    parameters = [*method.args.posonlyargs, *method.args.args]
    return parameters[0].arg if parameters and "staticmethod" not in decorators(method) else None


def decorators(node: Function | ast.ClassDef) -> set[str]:
    """By their last names: `setter` for `@total.setter`, and `wraps` for `@functools.wraps(f)`."""
    return {last_name(getattr(one, "func", one)) for one in node.decorator_list}


def is_property(function: Function) -> bool:
    return not _PROPERTIES.isdisjoint(decorators(function))


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_name(node: ast.AST, name: str | None) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def last_name(node: ast.AST) -> str:
    """`c` for `c` and for `a.b.c`, and empty for anything else."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
