"""Which clusters a variable belongs to. Each cluster has a signal, the state of its block."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from linkviz.methods.lllc.statistics import ALIKE, FEW_OPTIMA, Singles, critical, unit_rows
from linkviz.runtime.arrays import Floats, Ints

_LARGE_COEFFICIENT = 0.25  # in bits: a neighbouring block has a real but smaller effect
_REGRESS_ABOVE = 0.7  # of the critical correlation; under it, no second signal is tried
_CORE_ERRORS = 4  # standard errors under the best correlation that still count as equal to it


class Signals:
    """A cluster's signal is the mean of its core, the members that correlate best."""

    def __init__(self, bits: Singles, spread: Floats, clusters: list[list[int]]) -> None:
        self._bits, self._spread = bits, spread
        self._optima = bits.shape[1]
        self._totals = np.zeros((len(clusters), self._optima), np.float32)
        self._scale = np.ones(len(clusters))  # the spread of a signal measured in bits
        self._core_of = np.full(len(bits), -1)
        self._sign = np.zeros(len(bits), np.float32)
        for number, members in enumerate(clusters):
            core = np.array(members)[self._core(bits[members])]
            self._core_of[core] = number
            self._sign[core] = np.where(bits[core] @ bits[core[0]] < 0, -1, 1)
            self._totals[number] = self._sign[core] @ bits[core]
            length = np.linalg.norm(self._totals[number])
            self._scale[number] = spread[core].mean() * length / len(core)
        self._units = unit_rows(self._totals)
        self._critical = critical(len(bits) * len(clusters))
        high = self._totals > 0
        self._states = np.concatenate([high, ~high]).astype(np.float32)

    def _core(self, rows: Singles) -> Ints:
        correlation = np.abs(rows @ rows.T)
        np.fill_diagonal(correlation, 0)
        closest = correlation.max(axis=1)
        top = float(closest.max())
        margin = _CORE_ERRORS * (1 - top**2) / sqrt(self._optima)
        return np.flatnonzero(closest >= top * ALIKE - margin)

    def memberships(self) -> list[list[int]]:
        """For each variable, the clusters whose signals predict it."""
        variables, in_core = np.arange(len(self._bits)), self._core_of >= 0
        # A variable is left out of its own cluster's signal, or it would explain itself.
        others = unit_rows(self._totals[self._core_of] - self._sign[:, None] * self._bits)
        correlation = self._bits @ self._units.T
        correlation[in_core, self._core_of[in_core]] = (self._bits * others).sum(axis=1)[in_core]
        first = np.abs(correlation).argmax(axis=1)
        strongest = correlation[variables, first]
        leading = np.where((first == self._core_of)[:, None], others, self._units[first])
        further = np.abs(unit_rows(self._bits - strongest[:, None] * leading) @ self._units.T)
        further[variables, first] = further[in_core, self._core_of[in_core]] = 0
        certain = self._critical / sqrt(self._optima)

        def of(v: int) -> list[int]:
            if abs(strongest[v]) >= ALIKE:
                return [int(first[v])]
            if not in_core[v] and (forcing := self._forcing(self._bits[v])):
                return forcing
            if self._optima < FEW_OPTIMA or abs(strongest[v]) < certain:
                return []
            if further[v].max() > _REGRESS_ABOVE * certain:
                return self._regress(v, int(first[v]), others[v])
            return [int(first[v])]

        return [of(v) for v in variables.tolist()]

    def derived(self) -> list[int]:
        """Clusters whose signals others decide: variables shared two or more at a time."""
        implies = self._states @ (1 - self._states).T == 0
        candidates = np.flatnonzero(implies.sum(axis=0) > 2) % len(self._totals)
        found: list[int] = []
        for cluster in np.unique(candidates).tolist():
            found += [cluster] * bool(self._forcing(self._totals[cluster], [cluster, *found]))
        return found

    def _forcing(self, bit: Singles, besides: Sequence[int] = ()) -> list[int]:
        """Clusters that each force the bit to one value, if nothing else ever gives it that value.

        A variable that traps share is like this. The test is exact, so a few optima are enough.
        """
        for has_value in bit > 0, bit < 0:
            forcing = np.flatnonzero(self._states @ ~has_value == 0)
            forcing = forcing[~np.isin(forcing % len(self._totals), besides)]
            states = self._states[forcing] > 0
            if has_value.any() and (states.any(axis=0) == has_value).all():
                needed = np.ones(len(forcing), bool)
                for at in np.argsort(states.sum(axis=1)):  # a rare state may fit by chance
                    needed[at] = False
                    needed[at] = (states[needed].any(axis=0) != has_value).any()
                return [int(state) % len(self._totals) for state in forcing[needed]]
        return []

    def _regress(self, variable: int, first: int, others: Singles) -> list[int]:
        """Forward selection: add signals while the next one is both certain and large."""
        bit, chosen, units = self._bits[variable], [first], self._units
        if self._core_of[variable] >= 0:
            units = units.copy()
            units[self._core_of[variable]] = others
        while len(chosen) < min(len(units), self._optima // 4):
            basis = np.linalg.qr(units[chosen].T)[0]
            left = bit - basis @ (basis.T @ bit)
            fresh = np.maximum(1 - np.square(units @ basis).sum(axis=1), 1e-3)
            explained = np.square(units @ left) / fresh
            best = int(explained.argmax())
            unexplained = max(float(left @ left - explained[best]), 1e-6)
            certainty = sqrt(explained[best] / unexplained * (self._optima - len(chosen) - 2))
            slope = abs(units[best] @ left) / fresh[best]
            size = slope * self._spread[variable] / self._scale[best]
            if certainty < self._critical or size < _LARGE_COEFFICIENT:
                break
            chosen.append(best)
        return chosen
