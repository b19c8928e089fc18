"""One population of strings, or one for each generation."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from linkviz.formats.instances.edge_list import cell_at
from linkviz.formats.optima import String, strings_in, tabled_strings
from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.sizes import GENERATIONS
from linkviz.formats.outside.table import Table
from linkviz.formats.outside.variables import Order, by_name, column_order, phrase
from linkviz.formats.table import as_typed
from linkviz.formats.text import TITLE_LINES, Line, is_number, plain_whole
from linkviz.methods.outside_result import Snapshot
from linkviz.runtime import limits
from linkviz.runtime.arrays import Bits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

_GENERATION_TITLES = ("generation", "gen", "generations", "iteration", "iter")
_RUN_TITLES = ("run", "trial", "replicate", "repetition")
_COMMENTED_HEADER = re.compile(r"\A# *(?=.*\bgen(eration)?\b.*\n)(?=.*,|gen)", re.IGNORECASE)
_WHOLE_STRING = re.compile(r"[01]{4,}")  # shorter ones may be counts
_LEADING_COLUMNS = 4  # a string may follow an index, a generation and a fitness
_LIST_MARKS = str.maketrans("", "", "[](), '")


def with_header(text: str) -> str:
    """numpy.savetxt writes a header as a comment."""
    return _COMMENTED_HEADER.sub("", text)


def generation_column(rows: list[Line]) -> tuple[int, int] | None:
    """The place of the header among the rows, and of the generation among its titles."""
    for at, row in enumerate(rows[: min(TITLE_LINES, len(rows) - 1)]):
        titles = [title.lower() for title in row.fields]
        below = rows[at + 1].fields
        if len(titles) < 2 or abs(len(below) - len(titles)) > 1:
            continue
        if below[0] in row.fields and not is_number(below[0]):
            return None  # a matrix, where a variable may have that name
        for title in _GENERATION_TITLES:
            if title in titles and not (len(titles) == 2 and is_number(titles[1])):  # Gen 5
                return at, titles.index(title)
    return None


def string_column(rows: list[Line], request: Request) -> int | None:
    """The column that has a whole string in each cell, and not numbers such as 10 or 101."""
    rows = rows[len(rows) // 2 :] if len(rows) < 2 * TITLE_LINES else rows[TITLE_LINES:]
    for column in range(min(len(rows[0].fields), _LEADING_COLUMNS)):
        cells = [cell_at(row, column).lstrip("'") for row in rows]
        strings = [cell for cell in cells if len(cell) > 1 and not cell.strip("01")]
        if 2 * len(strings) >= len(cells) and any(
            cell[0] == "0"
            or len(cell) > len(str(limits.VARIABLES))
            or len(cell) == request.size
            or (len(rows[0].fields) == 1 and _WHOLE_STRING.fullmatch(cell))
            for cell in strings
        ):
            return column
    return None


def read_population(table: Table, request: Request, reason: str = "") -> Found:
    column = string_column(table.opening, request)
    last = table.opening[-1].fields
    if column is None and table.is_printed:
        strings = tabled_strings(table.each_row())
    elif column is not None and not table.is_printed and "".join(last).strip("01'"):
        # What stands beside a whole string, such as its fitness, needs no header.
        rows = (Line(row.number, [cell_at(row, column)]) for row in table.each_row())
        strings = tabled_strings(rows)
    else:
        strings = strings_in(table.text)
    bits, order = _stacked(strings, request)
    return found_population(bits, request, phrase(reason, order.remark), order.names)


def found_population(
    bits: Bits, request: Request, reason: str = "", names: tuple[str, ...] = ()
) -> Found:
    size, variables = bits.shape
    request.require_size(variables, "The strings are")
    limits.require(variables, limits.VARIABLES, "variables")
    limits.require(size, limits.POPULATION, "strings")
    taken_as = phrase(f"a population of {count(size, 'string')}", reason)
    return Found((Snapshot(strings=bits),), variables, names, taken_as, "strings")


def read_generations(table: Table, header_at: int, column: int, request: Request) -> Found:
    header, below = table.opening[header_at], table.opening[header_at + 1 :]
    titles = header.fields
    if all(len(row.fields) == len(titles) + 1 for row in below):  # R's write.table has an index
        titles, column = ["", *titles], column + 1
    cells = [cell.translate(_LIST_MARKS) for cell in below[0].fields]
    whole = [
        at
        for at, cell in enumerate(cells[: len(titles)])
        if at != column and _WHOLE_STRING.fullmatch(cell) and len(cell) == max(map(len, cells))
    ]
    named = by_name(titles, request.problem)
    kept = [at for at, title in enumerate(titles) if title in named and at != column]
    if len(kept) != request.size:
        kept = []
    members: dict[float, list[int]] = {}
    run_at = next((at for at, title in enumerate(titles) if title.lower() in _RUN_TITLES), None)

    def bits_of(cells: list[str]) -> list[str]:
        if kept:
            return [cells[at] for at in kept if at < len(cells)]
        return cells[:column] + cells[column + 1 :]

    def without_generation() -> Iterator[Line]:
        if not whole:
            yield Line(header.number, bits_of(titles))
        rows = (row for row in table.each_row() if row.number > header.number)
        for at, row in enumerate(row for row in rows if row.fields != header.fields):
            if len(row.fields) <= max([column, *whole[:1]]) or not row.fields[column]:
                row.fail("a generation or its string is missing.")
            if run_at is not None and cell_at(row, run_at) != cell_at(below[0], run_at):
                row.fail(f"a second {titles[run_at]} starts here. Give each a file of its own.")
            members.setdefault(row.real(column), []).append(at)
            limits.require(len(members), GENERATIONS, "or more generations")
            if whole:
                yield Line(row.number, [row.fields[whole[0]].translate(_LIST_MARKS)])
            else:
                yield Line(row.number, bits_of(row.fields))

    bits, order = _stacked(tabled_strings(without_generation()), request)
    if len(bits) != sum(map(len, members.values())):
        below[0].fail("this row has no string of 0 and 1.")
    snapshots = tuple(
        Snapshot(label=plain_whole(str(generation)), strings=bits[members[generation]])
        for generation in sorted(members)
    )
    taken_as = phrase(f"strings in {count(len(snapshots), 'generation')}", order.remark)
    return Found(snapshots, bits.shape[1], order.names, taken_as, "strings")


def _stacked(strings: Iterable[String], request: Request) -> tuple[Bits, Order]:
    """The strings, with their columns in the problem's order."""
    data, order = bytearray(), Order([])
    for string in strings:
        if not data:
            request.require_size(size := len(string.bits), "The strings are")
            order = Order(list(range(size)))
            if len(string.titles) == size > 1:
                order = column_order(list(map(as_typed, string.titles)), 0, request)
        data += string.bits.encode()
    if not data:
        raise InputError("There are no strings of 0 and 1.")
    bits = np.frombuffer(data, np.uint8).reshape(-1, len(order.variables)) & 1
    return np.ascontiguousarray(bits[:, np.argsort(order.variables)]), order
