"""From a sum of products to blocks, with the sub-functions that have names named."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import compress

import numpy as np

from linkviz.methods.evidence.scopes import Scope, holders_of, maximal
from linkviz.methods.learn.model import mobius, subsets_of
from linkviz.problem.block import Block, product_block
from linkviz.problem.functions import TABLE
from linkviz.problem.lookup import all_patterns
from linkviz.runtime.arrays import Floats

# The first of those that fit equally well is taken.
_UNLIKE_PRODUCTS = "spin", "parity", "equal", "valley", "middle-trap"
_NAMES = "trap", "clause", "deceptive", "nith", *_UNLIKE_PRODUCTS
_FOR_PAIRS = "spin", "clause", "nith"
_WIDEST_NAMED = 8  # every way to negate the inputs is tried
_AS_SHORT = 1.2  # times the blocks of another formula
_DIGITS = 12  # of a weight; the rest is float error

Blocks = tuple[Block, ...]


def gather_blocks(terms: dict[Scope, float], tolerance: float) -> Blocks:
    """Blocks whose sum is the same function, as a person would write it.

    A trap, a clause or any pair is a product but for linear terms, so such names always fit.
    They are used only where they account for most of those terms, or of the weights.
    """
    scopes = maximal(list(terms))
    gathered = partial(_gathered, terms, scopes, tolerance)
    orders, whole = {len(scope) for scope in scopes}, {(), *scopes}

    def left_over(blocks: Blocks) -> int:
        return sum(b.is_table or (b.factors is not None and b.factors not in whole) for b in blocks)

    def better(named: Blocks, plain: Blocks) -> Blocks:
        is_as_short = len(named) <= _AS_SHORT * len(plain)
        saves_weights = is_as_short and 2 * _weighted(named) < _weighted(plain)
        return named if saves_weights or 2 * left_over(named) < left_over(plain) else plain

    named = gathered(_NAMES, ())
    if 2 in orders:
        named = better(min((gathered(_NAMES, (name,)) for name in _FOR_PAIRS), key=len), named)
    if max(orders, default=0) <= 2:
        return named
    plain = (gathered(names, ()) for names in ((), ("product",), ("product", *_UNLIKE_PRODUCTS)))
    return better(named, min(plain, key=len))


def _weighted(blocks: Blocks) -> int:
    return sum(block.weight != 1 or block.is_table for block in blocks)


def _gathered(
    terms: dict[Scope, float],
    scopes: list[Scope],
    tolerance: float,
    for_wider: tuple[str, ...],
    for_pairs: tuple[str, ...],
) -> Blocks:
    left, blocks = defaultdict(float, terms), []
    slack = max(tolerance, 1e-12 * max(map(abs, terms.values()), default=0))
    holders = holders_of(scopes)
    for scope in scopes:
        names = for_pairs if len(scope) == 2 else for_wider
        is_tried = names and 1 < len(scope) <= _WIDEST_NAMED
        if is_tried and (named := _named(scope, names, left, holders, slack)):
            blocks.append(named[0])
            for subset, coefficient in zip(subsets_of(scope), named[1].tolist(), strict=True):
                left[subset] -= coefficient
    blocks += _unnamed({term: value for term, value in left.items() if abs(value) > slack})
    # As in a polynomial, the linear terms come late and the constant last.
    return tuple(sorted(blocks, key=lambda b: (b.order == 1, b.factors == (), b.variables)))


def _unnamed(terms: dict[Scope, float]) -> Iterator[Block]:
    """A table where a scope has more products than variables, and otherwise the products."""
    rest = terms.copy()
    for scope in maximal([term for term in terms if len(term) > 2]):
        subsets = subsets_of(scope)
        if sum(len(subset) > 1 and subset in terms for subset in subsets) > len(scope):
            table = np.array([0.0, *(rest.pop(subset, 0.0) for subset in subsets[1:])])
            table = table.reshape((2,) * len(scope))
            for axis in range(len(scope)):
                table = table.cumsum(axis=axis)
            yield Block(scope, TABLE, tuple(map(_short, table.ravel().tolist())))
    yield from (product_block(term, _short(value)) for term, value in rest.items())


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
