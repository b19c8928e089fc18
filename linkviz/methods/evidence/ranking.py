"""Weights held against the true links, at every threshold at once."""

from functools import cached_property

import numpy as np

from linkviz.methods.evidence.weights import Weights
from linkviz.runtime.arrays import Floats, Ints, Links


class Ranking:
    def __init__(self, weights: Weights, true_links: Links) -> None:
        self._weights, self._true_links = weights, true_links
        self.true_weights = np.sort(weights.of(true_links))
        self.listed = np.sort(weights.values())
        self.zeros = weights.variables * (weights.variables - 1) // 2 - len(self.listed)  # unlisted

    def counts_from(self, thresholds: Floats) -> tuple[Ints, Ints]:
        """How many true links, and how many other pairs, weigh at least each threshold."""
        true = len(self.true_weights) - np.searchsorted(self.true_weights, thresholds)
        listed = len(self.listed) - np.searchsorted(self.listed, thresholds)
        return true, listed + self.zeros * (thresholds <= 0) - true

    @cached_property
    def curve(self) -> tuple[Floats, Floats, Floats]:
        """The weights of true links, falling, with the precision and the recall at each."""
        thresholds = np.unique(self.true_weights)[::-1]
        true, false = self.counts_from(thresholds)
        return thresholds, true / (true + false), true / max(len(self.true_weights), 1)

    @property
    def average_precision(self) -> float:
        _, precision, recall = self.curve
        return float((np.diff(recall, prepend=0) * precision).sum())

    @property
    def share_outweighed(self) -> float:
        """The mean share of the other pairs that weigh more than a true link."""
        others = len(self.listed) + self.zeros - len(self.true_weights)
        heavier = self.counts_from(np.nextafter(self.true_weights, np.inf))[1]
        return float(heavier.mean() / max(others, 1))

    @cached_property
    def best(self) -> tuple[float, int, int]:
        """The threshold with the fewest errors, and its spurious and missed links."""
        thresholds = np.append(self.listed.max(initial=0) + 1, self.curve[0])
        true, false = self.counts_from(thresholds)
        best = int((false - true).argmin())
        # As short a number as parts the same pairs.
        high, lighter = float(thresholds[best]), self.listed[self.listed < thresholds[best]]
        low = max(lighter.max(initial=-np.inf), 0 if self.zeros and high > 0 else -np.inf)
        middle = (low + high) / 2 if np.isfinite(low) else high
        short = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
        threshold = next((number for number in short if low < number <= high), high)
        return threshold, int(false[best]), len(self.true_weights) - int(true[best])

    @cached_property
    def fill(self) -> float:
        """For each variable with d partners, the share of its d heaviest pairs that are true.

        Pairs that tie share the places that are left.
        """
        ends = np.concatenate([self._true_links, self._true_links[:, ::-1]])
        ends = ends[np.argsort(ends[:, 0], kind="stable")]
        starts = np.searchsorted(ends[:, 0], np.arange(self._weights.variables + 1))
        shares = []
        for rows, strip in self._weights.strips():
            for variable, row in zip(rows.tolist(), strip, strict=True):
                true = row[ends[starts[variable] : starts[variable + 1], 1]]
                if places := len(true):
                    row[variable] = -np.inf
                    last = np.partition(row, -places)[-places]
                    left = (places - (row > last).sum()) / (row == last).sum()
                    shares.append(((true > last).sum() + left * (true == last).sum()) / places)
        return float(np.mean(shares)) if shares else 0.0
