"""Calling a user's detector: counting what it evaluates, and turning its reports into steps."""

import random
from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.methods.custom import DEFAULT_POPULATION
from linkviz.methods.custom.parameters import parameters_of
from linkviz.methods.custom.record import CustomRun, Evaluated
from linkviz.methods.options import POPULATION, SEED
from linkviz.methods.randomness import Stream, random_stream, variable_tags
from linkviz.methods.reports import read_report
from linkviz.methods.settings import Settings
from linkviz.methods.snapshots import interpret
from linkviz.methods.timeline import TimelineBuilder
from linkviz.problem.model import as_strings
from linkviz.runtime.arrays import Bits, Floats, Words
from linkviz.runtime.errors import InputError

_MOST_REMEMBERED = 4_000_000  # evaluations, which then take 64 MB


class CountedFitness:
    """The `fitness` that a detector gets.

    Call it with an (n, variables) array of 0 and 1 for n values, or with one string for one.

    Attributes
    ----------
    variables : int
        The length of a string.
    evaluations : int
        How many strings it has been given so far.
    """

    def __init__(
        self, evaluate: Callable[[Bits], Floats], variables: int, settings: Settings
    ) -> None:
        self.variables, self.evaluations = variables, 0
        self._evaluate, self._noise = evaluate, settings.noise
        self._rng = random_stream(settings.seed, Stream.NOISE)
        self._tags = variable_tags(variables)
        self._hashes: list[Words] = [self._tags[:0]]
        self._values: list[Floats] = [np.zeros(0)]

    def __call__(self, strings: ArrayLike) -> Any:
        bits = as_strings(strings, self.variables)
        values = self._evaluate(bits) if len(bits) else np.zeros(0)
        self.evaluations += len(bits)
        if self.evaluations <= _MOST_REMEMBERED:
            self._hashes.append(bits @ self._tags)
            self._values.append(values)
        noisy = values + (self._rng.normal(0, self._noise, len(bits)) if self._noise else 0)
        return noisy[0] if np.ndim(strings) == 1 else noisy

    def evaluated(self) -> Evaluated:
        hashes, first = np.unique(np.concatenate(self._hashes), return_index=True)
        is_complete = self.evaluations <= _MOST_REMEMBERED
        return Evaluated(hashes, np.concatenate(self._values)[first], is_complete)


def call_detector(
    function: Callable[..., Any],
    fitness: CountedFitness,
    settings: Settings,
    steps: TimelineBuilder,
) -> CustomRun:
    parameters, chosen = parameters_of(function), dict(settings.particular)
    # An option that the function has lost since it was set no longer applies.
    arguments = {name: value for name, value in chosen.items() if name in parameters}
    if POPULATION.name in parameters:
        default = parameters[POPULATION.name]
        default = default if isinstance(default, int) else DEFAULT_POPULATION
        arguments[POPULATION.name] = settings.population or default
    if SEED.name in parameters:
        arguments[SEED.name] = settings.seed

    found = None
    given = function(fitness, random_stream(settings.seed, Stream.SEARCH), **arguments)
    for value in _each(given):
        snapshot = read_report(value, fitness.variables)
        found, links = interpret(snapshot, fitness.variables, may_nest=False)
        steps.add(links, fitness.evaluations)
    if not found:
        raise InputError("The detector ended without yielding anything.")
    return CustomRun(
        settings=settings,
        variables=fitness.variables,
        population=arguments.get(POPULATION.name),
        evaluations=fitness.evaluations,
        timeline=steps.timeline(),
        reported_groups=found.groups,
        weights=found.weights,
        threshold=found.threshold,
        evaluated=fitness.evaluated(),
    )


def seed_global_generators(settings: Settings) -> None:
    """For a detector that ignores `rng`. Only in a process of its own, whose they are."""
    random.seed(settings.seed)
    np.random.seed((settings.seed or 0) % 2**32)


def _each(given: Any) -> Iterator[Any]:
    """What a function returned, or all that a generator yields and then returns."""
    is_stepped = isinstance(given, Generator) and given.__name__ != "<genexpr>"  # type: ignore[attr-defined]
    last = (yield from given) if is_stepped else given
    if last is not None or not is_stepped:
        yield last
