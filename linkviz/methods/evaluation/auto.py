"""Population `auto`: double until the links can be trusted, or say why they cannot."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from linkviz.methods.evaluation.difference_kernel import classify
from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.witness import WitnessSearch, varied_strings
from linkviz.methods.evidence.population import Population
from linkviz.methods.randomness import Stream, random_stream, variable_tags
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.runtime import limits
from linkviz.runtime.arrays import Links, as_links, link_keys, links_of_keys, partners
from linkviz.runtime.progress import Progress

Scan = Callable[[Fitness, Population], Iterator[Links]]

_REACH = "Every link has a witness. A link with witnesses rarer than 1 in {:,} could be missing."
_UNEXPLAINED = "the effect of s{} depends on variables that it did not find"
_RUN_TOGETHER = "different df values of s{} run together into one class"
_ENOUGH_TO_RUN_TOGETHER = 2048  # strings; more of them only fill the gaps between df values
_CHECK_STRINGS = 128
_CHECK_DRAW = 100  # past those of the trials
_SHOWN = 16  # times the first population, for the failing run that is shown when none settles


class _DoubtError(Exception):
    """Why the links of one population cannot be trusted, and perhaps a name for the obstacle."""

    def __init__(self, message: str, obstacle: str = "") -> None:
        super().__init__(message)
        self.obstacle = obstacle


class _HopelessError(_DoubtError):
    """Why those of no population can."""


def settle(
    fitness: Fitness,
    settings: Settings,
    progress: Progress,
    scan: Scan,
    run: Callable[[Population], Run],
    first: int,
    cap: int,
) -> Run:
    """The first run that agrees with an independent, fully witnessed one of half its size.

    That run is the very one that its seed and population give when asked for by number.
    """
    draw = partial(Population.random, variables=fitness.variables, seed=settings.seed)
    cap = min(cap, limits.POPULATION_BITS // fitness.variables)
    examiner = Examiner(fitness, settings.seed)
    strings = varied_strings(_CHECK_STRINGS, fitness.variables, settings.seed)
    checks = Population.of(strings, _CHECK_DRAW)

    def attempt(trial: Population) -> Run:
        progress(0, _trying(trial, fitness))
        examiner.check_repeatable(trial.strings)
        links = _witnessed_links(examiner, trial, scan(fitness, trial), progress)
        examiner.settle_suspects()
        _require_complete(fitness, links, checks)
        is_inexact = fitness.is_black_box and not fitness.outputs.are_exact
        if fitness.behaviour.rounding or (is_inexact and not fitness.asked_tolerance):
            _require_clear_of_rounding(fitness, links, checks, trial)
        result = run(draw(2 * trial.size))
        if not np.array_equal(result.links, links):
            raise _DoubtError("two independent populations still gave different links")
        return replace(result, notes=(_REACH.format(trial.size // 2),))

    def double() -> Run:
        if noise := fitness.behaviour.noise:
            raise _HopelessError(
                f"No population can settle, because the function is noisy: {noise}.", "noise"
            )
        examiner.examine_rounding()
        doublings = 0
        while True:
            trial = draw(first << doublings, draw=1 + doublings)
            try:
                return attempt(trial)
            except _HopelessError:
                raise
            except _DoubtError as doubt:
                doublings += 1
                if 2 * first << doublings > cap:
                    size = first << doublings
                    raise _DoubtError(
                        f"The population did not settle by its cap of {size:,}: {doubt}."
                        + _on_rounding(fitness, trial),
                        doubt.obstacle or "cap",
                    ) from None

    try:
        return with_search_cost(examiner.supervise(double), fitness)
    except _DoubtError as error:
        shown = run(draw(first if isinstance(error, _HopelessError) else _SHOWN * first))
        raise UnsettledError(str(error), with_search_cost(shown, fitness), error.obstacle) from None


def with_search_cost(run: Run, fitness: Fitness) -> Run:
    return replace(run, search_evaluations=fitness.evaluations - run.evaluations)


def _witnessed_links(
    examiner: Examiner, trial: Population, batches: Iterator[Links], progress: Progress
) -> Links:
    """All the links of a trial, which ends at the first one that has no witness."""
    search = WitnessSearch(examiner, trial.strings)
    known: set[int] = set()
    for sightings in batches:
        keys = link_keys(as_links(sightings)).tolist()
        fresh = sightings[[key not in known for key in keys]]
        known.update(keys)
        # A false link costs a pass over every string, so the first few go ahead alone.
        for part in np.split(fresh, [2, 8, 64]):
            for i, j in as_links(part[[not found for found in search.find(part)]]).tolist():
                examiner.settle_suspects()
                raise _DoubtError(
                    f"it still reports links that no string confirms, such as s{i + 1}–s{j + 1}",
                    "no-witness",
                )
        share = (sightings[-1, 0] + 1) / examiner.fitness.variables if len(sightings) else 0
        progress(share, _trying(trial, examiner.fitness))
    return links_of_keys(np.array(sorted(known), np.int64))


def _trying(trial: Population, fitness: Fitness) -> str:
    calls = f", after {fitness.evaluations:,} evaluations" * fitness.is_black_box
    return f"Trying {trial.size:,} strings{calls}"


def _require_complete(fitness: Fitness, links: Links, checks: Population) -> None:
    """Two populations can agree by both missing a rare link. Such a link leaves df unexplained."""
    # Strings that agree on a variable and its partners get the same sum of random tags.
    tags = variable_tags(fitness.variables)
    tagged = checks.by_variable * tags[:, None]
    contexts = tagged.copy()
    for variable, partner in links.tolist():
        contexts[variable] += tagged[partner]
        contexts[partner] += tagged[variable]
    classes = classify(*fitness.differences(checks, np.arange(fitness.variables)))
    order = np.argsort(contexts, axis=1)
    same_context = np.diff(np.take_along_axis(contexts, order, 1)) == 0
    differs = np.diff(np.take_along_axis(classes, order, 1)) != 0
    for variable in np.flatnonzero((same_context & differs).any(axis=1)):
        raise _DoubtError(_UNEXPLAINED.format(variable + 1))


def _require_clear_of_rounding(
    fitness: Fitness, links: Links, checks: Population, trial: Population
) -> None:
    """A class takes in every df within the tolerance of another, so it can hide real changes."""
    rng = random_stream(0, Stream.CHECKS)
    for variable in range(fitness.variables):
        alone = np.array([variable])
        others = rng.integers(2, size=checks.strings.shape, dtype=np.uint8)
        others[:, [variable, *partners(links, variable)]] = 0
        before = fitness.differences(checks, alone).values
        after, tolerance = fitness.differences(Population.of(checks.strings ^ others), alone)
        if np.abs(before - after).max() <= 2 * tolerance[0]:
            continue
        if trial.size >= _ENOUGH_TO_RUN_TOGETHER and _run_together(fitness, trial, variable):
            raise _HopelessError(
                "No population can settle, because the function's values are rounded too coarsely: "
                f"{_RUN_TOGETHER.format(variable + 1)}, and its partners stay hidden.",
                "rounding",
            )
        raise _DoubtError(_UNEXPLAINED.format(variable + 1))


def _run_together(fitness: Fitness, trial: Population, variable: int) -> bool:
    """Whether a class holds df values that are further apart than rounding can put them."""
    seen = fitness.differences(trial, np.array([variable]))
    classes = classify(*seen)[0]
    span = max(np.ptp(seen.values[0][classes == label]) for label in np.unique(classes))
    return bool(span > 2 * seen.tolerance[0])


def _on_rounding(fitness: Fitness, trial: Population) -> str:
    """What is known of rounding when no population has settled."""
    if not fitness.behaviour.rounding:
        return ""
    for variable in range(fitness.variables):
        if _run_together(fitness, trial, variable):
            merged = _RUN_TOGETHER.format(variable + 1)
            return f" The function's values look rounded, and {merged}."
    return " The function's values also look rounded, which may or may not be the cause."
