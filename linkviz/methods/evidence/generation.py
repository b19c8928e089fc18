"""What a run knew at one moment, besides its links."""

from typing import NamedTuple

from linkviz.methods.evidence.optima import Hierarchy
from linkviz.methods.evidence.weights import Weights
from linkviz.runtime.arrays import Flags


class Generation(NamedTuple):
    label: str
    groups: list[list[int]] | None = None
    weights: Weights | None = None
    threshold: float | None = None  # where its links are the pairs of at least this weight
    hierarchy: Hierarchy | None = None
    family: list[list[int]] | None = None  # of nested groups, where there is no hierarchy
    converged: Flags | None = None  # by variable: whether all strings agree on it


NOTHING = Generation("")
