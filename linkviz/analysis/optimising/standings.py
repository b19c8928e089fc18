"""Where a race stands, and what can be said of it."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple

from linkviz.methods.registry import METHODS
from linkviz.optimisers.record import Crossing, Moment, Search
from linkviz.optimisers.settings import FOUND, Entrant, Race
from linkviz.problem.model import Problem
from linkviz.runtime.words import count, rounded

_SEEDS, _FEW_SEEDS, _LARGE = 10, 3, 500  # few for a black box, or past so many variables
_TINY = 8  # variables, whose strings an optimiser can simply try


def fitness_text(fitness: float) -> str:
    """With a real minus sign."""
    return rounded(fitness, 6).replace("-", "−")


def entrants_of(race: Race, problem: Problem) -> tuple[Entrant, ...]:
    """By default, no linkage against the true one or, where that is unknown, a learned one."""
    informed = Entrant("ga", "true") if problem.blocks else Entrant()
    return race.entrants or (Entrant("ga", "none"), informed)


def seeds_of(race: Race, problem: Problem) -> int:
    is_costly = problem.box or problem.variables > _LARGE
    return race.seeds or (_FEW_SEEDS if is_costly else _SEEDS)


def describe_cost(race: Race, problem: Problem) -> str:
    entrants, budget = entrants_of(race, problem), race.terms.budget_for(problem.variables)
    runs = len(entrants) * seeds_of(race, problem)
    detects = any(entrant.model in (FOUND, *METHODS) for entrant in entrants)
    besides = ", besides finding the links" * (detects and not race.terms.budget)
    return (
        f"This race would call your function up to {count(runs * budget, 'time')}{besides}: "
        f"{count(runs, 'run')} with a budget of {budget:,}."
    )


def is_tiny(problem: Problem) -> bool:
    return problem.variables <= _TINY


class Tally(NamedTuple):
    """Of a lane's sampled steps, up to some moment."""

    at_stake: int  # solved blocks in either string
    broken: int
    latest: int  # the last moment whose first step is worth a look, or else this one


@dataclass(frozen=True, eq=False)
class Lane:
    entrant: Entrant
    title: str
    searches: tuple[Search, ...] = ()  # by seed; the first has the moments
    tallies: tuple[Tally, ...] = ()  # by moment
    failure: str = ""
    is_running: bool = False  # its only search is not over

    @property
    def moments(self) -> tuple[Moment, ...]:
        return self.searches[0].moments if self.searches else ()

    def place_at(self, evaluations: int) -> int | None:
        """Of the last moment by then."""
        reached = bisect_right(self.moments, evaluations, key=lambda moment: moment.evaluations)
        return reached - 1 if reached else None

    def example_at(self, evaluations: int, number: int = 0) -> tuple[Moment, Crossing] | None:
        """The most telling of the latest steps that tell anything, or the nth after it."""
        if (place := self.place_at(evaluations)) is None:
            return None
        moment = self.moments[self.tallies[place].latest]
        steps = moment.crossings
        return (moment, steps[number % len(steps)]) if steps else None

    @property
    def solved(self) -> list[Search]:
        return [search for search in self.searches if search.solved]

    @property
    def score(self) -> str:
        if not self.searches:
            return "no run" if self.failure else "waiting"
        if self.is_running:
            return f"running, best {fitness_text(self.searches[0].best)}"
        if self.searches[0].target is None:
            return f"median best {fitness_text(median(s.best for s in self.searches))}"
        return f"{len(self.solved)} of {count(len(self.searches), 'run')} solved"

    @property
    def summary(self) -> str:
        if not self.searches or self.is_running:
            return f"{self.title}: {self.score}."
        text = f"{self.title}: {self.score}"
        if solved := self.solved:
            cost = count(round(median(search.evaluations for search in solved)), "evaluation")
            text += f", in {'a median of ' * (len(solved) > 1)}{cost}"
            detection = round(median(search.detection for search in solved))
            if detection and self.entrant.model:
                text += f" ({detection:,} to find the links)"
        elif all(search.evaluations == search.budget for search in self.searches):
            text += f" within {count(self.searches[0].budget, 'evaluation')}"
        return f"{text}."


@dataclass(frozen=True, eq=False)
class Standings:
    race: Race
    lanes: tuple[Lane, ...]
    target: float | None
    budget: int
    is_over: bool = True

    @cached_property
    def stops(self) -> list[int]:
        """The counts of evaluations at which some lane's picture changes."""
        return sorted({moment.evaluations for lane in self.lanes for moment in lane.moments}) or [0]

    @property
    def target_name(self) -> str:
        return "optimum" if self.race.terms.target is None else "target"

    def verdict(self, problem: Problem) -> str:
        if not self.is_over:
            return "So far: " + " ".join(lane.summary for lane in self.lanes)
        all_solved = all(len(lane.solved) == len(lane.searches) > 0 for lane in self.lanes)
        if all_solved and is_tiny(problem):
            return (
                f"Every run reaches the {self.target_name}, but there are only "
                f"{count(2**problem.variables, 'string')} to try, which takes no linkage."
            )
        return " ".join(lane.summary for lane in self.lanes)
