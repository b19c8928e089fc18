"""All that a detector may know of a problem: fitness and its differences, at a counted cost."""

from math import sqrt
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from linkviz.arrays import Bits, Floats, Ints
from linkviz.detectors.difference_kernel import block_differences
from linkviz.detectors.population import Population
from linkviz.detectors.randomness import Stream, random_stream
from linkviz.detectors.settings import Settings
from linkviz.problem.model import Problem

NO_FLIP = -1


class Differences(NamedTuple):
    values: Floats  # (variables, strings)
    tolerance: Floats  # by variable: values this close are the same


class Fitness:
    """Blocks only make the answers faster. The count is what a black box would spend."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.variables = problem.variables
        self.is_black_box = problem.box is not None  # so slow, and not safe in threads
        self.evaluations = 0
        self._problem = problem
        self._settings = settings
        self._box_rounding = 0.0
        self._evaluated: WeakKeyDictionary[Population, Floats] = WeakKeyDictionary()
        self._lock = Lock()

    def evaluate(self, strings: Bits) -> Floats:
        """f of each string, without the run's noise."""
        self.spend(len(strings))
        if not self._problem.box:
            return self._problem.lookup.evaluate(strings)
        values = self._problem.box.evaluate(strings)
        self._box_rounding = max(self._box_rounding, _output_rounding(values, self.variables))
        return values.astype(np.float64)

    def spend(self, evaluations: int) -> None:
        with self._lock:
            self.evaluations += evaluations

    def tolerance(self, variables: Ints) -> Floats:
        """By variable, how close two df values must be to count as one."""
        if self._settings.tolerance is not None:
            return np.maximum(self._rounding(variables), self._settings.tolerance)
        return self._rounding(variables)

    def _rounding(self, variables: Ints) -> Floats:
        if self.is_black_box:
            return np.full(len(variables), self._box_rounding)
        return self._problem.lookup.rounding[variables]

    def of_population(self, population: Population) -> Floats:
        """f of each string of a population, which is paid for only once."""
        if not len(self._evaluated.get(population, ())):
            paid = population in self._evaluated
            self._evaluated[population] = self.evaluate(population.strings)
            self.spend(-population.size if paid else 0)
        return self._evaluated[population]

    def differences(
        self, population: Population, variables: Ints, flips: Ints | None = None
    ) -> Differences:
        """f(s) − f(s with v flipped), for each v of `variables` and each string s.

        With `flips`, every string first has flips[t] flipped for the row of variables[t].
        """
        flips = np.full(len(variables), NO_FLIP) if flips is None else flips
        compute = self._box_differences if self.is_black_box else self._block_differences
        values = compute(population, variables, flips)
        if self._settings.noise:
            for row, variable, flip in zip(values, variables.tolist(), flips.tolist(), strict=True):
                row += self.noise(population, flip) - self.noise(population, flip, variable)
        return Differences(values, self.tolerance(variables))

    def noise(self, population: Population, *flipped: int) -> Floats:
        """The noise on each string of a population once some of its variables are flipped."""
        key = sorted(variable for variable in flipped if variable != NO_FLIP)
        rng = random_stream(self._settings.seed, Stream.NOISE, population.draw, len(key), *key)
        return rng.normal(0, self._settings.noise, population.size)

    def _block_differences(self, population: Population, variables: Ints, flips: Ints) -> Floats:
        flipped_first = int(np.count_nonzero(flips != NO_FLIP))
        with self._lock:
            unpaid = flipped_first < len(flips) and population not in self._evaluated
            if unpaid:
                self._evaluated[population] = np.empty(0)  # paid for, though never needed here
            self.evaluations += population.size * (len(variables) + flipped_first + unpaid)
        variables, flips = np.ascontiguousarray(variables), np.ascontiguousarray(flips)
        tables = self._problem.lookup.tables
        return block_differences(*tables, population.by_variable, variables, flips)

    def _box_differences(self, population: Population, variables: Ints, flips: Ints) -> Floats:
        values = np.empty((len(variables), population.size))
        for row, variable, flip in zip(values, variables, flips, strict=True):
            strings = population.strings.copy()
            if flip == NO_FLIP:
                before = self.of_population(population)
            else:
                strings[:, flip] ^= 1
                before = self.evaluate(strings)
            strings[:, variable] ^= 1
            row[:] = before - self.evaluate(strings)
        return values


def _output_rounding(values: NDArray[np.floating[Any]], variables: int) -> float:
    """How far rounding inside a black box may move a df, judging by its outputs alone."""
    largest = np.abs(values).max(initial=0)
    with np.errstate(over="ignore"):
        # Fractions that all fit 32 bits were float32 before the function converted them.
        if (values % 1).any() and (values.astype(np.float32) == values).all():
            largest = np.float32(largest)
    # The error of a sum grows with the root of its number of terms.
    return float(np.spacing(largest)) * (4 + 2 * sqrt(variables))
