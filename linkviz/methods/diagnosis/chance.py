"""Whether errors are more frequent in one place than chance would make them."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

from linkviz.methods.findings import Bar
from linkviz.runtime.words import percent

# A pattern must be both strong and sure. With thousands of errors a trifle is sure, and with a
# handful mere chance looks strong.
_LEAST_ODDS_RATIO = 2
_LEAST_RATIO = 1.15  # of rates: 100% against 97% has high odds, and says nothing
_FALSE_ALARMS = 1e-3  # a bound on how often random errors pass one test


class Tally(NamedTuple):
    wrong: int
    total: int

    @classmethod
    def of(cls, bars: Iterable[Bar]) -> "Tally":
        counts = [(bar.wrong, bar.total) for bar in bars]
        return cls(sum(wrong for wrong, _ in counts), sum(total for _, total in counts))

    @property
    def rate(self) -> float:
        return self.wrong / max(self.total, 1)

    @property
    def percent(self) -> str:
        return percent(self.rate)

    @property
    def log_likelihood(self) -> float:
        parts = self.wrong, self.total - self.wrong
        return sum(part * log(part / self.total) for part in parts if part)


def contrast(one: Tally, other: Tally) -> float:
    """The log of how much likelier the counts are with a rate each than with one for both."""
    both = Tally(one.wrong + other.wrong, one.total + other.total)
    return one.log_likelihood + other.log_likelihood - both.log_likelihood


def stands_out(one: Tally, other: Tally, choices: int = 1) -> bool:
    """Whether `one` has clearly the higher rate, though it was picked from so many `choices`."""
    odds, other_odds = (
        one.wrong * (other.total - other.wrong),
        other.wrong * (one.total - one.wrong),
    )
    is_sure = contrast(one, other) > log(choices) - log(_FALSE_ALARMS)
    is_strong = odds > _LEAST_ODDS_RATIO * other_odds and one.rate > _LEAST_RATIO * other.rate
    return is_strong and is_sure


def marked(bars: list[Bar], places: Iterable[int]) -> list[Bar]:
    chosen = set(places)
    return [bar._replace(is_marked=place in chosen) for place, bar in enumerate(bars)]
