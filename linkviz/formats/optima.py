"""Strings from a file or the clipboard: one a line, printed arrays, or a CSV with a cell a bit."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice
from typing import NamedTuple

from linkviz.formats.printed_arrays import ELIDED, ELISIONS, as_bits, printed_rows
from linkviz.formats.table import is_mostly_numbers, table_rows
from linkviz.formats.text import OPENING_LINES, Line, checked_name, is_whole, with_decimal_point
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_NEVER_BITS = re.compile(r"|fitness|value|score|objective|id|index|unnamed: \d+")
# A variable may have such a name too, so these go by what their column holds.
_SELDOM_BITS = re.compile(
    r".*(fitness|score|objective).*|fit|f\(x\)|cost|energy|rank|time|seed|run|trial"
    r"|gen(eration)?|iter(ation)?|eval(uation)?s?"
)
_NUMBERED_TITLE = re.compile(r"[sx]?_?(\d{1,9})", re.IGNORECASE)


class Strings(NamedTuple):
    lines: tuple[str, ...]  # of 0 and 1
    names: tuple[str, ...]  # from a header, or empty


class String(NamedTuple):
    row: Line
    bits: str
    titles: Sequence[str] = ()  # of the columns that it came from


def parse_strings(text: str) -> Strings:
    strings = strings_in(text)
    if not (first := next(strings, None)):
        raise InputError("There are no strings of 0 and 1.")
    lines = (first.bits, *(string.bits for string in strings))
    is_named = len(first.titles) == len(first.bits) and not _are_numbered(first.titles)
    return Strings(lines, tuple(map(checked_name, first.titles)) if is_named else ())


def strings_in(text: str) -> Iterator[String]:
    """The strings one by one, checked to be of one length."""
    printed = printed_rows(text)
    if printed:
        yield from _of_one_length(_printed(printed))
    else:
        yield from tabled_strings(table_rows(text))


def tabled_strings(rows: Iterator[Line]) -> Iterator[String]:
    hint = " If a spreadsheet dropped leading zeros, give each bit a column of its own."
    return _of_one_length(_tabled(rows), hint)


def _of_one_length(strings: Iterator[String], hint: str = "") -> Iterator[String]:
    length = 0
    for count, string in enumerate(strings, start=1):
        length = length or len(string.bits)
        limits.require(length, limits.VARIABLES, "variables")
        limits.require(count, limits.POPULATION, "or more strings")
        if len(string.bits) != length:
            string.row.fail(
                f"this string has {len(string.bits):,} bits, but the first has {length:,}.{hint}"
            )
        yield string


def _printed(rows: Iterator[Line]) -> Iterator[String]:
    for row in rows:
        yield String(row, _checked_bits(row, row.fields))


def _tabled(rows: Iterator[Line]) -> Iterator[String]:
    """Rows above the first string are a title, and the last of them may name the columns."""
    header = Line(0, [])
    for row in rows:
        if _is_string(row.fields, header.fields):
            break
        if len(set(row.fields)) > 1 or not header.fields:  # a rule or units name nothing
            header = row
    else:
        return
    opening = [row, *islice(rows, OPENING_LINES)]
    titles = _with_index_title(header.fields, opening)
    wanted = _bit_columns(titles, opening)
    bit_titles = list(compress(titles, wanted))
    # Empty cells at the end of a row, such as a missing fitness, are not among its fields.
    least = max(compress(range(1, len(titles) + 1), wanted), default=0)
    is_header = any(len(row.fields) == len(titles) for row in opening) or _are_numbered(bit_titles)
    for row in chain(opening, rows):
        fits = is_header and least <= len(row.fields) <= len(titles)
        cells = list(compress(row.fields, wanted)) if fits else row.fields
        if fits and "" in cells:
            row.fail(f"the cell under “{bit_titles[cells.index('')][:30]}” is empty.")
        bits = _checked_bits(row, cells, " Name any other column in a header, as “fitness”.")
        if len(cells) > 1 and len(bit_titles) > 4 and abs(len(bit_titles) - len(bits)) == 1:
            row.fail(
                f"this string has {len(bits)} bits, but line {header.number} names "
                f"{len(bit_titles)}."
            )
        yield String(row, bits, bit_titles)


def _bits(cells: Sequence[str]) -> str:
    string = "".join(cells)
    if string.strip("01"):
        return "".join(as_bits(with_decimal_point(cell)) for cell in cells)
    return string


def _checked_bits(row: Line, cells: list[str], advice: str = "") -> str:
    bits = _bits(cells)
    if not bits or bits.strip("01"):
        if any(cell.endswith(ELISIONS) for cell in cells):
            row.fail(ELIDED)
        wrong = next((cell for cell in cells if _bits([cell]).strip("01")), "")
        row.fail(f"“{wrong[:30]}” is not 0 or 1.{advice}")
    return bits


def _is_string(cells: list[str], titles: list[str]) -> bool:
    """Whether a row is a string, even a faulty one, and not a title or a header."""
    candidates = list(compress(cells, _by_title(cells)))
    bits = _bits(cells)
    if _are_numbered(candidates) and (bits.strip("01") or not cells[0]):
        return False
    if len(cells) == len(titles):
        cells = list(compress(cells, _by_title(titles)))
        bits = _bits(cells)
    numbered = [cell for cell in cells if _NUMBERED_TITLE.fullmatch(cell)]
    if len(numbered) > 2 and _are_numbered(numbered):
        return False
    mostly_bits = 4 * (bits.count("0") + bits.count("1")) >= 3 * len(bits) > 0
    return mostly_bits or is_mostly_numbers(cells)


def _by_title(titles: list[str]) -> list[bool]:
    """By column, whether its title allows it to hold bits."""
    lower = [title.lower() for title in titles]
    # After a to e, f is one more variable.
    return [not (_NEVER_BITS.fullmatch(t) or (t == "f" and "e" not in lower)) for t in lower]


def _bit_columns(titles: list[str], rows: list[Line]) -> list[bool]:
    numbered = [title for title in titles if _NUMBERED_TITLE.fullmatch(title)]
    has_numbered_bits = len(numbered) > 1 and _are_numbered(numbered)
    wanted = _by_title(titles)
    for column, title in enumerate(titles):
        if wanted[column] and not _NUMBERED_TITLE.fullmatch(title):
            cells = [row.fields[column] for row in rows if len(row.fields) == len(titles)]
            others = sum(bool(_bits([cell]).strip("01")) for cell in cells)
            if _SELDOM_BITS.fullmatch(title.lower()):
                wanted[column] = not (others or has_numbered_bits)
            elif has_numbered_bits:
                wanted[column] = 2 * others <= len(cells)
    return wanted


def _with_index_title(titles: list[str], rows: list[Line]) -> list[str]:
    """A printed DataFrame, or R's write.table, has an index and no cell above it."""
    if not titles or any(len(row.fields) != len(titles) + 1 for row in rows):
        return titles
    index = {row.fields[0] for row in rows}
    is_index = len(index) == len(rows) and all(map(is_whole, index))
    is_header = len(rows) > 2 or _are_numbered(list(compress(titles, _by_title(titles))))
    return ["", *titles] if is_index and is_header else titles


def _are_numbered(titles: Sequence[str]) -> bool:
    numbers = [_NUMBERED_TITLE.fullmatch(title) for title in titles]
    written = [number[1] if number else "" for number in numbers]
    return bool(titles) and any(
        written == [str(first + at) for at in range(len(titles))] for first in (0, 1)
    )
