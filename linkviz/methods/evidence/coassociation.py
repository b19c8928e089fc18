"""The co-association matrices of a set of optima, whole or a few rows and columns at a time."""

from functools import cached_property

import numpy as np

from linkviz.runtime.arrays import Bits, Flags, Floats, Ints

Part = Ints | slice
ALL = slice(None)
_ROWS_AT_ONCE = 512  # bounds the memory of a pass over a whole matrix


class CoAssociation:
    def __init__(self, optima: Bits, most_disagreements: int | None = None) -> None:
        """`most_disagreements` is the largest S(0, 1), if that is known."""
        self._optima, self._known = optima, most_disagreements
        self.size, self.variables = optima.shape
        self.bits = np.ascontiguousarray(optima.T, np.float32)  # counts stay exact below 2^24
        self._ones = optima.sum(axis=0, dtype=np.float64)

    @property
    def is_constant(self) -> Flags:
        constant: Flags = (self._ones == 0) | (self._ones == self.size)
        return constant

    def counts(self, k: int, q: int, rows: Part = ALL, columns: Part = ALL) -> Floats:
        """S[i, j]: how many optima have bit i = k and bit j = q."""
        left, right = self.bits[rows], self.bits[columns]
        counts: Floats = ((left if k else 1 - left) @ (right if q else 1 - right).T).astype(float)
        return counts

    def similarity(self, k: int, q: int, rows: Part = ALL, columns: Part = ALL) -> Floats:
        """S / max(S). Dissimilarity is 1 minus this."""
        return self.counts(k, q, rows, columns) / self.largest(k, q)

    def largest(self, k: int, q: int) -> float:
        """max(S), or 1 if that is 0."""
        if k == q:  # the largest count is on the diagonal
            largest = self._ones.max() if k else self.size - self._ones.min()
        else:
            largest = self.most_disagreements[-1] if self._known is None else self._known
        return max(float(largest), 1)

    def consensus(self, rows: Part = ALL, columns: Part = ALL) -> Floats:
        """The share of optima in which two bits agree."""
        agree = self.counts(0, 0, rows, columns) + self.counts(1, 1, rows, columns)
        return agree / max(self.size, 1)

    def phi(self, rows: Part = ALL, columns: Part = ALL) -> Floats:
        """The correlation of two bits. NaN for a bit that never varies."""
        spread = np.sqrt(np.where(self.is_constant, np.nan, self._ones * (self.size - self._ones)))
        phi = self.counts(1, 1, rows, columns)
        phi *= self.size
        phi -= self._ones[rows, None] * self._ones[columns]
        phi /= spread[rows, None] * spread[columns]
        return np.clip(phi, -1, 1, out=phi)

    def distances(self, kind: str) -> Floats:
        """One of the settings' distances between all variables, in SciPy's condensed form."""
        parts = []
        for start in range(0, self.variables, _ROWS_AT_ONCE):
            rows, columns = slice(start, start + _ROWS_AT_ONCE), slice(start, None)
            if kind == "phi":
                part = 1 - np.nan_to_num(np.abs(self.phi(rows, columns)), copy=False)
            elif kind == "consensus":
                part = 1 - self.consensus(rows, columns)
            elif kind == "01":
                both = self.similarity(0, 1, rows, columns) + self.similarity(1, 0, rows, columns)
                part = both / 2
            else:
                part = 1 - self.similarity(int(kind[0]), int(kind[1]), rows, columns)
            parts += [row[at + 1 :] for at, row in enumerate(part)]
        return np.concatenate(parts).round(12)

    @cached_property
    def most_disagreements(self) -> Ints:
        """The largest S(0, 1) of the first 0, 1, 2… optima. A worker finds it for the window."""
        from linkviz.methods.evidence.disagreements import most_disagreements  # loads numba

        return most_disagreements(np.array(self._optima, np.uint8, order="C"))
