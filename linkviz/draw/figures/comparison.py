"""Runs held against each other."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.difference import describe_difference, difference
from linkviz.analysis.narration import describe_run
from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.figures.graph_frame import GraphFrame, difference_frame, result_frame
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.figure import (
    LEFT,
    RIGHT,
    Figure,
    strip,
    text_width,
    write,
    write_wrapped,
)
from linkviz.draw.primitives.theme import BODY, SMALL, Theme


def _name(outcome: Outcome, among: Sequence[Outcome]) -> str:
    """With its seed, where only that tells it from another."""
    name = describe_run(outcome)
    if (
        outcome.is_on_masked_copy
        and sum(other.method == outcome.method for other in among if other.is_on_masked_copy) == 1
    ):
        return f"{outcome.method.title} (masked)"  # short, so that a legend leaves room to plot
    seeds = {other.run.seed for other in among if describe_run(other) == name}
    return f"{name}, seed {outcome.run.seed}" if len(seeds) > 1 else name


_TALLEST_ROW, _ERRORS, _WIDE = 40, 62, 600  # pixels


def cost_chart(outcomes: Sequence[Outcome]) -> Chart:
    """Links found against evaluations spent. Where the truth is known, only true ones count."""
    curves = []
    for number, outcome in enumerate(outcomes):
        run, score = outcome.run, outcome.score
        if not run.evaluations:  # it came from a file, which does not say what it cost
            continue
        counted = run.links[~score.are_spurious(run.links)] if score else run.links
        spent, found = run.timeline.spent, score.found[1] if score else run.timeline.standing()
        x, y = np.append(spent, run.evaluations), np.append(found, len(counted))
        curves.append(
            Curve(
                x.astype(float),
                y.astype(float),
                _name(outcome, outcomes) + _spurious(outcome),
                number,
                points=len(spent) < 3,
            )
        )
    words = {outcome.score.true_word for outcome in outcomes if outcome.score}
    y_label = " ".join([*words, "links found"]).capitalize()
    return Chart(curves, "Evaluations of the run itself", y_label, log_x=True)


def _spurious(outcome: Outcome) -> str:
    """A curve counts only true links, so its label must own up to the others."""
    score = outcome.score
    return (
        f": {len(score.spurious):,} {score.spurious_word}" if score and len(score.spurious) else ""
    )


def cost_table(outcomes: Sequence[Outcome]) -> Figure:
    """A row for each run, with its evaluations as a bar and what it got wrong."""

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        height = min((area.height() - 12) / (len(outcomes) + 1), _TALLEST_ROW)
        size = BODY if area.width() > _WIDE else SMALL
        names = [_name(outcome, outcomes) for outcome in outcomes]
        left = min(max(text_width(name, size) for name in names) + 24, area.width() / 2)
        costs = [outcome.run.evaluations for outcome in outcomes]
        room = area.width() - left - 2 * _ERRORS - 12
        top = area.center().y() - height * (len(outcomes) + 1) / 2

        def cell(row: int, x: float, width: float) -> QRectF:
            return QRectF(area.left() + x, top + row * height, width, height)

        write(painter, cell(0, left, room), "Evaluations", theme.muted, size, LEFT)
        for column, title in enumerate(("Extra", "Missed")):
            write(
                painter,
                cell(0, left + room + column * _ERRORS, _ERRORS),
                title,
                theme.muted,
                size,
                RIGHT,
            )
        for row, (outcome, name, cost) in enumerate(zip(outcomes, names, costs, strict=True), 1):
            write(painter, cell(row, 12, left - 16), name, theme.ink, size, LEFT)
            length = (room - text_width(f"{max(costs):,}", size) - 12) * cost / max(*costs, 1)
            bar = cell(row, left, max(length, 1)).adjusted(0, height / 5, 0, -height / 5)
            painter.fillRect(bar, QColor(theme.accent))
            text = f"{cost:,}" if cost else "unknown"
            write(painter, cell(row, left + length + 6, room - length), text, theme.ink, size, LEFT)
            score = outcome.score
            for column, links in enumerate((score.spurious, score.missed) if score else ()):
                place = cell(row, left + room + column * _ERRORS, _ERRORS)
                colour = theme.wrong if len(links) else theme.muted
                write(painter, place, f"{len(links):,}", colour, size, RIGHT, bool(len(links)))

    return paint


def side_by_side(base: GraphFrame, outcomes: Sequence[Outcome]) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        width = area.width() / max(len(outcomes), 1)
        for number, outcome in enumerate(outcomes):
            title, rest = strip(
                QRectF(area.left() + number * width, area.top() + 2, width, area.height() - 2), 20
            )
            write(painter, title, _name(outcome, outcomes), theme.ink, SMALL, bold=True)
            GraphPicture(
                result_frame(replace(base, outlines=(), lit_blocks=frozenset()), outcome), rest
            ).paint(painter, theme)

    return paint


def difference_figure(base: GraphFrame, other: Outcome, current: Outcome) -> Figure:
    """Only the links in which two runs differ stand out."""
    sentence = describe_difference(base.problem, other, current)
    bare = replace(base, outlines=(), lit_blocks=frozenset())
    frame = difference_frame(bare, current, difference(base.problem, other, current))

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        lines = ceil(text_width(sentence) / max(area.width() - 60, 1))  # wrapping wastes some
        title, rest = strip(area, 1.4 * BODY * lines + 10)
        write_wrapped(painter, title.adjusted(10, 4, -10, 0), sentence, theme.ink)
        GraphPicture(frame, rest).paint(painter, theme)

    return paint
