"""What a run is asked to do."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from linkviz.methods.outside_result import OutsideResult
from linkviz.runtime.errors import InputError

DEFAULT_METHOD = "ili"


@dataclass(frozen=True)
class Settings:
    """With a problem and a seed, these decide a run completely.

    Change them through `Method.configure`, which knows what a method takes and checks it.
    """

    method: str = DEFAULT_METHOD
    population: int | None = None  # None: the method finds its own
    seed: int | None = None  # None: one is drawn
    order: tuple[int, ...] = ()  # the variables to perturb first; the rest follow at random
    strings: tuple[str, ...] = ()  # given ones, as text of 0 and 1
    noise: float = 0.0  # the standard deviation added to every evaluation
    tolerance: float | None = None  # df values this close are one class; None: rounding only
    threshold: float | None = None  # the least weight of a link; None: the method decides
    particular: tuple[tuple[str, Any], ...] = ()  # the method's other options, sorted by name

    # Where the method is the user's own:
    agreed: str = ""  # the digest of its file's text, which the user agreed to run
    function: Callable[..., Any] | None = None  # one that lives in a script, and has no file
    found: OutsideResult | None = None  # or what another program has found

    def __post_init__(self) -> None:
        if self.seed is not None and not 0 <= self.seed < 2**63:
            raise InputError("The seed must be a whole number from 0 to 2^63 − 1.")

    def seeded(self) -> "Settings":
        return self if self.seed is not None else replace(self, seed=draw_seed())


def draw_seed() -> int:
    return 1 + secrets.randbelow(999_999)
