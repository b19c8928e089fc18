"""The figures of a landscape, and the sentences that state them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from linkviz.problem.model import Problem
from linkviz.runtime.words import count, listing, percent, rounded

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_IN_FULL = 10**12


@dataclass(frozen=True)
class Amount:
    """An exact value, an estimate with its 95% interval, or a bound alone.

    They are decimals because the count for 20,000 variables is far past what a float holds.
    """

    value: Decimal | None
    low: Decimal | None = None
    high: Decimal | None = None

    @property
    def is_exact(self) -> bool:
        return self.low is None and self.high is None

    def times(self, factor: Decimal) -> "Amount":
        return Amount(*(x and x * factor for x in (self.value, self.low, self.high)))

    def report(self) -> dict[str, Any]:
        named = {"value": self.value, "low": self.low, "high": self.high}
        plain = {key: _plain(x) for key, x in named.items()}
        logs = {key: float(x.log10()) if x else None for key, x in named.items()}
        return {"exact": self.is_exact, **plain, "log10": logs}


@dataclass(frozen=True)
class Landscape:
    local_optima: Amount
    success: Amount | None  # the share of climbs that reach the optimum, if that is known
    deceptive: list[int]  # blocks
    climbs: int = 0  # that were sampled
    best_climb: float | None = None

    def optima_text(self, is_brief: bool = False) -> str:
        value, low, high = self.local_optima.value, self.local_optima.low, self.local_optima.high
        if value and low and high:
            interval = f" (estimated; 95% interval {_rough(low)} to {_rough(high)})"
            return f"About {_rough(value)}" + interval * (not is_brief)
        if low == 1:
            return "Out of reach at this size"
        if low:
            return f"At least {_rough(low)}" + " (a sampled bound, 95% sure)" * (not is_brief)
        assert value
        shown = f"{int(value):,}" if value < _MOST_IN_FULL else _power(value, 3)
        return shown + " (counted exactly)" * (not is_brief)

    def success_text(self, is_brief: bool = False) -> str:
        climbs = count(self.climbs, "sampled climb")
        if not self.success:
            best = "" if self.best_climb is None else rounded(self.best_climb)
            known = f" without the optimum. The best of {climbs} reached f = {best}."
            return "Unknown" + known * bool(best and not is_brief)
        value, low, high = self.success.value, self.success.low, self.success.high
        if value and low and high:
            share = f"About {_share(value)}".replace("About over", "Over")
            how = f"{climbs}; 95% interval {_share(low)} to {_share(high)}"
        elif high:
            share, how = f"Under {_share(high)}", f"95% sure; none of {climbs} did"
        else:
            assert value
            share, how = _share(value).capitalize(), "counted exactly"
        return f"{share} succeed" if is_brief else f"{share} reach the optimum ({how})"

    def deceptive_text(self, problem: Problem, is_brief: bool = False) -> str:
        if not self.deceptive:
            return "None"
        if len(self.deceptive) == (blocks := len(problem.blocks)):
            return f"All {blocks:,} blocks" if blocks > 1 else "The only block"
        which = listing([problem.block_name(number) for number in self.deceptive], most=5)
        return f"{len(self.deceptive):,} of {blocks:,} blocks" + f", namely {which}" * (
            not is_brief
        )


def _plain(x: Decimal | None) -> float | None:
    if x is None or abs(x.adjusted()) > 300:
        return None
    return int(x) if x < 2**53 and x == int(x) else float(x)


def _power(x: Decimal, digits: int) -> str:
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    return f"{mantissa} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def _rough(x: Decimal) -> str:
    return f"{round(float(f'{x:.2g}')):,}" if x < 10**6 else _power(x, 2)


def _share(x: Decimal) -> str:
    if Decimal("0.01") <= x < Decimal("0.1"):
        return f"{x:.1%}"
    if x >= Decimal("1e-5"):
        return percent(float(x))
    return f"1 in {_rough(1 / x)}"
