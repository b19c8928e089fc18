"""The numbers of a table that may be a matrix, apart from its titles, header and row labels."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec
import numpy as np

from linkviz.formats.outside.sizes import Budget
from linkviz.formats.outside.table import Table
from linkviz.formats.table import as_typed, delimited_lines, split_row
from linkviz.formats.text import TITLE_LINES, Line, is_whole
from linkviz.runtime import limits
from linkviz.runtime.arrays import Floats
from linkviz.runtime.errors import InputError

_WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(
    ("", "na", "n/a", "#n/a", "<na>", "none", "null", "-", "–", "#div/0!", "#num!"), np.nan
)
_LONG_LINE = 1_000  # characters, from which reading cell by cell is felt
_decode = msgspec.json.Decoder(list[float | None]).decode


class Grid(NamedTuple):
    values: Floats  # NaN where a cell is empty
    lines: list[int]  # of each row
    header: Line  # with no fields if there is none
    labels: list[str]  # of the rows, or empty


class _Row(NamedTuple):
    number: int
    first: str  # which may be a label
    rest: Floats
    span: int = 0  # its cells, with the empty ones at the end


def cell_value(cell: str, table: Table) -> float | None:
    try:
        return float(cell)
    except ValueError:
        with suppress(ValueError):
            return float(table.number(cell))
        return _WORDS.get(cell.lower())


def data_start(table: Table) -> int | None:
    """The place among the rows of the first that is mostly numbers, but for any label."""
    for at, row in enumerate(table.opening[:TITLE_LINES]):
        cells = [cell for cell in row.fields[1:] or row.fields if cell]
        if 2 * sum(cell_value(cell, table) is not None for cell in cells) > len(cells):
            return at
    return None


def read_grid(table: Table, start: int) -> Grid:
    above = table.opening[:start]
    # The first row of a triangle may be its label alone.
    if start > 1 and len(above[-1].fields) == 1 and above[-1].fields[0] in above[-2].fields:
        above.pop()
    budget, rows = Budget(), []
    for row in _rows(table, table.opening[len(above)].number):
        budget.spend(cells=len(row.rest))
        rows.append(row)
        limits.require(len(rows) - 1, limits.VARIABLES, "or more rows of a matrix")
    width = 1 + max(len(row.rest) for row in rows)
    header = above[-1] if above and len(above[-1].fields) >= max(2, width - 1) else Line(0, [])
    if _is_numbered_header(top := table.opening[len(above)], rows):
        header, rows = top, rows[1:]
    firsts = [cell_value(row.first, table) for row in rows]
    has_labels = _has_labels(header.fields, rows, firsts, width)
    cells = [row.rest for row in rows]
    if not has_labels:
        for row, first in zip(rows, firsts, strict=True):
            if first is None:
                Line(row.number, []).fail(f"“{row.first[:30]}” is not a number.")
        cells = [np.r_[first, rest] for first, rest in zip(firsts, cells, strict=True)]
    titles = [as_typed(title) for title in header.fields]
    if has_labels and titles and (len(titles) > len(rows) or not titles[0]):
        del titles[0]  # the corner
    lines = [row.number for row in rows]
    if not has_labels and {row.span for row in rows} == {len(rows) + 1}:
        _restore_empty_row(cells, lines)
    labels = [as_typed(row.first) for row in rows] if has_labels else []
    return Grid(_padded(cells, len(titles)), lines, Line(header.number, titles), labels)


def _rows(table: Table, first_line: int) -> Iterator[_Row]:
    if table.is_printed:
        yield from (_row(row, table) for row in table.each_row() if row.number >= first_line)
        return
    for number, line, delimiter in delimited_lines(table.text):
        if number < first_line:
            continue
        if len(line) > _LONG_LINE and (quick := _quick_row(number, line, delimiter, table)):
            yield quick
        elif (row := split_row(number, line, delimiter)).fields:
            yield _row(row, table)._replace(span=line.count(delimiter) + 1)


def _quick_row(number: int, line: str, delimiter: str, table: Table) -> _Row | None:
    """Read as JSON, 17 digits take a fifth of the time that they take NumPy or `float`."""
    first, _, rest = line.strip(" \n").partition(delimiter)
    if delimiter != ",":
        if "," in rest and not table.has_decimal_commas:
            return None
        rest = rest.replace(",", ".")
        rest = ",".join(rest.split()) if delimiter == " " else rest.replace(delimiter, ",")
    for missing in "nan", "NaN", "NA":
        rest = rest.replace(missing, "null") if missing[0] in rest else rest
    try:
        values = _decode(f"[{rest}]")
    except msgspec.DecodeError:
        try:
            values = _decode(f"[{rest.replace(',,', ',null,')}]")
        except msgspec.DecodeError:
            return None
    return _Row(number, first.strip().strip('"'), np.array(values, np.float64))


def _row(row: Line, table: Table) -> _Row:
    values = [cell_value(cell, table) for cell in row.fields[1:]]
    if None in values:
        Line(row.number, row.fields[1:]).real(values.index(None))
    return _Row(row.number, row.fields[0], np.array(values, np.float64))


def _is_numbered_header(top: Line, rows: list[_Row]) -> bool:
    """pandas numbers the columns from 0, and R from 1. They may have been sorted since."""
    has_corner = not is_whole(top.fields[0])
    cells = top.fields[has_corner:]
    if not all(map(is_whole, cells)) or len(rows) < 2:
        return False
    numbers = sorted(map(int, cells))
    counts = any(numbers == list(range(first, first + len(cells))) for first in (0, 1))
    # In a longer row than three, such counting is no accident.
    return counts and (len(rows) == len(cells) + 1 or len(cells) > 3)


def _has_labels(
    titles: list[str], rows: list[_Row], firsts: list[float | None], width: int
) -> bool:
    if 2 * firsts.count(None) > len(rows) or titles[:1] == [""]:
        return True
    labels = [row.first for row in rows]
    is_index = len(set(labels)) == len(rows) > 2 and all(map(is_whole, labels))
    return is_index and len(rows) + 1 in (width, len(titles))


def _restore_empty_row(cells: list[Floats], lines: list[int]) -> None:
    """A triangle with a blank diagonal has a row of empty cells, which was passed over."""
    if [len(row) for row in cells] == list(range(1, len(cells) + 1)):
        cells.insert(0, np.zeros(0))
        lines.insert(0, lines[0] - 1)
    elif all(np.isnan(row[: at + 1]).all() for at, row in enumerate(cells)):
        cells.append(np.zeros(0))
        lines.append(lines[-1] + 1)


def _padded(cells: list[Floats], titles: int) -> Floats:
    size, lengths = len(cells), [len(row) for row in cells]
    width = max(*lengths, titles)
    if not width:
        raise InputError("It has no numbers.")
    is_lower_triangle = lengths == list(range(size))
    is_upper_triangle = lengths == list(range(size, 0, -1))
    Budget().spend(cells=size * width)
    values = np.full((size, size if is_lower_triangle else width), np.nan)
    for at, row in enumerate(cells):
        start = at if is_upper_triangle else 0
        values[at, start : start + len(row)] = row
    return values
