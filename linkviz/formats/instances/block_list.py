"""A plain list of blocks, one a line: `1 2 3 4`, `s3,s4,s5`, `nith 5 6 7` or names."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from linkviz.formats.instances.columns import (
    has_header_over_names,
    is_numbering,
    is_place_title,
    is_variable_title,
    is_weight_title,
)
from linkviz.formats.instances.format import Evidence, Format, Source
from linkviz.formats.printed_arrays import unwrapped
from linkviz.formats.table import is_mostly_numbers, is_numbered_header, table_rows, without_title
from linkviz.formats.text import (
    TITLE_LINES,
    Line,
    checked_name,
    is_comma_number,
    is_numeric,
    plain_whole,
)
from linkviz.problem.block import Block
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_PREFIX = re.compile(r"^[sx]_?(?=\d+$)", re.IGNORECASE)  # the s of s12
_VARIABLE_NUMBER = re.compile(r"0*([1-9]\d{0,8})")
_BETWEEN_BLOCKS = re.compile(r"[\]})][\s,]*[\[{(]")  # as in [[1, 2], [3, 4]]
_ROW_LABELS = ("", "block", "id", "no", "no.", "name")
_DATA_TITLES = {"name", "id", "label", "date", "description", "comment", "category", "type"}
_SENTENCE_ENDS = (".", "!", "?", ":")
_LEAST_VALID, _MOST_FAULTY = 0.7, 0.2  # shares of cells and of rows, in a list with some typos


class _Row(NamedTuple):
    line: Line  # whose fields are the variables
    function: str  # or "" for the default


class _Listing(NamedTuple):
    titles: list[str]  # of the columns that hold variables, if there is a header
    rows: list[_Row]
    is_numbered: bool  # otherwise the variables are names


def _read(source: Source) -> Problem:
    lines = list(islice(table_rows(unwrapped(source.text)), limits.BLOCKS + TITLE_LINES))
    listing = _listing(lines)
    limits.require(len(listing.rows), limits.BLOCKS, "or more blocks")
    names: dict[str, int] = {}
    blocks = []
    for line, function in listing.rows:
        if listing.is_numbered:
            variables = [_number(line, cell) for cell in line.fields]
        else:
            variables = [names.setdefault(checked_name(cell), len(names)) for cell in line.fields]
        try:
            blocks.append(Block(tuple(variables), function or source.function.rstrip("0123456789")))
        except InputError as error:
            line.fail(str(error))
    if all(block.order == 1 for block in blocks):
        raise InputError("No line lists a block of two or more variables.")
    return Problem(max(max(block.variables) for block in blocks) + 1, tuple(blocks), tuple(names))


def _listing(lines: list[Line]) -> _Listing:
    """Rows above the first numbered one are a title or a header. With none, the cells are names."""
    first = next((at for at, line in enumerate(lines) if _is_numbered(line)), None)
    is_numbered = first is not None
    if first is None:
        lines = without_title(lines)
        first = int(has_header_over_names(lines))
    elif _is_header_of_xs(lines[first : first + 2]):
        first += 1
    header = lines[first - 1].fields if first else []
    labelled = bool(header) and header[0].lower() in _ROW_LABELS
    rows = [
        row
        for number, cells in lines[first:]
        for row in _rows(Line(number, cells[labelled:]), is_numbered)
    ]
    return _Listing(header[labelled:], rows, is_numbered)


def _is_header_of_xs(lines: list[Line]) -> bool:
    """x1,x2,x3 is a block among others like it, but a header above plain numbers."""
    titles = [cell.lower() for cell in lines[0].fields]
    return (
        len(lines) == 2
        and titles == [f"x{column + 1}" for column in range(len(lines[1].fields))]
        and all(map(is_numeric, lines[1].fields))
    )


def _rows(line: Line, is_numbered: bool) -> Iterator[_Row]:
    """The blocks of a line, each with the sub-function that may lead it."""
    cells = list(filter(None, line.fields))
    for block in _numbered_blocks(cells) if is_numbered else [cells]:
        leading = block[0].lower().rstrip("0123456789") if block else ""
        if leading in SUB_FUNCTIONS:
            yield _Row(Line(line.number, block[1:]), leading)
        elif block:
            yield _Row(Line(line.number, block), "")


def _numbered_blocks(cells: list[str]) -> list[list[str]]:
    """Brackets and spaces part numbers within a cell too, but 3,5 beside others is a decimal."""
    if any(map(is_comma_number, cells)) and sum(map(is_numeric, cells)) > 1:
        return [cells]
    parts = _BETWEEN_BLOCKS.split(" ".join(cells))
    return [re.findall(r"[^\s{}\[\](),]+", part) for part in parts]


def _is_numbered(line: Line) -> bool:
    if is_numbered_header(line.fields):
        return False
    cells = [cell for row in _rows(line, is_numbered=True) for cell in row.line.fields]
    return is_mostly_numbers([_PREFIX.sub("", cell) for cell in cells])


def _number(line: Line, cell: str) -> int:
    digits = _PREFIX.sub("", cell)
    if not is_numeric(digits):
        line.fail(f"“{cell[:30]}” is not a variable's number.")
    number = Line(line.number, [digits]).size(0, limits.VARIABLES, "variables")
    if not number:
        line.fail(
            "a list of blocks counts variables from 1, but this line has a 0. "
            "If these are optima, use --strings or File › Open optima."
        )
    return number - 1


def _evidence(source: Source) -> Evidence:
    listing = _listing(source.rows)
    if not any(len(row.line.fields) > 1 for row in listing.rows):
        return Evidence.NONE
    if listing.is_numbered:
        return _numbered_evidence(listing, source)
    # Any text would pass for a list of names, so those count only in a CSV file.
    is_list = source.suffix in (".csv", ".tsv") and not _is_table_of_words(listing)
    return Evidence.LAYOUT if is_list else Evidence.NONE


def _numbered_evidence(listing: _Listing, source: Source) -> Evidence:
    first_line = listing.rows[0].line.number
    if sum(row.number < first_line for row in source.rows) > TITLE_LINES:
        return Evidence.NONE
    cells = [row.line.fields for row in listing.rows]
    matches = [
        [_VARIABLE_NUMBER.fullmatch(plain_whole(_PREFIX.sub("", cell))) for cell in row]
        for row in cells
    ]
    blocks = [[int(match[1]) for match in row if match] for row in matches]
    valid = sum(len(set(block)) for block in blocks)
    total = sum(map(len, cells))
    is_explicit = any(row.function for row in listing.rows) or all(
        _PREFIX.match(row[0]) for row in cells if row
    )
    if not is_explicit and _is_table_of_numbers(listing.titles, blocks, source):
        return Evidence.NONE
    if valid == total:
        return Evidence.LAYOUT
    faulty = sum(len(set(block)) < len(row) for block, row in zip(blocks, cells, strict=True))
    has_typos = valid >= _LEAST_VALID * total and faulty <= max(1, _MOST_FAULTY * len(cells))
    return Evidence.TRACE if has_typos or is_explicit else Evidence.NONE


def _is_table_of_numbers(titles: list[str], rows: list[list[int]], source: Source) -> bool:
    """Whether rows of whole numbers are measurements, by their header or by their sizes."""
    widths = set(map(len, rows))
    is_header = len(titles) == max(widths)
    if is_header and any(len(title) > 1 and is_weight_title(title) for title in titles):
        return True
    if len(widths) > 1 or len(rows) < 2 or any(map(is_variable_title, titles)):
        return False
    numbers = {number for row in rows for number in row}
    ascend = all(row == sorted(row) for row in rows)
    if is_header and not all(map(is_place_title, titles)):
        return not (ascend and len(numbers) == max(numbers))
    # An index counts the rows. In interleaved blocks, every column does.
    counting = [all(b - a == 1 for a, b in pairwise(column)) for column in zip(*rows, strict=True)]
    has_index = len(rows) > 2 and counting[:1] == [True] and not all(counting)
    return source.is_short and (has_index or not ascend) and not is_numbering(numbers)


def _is_table_of_words(listing: _Listing) -> bool:
    """A table's first row names its columns, and a value recurs only within its own column."""
    first, *others = [row.line.fields for row in listing.rows]
    cells = [cell for row in others for cell in row]
    if any(is_numeric(cell) or cell.endswith(_SENTENCE_ENDS) for cell in first + cells):
        return True
    if listing.titles or not others or set(first) & set(cells):
        return False
    if _DATA_TITLES & {title.lower() for title in first}:
        return True
    if len(others) < 3 or any(len(row) != len(first) for row in others):
        return False
    in_columns = {(column, cell) for row in others for column, cell in enumerate(row)}
    return len(in_columns) == len(set(cells)) < len(cells)


BLOCKS = Format("List of blocks", "a list of blocks", _evidence, _read, "the sum of the blocks")
