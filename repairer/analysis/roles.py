"""Whether a variable holds a collection or one item, so that its name is not given the other job.

It goes by the text, which need not parse.
"""

import re

_NAME = r"\b\d*([^\W\d]\w*)"  # `1st` is read as a number and then a name
_EMPTY = re.compile(_NAME + r" *= *(?:list|tuple|set|dict)?[\[{(] *[\]})]")
_FILLED = re.compile(_NAME + r" *\+?= *(?:[\[{]|\(.*, *\)|(?:list|tuple|set|dict|sorted)\()")
_GROWN = re.compile(_NAME + r"\.(?:append|extend|insert|add|update|get|sort)\(")
_ITEM = re.compile(
    _NAME + r" *= *(?:-?\d+|True|False|\w+(?:\[[^:\]]+\])+|(?:int|float|len)\(.*) *$", re.M
)
_VISITED = re.compile(r"\bfor +(\w+) +in\b")


class Roles:
    def __init__(self, source: str) -> None:
        self._gathering = set(_EMPTY.findall(source))
        self._collections = {*self._gathering, *_FILLED.findall(source), *_GROWN.findall(source)}
        self._items = {*_ITEM.findall(source), *_VISITED.findall(source)} - self._collections

    def suits(self, name: str, others: "Roles", other: str) -> bool:
        """Whether our variable `name` may be called after the variable `other` of `others`."""
        if name == other:
            return True
        if name in self._gathering:
            return other in others._collections
        return not (name in self._items and other in others._collections)
