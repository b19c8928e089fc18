"""The outcome of running many seeds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkviz.runtime.arrays import Floats, Link, Links, as_links


@dataclass(frozen=True, eq=False)
class Hunt:
    mistakes: dict[int, tuple[int, int]]  # by seed: spurious and missed links
    wrong_in: dict[Link, list[int]]  # the seeds in which a link went wrong

    @property
    def failing(self) -> list[int]:
        return [seed for seed, counts in self.mistakes.items() if any(counts)]

    @cached_property
    def links(self) -> Links:
        return as_links(list(self.wrong_in))

    @cached_property
    def rates(self) -> Floats:
        """By link: the share of runs in which it went wrong."""
        return np.array([len(seeds) / len(self.mistakes) for seeds in self.wrong_in.values()])
