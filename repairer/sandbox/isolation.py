"""What the operating system keeps student code from doing."""

from dataclasses import dataclass

GUARDS = ("network", "files", "signals", "processes", "scratch size")


@dataclass(frozen=True)
class Isolation:
    guards: tuple[str, ...] = ()  # those of `GUARDS` that are in force
    means: tuple[str, ...] = ()  # the kernel facilities that provide them

    @property
    def lacking(self) -> str | None:
        """One line on what is not in force."""
        missing = [guard for guard in GUARDS if guard not in self.guards]
        if not missing:
            return None
        return (
            f"student code is not fully isolated on this system: no guard on {', '.join(missing)}"
        )

    def __str__(self) -> str:
        if not self.guards:
            return "resource limits only"
        return f"{', '.join(self.guards)} (by {', '.join(self.means)})"
