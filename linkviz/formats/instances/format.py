"""What a problem format is made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from linkviz.errors import InputError
from linkviz.formats.text import Line, data_lines
from linkviz.problem.model import Problem


@dataclass(frozen=True)
class Source:
    """A file on its way in."""

    text: str
    suffix: str = ""
    function: str = "trap"  # for formats that give blocks without one

    def lines(self) -> Iterator[Line]:
        return data_lines(self.text)

    @cached_property
    def opening(self) -> list[list[str]]:
        """The fields of the first few lines, by which formats are recognised."""
        return [line.fields for line in islice(self.lines(), 50)]

    @property
    def widths(self) -> list[int]:
        return [len(fields) for fields in self.opening]


@dataclass(frozen=True)
class Format:
    title: str
    maximises: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Problem]


def next_line(lines: Iterator[Line], wanted: str) -> Line:
    for line in lines:
        return line
    raise InputError(f"The file ends before {wanted}. It looks truncated.")
