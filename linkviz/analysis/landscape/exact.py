"""Local optima and basins, counted exactly. Every function follows `climb_kernel.climb`.

That climber makes the flip that gains most. A gain within rounding is none, so it stops on a
plateau, and of gains that tie, it takes the lowest-numbered variable's.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from math import frexp
from typing import NamedTuple

import numpy as np

from linkviz.problem.factors import Factor, joint_scope, summed
from linkviz.runtime.arrays import Floats, Ints


class Census(NamedTuple):
    optima: Decimal
    success: Decimal  # the share of climbs that end at the best value


def climb_all(shape: tuple[int, int], gain: Callable[[int], Floats], rounding: Floats) -> Ints:
    """Where the climb from each pattern ends, for several functions of as many variables.

    `shape` is (functions, patterns), as is the result of `gain` for one variable's place.
    `rounding` is (variables, functions, 1).
    """
    order = len(rounding)
    least, best = np.full(shape, np.inf), np.zeros(shape)
    for place in range(order):
        gains = gain(place)
        is_best = (gains > rounding[place]) & (gains > best)
        np.copyto(best, gains, where=is_best)
        np.copyto(least, gains - rounding[place], where=is_best)
    flip = np.zeros(shape, np.int32)
    for place in reversed(range(order)):
        gains = gain(place)
        flip[(gains > rounding[place]) & (gains + rounding[place] >= least)] = (
            1 << order - 1 - place
        )
    end = flip ^ np.arange(shape[1], dtype=np.int32)
    while ((further := np.take_along_axis(end, end, 1)) != end).any():
        end = further
    return end


def by_enumeration(
    variables: list[int], factors: list[Factor], gains: list[Factor], rounding: Floats
) -> Census:
    """`gains` and `rounding` are those of `variables`, which are sorted."""
    cube = (2,) * len(variables)
    end = climb_all(
        (1, 1 << len(variables)),
        lambda place: np.broadcast_to(gains[place].spread(variables), cube).reshape(1, -1),
        rounding[:, None, None],
    )[0]
    heights = summed(factors, variables).ravel()[end]
    reaching = int((heights >= heights.max() - rounding.sum()).sum())
    return Census(Decimal(int((end == np.arange(len(end))).sum())), Decimal(reaching) / len(end))


def basins_by_ones(values: Sequence[float], rounding: float) -> dict[int, tuple[int, int]]:
    """For each u that is a local optimum: its patterns, and the climbs that end there."""
    order = len(values) - 1
    up = [*np.diff(values).tolist(), 0.0]
    down = [0.0, *(-gain for gain in up[:-1])]
    # After its first flip a climb cannot turn back, since that would lose what it gained.
    above, below = list(range(order + 1)), list(range(order + 1))
    for u in range(1, order + 1):
        below[u] = below[u - 1] if down[u] > rounding else u
        above[order - u] = above[order - u + 1] if up[order - u] > rounding else order - u
    peaks, arrivals, patterns = {}, [0] * (order + 1), 1
    for u in range(order + 1):
        if above[u] == below[u]:
            peaks[u] = patterns
        if min(up[u], down[u]) > rounding and abs(up[u] - down[u]) <= 2 * rounding:
            falling = patterns * u // order  # those in which the first variable is a one
        else:
            falling = patterns if down[u] > up[u] else 0
        arrivals[below[u]] += falling
        arrivals[above[u]] += patterns - falling
        patterns = patterns * (order - u) // (u + 1)
    return {u: (patterns, arrivals[u]) for u, patterns in peaks.items()}


def by_ones(values: Sequence[float], rounding: float) -> Census:
    basins, least = basins_by_ones(values, rounding), max(values) - rounding
    reaching = sum(climbs for u, (_, climbs) in basins.items() if values[u] >= least)
    optima = sum(patterns for patterns, _ in basins.values())
    return Census(Decimal(optima), Decimal(reaching) / (1 << len(values) - 1))


def count_by_elimination(conditions: list[Factor], order: list[int]) -> Decimal:
    """The number of strings that meet every condition, which is a table of true and false."""
    turns = {variable: turn for turn, variable in enumerate(order)}
    buckets: dict[int, list[Factor]] = {variable: [] for variable in order}
    for condition in conditions:
        buckets[min(condition.scope, key=turns.__getitem__)].append(condition)
    count, doublings = 1.0, 0
    for variable in order:
        bucket = buckets.pop(variable)
        scope = joint_scope((factor.scope for factor in bucket), variable)
        product = np.ones((2,) * len(scope))
        for factor in bucket:
            product *= factor.spread(scope)
        ways = product.sum(axis=0)
        # Scaling by a power of two keeps the numbers in range, and loses no digit.
        doublings += (scale := frexp(ways.max())[1])
        ways = np.ldexp(ways, -scale)
        if rest := scope[1:]:
            buckets[min(rest, key=turns.__getitem__)].append(Factor(rest, ways))
        else:
            count *= float(ways)
    return (Decimal(count) * Decimal(2) ** doublings).to_integral_value()
