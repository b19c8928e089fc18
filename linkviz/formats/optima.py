"""Strings from a file or the clipboard: one a line, or a CSV with a cell for each bit."""

from typing import NamedTuple

from linkviz import limits
from linkviz.errors import InputError
from linkviz.formats.table import table_rows
from linkviz.formats.text import Line, checked_name

_BITS = {"0": "0", "1": "1", "0.0": "0", "1.0": "1", "false": "0", "true": "1"}
_NOT_BITS = ("fitness", "f", "value", "score", "objective", "id", "index")


class Strings(NamedTuple):
    lines: tuple[str, ...]  # of 0 and 1
    names: tuple[str, ...]  # from a header, or empty


def parse_strings(text: str) -> Strings:
    lines: list[str] = []
    header: list[str] = []
    for row in table_rows(text.replace("[", " ").replace("]", " ")):
        cells = row.fields
        if len(cells) == len(header):
            cells = [
                c for c, title in zip(cells, header, strict=True) if _holds_bits(title, header)
            ]
        string = "".join(
            _BITS.get(cell.lower(), cell.replace(" ", "").lstrip("'")) for cell in cells
        )
        if string and not string.strip("01"):
            _check_length(row, string, lines)
            lines.append(string)
        elif lines or _is_mostly_bits(string):
            wrong = next((c for c in cells if c.lower() not in _BITS and c.strip("01 '")), "")
            row.fail(f"“{wrong[:30]}” is not 0 or 1. Name other columns in a header, as “fitness”.")
        else:
            header, last_header = row.fields, row
    if not lines:
        raise InputError("There are no strings of 0 and 1.")
    names = [title for title in header if _holds_bits(title, header)]
    if len(names) != len(lines[0]):
        if len(names) > 1 and len(cells) > 1 and abs(len(names) - len(cells)) == 1 and "," in text:
            last_header.fail(f"there are {len(names)} names for {len(lines[0])} bits.")
        names = []
    numbered = all(name.lower() in (f"s{v + 1}", f"x{v + 1}") for v, name in enumerate(names))
    return Strings(tuple(lines), () if numbered else tuple(map(checked_name, names)))


def _holds_bits(title: str, header: list[str]) -> bool:
    if title.lower() == "f" and "e" in map(str.lower, header):  # the variables are a, b, c, …
        return True
    return title.lower() not in _NOT_BITS


def _is_mostly_bits(string: str) -> bool:
    return 4 * (string.count("0") + string.count("1")) >= 3 * len(string) > 0


def _check_length(row: Line, string: str, lines: list[str]) -> None:
    limits.require(len(string), limits.VARIABLES, "variables")
    limits.require(len(lines) + 1, limits.POPULATION, "or more strings")
    if lines and len(string) != len(lines[0]):
        row.fail(
            f"this string has {len(string):,} bits, but the first has {len(lines[0]):,}. "
            "If a spreadsheet dropped leading zeros, give each bit a column of its own."
        )
