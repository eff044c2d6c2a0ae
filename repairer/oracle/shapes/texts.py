"""Strings: a category from a pool, or free text over the examples' kinds of character."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from repairer.oracle.shapes.base import Category, Context, Random, Rejected, Shape

_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_CALENDAR = frozenset(
    name[:end] for name in f"{_MONTHS} {_DAYS}".lower().split() for end in (3, None)
)
_LONGEST_DRAWN = 14


@dataclass(frozen=True)
class Text(Shape):
    seen: tuple[str, ...]
    used: str  # every character of every example, so that each is as common as it was there
    alphabet: str
    shortest: int
    longest: int
    trimmed: bool  # no example starts or ends with a blank
    single_spaced: bool

    def draw(self, random: Random) -> str:
        if random.chance(20):
            return self.mutate(random.pick(self.seen), random)
        longest = min(self.longest, random.pick((3, 6, _LONGEST_DRAWN)))
        length = random.between(self.shortest, longest)
        if random.chance(40):  # few letters, so that they repeat
            letters = self._letter(random), self._letter(random), self._letter(random)
            text = "".join(random.pick(letters) for _ in range(length))
        else:
            text = "".join(self._letter(random) for _ in range(length))
        return self.constrain(self._patterned(text, random) if random.chance(35) else text, random)

    def mutate(self, value: str, random: Random) -> str:
        at = random.between(0, len(value) - 1)
        before, letter, after = value[:at], value[at : at + 1], value[at + 1 :]
        other = random.pick(self.seen)
        variants = (
            before + self._letter(random) + after,
            before + self._letter(random) + letter + after,
            value + self._letter(random),
            before + after,
            before + letter * 2 + after,
            before + letter.swapcase() + after,
            before + after[:1] + letter + after[1:],
            before + other[len(other) // 2 :],
            random.pick((value.lower(), value.upper(), value.title(), value[::-1])),
            " ".join(random.shuffled(value.split(" "))[: at + 1]),
            self._patterned(value, random),
        )
        return self.constrain(random.pick(variants), random)

    def constrain(self, value: str, random: Random) -> str:
        text = "".join(c if c in self.alphabet else c.swapcase() for c in value)
        text = "".join(c for c in text if c in self.alphabet)[: self.longest]
        while self.single_spaced and "  " in text:
            text = text.replace("  ", " ")
        text = text.strip() if self.trimmed else text
        return self.resize(text, max(len(text), self.shortest), random)

    def resize(self, value: str, length: int, random: Random) -> str:
        if not self.shortest <= length <= self.longest:
            raise Rejected
        text = value[:length].rstrip() if self.trimmed else value[:length]
        solid = self.used.replace(" ", "") or self.alphabet
        return text + "".join(random.pick(solid) for _ in range(length - len(text)))

    def _letter(self, random: Random) -> str:
        return random.pick(self.used if random.chance(65) else self.alphabet)

    def _patterned(self, text: str, random: Random) -> str:
        """Symmetry and repetition, whole or just spoilt, which chance alone would never give."""
        half = text[: (len(text) + 1) // 2]
        mirrored = half + half[: len(text) // 2][::-1]
        at = random.between(0, len(text) - 1)
        return random.pick((
            mirrored,
            mirrored.capitalize(),
            mirrored[:at] + mirrored[at : at + 1].swapcase() + mirrored[at + 1 :],
            mirrored[:at] + self._letter(random) + mirrored[at + 1 :],
            mirrored[:at] + self._letter(random) + mirrored[at:],
            text[:-1] + text[:1],
            half * 2,
        ))  # fmt: skip


def infer_text(values: Sequence[str], context: Context) -> Shape:
    seen = tuple(dict.fromkeys(values))
    used = "".join(seen)
    if not used or is_category(values, context):
        return Category(seen)
    lengths = {len(value) for value in seen}
    if len(lengths) == 1 and (len(seen) >= 4 or lengths == {1}):
        shortest = longest = min(lengths)
    else:
        shortest = 0 if context.edge == "empty" else min(1, *lengths)
        longest = max(6, max(lengths) + 2)
    trimmed = all(value == value.strip() for value in seen)
    single_spaced = not any("  " in value for value in seen)
    return Text(seen, used, alphabet_of(used), shortest, longest, trimmed, single_spaced)


def is_category(values: Sequence[str], context: Context) -> bool:
    counts = Counter(values)
    lowered = {value.lower() for value in counts}
    if lowered <= _CALENDAR:
        return True
    named = len(lowered & context.words - {""})
    if named >= min(2, len(lowered)) and 2 * named >= len(lowered):
        return True
    # Good-Turing: the share of values seen once is the chance that the next one is new.
    seen_once = sum(count == 1 for count in counts.values())
    return len(values) >= 3 and 4 * seen_once <= len(values)


def alphabet_of(used: str) -> str:
    letters = set(used)
    if len(letters) > 8 or len(used) < 3 * len(letters):  # else a code such as DNA or binary
        letters.update(*(members for members in _CLASSES if letters & set(members)))
    return "".join(sorted(letters))
