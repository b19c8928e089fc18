"""The entries of a graph's legend."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.figure import NO_PEN, Key, keys_on_stage, swatch
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.primitives.links import link_key
from linkviz.draw.primitives.theme import LIGHT, Theme, faded, pen

ERRORS = "more errors"
# These cannot be switched off.
FIXED_KEYS = "bit is 1", "from the donor", "perturbed", "flipped", "done", "converged"
_ERRORS_AT_A_GLANCE = 12  # wrong links


def shades_errors(frame: GraphFrame) -> bool:
    """Only where some variables have more than others, and the links alone cannot tell."""
    errors = frame.errors
    if errors is None or not frame.shades_errors:
        return False
    return bool(errors.sum() > 2 * _ERRORS_AT_A_GLANCE and np.ptp(errors))


def outline_key(frame: GraphFrame, outlines: Outlines) -> str:
    is_expected = bool(frame.problem.box and frame.problem.blocks)
    return "group found" if outlines.are_groups else "expected " * is_expected + "block"


def legend_keys(frame: GraphFrame, theme: Theme) -> list[Key]:
    keys = [link_key(layer.style, theme) for layer in frame.layers if layer.keyed]
    for index, outlines in enumerate(frame.outlines):
        is_drawn = outlines.are_groups or not outlines.are_tangled
        if frame.is_on_stage and frame.outlined:  # a close-up may have none of them
            is_drawn = is_drawn and len(frame.outlined[index]) > 0
        if len(outlines.members) and is_drawn and not outlines.tints:  # tinted ones have labels
            sample = partial(_outline_sample, outlines.are_groups, theme)
            key = outline_key(frame, outlines)
            if theme.is_for_print and key not in frame.hidden and len(set(outlines.labels)) == 1:
                key = key.replace("block", f"{outlines.labels[0]} block")  # labels may not fit
            keys.append((key, sample))
    if shades_errors(frame):
        keys.append((ERRORS, partial(_disc_sample, theme.wrong, theme)))
    if frame.converged is not None and frame.converged.any():
        keys.append(("converged", swatch(faded(theme.odd, 0.6))))
    if frame.bits is not None:
        keys.append(("bit is 1", partial(_disc_sample, theme.ink, theme)))
    if frame.from_donor is not None:
        keys.append(("from the donor", partial(_disc_sample, theme.accent, theme)))
    if frame.shown is not None and frame.done is not None and frame.active is not None:
        keys.append(("done", partial(_disc_sample, theme.done, theme)))
    if frame.active is not None:
        keys.append(
            (
                "perturbed" if frame.bits is None else "flipped",
                partial(_disc_sample, theme.halo, theme),
            )
        )
    return [key for key in keys if not (frame.is_on_stage and key[0] in frame.hidden)]


def legend_texts(frame: GraphFrame, width: float) -> list[str]:
    """Of the keys that are shown."""
    texts = [text for text, _ in legend_keys(frame, LIGHT)] if frame.with_legend else []
    return keys_on_stage(texts, width) if frame.is_on_stage else texts


def _outline_sample(is_group: bool, theme: Theme, painter: QPainter, area: QRectF) -> None:
    colour = QColor(theme.accent) if is_group else theme.block_colour(0)
    painter.setPen(pen(colour, 1.1 if theme.is_grey else 1.5, None if is_group else [3, 3.5]))
    painter.setBrush(faded(colour, 0.12))
    painter.drawRoundedRect(area.adjusted(0, 3, 0, -3), 6, 6)


def _disc_sample(colour: str, theme: Theme, painter: QPainter, area: QRectF) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(faded(colour, 0.7 if colour == theme.halo else 1))
    painter.drawEllipse(middle := QPointF(area.right() - 7, area.center().y()), 7, 7)
    if colour in (theme.halo, theme.done):  # as on the canvas, so that grey tells them apart too
        painter.setPen(pen(theme.ink))
        painter.setBrush(QColor(theme.done))
        painter.drawEllipse(middle, *[3.5 if colour == theme.halo else 6.5] * 2)
