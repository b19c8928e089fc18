"""HGPA: variables are vertices, and each optimum gives two hyperedges, its ones and its zeros."""

from functools import cache
from typing import Any

import numpy as np

from linkviz.runtime.arrays import Bits, Ints
from linkviz.runtime.extras import import_extra

_IMBALANCE = 0.03  # by how much a part may exceed the mean size; the usual value in partitioning
_TRIES = 4  # the partitioner is randomised, so the best of a few is taken


@cache
def _library() -> tuple[Any, Any]:
    mtkahypar = import_extra("mtkahypar", "mtkahypar", "HGPA")
    return mtkahypar, mtkahypar.initialize(1, False)


def partition(optima: Bits, parts: int) -> Ints:
    """Parts of about equal size that the hyperedges connect least."""
    variables = optima.shape[1]
    sides = (np.flatnonzero(optimum == bit).tolist() for optimum in optima for bit in (0, 1))
    edges = [side for side in sides if len(side) > 1]
    if not edges or not 1 < parts < variables:
        return np.arange(variables) % parts
    mtkahypar, session = _library()
    context = session.context_from_preset(mtkahypar.PresetType.DEFAULT)
    context.set_partitioning_parameters(parts, _IMBALANCE, mtkahypar.Objective.KM1)
    context.logging = False
    # A partition points into its hypergraph without owning it, so this must outlive them all.
    hypergraph = session.create_hypergraph(context, variables, len(edges), edges)
    tries = []
    for seed in range(_TRIES):
        mtkahypar.set_seed(seed)
        tries.append(hypergraph.partition(context))
    best = min(tries, key=lambda result: result.km1())
    return np.array([best.block_id(variable) for variable in range(variables)])
