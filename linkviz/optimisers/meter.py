"""All that an optimiser may know of a problem: its fitness, within a budget."""

from math import inf

import numpy as np

from linkviz.problem.blackbox import BlackBox
from linkviz.problem.lookup import Tables
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats
from linkviz.runtime.progress import Progress, silent

_SHARES_AT_ONCE = 1 << 18
_ROUNDING = 2.0**-46  # of the largest value: what adding the same terms in another order may do


class Finished(BaseException):
    """The target is reached, or the budget spent. No handler of a function's errors may take it."""


class Meter:
    """Counts evaluations as a black box would, and keeps the best string."""

    def __init__(
        self, problem: Problem, budget: int, target: float | None, progress: Progress = silent
    ) -> None:
        self.variables, self.budget, self.target = problem.variables, budget, target
        self.evaluations = 0
        self.best, self.string = -inf, np.zeros(problem.variables, np.uint8)
        self.improvements: list[tuple[int, float]] = []  # evaluations, and the best after them
        self.progress = progress
        self._problem = problem
        self._largest = abs(target or 0)

    @property
    def tolerance(self) -> float:
        """Values this close are the same."""
        return _ROUNDING * self._largest

    @property
    def left(self) -> int:
        return self.budget - self.evaluations

    @property
    def is_solved(self) -> bool:
        return self.target is not None and self.best >= self.target - self.tolerance

    @property
    def ending(self) -> str:
        """Why the run has finished."""
        return "it met the target" if self.is_solved else "the budget ran out"

    @property
    def shortcut(self) -> Tables | None:
        """The blocks, for a kernel that computes f from them and does nothing else with them."""
        return None if self._problem.box else self._problem.lookup.tables

    def continue_from(self, earlier: "Meter") -> None:
        self.evaluations, self.best, self.string = earlier.evaluations, earlier.best, earlier.string
        self.improvements, self._largest = earlier.improvements.copy(), earlier._largest

    def as_problem(self) -> Problem:
        """A black box whose evaluations count here."""
        return Problem(self.variables, box=BlackBox(self.evaluate, batched=True))

    def measure(self, strings: Bits) -> Floats:
        """f of as many of the strings as the budget allows."""
        strings = strings[: self.left].astype(np.uint8, copy=False)
        if not len(strings):
            return np.zeros(0)
        values = self._values(strings)
        self.evaluations += len(values)
        top = int(values.argmax())
        self._largest = max(self._largest, abs(values[top]), abs(values.min()))
        if values[top] > self.best + self.tolerance:
            self.best, self.string = float(values[top]), strings[top].copy()
            self.improvements.append((self.evaluations, self.best))
        return values

    def _values(self, strings: Bits) -> Floats:
        if box := self._problem.box:
            return box.evaluate(strings).astype(np.float64, copy=False)
        from linkviz.optimisers.sum_kernel import block_shares  # loads numba

        # NumPy adds the shares up, so that f is the problem's own to the last digit.
        tables = self._problem.lookup.tables
        batch = 1 + _SHARES_AT_ONCE // (1 + len(tables.origin))
        parts = (
            np.ascontiguousarray(strings[at : at + batch]) for at in range(0, len(strings), batch)
        )
        return np.concatenate([block_shares(*tables[:5], part).sum(axis=1) for part in parts])

    def check(self) -> None:
        if self.is_solved or self.left <= 0:
            raise Finished
        self.progress(self.evaluations / self.budget, "Optimising")

    def evaluate(self, strings: Bits) -> Floats:
        """f of each string, unless that ends the run."""
        values = self.measure(strings)
        self.check()
        return values
