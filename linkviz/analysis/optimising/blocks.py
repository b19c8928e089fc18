"""What a crossover or a mixing step did to a problem's blocks. No optimiser sees any of this."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from linkviz.analysis.optimising.standings import fitness_text
from linkviz.optimisers.record import Crossing
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Flags, Floats
from linkviz.runtime.words import count, listing

_NAMED = 5  # variables of a block


def highest_shares(problem: Problem) -> Floats:
    lookup = problem.lookup
    return np.maximum.reduceat(lookup.tables.values, lookup.first_value[:-1])


def solved_blocks(problem: Problem, strings: Bits) -> Flags:
    """By string and block: whether the block has its highest value. A box's blocks have none."""
    if problem.box or not problem.blocks:
        return np.zeros((len(strings), len(problem.blocks)), bool)
    lookup = problem.lookup
    is_solved: Flags = lookup.shares(strings) >= highest_shares(problem) - lookup.block_rounding
    return is_solved


class Effect:
    """The flags go by block."""

    def __init__(self, problem: Problem, crossing: Crossing) -> None:
        self.problem, self.crossing = problem, crossing
        self.strings = np.stack([crossing.parent, crossing.donor, crossing.child])
        self.solved = solved_blocks(problem, self.strings)
        tables, (in_parent, in_donor, in_child) = problem.lookup.tables, self.solved
        differs = crossing.parent != crossing.donor
        self.changed, kept = (
            np.bincount(tables.block_of, side[tables.member], len(problem.blocks)) > 0
            for side in (differs & crossing.mask, differs & ~crossing.mask)
        )
        self.cut = self.changed & kept  # so that the child has it from neither
        self.at_stake = in_parent | in_donor
        self.broken = self.at_stake & self.cut & ~in_child
        self.gained = in_child & ~in_parent

    @cached_property
    def shares(self) -> Floats:
        """Each block's value in the parent, the donor and the child."""
        return self.problem.lookup.shares(self.strings)

    @cached_property
    def interest(self) -> float:
        """How much a class would learn from it: 0 where no block was broken or added."""
        crossing, (parent, donor, child) = self.crossing, self.solved.sum(axis=1).tolist()
        if not self.solved.any():
            is_blind = self.problem.box or not self.problem.blocks
            return float(bool(is_blind) and crossing.child_fitness > crossing.parent_fitness)
        if crossing.mutated is None:
            return 2.0 * (child > parent) or float(self.broken.any())
        return float(self.broken.sum()) + 2 * max(child - max(parent, donor), 0)

    @property
    def headline(self) -> str:
        problem, broken = self.problem, np.flatnonzero(self.broken).tolist()
        if broken:
            names = name_of_block(problem, broken[0])
            others = f", and {len(broken) - 1:,} more" * (len(broken) > 1)
            return f"The cut went through {names} and broke a solved block{others}."
        cuts = (
            f"The mask cut {count(int(self.cut.sum()), 'block') if self.cut.any() else 'no block'}"
        )
        if self.gained.any():
            parent, _, child = self.solved.sum(axis=1).tolist()
            solved = count(child, "solved block")
            return f"{cuts}, and the child has {solved} to its parent's {parent}."
        taken = f"The child took {count(int(self.crossing.mask.sum()), 'bit')} from the donor."
        return f"{taken} {cuts}." if problem.blocks else taken

    @property
    def sentence(self) -> str:
        crossing = self.crossing
        before, after = map(fitness_text, (crossing.parent_fitness, crossing.child_fitness))
        change = f"f stayed at {after}" if before == after else f"f went from {before} to {after}"
        if crossing.mutated is None:
            change += f", so the change was {'kept' if crossing.is_kept else 'taken back'}"
        elif flips := np.flatnonzero(crossing.mutated).tolist():
            change = f"Mutation then flipped {name_of_variables(self.problem, flips)}, and {change}"
        return f"{self.headline} {change}."


def name_of_block(problem: Problem, number: int) -> str:
    block = problem.blocks[number]
    return block.title if block.name else name_of_variables(problem, block.variables)


def name_of_variables(problem: Problem, variables: Sequence[int]) -> str:
    """A run of three or more is named by its ends.

    >>> name_of_variables(Problem(10), range(5, 10)), name_of_variables(Problem(10), (6, 1))
    ('s6…s10', 's2 and s7')
    """
    first, last = min(variables), max(variables)
    if len(variables) > 2 and last - first == len(variables) - 1 and not problem.names:
        return f"{problem.name(first)}…{problem.name(last)}"
    return listing([problem.name(variable) for variable in sorted(variables)], _NAMED)
