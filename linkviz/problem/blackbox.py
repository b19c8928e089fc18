"""Fitness functions whose structure linkviz cannot see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkviz.arrays import Bits


@dataclass(frozen=True)
class BlackBox:
    function: Callable[[Bits], Any]
    batched: bool = False

    def evaluate(self, strings: Bits) -> NDArray[np.floating[Any]]:
        """One value a string, in the function's own precision."""
        own = np.array(strings, order="C")  # the function may change its argument
        values = np.asarray(self.function(own) if self.batched else [self.function(s) for s in own])
        return values if values.dtype.kind == "f" else values.astype(np.float64)
