"""A plain list of blocks, one a line: `1 2 3 4`, `s3,s4,s5`, `nith 5 6 7` or names."""

import re
from itertools import dropwhile, islice

from linkviz import limits
from linkviz.errors import InputError
from linkviz.formats.instances.format import Format, Source
from linkviz.formats.table import is_mostly_numbers, table_rows
from linkviz.formats.text import Line, checked_name, is_number
from linkviz.problem.block import Block
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.problem.model import Problem

_PREFIX = re.compile(r"^[sx]_?(?=\d+$)", re.IGNORECASE)  # the s of s12
_COLUMN_TITLE = re.compile(r"(var(iable)?s?|col(umn)?|members?|blocks?)[ _]?\d*", re.IGNORECASE)
_ROW_LABELS = ("", "block", "id", "no", "no.", "name")


def _read(source: Source) -> Problem:
    rows = list(islice(table_rows(source.text), limits.BLOCKS + 1))
    limits.require(len(rows), limits.BLOCKS, "or more blocks")
    # Rows above the first numbered one are a title or a header. With none, the cells are names.
    numbered = list(dropwhile(lambda row: not _is_numbered(row), rows))
    header = rows[: len(rows) - len(numbered)][-1:] if numbered else []
    if not numbered and rows and all(map(_COLUMN_TITLE.fullmatch, rows[0].fields)):
        header, rows = rows[:1], rows[1:]
    labelled = bool(header) and header[0].fields[0].lower() in _ROW_LABELS
    names: dict[str, int] = {}
    blocks = []
    for row in numbered or rows:
        function, cells = _split(row.fields[labelled:], source.function, bool(numbered))
        if numbered:
            variables = [_number(row, cell) for cell in cells]
        else:
            variables = [names.setdefault(checked_name(cell), len(names)) for cell in cells]
        try:
            blocks.append(Block(tuple(variables), function))
        except InputError as error:
            row.fail(str(error))
    if all(block.order == 1 for block in blocks):
        raise InputError("No line lists a block of two or more variables.")
    return Problem(max(max(block.variables) for block in blocks) + 1, tuple(blocks), tuple(names))


def _split(cells: list[str], default: str, numbered: bool) -> tuple[str, list[str]]:
    """A row's sub-function, which may lead it, and its variables."""
    cells = list(filter(None, cells))
    if numbered:
        cells = [part for cell in cells for part in re.findall(r"[^\s{}\[\](),]+", cell)]
    leading = cells[0].lower().rstrip("0123456789") if cells else ""
    return (
        (leading, cells[1:]) if leading in SUB_FUNCTIONS else (default.rstrip("0123456789"), cells)
    )


def _is_numbered(row: Line) -> bool:
    _, cells = _split(row.fields, "", numbered=True)
    return is_mostly_numbers([_PREFIX.sub("", cell) for cell in cells])


def _number(row: Line, cell: str) -> int:
    digits = _PREFIX.sub("", cell)
    if not is_number(digits.lower()):
        row.fail(f"“{cell[:30]}” is not a variable's number.")
    number = Line(row.number, [digits]).size(0, limits.VARIABLES, "variables")
    if not number:
        row.fail(
            "a list of blocks counts variables from 1, but this line has a 0. "
            "If these are optima, use --strings or File › Open optima."
        )
    return number - 1


def _recognises(source: Source) -> bool:
    """Any text would pass for a list of names, so those count only in a CSV file."""
    return source.suffix in (".csv", ".tsv") or any(
        map(_is_numbered, islice(table_rows(source.text), 50))
    )


BLOCKS = Format("List of blocks", "the sum of the blocks", _recognises, _read)
