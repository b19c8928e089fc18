"""Small pieces of English that messages share."""

from collections.abc import Sequence
from math import floor, log10


def count(amount: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> count(1, "link"), count(1200, "link"), count(2, "optimum", "optima")
    ('1 link', '1,200 links', '2 optima')
    """
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], most: int = 8) -> str:
    """Items as in a sentence, cut short after `most`.

    >>> listing(["a", "b", "c"]), listing(["a", "b", "c", "d"], most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip(" +-") + "…"


def number(value: float) -> str:
    """The shortest text that reads back as exactly `value`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def rounded(value: float, digits: int = 12) -> str:
    """A number without its rounding noise."""
    return f"{value + 0.0:.{digits}g}"


def percent(share: float) -> str:
    """A share that is never rounded to none or to all.

    >>> percent(0.314), percent(0.00042), percent(0.9991), percent(1)
    ('31%', '0.042%', 'over 99%', '100%')
    """
    if 0 < share < 0.01:
        return f"{100 * share:.{1 - floor(log10(100 * share))}f}%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
