"""Telling what kind of result a text is, and handing it to that kind's reader."""

import re
from contextlib import suppress

import numpy as np

from linkviz.formats.instances.edge_list import titled_columns
from linkviz.formats.instances.results import is_run_report
from linkviz.formats.optima import strings_in
from linkviz.formats.outside.graphs import read_gexf, read_graphml, read_report
from linkviz.formats.outside.grid import Grid, cell_value, data_start, read_grid
from linkviz.formats.outside.links import found_groups, found_links, tree_rows
from linkviz.formats.outside.lists import GOMEA, GOMEA_SUFFIXES, read_list
from linkviz.formats.outside.matrices import are_bits, found_matrix, is_symmetric, matrix_or_strings
from linkviz.formats.outside.populations import (
    generation_column,
    read_generations,
    read_population,
    string_column,
    with_header,
)
from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.table import Table
from linkviz.formats.outside.variables import identify, label_number, phrase
from linkviz.formats.table import is_numbered_header
from linkviz.formats.text import OPENING_LINES, Line, is_numeric, require_one_decimal_mark
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_HEAD_CHARACTERS = 5_000  # within which a format's mark stands
# The gomea package prints “[3]{0,1,}”, and saves “[3 : 2][ 0 1 ]”.
_FOS_ELEMENT = re.compile(r"\s*\[\d+(?:\]\{([\d, ]*)\}| : \d+\]\[([\d ]*)\])\s*")
_FOS_START = re.compile(r"(?m)^\s*\[0(\]\{| : \d+\]\[)")
_MOST = 0.75  # the share of rows or cells that tells a kind, so that a fault does not hide it
_LINK_CELLS = 3  # two ends and a weight
_SAMPLE = 200  # cells of a row, which are enough to tell its kind


def read_result_text(text: str, request: Request) -> Found:
    head = text[:_HEAD_CHARACTERS]
    if not text.strip():
        raise InputError("It is empty.")
    if "<graphml" in head or "<gexf" in head:
        return (read_graphml if "<graphml" in head else read_gexf)(text, request)
    if re.match(r'\s*\{\s*"', head):
        if is_run_report(text):
            return read_report(text, request)
        raise InputError("It is a JSON object, but not a run's. Give a list of lists instead.")
    if head.startswith("problem,variables,method,trial,"):
        raise InputError("It holds a sweep's results, which have no links. Open it by itself.")
    if _FOS_START.search(head):
        request.require_kind("groups", "GOMEA's linkage model")
        return found_groups(_fos_elements(text), request, GOMEA)
    if head.strip() == "[]":
        return found_links([], None, identify({}, request), "an empty list of links")
    if tree := tree_rows(text):
        request.require_kind("groups", "a tree of lists")
        return found_groups(tree, request)
    if ";" in head:
        require_one_decimal_mark(text)
    return _read_table(Table(with_header(text)), request)


def _fos_elements(text: str) -> list[Line]:
    limits.require(text.count("\n"), limits.FILE_LINES, "lines")
    rows: list[Line] = []
    for number, line in enumerate(text.splitlines(), start=1):
        if element := _FOS_ELEMENT.fullmatch(line):
            if rows and _FOS_START.match(line):
                Line(number, []).fail("a second model starts here. Give each a file, in a folder.")
            rows.append(Line(number, re.findall(r"\d+", element[1] or element[2] or "")))
        elif re.match(r"\s*\[\d", line):
            Line(number, []).fail("this group is cut short or damaged.")
    return rows


def _read_table(table: Table, request: Request) -> Found:
    if not table.opening:
        raise InputError("It has no links, groups, matrix or strings.")
    kind = request.kind
    is_list = request.suffix in GOMEA_SUFFIXES or titled_columns(table.opening)
    if kind in ("links", "groups") or (is_list and not kind):
        return read_list(table, request)
    if kind != "matrix" and (place := generation_column(table.opening)):
        return read_generations(table, *place, request)
    if kind == "strings":
        return read_population(table, request)
    start = data_start(table)
    if kind == "matrix":
        if string_column(table.opening, request) is not None and len(table.opening[-1].fields) == 1:
            return _strings_or_rows(read_population(table, request), request)
        if start is None:
            raise InputError("It has no rows of numbers, so it is no matrix.")
        return found_matrix(read_grid(table, start), request)
    return _read_by_evidence(table, start, request)


