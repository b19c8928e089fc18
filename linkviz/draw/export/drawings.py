"""Many pictures as SVG for a web page, with each piece that they share stored once."""

import re
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QFont, QFontMetricsF

from linkviz.draw.export.files import png_bytes, svg_bytes
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.primitives.theme import Theme

_LARGEST_SVG = 1_500_000  # bytes from Qt; a browser shows anything more intricate faster as pixels
_SHARPNESS = 2  # such pixels to one of the figure's
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_REFERENCE = re.compile(r"url\(#([^)]*)\)")
_FONT = "font-family", "font-size", "font-weight", "font-style"  # each text repeats its group's
_INHERITED = {
    ("fill-opacity", "1"),
    ("stroke-opacity", "1"),
    ("stroke-dashoffset", "0"),
    ("vector-effect", "none"),
    ("transform", "matrix(1,0,0,1,0,0)"),
}


class Drawing(NamedTuple):
    width: float
    height: float
    pieces: tuple[int, ...]


class Drawings:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.pieces: dict[str, int] = {}  # each with its number, and so too the drawings
        self.drawings: dict[Drawing, int] = {}
        self.size = 0  # about the bytes that they take once they are compressed
        self._seen: dict[int, int] = {}  # by the hash of what Qt wrote

    def add(self, figure: Figure, size: QSizeF) -> int:
        svg = svg_bytes(figure, size, self.theme)
        if (key := hash(svg)) not in self._seen:
            is_light = len(svg) <= _LARGEST_SVG
            pieces = list(_pieces_of(svg)) if is_light else [self._as_pixels(figure, size)]
            self._seen[key] = self._keep(pieces, size)
        return self._seen[key]

    def _keep(self, pieces: Sequence[str], size: QSizeF) -> int:
        fresh = "".join(piece for piece in pieces if piece not in self.pieces)
        numbers = tuple(self.pieces.setdefault(piece, len(self.pieces)) for piece in pieces)
        self.size += len(zlib.compress(f"{fresh}{numbers}".encode(), 1))
        drawing = Drawing(size.width(), size.height(), numbers)
        return self.drawings.setdefault(drawing, len(self.drawings))

    def _as_pixels(self, figure: Figure, size: QSizeF) -> str:
        png = png_bytes(figure, (size * _SHARPNESS).toSize().toTuple(), self.theme, size)
        place = f'width="{size.width():g}" height="{size.height():g}"'
        return f'<image {place} href="data:image/png;base64,{b64encode(png).decode()}"/>'


def _pieces_of(svg: bytes) -> Iterator[str]:
    """Qt opens a group at every change of pen. Each that holds something is a piece."""
    root = fromstring(_NOT_IN_XML.sub(b"", svg))
    # Clips and gradients are named after what they hold, so that a name means one thing in a page.
    names: dict[str, str] = {}
    for definition in [element for element in root.iter() if "id" in element.attrib]:
        old = definition.attrib.pop("id")
        names[old] = f"d{zlib.crc32(_markup(definition, names).encode()):x}"
        definition.set("id", names[old])
        yield f"<defs>{_markup(definition, names)}</defs>"
    for group in root.iterfind("{*}g"):
        yield from _flattened(group, names)


def _flattened(group: Element, names: dict[str, str]) -> Iterator[str]:
    if group.find("{*}g") is None:
        yield _markup(group, names)
        return
    yield f"<g{_attributes(group, names)}>"
    for child in group:
        if len(child) or not child.tag.endswith("}g"):
            yield from _flattened(child, names)
    yield "</g>"


def _markup(element: Element, names: dict[str, str]) -> str:
    tag = _local(element.tag)
    if tag == "defs":
        return ""
    inside = "".join(_markup(child, names) for child in element)
    if tag == "text":
        inside = escape(element.text or "", quote=False)
        family, size, weight, style = (element.get(name, "") for name in _FONT)
        # The reader may lack the font, and another must then take the same room.
        length = _text_length(element.text or "", family, float(size), int(weight), style)
        element.set("textLength", f"{length:.4g}")
        element.set("lengthAdjust", "spacingAndGlyphs")
        element.set("font-family", f"{family},{_stand_in(family)}")
    return f"<{tag}{_attributes(element, names)}>{inside}</{tag}>"


def _attributes(element: Element, names: dict[str, str]) -> str:
    is_group = element.tag.endswith("}g")
    text = "".join(
        f' {_local(name)}="{escape(value)}"'
        for name, value in element.items()
        if not is_group or not (name in _FONT or (name, value) in _INHERITED)
    )
    return _REFERENCE.sub(lambda found: f"url(#{names.get(found[1], '')})", text)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


@lru_cache(maxsize=4096)
def _text_length(text: str, family: str, size: float, weight: int, style: str) -> float:
    font = QFont(family, weight=weight, italic=style == "italic")
    font.setPixelSize(100)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return QFontMetricsF(font).horizontalAdvance(text) * size / 100


def _stand_in(family: str) -> str:
    return "monospace" if "mono" in family.lower() else "DejaVu Sans,Verdana,sans-serif"
