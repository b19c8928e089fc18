"""What a problem format is made of."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice
from pathlib import Path

from linkviz.formats.optima import Strings
from linkviz.formats.table import is_mostly_numbers, is_numbered_header, table_rows
from linkviz.formats.text import (
    OPENING_LINES,
    Line,
    data_lines,
    is_whole,
    plain_whole,
    require_one_decimal_mark,
    without_closing_letter,
)
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_HEAD_CHARACTERS = 200_000  # every format is tried on these, so a large file stays quick


class Evidence(IntEnum):
    """How strongly a file's content points to a format."""

    NONE = 0
    TRACE = 1  # it would have the format's layout but for a fault
    LAYOUT = 2  # its lines have the format's shape
    COUNTS = 3  # and they agree with the counts that the file gives
    MARK = 4  # it has words that no other format has


def marked_if(condition: object) -> Evidence:
    return Evidence.MARK if condition else Evidence.NONE


@dataclass(frozen=True)
class Source:
    """A file on its way in, with the views of it by which formats are recognised."""

    text: str
    suffix: str = ""
    function: str = "trap"  # for formats that give blocks without one
    path: Path = Path()
    pick: int = 1  # which problem is wanted, of a file that holds several

    def lines(self) -> Iterator[Line]:
        return data_lines(self.text)

    @cached_property
    def opening(self) -> list[list[str]]:
        """The fields of the first few lines of data, with whole numbers written plainly."""
        return [list(map(plain_whole, line.fields)) for line in islice(self.lines(), OPENING_LINES)]

    @property
    def widths(self) -> list[int]:
        return [len(fields) for fields in self.opening]

    @cached_property
    def all_widths(self) -> list[int]:
        """Of every line of data. This takes a pass over the file."""
        return [len(line.fields) for line in self.lines()]

    def has_line(self, start: str) -> bool:
        """Whether a line of the head, comment or not, starts with that regular expression."""
        return bool(re.search(rf'^[ \t"]*+(?:{start})', self.head, re.IGNORECASE | re.MULTILINE))

    def starts_with(self, *fields: str) -> bool:
        return bool(self.opening) and tuple(self.opening[0][: len(fields)]) == fields

    def header(self, width: int) -> list[int]:
        """The first line of data if it is that many whole numbers, and otherwise nothing."""
        fields = without_closing_letter(self.opening[0]) if self.opening else []
        fits = len(fields) == width and all(map(is_whole, fields))
        return list(map(int, fields)) if fits else []

    @property
    def is_short(self) -> bool:
        """Whether `head` and `rows` hold the whole file."""
        return len(self.text) <= _HEAD_CHARACTERS

    @cached_property
    def head(self) -> str:
        """The first whole lines of the text, comments and all."""
        head = self.text[:_HEAD_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
        return head if self.is_short else head.rpartition("\n")[0] or head

    @cached_property
    def rows(self) -> list[Line]:
        """The head as a table, as far as it is one. The rest is for a reader to report."""
        rows: list[Line] = []
        with suppress(InputError):
            rows.extend(table_rows(self.head))
        return rows

    @cached_property
    def column_titles(self) -> list[str]:
        """The row above a table of numbers, if it has a cell for each column."""
        rows = [row.fields for row in self.rows[:OPENING_LINES]]
        are_data = [is_mostly_numbers(row) and not is_numbered_header(row) for row in rows]
        first = are_data.index(True) if any(are_data) else 0
        is_titled = first and all(len(row) == len(rows[first - 1]) for row in rows[first:])
        return rows[first - 1] if is_titled else []


@dataclass(frozen=True)
class Format:
    title: str
    appearance: str  # completes “It looks like …”
    evidence: Callable[[Source], Evidence]
    reader: Callable[[Source], Problem | Strings] | None = None  # None: recognised, and refused
    maximises: str = ""
    advice: str = ""  # what to do with a file that is refused
    count_problems: Callable[[Source], int] = lambda _: 1

    @property
    def refusal(self) -> str:
        return f"{self.appearance}, which linkviz does not read as a problem. {self.advice}".strip()

    def read(self, source: Source) -> Problem | Strings:
        if not self.reader:
            raise InputError(f"That would be {self.refusal}")
        require_one_decimal_mark(source.text)
        return self.reader(source)


def next_line(lines: Iterator[Line], wanted: str) -> Line:
    for line in lines:
        return line
    raise InputError(f"The file ends before {wanted}. It looks truncated.")


def promised_lines(lines: Iterator[Line], count: int, what: str, header: Line) -> Iterator[Line]:
    """The next `count` lines, which `header` promises."""
    found, last = 0, header
    for last in islice(lines, min(count, limits.FILE_LINES)):
        found += 1
        yield last
    if found < count:
        raise InputError(
            f"Line {header.number} promises {count:,} {what}, but there are {found:,}"
            f"{f', up to line {last.number}' if found else ''}. The file looks truncated."
        )
