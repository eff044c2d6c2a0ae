"""What a hook asks of the process that finds hints, and what it hears back."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from repairer.core.deadline import Deadline
from repairer.core.hints import Hint
from repairer.engine.options import Options
from repairer.hooks.visibility import Visibility
from repairer.report.escaping import printable
from repairer.submissions.manifest import Manifest

_LONGEST_PATCH = 20_000  # characters


@dataclass(frozen=True)
class Request:
    file: str
    manifest: Manifest
    options: Options
    deadline: Deadline
    visibility: Visibility = field(default_factory=Visibility)
    feedback: Path | None = None  # the instructor's own, as a batch's report saved it
    assignment: str = ""  # its name there


@dataclass(frozen=True)
class Advice:
    """With no hints and no problem, the program is correct."""

    hints: tuple[Hint, ...] = ()
    bug: str = ""
    program: str = ""  # a digest, which tells a changed resubmission from the same one again
    diff: str = ""
    is_partial: bool = False  # the patch passes more tests, though not all
    problem: str = ""  # fit for a log that students read
    detail: str = ""  # for staff: it may name a hidden test

    def up_to(self, level: int) -> list[Hint]:
        return [hint for hint in self.hints if hint.level <= level]

    def paragraphs(self, level: int) -> list[str]:
        return ["\n".join(map(printable, hint.text.split("\n"))) for hint in self.up_to(level)]

    @property
    def patch(self) -> str:
        lines = self.diff[:_LONGEST_PATCH].replace("\r\n", "\n").split("\n")
        cut = "\n(the rest is left out)" if len(self.diff) > _LONGEST_PATCH else ""
        return "\n".join(map(printable, lines)).rstrip("\n") + cut

    @property
    def patch_title(self) -> str:
        return f"A patch that passes {'more of ' * self.is_partial}the tests:"

    def text(self, level: int, *, with_patch: bool = False) -> str:
        """Plain text, with no control character but line ends and tabs."""
        patch = [f"{self.patch_title}\n{self.patch}"] * bool(with_patch and self.diff)
        return "\n\n".join(self.paragraphs(level) + patch)

    def to_line(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_line(cls, line: bytes) -> "Advice":
        fields = json.loads(line)
        hints = tuple(Hint(**hint) for hint in fields.pop("hints"))
        return cls(hints, **fields)
