"""One run of a program, statement by statement, read from the report of its probes."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from repairer.source.program import Function, Program


class Value(NamedTuple):
    text: str  # as Python would show it, within bounds
    type: str
    length: int | None = None
    identity: int = 0  # equal for one and the same changeable object, and otherwise 0
    whole: bool = True  # whether `text` leaves nothing out
    repeats: bool = False  # it holds one changeable object twice
    members: tuple[str, ...] = ()  # at the end of a run: its keys, or what may follow a dot


Variables = Mapping[str, Value]  # also `self.total`, for the program's own objects


@dataclass(eq=False)
class Call:
    node: Function | ast.Module
    caller: "Step | None"  # None where a test made the call
    arguments: Variables = field(default_factory=dict)  # and whatever else it could see by then
    variables: Variables = field(default_factory=dict)  # when last seen
    steps: list["Step"] = field(default_factory=list)
    finished: bool = False

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "")

    @property
    def outermost(self) -> "Call":
        call = self
        while call.caller:
            call = call.caller.call
        return call

    @property
    def parameters(self) -> list[str]:
        if isinstance(self.node, ast.Module):
            return []
        given = self.node.args
        return [one.arg for one in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


@dataclass(eq=False)
class Step:
    """One statement, once. For an `if` or a loop it is the head alone."""

    node: ast.stmt
    call: Call
    before: Variables
    after: Variables
    printed: range = range(0)  # the characters of the output that it wrote
    values: dict[ast.AST, Value] = field(default_factory=dict)  # the last of each expression
    opens_pass: bool = False  # a `for` has just given its variable a value
    loop: "Loop | None" = None  # the innermost that it runs in, or whose head it is
    pass_number: int = 0

    def value(self, node: ast.AST | None) -> Value | None:
        if isinstance(node, ast.Constant):
            size = len(node.value) if isinstance(node.value, str) else None
            return Value(repr(node.value), type(node.value).__name__, size)
        if node is None or node in self.values:
            return self.values[node] if node else None
        is_target = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
        return self.before.get(ast.unparse(node)) if is_target else None

    @property
    def changed(self) -> list[str]:
        """An object is left out where its changed attribute is there to speak for it."""
        old = self.before
        names = [k for k, new in self.after.items() if k not in old or old[k].text != new.text]
        owners = {name.partition(".")[0] for name in names if "." in name}
        made = {name for name in owners if name not in old}
        return [n for n in names if n in made or not (n in owners or n.split(".")[0] in made)]


@dataclass(eq=False)
class Loop:
    """One run of a loop, from its head until it is left."""

    node: ast.For | ast.While
    head: Step
    passes: list[list[Step]] = field(default_factory=list)  # each starts with its head

    @property
    def steps(self) -> Iterator[Step]:
        return (step for steps in self.passes for step in steps)


class Recording:
    def __init__(self, program: Program, report: Any, with_import: bool) -> None:
        self.program = program
        events, self.complete, ending = report
        self.calls: list[Call] = []
        self.steps: list[Step] = []
        self._read(events)
        self.failed: ast.AST | None = None  # the expression that was being worked out at the end
        self.last = self._ending(*ending)
        if not with_import and any(call.outermost.name for call in self.calls):
            self.calls = [call for call in self.calls if call.outermost.name]
            kept = set(self.calls)
            self.steps = [step for step in self.steps if step.call in kept]
        self.loops = [loop for call in self.calls for loop in self._loops(call)]

    def steps_at(self, node: ast.AST) -> list[Step]:
        return [step for step in self.steps if step.node is node and not step.opens_pass]

    def _read(self, events: list[Any]) -> None:
        calls: dict[int, Call] = {}
        running: dict[Call, Step] = {}
        for kind, number, index, detail, *rest in events:
            node, call = self.program.nodes[index], calls.get(number)
            if kind == "call" and isinstance(node, Function | ast.Module):
                caller = running.get(calls[detail]) if detail in calls else None
                calls[number] = Call(node, caller)
                self.calls.append(calls[number])
            elif call and kind == "value":
                if call in running:
                    running[call].values[node] = _value(detail)
            elif call:
                call.variables = {**call.variables, **_variables(detail)}
                call.finished, printed = kind == "leave", int(rest[0])
                if step := running.pop(call, None):
                    step.after, step.printed = call.variables, range(step.printed.start, printed)
                elif not call.steps:
                    call.arguments = call.variables
                if kind == "step":
                    running[call] = step = self._step(node, call)
                    step.printed = range(printed, printed)
                    call.steps.append(step)
                    self.steps.append(step)

    def _step(self, node: ast.AST, call: Call) -> Step:
        statement = node if isinstance(node, ast.stmt) else self.program.parent[node]
        if not isinstance(statement, ast.stmt):
            raise ValueError("not a statement")
        return Step(statement, call, call.variables, call.variables, opens_pass=statement != node)

    def _ending(self, index: int, unfinished: list[int], values: Any, variables: Any) -> Step:
        """The recorded step where there is one, with the fuller values that the end has."""
        nodes = self.program.nodes
        last = self._step(nodes[index], Call(self.program.scope_of(nodes[index]), None))
        recorded = (step for step in reversed(self.steps) if step.node is last.node)
        last = next(recorded, last) if self.complete else last
        self.final_variables = _variables(variables)
        self.final_values = {nodes[number]: _value(value) for number, value in values}
        self.failed = nodes[unfinished[0]] if unfinished else None
        if not last.call.steps:
            last.before = last.after = self.final_variables
            last.values = dict(self.final_values)
        return last

    def _loops(self, call: Call) -> Iterator[Loop]:
        running: list[Loop] = []
        for step in call.steps:
            node = step.node
            while running and not self._is_within(step, running[-1]):
                running.pop()
            if isinstance(node, ast.For | ast.While):
                if not running or running[-1].node is not node:
                    running.append(Loop(node, step))
                    yield running[-1]
                if step.opens_pass or (isinstance(node, ast.While) and holds(step, node.test)):
                    running[-1].passes.append([])
            is_exit = isinstance(node, ast.While) and not holds(step, node.test)
            for loop in running[: -1 if is_exit else None]:
                if loop.passes:
                    loop.passes[-1].append(step)
                    step.loop, step.pass_number = loop, len(loop.passes)

    def _is_within(self, step: Step, loop: Loop) -> bool:
        if step.node is loop.node:
            return step.opens_pass or isinstance(step.node, ast.While)
        around = (step.node, *self.program.ancestors(step.node))
        return any(node in loop.node.body for node in around)


def read_recording(program: Program, report: object, with_import: bool) -> Recording | None:
    """Without `with_import`, what the program does as it loads is left out.

    The report comes from the program's own process, so it may be anything.
    """
    try:
        return Recording(program, report, with_import)
    except (ValueError, TypeError, LookupError):
        return None


def holds(step: Step, test: ast.AST) -> bool:
    value = step.value(test)
    return bool(value and value.length != 0 and value.text not in ("False", "None", "0", "0.0"))


def _variables(raw: Any) -> dict[str, Value]:
    return {_plain(name): _value(value) for name, value in dict(raw).items()}


def _value(raw: Any) -> Value:
    text, kind, length, identity, whole, repeats, *members = raw
    names = tuple(map(_plain, members[0])) if members else ()
    size = None if length is None else int(length)
    return Value(_plain(text), _plain(kind), size, int(identity), bool(whole), bool(repeats), names)


def _plain(text: Any) -> str:
    """A class or an attribute can be given any name, such as a terminal's escape."""
    return str(text) if str(text).isprintable() else ascii(text)[1:-1]
