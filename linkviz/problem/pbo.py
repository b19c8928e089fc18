"""The problems of IOHexperimenter's PBO suite, and the sizes at which they are defined."""

from bisect import bisect_left
from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_NUMBERS = range(1, 26)


class _Sizes(NamedTuple):
    wording: str
    allowed: Sequence[int]  # ascending


_END = limits.VARIABLES + 1
_SQUARE = _Sizes("a square number of", [side**2 for side in range(2, isqrt(limits.VARIABLES) + 1)])
_TRIPLES = _Sizes("a multiple of 3", range(3, _END, 3))

# At any other size ioh ignores the last variables, raises an error or divides by zero.
_CONSTRAINED = {
    6: ("OneMaxNeutrality", _TRIPLES),
    13: ("LeadingOnesNeutrality", _TRIPLES),
    18: ("LABS", _Sizes("at least 2", range(2, _END))),
    20: ("IsingTorus", _SQUARE),
    21: ("IsingTriangular", _SQUARE),
    22: ("MIS", _Sizes("an even number of", range(2, _END, 2))),
    23: ("NQueens", _SQUARE),
}


def require_pbo_problem(number: int, variables: int) -> None:
    """Refuse a problem that the suite does not have, or a size that does not fit it."""
    if number not in _NUMBERS:
        raise InputError(
            f"There is no ioh:{number}. The PBO problems are {_NUMBERS[0]} to {_NUMBERS[-1]}."
        )
    limits.require(variables, limits.VARIABLES, "variables")
    if number not in _CONSTRAINED:
        return
    name, sizes = _CONSTRAINED[number]
    if variables not in sizes.allowed:
        above = bisect_left(sizes.allowed, variables)
        nearest = " or ".join(map(str, sizes.allowed[max(above - 1, 0) : above + 1]))
        raise InputError(
            f"ioh:{number} ({name}) needs {sizes.wording} variables. "
            f"Use {nearest}, not {variables}."
        )
