"""Calling a user's detector: counting what it evaluates, and turning its reports into steps."""

import random
from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.methods.custom import DEFAULT_POPULATION, THRESHOLD
from linkviz.methods.custom.parameters import parameters_of
from linkviz.methods.custom.record import CustomRun, Evaluated
from linkviz.methods.custom.reports import Report, read_report
from linkviz.methods.options import POPULATION, SEED
from linkviz.methods.randomness import Stream, random_stream, variable_tags
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import NO_VARIABLE, Timeline
from linkviz.problem.model import as_strings
from linkviz.runtime import limits
from linkviz.runtime.arrays import NO_LINKS, Bits, Floats, Ints, Words, as_links, link_keys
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


class Steps:
    """A timeline in the making. Each report is all that the detector has found by then."""

    def __init__(self) -> None:
        self.spent: list[int] = []
        self._variables: list[int] = []
        self._new = [NO_LINKS]
        self._withdrawn: list[tuple[Any, int]] = []  # sightings, and the step
        self._keys: Ints = np.zeros(0, np.int64)  # of the links that stand
        self._sightings = self._keys
        self._count = 0

    def add(self, report: Report, evaluations: int) -> None:
        keys, first = np.unique(link_keys(as_links(report.links)), return_index=True)
        stays, is_new = np.isin(self._keys, keys), ~np.isin(keys, self._keys)
        new = report.links[first[is_new]]
        self._withdrawn.append((self._sightings[~stays], len(self.spent)))
        sightings = np.empty(len(keys), np.int64)
        sightings[~is_new] = self._sightings[stays]
        sightings[is_new] = self._count + np.arange(len(new))
        self._keys, self._sightings, self._count = keys, sightings, self._count + len(new)
        # A variable is in hand where every new link starts from it.
        starts = np.unique(new[:, 0])
        self._variables.append(int(starts[0]) if len(starts) == 1 else NO_VARIABLE)
        self._new.append(new)
        self.spent.append(evaluations)
        limits.require(len(self.spent), limits.STEPS, "or more steps")
        limits.require(self._count, limits.PAIRS, "links over all steps")

    def timeline(self) -> Timeline:
        steps = len(self.spent)
        withdrawn_in = np.full(self._count, steps)
        for sightings, step in self._withdrawn:
            withdrawn_in[sightings] = step
        sighted_in = np.repeat(np.arange(steps), [len(new) for new in self._new[1:]])
        variables, spent = np.array([self._variables, self.spent], np.int64)
        return Timeline(variables, spent, np.concatenate(self._new), sighted_in, withdrawn_in)


def call_detector(
    function: Callable[..., Any], fitness: CountedFitness, settings: Settings, steps: Steps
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
    threshold = None if THRESHOLD.name in parameters else THRESHOLD.of(settings)

    report = None
    given = function(fitness, random_stream(settings.seed, Stream.SEARCH), **arguments)
    for value in _each(given):
        report = read_report(value, fitness.variables, threshold)
        steps.add(report, fitness.evaluations)
    if not report:
        raise InputError("The detector ended without yielding anything.")
    note = f"A pair with a weight of {report.threshold or 0:.4g} or more counts as a link."
    return CustomRun(
        settings=settings,
        variables=fitness.variables,
        population=arguments.get(POPULATION.name),
        evaluations=fitness.evaluations,
        timeline=steps.timeline(),
        reported_groups=report.groups,
        weights=report.weights,
        notes=() if report.threshold is None else (note,),
        chosen={}
        if report.threshold is None
        else {THRESHOLD.name: f"auto: {report.threshold:.3g}"},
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
