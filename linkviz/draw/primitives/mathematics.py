"""TeX's mathematics as outlines, set by ziamath, which is slow to import."""

import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgRenderer

_EM = 100  # the size at which a formula is set, once for every size at which it is shown
_LONGEST = 600  # characters
_DEEPEST = 6  # fractions, roots, tables and tall brackets in one another; each doubles the time


class Formula(NamedTuple):
    svg: str
    box: QRectF  # in ems, from the start of the baseline

    def paint(self, painter: QPainter, start: QPointF, em: float, colour: QColor | str) -> None:
        place = QRectF(start + QPointF(0, self.box.top() * em), self.box.size() * em)
        _renderer(self.in_colour(colour)).render(painter, place)

    def in_colour(self, colour: QColor | str) -> str:
        return self.svg.replace('"black"', f'"{QColor(colour).name()}"')


@lru_cache(maxsize=512)
def typeset(tex: str, is_displayed: bool = False) -> Formula | None:
    """None if it is faulty, or so large that it would stall the window."""
    bare = re.sub(r"\\.", "", tex)
    if len(tex) > _LONGEST or bare.count("{") != bare.count("}"):
        return None
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2 = False  # Qt reads no symbols
    try:
        mathml = tex2mml(tex, inline=not is_displayed)
        has_unknown_command = re.search(r"\\[A-Za-z]", mathml)  # which it would spell out
        if has_unknown_command or _depth(fromstring(mathml)) > _DEEPEST:
            return None
        svg = Math(mathml, size=_EM).svg()
    except Exception:  # its errors have no common class
        return None
    box = _renderer(svg).viewBoxF()
    return None if box.isEmpty() else Formula(svg, QRectF(box.topLeft() / _EM, box.size() / _EM))


def _depth(element: Element) -> int:
    is_level = element.tag.endswith(("mfrac", "msqrt", "mroot", "mtable")) or any(
        child.get("fence") for child in element
    )
    return is_level + max(map(_depth, element), default=0)


@lru_cache(maxsize=512)
def _renderer(svg: str) -> QSvgRenderer:
    # Qt strokes each glyph in SVG and PDF files, even when told not to, so it is made invisible.
    svg = svg.replace("<svg ", '<svg stroke="black" stroke-width="0.01" ', 1)
    return QSvgRenderer(svg.encode())
