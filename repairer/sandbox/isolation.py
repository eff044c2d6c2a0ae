"""What the operating system keeps student code from doing."""

from dataclasses import dataclass

# The versions of Landlock that first guard these.
_TRUNCATION, _SIGNALS, _UNIX_SOCKETS = 3, 6, 9


@dataclass(frozen=True)
class Isolation:
    namespaces: bool = False
    landlock: int = 0  # its version, or 0 without it
    seccomp: bool = False
    bounded_scratch: bool = False

    @property
    def guards(self) -> dict[str, bool]:
        """Each thing that is guarded under full isolation, and whether it is here."""
        apart = self.namespaces or self.landlock >= _SIGNALS
        read_only = self.bounded_scratch and self.landlock > 0
        return {
            "the network": self.seccomp or (self.namespaces and self.landlock >= _UNIX_SOCKETS),
            "your files": read_only or self.landlock >= _TRUNCATION,
            "other processes": apart,
            "disk space": self.bounded_scratch,
        }

    @property
    def lacking(self) -> str | None:
        """One line on what is not in force."""
        missing = [name for name, held in self.guards.items() if not held]
        if not missing:
            return None
        return f"this system cannot fully guard {_listed(missing)} from student code"

    def __str__(self) -> str:
        facilities = {
            "namespaces": self.namespaces,
            f"Landlock {self.landlock}": self.landlock,
            "seccomp": self.seccomp,
            "resource limits": True,
        }
        return _listed([name for name, used in facilities.items() if used])


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
