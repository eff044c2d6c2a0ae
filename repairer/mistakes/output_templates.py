"""Reading the wording of expected output: fixed text, with holes where the values go."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?!\w)"


@dataclass(frozen=True)
class Sample:
    """One line that should have been printed, and the variables at that moment."""

    typed: str
    line: str
    scope: Mapping[str, str]


@dataclass(frozen=True)
class Template:
    texts: tuple[str, ...]  # one more than the holes
    holes: tuple[tuple[str, ...], ...]  # what each hole holds in each sample
    scopes: tuple[Mapping[str, str], ...]


def templates(samples: Iterable[Sample]) -> list[Template]:
    """The wordings that the samples share, commonest first."""
    groups: defaultdict[tuple[str, ...], list[tuple[list[str], Sample]]] = defaultdict(list)
    for sample in samples:
        parts = _split(sample)
        groups[tuple(parts[::2])].append((parts[1::2], sample))
    found = [_template(texts, members) for texts, members in groups.items()]
    return sorted(found, key=lambda template: -len(template.scopes))


def _split(sample: Sample) -> list[str]:
    """Text and values in turn. A value is a number, something typed, or a variable's text."""
    typed = [*sample.typed.splitlines(), *re.split(r"[\s,]+", sample.typed)]
    held = [shown[1:-1] for shown in sample.scope.values() if shown[:1] in "'\""]
    held = [text for text in held if len(text) > 2 and text != sample.line]
    words = {word.strip() for word in typed + held if word.strip() and word.strip() in sample.line}
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    options = [rf"(?<!\w){re.escape(word)}(?!\w|\.\d)" for word in longest_first]
    return re.split(f"({'|'.join([*options, _NUMBER])})", sample.line)


def _template(texts: tuple[str, ...], members: list[tuple[list[str], Sample]]) -> Template:
    """A hole that holds the same in every sample, and was never typed, is wording after all."""
    merged, holes = [texts[0]], []
    for index, following in enumerate(texts[1:]):
        values = tuple(values[index] for values, _ in members)
        typed = all(values[0] in sample.typed for _, sample in members)
        if len(members) > 2 and len(set(values)) == 1 and not typed and any(map(str.strip, texts)):
            merged[-1] += values[0] + following
        else:
            holes.append(values)
            merged.append(following)
    return Template(tuple(merged), tuple(holes), tuple(sample.scope for _, sample in members))
