"""Telling rounding from real links that are as small as it is.

A real link, as in MAX-SAT, comes from a term of a few variables. Rounding acts on the whole sum, so
it makes terms of every order, up to all the variables that carry the digits it cuts off.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from linkviz.methods.evaluation.outputs import Outputs, Suspicion
from linkviz.runtime.arrays import Bits, Flags, Floats, Ints

TWO_STEPS = 2.02  # with room for the error of 64-bit arithmetic
TABLE_VARIABLES = 10  # more than most blocks have, and all their settings are only 1,024
CLIQUE = 3  # the variables, and the pairs, of the smallest clique that is more than one link
FINE = 8  # steps. Beside effects this large, a real link of one step is unlikely.

_STEPS_IN_THE_RANGE = 8  # a function with fewer levels is a step function by design
_NEARLY_ALL = 0.75  # of the variables, since the very highest term may vanish by chance
_HIGH_ORDER = 6  # few real blocks are this wide and this weak
_ORDER_IF_FINE = 4  # will do among few variables, where the effects are fine or have fractions
_BOTH_WAYS = 0.5  # of the small pairs. Clauses, thresholds and penalties keep their sign.
_ROUND_WEIGHT = 5  # steps. Multiples of it, such as 0.5 or 0.25, need no rounding.
_TAIL = 3  # errors that add up stay within this many times their usual size


class SmallPairs(NamedTuple):
    """The pairs whose changes of df all stay within what rounding could make."""

    suspicion: Suspicion
    is_small: Flags  # by pair
    is_both_ways: Flags  # by pair: small, and of either sign
    size: float  # the largest change of a typical one

    @classmethod
    def among(cls, changes: Floats, outputs: Outputs, error: float) -> "SmallPairs | None":
        """`changes` has a row for each pair: f(11) − f(10) − f(01) + f(00) on some strings."""
        sizes = np.abs(changes)
        largest, seen = sizes.max(axis=1), sizes[sizes > error]
        if not (suspicion := outputs.suspect(float(seen.min())) if len(seen) else None):
            return None
        is_small = (largest > error) & (largest <= TWO_STEPS * suspicion.reach)
        is_both_ways = is_small & (changes > error).any(axis=1) & (changes < -error).any(axis=1)
        if not is_small.any():
            return None
        size = float(np.median(largest[is_both_ways if is_both_ways.any() else is_small]))
        return cls(suspicion, is_small, is_both_ways, size)

    def fineness(self, effects: Floats) -> float:
        """How many times larger than these changes the df of a typical row of `effects` is."""
        return float(np.median(np.sqrt(np.mean(effects**2, axis=1)))) / self.size

    def leave_levels(self, outputs: Outputs) -> bool:
        return outputs.spread >= _STEPS_IN_THE_RANGE * self.size


def tolerance_for(suspicion: Suspicion, size: float) -> float:
    """Rounding once makes two steps at most. Errors that add up have no such bound."""
    return TWO_STEPS * suspicion.step if suspicion.reach == suspicion.step else _TAIL * size


def all_settings(variables: int) -> Bits:
    """In the order of the values of a table with one axis for each variable."""
    return np.indices((2,) * variables, np.uint8).reshape(variables, -1).T


def rounding_in(table: Floats, outputs: Outputs, error: float) -> float:
    """The tolerance that f on `all_settings` calls for, or 0 if its smallest changes are real."""
    axes = np.arange(table.ndim)
    pairs = np.array(list(combinations(axes, 2)))
    changes = np.array([np.diff(np.diff(table, axis=i), axis=j).ravel() for i, j in pairs])
    if not (small := SmallPairs.among(changes, outputs, error)):
        return 0.0
    effects = np.array([np.diff(table, axis=axis).ravel() for axis in axes])
    involved = np.isin(axes, pairs[small.is_small])
    terms, step = _terms(table, pairs[small.is_small], error), small.suspicion.step
    is_high = terms.sum(axis=1).max(initial=0) >= _HIGH_ORDER

    def join_nearly_all(variables: Flags, lowest_order: int = 0) -> bool:
        order = terms[:, variables].sum(axis=1).max(initial=0)
        return bool(order >= max(lowest_order, _NEARLY_ALL * variables.sum()))

    # Fractions get the benefit of the doubt, unless the small changes alone account for them.
    fractions = np.abs(effects - np.round(effects))
    fraction = np.median(fractions[involved].max(axis=1)) * small.suspicion.is_grid
    is_carrier = ((fractions > error) & (np.round(effects / step) % _ROUND_WEIGHT != 0)).any(axis=1)
    by_fractions = fraction > small.size + error and (
        is_high
        or join_nearly_all(involved | is_carrier)
        or (
            fraction >= FINE * step
            and small.is_small.sum() >= CLIQUE
            and join_nearly_all(involved, CLIQUE)
        )
    )
    # Whole numbers are exact unless the changes also go both ways.
    if small.fineness(effects[involved]) >= FINE or fraction > error:
        is_wide = is_high or join_nearly_all(involved, _ORDER_IF_FINE)
    else:
        is_wide = small.leave_levels(outputs) and join_nearly_all(involved, _HIGH_ORDER)
    by_signs = is_wide and small.is_both_ways.sum() >= _BOTH_WAYS * small.is_small.sum()
    return tolerance_for(small.suspicion, small.size) if by_fractions or by_signs else 0.0


def _terms(table: Floats, pairs: Ints, error: float) -> Flags:
    """The variables of each term of the table's Möbius transform that holds one of the pairs."""
    weights = table - table.flat[0]
    for axis in range(table.ndim):
        weights = np.diff(weights, axis=axis, prepend=0)
    scopes = all_settings(table.ndim).astype(bool)
    # `error` is that of four values, and a term of order k is made of 2^k.
    is_term = np.abs(weights.ravel()) > error * np.sqrt(2.0 ** scopes.sum(axis=1) / 4)
    terms: Flags = scopes[is_term & (scopes[:, pairs[:, 0]] & scopes[:, pairs[:, 1]]).any(axis=1)]
    return terms
