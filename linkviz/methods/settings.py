"""What a run is asked to do."""

import re
import secrets
from dataclasses import dataclass, replace
from math import isfinite

from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

DISTANCES = {
    "phi": "1 − |φ|",
    "00": "1 − Similarity(0,0)",
    "11": "1 − Similarity(1,1)",
    "01": "Similarity(0,1), symmetrised",
    "consensus": "1 − consensus",
}
LINKAGES = {"complete": "Complete", "average": "Average", "single": "Single", "hgpa": "HGPA"}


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

    # The rest are LLLC's.
    exit_probability: float = 0.0  # of ending the search after any one climb
    distance: str = "phi"
    linkage: str = "complete"
    groups: int | None = None  # how many; with no `cut` either, the cut is automatic
    cut: float | None = None  # the height at which to cut the dendrogram
    overlaps: bool = True  # whether a variable may join several groups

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
        if not 0 <= self.exit_probability <= 1:
            raise InputError("The exit probability must lie between 0 and 1.")
        if self.groups is not None and self.groups < 1:
            raise InputError("The number of groups must be at least 1.")
        if self.cut is not None and not 0 <= self.cut <= 1:
            raise InputError("The cut must lie between 0 and 1.")
        for name, table in ("distance", DISTANCES), ("linkage", LINKAGES):
            if getattr(self, name) not in table:
                raise InputError(f"The {name} must be one of {listing(list(table))}.")

    def searches_like(self, other: "Settings") -> bool:
        """Whether LLLC would find the same optima under both."""
        deciding = "population", "seed", "strings", "exit_probability", "tolerance"
        return all(getattr(self, name) == getattr(other, name) for name in deciding)

    def seeded(self) -> "Settings":
        return self if self.seed is not None else replace(self, seed=draw_seed())


def read_population(given: int | str | None) -> int | None:
    """A population as people give it: a number, or "auto" (None)."""
    text = str(given).strip().lower()
    if text in ("none", "auto", ""):
        return None
    if not re.fullmatch(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9}|\de\d\d?)", text):
        raise InputError(f"The population must be a whole number or auto, not “{text[:30]}”.")
    return int(float(re.sub("[,_ ]", "", text)))


def draw_seed() -> int:
    return 1 + secrets.randbelow(999_999)
