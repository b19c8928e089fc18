"""A problem's blocks as flat arrays, the form in which they are evaluated."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from linkviz.problem.block import Block
from linkviz.runtime.arrays import Bits, Floats, Ints

_CELLS_AT_ONCE = 1 << 21
_ROUNDING = 8 * float(np.finfo(np.float64).eps)


class Tables(NamedTuple):
    """Block b is worth `values[origin[b] + Σ bit[member[m]] · stride[m]]` over its members m.

    Tables, functions of u and negated inputs differ only in their strides and origins. Kernels
    take these arrays one by one, since numba is slow to take a tuple.
    """

    values: Floats  # weighted
    origin: Ints
    first_member: Ints  # block b has the members first_member[b] to first_member[b + 1]
    member: Ints
    stride: Ints
    block_of: Ints  # by member
    first_use: Ints  # variable v is the members use[first_use[v] : first_use[v + 1]]
    use: Ints


class Lookup:
    def __init__(self, variables: int, blocks: Sequence[Block]) -> None:
        self.variables = variables
        self.orders = np.array([block.order for block in blocks], np.int64)
        self.is_table = np.array([block.is_table for block in blocks], bool)
        outputs = [block.outputs for block in blocks]
        sizes = np.array([len(output) for output in outputs], np.int64)
        self.first_value = _starts(sizes)
        values = np.fromiter(chain.from_iterable(outputs), np.float64)
        values *= np.repeat([block.weight for block in blocks], sizes)

        first_member = _starts(self.orders)
        member = np.fromiter(chain.from_iterable(block.variables for block in blocks), np.int64)
        block_of = np.repeat(np.arange(len(blocks)), self.orders)
        place_from_last = first_member[block_of + 1] - 1 - np.arange(len(member))
        stride = 1 << place_from_last * self.is_table[block_of]
        negated = np.array([v in block.negated for block in blocks for v in block.variables], bool)
        origin = self.first_value[:-1].copy()
        np.add.at(origin, block_of[negated], stride[negated])
        stride[negated] *= -1

        first_use = _starts(np.bincount(member, minlength=variables))
        use = np.argsort(member, kind="stable")
        self.tables = Tables(values, origin, first_member, member, stride, block_of, first_use, use)

    def shares(self, strings: Bits) -> Floats:
        """Each block's value on each string, with shape (strings, blocks)."""
        tables = self.tables
        steps = strings[:, tables.member] * tables.stride
        return tables.values[tables.origin + np.add.reduceat(steps, tables.first_member[:-1], 1)]

    def evaluate(self, strings: Bits) -> Floats:
        fitness = np.zeros(len(strings))
        batch = 1 + _CELLS_AT_ONCE // (1 + len(self.tables.member))
        for start in range(0, len(strings), batch):
            fitness[start : start + batch] = self.shares(strings[start : start + batch]).sum(axis=1)
        return fitness

    def members(self, blocks: Ints) -> Ints:
        """The member numbers of blocks of one order, with shape (blocks, order)."""
        return self.tables.first_member[blocks, None] + np.arange(self.orders[blocks[0]])

    def expand(self, blocks: Ints) -> Floats:
        """The full tables of blocks of one order, the first variable most significant."""
        places = self.tables.origin[blocks, None]
        for stride in self.tables.stride[self.members(blocks)].T[::-1]:
            places = np.concatenate([places, places + stride[:, None]], axis=1)
        expanded: Floats = self.tables.values[places]
        return expanded

    @cached_property
    def block_rounding(self) -> Floats:
        """For each block, the largest change that rounding alone could make."""
        return _ROUNDING * np.maximum.reduceat(np.abs(self.tables.values), self.first_value[:-1])

    @cached_property
    def rounding(self) -> Floats:
        """For each variable, how far rounding can move its df. Only its own blocks count."""
        by_member = self.block_rounding[self.tables.block_of]
        return np.bincount(self.tables.member, by_member, self.variables).astype(np.float64)


def all_patterns(order: int) -> Bits:
    """All strings of `order` bits, in counting order."""
    return (np.arange(1 << order)[:, None] >> np.arange(order)[::-1] & 1).astype(np.uint8)


def _starts(sizes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
