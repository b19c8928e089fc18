"""Other programs' results: links, matrices, graphs, groups and populations."""

from linkviz.formats.outside.reading import ReadResult, parse_outside, read_outside
from linkviz.formats.outside.recognition import is_outside_only
from linkviz.formats.outside.request import AmbiguousError, WrongSizeError
from linkviz.formats.outside.saved import from_saved, to_saved

__all__ = [
    "AmbiguousError",
    "ReadResult",
    "WrongSizeError",
    "from_saved",
    "is_outside_only",
    "parse_outside",
    "read_outside",
    "to_saved",
]
