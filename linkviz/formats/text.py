"""Getting at the text of a file, and at the fields of its lines."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from math import isfinite
from pathlib import Path
from typing import NamedTuple, NoReturn

from linkviz import limits
from linkviz.errors import InputError

_COMPRESSIONS = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_SEPARATORS = str.maketrans(',;"−', "   -")


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, which may be compressed."""
    try:
        with path.open("rb") as file:
            start = file.peek(8)
            codecs = [codec for magic, codec in _COMPRESSIONS.items() if start.startswith(magic)]
            data = (codecs[0].open(file) if codecs else file).read(limits.FILE_BYTES + 1)
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"The compressed data is cut short or damaged ({error}).") from error
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from error
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"It is larger than the limit of {limits.FILE_BYTES:,} bytes.")
    if b"\0" in data:
        raise InputError("It is not UTF-8 text. Save it with the encoding UTF-8.")
    return data.decode("utf-8-sig", errors="replace")


def checked_name(name: str) -> str:
    if "\ufffd" in name:
        raise InputError(f"The name “{name}” is not UTF-8. Save the file with the encoding UTF-8.")
    return name


class Line(NamedTuple):
    """The fields of a line. Its methods raise errors that name the place."""

    number: int
    fields: list[str]

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"Line {self.number}: {message}")

    def expect(self, count: int, layout: str) -> "Line":
        if len(self.fields) != count:
            hint = " Decimals need a point, not a comma." if len(self.fields) == count + 1 else ""
            self.fail(f"expected “{layout}”, but found “{' '.join(self.fields)[:60]}”.{hint}")
        return self

    def real(self, index: int) -> float:
        try:
            value = float(self.fields[index])
        except ValueError:
            value = float("nan")
        if not (isfinite(value) and abs(value) <= limits.MAGNITUDE):
            self.fail(f"“{self.fields[index][:30]}” is not a number.")
        return value

    def whole(self, index: int, least: int = 0) -> int:
        value = self.real(index)
        if not value.is_integer() or value < least:
            self.fail(f"“{self.fields[index][:30]}” is not a whole number of at least {least}.")
        return int(value)

    def variable(self, index: int, variables: int, first: int) -> int:
        """A variable's number, counted from `first` in the file and from 0 in the result."""
        number = self.whole(index, first)
        if number - first >= variables:
            self.fail(f"variable {number} is not among {first} to {variables - 1 + first}.")
        return number - first

    def size(self, index: int, limit: int, what: str) -> int:
        limits.require(value := self.whole(index), limit, what)
        return value


def is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", field[:40]))


def data_lines(text: str) -> Iterator[Line]:
    """The lines that hold data, in lower case, without comments or a title above them.

    Commas, semicolons and quotes, which spreadsheets add, count as spaces.
    """
    started = False
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        limits.require(number, limits.FILE_LINES, "or more lines")
        fields = (
            line.lower()
            .translate(_SEPARATORS)
            .partition("#")[0]
            .split(maxsplit=limits.TABLE_VALUES)
        )
        if fields and not fields[0].startswith("c") and fields != ["\x1a"]:
            started = started or all(map(is_number, fields[:3])) or fields[0] in ("p", "h")
            if started:
                yield Line(number, fields)


def require_count(found: int, promised: int, what: str) -> None:
    if found != promised:
        cut_short = " The file looks truncated." if found < promised else ""
        raise InputError(
            f"The header promises {promised:,} {what}, but there are {found:,}.{cut_short}"
        )
