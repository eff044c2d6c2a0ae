"""Independent functions, repaired independently.

Three functions with a bug each are three small searches, where together they would be one of
the product of their sizes. Callees go first, and each repair is the start of the next.
"""

from collections.abc import Sequence
from dataclasses import replace

from repairer.analysis.names import callees
from repairer.core.search import Candidate, function_of, tested_functions
from repairer.core.suite import Case
from repairer.search.budget import Effort
from repairer.search.exam import Goal
from repairer.search.ledger import Entry
from repairer.search.quest import Quest, Setting
from repairer.source.edits import combine
from repairer.source.program import read

_SETTLED_GENERATED = 4


def split(goal: Goal, programs: Sequence[str]) -> list[Goal]:
    """A goal for each tested function, or none where some case is not a call of one."""
    functions = list(dict.fromkeys(function_of(case) for case in goal.tests))
    if None in functions:
        return []
    parsed = [program for program in map(read, programs) if program]

    def reach(name: str | None) -> int:
        return len(
            {c for program in parsed for c in callees(program, name or "") if c in functions}
            - {name}
        )

    def own(cases: tuple[Case, ...], name: str | None) -> tuple[Case, ...]:
        return tuple(case for case in cases if function_of(case) == name)

    everything = tested_functions(goal.tests)
    return [
        Goal(
            own(goal.tests, name),
            own(goal.generated, name),
            own(goal.unlabelled, name),
            focus=name,
            others=everything - {name},
        )
        for name in sorted(functions, key=reach)
    ]


class Relay:
    """Quests in a row. An earlier one may go on improving after it has handed over."""

    def __init__(self, setting: Setting, goals: Sequence[Goal], start: Candidate) -> None:
        self.quests: list[Quest] = []
        self._setting = setting
        self._goals = goals
        self._start = start
        self._handed_over: list[Entry] = []

    def pursue(self, effort: Effort) -> None:
        share = max(1 / len(self._goals), 0.4)
        for index, goal in enumerate(self._goals):
            if index == len(self.quests):
                self.quests.append(self._begin(goal))
            quest = self.quests[index]
            quest.pursue(effort, share)
            quest.conclude()
            if quest.ledger.best is None:
                return

    def _begin(self, goal: Goal) -> Quest:
        if not self.quests or (best := self.quests[-1].ledger.best) is None:
            return Quest(self._setting, goal, [self._start])
        self._handed_over.append(best)
        done = self.quests[-1].exam.goal
        settled = (
            done.settled + done.tests + done.generated[: _SETTLED_GENERATED * (not best.objection)]
        )
        goal = replace(goal, settled=settled)
        return Quest(self._setting, goal, [Candidate(best.source, best.origin)])

    @property
    def furthest(self) -> str:
        """The program with as many functions repaired as could be."""
        best = self.quests[-1].ledger.best if self.quests else None
        return best.source if best else self.quests[-1].start if self.quests else self._start.source

    def results(self) -> list[Candidate]:
        """The last quest's patch, with and without what the others have found since."""
        last = self.quests[-1].ledger.best if len(self.quests) == len(self._goals) else None
        if last is None:
            return []
        merged = last.source
        for quest, given in zip(self.quests, self._handed_over, strict=False):
            if (best := quest.ledger.best) and best is not given:
                merged = _carry_over(given.source, best.source, merged)
        return [
            Candidate(source, self._origin()) for source in dict.fromkeys([merged, last.source])
        ]

    def _origin(self) -> str:
        """The proposer that changed the most."""
        distance = self._setting.ruler.distance
        gains = {
            best.distance - distance(quest.start): best.origin
            for quest in self.quests
            if (best := quest.ledger.best)
        }
        return gains[max(gains)]


def _carry_over(before: str, after: str, onto: str) -> str:
    """Makes in `onto` the changes to top-level functions that turned `before` into `after`."""
    old, new, target = read(before), read(after), read(onto)
    if old is None or new is None or target is None:
        return onto
    edits = []
    added = ""
    for name in dict.fromkeys([*old.functions, *new.functions]):
        was, now = (p.code([p.functions[name]]) if name in p.functions else "" for p in (old, new))
        if was != now and name in target.functions:
            edits.append(target.restate(target.functions[name], now))
        elif was != now:
            added += f"\n{now}\n"
    return combine(onto, edits).apply(onto) + added
