"""The values that a black box has returned, and the rounding that they leave room for.

They only ever raise a suspicion. Exact functions have round values too, so `rounding.py` decides.
"""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from linkviz.runtime.arrays import Floats

_KEPT = 4096  # distinct values, which is plenty to tell a grid from none
_LARGER_TERMS = 32  # the terms of a sum may be this much larger than the sum
_NEGLIGIBLE = 1e-7  # of the values' range: more than this is never ignored unexamined
_TINY = 1e-5  # of that range: an error with no grid, such as a solver's, is at most this
_FINE_FLOAT32 = 100  # errors in the range; beside a larger offset, real links are as small
_DIGITS = range(1, 13)  # significant decimal digits that a 64-bit float can vouch for
_FEWEST_DIGITS = 3  # values with fewer are round by design
_SLACK = 0.01  # of a step, for the error of 64-bit arithmetic
_UNDER_TWO = 1.95  # steps. Rounding makes exactly two only where all four values tie.


class Suspicion(NamedTuple):
    """A way in which the values may have been rounded."""

    step: float  # between neighbouring values
    limit: float  # the largest change of df that it would usually make
    is_last_decimal: bool = False  # whether the step is that of a printed fraction


class Outputs:
    def __init__(self, variables: int) -> None:
        self._kept: Floats = np.zeros(0)
        self._lowest, self._highest = inf, -inf
        self._error_growth = 4 + 2 * sqrt(variables)  # in a sum, as a multiple of its spacing

    def add(self, values: Floats) -> None:
        lowest, highest = float(values.min()), float(values.max())
        if len(self._kept) < _KEPT:
            self._kept = np.union1d(self._kept, values[:_KEPT])
        if lowest < self._lowest or highest > self._highest:
            self._lowest, self._highest = min(lowest, self._lowest), max(highest, self._highest)
            self._kept = np.union1d(self._kept, [lowest, highest])

    @property
    def spread(self) -> float:
        return max(self._highest - self._lowest, 0.0)

    @property
    def largest(self) -> float:
        return max(-self._lowest, self._highest, 0.0)

    @property
    def are_whole(self) -> bool:
        return not (self._kept % 1).any()

    @property
    def float_error(self) -> float:
        """How far 64-bit arithmetic inside the function may move a df."""
        generous = float(np.spacing(_LARGER_TERMS * self.largest)) * self._error_growth
        # Beside a large offset that would swallow real links.
        return min(generous, max(_NEGLIGIBLE * self.spread, 4 * float(np.spacing(self.largest))))

    @property
    def float32_error(self) -> float:
        """How far 32-bit arithmetic may move a df, where the values leave no doubt of it."""
        error = self._float32_step() * self._error_growth
        return error if not self.are_whole and self.spread >= _FINE_FLOAT32 * error else 0.0

    @property
    def last_digit(self) -> float:
        """The step of the largest values in their number format, or 0 if they have none."""
        return max(self._float32_step(), self._decimal_step())

    def suspect(self, change: float) -> Suspicion | None:
        """The rounding that could have made a change of df of this size, if there is any."""
        are_whole = self.are_whole
        if (step := self._float32_step()) and change <= step * self._error_growth:
            return Suspicion(step, step * self._error_growth)
        if change <= (step := self._decimal_step()) * _UNDER_TWO:
            return Suspicion(step, step * _UNDER_TWO, is_last_decimal=not are_whole)
        if change <= _TINY * self.spread and not are_whole:
            return Suspicion(change, _TINY * self.spread)
        if _are_multiples(self._kept - self._lowest, change):
            return Suspicion(change, change * _UNDER_TWO)
        return None

    def _float32_step(self) -> float:
        """Values that merely fit a float32 prove nothing. These also need its last bits."""
        with np.errstate(over="ignore"):
            if not (self._kept.astype(np.float32) == self._kept).all():
                return 0.0
        step = float(np.spacing(np.float32(self.largest)))
        is_counting = step == 1  # whole numbers need that bit without any rounding
        return step if (self._kept % (2 * step)).any() and not is_counting else 0.0

    def _decimal_step(self) -> float:
        values = self._kept[self._kept != 0]
        leading = 10.0 ** np.floor(np.log10(np.abs(values)))
        for digits in _DIGITS if len(values) else ():
            steps = leading / 10 ** (digits - 1)
            if _are_multiples(values, steps):
                is_used = np.round(values / steps) % 10 != 0
                return float(steps[is_used].max(initial=0)) if digits >= _FEWEST_DIGITS else 0.0
        return 0.0


def _are_multiples(values: Floats, step: Floats | float) -> bool:
    multiples = values / step
    return bool((np.abs(multiples - np.round(multiples)) <= _SLACK).all())
