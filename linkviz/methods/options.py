"""A method's options. Its flags, its form and its saved settings all follow from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from linkviz.methods.settings import Settings
from linkviz.problem.formula import parse_inputs
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing, number

CLIMBS = 400  # by default, for a method that learns from local optima

_KINDS: dict[type, tuple[Any, str]] = {  # what a value may be, and what to call that
    bool: (bool | np.bool_, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
    tuple: (tuple | list, "a list"),
}
_WHOLE_NUMBER = re.compile(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9}|\de\d\d?)")
_TRUTH_VALUES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    kind: type = float
    default: Any = None
    placeholder: str = ""  # what an empty field stands for
    choices: Mapping[str, str] = field(default_factory=dict, hash=False)  # titles by value
    least: float = -inf
    most: float = inf
    replaces: str = ""  # an option that giving this one resets
    heading: str = ""  # of its part of the form
    is_rare: bool = False  # so that the form has it only once it is set
    is_common: bool = False  # whether `Settings` has a field for it

    def of(self, settings: Settings) -> Any:
        if self.is_common:
            return getattr(settings, self.name)
        return dict(settings.particular).get(self.name, self.default)

    def read(self, text: str) -> Any:
        """The value of what a user typed. Nothing, or "auto", is the default."""
        typed = text.strip().lower()
        if self.kind is str and text:
            return typed if self.choices else text
        if typed in ("", "auto", "none"):
            return self.default
        if self.kind is tuple:
            return parse_inputs(text)[0]
        if self.kind is bool:
            return _TRUTH_VALUES.get(typed, text)
        if self.kind is int and _WHOLE_NUMBER.fullmatch(typed):
            digits = re.sub("[,_ ]", "", typed)
            return int(float(digits) if "e" in digits else digits)
        try:
            return float(typed.replace("−", "-"))
        except ValueError:
            return text  # which `checked` refuses

    def write(self, value: Any) -> str:
        """The text that `read` takes back, where the default is nothing."""
        if value == self.default:
            return ""
        if self.kind is tuple:
            return " ".join(str(variable + 1) for variable in value)
        return number(value) if self.kind is float else str(value)

    def checked(self, value: Any) -> Any:
        if value is None:
            return self.default
        allowed, kind = _KINDS[self.kind]
        title = self.name.replace("_", " ")
        is_whole = self.kind is int and isinstance(value, float) and value.is_integer()
        if not (isinstance(value, allowed) or is_whole):
            raise InputError(f"The {title} must be {kind}, not “{str(value)[:30]}”.")
        value = self.kind(value)
        if self.choices and value not in self.choices:
            raise InputError(f"The {title} must be one of {listing(list(self.choices))}.")
        if self.kind in (int, float) and not (self.least <= value <= self.most and isfinite(value)):
            upper = f" to the limit of {self.most:,}" if self.most < inf else " upward"
            span = f" from {self.least:,}{upper}" if self.least > -inf else ""
            raise InputError(f"The {title} must be {kind}{span}.")
        if self.kind is tuple:
            member, members = (Integral, "variables") if self is ORDER else (str, "text")
            if not all(isinstance(entry, member) for entry in value):
                raise InputError(f"The {title} must be a list of {members}.")
            if self is ORDER and len(set(value)) < len(value):
                raise InputError("The order names a variable twice.")
        return value


SEED = Option("seed", "Seed", "The same seed gives the same run.", int, is_common=True)
POPULATION = Option(
    "population",
    "Strings",
    "How many strings, rounds or climbs, or auto.",
    int,
    placeholder="auto",
    least=1,
    most=limits.POPULATION,
    replaces="strings",
    is_common=True,
)
STRINGS = Option(
    "strings", "", "A file of strings to use as the population.", tuple, (), is_common=True
)
ORDER = Option(
    "order",
    "Order",
    "The variables to perturb first, as in 1,3,2.",
    tuple,
    (),
    "random",
    is_common=True,
)
NOISE = Option(
    "noise",
    "Noise",
    "The standard deviation of Gaussian noise added to every evaluation.",
    default=0.0,
    placeholder="none",
    least=0,
    is_common=True,
)
THRESHOLD = Option(
    "threshold",
    "Threshold",
    "The least weight of a link. Without it, the method decides.",
    placeholder="auto",
    is_rare=True,
    is_common=True,
)
TOLERANCE = Option(
    "tolerance",
    "Tolerance",
    "df values this close count as the same.",
    placeholder="rounding",
    least=0,
    is_common=True,
)
