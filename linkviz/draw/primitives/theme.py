"""Every colour, pen and font, in light and dark."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen

# Okabe and Ito's colours. Vermilion is kept for what is wrong.
ORANGE, SKY, GREEN, YELLOW = "#E69F00", "#56B4E9", "#009E73", "#F0E442"
BLUE, VERMILION, PURPLE = "#0072B2", "#D55E00", "#CC79A7"
_CLASSES = (SKY, ORANGE, GREEN, YELLOW, PURPLE, BLUE, "#999999")
# The first four take turns. The rest, from Paul Tol's colours, are for blocks that touch them all.
_BLOCKS = (ORANGE, GREEN, PURPLE, SKY, "#7B61C9", "#999933", "#A9714B", "#7F8C9A")
NEUTRAL, RIGHT_TINT, WRONG_TINT = -1, -2, -3  # in place of a block colour's number
_GOLDEN_ANGLE = 137.5  # degrees of hue, at which further colours stay farthest apart

# Without colour, classes differ in their level of grey, and blocks in their dashes too.
_GREY_CLASSES = (200, 70, 140, 232, 20, 105, 170)
_GREY_BLOCKS = (30, 95, 60)
_BLOCK_DASHES = (
    (4, 3),
    (0.1, 2.6),
    (7, 3, 0.1, 3),
    (1.6, 2.8),
    (12, 3),
    (6, 2.8, 0.1, 2.8, 0.1, 2.8),
    (9, 3, 2.5, 3),
    (0.1, 2.4, 0.1, 6),
)
_GREY_ROLES = {
    "ink": 30,
    "muted": 60,
    "line": 115,
    "ghost": 90,
    "accent": 0,
    "wrong": 135,
    "odd": 60,
    "right": 50,
    "halo": 130,
    "done": 220,
    "rule": 215,
    "panel": 245,
    "paper": 255,
}

COLOUR_MAPS = {"Viridis": "viridis", "Cividis": "cividis", "Magma": "magma", "Grey": "CET-L1"}

# These lie on a heatmap, whose colours are the same in both themes.
FOUND_OUTLINE, TRUE_OUTLINE = "#FFFFFF", "#FF7A33"

MARKER, BLANK = "#F0213C", "#000000"  # on stage: the pen and the pointer, and a blank screen
VEIL = 0.82  # the opacity of the paper over what is outside a spotlight

SMALL, BODY, LARGE = 12, 14, 17  # type sizes, in pixels


class LinkLook(NamedTuple):
    legend: str
    colour: str  # a field of the theme
    width: float
    dashes: tuple[float, ...] = ()  # in pixels
    mark: str = ""  # at the middle

    @property
    def word(self) -> str:
        """What follows a number of such links."""
        return self.legend.removesuffix(" link").removesuffix(" pair")


LINK_LOOKS = {
    "guess": LinkLook("guess", "odd", 8.0),
    "right guess": LinkLook("right guess", "right", 8.0),
    "wrong guess": LinkLook("wrong guess", "odd", 8.0, (0.1, 13)),
    "true": LinkLook("true link", "line", 1.8),
    "expected": LinkLook("expected link", "line", 1.8),
    "sign": LinkLook("sign link", "accent", 2.6),
    "assumed sign": LinkLook("assumed sign link", "accent", 1.8, (7, 6)),
    "cancelled": LinkLook("cancelled pair", "odd", 1.8, (2, 4), "ring"),
    "missed": LinkLook("missed", "ghost", 2.2, (0.1, 5.5)),
    "known": LinkLook("known", "line", 1.8, (7, 6)),
    "found": LinkLook("found", "muted", 2.2),
    "spurious": LinkLook("spurious", "wrong", 1.8, (), "cross"),
    "unexpected": LinkLook("unexpected", "wrong", 1.8, (), "cross"),
    "unconfirmed": LinkLook("unconfirmed", "wrong", 1.8, (7, 6), "ring"),
    "new": LinkLook("new", "accent", 4.0),
    "now found": LinkLook("now found", "right", 4.0),
    "no longer spurious": LinkLook("no longer spurious", "right", 1.8, (2, 5), "ring"),
    "now spurious": LinkLook("now spurious", "wrong", 4.0, (), "cross"),
    "now missed": LinkLook("now missed", "wrong", 4.0, (0.1, 8)),
    "added": LinkLook("added", "accent", 4.0),
    "dropped": LinkLook("dropped", "ghost", 2.2, (2, 5), "ring"),
    "sometimes": LinkLook("wrong in some runs", "wrong", 1.0, (3, 4)),
    "often": LinkLook("in over 10%", "wrong", 1.5),
    "mostly": LinkLook("in over half", "wrong", 4.5),
}


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    paper: str  # behind figures
    panel: str  # behind controls
    rule: str  # borders
    ink: str
    muted: str
    line: str
    ghost: str
    accent: str
    wrong: str
    odd: str
    right: str
    halo: str  # the perturbed variable
    done: str
    scale: float = 1.0  # of all type and lines on screen
    is_for_projector: bool = False
    # Of an export:
    is_for_print: bool = False  # its type keeps near SMALL, whatever the room
    is_grey: bool = False
    with_legend: bool = True
    with_labels: bool = True  # of blocks
    takes_legend: Callable[[Any], None] | None = None  # a page, which places the keys itself
    takes_omission: Callable[[str], None] | None = None  # a page, which warns of what had no room

    def in_greyscale(self) -> Theme:
        """The greys are chosen, since the colours are all about as bright as one another."""
        greys: dict[str, Any] = {role: self._grey(at).name() for role, at in _GREY_ROLES.items()}
        return replace(self, is_grey=True, **greys)

    def _grey(self, level: int) -> QColor:
        return QColor(*[255 - level if self.is_dark else level] * 3)

    def for_projector(self, scale: float) -> Theme:
        ink, line = ("#FFFFFF", "#C5CBD3") if self.is_dark else ("#000000", "#444B54")
        return replace(
            self,
            scale=scale,
            is_for_projector=True,
            ink=ink,
            muted=line,
            line=line,
            panel=self.paper,
        )

    def class_colour(self, number: int) -> QColor:
        if self.is_grey:
            return self._grey(_GREY_CLASSES[number % len(_GREY_CLASSES)])
        return QColor(_CLASSES[number % len(_CLASSES)])

    def series_colour(self, number: int) -> QColor:
        colours = (self.accent, ORANGE, GREEN, PURPLE, self.wrong, self.ink)
        if self.is_grey:
            colours = (self.ink, self.line, self.muted) * 2
        return QColor(colours[number % len(colours)])

    def block_colour(self, number: int) -> QColor:
        """No two numbers have the same, except in greyscale."""
        if number < 0:
            return QColor(
                {NEUTRAL: self.line, RIGHT_TINT: self.right, WRONG_TINT: self.wrong}[number]
            )
        if self.is_grey:
            return self._grey(_GREY_BLOCKS[number % len(_GREY_BLOCKS)])
        if number < len(_BLOCKS):
            return QColor(_BLOCKS[number])
        return QColor.fromHsvF(number * _GOLDEN_ANGLE % 360 / 360, 0.6, 0.75).toRgb()

    def block_dashes(self, number: int) -> list[float]:
        return list(_BLOCK_DASHES[number % len(_BLOCK_DASHES)]) if self.is_grey else [6.0, 5.0]

    def readable(self, colour: QColor) -> QColor:
        """A block's colour, fit for text on paper."""
        return colour.lighter(125) if self.is_dark else colour.darker(150)

    def link_pen(self, style: str, thickness: float = 1.0) -> QPen:
        look = LINK_LOOKS[style]
        dashes = [length * max(thickness, 0.6) for length in look.dashes]
        return pen(getattr(self, look.colour), max(look.width * thickness, 1), dashes)


