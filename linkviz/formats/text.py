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

from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

OPENING_LINES = 50  # by which a file is recognised: enough to get past any title
TITLE_LINES = 10  # that may stand above a table; a longer preamble is prose
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error, such as #DIV/0!
_COMPRESSIONS = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_BINARY_FILES = {
    b"\x93NUMPY": "a NumPy array (.npy). Save strings as text, with numpy.savetxt",
    b"PK\x03\x04": "a workbook or another zip archive. Save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\x89PNG": "a picture",
    b"%PDF-": "a PDF",
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_COMMA_DECIMAL = re.compile(r"[-+]?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


def read_start(path: Path, size: int) -> bytes:
    """Up to `size` bytes of a file, which may be compressed."""
    try:
        with path.open("rb") as file:
            start = file.peek(8)
            codecs = [codec for magic, codec in _COMPRESSIONS.items() if start.startswith(magic)]
            return bytes((codecs[0].open(file) if codecs else file).read(size))
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"The compressed data is cut short or damaged ({error}).") from error
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from error


def read_text(path: Path, most_bytes: int | None = None) -> str:
    """The text of a UTF-8 file, which may be compressed."""
    most_bytes = most_bytes or limits.FILE_BYTES
    data = read_start(path, most_bytes + 1)
    if len(data) > most_bytes:
        raise InputError(f"It is larger than the limit of {most_bytes:,} bytes.")
    for magic, appearance in _BINARY_FILES.items():
        if data.startswith(magic):
            raise InputError(f"It is not text. It looks like {appearance}.")
    if b"\0" in data:
        raise InputError("It is not UTF-8 text. Save it with the encoding UTF-8.")
    return data.decode("utf-8-sig", errors="replace")


def ending(path: Path) -> str:
    """The suffix in lower case, or the one before it in the name of a compressed file."""
    is_compressed = path.suffix.lower() in (".gz", ".bz2", ".xz")
    return (Path(path.stem) if is_compressed else path).suffix.lower()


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
        if is_comma_number(self.fields[index]):
            self.fail(
                f"“{self.fields[index][:30]}” has a comma. "
                "Write decimals with a point, and thousands without a mark."
            )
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
    return bool(_NUMBER.fullmatch(field[:40]))


def is_comma_number(field: str) -> bool:
    """Whether it is one number written with commas, as 3,5 or 1,000."""
    return "," in field and bool(_COMMA_DECIMAL.fullmatch(field) or _THOUSANDS.fullmatch(field))


def is_numeric(field: str) -> bool:
    """Whether it is meant as a number, even if `Line.real` would refuse it for a comma."""
    return is_number(field.lower()) or is_comma_number(field)


def is_whole(field: str) -> bool:
    return field.isdecimal() and len(field) < 19


def plain_whole(field: str) -> str:
    """1.0 or 1.000e+00, as pandas and NumPy save a whole number, as 1. Anything else as it is."""
    if field.isdecimal() or not is_number(field.lower()) or len(field) > 40:
        return field
    return str(int(value)) if (value := float(field)).is_integer() and abs(value) < 1e9 else field


def require_one_decimal_mark(text: str) -> None:
    """Beside decimal commas, a spreadsheet's 1.200 is not 1.2."""
    if not re.search(r";[-+]?\d+,\d+(?![^;\s])", text):
        return
    if cell := re.search(r";([-+]?[1-9]\d{0,2}(\.\d{3})+)(?![^;\s])", text):
        Line(len(text[: cell.end()].splitlines()), []).fail(
            f"“{cell[1]}” may be thousands, since other decimals have a comma. "
            "Write thousands without a mark."
        )


def with_decimal_point(cell: str) -> str:
    """A spreadsheet's 3,5 as 3.5. The likes of 1,250 stay, since they may be thousands."""
    is_decimal = _COMMA_DECIMAL.fullmatch(cell) and not _THOUSANDS.fullmatch(cell)
    return cell.replace(",", ".") if is_decimal else cell


def commas_are_within_numbers(fields: list[str]) -> bool:
    """For a line that was split at everything but its commas."""
    return len(fields) > 1 and all(is_comma_number(field) for field in fields if "," in field)


def data_lines(text: str, title_end: int = limits.FILE_LINES) -> Iterator[Line]:
    """The lines that hold data, in lower case, without comments or a title above them."""
    started = False
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        limits.require(number, limits.FILE_LINES, "or more lines")
        fields = _fields(_uncommented(line).lower().replace("−", "-"))
        if fields and not fields[0].startswith(("c", "```")) and fields != ["\x1a"]:
            started = started or number > title_end or _is_header(fields)
            if started:
                yield Line(number, fields)


def _uncommented(line: str) -> str:
    return COMMENT.split(line, maxsplit=1)[0] if "#" in line else line


def commented(text: str, name: str) -> Line | None:
    """The value that comments give for a name, as in `# name=value` or `# name value`."""
    statement = re.compile(rf'[ \t"]*#(?:\W{{0,9}}{name}\b|.{{0,80}}\b{name}(?=[:=]))[ :=]*', re.I)
    stated = None
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if "#" in line and (start := statement.match(line)):
            value = Line(number, _fields(line[start.end() :].lower().replace("−", "-")))
            if not value.fields:
                value.fail(f"the {name} is missing.")
            if stated and stated.fields != value.fields:
                value.fail(f"line {stated.number} gives another {name}.")
            stated = value
    return stated


def _fields(line: str) -> list[str]:
    """Commas, semicolons and quotes, which spreadsheets add, count as spaces between numbers."""
    if '"' in line:
        line = re.sub(r'"([^"]*)"', lambda quoted: f" {with_decimal_point(quoted[1])} ", line)
    fields = line.replace(";", " ").replace('"', " ").split(maxsplit=limits.TABLE_VALUES)
    if "," not in line:
        return fields
    is_spreadsheet_row = ";" in line or "\t" in line.strip()
    if is_spreadsheet_row and commas_are_within_numbers([*fields, ""]):
        return [with_decimal_point(field) for field in fields]
    if commas_are_within_numbers(fields):
        return fields
    return " ".join(fields).replace(",", " ").split(maxsplit=limits.TABLE_VALUES)


def _is_header(fields: list[str]) -> bool:
    return fields[0] in ("p", "h") or all(map(is_numeric, without_closing_letter(fields)[:3]))


def without_closing_letter(fields: list[str]) -> list[str]:
    """Some Gset files name the weight's symbol after their two counts, as in “800 19176 J”."""
    has_letter = len(fields) == 3 and len(fields[2]) == 1 and fields[2].isalpha()
    return fields[:2] if has_letter else fields


def require_count(found: int, promised: int, what: str) -> None:
    if found != promised:
        cut_short = " The file looks truncated." if found < promised else ""
        raise InputError(
            f"The header promises {promised:,} {what}, but there are {found:,}.{cut_short}"
        )
