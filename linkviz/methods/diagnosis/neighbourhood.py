"""A few blocks cut out of a problem, small enough to reason about by trying their strings."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import comb

import numpy as np

from linkviz.methods.evaluation.difference_kernel import classify
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.decision_tree import gains
from linkviz.methods.evidence.population import Population
from linkviz.methods.settings import Settings
from linkviz.problem.block import Block
from linkviz.problem.edits import renumbered
from linkviz.problem.lookup import all_patterns
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Ints

# Up to so many free variables every string is tried, and past that a sample.
_ENUMERATED_FOR_GAIN, _ENUMERATED_FOR_RARITY = 14, 18
SAMPLED = 2048
_NO_GAIN = 1e-11  # bits, for the rounding in a gain


class Neighbourhood:
    """Its methods take and return variables by their numbers in the whole problem."""

    def __init__(self, blocks: Sequence[Block], also: int) -> None:
        self.variables = sorted({also}.union(*(block.variables for block in blocks)))
        self._local = {variable: at for at, variable in enumerate(self.variables)}
        self._blocks = tuple(renumbered(block, self._local) for block in blocks)
        self._fitness = Fitness(Problem(len(self.variables), self._blocks), Settings())

    def classes(self, strings: Bits, variable: int) -> Ints:
        """The noise-free df classes of strings over the neighbourhood's variables."""
        perturbed = np.array([self._local[variable]])
        classes: Ints = classify(*self._fitness.differences(Population.of(strings), perturbed))[0]
        return classes

    def changes(self, strings: Bits, link: tuple[int, int]) -> Floats:
        """By string, how far flipping one end of a link moves the df of the other."""
        sample, (one, other) = Population.of(strings), np.array([[self._local[v]] for v in link])
        before, _ = self._fitness.differences(sample, one)
        after, rounding = self._fitness.differences(sample, one, other)
        change = np.abs(before - after)[0]
        return np.where(change > rounding, change, 0)

    def has_expected_gain(self, variable: int, fixed: Mapping[int, int]) -> bool | None:
        """Whether any variable would have gain among unlimited strings with these fixed bits.

        None where there are too many strings to try, and a sample shows no gain.
        """
        held = {self._local[v]: bit for v, bit in fixed.items() if v in self._local}
        free = [at for at in range(len(self.variables)) if at not in held]
        if self._shifts_mean(self._local[variable], held):
            return True
        exact = len(free) <= _ENUMERATED_FOR_GAIN
        if exact:
            strings = np.zeros((1 << len(free), len(self.variables)), np.uint8)
            strings[:, free] = all_patterns(len(free))
        else:
            strings = self._uniform.copy()
        strings[:, list(held)] = list(held.values())
        classes = self.classes(strings, variable)
        best = np.nanmax(gains(strings, classes), initial=0)
        if exact:
            return bool(best > _NO_GAIN)
        # With no gain due, a sample's is a chi-square with a degree of freedom for each class.
        freedom = int(classes.max()) + 1
        beyond_chance = 1.4 * freedom + 8 * freedom**0.5 + 10  # over 5 deviations past its mean
        return True if 2 * np.log(2) * SAMPLED * best > beyond_chance else None

    def _shifts_mean(self, variable: int, held: Mapping[int, int]) -> bool:
        """Whether a free partner moves the mean df, which is enough for it to have gain."""
        rounding = 4 * float(self._fitness.shortcut.rounding.max())
        for partner in set(range(len(self.variables))).difference(held, [variable]):
            blocks = (block for block in self._blocks if partner in block.variables)
            if (
                abs(sum(_mean_change(block, variable, partner, held) for block in blocks))
                > rounding
            ):
                return True
        return False

    def witness_share(self, link: tuple[int, int]) -> tuple[float, dict[int, int]]:
        """The share of all strings that are witnesses, and bits that make one, if any turns up."""
        exact = len(self.variables) <= _ENUMERATED_FOR_RARITY
        strings = self._every if exact else self._uniform
        is_witness = self.changes(strings, link) > 0
        share = float(is_witness.mean())
        if not share:  # a wide block is a function of u, so try every u
            strings = np.concatenate([self._ramp(block) for block in self._blocks])
            is_witness = self.changes(strings, link) > 0
        if not is_witness.any():
            return share, {}
        witness = strings[is_witness.argmax()]
        needed = [at for at, variable in enumerate(self.variables) if variable not in link]
        if exact and share:
            needed = _needed_bits(witness, strings[~is_witness], needed)
        return share, {self.variables[at]: int(witness[at]) for at in needed}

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


def _needed_bits(witness: Bits, others: Bits, places: list[int]) -> list[int]:
    """Drop each place without which the rest still tell the witness from all the `others`."""
    differs = others[:, places] != witness[places]
    differences, needed = differs.sum(axis=1), []
    for place, column in zip(places, differs.T, strict=True):
        if (differences[column] == 1).any():
            needed.append(place)
        else:
            differences -= column
    return needed


def _mean_change(block: Block, one: int, other: int, held: Mapping[int, int]) -> float:
    """The block's f(11) − f(10) − f(01) + f(00) for a pair, averaged over its free variables."""
    rest = [v for v in block.variables if v not in (one, other)]
    inputs = {v: held[v] ^ (v in block.negated) for v in rest if v in held}
    sign: float = block.weight * (-1) ** len(block.negated & {one, other})
    if block.is_table:
        table = np.reshape(block.values, (2,) * block.order)
        for end in one, other:
            table = np.diff(table, axis=block.variables.index(end))
        held_part = table[tuple(inputs.get(v, slice(None)) for v in block.variables)]
        return sign * float(held_part.mean())
    free, ones = len(rest) - len(inputs), sum(inputs.values())
    second_differences = np.diff(block.outputs, 2)[ones : ones + free + 1]
    return sign * float(second_differences @ _binomial(free))


@lru_cache(maxsize=64)
def _binomial(coins: int) -> Floats:
    return np.array([comb(coins, heads) / 2**coins for heads in range(coins + 1)])
