"""The true links: pairs inside a Walsh coefficient that survives the sum over all blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import exp, lgamma, log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkviz.problem.lookup import Lookup, all_patterns
from linkviz.runtime.arrays import Flags, Floats, Ints, Links, links_of_keys

_WIDEST_EXPANSION = 16  # variables in a block, which then has 65,536 Walsh coefficients
_MOST_COEFFICIENTS = 1 << 22  # over all blocks, to bound time and memory


@dataclass(frozen=True, eq=False)
class Truth:
    links: Links  # sorted
    strength: Floats  # by link: the root mean square of what flipping j does to the df of i
    cancelled: Links  # pairs that share a block without being linked
    assumed: Links  # links that blocks too wide to expand might cancel
    idle: Ints  # variables with no effect on f


class _Evidence(NamedTuple):
    """What some blocks of one order say about their variables and pairs."""

    variables: Ints  # (blocks, order)
    matters: Flags  # (blocks, order)
    linked: Flags  # (blocks, pairs), the pairs in np.triu_indices order
    energy: Floats  # (blocks, pairs): the block's part of the squared strength
    exact: bool


def find_truth(lookup: Lookup) -> Truth:
    narrow, wide = _split_by_width(lookup)
    matters = np.zeros(lookup.variables, bool)
    found = [*_walsh_evidence(lookup, narrow), *(_wide_evidence(lookup, b) for b in wide)]
    for evidence in found:
        matters[evidence.variables[evidence.matters]] = True
    # There may be ten million pairs, so each column is made only when its turn comes.
    keys = _joined((_pair_keys(evidence.variables) for evidence in found), np.int64)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    keys = keys[starts]

    def by_pair(parts: Iterable[NDArray[Any]], kind: type) -> NDArray[Any]:
        return np.add.reduceat(_joined(parts, kind)[order], starts, dtype=kind)

    votes = by_pair((evidence.linked for evidence in found), np.int32)
    is_unsure = by_pair((evidence.linked & (not evidence.exact) for evidence in found), np.bool_)
    strength = np.sqrt(by_pair((evidence.energy for evidence in found), np.float64)[votes > 0])
    return Truth(
        links=links_of_keys(keys[votes > 0]),
        strength=strength,
        cancelled=links_of_keys(keys[votes == 0]),
        assumed=links_of_keys(keys[is_unsure & (votes > 1)]),
        idle=np.flatnonzero(~matters),
    )


def _joined(parts: Iterable[NDArray[Any]], kind: type) -> NDArray[Any]:
    return np.concatenate([np.zeros(0, kind), *(part.ravel() for part in parts)])


def _pair_keys(variables: Ints) -> Ints:
    """The `link_keys` of each row's pairs."""
    first, second = (variables[:, ends] for ends in np.triu_indices(variables.shape[1], 1))
    keys: Ints = np.minimum(first, second) << 32 | np.maximum(first, second)
    return keys


def _split_by_width(lookup: Lookup) -> tuple[list[Ints], list[Ints]]:
    """The blocks to expand and those too wide for it, each in groups of one order."""
    narrow: list[Ints] = []
    wide: list[Ints] = []
    room = _MOST_COEFFICIENTS
    for order in np.unique(lookup.orders).tolist():
        blocks = np.flatnonzero(lookup.orders == order)
        room -= len(blocks) << min(order, 32)
        expandable = lookup.is_table[blocks] | (order <= _WIDEST_EXPANSION and room >= 0)
        for group, chosen in (narrow, blocks[expandable]), (wide, blocks[~expandable]):
            if len(chosen):
                group.append(chosen)
    return narrow, wide


def _walsh_evidence(lookup: Lookup, groups: list[Ints]) -> Iterator[_Evidence]:
    if not groups:
        return
    # A set of variables is named by the sum of random 64-bit tags, which is the same in any block.
    tags = np.random.default_rng(0).bit_generator.random_raw(lookup.variables)
    variables = [lookup.tables.member[lookup.members(blocks)] for blocks in groups]
    subsets = [all_patterns(group.shape[1]) for group in variables]
    names = [(tags[group] @ sets.T).ravel() for group, sets in zip(variables, subsets, strict=True)]
    _, term = np.unique(np.concatenate(names), return_inverse=True)
    coefficients = [_walsh(lookup.expand(blocks)) for blocks in groups]
    rounding = [lookup.block_rounding[blocks, None] for blocks in groups]
    # A block whose coefficient is zero must not hide a tiny block's coefficient in its rounding.
    real = [np.abs(c) > r / 4 for c, r in zip(coefficients, rounding, strict=True)]

    def summed(parts: list[Floats]) -> Floats:
        masked = [(part * mask).ravel() for part, mask in zip(parts, real, strict=True)]
        return np.bincount(term, np.concatenate(masked))[term].astype(np.float64)

    total = summed(coefficients)
    survives = np.abs(total) > summed(rounding) / 4
    energy = survives * (4 * total) ** 2 / np.bincount(term)[term]
    cuts = np.cumsum([len(name) for name in names])[:-1]
    for group, sets, nonzero, power in zip(
        variables, subsets, np.split(survives, cuts), np.split(energy, cuts), strict=True
    ):
        first, second = np.triu_indices(group.shape[1], 1)
        holds_pair = (sets[:, first] & sets[:, second]).astype(np.float64)
        terms = nonzero.reshape(len(group), -1).astype(np.float64)
        pair_energy = power.reshape(len(group), -1) @ holds_pair
        yield _Evidence(group, terms @ sets > 0, terms @ holds_pair > 0, pair_energy, exact=True)


def _walsh(tables: Floats) -> Floats:
    """The Walsh coefficients of each row."""
    blocks, size = tables.shape
    for _ in range(size.bit_length() - 1):
        low, high = tables[:, : size // 2], tables[:, size // 2 :]
        tables = np.stack([low + high, low - high], axis=2).reshape(blocks, size) / 2
    return tables


def _wide_evidence(lookup: Lookup, blocks: Ints) -> _Evidence:
    """A function of u treats all its pairs alike: it links them unless it is a straight line."""
    order = int(lookup.orders[blocks[0]])
    values = lookup.tables.values[lookup.first_value[blocks, None] + np.arange(order + 1)]
    rounding = lookup.block_rounding[blocks, None]
    slope, bend = np.diff(values), np.diff(values, 2)
    others = order - 2
    chance = [
        exp(lgamma(others + 1) - lgamma(u + 1) - lgamma(others - u + 1) - others * log(2))
        for u in range(others + 1)
    ]
    pairs = order * (order - 1) // 2
    return _Evidence(
        variables=lookup.tables.member[lookup.members(blocks)],
        matters=(np.abs(slope) > rounding).any(1, keepdims=True).repeat(order, 1),
        linked=(np.abs(bend) > rounding).any(1, keepdims=True).repeat(pairs, 1),
        energy=(bend**2 @ chance)[:, None].repeat(pairs, 1),
        exact=False,
    )
