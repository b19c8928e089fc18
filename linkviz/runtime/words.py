"""Small pieces of English that messages share."""

from collections.abc import Sequence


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
