"""Strings from a file or the clipboard: one a line, or a CSV with a cell for each bit."""

from itertools import compress
from typing import NamedTuple

from linkviz import limits
from linkviz.errors import InputError
from linkviz.formats.table import is_mostly_numbers, table_rows
from linkviz.formats.text import Line, checked_name, is_number

_WORDS = {"false": "0", "true": "1"}
_OTHER_COLUMNS = ("", "fitness", "value", "score", "objective", "id", "index")


class Strings(NamedTuple):
    lines: tuple[str, ...]  # of 0 and 1
    names: tuple[str, ...]  # from a header, or empty


def parse_strings(text: str) -> Strings:
    """Rows above the first string are a title, and the last of them may name the columns."""
    lines: list[str] = []
    header = Line(0, [])
    wanted: list[bool] = []  # by column of the header: whether it holds bits
    for row in table_rows(text.replace("[", " ").replace("]", " ")):
        cells = list(compress(row.fields, wanted)) if len(row.fields) == len(wanted) else row.fields
        string = "".join(cells)
        string = "".join(map(_as_bits, cells)) if string.strip("01") else string
        if string and not string.strip("01"):
            _check_length(row, string, lines, header if len(cells) > 1 else None, sum(wanted))
            lines.append(string)
        elif lines or _is_spoilt_string(row, string):
            wrong = next((cell for cell in cells if _as_bits(cell).strip("01")), "")
            row.fail(
                f"“{wrong[:30]}” is not 0 or 1. Name any other column in a header, as “fitness”."
            )
        elif len(set(row.fields)) > 1 or not header.fields:  # a rule or units name nothing
            header, wanted = row, _bit_columns(row.fields)
    if not lines:
        raise InputError("There are no strings of 0 and 1.")
    names = list(compress(header.fields, wanted))
    if len(names) != len(lines[0]) or _are_numbered(names):
        names = []
    return Strings(tuple(lines), tuple(map(checked_name, names)))


def _as_bits(cell: str) -> str:
    if ("." in cell or "e" in cell.lower()) and is_number(cell.lower()) and float(cell) in (0, 1):
        return str(int(float(cell)))
    return _WORDS.get(cell.lower(), cell.replace(" ", "").lstrip("'"))


def _bit_columns(titles: list[str]) -> list[bool]:
    lower = [title.lower() for title in titles]
    others = _OTHER_COLUMNS if "e" in lower else (*_OTHER_COLUMNS, "f")  # f may follow a to e
    return [title not in others for title in lower]


def _are_numbered(names: list[str]) -> bool:
    numbers = [name.lower().lstrip("sx_") for name in names if name]
    return any(numbers == [str(first + at) for at in range(len(numbers))] for first in (0, 1))


def _is_spoilt_string(row: Line, string: str) -> bool:
    mostly_bits = 4 * (string.count("0") + string.count("1")) >= 3 * len(string) > 0
    return (mostly_bits or is_mostly_numbers(row.fields)) and not _are_numbered(row.fields)


def _check_length(
    row: Line, string: str, lines: list[str], header: Line | None, named: int
) -> None:
    limits.require(len(string), limits.VARIABLES, "variables")
    limits.require(len(lines) + 1, limits.POPULATION, "or more strings")
    if lines and len(string) != len(lines[0]):
        row.fail(
            f"this string has {len(string):,} bits, but the first has {len(lines[0]):,}. "
            "If a spreadsheet dropped leading zeros, give each bit a column of its own."
        )
    if header and named > 4 and abs(named - len(string)) == 1:
        row.fail(f"this string has {len(string)} bits, but line {header.number} names {named}.")
