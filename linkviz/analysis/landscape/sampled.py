"""Estimates for the parts of a problem that are too large to count."""

from decimal import Decimal
from math import exp, log, sqrt

import numpy as np

from linkviz.analysis.landscape.anneal_kernel import sweep
from linkviz.analysis.landscape.record import Amount
from linkviz.methods.evaluation.climb_kernel import climb
from linkviz.problem.lookup import Lookup
from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.progress import Progress

_WORK = 300_000_000  # table look-ups for each estimate, which take a second or two
_MOST_CLIMBS = 10_000
_RUNS, _T = 8, 2.365  # independent estimates of the count, and Student's t for 95% of so many
_MOST_SWEEPS, _FEWEST_SWEEPS = 10_000, 60  # in one run
_WIDEST_SPREAD = 1.5  # of the runs' logarithms, past which their mean is mostly too low
_Z = 1.96


def sample_climbs(
    lookup: Lookup, free: Ints, base: Bits, rng: np.random.Generator, progress: Progress
) -> tuple[Bits, Floats]:
    """Climbs from `base` with random free variables: the values that these reach, and f there."""
    tables = lookup.tables
    # A flip has the climber work out afresh the gain of every variable in the flipped one's blocks.
    uses = np.bincount(tables.block_of, np.diff(tables.first_use)[tables.member])
    cost = int(uses @ lookup.orders) // 2 + 8 * len(tables.member) + lookup.variables**2 // 128
    strings = np.tile(base, (min(_MOST_CLIMBS, 2 * _WORK // cost), 1))
    strings[:, free] = rng.integers(0, 2, (len(strings), len(free)), np.uint8)
    for done, string in enumerate(strings):
        climb(*tables, lookup.rounding, string)
        if done % (1 + len(strings) // 50) == 0:
            progress(0.3 + 0.3 * done / len(strings), "Climbing")
    return strings[:, free], lookup.evaluate(strings)


def share_of(hits: int, trials: int) -> Amount:
    """With Wilson's interval or, with no hit, the bound that is 95% sure."""
    if not hits:
        return Amount(None, high=Decimal(1 - 0.05 ** (1 / trials)))
    centre, scale = hits + _Z**2 / 2, trials + _Z**2
    half = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    high = 1 if hits == trials else (centre + half) / scale
    return Amount(Decimal(hits) / trials, Decimal((centre - half) / scale), Decimal(high))


def estimate_optima(
    lookup: Lookup, free: Ints, seen: int, rng: np.random.Generator, progress: Progress
) -> Amount:
    """The local optima of the free variables, of which climbs have `seen` some."""
    least = Decimal(max(seen, 1))
    sweeps = min(_MOST_SWEEPS, _WORK // (_RUNS * int((lookup.orders**2).sum() + lookup.variables)))
    if sweeps < _FEWEST_SWEEPS:
        return Amount(None, least)
    logs = np.zeros(_RUNS)
    for run in range(_RUNS):
        progress(0.6 + 0.4 * run / _RUNS, "Estimating the local optima")
        logs[run] = _anneal(lookup, free, sweeps, rng)
    if np.isinf(logs.max()):
        return Amount(None, least)
    ratios = np.exp(logs - logs.max())
    mean = Decimal(logs.max()).exp() * Decimal(ratios.mean())
    if np.isfinite(logs).all() and logs.std(ddof=1) <= _WIDEST_SPREAD:
        error = max(ratios.std(ddof=1) / ratios.mean(), logs.std(ddof=1)) / sqrt(_RUNS)
        margin = Decimal(exp(_T * error))
        if mean * margin >= least:
            return Amount(max(least, mean), max(least, mean / margin), mean * margin)
    # By Markov's inequality, an unbiased estimate is 20 times too high at most once in 20.
    return Amount(None, max(least, mean / 20))


def _anneal(lookup: Lookup, free: Ints, sweeps: int, rng: np.random.Generator) -> float:
    """The logarithm of an unbiased estimate of the count, by population annealing.

    A string weighs x to the power of its variables that gain by a flip. At x = 1 all strings
    together weigh 2^n, and at x = 0 only the local optima weigh anything. A population follows x
    down, and measures the share of the weight that each step leaves.
    """
    size = max(2, round(sqrt(sweeps) / 3))
    strings = rng.integers(0, 2, (size, lookup.variables), np.uint8)
    costs = -2 * np.log(np.linspace(1, 0, sweeps // size, endpoint=False))  # −log x
    total = len(free) * log(2)
    for step, cost in enumerate(costs):
        # A heat bath: unlike Metropolis's rule, it does not flip every variable of a plateau.
        allowed = rng.logistic(size=(size, len(free))) / max(cost, 1e-12)
        gaining = sweep(*lookup.tables, lookup.rounding, free, strings, allowed)
        if step + 1 < len(costs):
            rise, fewest = costs[step + 1] - cost, gaining.min()
            weights = np.exp(-rise * (gaining - fewest))
            total += log(weights.mean()) - rise * fewest
            marks = (rng.random() + np.arange(size)) * weights.mean()
            strings = strings[np.searchsorted(np.cumsum(weights)[:-1], marks)]
    return total + log((gaining == 0).mean()) if (gaining == 0).any() else -np.inf
