"""What a run of an optimiser came to and, if it was watched, how."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from linkviz.methods.evidence.population import Population
from linkviz.runtime.arrays import Bits, Flags, Floats

_ALL_KEPT, _THINNING = 30, 1.12  # after so many rounds, each kept one is this much later
_MOST_ROWS, _FEWEST_ROWS, _BITS_SHOWN = 48, 6, 100_000


class Crossing(NamedTuple):
    """One crossover or mixing step: the parent takes the donor's bits under the mask."""

    parent: Bits
    donor: Bits
    mask: Flags
    parent_fitness: float
    child_fitness: float
    mutated: Flags | None = None  # in the GA, the bits that are then flipped
    is_kept: bool = True  # mixing takes a change for the worse back

    @property
    def child(self) -> Bits:
        """Before any mutation."""
        return np.where(self.mask, self.donor, self.parent)


class Moment(NamedTuple):
    number: int  # of the generation or climb
    evaluations: int
    strings: Bits  # evenly spaced among the population, from its best to its worst
    size: int  # of the population
    crossings: list[Crossing]  # some of those that led here
    learned_from: Population | None = None  # the strings of its linkage tree


class Account(NamedTuple):
    """What an optimiser that finds its own model returns."""

    detection: int  # the evaluations that went into the model
    note: str  # how it came by its string


class History:
    """Keeps the early rounds, ever fewer of the later ones, and the last."""

    def __init__(self, variables: int) -> None:
        self.rows = int(np.clip(_BITS_SHOWN // variables, _FEWEST_ROWS, _MOST_ROWS))
        self.moments: list[Moment] = []

    def wants(self, number: int) -> bool:
        return number <= _ALL_KEPT or number >= _THINNING * self.moments[-1].number

    def sample(self, strings: Bits, values: Floats) -> Bits:
        ranks = np.linspace(0, len(values) - 1, min(len(values), self.rows)).round().astype(int)
        shown: Bits = strings[np.argsort(-values, kind="stable")[ranks]]
        return shown


@dataclass(frozen=True, eq=False)
class Search:
    """The result of `linkviz.optimise`.

    Attributes
    ----------
    best : float
        The highest fitness seen.
    string : ndarray
        The string of 0 and 1 that has it.
    evaluations : int
        All that were spent, those on detection included.
    solved : bool or None
        Whether `best` reaches the target. None where there is no target.
    target : float or None
        The one given, or else the exact optimum where that can be worked out.
    budget, seed : int
        As given or chosen.
    detection : int
        Those of the evaluations that went into finding the links, or learning the function.
    improvements : ndarray
        A row for each new best: the evaluations so far, and its fitness.
    notes : tuple of str
        What else there is to say of the run.

    Examples
    --------
    >>> import linkviz
    >>> linkviz.optimise("trap(s1..s4)", seed=1).string.tolist()
    [1, 1, 1, 1]
    """

    best: float
    string: Bits
    evaluations: int
    solved: bool | None
    target: float | None
    budget: int
    seed: int
    detection: int = 0
    notes: tuple[str, ...] = ()
    improvements: Floats = field(default_factory=lambda: np.zeros((0, 2)), repr=False)
    moments: tuple[Moment, ...] = field(default=(), repr=False)
