"""The place of a crash, the values that met there, and where one of them came from."""

import ast
from dataclasses import dataclass
from typing import TypeVar

from repairer.analysis.effects import IN_PLACE_METHODS
from repairer.core.verdict import Failure
from repairer.diagnosis.values import literal
from repairer.hints.observations.base import Observation, Run, Weight, kind_of, shown, targets
from repairer.hints.recording import Step, Value
from repairer.source.program import Located, called_method, called_name

_Node = TypeVar("_Node", bound=ast.AST)

# The mistakes that an explanation names only where the crash can have no other cause.
_PROVED = (
    "item_as_index",
    "in_place_result",
    "input_not_converted",
    "missing_global",
    "missing_self",
    "shadowed_builtin",
)
# The question and the idea, wherever a name is nearly one that exists.
SPELLING = (
    "How do the two differ?",
    "Python matches names letter for letter, capitals too. Which one did you mean?",
)


@dataclass(frozen=True)
class Crash:
    run: Run
    failure: Failure

    @property
    def step(self) -> Step:
        return self.run.recording.last

    @property
    def node(self) -> Located:
        """The expression that failed, or else the statement: as it stored, say, or unpacked."""
        failed = self.run.recording.failed
        return failed if isinstance(failed, ast.expr) else self.step.node

    @property
    def message(self) -> str:
        return self.failure.message

    def at(self, kind: type[_Node]) -> _Node | None:
        """What failed, or the target that it stores to, if that is of this kind."""
        return next((n for n in (self.node, *targets(self.node)) if isinstance(n, kind)), None)

    def value(self, node: ast.AST | None) -> Value | None:
        recording = self.run.recording
        if node is None or isinstance(node, ast.Constant):
            return self.step.value(node)
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return recording.final_variables.get(ast.unparse(node))
        return recording.final_values.get(node)

    def typed(self, node: ast.expr) -> str:
        """ "`age` is 36, a whole number"."""
        value, code = self.value(node), self.run.code(node)
        if value is None:
            return f"{code} has another type"
        if isinstance(node, ast.Constant) or value.text == "None" or value.text[0] == "<":
            return f"{code} is {kind_of(value)}"
        if value.identity and value.text.startswith(f"{value.type}("):  # which says its type
            return f"{code} is {shown(value)}"
        return f"{code} is {shown(value)}, {kind_of(value)}"

    def maker(self, node: ast.AST) -> Step | None:
        """The step that gave this variable or attribute the value that it has."""
        if not isinstance(node, ast.Name | ast.Attribute):
            return None
        name, value = ast.unparse(node), self.value(node)
        anywhere = (
            s for s in reversed(self.run.steps) if name in map(ast.unparse, targets(s.node))
        )
        same = (s for s in anywhere if value and name in s.after and s.after[name][0] == value[0])
        is_given = name in self.step.call.parameters
        return self.run.source_of(name, self.step) or (None if is_given else next(same, None))

    def origin(self, node: ast.expr) -> str:
        """A sentence, or nothing."""
        step, run, code = self.maker(node), self.run, self.run.code(node)
        if step and isinstance(step.node, ast.For):
            return f"The loop on {run.line(step.node)} took it from {run.code(step.node.iter)}."
        if step and isinstance(step.node, ast.Assign):
            source = step.node.value
            how = "" if literal(ast.unparse(source)) else f", from {run.code(source)}"
            return f"{code} got that value on {run.line(step.node)}{how}."
        caller = self.step.call.caller
        if caller and ast.unparse(node) in self.step.call.parameters:
            return f"It was passed in by the call on {run.line(caller.node)}."
        return ""

    def cause(self, node: ast.expr) -> str:
        """Why what made this value gave one of that type. A sentence, or nothing."""
        step = self.maker(node)
        if step and isinstance(step.node, ast.Assign):
            return self._why(step, step.node.value)
        return "" if step else self._why(self.step, node)

    def _why(self, step: Step, source: ast.expr) -> str:
        value, name = step.value(source), called_name(source) or called_method(source)
        if name == "input":
            return "`input` always gives a string."
        if value is None or value.text != "None":
            return ""
        own = (call for call in self.run.recording.calls if call.caller is step)
        if call := next((one for one in own if one.name == name and one.steps), None):
            last = call.steps[-1].node
            how = (
                "returned None on"
                if isinstance(last, ast.Return)
                else "ended with no `return`, after"
            )
            return f"`{name}` {how} {self.run.line(last)}."
        if name in IN_PLACE_METHODS or name == "shuffle":
            return f"`{name}` changes what it is given, and gives back None."
        reasons = {"print": "only shows a value, and", "get": "found no such key, and so"}
        return f"`{name}` {reasons[name]} gives back None." if name in reasons else ""

    def observed(
        self,
        prediction: str,
        facts: str,
        question: str,
        idea: str,
        *,
        mistake: str = "",
        blames: tuple[ast.expr, ...] = (),
        node: Located | None = None,
        cause: str = "",
        experiment: str | None = None,
        is_proof: bool = False,
    ) -> Observation:
        """`blames` are the expressions whose values may be the cause."""
        related = tuple(step.node for one in blames if (step := self.maker(one)))
        if blames and all(isinstance(one, ast.Constant) for one in blames):
            prediction = ""  # there is nothing to foresee about a literal
        if node is None and isinstance(self.node, ast.stmt) and len(blames) == 1:
            node = blames[0]  # a whole statement is too much to mark
        texts = (prediction, facts.strip().replace(".  ", ". "), question, idea)
        is_proof = is_proof or mistake in _PROVED
        found = Observation(node or self.node, *texts, mistake, Weight.CERTAIN, related, is_proof)
        return found._replace(cause=cause, experiment=experiment)
