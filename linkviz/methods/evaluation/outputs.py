"""The values that a black box has returned, and the rounding that they leave room for.

They only ever raise a suspicion. Exact functions have round values too, so `rounding.py` decides.
"""

from math import inf, log10, sqrt
from typing import Any, NamedTuple

import numpy as np

from linkviz.runtime.arrays import Floats

_KEPT = 4096  # distinct values, which is plenty to tell a grid from none
_LARGER_TERMS = 32  # the terms of a sum may be this much larger than the sum
_NEGLIGIBLE = 1e-7  # of the values' range: more than this is never ignored unexamined
_TINY = 1e-5  # of that range: an error with no grid, such as a solver's, is at most this
_FINE_FLOAT32 = 100  # errors in the range; beside a larger offset, real links are as small
_DIGITS = range(1, 13)  # significant decimal digits that a 64-bit float can vouch for
_FEWEST_DIGITS = 3  # values with fewer are round by design
_FLOATS: tuple[type[np.floating[Any]], ...] = np.float16, np.float32
_EXACT_WHOLE = 2.0**52  # below this, floats have room to show a fraction
_ROUND_STEPS = 1, 0.5, 0.25, 0.1, 0.01, 0.001  # that the weights of an exact function tend to have
_SLACK = 0.01  # of a step, for the error of 64-bit arithmetic
_UNDER_TWO = 1.95  # steps. Rounding makes exactly two only where all four values tie.


class Suspicion(NamedTuple):
    """A way in which the values may have been rounded."""

    step: float  # between neighbouring values
    reach: float  # the range of the error in one value: a step, or more where errors add up
    is_grid: bool = True  # whether the step is one of a number format, or shared by all values


class Outputs:
    def __init__(self, variables: int) -> None:
        self._kept: Floats = np.zeros(0)
        self.are_whole = True
        self._step = inf  # the first of `_ROUND_STEPS` that the values keep to
        self._lowest, self._highest = inf, -inf
        self._error_growth = 4 + 2 * sqrt(variables)  # in a sum, as a multiple of its spacing

    def add(self, values: Floats) -> None:
        lowest, highest = float(values.min()), float(values.max())
        known = len(self._kept)
        if known < _KEPT:
            self._kept = np.union1d(self._kept, values[:_KEPT])
        if lowest < self._lowest or highest > self._highest:
            self._lowest, self._highest = min(lowest, self._lowest), max(highest, self._highest)
            self._kept = np.union1d(self._kept, [lowest, highest])
        if len(self._kept) > known:
            self.are_whole = not (self._kept % 1).any()
            self._step = self._round_step()

    @property
    def spread(self) -> float:
        return max(self._highest - self._lowest, 0.0)

    @property
    def largest(self) -> float:
        return max(-self._lowest, self._highest, 0.0)

    @property
    def are_exact(self) -> bool:
        """Whether no change of df can hide in the error of 64-bit arithmetic."""
        return self.largest < _EXACT_WHOLE and self.are_whole

    @property
    def float_error(self) -> float:
        """How far 64-bit arithmetic inside the function may move a df."""
        generous = float(np.spacing(_LARGER_TERMS * self.largest)) * self._error_growth
        # Beside a large offset that would swallow real links.
        capped = max(_NEGLIGIBLE * self.spread, 4 * float(np.spacing(self.largest)))
        return min(generous, capped, self._step / 2)

    @property
    def float32_error(self) -> float:
        """How far 32-bit arithmetic may move a df, where the values leave no doubt of it."""
        error = self._float_step(np.float32) * self._error_growth
        return error if not self.are_whole and self.spread >= _FINE_FLOAT32 * error else 0.0

    @property
    def last_digit(self) -> float:
        """The step of the largest values in their number format, or 0 if they have none."""
        return max(*map(self._float_step, _FLOATS), self._decimal_step())

    def suspect(self, change: float) -> Suspicion | None:
        """The rounding that could have made a change of df of this size, if there is any."""
        step = max(map(self._float_step, _FLOATS))
        if change <= step * self._error_growth:
            return Suspicion(step, step * self._error_growth / 2)
        if change <= (step := self._decimal_step()) * _UNDER_TWO:
            return Suspicion(step, step)
        # Only a part of the sum may be rounded, and the rest hide its decimals.
        step = 10.0 ** round(log10(change))
        if step < 1 and abs(change - step) <= _SLACK * step:
            return Suspicion(step, step)
        if change <= _TINY * self.spread and not self.are_whole:
            return Suspicion(change, _TINY * self.spread / 2, is_grid=False)
        if _are_multiples(self._kept - self._lowest, change, _SLACK * change):
            return Suspicion(change, change)
        return None

    def _round_step(self) -> float:
        """Values that stay within an eighth of a step of a grid cannot move df by half of one."""
        if self.are_exact:
            return 1.0
        # Only beside a huge term is a step near enough to the float spacing to matter.
        spacing = float(np.spacing(self.largest))
        near = (step for step in _ROUND_STEPS if 8 * spacing <= step <= _LARGER_TERMS**3 * spacing)
        return next((step for step in near if _are_multiples(self._kept, step, step / 8)), inf)

    def _float_step(self, kind: type[np.floating[Any]]) -> float:
        """Values that merely fit a short float prove nothing. These also need its last bits."""
        with np.errstate(over="ignore"):
            if not (self._kept.astype(kind) == self._kept).all():
                return 0.0
            step = float(np.spacing(kind(self.largest)))
        is_counting = step == 1  # whole numbers need that bit without any rounding
        return step if (self._kept % (2 * step)).any() and not is_counting else 0.0

    def _decimal_step(self) -> float:
        values = self._kept[self._kept != 0]
        leading = 10.0 ** np.floor(np.log10(np.abs(values)))
        for digits in _DIGITS if len(values) else ():
            steps = leading / 10 ** (digits - 1)
            # Beside a round offset, all values are near one multiple of a large step.
            if _are_multiples(values, steps, _SLACK * np.minimum(steps, self.spread)):
                is_used = np.round(values / steps) % 10 != 0
                return float(steps[is_used].max(initial=0)) if digits >= _FEWEST_DIGITS else 0.0
        return 0.0


def _are_multiples(values: Floats, step: Floats | float, slack: Floats | float) -> bool:
    return bool((np.abs(values - step * np.round(values / step)) <= slack).all())
