"""What a worker knows, what it is asked, and the loop in which it answers."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, NamedTuple, Protocol

from .progress import CANDIDATE, CASE, NOWHERE

if TYPE_CHECKING:
    from .confinement import Ruleset
    from .outcomes import Outcome
    from .scratch import Scratch
    from .wire import Channel

_FLUSH_SECONDS = 0.01
# Once a case has timed out the program has failed, and its other cases get this share of the time.
SHARE_AFTER_TIMEOUT = 0.04


class Settings(NamedTuple):
    format: str
    comparison: str
    prompts: str
    tolerance: float | None
    seconds: float
    test_files: list[str]
    tests: list[str]  # the ids that the cases stand for, in the suite's order
    listed: list[str]  # all that the suite's own runner listed, whether they count or not
    hidden: list[str]  # the ids of those that students must not see
    largest_answer: int  # the length of the longest expected output, or file that may hold one


class Context(NamedTuple):
    settings: Settings
    scratch: Scratch
    channel: Channel
    progress: memoryview
    ruleset: Ruleset


class Case(NamedTuple):
    kind: str
    given: str
    expected: str
    rule: str  # the check of a call, or the comparison of an output


class Job(NamedTuple):
    cases: list[Case]
    steps: int | None
    watch: list[int] | None  # None where no trace is wanted
    seed: int  # of the random generators
    is_screening: bool  # and not the last word
    test_seconds: float  # to allow for a test's own work, which takes no steps


class Attempt(NamedTuple):
    source: str
    patience: int
    fatal: dict[int, Outcome]  # by case: runs that killed a worker, and must not be repeated


class Handler(Protocol):
    def begin(self, job: Job) -> None: ...

    def run(self, attempt: Attempt) -> list[Outcome]:
        """Outcomes in the order of the job's cases, as far as patience lasts."""

    def rest(self) -> None:
        """Called before rows are sent."""


def serve(context: Context, handler: Handler) -> None:
    """Answers each request with rows of outcomes, one row a source, until the channel closes.

    Rows go out in bunches, so that little is lost with a worker and the reader is seldom woken.
    """
    progress, channel = context.progress, context.channel
    known: list[Case] = []  # each is sent once, and then asked for by its number
    while True:
        context.scratch.release()
        request = channel.receive()
        if "helpers" in request:
            context.scratch.set_helpers(request["helpers"])
        if "tests" in request:
            settings = context.settings
            settings.tests[:], settings.listed[:], settings.hidden[:] = request["tests"]
        first, new = request["learn"]
        known[first:] = [Case(*case) for case in new]
        handler.begin(Job([known[number] for number in request["cases"]], *request["limits"]))
        fatal: dict[int, dict[int, Outcome]] = {}
        for candidate, case, outcome in request["fatal"]:
            fatal.setdefault(candidate, {})[case] = outcome
        rows, flushed = [], time.monotonic()
        for index, (source, patience) in enumerate(request["sources"]):
            progress[CANDIDATE], progress[CASE] = index, NOWHERE
            rows.append(handler.run(Attempt(source, patience, fatal.get(index, {}))))
            progress[CANDIDATE] = NOWHERE
            if time.monotonic() - flushed > _FLUSH_SECONDS:
                handler.rest()
                channel.send(rows)
                rows, flushed = [], time.monotonic()
        if rows:
            handler.rest()
            channel.send(rows)
