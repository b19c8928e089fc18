"""The numbers behind heatmaps: cell by cell, or pooled where cells outnumber pixels."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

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
_TILE, _MOST_TILES = 128, 400  # which take 50 MB for four panels
_DEVIATIONS = 2  # within which a strong pair is, with the optima so far, only noise
_BLOCK = 16  # rows; BLAS gives so small a product no threads, which stall on a busy machine
_QUICKLY_WEIGHED = 400  # variables

_matrices: dict[Weights, Floats] = {}  # the latest, since a run's steps mostly share their weights


@dataclass(frozen=True, eq=False)
class Measures:
    """What some panels show. A panel is a measure and perhaps a (k, q), as in "similarity 01".

    Values come stacked, a layer a panel. Only the cells in view are ever computed, and they are
    kept for the next frame.
    """

    run: Run
    show: str = "similarity"
    optima: int | None = None  # how many have been added; None for all
    full_range: bool = True  # or stretched over the values that occur
    strong: Links = field(default_factory=lambda: NO_LINKS)
    weights: Weights | None = None  # of the step in view
    _tiles: dict[tuple[int, int, int, int], Shades] = field(default_factory=dict, init=False)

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
        return None if weights in _matrices or "_matrix" in vars(self) else weights

    @cached_property
    def counts(self) -> CoAssociation:
        assert self.run.optima
        return self.run.optima.coassociation_of(self.optima, alone=self.show == "single")

    @cached_property
    def panels(self) -> list[str]:
        return [f"{self.show} {pair}" for pair in PAIRS] if self.show in FOURFOLD else [self.show]

    @cached_property
    def levels(self) -> tuple[float, float]:
        """The ends of the one colour bar. Zero stays in the middle of a signed one."""
        if not self.full_range:
            values = np.concatenate([self._sample, self._strong_values], axis=None)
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
        return np.where(np.isnan(scaled), NO_SHADE, scaled).astype(np.int16)

    def means(self, rows: Ints, columns: Ints, stride: int = 1) -> Floats:
        """Over each square of `stride` rows and columns."""
        if self._matrix is not None:
            by_column = _pooled(self._matrix[rows], stride).T
            return _pooled(by_column[columns], stride).T[None]
        left, right = _pooled(self._factor[rows], stride), _pooled(self._factor[columns], stride)
        means = self._values(_product(left, right), left.sum(axis=1)[:, None], right.sum(axis=1))
        if self.is_signed:
            constant = self.counts.is_constant[:, None].astype(float)
            means[:, _pooled(constant[rows], stride)[:, 0] == 1] = np.nan
            means[:, :, _pooled(constant[columns], stride)[:, 0] == 1] = np.nan
        return means

    def shades_in(self, order: Ints, rows: range, columns: range) -> Shades:
        """Of the means at some places of an order. The ranges step by the stride."""
        if len(self._tiles) > _MOST_TILES:
            self._tiles.clear()
        stride, of_order = rows.step, hash(order.tobytes())

        def tile(top: int, left: int) -> Shades:
            if (key := (of_order, stride, top, left)) not in self._tiles:
                down, across = (order[at : at + _TILE * stride] for at in (top, left))
                self._tiles[key] = self.shades(self.means(down, across, stride))
            return self._tiles[key]

        down, across = (
            range(part.start - part.start % (_TILE * stride), part.stop, _TILE * stride)
            for part in (rows, columns)
        )
        whole = np.block([[tile(top, left) for left in across] for top in down])
        top, left = rows.start // stride % _TILE, columns.start // stride % _TILE
        return whole[:, top : top + len(rows), left : left + len(columns)]

    @cached_property
    def by_index(self) -> list[Shades]:
        """Every cell, and a last row and column of the ground that rows slide over."""
        shades = self.shades(self.means(self._index, self._index))
        return [
            np.pad(layer, (0, 1), constant_values=ground)
            for layer, ground in zip(shades, self.ground, strict=True)
        ]

    @cached_property
    def ground(self) -> Shades:
        return self.shades(self._typical)

    @cached_property
    def outstanding(self) -> list[tuple[Links, Shades]]:
        """The cells that take their pool's place, with the strongest last."""
        layers = []
        for values, sample, typical in zip(
            self._strong_values, self._sample, self._typical, strict=True
        ):
            strengths = np.abs(values - typical)
            kept = np.flatnonzero(strengths > _DEVIATIONS * np.nan_to_num(sample).std())
            kept = kept[np.argsort(strengths[kept])]
            layers.append((self._strong_cells[kept], self.shades(values[kept])))
        return layers

    @cached_property
    def _index(self) -> Ints:
        return np.arange(self.run.variables)

    @cached_property
    def _sample(self) -> Floats:
        some = self._index[:: ceil(len(self._index) / _SAMPLED_ROWS)]
        return self.means(some, some).reshape(len(self.panels), -1)

    @cached_property
    def _typical(self) -> Floats:
        return np.asarray(np.median(np.nan_to_num(self._sample), axis=1))

    @cached_property
    def _strong_cells(self) -> Links:
        """The diagonal, and the strong pairs either way round."""
        return np.concatenate([np.stack([self._index] * 2, 1), self.strong, self.strong[:, ::-1]])

    @cached_property
    def _strong_values(self) -> Floats:
        rows, columns = self._strong_cells.T
        if self._matrix is not None:
            return np.asarray(self._matrix[None, rows, columns])
        factor, one_way = self._factor, self._strong_cells[: len(rows) - len(self.strong)]
        parts = np.array_split(one_way, ceil(len(one_way) / _TILE))  # that stay in cache
        products = np.concatenate([np.vecdot(*factor[part.T]) for part in parts])
        sums = factor.sum(axis=1)
        return self._values(np.r_[products, products[len(factor) :]], sums[rows], sums[columns])

    @cached_property
    def _matrix(self) -> Floats | None:
        return _matrix_of(self.weights) if self.show == "weights" and self.weights else None

    @cached_property
    def _factor(self) -> Factor:
        """Measures are linear in the products and sums of its rows, so pools need only means."""
        bits = self.counts.bits
        if not self.is_signed:
            return bits
        centred = bits - bits.sum(axis=1, keepdims=True) / max(self.counts.size, 1)
        scores: Factor = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
        return scores

    def _values(self, both: Floats, of_row: Floats, of_column: Floats) -> Floats:
        """From the counts of optima with a 1 in both bits, in the row's, and in the column's."""
        if self.is_signed:
            return both[None]
        size, layers = self.counts.size, []
        counts = {"11": both, "10": of_row - both, "01": of_column - both}
        counts["00"] = size - of_row - counts["01"]
        for measure, _, pair in (panel.partition(" ") for panel in self.panels):
            if not pair:
                layers.append((counts["00"] + counts["11"]) / max(size, 1))
            elif measure == "count":
                layers.append(counts[pair])
            else:
                similarity = counts[pair] / self.counts.largest(*map(int, pair))
                layers.append(similarity if measure == "similarity" else 1 - similarity)
        return np.stack(layers)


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
