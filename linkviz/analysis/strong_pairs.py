"""The pairs whose correlation or weight stands out, which a zoomed-out heatmap must not lose."""

from math import ceil

import numpy as np

from linkviz.methods.run import Run
from linkviz.runtime.arrays import NO_LINKS, Floats, Links, link_keys, links_of_keys

_DEVIATIONS = 5  # chance takes about one pair in two million this far
_MEDIAN_TO_DEVIATION = 1.48  # for normal noise
_MOST_PAIRS = 20_000  # a frame can place this many, and more would show in the means anyway
_ROWS_AT_ONCE = 256  # bounds the memory


def strong_pairs(run: Run) -> Links:
    """With the run's own links, however weak."""
    if not run.optima and (not run.weights or run.witnesses is not None):  # so it has no heatmap
        return NO_LINKS
    every = slice(None, None, ceil(run.variables / _ROWS_AT_ONCE))
    sample = _values(run, every, every)
    typical = np.median(sample)
    least = _DEVIATIONS * _MEDIAN_TO_DEVIATION * np.median(np.abs(sample - typical))
    pairs, strengths = NO_LINKS, np.zeros(0)
    for start in range(0, run.variables, _ROWS_AT_ONCE):
        part = np.abs(
            _values(run, slice(start, start + _ROWS_AT_ONCE), slice(start, None)) - typical
        )
        is_strong = np.triu(part > least, 1)
        pairs = np.concatenate([pairs, np.argwhere(is_strong) + start])
        strengths = np.concatenate([strengths, part[is_strong]])
        if len(pairs) > _MOST_PAIRS:
            kept = np.argpartition(-strengths, _MOST_PAIRS)[:_MOST_PAIRS]
            pairs, strengths, least = pairs[kept], strengths[kept], strengths[kept].min()
    found = run.links if len(run.links) <= _MOST_PAIRS else NO_LINKS
    return links_of_keys(np.union1d(link_keys(pairs), link_keys(found)))


def _values(run: Run, rows: slice, columns: slice) -> Floats:
    if run.optima:
        return np.nan_to_num(run.optima.coassociation.phi(rows, columns), copy=False)
    assert run.weights
    everyone = np.arange(run.variables)
    return run.weights.block(everyone[rows], everyone[columns])
