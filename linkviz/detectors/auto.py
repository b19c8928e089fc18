"""Population `auto`: double until the links can be trusted, or say why they cannot."""

from collections.abc import Callable, Iterator

import numpy as np

from linkviz import limits
from linkviz.arrays import Links, as_links, link_keys, links_of_keys
from linkviz.detectors.fitness import Fitness
from linkviz.detectors.population import Population
from linkviz.detectors.record import Run, UnsettledError
from linkviz.detectors.settings import Settings
from linkviz.detectors.witness import NONE, WitnessSearch, varied_strings
from linkviz.progress import Progress

FIRST = 128
CAP = 131_072
_SHOWN_WHEN_UNSETTLED = 2048
_CHECK_STRINGS = 128


class _DoubtError(Exception):
    """Why the links of one population cannot be trusted."""


def settle(
    fitness: Fitness,
    settings: Settings,
    progress: Progress,
    scan: Callable[[Population], Iterator[Links]],
    run: Callable[[Population], Run],
) -> Run:
    """The first run that agrees with an independent, fully witnessed one of half its size.

    That run is the very one that its seed and population give when asked for by number.
    """
    variables = fitness.variables
    sizes = [FIRST << doublings for doublings in range((CAP // FIRST).bit_length() - 1)]
    sizes = [size for size in sizes if 2 * size * variables <= limits.POPULATION_BITS]
    doubt = ""
    for draw, size in enumerate(sizes, start=1):
        trial = Population.random(size, variables, settings.seed, draw)
        try:
            links = _witnessed_links(fitness, trial, scan(trial), progress)
            _require_complete(fitness, links, settings.seed)
        except _DoubtError as error:
            doubt = str(error)
            continue
        result = run(Population.random(2 * size, variables, settings.seed))
        if np.array_equal(result.links, links):
            return result
        doubt = "two independent populations still gave different links"
    message = f"The population did not settle below the cap of {2 * sizes[-1]:,} strings: {doubt}."
    shown = run(Population.random(_SHOWN_WHEN_UNSETTLED, variables, settings.seed))
    raise UnsettledError(message, shown)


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
            for i, j in as_links(part[search.first_witnesses(part) == NONE]).tolist():
                raise _DoubtError(
                    f"it still reports links that no string confirms, such as s{i + 1}–s{j + 1}. "
                    "That happens on parity-like blocks, on variables with many partners and under "
                    "noise. Probing (method “probe”) reports only links that have a witness"
                )
        share = (sightings[-1, 0] + 1) / fitness.variables if len(sightings) else 0
        progress(share, f"Trying {trial.size:,} strings")
    return links_of_keys(np.array(sorted(known), np.int64))


def _require_complete(fitness: Fitness, links: Links, seed: int | None) -> None:
    """Two populations can agree by both missing a rare link. Such a link leaves df unexplained."""
    checks = Population.of(varied_strings(_CHECK_STRINGS, fitness.variables, seed), draw=CAP)
    # Strings that agree on a variable and its partners get the same sum of random tags.
    tags = np.random.default_rng(0).bit_generator.random_raw(fitness.variables)
    own = checks.by_variable * tags[:, None]
    contexts = own.copy()
    for variable, partner in links.tolist():
        contexts[variable] += own[partner]
        contexts[partner] += own[variable]
    values, tolerance = fitness.differences(checks, np.arange(fitness.variables))
    order = np.argsort(contexts, axis=1)
    same_context = np.diff(np.take_along_axis(contexts, order, 1)) == 0
    differs = np.abs(np.diff(np.take_along_axis(values, order, 1))) > tolerance[:, None]
    for variable in np.flatnonzero((same_context & differs).any(axis=1)):
        raise _DoubtError(
            f"the effect of s{variable + 1} depends on variables that it did not find, "
            "in a context too rare for random strings. Probing (method “probe”) looks further"
        )
