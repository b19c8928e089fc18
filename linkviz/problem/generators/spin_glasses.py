"""Ising spin glasses on a square lattice."""

from functools import partial

import numpy as np

from linkviz.problem.block import Block
from linkviz.problem.generators.family import Family, Option, require_room
from linkviz.problem.model import Problem


def _lattice(
    rng: np.random.Generator, rows: int, columns: int, couplings: str, wraps: bool
) -> Problem:
    require_room(rows * columns, 2 * rows * columns, order=2)
    bonds = [
        (row * columns + column, down % rows * columns + right % columns)
        for row in range(rows)
        for column in range(columns)
        for down, right in ((row, column + 1), (row + 1, column))
        if wraps or (down < rows and right < columns)
    ]
    gaussian = rng.normal(size=len(bonds))
    weights = np.sign(gaussian) if couplings == "sign" else gaussian.round(6)
    blocks = (
        Block(bond, "spin", weight=w) for bond, w in zip(bonds, weights.tolist(), strict=True)
    )
    return Problem(rows * columns, tuple(blocks))


def _options(least: int) -> tuple[Option, ...]:
    return (
        Option("rows", "Rows", 5, least),
        Option("columns", "Columns", 5, least),
        Option("couplings", "Couplings", "sign", choices=("sign", "gaussian")),
    )


GRID = Family(
    "Grid spin glass",
    "Spins coupled at random to their neighbours on a grid.",
    _options(least=1),
    partial(_lattice, wraps=False),
)
TORUS = Family(
    "Torus spin glass",
    "A grid spin glass whose edges wrap around.",
    _options(least=3),
    partial(_lattice, wraps=True),
)
