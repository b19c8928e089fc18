"""The record of a run of a user's detector, with what it evaluated."""

from dataclasses import dataclass
from typing import NamedTuple

from linkviz.methods.run import Run
from linkviz.runtime.arrays import Floats, Words


class Evaluated(NamedTuple):
    """Each distinct string by its hash: the sum of a tag for each of its ones."""

    hashes: Words  # sorted
    values: Floats  # without noise
    is_complete: bool  # False where there were too many to keep


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CustomRun(Run):
    evaluated: Evaluated
