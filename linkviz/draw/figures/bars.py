"""Small bar charts of one step: the gains at a node, and the histogram of df."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.outcome import Outcome
from linkviz.draw.primitives.figure import (
    LEFT,
    RIGHT,
    Figure,
    box,
    magnified,
    signed,
    strip,
    text_width,
    write,
    write_variable,
    write_wrapped,
)
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.methods.evidence.decision_tree import LEAF, TIE, StepDetail, gains_in
from linkviz.problem.model import Problem
from linkviz.runtime.words import count

_ROW, _STAGE_ROW = 19, 26
_HEAD = 32  # above the gains
_NARROWEST = 190  # besides the digits, so that a bar holds its marks
_MOST_MAGNIFIED = 1.6


def gains_figure(problem: Problem, outcome: Outcome, detail: StepDetail, node: int) -> Figure:
    """Every candidate's gain at a node, best first. True partners are never cut from the list."""
    sample = outcome.run.sample
    assert sample
    rows, chosen = detail.tree.rows_of(node), int(detail.tree.tests[node])
    classes = detail.classes[rows]
    scores = np.where(detail.candidates, gains_in(sample, rows, classes), np.nan)
    partners = outcome.true_partners(detail.variable) or set()
    ranked = [v for v in np.argsort(-scores.round(11), kind="stable").tolist() if scores[v] >= 0]
    digits = 3 if not ranked or scores[ranked[0]] > 0.01 else 5
    sizes = np.bincount(classes)
    present = np.flatnonzero(sizes)
    what = "Leaf" if chosen == LEAF else "Gain here" if node else "Gain at the root"
    heading = f"{what}: {count(len(rows), 'string')}"

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        """On stage the bars are as large as fits, and stand in the middle."""
        narrowest = max(text_width(heading, SMALL, True) + 17, _NARROWEST + 8 * digits)
        needed = _HEAD + _STAGE_ROW * max(len(ranked), 2)
        factor = min(area.width() / narrowest, area.height() / needed, _MOST_MAGNIFIED)
        if not theme.is_for_projector or factor <= 1:
            paint_bars(painter, area, theme, _ROW)
            return
        with magnified(painter, area, factor) as room:
            spare = (room.height() - needed) / 2
            paint_bars(painter, room.adjusted(0, spare, 0, 0), theme, _STAGE_ROW)

    def paint_bars(painter: QPainter, area: QRectF, theme: Theme, pitch: int) -> None:
        title, area = strip(area.adjusted(8, 2, -8, -2), 20)
        write(painter, title, heading, theme.ink, SMALL, LEFT, bold=True)
        band, area = strip(area, 7)
        for number, before in zip(
            present[:200], np.cumsum(sizes[present]) - sizes[present], strict=False
        ):
            width = band.width() / len(rows)
            part = QRectF(band.left() + before * width, band.top(), sizes[number] * width, 5)
            painter.fillRect(part, theme.class_colour(number))
        if chosen == LEAF:
            text = "All its strings are in one class, so it needs no split."
            text = text if len(present) == 1 else "No variable is left that could split it."
            text = text if len(rows) else "No string takes this branch."
            write_wrapped(painter, area, text, theme.muted, SMALL)
            return
        room = max(int(area.height() // pitch), 2)
        shown = ranked
        if len(ranked) > room:
            wanted = {chosen, *ranked[:1], *[v for v in ranked if v in partners][: room - 3]}
            wanted |= set([v for v in ranked if v not in wanted][: max(room - 1 - len(wanted), 0)])
            shown = [v for v in ranked if v in wanted]
            rest = QRectF(area.left(), area.top() + len(shown) * pitch, area.width(), pitch)
            write(painter, rest, f"and {len(ranked) - len(shown):,} more", theme.muted, SMALL, LEFT)
        for place, variable in enumerate(shown):
            row = QRectF(area.left(), area.top() + place * pitch, area.width(), pitch)
            tied = node and variable != chosen and abs(scores[variable] - scores[chosen]) <= TIE
            marks = (
                ["chosen"] * (variable == chosen)
                + ["tie"] * bool(tied)
                + ["partner"] * (variable in partners)
            )
            is_wrong = variable == chosen and node and outcome.score and variable not in partners
            colour = (
                theme.wrong if is_wrong else theme.accent if variable in partners else theme.line
            )
            write_variable(
                painter,
                box(row.left() + 18, row.center().y(), 38, _ROW),
                problem.name(variable),
                theme.ink,
                14,
            )
            track = row.adjusted(40, 2, -16 - 8 * digits, -2)
            length = track.width() * scores[variable] / max(scores[ranked[0]], 1e-9)
            painter.fillRect(
                QRectF(track.left(), track.top(), max(length, 1), track.height()),
                faded(colour, 0.45),
            )
            write(
                painter,
                track.adjusted(4, 0, 0, 0),
                ", ".join(marks),
                theme.ink,
                SMALL,
                LEFT,
                variable == chosen,
            )
            write(painter, row, f"{scores[variable]:.{digits}f}", theme.ink, SMALL, RIGHT)

    return paint


def histogram_figure(detail: StepDetail) -> Figure:
    """How the df values fall, with a dashed line wherever one class ends and the next begins."""
    values, means = detail.differences, detail.class_values
    margin = (np.ptp(values) or 1) * 0.06
    low, high = values.min() - margin, values.max() + margin
    counts, edges = np.histogram(values, 90, (low, high))
    order = np.argsort(values)
    breaks = np.flatnonzero(np.diff(detail.classes[order]))
    boundaries = (values[order][breaks] + values[order][breaks + 1]) / 2

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        title, area = strip(area.adjusted(8, 2, -8, -2), 18)
        text = f"df of {count(len(values), 'string')}: {count(len(means), 'class', 'classes')}"
        write(painter, title, text, theme.ink, SMALL, LEFT, bold=True)
        plot, axis = strip(area, area.height() - 16)

        def x(value: float) -> float:
            return float(plot.left() + (value - low) / (high - low) * plot.width())

        for number in np.flatnonzero(counts):
            height = max(plot.height() * counts[number] / counts.max(), 2)
            bar = QRectF(x(edges[number]), plot.bottom() - height, plot.width() / 90, height)
            first = order[min(int(np.searchsorted(values[order], edges[number])), len(order) - 1)]
            painter.fillRect(
                bar,
                theme.class_colour(detail.classes[first])
                if len(means) < 40
                else QColor(theme.line),
            )
        painter.setPen(pen(theme.line, 1, [3, 3]))
        for boundary in boundaries if len(means) < 40 else []:
            painter.drawLine(QLineF(x(boundary), plot.top(), x(boundary), plot.bottom()))
        painter.setPen(pen(theme.line))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        taken = -np.inf
        for mean in means[:: 1 + len(means) // 200]:
            if x(mean) - taken > 42:
                taken = x(mean)
                write(
                    painter, box(taken, axis.center().y(), 56, 16), signed(mean), theme.muted, SMALL
                )

    return paint
