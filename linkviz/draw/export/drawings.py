"""Many pictures as SVG for a web page, with each piece that they share stored once."""

import re
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetricsF

from linkviz.draw.export.files import clear_svg, ink_of, png_bytes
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


class Layer(NamedTuple):
    """A figure that is cropped to its place, since Qt's SVG loses one clip within another."""

    figure: Figure
    place: QRectF


class Drawing(NamedTuple):
    width: float
    height: float
    pieces: tuple[int, ...]


class Drawings:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.pieces: dict[str, int] = {}  # each with its number, and so too the drawings
        self.drawings: dict[Drawing, int] = {}
        self.inks: dict[int, tuple[float, ...]] = {}  # of some drawings: left, top, right, bottom
        self.size = 0  # about the bytes that they take once they are compressed
        self._layers: dict[int, list[int]] = {}  # their pieces, by the hash of what Qt wrote

    def add(self, layers: Sequence[Layer], size: QSizeF) -> int:
        pieces = tuple(piece for layer in layers for piece in self._layer(*layer))
        drawing = Drawing(size.width(), size.height(), pieces)
        if drawing not in self.drawings:
            self.size += _compressed_size(str(pieces))
        return self.drawings.setdefault(drawing, len(self.drawings))

    def measure(self, number: int, figure: Figure, size: QSizeF) -> None:
        """So that a narrow screen can do without the drawing's margins."""
        if number not in self.inks and (ink := ink_of(figure, size, self.theme)).isValid():
            self.inks[number] = ink.left(), ink.top(), ink.right(), ink.bottom()

    def as_file(self, number: int, width: int, height: int) -> str:
        drawing, pieces = list(self.drawings)[number], list(self.pieces)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {drawing.width:g} {drawing.height:g}">'
            f'<rect width="100%" height="100%" fill="{self.theme.paper}"/>'
            f"{''.join(pieces[piece] for piece in drawing.pieces)}</svg>"
        )

    def _layer(self, figure: Figure, place: QRectF) -> list[int]:
        svg = clear_svg(figure, place.size(), self.theme)
        if (key := hash((svg, place.getRect()))) not in self._layers:
            extent = f'width="{place.width():g}" height="{place.height():g}"'
            if len(svg) <= _LARGEST_SVG:
                inside = list(_pieces_of(svg))
            else:
                pixels = (place.size() * _SHARPNESS).toSize().toTuple()
                png = b64encode(png_bytes(figure, pixels, self.theme, place.size())).decode()
                inside = [f'<image {extent} href="data:image/png;base64,{png}"/>']
            pieces = [f'<svg x="{place.x():g}" y="{place.y():g}" {extent}>', *inside, "</svg>"]
            self.size += _compressed_size("".join(p for p in pieces if p not in self.pieces))
            self._layers[key] = [self.pieces.setdefault(p, len(self.pieces)) for p in pieces]
        return self._layers[key]


def _compressed_size(text: str) -> int:
    return len(zlib.compress(text.encode(), 1))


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
    return name.replace("{http://www.w3.org/XML/1998/namespace}", "xml:").rpartition("}")[2]


@lru_cache(maxsize=4096)
def _text_length(text: str, family: str, size: float, weight: int, style: str) -> float:
    font = QFont(family, weight=weight, italic=style == "italic")
    font.setPixelSize(100)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return QFontMetricsF(font).horizontalAdvance(text) * size / 100


def _stand_in(family: str) -> str:
    return "monospace" if "mono" in family.lower() else "DejaVu Sans,Verdana,sans-serif"
