"""LINC's search."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from linkviz.methods.evaluation.auto import settle
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.given_rounding import look_at_pairs
from linkviz.methods.evaluation.witness import witnesses_in
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.witness import Witness, witnessed_pairs
from linkviz.methods.linc import LINC
from linkviz.methods.randomness import perturbation_order
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import Timeline
from linkviz.runtime.arrays import Ints, Links
from linkviz.runtime.progress import Progress

_FIRST_POPULATION = 16  # of the automatic search: one witness is enough for a link


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    run = partial(_run, fitness, settings, progress)
    if sample := Population.asked_for(settings, fitness.variables):
        look_at_pairs(fitness, sample)
        return run(sample)
    return settle(fitness, settings, progress, scan, run, first=_FIRST_POPULATION, cap=LINC.cap)


def scan(fitness: Fitness, sample: Population) -> Iterator[Links]:
    return map(witnessed_pairs, _steps(fitness, sample, np.arange(fitness.variables)))


def _steps(fitness: Fitness, sample: Population, order: Ints) -> Iterator[list[Witness]]:
    """Each variable in turn, against those whose turn is still to come."""
    for step, variable in enumerate(order):
        later = order[step + 1 :]
        pairs = np.stack([np.full_like(later, variable), later], axis=1, dtype=np.int64)
        yield [witness for _, witness in witnesses_in(fitness, sample, pairs)]


def _run(fitness: Fitness, settings: Settings, progress: Progress, sample: Population) -> Run:
    order = perturbation_order(settings, fitness.variables)
    witnesses = []
    for done, found in enumerate(_steps(fitness, sample, order), start=1):
        witnesses += found
        progress(1 - (1 - done / len(order)) ** 2, f"LINC with {sample.size:,} strings")
    # The first step pays for each single flip, and every step for its own pairs.
    spent = sample.size * (1 + len(order) + np.arange(len(order))[::-1].cumsum())
    sightings = witnessed_pairs(witnesses)
    return Run(
        settings=settings,
        variables=fitness.variables,
        population=sample.size,
        evaluations=int(spent[-1]),
        timeline=Timeline(order, spent, sightings, np.argsort(order)[sightings[:, 0]]),
        witnesses=witnesses,
        sample=sample,
    )
