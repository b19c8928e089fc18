"""A few blocks cut out of a problem, small enough to reason about by trying their strings."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from linkviz.arrays import Bits, Floats, Ints
from linkviz.detectors.difference_kernel import classify
from linkviz.detectors.fitness import Fitness
from linkviz.detectors.population import Population
from linkviz.detectors.settings import Settings
from linkviz.detectors.tree import gains
from linkviz.problem.block import Block
from linkviz.problem.edits import renumbered
from linkviz.problem.lookup import all_patterns
from linkviz.problem.model import Problem

_ENUMERATED = 11  # up to this many free variables, every string is tried
SAMPLED = 1 << _ENUMERATED
_ENUMERATED_FOR_RARITY = 18


class Neighbourhood:
    """Its methods take and return variables by their numbers in the whole problem."""

    def __init__(self, blocks: Sequence[Block], also: int) -> None:
        self.variables = sorted({also}.union(*(block.variables for block in blocks)))
        self._local = {variable: at for at, variable in enumerate(self.variables)}
        self._blocks = tuple(renumbered(block, self._local) for block in blocks)
        self._fitness = Fitness(Problem(len(self.variables), self._blocks), Settings())

    def classes(self, strings: Bits, variable: int) -> Ints:
        """The noise-free df classes of strings over the neighbourhood's variables."""
        own = np.array([self._local[variable]])
        classes: Ints = classify(*self._fitness.differences(Population.of(strings), own))[0]
        return classes

    def changes(self, strings: Bits, link: tuple[int, int]) -> Floats:
        """By string, how far flipping one end of a link moves the df of the other."""
        sample, (one, other) = Population.of(strings), np.array([[self._local[v]] for v in link])
        before, _ = self._fitness.differences(sample, one)
        after, rounding = self._fitness.differences(sample, one, other)
        change = np.abs(before - after)[0]
        return np.where(change > rounding, change, 0)

    def has_expected_gain(self, variable: int, fixed: Mapping[int, int]) -> bool:
        """Whether any variable would have gain among unlimited strings with these fixed bits."""
        held = {self._local[v]: bit for v, bit in fixed.items() if v in self._local}
        free = [at for at in range(len(self.variables)) if at not in held]
        exact = len(free) <= _ENUMERATED
        strings = self._uniform[: 1 << len(free) if exact else None].copy()
        if exact:
            strings[:, free] = all_patterns(len(free))
        strings[:, list(held)] = list(held.values())
        classes = self.classes(strings, variable)
        best = np.nanmax(gains(strings, classes), initial=0)
        if exact:
            return bool(best > 1e-9)
        sizes = np.bincount(classes)
        # A sample cannot see the gain of a needle, and its gains are chi-squares where none is due.
        unclear = sizes.max() > 0.9 * SAMPLED or len(sizes) > SAMPLED / 16
        return bool(
            unclear or 2 * np.log(2) * SAMPLED * best > len(sizes) + 8 * len(sizes) ** 0.5 + 10
        )

    def witness_share(self, link: tuple[int, int]) -> tuple[float, Bits | None]:
        """The share of all strings that are witnesses, and one witness if any turns up."""
        exact = len(self.variables) <= _ENUMERATED_FOR_RARITY
        strings = self._every if exact else self._uniform
        is_witness = self.changes(strings, link) > 0
        share = float(is_witness.mean())
        if not share:  # a wide block is a function of u, so try every u
            strings = np.concatenate([self._ramp(block) for block in self._blocks])
            is_witness = self.changes(strings, link) > 0
        return share, strings[is_witness.argmax()] if is_witness.any() else None

    def _ramp(self, block: Block) -> Bits:
        strings = np.zeros((block.order + 1, len(self.variables)), np.uint8)
        strings[:, block.variables] = np.tri(block.order + 1, block.order, -1)
        strings[:, list(block.negated)] ^= 1
        return strings

    @cached_property
    def _every(self) -> Bits:
        return all_patterns(len(self.variables))

    @cached_property
    def _uniform(self) -> Bits:
        return Population.random(SAMPLED, len(self.variables), seed=0).strings
