"""Whether given strings, such as a GA's, are much more alike than random ones would be."""

import numpy as np

from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits
from linkviz.runtime.words import count, listing

# Strings have too little variety when twice as many pairs of them coincide as among random ones,
# and more than chance would add to a small number.
_TIMES_AS_MANY, _BEYOND_CHANCE = 2, 5


class Variety:
    def __init__(self, problem: Problem, run: Run) -> None:
        assert run.sample
        self._name, self._sample = problem.name, run.sample
        self._are_given = bool(run.settings.strings)
        self._distinct = _too_few(run.sample.strings) if self._are_given else 0

    def lack(self, variables: list[int]) -> str:
        """A sentence if the strings lack variety, as wholes or in these variables."""
        given = count(self._sample.size, "given string")
        if self._distinct:
            return f"Of the {given} only {self._distinct:,} are distinct."
        if self._are_given and (patterns := _too_few(self._sample.by_variable[variables].T)):
            names = listing([self._name(variable) for variable in sorted(variables)], most=5)
            return (
                f"In {names} the {given} are far more alike than random ones, "
                f"with {count(patterns, 'pattern')} among them."
            )
        return ""


def _too_few(strings: Bits) -> int:
    """The number of distinct strings if they coincide too often, or else 0."""
    size, bits = strings.shape
    counts = np.unique(np.packbits(strings, axis=1), axis=0, return_counts=True)[1]
    coinciding, expected = (counts * (counts - 1) // 2).sum(), size * (size - 1) / 2 * 0.5**bits
    return len(counts) if coinciding > _TIMES_AS_MANY * expected + _BEYOND_CHANCE else 0
