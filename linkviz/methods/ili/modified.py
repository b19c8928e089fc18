"""Modified Inductive Linkage Identification: one decision tree for each perturbed variable."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linkviz.methods.evaluation.auto import settle
from linkviz.methods.evaluation.difference_kernel import classify
from linkviz.methods.evaluation.fitness import Differences, Fitness
from linkviz.methods.evaluation.given_rounding import look_at_trees
from linkviz.methods.evidence.population import Population
from linkviz.methods.ili import MODIFIED
from linkviz.methods.ili.id3_kernel import grow_trees, tiles_of, x_log_x
from linkviz.methods.ili.record import Answers, IliRun
from linkviz.methods.randomness import perturbation_order
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import Timeline
from linkviz.runtime.arrays import Bits, Flags, Ints, Links
from linkviz.runtime.compiled import usable_cores
from linkviz.runtime.progress import Progress

_CELLS_IN_A_BATCH = 1 << 16  # strings × variables whose df stay in the processor's cache
_WORK_WORTH_THREADS = 3e7  # trees × strings × variables; under it, starting threads costs too much
_FIRST_POPULATION = 128  # of the automatic search: few trees are right on fewer strings
_FIRST_BATCH, _LARGEST_BATCH = 8, 64  # trees: a scan can stop early, and progress stays smooth

_tiles: WeakKeyDictionary[Population, tuple[Bits, Ints]] = WeakKeyDictionary()


class Trees(NamedTuple):
    sightings: Links  # (root, a variable that its tree tests)
    differences: Differences
    classes: Ints
    last_tree: Ints  # in preorder


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    run = partial(_run, fitness, settings, progress)
    if sample := Population.asked_for(settings, fitness.variables):
        look_for_rounding(fitness, sample, np.arange(fitness.variables), progress)
        return run(sample)
    return settle(fitness, settings, progress, scan, run, first=_FIRST_POPULATION, cap=MODIFIED.cap)


def grow(sample: Population, roots: Ints, differences: Differences, candidates: Flags) -> Trees:
    """The trees of some perturbed variables, from their fitness differences."""
    classes = classify(*differences)
    table = x_log_x(1 << sample.size.bit_length())
    if sample not in _tiles:
        _tiles[sample] = tiles_of(sample.by_variable)
    tested, last_tree = grow_trees(
        sample.by_variable, *_tiles[sample], roots, classes, candidates, table
    )
    tree, partner = np.divmod(np.flatnonzero(tested), tested.shape[1])
    sightings = np.empty((len(tree), 2), np.int64)
    sightings[:, 0], sightings[:, 1] = roots[tree], partner
    return Trees(sightings, differences, classes, last_tree)


def look_for_rounding(
    fitness: Fitness, sample: Population, roots: Ints, progress: Progress
) -> None:
    def tests(root: int, differences: Differences) -> Ints:
        candidates = np.ones(fitness.variables, bool)
        return grow(sample, np.array([root]), differences, candidates).sightings[:, 1]

    look_at_trees(fitness, sample, roots, tests, progress)


def scan(fitness: Fitness, sample: Population) -> Iterator[Links]:
    """Sightings in growing batches, for callers that stop at the first wrong one."""
    largest = _batch_size(fitness, sample)
    start, size = 0, min(_FIRST_BATCH, largest)
    while start < fitness.variables:
        roots = np.arange(start, min(start + size, fitness.variables))
        # The cores share a batch: running ahead would spend evaluations that may not be needed.
        shares = np.array_split(roots, min(_threads(fitness, sample, len(roots)), len(roots)))
        yield np.concatenate([trees.sightings for trees in _in_parallel(fitness, sample, shares)])
        start, size = start + size, min(4 * size, largest)


def box_answers(fitness: Fitness, sample: Population, kept: list[Differences]) -> Answers | None:
    if not fitness.is_black_box:
        return None
    values, tolerances = (np.concatenate(part) for part in zip(*kept, strict=True))
    return Answers(fitness.answer(sample), values, tolerances)


def _perturb(fitness: Fitness, sample: Population, roots: Ints) -> Trees:
    return grow(sample, roots, fitness.differences(sample, roots), np.ones(fitness.variables, bool))


def _batch_size(fitness: Fitness, sample: Population) -> int:
    fitting = max(1, _CELLS_IN_A_BATCH // sample.size)
    return 1 if fitness.is_black_box else min(_LARGEST_BATCH, fitting)


def _run(fitness: Fitness, settings: Settings, progress: Progress, sample: Population) -> IliRun:
    order = perturbation_order(settings, fitness.variables)
    size = _batch_size(fitness, sample)
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    found, kept = [], []
    for trees in _in_parallel(fitness, sample, batches):
        found.append(trees.sightings)
        if fitness.is_black_box:
            kept.append(trees.differences)
        progress(len(found) / len(batches), f"ILI with {sample.size:,} strings")
    sightings = np.concatenate(found)
    spent = sample.size * np.arange(2, len(order) + 2)
    return IliRun(
        settings=settings,
        variables=fitness.variables,
        population=sample.size,
        evaluations=int(spent[-1]),
        timeline=Timeline(order, spent, sightings, np.argsort(order)[sightings[:, 0]]),
        sample=sample,
        answers=box_answers(fitness, sample, kept),
    )


def _threads(fitness: Fitness, sample: Population, trees: int) -> int:
    is_small = trees * sample.size * fitness.variables < _WORK_WORTH_THREADS
    return 1 if is_small or fitness.is_black_box else usable_cores()


def _in_parallel(fitness: Fitness, sample: Population, batches: Sequence[Ints]) -> Iterator[Trees]:
    perturb = partial(_perturb, fitness, sample)
    if (threads := _threads(fitness, sample, sum(map(len, batches)))) == 1:
        yield from map(perturb, batches)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(perturb, batches)
