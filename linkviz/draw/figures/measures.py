"""The numbers behind heatmaps: cell by cell, or pooled where cells outnumber pixels."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from weakref import proxy

import numpy as np
from numpy.typing import NDArray

from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.methods.evidence.weights import Weights
from linkviz.methods.run import Run
from linkviz.runtime.arrays import NO_LINKS, Floats, Ints, Links

Shades = NDArray[np.int16]  # rows of a colour table
Factor = NDArray[np.float32]  # a row a variable, and a column an optimum

PAIRS = ("00", "01", "10", "11")
FOURFOLD = "similarity", "dissimilarity", "count"  # measures with a panel for each pair
NO_SHADE = 256  # for a value that is undefined
_SAMPLED_ROWS = 200  # enough to find the range of the values without computing them all
_TILE, _MOST_TILES = 128, 1500  # which take 50 MB
_DEVIATIONS = 2  # within which a strong pair is, with the optima so far, only noise
_BLOCK = 16  # rows; BLAS gives so small a product no threads, which stall on a busy machine
_QUICKLY_WEIGHED = 400  # variables

_matrices: dict[Weights, Floats] = {}  # the latest, since a run's steps mostly share their weights


@dataclass(frozen=True, eq=False)
class Measures:
    """What some panels show. A panel is a measure and perhaps a (k, q), as in "similarity 01"."""

    run: Run
    show: str = "similarity"
    optima: int | None = None  # how many have been added; None for all
    full_range: bool = True  # or stretched over the values that occur
    strong: Links = field(default_factory=lambda: NO_LINKS)
    weights: Weights | None = None  # of the step in view

    @property
    def is_signed(self) -> bool:
        return self.show == "phi"

    @property
    def is_count(self) -> bool:
        return self.show.startswith("count")

    @property
    def slow_weights(self) -> Weights | None:
        """Those whose matrix a window had better fetch from a worker, for `keep_matrix`."""
        weights = self.weights if self.show == "weights" else None
        if not weights or weights.is_stored or weights.variables <= _QUICKLY_WEIGHED:
            return None
        return None if weights in _matrices or "panels" in vars(self) else weights

    @cached_property
    def counts(self) -> CoAssociation:
        assert self.run.optima
        return self.run.optima.coassociation_of(self.optima, alone=self.show == "single")

    @cached_property
    def panels(self) -> list[Measure]:
        has_four = self.show in FOURFOLD
        names = [f"{self.show} {pair}" for pair in PAIRS] if has_four else [self.show]
        return [Measure(self, name) for name in names]

    @cached_property
    def levels(self) -> tuple[float, float]:
        """The ends of the one colour bar. Zero stays in the middle of a signed one."""
        if not self.full_range:
            values = np.concatenate([part for p in self.panels for part in (p.sample, p.strong)])
            values = values[np.isfinite(values)]
            if len(values) and values.min() < values.max():
                low, high = float(values.min()), float(values.max())
                return (-max(-low, high), max(-low, high)) if self.is_signed else (low, high)
        if self.is_count:
            return 0.0, max(self.counts.size, 1)
        return -1.0 if self.is_signed else 0.0, 1.0

    def shades(self, values: Floats) -> Shades:
        low, high = self.levels
        scaled = np.clip((values - low) * (255 / (high - low)) + 0.5, 0, 255)
        return np.nan_to_num(scaled, nan=NO_SHADE, copy=False).astype(np.int16)


class Measure:
    """Only the cells in view are ever computed, and they are kept for the next frame."""

    def __init__(self, measures: Measures, name: str) -> None:
        self.name = name
        self._measures: Measures = proxy(measures)  # a cycle would keep each step's arrays alive
        self._weights = (
            _matrix_of(measures.weights) if name == "weights" and measures.weights else None
        )
        self._index = np.arange(measures.run.variables)
        self._order: Ints = self._index
        self._tiles: dict[tuple[int, int, int], Shades] = {}

    def means(self, rows: Ints, columns: Ints, stride: int = 1) -> Floats:
        """Over each square of `stride` rows and columns."""
        if self._weights is not None:
            by_column = _pooled(self._weights[rows], stride).T
            return _pooled(by_column[columns], stride).T
        left, right, offset = self._factors
        means = offset + _product(_pooled(left[rows], stride), _pooled(right[columns], stride))
        if self._measures.is_signed:
            constant = self._measures.counts.is_constant[:, None].astype(float)
            means[_pooled(constant[rows], stride)[:, 0] == 1] = np.nan
            means[:, _pooled(constant[columns], stride)[:, 0] == 1] = np.nan
        return means

    def shades(self, order: Ints, rows: range, columns: range) -> Shades:
        """Of the means at some places of an order. The ranges step by the stride."""
        if len(self._tiles) > _MOST_TILES or not np.array_equal(order, self._order):
            self._order, self._tiles = order, {}
        stride = rows.step
        down, across = (
            range(part.start - part.start % (_TILE * stride), part.stop, _TILE * stride)
            for part in (rows, columns)
        )
        whole = np.block([[self._tile(top, left, stride) for left in across] for top in down])
        top, left = rows.start // stride % _TILE, columns.start // stride % _TILE
        return whole[top : top + len(rows), left : left + len(columns)]

    @cached_property
    def by_index(self) -> Shades:
        """Every cell, and a last row and column of the ground that rows slide over."""
        shades = self._measures.shades(self.means(self._index, self._index))
        return np.pad(shades, (0, 1), constant_values=self.ground)

    @cached_property
    def ground(self) -> int:
        return int(self._measures.shades(np.array([self.typical]))[0])

    @cached_property
    def sample(self) -> Floats:
        some = self._index[:: ceil(len(self._index) / _SAMPLED_ROWS)]
        return self.means(some, some).ravel()

    @cached_property
    def typical(self) -> float:
        return float(np.median(np.nan_to_num(self.sample)))

    @cached_property
    def strong(self) -> Floats:
        """The values of the strong pairs, either way round, and of the diagonal."""
        rows, columns = self._strong_cells.T
        if self._weights is not None:
            return np.asarray(self._weights[rows, columns])
        left, right, offset = self._factors
        parts = np.array_split(self._strong_cells, ceil(len(rows) / _TILE))  # that stay in cache
        sums = [np.einsum("ij,ij->i", left[part[:, 0]], right[part[:, 1]]) for part in parts]
        return np.asarray(offset + np.concatenate(sums))

    @cached_property
    def outstanding(self) -> tuple[Links, Shades]:
        """The cells that take their pool's place, with the strongest last."""
        strengths = np.abs(self.strong - self.typical)
        kept = np.flatnonzero(strengths > _DEVIATIONS * np.nan_to_num(self.sample).std())
        kept = kept[np.argsort(strengths[kept], kind="stable")]
        return self._strong_cells[kept], self._measures.shades(self.strong[kept])

    @cached_property
    def _strong_cells(self) -> Links:
        strong, diagonal = self._measures.strong, np.stack([self._index] * 2, axis=1)
        return np.concatenate([diagonal, strong, strong[:, ::-1]])

    def _tile(self, top: int, left: int, stride: int) -> Shades:
        if (top, left, stride) not in self._tiles:
            rows, columns = (self._order[at : at + _TILE * stride] for at in (top, left))
            shades = self._measures.shades(self.means(rows, columns, stride))
            self._tiles[top, left, stride] = shades
        return self._tiles[top, left, stride]

    @cached_property
    def _factors(self) -> tuple[Factor, Factor, float]:
        """A measure is offset + left × rightᵀ, so its means need only the means of those."""
        counts, (measure, _, pair) = self._measures.counts, self.name.partition(" ")
        bits, size = counts.bits, max(counts.size, 1)
        if measure == "phi":
            centred = bits - bits.sum(axis=1, keepdims=True) / size
            scores = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
            return scores, scores, 0
        if not pair:
            return 2 * bits - 1, (bits - 0.5) / size, 0.5 * bool(counts.size)
        k, q = map(int, pair)
        left, right = bits if k else 1 - bits, bits if q else 1 - bits
        if measure == "count":
            return left, right, 0
        right = right / counts.largest(k, q)
        return (left, right, 0) if measure == "similarity" else (left, -right, 1)


