"""Blocks of one sub-function that share variables in a regular way."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from linkviz.problem.block import Block
from linkviz.problem.edits import random_table
from linkviz.problem.generators.family import Family, Option, require_room
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

RANDOM = "random"  # in place of a sub-function's name: a random table for each block

_FUNCTION = Option("function", "Sub-function", "trap4")
_BLOCKS = Option("blocks", "Blocks", 6)
_OVERLAP = Option("overlap", "Overlap", 1, least=0)
_MAX_ORDER = Option("max_order", "Mix orders to", 0, least=0)


def split_function(text: str) -> tuple[str, int]:
    """Split `trap4` into its name and order."""
    match = re.fullmatch(r"([a-z][a-z_-]*?)_?([1-9]\d{0,5})", text)
    if not match:
        raise InputError(f"Give the sub-function with its order, as in trap4, not “{text[:30]}”.")
    return match[1].replace("_", "-"), int(match[2])


def _orders(
    rng: np.random.Generator, function: str, blocks: int, overlap: int, max_order: int
) -> list[int]:
    name, order = split_function(function)
    if overlap >= order:
        raise InputError(f"Blocks of {order} variables can share at most {order - 1}.")
    if 0 < max_order < order:
        raise InputError(f"max_order must be at least {order}, the order of {function}.")
    orders: list[int] = rng.integers(order, max(order, max_order) + 1, blocks).tolist()
    require_room(sum(orders) - blocks * overlap, blocks, max(orders), tables=name == RANDOM)
    return orders


def _problem(rng: np.random.Generator, function: str, sets: Iterable[Sequence[int]]) -> Problem:
    name, _ = split_function(function)
    blocks = tuple(
        random_table(members, rng) if name == RANDOM else Block(members, name)
        for members in map(tuple, sets)
    )
    return Problem(max(max(block.variables) for block in blocks) + 1, blocks)


def _in_a_row(
    rng: np.random.Generator,
    function: str,
    blocks: int,
    max_order: int,
    overlap: int = 0,
    closed: bool = False,
) -> Problem:
    orders = _orders(rng, function, blocks, overlap, max_order)
    starts = np.cumsum([0, *(order - overlap for order in orders)]).tolist()
    variables = starts[-1] + (0 if closed else overlap)
    if variables < max(orders):
        raise InputError("That circle is too short to hold one block. Add blocks.")
    spans = (range(start, start + order) for start, order in zip(starts, orders, strict=False))
    return _problem(rng, function, ([v % variables for v in span] for span in spans))


def _branching(
    rng: np.random.Generator, function: str, blocks: int, overlap: int, max_order: int, star: bool
) -> Problem:
    first, *others = _orders(rng, function, blocks, overlap, max_order)
    sets = [list(range(first))]
    for order in others:
        parent = sets[rng.integers(len(sets))]
        shared = range(overlap) if star else sorted(rng.choice(parent, overlap, False).tolist())
        fresh = sets[-1][-1] + 1
        sets.append([*shared, *range(fresh, fresh + order - overlap)])
    return _problem(rng, function, sets)


def _all_linked(rng: np.random.Generator, function: str, variables: int) -> Problem:
    """One block for every two parts of the variables, so that every pair shares a block."""
    name, order = split_function(function)
    if not 2 <= order <= variables:
        raise InputError("all-linked needs an order from 2 to the number of variables.")
    parts = [range(v, min(v + order // 2, variables)) for v in range(0, variables, order // 2)]
    require_room(variables, len(parts) * (len(parts) - 1) // 2, order, tables=name == RANDOM)
    sets: dict[tuple[int, ...], None] = {}
    for one, other in combinations(parts, 2):
        filled = dict.fromkeys([*one, *other, *range(order)])
        sets[tuple(sorted(list(filled)[:order]))] = None
    return _problem(rng, function, sets)


_OVERLAPPING = (_FUNCTION, _BLOCKS, _OVERLAP, _MAX_ORDER)

SEPARATE = Family(
    "Separate blocks", "Blocks that share nothing.", (_FUNCTION, _BLOCKS, _MAX_ORDER), _in_a_row
)
CHAIN = Family("Chain", "Each block shares variables with the next.", _OVERLAPPING, _in_a_row)
CIRCLE = Family(
    "Circle",
    "A closed chain. With trap4 or trap5 and two shared variables, this is C4_n or C5_n.",
    (
        _FUNCTION,
        Option("blocks", "Blocks", 5, least=3, most=limits.VARIABLES),
        Option("overlap", "Overlap", 2, least=0),
        _MAX_ORDER,
    ),
    partial(_in_a_row, closed=True),
)
ALL_LINKED = Family(
    "All linked",
    "Small blocks that overlap until every variable depends on every other.",
    (_FUNCTION, Option("variables", "Variables", 8, least=2)),
    _all_linked,
)
STAR = Family(
    "Star", "All blocks share the same hub variables.", _OVERLAPPING, partial(_branching, star=True)
)
CLIQUE_TREE = Family(
    "Clique tree",
    "Each block shares variables with a random earlier block.",
    _OVERLAPPING,
    partial(_branching, star=False),
)
