"""Rows of cells, as people type them or spreadsheets save them, and as spreadsheets read them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from linkviz import limits
from linkviz.errors import InputError
from linkviz.formats.text import Line, is_number

# Comments and marks, but not a spreadsheet's error such as #N/A.
_NO_DATA = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|sep=|```)")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def table_rows(text: str) -> Iterator[Line]:
    """The rows that hold anything. Cells are parted by tabs, semicolons, commas or else spaces."""
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        limits.require(number, limits.FILE_LINES, "or more lines")
        limits.require(len(line), 50 * limits.VARIABLES, "characters in a line")
        if _NO_DATA.match(line):
            continue
        unquoted = "".join(line.strip().split('"')[::2])
        delimiter = next((mark for mark in "\t;," if mark in unquoted), " ")
        try:
            cells = next(
                csv.reader([line.strip(" \r\n")], delimiter=delimiter, skipinitialspace=True), []
            )
        except csv.Error as error:
            raise InputError(f"Line {number}: {error}.") from error
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Line(number, cells)


def is_mostly_numbers(cells: Sequence[str]) -> bool:
    """Such a row is data, even if one of its cells is spoilt, and never a title or a header."""
    filled = [cell for cell in cells if cell]
    numbers = sum(is_number(cell.lower()) for cell in filled)
    return numbers > len(filled) / 2 or 2 <= numbers == len(filled) / 2


def format_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return (
        f"'{cell}" if isinstance(cell, str) and cell.startswith((*_FORMULA_STARTS, "'")) else cell
    )


def as_typed(cell: str) -> str:
    """A text cell of `format_csv`, as it was before."""
    return cell.removeprefix("'")
