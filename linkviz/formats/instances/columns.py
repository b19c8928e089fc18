"""What the titles and the numbers of a table's columns say about them."""

import re

_VARIABLE_TITLE = re.compile(
    r"(var(iable)?s?|col(umn)?|members?|blocks?|nodes?|vert(ex|ices)|genes?|bits?)[ _]?\d*"
)
_PLACE_TITLE = re.compile(r"[a-z]_?\d*|\d+|first|second|third|fourth|fifth|sixth|last")


def is_variable_title(title: str) -> bool:
    """Whether it says that its column holds variables."""
    return bool(_VARIABLE_TITLE.fullmatch(title.lower()))


def is_place_title(title: str) -> bool:
    """Whether it says no more than that, or than which column it is."""
    return is_variable_title(title) or bool(_PLACE_TITLE.fullmatch(title.lower()))


def is_weight_title(title: str) -> bool:
    return title.lower() in ("weight", "weights", "w")


def is_numbering(numbers: set[int]) -> bool:
    """Whether they could number variables: at least half of those up to the largest are used."""
    return 2 * len(numbers) >= max(numbers, default=0)
