"""Lists, tuples and arrays as Python, NumPy and their like print them."""

import re
from collections.abc import Iterator

from linkviz.formats.table import is_mostly_numbers
from linkviz.formats.text import Line, plain_whole
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

ELISIONS = ("...", "..", "…")
ELIDED = (
    "“...” stands for bits that were left out in printing. Print them all, with "
    "numpy.set_printoptions(threshold=sys.maxsize), or save them with numpy.savetxt or to_csv."
)

_WORDS = {"false": "0", "true": "1"}
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:(True|False)_|\w+\(([^()\[\]]*)\))")
# The innermost lists, but not the index in x[10], and the innermost tuples.
_LIST = re.compile(r"(?<!\w)\[([^\[\]()]*)\]")
_TUPLE = re.compile(r"(?<![\w=])\(([^\[\]()]*)\)")
_BARE_STRING = r"(?<=\n) *[01](?:(?:[ ,]+[01]){2,}|[01]{4,}) *(?=\n|$)"
_ELISION = re.compile(r"[\[\],\s](\.\.\.|…)[\],\s]")
_ITEM = re.compile(r'[^\s,;"]+')
_INNERMOST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_QUOTED_OR_ITEM = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")


def as_bits(cell: str) -> str:
    """A cell in 0 and 1, if it is another way of writing them, such as 1.0 or True."""
    if (whole := plain_whole(cell)) in ("0", "1"):
        return whole
    return _WORDS.get(cell.lower(), cell.replace(" ", "").strip("'"))


def unwrapped(text: str) -> str:
    """The text with each innermost list on one line, and all else on the line where it was."""
    return _LIST.sub(lambda m: re.sub(r"[\r\n]", " ", m[0]) + "\n" * m[0].count("\n"), text)


def printed_rows(text: str) -> Iterator[Line] | None:
    """A row for each innermost list or tuple, or None if the text prints no strings that way.

    What stands outside the brackets, such as a generation or a fitness, is passed over.
    """
    if "[" not in text and "(" not in text:
        return None
    text = plain(text)
    for brackets, pattern in ("[]", _LIST), ("()", _TUPLE):
        for group in pattern.finditer(text):
            if _is_data(_ITEM.findall(group[1][:1000])):
                _require_complete(text, group.start(), *brackets)
                return _rows(text, pattern, group.start())
    return None


def innermost_rows(text: str) -> Iterator[Line]:
    """A row for each innermost list, tuple or set, whatever it holds."""
    text = plain(text)
    if elision := _ELISION.search(text):
        Line(text.count("\n", 0, elision.start(1)) + 1, []).fail(ELIDED.replace("bits", "values"))
    for opening, closing in "[]", "()", "{}":
        if text.count(opening) != text.count(closing):
            raise InputError(f"“{opening}” and “{closing}” do not pair up. It looks truncated.")
    number, counted = 1, 0
    for group in _INNERMOST.finditer(text):
        number, counted = number + text.count("\n", counted, group.start()), group.start()
        for offset, row in enumerate(group[1].split(";")):  # MATLAB's [0 1; 1 0]
            if items := _QUOTED_OR_ITEM.findall(row):
                yield Line(number + offset * (";\n" in group[1]), [i.strip("'\"") for i in items])


def plain(text: str) -> str:
    """The text without comments, and with np.int64(3) as 3."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _NUMPY_SCALAR.sub(lambda scalar: scalar[1] or scalar[2], text)
    return re.sub(r"(?m)^[ \t]*#.*", "", text)


def _is_data(items: list[str]) -> bool:
    bits = list(map(as_bits, items))
    return is_mostly_numbers(bits) and (len(items) > 1 or items[0].startswith("'"))


def _require_complete(text: str, start: int, opening: str, closing: str) -> None:
    if elision := _ELISION.search(text, start):
        Line(text.count("\n", 0, elision.start(1)) + 1, []).fail(ELIDED)
    if text.count(opening) > text.count(closing):
        raise InputError(f"A “{opening}” is never closed. The text looks truncated.")
    if text.count(opening) < text.count(closing) and closing in text[:start]:
        raise InputError(f"The first string lacks its “{opening}”. The text looks truncated.")


def _rows(text: str, pattern: re.Pattern[str], start: int) -> Iterator[Line]:
    number, counted = 1, 0
    for group in re.compile(f"{pattern.pattern}|{_BARE_STRING}").finditer(text, start):
        number, counted = number + text.count("\n", counted, group.start()), group.start()
        limits.require(number, limits.FILE_LINES, "or more lines")
        if group[1] is None:
            Line(number, []).fail("this string has no brackets, but those above it do.")
        items = _ITEM.findall(group[1].replace('"', "'"))
        if all(item.startswith("'") and len(item) > 3 for item in items):  # ['0110', '1001']
            yield from (Line(number, [item]) for item in items)
        elif ";" in group[1] and len(items) > group[1].count(";") + 1:  # MATLAB's [0 1; 1 0]
            yield from (Line(number, _ITEM.findall(row)) for row in group[1].split(";"))
        else:
            yield Line(number, items)
