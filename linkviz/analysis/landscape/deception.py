"""Deceptive blocks: taken alone, each leads at least half of all climbs to a false peak.

A false peak is a pattern below the block's best from which every flip goes down.
"""

from functools import cache

import numpy as np

from linkviz.analysis.landscape.exact import basins_by_ones, climb_all
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Flags, Floats


def deceptive_blocks(problem: Problem) -> list[int]:
    lookup, deceives = problem.lookup, cache(_deceives_by_ones)
    rounding = lookup.block_rounding
    found = [
        number
        for number, block in enumerate(problem.blocks)
        if not block.is_table and deceives(block.outputs, block.weight, rounding[number])
    ]
    for order in np.unique(lookup.orders[lookup.is_table]):
        tables = np.flatnonzero(lookup.is_table & (lookup.orders == order))
        found += tables[_tables_deceive(lookup.expand(tables), rounding[tables, None])].tolist()
    return sorted(found)


def _deceives_by_ones(outputs: tuple[float, ...], weight: float, rounding: float) -> bool:
    values = [weight * output for output in outputs]
    least, order = max(values) - rounding, len(values) - 1
    misled = sum(
        climbs
        for u, (_, climbs) in basins_by_ones(values, rounding).items()
        if values[u] < least
        and all(values[v] < values[u] - rounding for v in (u - 1, u + 1) if 0 <= v <= order)
    )
    return 2 * misled >= 1 << order


def _tables_deceive(tables: Floats, rounding: Floats) -> Flags:
    patterns = np.arange(tables.shape[1])
    order = len(patterns).bit_length() - 1

    def gain(place: int) -> Floats:
        return tables[:, patterns ^ 1 << order - 1 - place] - tables

    is_false_peak = tables < tables.max(axis=1, keepdims=True) - rounding
    for place in range(order):
        is_false_peak &= gain(place) < -rounding
    end = climb_all((len(tables), len(patterns)), gain, np.stack([rounding] * order))
    deceives: Flags = np.take_along_axis(is_false_peak, end, 1).mean(axis=1) >= 0.5
    return deceives
