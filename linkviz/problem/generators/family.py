"""What a generator is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

Value = int | bool | str

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Option:
    """One parameter. Its default's type tells a form which control to show."""

    name: str
    label: str
    default: Value
    least: int = 1
    most: int = limits.VARIABLES
    choices: tuple[str, ...] = ()

    def read(self, given: Value | None) -> Value:
        if given is None:
            return self.default
        text = str(given).lower()
        if isinstance(self.default, bool):
            if text in _TRUTHS:
                return _TRUTHS[text]
            wanted = "true or false"
        elif isinstance(self.default, int):
            if text.isdecimal() and len(text) < 20 and self.least <= int(text) <= self.most:
                return int(text)
            wanted = f"a whole number from {self.least} to the limit of {self.most:,}"
        elif text in self.choices or not self.choices:
            return text
        else:
            wanted = " or ".join(self.choices)
        raise InputError(f"{self.name} must be {wanted}, not “{text[:30]}”.")


@dataclass(frozen=True)
class Family:
    title: str
    summary: str
    options: tuple[Option, ...]
    build: Callable[..., Problem]  # (random generator, **options)


def require_room(variables: int, blocks: int, order: int, tables: bool = False) -> None:
    """Refuse a problem past the limits before any of it is built."""
    limits.require(variables, limits.VARIABLES, "variables")
    limits.require(blocks, limits.BLOCKS, "blocks")
    limits.require(blocks * order * (order - 1) // 2, limits.PAIRS, "pairs within blocks")
    if tables:
        limits.require(order, limits.TABLE_ORDER, "variables in one table")
        limits.require(blocks << order, limits.TABLE_VALUES, "table values")
