"""Population `auto`: double until the links can be trusted, or say why they cannot."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from linkviz import limits
from linkviz.arrays import Bits, Links, as_links, link_keys, links_of_keys
from linkviz.detectors.difference_kernel import classify
from linkviz.detectors.fitness import Fitness
from linkviz.detectors.methods import METHODS
from linkviz.detectors.population import Population
from linkviz.detectors.record import Run, UnsettledError
from linkviz.detectors.settings import Settings
from linkviz.detectors.witness import WitnessSearch, varied_strings
from linkviz.progress import Progress

_REACH = "Every link has a witness. A link with witnesses rarer than 1 in {:,} could be missing."
_CHECK_STRINGS = 128
_CHECK_DRAW = 100  # past those of the trials


class _DoubtError(Exception):
    """Why the links of one population cannot be trusted."""


def settle(
    fitness: Fitness,
    settings: Settings,
    progress: Progress,
    scan: Callable[[Fitness, Population], Iterator[Links]],
    run: Callable[[Population], Run],
    first: int,
) -> Run:
    """The first run that agrees with an independent, fully witnessed one of half its size.

    That run is the very one that its seed and population give when asked for by number.
    """
    draw = partial(Population.random, variables=fitness.variables, seed=settings.seed)
    cap = min(METHODS[settings.method].cap, limits.POPULATION_BITS // fitness.variables)
    strings = varied_strings(_CHECK_STRINGS, fitness.variables, settings.seed)
    checks = Population.of(strings, _CHECK_DRAW)
    message = _noise_complaint(fitness, strings[:16])
    for doublings in range(0 if message else (cap // first).bit_length() - 1):
        trial = draw(first << doublings, draw=1 + doublings)
        try:
            links = _witnessed_links(fitness, trial, scan(fitness, trial), progress)
            _require_complete(fitness, links, checks)
            result = run(draw(2 * trial.size))
            if np.array_equal(result.links, links):
                return replace(result, notes=(_REACH.format(result.population // 4),))

            raise _DoubtError("two independent populations still gave different links")
        except _DoubtError as doubt:
            message = f"The population did not settle by its cap of {2 * trial.size:,}: {doubt}."
    raise UnsettledError(message, run(draw(16 * first)))


def _noise_complaint(fitness: Fitness, strings: Bits) -> str:
    """Noise makes any string a witness of any link, so it is ruled out first."""
    variable = np.zeros(1, np.int64)
    once, _ = fitness.differences(Population.of(strings, _CHECK_DRAW + 1), variable)
    again, tolerance = fitness.differences(Population.of(strings, _CHECK_DRAW + 2), variable)
    spread = float(np.quantile(np.abs(once - again), 0.75))
    if spread <= tolerance[0]:
        return ""
    return (
        "No population can settle, because the same string gets different fitness values. "
        f"Set a df tolerance of about {2 * spread:.2g}."
    )


def _witnessed_links(
    fitness: Fitness, trial: Population, batches: Iterator[Links], progress: Progress
) -> Links:
    """All the links of a trial, which ends at the first one that has no witness."""
    search = WitnessSearch(fitness, trial.strings)
    known: set[int] = set()
    for sightings in batches:
        keys = link_keys(as_links(sightings)).tolist()
        fresh = sightings[[key not in known for key in keys]]
        known.update(keys)
        # A false link costs a pass over every string, so the first few go ahead alone.
        for part in np.split(fresh, [2, 8, 64]):
            for i, j in as_links(part[[not found for found in search.find(part)]]).tolist():
                raise _DoubtError(
                    f"it still reports links that no string confirms, such as s{i + 1}–s{j + 1}. "
                    "That happens on parity-like blocks and on variables with many partners. "
                    "Probing (method “probe”) reports only links that have a witness"
                )
        share = (sightings[-1, 0] + 1) / fitness.variables if len(sightings) else 0
        progress(share, f"Trying {trial.size:,} strings")
    return links_of_keys(np.array(sorted(known), np.int64))


def _require_complete(fitness: Fitness, links: Links, checks: Population) -> None:
    """Two populations can agree by both missing a rare link. Such a link leaves df unexplained."""
    # Strings that agree on a variable and its partners get the same sum of random tags.
    tags = np.random.default_rng(0).bit_generator.random_raw(fitness.variables)
    own = checks.by_variable * tags[:, None]
    contexts = own.copy()
    for variable, partner in links.tolist():
        contexts[variable] += own[partner]
        contexts[partner] += own[variable]
    classes = classify(*fitness.differences(checks, np.arange(fitness.variables)))
    order = np.argsort(contexts, axis=1)
    same_context = np.diff(np.take_along_axis(contexts, order, 1)) == 0
    differs = np.diff(np.take_along_axis(classes, order, 1)) != 0
    for variable in np.flatnonzero((same_context & differs).any(axis=1)):
        raise _DoubtError(
            f"the effect of s{variable + 1} depends on variables that it did not find, "
            "in a context too rare for random strings. Probing (method “probe”) looks further"
        )
