"""The mutual information of a population's bits, as weights."""

from dataclasses import dataclass

import numpy as np

from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.weights import Weights
from linkviz.runtime.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Information(Weights):
    """MI(i, j) / H(i, j): 1 where each bit tells the other, and 0 where one never varies."""

    population: Population

    @classmethod
    def of_population(cls, population: Population) -> "Information":
        return cls(population.columns.shape[1], "mutual information", population)

    @property
    def converged(self) -> Flags:
        is_constant: Flags = np.ptp(self.population.by_variable, axis=1) == 0
        return is_constant

    def block(self, rows: Ints, columns: Ints) -> Floats:
        size, bits = self.population.size, self.population.by_variable
        shares = np.arange(size + 1) / size
        entropy = -shares * np.log2(np.where(shares > 0, shares, 1))
        left, right = bits[rows].astype(np.float32), bits[columns].astype(np.float32)
        both = (left @ right.T).astype(np.int32)
        one, other = left.sum(axis=1).astype(np.int32)[:, None], right.sum(axis=1).astype(np.int32)
        joint = entropy[both] + entropy[size - one - other + both]
        joint += entropy[one - both] + entropy[other - both]
        alone = (entropy[one] + entropy[size - one]) + (entropy[other] + entropy[size - other])
        shared = np.divide(alone - joint, joint, out=np.zeros_like(joint), where=joint > 0)
        similarity: Floats = np.clip(shared, 0, 1).round(12)
        return similarity
