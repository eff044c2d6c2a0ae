"""The contract between the schedule and a strategy."""

from typing import ClassVar, Literal

from repairer.search.problem import RepairProblem

# up:    from the student's program towards one that passes
# down:  from a program that passes towards the student's
# first: goes before either, and outside their budget
Direction = Literal["up", "down", "first"]


class Strategy:
    """It hands candidates to the problem, and learns of the other strategies only from there.

    A step is short, and charges the meter for its work. The same steps give the same results.
    """

    name: ClassVar[str]
    direction: ClassVar[Direction]

    def __init__(self, problem: RepairProblem) -> None:
        self.problem = problem

    def priority(self) -> int:
        """Within its direction the highest goes next. 0 is nothing to do."""
        raise NotImplementedError

    def is_owed(self) -> bool:
        """Whether it has a step that is due even once the budget is spent."""
        return False

    def step(self) -> None:
        raise NotImplementedError
