"""All that a detector may know of a problem: fitness and its differences, at a counted cost."""

from dataclasses import replace
from functools import cached_property
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linkviz.methods.evaluation.difference_kernel import block_differences
from linkviz.methods.evaluation.outputs import Outputs
from linkviz.methods.evaluation.rounding import TWO_STEPS
from linkviz.methods.evidence.behaviour import Behaviour
from linkviz.methods.evidence.population import Population
from linkviz.methods.randomness import Stream, random_stream
from linkviz.methods.settings import Settings
from linkviz.problem.lookup import Lookup
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Ints

NO_FLIP = -1
_BITS_IN_A_BATCH = 1 << 22


class Differences(NamedTuple):
    values: Floats  # (variables, strings)
    tolerance: Floats  # by variable: values this close are the same


class Fitness:
    """Blocks only make the answers faster. The count is what a black box would spend."""

    def __init__(self, problem: Problem, settings: Settings, is_trial: bool = False) -> None:
        self.variables = problem.variables
        self.is_trial = is_trial  # one of many runs, which nobody watches
        self.evaluations = 0
        self.repeated = 0  # of those, made only to see whether a value comes back
        self.is_black_box = problem.box is not None  # so slow, and not safe in threads
        self.is_exact = not self.is_black_box and not settings.noise
        self.asked_tolerance = settings.tolerance or 0.0
        self.behaviour = Behaviour()  # as far as it is known
        self.outputs = Outputs(problem.variables)
        self._problem = problem
        self._settings = settings
        # A population with one variable flipped, or none, is paid for only once.
        self._answers: WeakKeyDictionary[Population, dict[frozenset[int], Floats]]
        self._answers = WeakKeyDictionary()
        self._paid: WeakKeyDictionary[Population, set[int]] = WeakKeyDictionary()
        self._lock = Lock()

    @property
    def shortcut(self) -> Lookup:
        """The blocks, for kernels that compute f or df from them. Not for a black box."""
        return self._problem.lookup

    def evaluate(self, strings: Bits) -> Floats:
        """f of each string."""
        return self.repeat(strings, 1)[:, 0]

    def repeat(self, strings: Bits, times: int) -> Floats:
        """f of each string several times over, with shape (strings, times)."""
        if self.is_black_box:
            values = self._values(strings.repeat(times, axis=0)).reshape(-1, times)
        else:
            values = self._values(strings)[:, None].repeat(times, axis=1)
        self.evaluations += values.size
        if self._settings.noise:
            values += self._noise_stream.normal(0, self._settings.noise, values.shape)
        return values

    @cached_property
    def _noise_stream(self) -> np.random.Generator:
        return random_stream(self._settings.seed, Stream.NOISE)

    @property
    def float_error(self) -> float:
        """How far 64-bit arithmetic alone may move a difference of the values seen."""
        return self.outputs.float_error

    @property
    def repeat_tolerance(self) -> float:
        """Two values of one string that are further apart show noise."""
        return max(self.float_error, self.asked_tolerance)

    @property
    def value_tolerance(self) -> float:
        """How close two df must be to count as one, where they come from whole values of f."""
        return max(self.repeat_tolerance, self.behaviour.rounding)

    def tolerance(self, variables: Ints) -> Floats:
        """By variable, how close two of its `differences` must be to count as one."""
        if self.is_black_box:
            return np.full(len(variables), self.value_tolerance)
        return np.maximum(self.shortcut.rounding[variables], self.asked_tolerance)

    def allow_for_rounding(self, rounding: float) -> None:
        """Changes up to this size are no links. It grows with the last digit of larger values."""
        rounding = max(rounding, self.behaviour.rounding, TWO_STEPS * self.outputs.last_digit)
        self.behaviour = replace(self.behaviour, rounding=rounding)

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

    def answer(self, population: Population, *flipped: int, keep: bool = False) -> Floats:
        """f of a population with some variables flipped, which `differences` pays for.

        Answers with two flips are too many to remember, unless asked to `keep` them.
        """
        chosen = frozenset(flipped) - {NO_FLIP}
        answers = self._answers.setdefault(population, {})
        if chosen in answers:
            return answers[chosen]
        strings = population.strings.copy()
        strings[:, list(chosen)] ^= 1
        values = self._values(strings)
        if keep or len(chosen) < 2:
            answers[chosen] = values
        return values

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

    def uncounted(self, strings: Bits) -> Floats:
        """f with no noise and no bookkeeping, for a caller that does its own."""
        if not (box := self._problem.box):
            return self.shortcut.evaluate(strings)
        batch = 1 + _BITS_IN_A_BATCH // self.variables
        parts = np.split(strings, range(batch, len(strings), batch))
        return np.concatenate([box.evaluate(part) for part in parts]).astype(np.float64)

    def _values(self, strings: Bits) -> Floats:
        values = self.uncounted(strings)
        spread = self.outputs.spread
        self.outputs.add(values)
        if self.is_black_box and self.outputs.spread > spread:
            rounding = max(self.behaviour.rounding, self.outputs.float32_error)
            if rounding:
                self.allow_for_rounding(rounding)
        return values