LIGHT = Theme(
    is_dark=False,
    paper="#FFFFFF",
    panel="#F4F5F7",
    rule="#D5D9DF",
    ink="#1B1F24",
    muted="#59626D",
    line="#737C87",
    ghost="#B8679A",
    accent=BLUE,
    wrong=VERMILION,
    odd="#A8497F",
    right="#007A59",
    halo=ORANGE,
    done="#CFE3F1",
)
DARK = Theme(
    is_dark=True,
    paper="#15181C",
    panel="#20242A",
    rule="#3A414A",
    ink="#E9ECF0",
    muted="#A3ACB7",
    line="#8C96A2",
    ghost=PURPLE,
    accent=SKY,
    wrong="#F47B33",
    odd=PURPLE,
    right="#3CCB9F",
    halo=YELLOW,
    done="#27465E",
)


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(min(max(opacity, 0), 1) * result.alphaF())
    return result


def mixed(colour: QColor | str, background: QColor | str, share: float) -> QColor:
    """An opaque colour that looks like a faded one."""
    parts = zip(rgb(colour), rgb(background), strict=True)
    return QColor(*(round(share * front + (1 - share) * back) for front, back in parts))


def rgb(colour: QColor | str) -> tuple[int, int, int]:
    parsed = QColor(colour)
    return parsed.red(), parsed.green(), parsed.blue()


def grey(colour: QColor | str) -> QColor:
    """Of the same brightness and opacity."""
    level = round(255 * _brightness(QColor(colour)))
    return QColor(level, level, level, QColor(colour).alpha())


def ink_on(colour: QColor) -> QColor:
    return QColor("#000000" if _brightness(colour) > 0.47 else "#FFFFFF")


def _brightness(colour: QColor) -> float:
    return 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()


def pen(colour: QColor | str, width: float = 1.0, dashes: list[float] | None = None) -> QPen:
    result = QPen(QColor(colour), width)
    result.setCapStyle(Qt.PenCapStyle.RoundCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes:
        result.setDashPattern([length / width for length in dashes])
    return result


@cache
def font(size: int = BODY, bold: bool = False) -> QFont:
    result = QFont()
    result.setPixelSize(max(size, 1))
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that it scales true
    return result


@cache
def colour_table(name: str) -> NDArray[np.uint8]:
    """256 RGB rows of a perceptually uniform map."""
    import pyqtgraph

    table: NDArray[np.uint8] = pyqtgraph.colormap.get(COLOUR_MAPS[name]).getLookupTable(nPts=256)
    return table[:, :3]
