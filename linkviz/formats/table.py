"""Rows of cells, as people type them or spreadsheets save them, and as spreadsheets read them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, starmap
from statistics import mode

from linkviz.formats.text import COMMENT, OPENING_LINES, Line, commas_are_within_numbers, is_numeric
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_NO_DATA = re.compile(rf"\s*({COMMENT.pattern}|sep=|```)")
_OPENING_QUOTE = re.compile(r'(^|[,;\t])"')
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def table_rows(text: str) -> Iterator[Line]:
    """The rows that hold anything. Cells are parted by tabs, semicolons, commas or else spaces."""
    return (row for row in starmap(split_row, delimited_lines(text)) if row.fields)


def delimited_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line of a table, after its number and before the mark that parts its cells."""
    lines = _table_lines(text)
    opening = list(islice(lines, OPENING_LINES))
    marks = [mark for _, line in opening if (mark := _delimiter(line))]
    # In a CSV, a line without a comma is one cell, whatever spaces it has.
    usual = mode(reversed(marks)) if marks and 2 * len(marks) >= len(opening) else " "
    for number, line in chain(opening, lines):
        if line.count('"') % 2 and _OPENING_QUOTE.search(line):
            Line(number, []).fail("a quoted cell must end on the line where it starts.")
        yield number, line, usual if usual != " " and usual in line else _delimiter(line) or usual


def split_row(number: int, line: str, delimiter: str) -> Line:
    """A line's cells, without the empty ones at its end."""
    try:
        cells = next(
            csv.reader([line.strip(" \r\n")], delimiter=delimiter, skipinitialspace=True), []
        )
    except csv.Error as error:
        raise InputError(f"Line {number}: {error}.") from error
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Line(number, cells)


def _table_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        limits.require(number, limits.FILE_LINES, "or more lines")
        limits.require(len(line), 50 * limits.VARIABLES, "characters in a line")
        if line.strip(" \t\n\x1a") and not _NO_DATA.match(line):
            yield number, line


def _delimiter(line: str) -> str:
    """The mark that parts the line's cells, or "" if it has none."""
    unquoted = "_".join(line.strip().split('"')[::2])
    mark = next((mark for mark in "\t;," if mark in unquoted), "")
    return " " if mark == "," and commas_are_within_numbers(unquoted.split()) else mark


def without_title(rows: list[Line]) -> list[Line]:
    """Rows of names without a title: a phrase alone in its row, or what an empty row sets off."""
    start = 0
    while start + 1 < len(rows) and _is_phrase(rows[start]):
        start += 1
    opening = rows[start : start + OPENING_LINES]
    gaps = [at for at in range(1, len(opening)) if opening[at].number > opening[at - 1].number + 1]
    if len(gaps) == 1 and gaps[0] <= 3:
        above, below = opening[: gaps[0]], opening[gaps[0] :]
        if not {len(row.fields) for row in above} & {len(row.fields) for row in below}:
            start += gaps[0]
    return rows[start:]


def _is_phrase(row: Line) -> bool:
    return len(row.fields) == 1 and " " in row.fields[0]


def is_mostly_numbers(cells: Sequence[str]) -> bool:
    """Such a row is data, even if one of its cells is faulty, and never a title or a header."""
    filled = [cell for cell in cells if cell]
    numbers = sum(map(is_numeric, filled))
    return numbers > len(filled) / 2 or 2 <= numbers == len(filled) / 2


def is_numbered_header(cells: list[str]) -> bool:
    """pandas heads a table's columns 0, 1, 2… and leaves the cell above its index empty."""
    return cells == ["", *map(str, range(len(cells) - 1))]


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
