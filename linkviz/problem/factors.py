"""Blocks as tables with an axis for each variable, the form in which they are eliminated."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkviz.problem.block import Block
from linkviz.problem.model import Problem


class Factor(NamedTuple):
    scope: Sequence[int]
    table: NDArray[Any]

    def spread(self, scope: Sequence[int]) -> NDArray[Any]:
        """The table, ready to broadcast over the axes of a wider scope."""
        axes = [self.scope.index(v) for v in scope if v in self.scope]
        return self.table.transpose(axes).reshape([1 + (v in self.scope) for v in scope])


def is_linear(block: Block) -> bool:
    """Such a block links nothing, so it may be wide and still fall into one factor a variable."""
    outputs = block.outputs
    slope = outputs[1] - outputs[0]
    return not block.is_table and all(
        outputs[u + 1] - outputs[u] == slope for u in range(1, block.order)
    )


def scopes_of(block: Block) -> list[tuple[int, ...]]:
    return [(v,) for v in block.variables] if is_linear(block) else [block.variables]


def factor_of(problem: Problem, number: int, scope: tuple[int, ...]) -> Factor:
    """One of the `scopes_of` a block, with its values. Together they miss only a constant."""
    block = problem.blocks[number]
    if len(scope) == block.order:
        return Factor(scope, problem.lookup.expand(np.array([number])).reshape((2,) * block.order))
    slope = block.weight * (block.outputs[1] - block.outputs[0])
    return Factor(scope, np.array([0, -slope if scope[0] in block.negated else slope]))


def joint_scope(scopes: Iterable[Sequence[int]], variable: int) -> list[int]:
    """The variables of some scopes, with the given one first."""
    return [variable, *sorted({v for scope in scopes for v in scope} - {variable})]


def summed(factors: Iterable[Factor], scope: Sequence[int]) -> NDArray[np.float64]:
    total = np.zeros((2,) * len(scope))
    for factor in factors:
        total += factor.spread(scope)
    return total