def keep_matrix(weights: Weights, matrix: Floats) -> None:
    _matrices.clear()
    _matrices[weights] = matrix


def _matrix_of(weights: Weights) -> Floats:
    if weights not in _matrices:
        keep_matrix(weights, weights.matrix())
    return _matrices[weights]


def _pooled(rows: NDArray[np.floating], stride: int) -> Floats:
    """The mean of each `stride` rows, and of those that are left over."""
    if stride == 1:
        return np.asarray(rows)
    whole = len(rows) // stride
    means: Floats = rows[: whole * stride].reshape(whole, stride, rows.shape[1]).mean(axis=1)
    if len(rest := rows[whole * stride :]):
        return np.vstack([means, rest.mean(axis=0)])
    return means


def _product(left: Floats, right: Floats) -> Floats:
    """left × rightᵀ, block by block."""

    def blocks(rows: Floats) -> Floats:
        padded = np.zeros((ceil(len(rows) / _BLOCK) * _BLOCK, rows.shape[1]), rows.dtype)
        padded[: len(rows)] = rows
        return padded.reshape(len(padded) // _BLOCK, _BLOCK, rows.shape[1])

    product = blocks(left)[:, None] @ np.ascontiguousarray(blocks(right).swapaxes(1, 2))
    return product.swapaxes(1, 2).reshape(len(product) * _BLOCK, -1)[: len(left), : len(right)]
