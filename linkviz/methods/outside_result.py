"""What another program found, as it was read from a file or given in Python."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Links


@dataclass(frozen=True, eq=False, kw_only=True)
class Snapshot:
    """One moment of a result. It has exactly one of links, groups, a matrix and strings."""

    label: str = ""  # of its generation, such as "12"
    links: Links | None = None  # distinct, sorted rows (i, j) with i < j
    link_weights: Floats | None = None  # by link, if they have any
    groups: list[list[int]] | None = None  # which may overlap, or lie within each other
    matrix: Floats | None = None  # of weights: symmetric and finite, with 0 on the diagonal
    strings: Bits | None = None  # a population


@dataclass(frozen=True, eq=False)
class OutsideResult:
    """Two are equal when they hold the same, so that settings with one can be compared quickly."""

    title: str  # such as the file's name
    variables: int
    snapshots: tuple[Snapshot, ...]  # several for a run by generations

    @cached_property
    def digest(self) -> str:
        digest = sha256(f"{self.title} {self.variables}".encode(errors="replace"))
        for snapshot in self.snapshots:
            for value in vars(snapshot).values():
                is_array = isinstance(value, np.ndarray)
                digest.update(value.tobytes() if is_array else repr(value).encode(errors="replace"))
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OutsideResult) and (self is other or self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<OutsideResult {self.title!r} {self.digest[:12]}>"
