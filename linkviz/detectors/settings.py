"""What a run is asked to do."""

import secrets
from dataclasses import dataclass, replace
from math import isfinite

from linkviz import limits
from linkviz.errors import InputError


@dataclass(frozen=True)
class Settings:
    """With a problem and a seed, these decide a run completely."""

    method: str = "ili"
    population: int | None = None  # None: the method finds its own
    seed: int | None = None  # None: one is drawn
    order: tuple[int, ...] = ()  # the variables to perturb first; the rest follow at random
    strings: tuple[str, ...] = ()  # a given population, or LLLC's optima, as text of 0 and 1
    noise: float = 0.0  # the standard deviation added to every evaluation
    tolerance: float | None = None  # df values this close are one class; None: rounding only

    def __post_init__(self) -> None:
        if self.population is not None:
            if self.population < 1:
                raise InputError("The population must be at least 1.")
            limits.require(self.population, limits.POPULATION, "strings")
        if self.seed is not None and not 0 <= self.seed < 2**63:
            raise InputError("The seed must be a whole number from 0 to 2^63 − 1.")
        if len(set(self.order)) < len(self.order):
            raise InputError("The order names a variable twice.")
        for name, value in ("noise", self.noise), ("tolerance", self.tolerance or 0):
            if not (isfinite(value) and value >= 0):
                raise InputError(f"The {name} must be a number of 0 or more.")

    def seeded(self) -> "Settings":
        return self if self.seed is not None else replace(self, seed=draw_seed())


def draw_seed() -> int:
    return 1 + secrets.randbelow(999_999)
