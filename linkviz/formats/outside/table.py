"""A result's text as rows of cells, whether it is a table or printed lists."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from linkviz.formats.instances.edge_list import with_plain_weights
from linkviz.formats.printed_arrays import innermost_rows, plain
from linkviz.formats.table import table_rows
from linkviz.formats.text import OPENING_LINES, Line, is_comma_number, with_decimal_point
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_HEAD_CHARACTERS = 5_000  # within which printed lists start, after any title
_PRINTED = re.compile(r"(?m)^[ \t]*(?:\w+ *[=:] *)?(?:[\w.]+\()?[\[({][\[({\s]*[-\d.'\"\]a-zTF]")
_LOOSE_NUMBER = re.compile(r"\d\s*,\s*[\[({]|[\])}]\s*,\s*[-\d]")
_KEY = re.compile(r"[)\]] *:")


class Table:
    def __init__(self, text: str) -> None:
        self.text = with_plain_weights(text)
        start = _PRINTED.search(text, 0, _HEAD_CHARACTERS)
        self.is_printed = bool(start)
        if start:  # a title may have brackets of its own
            self.text = "\n" * text.count("\n", 0, start.start()) + text[start.start() :]
            if _KEY.search(self.text):
                raise InputError("A dictionary is not read. Write rows of two ends and a weight.")

    def each_row(self) -> Iterator[Line]:
        return innermost_rows(self.text) if self.is_printed else table_rows(self.text)

    @cached_property
    def opening(self) -> list[Line]:
        return list(islice(self.each_row(), OPENING_LINES))

    @cached_property
    def rows(self) -> list[Line]:
        """All of them, which for a large matrix would take too long."""
        limits.require(len(self.text), limits.FILE_BYTES, "characters in a list")
        limits.require(self.text.count("\n"), limits.FILE_LINES, "lines")
        rows = list(islice(self.each_row(), limits.FILE_LINES + 1))
        limits.require(len(rows), limits.FILE_LINES, "or more rows")
        return rows

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Only then is 1,250 sure not to be thousands."""
        cells = (cell for row in self.opening for cell in row.fields if "," in cell)
        return any(with_decimal_point(cell) != cell for cell in cells)

    @property
    def has_loose_numbers(self) -> bool:
        """Whether `rows` would pass over some, as in [((0, 1), 0.5)]."""
        return self.is_printed and bool(_LOOSE_NUMBER.search(plain(self.text)))

    def number(self, cell: str) -> str:
        """A cell that is meant as a number, as Python would write it."""
        cell = cell.replace("−", "-")
        is_decimal = is_comma_number(cell) and self.has_decimal_commas
        return cell.replace(",", ".") if is_decimal else cell
