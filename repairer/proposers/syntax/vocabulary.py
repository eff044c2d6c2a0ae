"""What the rest of a program says about its names, read from tokens since there is no tree."""

import builtins
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from repairer.proposers.syntax.line import Line, is_name, line_of
from repairer.proposers.syntax.statements import is_sound

BUILTINS = frozenset(dir(builtins))
METHODS = frozenset(name for kind in (str, list, dict, set) for name in dir(kind))

_ASSIGNMENT = re.compile(r"\s*(\w+)\s*=(?!=)\s*(.*)")
_DEFINITION = re.compile(r"\s*def\s+(\w+)\s*\(([^()]*)\)")
_BINDING = re.compile(r"\b(?:def|import|as|class)\b(.*)|\bfor\b(.*?)\bin\b|^([\w\s,]*)=(?!=)")
_KINDS = {
    "list": re.compile(r"\[.*|.*\.split\s*\([^()]*\)|(list|sorted)\s*\(.*"),
    "text": re.compile(r'"§*"|(input|str)\s*\([^()]*\)|str\s*\(input.*'),
    "number": re.compile(r"-?[\d.]+|(int|float|len|round|abs)\s*\(.*|[^\"]*(/|\s-\s)[^\"]*"),
}


@dataclass
class Vocabulary:
    names: set[str] = field(default_factory=set)
    variables: dict[str, str | None] = field(default_factory=dict)  # to a kind, if it has just one
    arities: dict[str, tuple[int, int]] = field(default_factory=dict)
    strings: set[str] = field(default_factory=set)  # the literals that the student closed

    @classmethod
    def of(cls, statements: Iterable[str]) -> "Vocabulary":
        vocabulary = cls()
        for text in statements:
            vocabulary._learn(line_of(text))
        return vocabulary

    def knows(self, name: str) -> bool:
        return name in self.names or name in BUILTINS

    def is_function(self, name: str) -> bool:
        return name in self.arities or (name in BUILTINS and name not in self.variables)

    def _learn(self, line: Line) -> None:
        if is_sound(line.text):
            self.names.update(token.text for token in line.tokens if is_name(token))
        else:
            for match in _BINDING.finditer(line.masked):
                self.names.update(re.findall(r"\w+", match[match.lastindex or 0]))
        if not line.stray_quotes:
            self.strings.update(t.text[1:-1] for t in line.tokens if t.kind == "string")
        if found := _ASSIGNMENT.match(line.masked):
            name, value = found[1], found[2][:200]
            kind = next((kind for kind, form in _KINDS.items() if form.fullmatch(value)), None)
            self.variables[name] = kind if self.variables.get(name, kind) == kind else None
        elif line.first == "for" and len(line.words) > 3:
            self.variables[line.words[1]] = "number" if line.words[3] == "range" else None
        elif found := _DEFINITION.match(line.masked):
            count = found[2].count(",") + bool(found[2].strip())
            for parameter in re.findall(r"(?:^|,)\s*(\w+)", found[2]):
                self.variables.setdefault(parameter, None)
            spread = "*" in found[2] or "self" in found[2]
            self.arities[found[1]] = (0, 99) if spread else (count - found[2].count("="), count)
