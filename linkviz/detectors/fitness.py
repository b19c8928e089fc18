"""All that a detector may know of a problem: fitness and its differences, at a counted cost."""

from math import sqrt
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linkviz.arrays import Bits, Floats, Ints
from linkviz.detectors.difference_kernel import block_differences
from linkviz.detectors.population import Population
from linkviz.detectors.randomness import Stream, random_stream
from linkviz.detectors.settings import Settings
from linkviz.problem.blackbox import Outputs
from linkviz.problem.lookup import Lookup
from linkviz.problem.model import Problem

NO_FLIP = -1
_BITS_IN_A_BATCH = 1 << 22


class Differences(NamedTuple):
    values: Floats  # (variables, strings)
    tolerance: Floats  # by variable: values this close are the same


class Fitness:
    """Blocks only make the answers faster. The count is what a black box would spend."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.variables = problem.variables
        self.evaluations = 0
        self.is_black_box = problem.box is not None  # so slow, and not safe in threads
        self._problem = problem
        self._settings = settings
        self._box_rounding = 0.0
        # A population with one variable flipped, or none, is paid for only once.
        self._answers: WeakKeyDictionary[Population, dict[int, Floats]] = WeakKeyDictionary()
        self._paid: WeakKeyDictionary[Population, set[int]] = WeakKeyDictionary()
        self._lock = Lock()

    @property
    def shortcut(self) -> Lookup:
        """The blocks, for kernels that compute f or df from them. Not for a black box."""
        return self._problem.lookup

    def evaluate(self, strings: Bits) -> Floats:
        """f of each string, without the run's noise."""
        self.evaluations += len(strings)
        return self._values(strings)

    def tolerance(self, variables: Ints) -> Floats:
        """By variable, how close two df values must be to count as one."""
        if self.is_black_box:
            return np.full(len(variables), max(self._box_rounding, self._settings.tolerance or 0))
        return np.maximum(self.shortcut.rounding[variables], self._settings.tolerance or 0)

    def differences(
        self, population: Population, variables: Ints, flips: Ints | None = None
    ) -> Differences:
        """f(s) − f(s with v flipped), for each v of `variables` and each string s.

        With `flips`, every string first has flips[t] flipped for the row of variables[t].
        """
        if flips is None:
            self._pay(population, [NO_FLIP, *variables.tolist()], pairs=0)
            flips = np.full(len(variables), NO_FLIP)
        else:
            self._pay(population, flips.tolist(), pairs=len(flips))
        if self.is_black_box:
            values = np.empty((len(variables), population.size))
            for row, variable, flip in zip(values, variables.tolist(), flips.tolist(), strict=True):
                row[:] = self.answer(population, flip) - self.answer(population, flip, variable)
        else:
            values = block_differences(
                *self.shortcut.tables,
                population.by_variable,
                np.ascontiguousarray(variables),
                np.ascontiguousarray(flips),
            )
        if self._settings.noise:
            for row, variable, flip in zip(values, variables.tolist(), flips.tolist(), strict=True):
                row += self.noise(population, flip) - self.noise(population, flip, variable)
        return Differences(values, self.tolerance(variables))

    def answer(self, population: Population, *flipped: int) -> Floats:
        """f of a population with some variables flipped, which `differences` has paid for."""
        chosen = [variable for variable in flipped if variable != NO_FLIP]
        answers = self._answers.setdefault(population, {}) if len(chosen) < 2 else {}
        key = chosen[0] if chosen else NO_FLIP
        if key not in answers:
            strings = population.strings.copy()
            strings[:, chosen] ^= 1
            answers[key] = self._values(strings)
        return answers[key]

    def noise(self, population: Population, *flipped: int) -> Floats:
        """The noise on each string of a population once some of its variables are flipped."""
        key = sorted(variable for variable in flipped if variable != NO_FLIP)
        rng = random_stream(self._settings.seed, Stream.NOISE, population.draw, len(key), *key)
        return rng.normal(0, self._settings.noise, population.size)

    def _pay(self, population: Population, singles: list[int], pairs: int) -> None:
        with self._lock:
            paid = self._paid.setdefault(population, set())
            before = len(paid)
            paid.update(singles)
            self.evaluations += population.size * (len(paid) - before + pairs)

    def _values(self, strings: Bits) -> Floats:
        if not self._problem.box:
            return self.shortcut.evaluate(strings)
        batch = 1 + _BITS_IN_A_BATCH // self.variables
        parts = np.split(strings, range(batch, len(strings), batch))
        values = np.concatenate([self._problem.box.evaluate(part) for part in parts])
        self._box_rounding = max(self._box_rounding, _output_rounding(values, self.variables))
        return values.astype(np.float64)


def _output_rounding(values: Outputs, variables: int) -> float:
    """How far rounding inside a black box may move a df, judging by its outputs alone."""
    largest, spread = (
        np.abs(values).max(initial=0),
        4 + 2 * sqrt(variables),
    )  # as a sum's error grows
    if (values % 1).any():
        with np.errstate(over="ignore"):
            is_single = (values.astype(np.float32) == values).all()  # even if converted since
        # Terms may be much larger than their sum, and 64 bits leave room to allow for that.
        largest = np.float32(largest) if is_single else 32 * largest
    return float(np.spacing(largest)) * spread
