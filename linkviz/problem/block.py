"""A block: one term of a fitness function."""

import pickle
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter

from linkviz.problem.functions import BY_ONES, SUB_FUNCTIONS, TABLE
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing, number, shortened

_LONGEST_TITLE = 24  # characters; a longer label seldom finds room beside its block
_PACKED_AT_ONCE = 1000  # blocks, between which other threads get their turn


@dataclass(frozen=True, slots=True)
class Block:
    """A weighted sub-function of distinct variables: one term of a `Problem`.

    Parameters
    ----------
    variables : tuple of int
        Its k inputs, counted from 0.
    function : str, default "trap"
        A named sub-function such as "trap", "nith" or "parity", or else "values" or "table".
    values : tuple of float, optional
        For "values", k + 1 values by number of ones. For "table", 2^k values, with the first
        variable as the most significant bit.
    weight : float, default 1
        The factor on its value.
    negated : frozenset of int, optional
        Those of its variables that are inverted on their way in.
    name : str, optional
        What to call it. The name has no effect on its value.

    Attributes
    ----------
    order : int
        The number of its variables, k.
    label, weighted_label : str
        Its function and order, as in "trap4", and the same with its weight, as in "2·trap4".
    factors : tuple of int or None
        Its variables if it is just their product, none for a constant, and otherwise None.
    title : str
        Its name, cut short if it is long, or else its weighted label.
    unnamed : Block
        The same block without its name.
    is_table : bool
        Whether its values go by pattern, and not by number of ones.
    outputs : tuple of float
        Its values before weighting, also where its function is a named one.

    Raises
    ------
    InputError
        If a variable stands twice, the function is unknown, or the values do not fit it.

    Examples
    --------
    >>> trap = Block((0, 1, 2, 3), "trap", weight=2)
    >>> trap.order, trap.weighted_label, trap.outputs
    (4, '2·trap4', (3.0, 2.0, 1.0, 0.0, 4.0))
    >>> Block((0, 1), "table", values=(0, 1, 1, 0)).is_table
    True
    """

    variables: tuple[int, ...]
    function: str = "trap"
    values: tuple[float, ...] = ()
    weight: float = 1.0
    negated: frozenset[int] = frozenset()
    name: str = ""

    def __post_init__(self) -> None:
        if not self.variables:
            raise InputError("A block needs at least one variable.")
        if len(set(self.variables)) < self.order:
            twice = next(v for v in self.variables if self.variables.count(v) > 1)
            raise InputError(f"s{twice + 1} stands twice in one block.")
        if not self.negated.issubset(self.variables):
            raise InputError("A negated input must be one of the block's variables.")
        if len(self.values) != (needed := self._values_needed()):
            raise InputError(f"{self.label} needs {needed:,} values, not {len(self.values):,}.")
        if not all(abs(value) <= limits.MAGNITUDE for value in (self.weight, *self.values)):
            raise InputError(f"Weights and values must be numbers within ±{limits.MAGNITUDE:g}.")

    def _values_needed(self) -> int:
        if self.function == TABLE:
            limits.require(self.order, limits.TABLE_ORDER, "variables in one table")
            return 1 << self.order
        if self.function == BY_ONES:
            return self.order + 1
        if self.function not in SUB_FUNCTIONS:
            known = listing(list(SUB_FUNCTIONS), most=99)
            raise InputError(f"There is no sub-function “{self.function}”. There are {known}.")
        return 0

    @property
    def order(self) -> int:
        return len(self.variables)

    @property
    def label(self) -> str:
        return f"{self.function}{self.order}"

    @property
    def weighted_label(self) -> str:
        weight = number(float(f"{self.weight:.3g}")).replace("-", "−")
        if self.order == 1 and self.factors is not None:
            return f"{'linear' if self.factors else 'constant'} {weight}"
        return {"1": "", "−1": "−"}.get(weight, weight + "·") + self.label

    @property
    def factors(self) -> tuple[int, ...] | None:
        if self.function == ("product" if self.order > 1 else "onemax"):
            return self.variables
        is_constant = (self.variables, self.function, self.values) == ((0,), BY_ONES, (1, 1))
        return () if is_constant and not self.negated else None

    @property
    def title(self) -> str:
        return shortened(" ".join(self.name.split()), _LONGEST_TITLE) or self.weighted_label

    @property
    def unnamed(self) -> "Block":
        return replace(self, name="") if self.name else self

    @property
    def is_table(self) -> bool:
        return self.function == TABLE

    @property
    def outputs(self) -> tuple[float, ...]:
        """The unweighted values: by pattern for a table, else by number of ones."""
        return self.values or _named_outputs(self.function, self.order)


def product_block(
    factors: tuple[int, ...], weight: float, negated: frozenset[int] = frozenset()
) -> Block:
    """A term of a polynomial. A block needs a variable, so a constant sits on the first."""
    if not factors:
        return Block((0,), BY_ONES, (1.0, 1.0), weight)
    return Block(factors, "product" if len(factors) > 1 else "onemax", (), weight, negated)


def pack(blocks: tuple[Block, ...]) -> list[bytes]:
    """Several times quicker than pickling the blocks themselves."""
    rows = list(map(attrgetter(*Block.__slots__), blocks))
    starts = range(0, len(rows), _PACKED_AT_ONCE)
    return [pickle.dumps(rows[start : start + _PACKED_AT_ONCE]) for start in starts]


def unpack(parts: list[bytes]) -> tuple[Block, ...]:
    """They were checked when they were made."""
    blocks = []
    for row in (row for part in parts for row in pickle.loads(part)):
        blocks.append(block := object.__new__(Block))
        for name, value in zip(Block.__slots__, row, strict=True):
            object.__setattr__(block, name, value)
    return tuple(blocks)


@lru_cache(maxsize=256)
def _named_outputs(function: str, order: int) -> tuple[float, ...]:
    return tuple(float(SUB_FUNCTIONS[function].value(u, order)) for u in range(order + 1))
