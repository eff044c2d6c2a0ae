"""What one run of a student's program may use."""

from __future__ import annotations

import contextlib
import resource

FLOOD_CHARACTERS = 1 << 20  # a run that times out after printing this much is told of its output
OUTPUT_CHARACTERS = FLOOD_CHARACTERS
MEMORY_BYTES = 512 << 20
SCRATCH_BYTES = 64 << 20
PROCESSES = 64
RECURSION_DEPTH = 1000

# Under a step limit the other limits shrink to match, so that a runaway mutant is cheap.
_BASE_SECONDS, _SECONDS_PER_STEP = 0.025, 2e-6
_BASE_BYTES, _BYTES_PER_STEP = 16 << 20, 256


def allow_output(largest_answer: int, has_native_tests: bool) -> None:
    """A right answer is never too long. A native test may compute one that we cannot see."""
    global OUTPUT_CHARACTERS, _BASE_BYTES
    OUTPUT_CHARACTERS = OUTPUT_CHARACTERS * (8 if has_native_tests else 1) + 2 * largest_answer
    _BASE_BYTES += 32 * largest_answer  # held as lines, and four bytes a character


def seconds_for(steps: int | None, most: float) -> float:
    return most if steps is None else min(most, _BASE_SECONDS + steps * _SECONDS_PER_STEP)


def steps_worth(seconds: float) -> int:
    return int(seconds / _SECONDS_PER_STEP)


def bytes_for(steps: int | None) -> int:
    if steps is None:
        return MEMORY_BYTES
    return min(MEMORY_BYTES, _BASE_BYTES + steps * _BYTES_PER_STEP)


def wall_seconds(processor_seconds: float) -> float:
    """For a program that waits instead of working. Long, since a busy machine looks the same."""
    return 1 + 4 * processor_seconds


def address_space() -> int:
    """The bytes that this process has mapped, or 0 where the system does not say."""
    try:
        with open("/proc/self/statm", "rb", buffering=0) as status:
            return int(status.read().split()[0]) * resource.getpagesize()
    except OSError:
        return 0


def set_limit(kind: int, amount: int, *, final: bool = False) -> None:
    """A limit that is not final can be raised again, up to the last final one."""
    ceiling = resource.getrlimit(kind)[1]
    if ceiling != resource.RLIM_INFINITY:
        amount = min(amount, ceiling)
    with contextlib.suppress(ValueError, OSError):  # macOS refuses a limit on memory
        resource.setrlimit(kind, (amount, amount if final else ceiling))


def limit_memory(more_bytes: int, *, final: bool = False) -> None:
    set_limit(resource.RLIMIT_AS, (address_space() or 4 << 30) + more_bytes, final=final)