def _read_by_evidence(table: Table, start: int | None, request: Request) -> Found:
    if string_column(table.opening, request) is not None:
        return _strings_or_rows(read_population(table, request), request)
    if start is None:
        return _strings_in_a_log(table, request) or read_list(table, request)
    body = table.opening[start:]
    width = max(len(row.fields) for row in body)
    has_index = is_numbered_header(body[0].fields) or (
        start > 0 and not table.opening[start - 1].fields[0]
    )
    could_be_list = _could_be_list(body[is_numbered_header(body[0].fields) :], has_index, table)
    is_mostly_bits = _is_mostly_bits(body, table) and (width == request.size or not could_be_list)
    grid = None
    if len(body) < OPENING_LINES - start or width >= len(body) - 2:
        try:
            is_tall = is_mostly_bits and table.text.count("\n") > 2 * width + OPENING_LINES
            grid = None if is_tall else read_grid(table, start)
        except InputError:
            if not (could_be_list or is_mostly_bits):
                if found := _strings_in_a_log(table, request):
                    return found
                raise
    if grid and len(grid.values) == grid.values.shape[1] > 1:
        if found := _read_square(grid, table, could_be_list, request):
            return found
    elif grid and _rows_are_named(grid) and not could_be_list:
        return found_matrix(grid, request)
    if is_mostly_bits:
        return read_population(table, request)
    if grid and not could_be_list and not _are_whole(grid) and width > _LINK_CELLS:
        return found_matrix(grid, request)
    return read_list(table, request)


def _strings_or_rows(found: Found, request: Request) -> Found:
    """A 0/1 matrix may be written without marks between its cells, too."""
    bits = found.snapshots[0].strings
    assert bits is not None
    if len(bits) != found.variables and not request.kind:
        return found
    values = bits.astype(np.float64)
    kind, reason = (request.kind, "") if request.kind else matrix_or_strings(values, request)
    if kind == "strings":
        return found._replace(taken_as=phrase(found.taken_as, reason))
    return found_matrix(Grid(values, [], Line(0, []), []), request, reason)


def _read_square(grid: Grid, table: Table, could_be_list: bool, request: Request) -> Found | None:
    size = len(grid.values)
    if _rows_are_named(grid):
        return found_matrix(grid, request)
    # Groups that slide along the string are symmetric too, but their diagonal grows.
    has_one_diagonal = len(np.unique(grid.values.diagonal())) == 1
    if size > 2 and has_one_diagonal and is_symmetric(grid.values):
        could_be_list = False
    if could_be_list and request.size not in (None, size):
        return None
    if are_bits(grid.values):
        kind, reason = matrix_or_strings(grid.values, request)
        if kind == "strings":
            return read_population(table, request, reason)
        return found_matrix(grid, request, reason)
    if "fitness" in map(str.lower, grid.header.fields):
        return None
    if not could_be_list:
        return found_matrix(grid, request)
    if is_symmetric(grid.values):
        if not _are_whole(grid):
            return found_matrix(grid, request, "since it is symmetric")
        other = "links" if size == 2 else "groups"
        raise request.question(f"Its {size} rows could be a matrix, or {other}.", "matrix", other)
    return None


def _rows_are_named(grid: Grid) -> bool:
    """Whether they have the columns' names. pandas numbers any table, so numbers prove nothing."""
    labels = set(grid.labels)
    return bool(labels) and labels <= set(grid.header.fields) and not all(map(is_numeric, labels))


def _are_whole(grid: Grid) -> bool:
    values = grid.values[np.isfinite(grid.values)]
    return bool((values == np.round(values)).all())


def _could_be_list(rows: list[Line], has_index: bool, table: Table) -> bool:
    """Whether nearly every row has distinct variables, and perhaps a weight after two of them."""
    fitting = 0
    for row in rows:
        cells = list(filter(None, row.fields[has_index:_SAMPLE]))
        cells = cells[:2] if len(cells) == 3 else cells
        words = [c for c in cells if label_number(c) is not None or cell_value(c, table) is None]
        fitting += len(set(words)) == len(cells)
    return fitting >= _MOST * len(rows)


def _is_mostly_bits(rows: list[Line], table: Table) -> bool:
    # The first cell may be an index, and the last a fitness.
    inner = [row.fields[1:-1][:_SAMPLE] or row.fields for row in rows[len(rows) > 1 :]]
    values = [cell_value(cell, table) for cells in inner for cell in cells]
    return sum(value in (0, 1) for value in values) >= _MOST * len(values)


def _strings_in_a_log(table: Table, request: Request) -> Found | None:
    """Lines such as “best: [0, 1, 1, 0] 3.5”."""
    with suppress(InputError):
        if "[" in table.text[:_HEAD_CHARACTERS] and next(strings_in(table.text), None):
            return read_population(table, request)
    return None
