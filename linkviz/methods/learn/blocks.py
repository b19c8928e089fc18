"""From a sum of products to blocks, with the sub-functions that have names named."""

from collections import defaultdict
from functools import cache
from itertools import compress

import numpy as np

from linkviz.methods.evidence.scopes import Scope, holders_of, maximal
from linkviz.methods.learn.model import mobius, subsets_of
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES, TABLE
from linkviz.problem.lookup import all_patterns
from linkviz.runtime.arrays import Floats

# The first of those that fit equally well is taken.
_NAMES = "trap", "clause", "deceptive", "nith", "spin", "parity", "equal", "valley", "middle-trap"
_FOR_PAIRS = "spin", "clause", "nith"
_WIDEST_NAMED = 8  # every way to negate the inputs is tried
_DIGITS = 12  # of a weight; the rest is float error


def gather_blocks(terms: dict[Scope, float], tolerance: float) -> tuple[Block, ...]:
    """Blocks whose sum is the same function."""
    # Any of these fits any pair, up to linear terms. The right one leaves the fewest over.
    has_pairs = any(len(scope) == 2 for scope in maximal(list(terms)))
    names = _FOR_PAIRS if has_pairs else _FOR_PAIRS[:1]
    return min((_gathered(terms, tolerance, name) for name in names), key=len)


def _gathered(terms: dict[Scope, float], tolerance: float, for_pairs: str) -> tuple[Block, ...]:
    left, blocks = defaultdict(float, terms), []
    slack = max(tolerance, 1e-12 * max(map(abs, terms.values()), default=0))
    scopes = maximal(list(terms))
    holders = holders_of(scopes)
    for scope in scopes:
        names = (for_pairs,) if len(scope) == 2 else _NAMES
        if 1 < len(scope) <= _WIDEST_NAMED and (
            named := _named(scope, names, left, holders, slack)
        ):
            blocks.append(named[0])
            for subset, coefficient in zip(subsets_of(scope), named[1].tolist(), strict=True):
                left[subset] -= coefficient
    rest = {term: coefficient for term, coefficient in left.items() if abs(coefficient) > slack}
    for scope in maximal(list(rest)):
        coefficients = np.array([rest.pop(subset, 0.0) for subset in subsets_of(scope)])
        table = coefficients.reshape((2,) * len(scope))
        for axis in range(len(scope)):
            table = table.cumsum(axis=axis)
        blocks.append(_plain(scope, [_short(value) for value in table.ravel().tolist()]))
    return tuple(sorted(blocks, key=lambda block: block.variables))


def _plain(scope: Scope, table: list[float]) -> Block:
    if not scope:
        return Block((0,), BY_ONES, (table[0], table[0]))
    if len(scope) == 1 and not table[0]:
        return Block(scope, "onemax", weight=table[1])
    return Block(scope, TABLE, tuple(table))


def _named(
    scope: Scope,
    allowed: tuple[str, ...],
    terms: dict[Scope, float],
    holders: dict[int, set[Scope]],
    slack: float,
) -> tuple[Block, Floats] | None:
    """A block with all its terms, if one fits the products that no other scope could hold."""
    subsets = subsets_of(scope)
    wanted = np.array([terms.get(subset, 0.0) for subset in subsets])
    is_its_own = np.array(
        [bool(s) and len(set.intersection(*map(holders.__getitem__, s))) == 1 for s in subsets]
    )
    is_linear = np.array([len(subset) == 1 for subset in subsets])
    names, masks, table = _candidates(len(scope), allowed)
    weights = wanted[-1] / table[:, -1]
    fits = np.abs(table * weights[:, None] - wanted) <= slack
    is_possible = fits[:, is_its_own & ~is_linear].all(axis=1)
    if not is_possible.any():
        return None
    # A trap and a needle differ only in their linear terms, which may be shared.
    merits = fits.sum(axis=1), weights > 0, np.isclose(weights, 1), fits[:, is_its_own].sum(axis=1)
    best = int(np.lexsort((-np.arange(len(table)), *merits, is_possible))[-1])
    negated = frozenset(compress(scope, masks[best]))
    block = Block(scope, names[best], weight=_short(weights[best]), negated=negated)
    return block, table[best] * weights[best]


@cache
def _candidates(order: int, allowed: tuple[str, ...]) -> tuple[list[str], list[list[int]], Floats]:
    """Each named function under each negation, with its terms, if it has one of the full order."""
    patterns = all_patterns(order)
    masks = patterns[np.argsort(patterns.sum(axis=1), kind="stable")]
    ones = (patterns[None] ^ masks[:, None]).sum(axis=2)
    outputs = [np.array(Block(tuple(range(order)), name).outputs, float) for name in allowed]
    table = mobius(np.concatenate([values[ones] for values in outputs]))
    kept = np.abs(table[:, -1]) > 1e-9
    names = [name for name in allowed for _ in masks]
    return (
        list(compress(names, kept)),
        list(compress(masks.tolist() * len(allowed), kept)),
        table[kept],
    )


def _short(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}") if value % 1 else float(value)
