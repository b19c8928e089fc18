"""Telling rounding from real links that are as small as it is.

Rounding to a step makes changes of df of up to two steps, of either sign, between nearly all pairs.
A real link of that size, as in MAX-SAT, joins few pairs or keeps its sign. Where there are many
such links, they also add up to larger changes.
"""

from typing import NamedTuple

import numpy as np

from linkviz.methods.evaluation.outputs import Outputs, Suspicion
from linkviz.runtime.arrays import Bits, Flags, Floats, Links

TWO_STEPS = 2.02  # with room for the error of 64-bit arithmetic
TABLE_VARIABLES = 10  # their 45 pairs are enough to tell "nearly all" from "few"

_PAIRS_BEYOND_CHANCE = 10  # fewer could be one real block, such as a majority of three or four
_STEPS_IN_THE_RANGE = 8  # a function with fewer levels is a step function by design
# Effects of so many steps make a real link of one step unlikely, so less evidence will do.
FINE, _VERY_FINE, _FINE_FOR_DECIMALS = 8, 100, 1000


class PairTable(NamedTuple):
    """Every pair of a few variables, tested on the same strings."""

    pairs: Links  # of places in `effects`
    changes: Floats  # (strings, pairs): f(11) − f(10) − f(01) + f(00), or 0 within float error
    effects: Floats  # by variable: the root mean square of its df

    @classmethod
    def of(cls, bits: Bits, values: Floats, float_error: float) -> "PairTable":
        """`values` has a row for each row of `bits`, and a column for each of `table_flips`."""
        first, second = np.triu_indices(bits.shape[1], 1)
        base, singles, doubles = np.split(values, [1, 1 + bits.shape[1]], axis=1)
        changes = doubles - singles[:, first] - singles[:, second] + base
        changes *= np.where(bits[:, first] == bits[:, second], 1, -1)
        changes[np.abs(changes) <= float_error] = 0
        effects = np.sqrt(np.mean((singles - base) ** 2, axis=0))
        return cls(np.stack([first, second], axis=1), changes, effects * (effects > float_error))


def table_flips(variables: list[int]) -> list[list[int]]:
    """No flip, then each variable, then each pair."""
    pairs = ([one, other] for at, one in enumerate(variables) for other in variables[at + 1 :])
    return [[], *([variable] for variable in variables), *pairs]


class _Counts(NamedTuple):
    """Of the pairs whose changes all stay within some size."""

    possible: int  # both variables have an effect
    changing: int
    both_ways: int
    just_beyond: int  # pairs that do not, but stay within twice that size


def rounding_in(table: PairTable, outputs: Outputs) -> float:
    """The tolerance that the table calls for, or 0 if its smallest changes are real."""
    largest = np.abs(table.changes).max(axis=0)
    suspicion = outputs.suspect(float(largest[largest > 0].min())) if largest.any() else None
    if not suspicion:
        return 0.0
    is_changing = (largest > 0) & (largest <= suspicion.limit)
    is_both_ways = np.asarray((table.changes > 0).any(axis=0) & (table.changes < 0).any(axis=0))
    typical = is_changing & is_both_ways
    size = float(np.median(largest[typical if typical.any() else is_changing]))
    involved = np.isin(np.arange(len(table.effects)), table.pairs[is_changing])
    fineness = float(np.median(table.effects[involved])) / size

    def counts(limit: float, variables: Flags = table.effects > 0) -> _Counts:
        is_within = (largest <= limit) & variables[table.pairs].all(axis=1)
        is_beyond = (largest > limit) & (largest <= 2 * limit)
        kinds = is_within, is_within & (largest > 0), is_within & is_both_ways, is_beyond
        return _Counts(*(int(kind.sum()) for kind in kinds))

    small = table.changes[np.abs(table.changes) <= suspicion.limit]
    is_rounding = outputs.spread >= _STEPS_IN_THE_RANGE * size and (
        _is_everywhere(counts(suspicion.limit, involved), len(largest))
        or _is_everywhere_with_ties(counts(tolerance_for(suspicion, size)))
        or (fineness >= FINE and _is_widespread(counts(suspicion.limit)))
        or (
            fineness >= _VERY_FINE
            and small.min(initial=0) < 0 < small.max(initial=0)
            and _leaves_no_pair_out(counts(tolerance_for(suspicion, size)))
        )
        or (
            suspicion.is_last_decimal
            and fineness >= _FINE_FOR_DECIMALS
            and _is_in_the_last_decimal(counts(suspicion.limit))
        )
    )
    return tolerance_for(suspicion, size) if is_rounding else 0.0


def tolerance_for(suspicion: Suspicion, size: float) -> float:
    """Rounding once makes two steps at most. Errors that add up have no such bound."""
    is_once = suspicion.limit < 2 * suspicion.step
    return TWO_STEPS * suspicion.step if is_once else 3 * size


# The shares below lie between those of rounded random problems and of random MAX-SAT, weighted or
# not, at any density.


def _is_everywhere(pairs: _Counts, all_pairs: int) -> bool:
    return pairs.both_ways >= max(_PAIRS_BEYOND_CHANCE, 0.6 * pairs.possible, all_pairs / 4)


def _is_everywhere_with_ties(pairs: _Counts) -> bool:
    """Cutting off values that should be whole, as int(1000 * f) does, often makes two steps."""
    needed = max(2 * _PAIRS_BEYOND_CHANCE, 0.85 * pairs.possible)
    return pairs.both_ways >= needed and not pairs.just_beyond


def _is_widespread(pairs: _Counts) -> bool:
    """A function with few different values rounds most of them the same way."""
    return (
        pairs.changing >= 0.6 * pairs.possible
        and pairs.both_ways >= max(3, pairs.changing / 5)
        and pairs.just_beyond <= pairs.changing / 20
    )


def _leaves_no_pair_out(pairs: _Counts) -> bool:
    """It may even round just one of them differently, so that each pair shows one sign."""
    needed = max(_PAIRS_BEYOND_CHANCE, 0.9 * pairs.possible)
    return pairs.changing >= needed and not pairs.just_beyond


def _is_in_the_last_decimal(pairs: _Counts) -> bool:
    """Only a few variables may have effects that need rounding."""
    return not pairs.just_beyond and (
        pairs.both_ways >= 0.6 * pairs.changing or pairs.changing >= 0.6 * pairs.possible
    )
