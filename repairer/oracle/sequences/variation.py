"""New sequences of calls from recorded ones: in another order, and with other arguments."""

import ast
import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

from repairer.oracle.forms import literal
from repairer.oracle.generate import Example
from repairer.oracle.sequences.recording import Script, callee_of
from repairer.oracle.shapes.base import Context, Random, Rejected, Shape
from repairer.oracle.shapes.inference import infer
from repairer.oracle.to_cases import REORDERED, Input

_POOL = 240
_VARIABLE = re.compile(r"'[^']*'|\"[^\"]*\"|\b([a-z]\w*)_\d+\b")  # outside strings

Parameter = tuple[str, int | str]  # what is called, and which argument


def plain_calls(scripts: Sequence[Script]) -> list[Example]:
    """The scripts that are one call of a function, which count as literal tests do."""
    return [
        ("call", one.calls[0].partition(" = ")[2], one.result) for one in scripts if _is_plain(one)
    ]


def vary_scripts(scripts: Sequence[Script], context: Context, seed: int) -> list[Input]:
    scripts = [script for script in scripts if not _is_plain(script)]
    varier = _Varier(scripts, context, Random(seed))
    # As they stand too: each looks at all that any test looks at, and its own test did not.
    found = {text: Input("call", text, None) for text in map(_spelt, scripts)}
    for turn in range(2 * _POOL if scripts else 0):
        with contextlib.suppress(Rejected):
            script, edge = varier.vary(scripts[turn % len(scripts)])
            if len(found) < _POOL:
                text = _spelt(script)
                found.setdefault(text, Input("call", text, edge))
    return list(found.values())


def _is_plain(script: Script) -> bool:
    is_function = re.match(r"result_\d+ = \w+\(", script.calls[0])
    return len(script.calls) == 1 and not script.imports and bool(is_function)


def _spelt(script: Script) -> str:
    """With its variables numbered from 1, and what is observed as its last line."""
    assigned = {line.partition(" = ")[0] for line in script.calls}
    observed = [one for one in script.observed if re.split(r"[.[]", one)[0] in assigned]
    if not observed:
        raise Rejected
    names: dict[str, str] = {}

    def renamed(match: re.Match[str]) -> str:
        if match[0] not in assigned:
            return match[0]
        count = sum(name.rstrip("0123456789") == match[1] for name in names.values())
        return names.setdefault(match[0], f"{match[1]}{count + 1}")

    last = f"({', '.join(observed)})" if len(observed) > 1 else observed[0]
    return "\n".join([*script.imports, *(_VARIABLE.sub(renamed, x) for x in (*script.calls, last))])


class _Varier:
    def __init__(self, scripts: Sequence[Script], context: Context, random: Random) -> None:
        self._context, self._random = context, random
        self._seen: dict[Parameter, list[Any]] = {}
        self._shapes: dict[Parameter, Shape] = {}
        self._methods: dict[str, dict[str, None]] = {}  # by class, calls that need no other object
        for script in scripts:
            for line in script.calls:
                for parameter, _, value in _arguments(ast.parse(line)):
                    self._seen.setdefault(parameter, []).append(value)
                used = [match for match in _VARIABLE.finditer(line) if match[1]]
                if len(used) == 1 and used[0].start() == 0 and line[used[0].end()] != " ":
                    self._methods.setdefault(used[0][1], {})[line[used[0].end() :]] = None

    def vary(self, script: Script) -> tuple[Script, str | None]:
        calls = list(script.calls)
        way = self._random.pick((REORDERED, REORDERED, "swap", "swap", "new"))
        for _ in range(self._random.pick((1, 1, 2))):
            if way == REORDERED:
                self._reorder(calls)
            else:
                self._change_argument(calls, is_new=way == "new")
        # After the change, a link that is looked at may be gone, and the reference would raise.
        deepest = self._random.pick((1, 2))
        observed = tuple(one for one in script.observed if one.count(".") <= deepest)
        return script._replace(calls=tuple(calls), observed=observed), way

    def _reorder(self, calls: list[str]) -> None:
        """Drops, repeats or moves a call, or adds one that another test makes on this class."""
        random = self._random
        at = random.between(0, len(calls) - 1)
        later = random.between(at + 1, len(calls))
        target, _, rest = calls[at].partition(" = ")
        if rest and target.isidentifier() and not target.startswith("result_"):
            others = list(self._methods.get(target.rpartition("_")[0], ()))
            if not others:
                raise Rejected
            calls.insert(later, target + random.pick(others))
        elif (way := random.between(0, 2)) == 0:
            del calls[at]
        else:
            calls.insert(later, calls[at] if way == 1 else calls.pop(at))
        if not calls:
            raise Rejected

    def _change_argument(self, calls: list[str], *, is_new: bool) -> None:
        at = self._random.between(0, len(calls) - 1)
        tree = ast.parse(calls[at])
        if not (found := list(_arguments(tree))):
            raise Rejected
        parameter, node, value = self._random.pick(found)
        seen = self._seen[parameter]
        if is_new:
            if parameter not in self._shapes:
                self._shapes[parameter] = infer(seen, self._context)
            other = self._shapes[parameter].draw(self._random)
        elif isinstance(value, list) and len(value) > 1 and all(type(v) is dict for v in value):
            other = self._random.shuffled(value)  # records that name each other stay whole
        else:
            other = self._random.pick(seen)
        if type(other) is not type(value):  # such as a test's deliberate misuse
            raise Rejected
        line = calls[at].encode()
        changed = line[: node.col_offset] + literal(other).encode() + line[node.end_col_offset :]
        calls[at] = changed.decode()


def _arguments(tree: ast.Module) -> Iterator[tuple[Parameter, ast.expr, Any]]:
    """The literals that a statement passes or assigns."""
    places: list[tuple[Parameter, ast.expr]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            places += [((callee_of(node), at), one) for at, one in enumerate(node.args)]
            places += [((callee_of(node), one.arg or ""), one.value) for one in node.keywords]
        elif isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name):
            places.append(((getattr(node.targets[0], "attr", "[]"), "="), node.value))
    for parameter, argument in places:
        with contextlib.suppress(ValueError):
            yield parameter, argument, ast.literal_eval(argument)
