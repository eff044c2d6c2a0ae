"""Everything that an instructor supplies about one task."""

from dataclasses import dataclass, field

from repairer.core.hints import HintSettings
from repairer.core.suite import Suite


@dataclass(frozen=True)
class Rules:
    """The course's rules, which a patch must honour."""

    banned_names: frozenset[str] = frozenset()
    banned_imports: frozenset[str] = frozenset()
    protected_lines: tuple[str, ...] = ()  # starter lines, matched by their tokens
    supplied_files: tuple[str, ...] = ()  # patterns for a project's files that are not searched
    protected_files: frozenset[str] = frozenset()  # of those that are, for one submission


@dataclass(frozen=True)
class Assignment:
    """Programs are held as text with "\\n" line ends, so an assignment can travel to a worker."""

    suite: Suite
    statement: str = ""
    reference: str | None = None
    peers: tuple[str, ...] = ()  # not trusted to be correct
    history: tuple[tuple[str, ...], ...] = ()  # each student's attempts, oldest first
    rules: Rules = Rules()
    strategy: str | None = None  # the source of the instructor's hypothesis strategies
    warnings: tuple[str, ...] = ()  # from reading it, such as peers that were skipped
    reference_helpers: tuple[tuple[str, bytes], ...] = ()  # the modules and data that it needs
    hints: HintSettings = field(default_factory=HintSettings)
