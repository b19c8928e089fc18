"""What the titles and the numbers of a table's columns say about them."""

import re

from linkviz.formats.text import Line

_VARIABLE_TITLE = re.compile(
    r"(var(iable)?s?|col(umn)?|members?|blocks?|nodes?|vert(ex|ices)|genes?|bits?)"
    r"([ _]?\d*|[ _][a-z])"
)
_ORDINAL_TITLE = re.compile(r"first|second|third|fourth|fifth|sixth|last|left|right")
_SYMBOL_TITLE = re.compile(r"[a-z]_?\d*|\d+")


def is_variable_title(title: str) -> bool:
    """Whether it says that its column holds variables."""
    return bool(_VARIABLE_TITLE.fullmatch(title.lower()))


def is_place_title(title: str) -> bool:
    """Whether it says no more than that, or than which column it is."""
    return _is_title_word(title) or bool(_SYMBOL_TITLE.fullmatch(title.lower()))


def _is_title_word(title: str) -> bool:
    return is_variable_title(title) or bool(_ORDINAL_TITLE.fullmatch(title.lower()))


def has_header_over_names(rows: list[Line]) -> bool:
    """Whether the first of some rows of names only titles the columns, as node1,node2 does."""
    if len(rows) < 2:
        return False
    first, *others = ([cell for cell in row.fields if cell] for row in rows[:1000])
    names = [cell for row in others for cell in row]
    if set(first) & set(names):
        return False
    if first in (["u", "v"], ["i", "j"]):  # as names, they would be cut off from a graph
        return len(set(names)) < len(names)
    return all(map(_is_title_word, first)) and not all(map(_is_title_word, others[0]))


def is_weight_title(title: str) -> bool:
    return title.lower() in ("weight", "weights", "w")


def is_numbering(numbers: set[int]) -> bool:
    """Whether they could number variables: at least half of those up to the largest are used."""
    return 2 * len(numbers) >= max(numbers, default=0)
