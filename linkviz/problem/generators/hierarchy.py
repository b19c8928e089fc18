"""Hierarchical if-and-only-if."""

import numpy as np

from linkviz.problem.block import Block
from linkviz.problem.generators.family import Family, Option
from linkviz.problem.model import Problem


def _hiff(rng: np.random.Generator, levels: int) -> Problem:
    variables = 1 << levels
    blocks = (
        Block(tuple(range(start, start + size)), "equal", weight=float(size))
        for size in (1 << level for level in range(levels + 1))
        for start in range(0, variables, size)
    )
    return Problem(variables, tuple(blocks))


HIFF = Family(
    "Hierarchical if-and-only-if",
    "Halves within halves, each worth its size when all its bits agree.",
    (Option("levels", "Levels", 3, most=11),),
    _hiff,
)
