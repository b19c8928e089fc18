"""A race: each entrant's population and a step of it, beside their best fitness over time."""

from math import ceil

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.optimising.blocks import Effect
from linkviz.analysis.optimising.standings import Lane, Standings, Tally
from linkviz.draw.figures.block_bits import (
    LABELS,
    STRIP,
    Columns,
    bit_keys,
    paint_crossing,
    paint_population,
)
from linkviz.draw.figures.race_chart import paint_race_chart
from linkviz.draw.primitives.figure import (
    LEFT,
    RIGHT,
    Figure,
    above_legend,
    box,
    message,
    paint_legend,
    strip,
    text_width,
    write,
)
from linkviz.draw.primitives.theme import BODY, LARGE, LIGHT, SMALL, Theme, pen
from linkviz.optimisers.record import Moment
from linkviz.problem.model import Problem
from linkviz.runtime.words import count, percent

_CHART = 0.33  # of the width
_LINE, _GAP = 20, 14  # pixels
_TALLEST_ROW = 22
_LEAST_WITH_STEP = 260  # pixels of a lane that has room for a step below its population
_DOT = 13  # the pitch of the runs' dots


def lane_areas(problem: Problem, standings: Standings, area: QRectF) -> list[QRectF]:
    room = above_legend(area, [text for text, _ in bit_keys(problem, LIGHT, True)])
    lanes = len(standings.lanes)
    across = min(lanes, 2)
    width = (room.width() * (1 - _CHART) - 8) / across
    height = (room.height() - 6) / ceil(lanes / across)
    corner = room.topLeft() + QPointF(8, 6)
    return [
        QRectF(
            corner.x() + n % across * width,
            corner.y() + n // across * height,
            width - _GAP,
            height - 4,
        )
        for n in range(lanes)
    ]


def race_figure(problem: Problem, standings: Standings, evaluations: int) -> Figure:
    """As it stood after so many evaluations."""

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        columns, areas = Columns(problem), lane_areas(problem, standings, area)
        for number, (lane, place) in enumerate(zip(standings.lanes, areas, strict=True)):
            colour = theme.series_colour(number)
            _paint_lane(painter, place, columns, lane, evaluations, colour, theme)
        corner = QPointF(area.left() + area.width() * (1 - _CHART), areas[0].top())
        chart = QRectF(corner, QPointF(area.right(), areas[-1].bottom()))
        paint_race_chart(painter, chart, standings, evaluations, theme)
        with_steps = areas[0].height() >= _LEAST_WITH_STEP and any(map(_has_steps, standings.lanes))
        paint_legend(painter, area, bit_keys(problem, theme, with_steps), theme)

    return paint


def _paint_lane(
    painter: QPainter,
    area: QRectF,
    columns: Columns,
    lane: Lane,
    evaluations: int,
    colour: QColor,
    theme: Theme,
) -> None:
    title, rest = strip(area, _LINE + 4)
    size = LARGE if text_width(lane.title, LARGE, True) <= title.width() else BODY
    write(painter, title, lane.title, theme.readable(colour), size, LEFT, bold=True)
    scores, rest = strip(rest, _LINE + 4)
    _paint_runs(painter, scores.adjusted(0, 0, 0, -4), lane, evaluations, colour, theme)
    if (place := lane.place_at(evaluations)) is None:
        message(lane.failure or _before_start(lane))(painter, rest, theme)
        return
    moment = lane.moments[place]
    has_step = bool(lane.example_at(evaluations))
    if has_step and _counts_breaks(lane):
        rest, line = strip(rest, rest.height() - _LINE)
        _paint_tally(painter, line, lane.tallies[place], theme)
    if has_step and area.height() >= _LEAST_WITH_STEP:
        rest, step = strip(rest, rest.height() - STRIP - _LINE - 8)
        _paint_step(painter, step.adjusted(0, 6, 0, 0), columns, lane, evaluations, theme)
    rows = rest.adjusted(LABELS, 0, 0, 0)
    rows.setHeight(min(rows.height(), _TALLEST_ROW * len(moment.strings)))
    paint_population(painter, rows, columns, moment.strings, theme)
    if moment.size > 1 or moment.number:
        _paint_caption(painter, rest, lane, moment, theme)
    else:
        write(
            painter,
            QRectF(rest.left(), rest.top(), LABELS - 6, rows.height()),
            "best",
            theme.muted,
            SMALL,
            RIGHT,
        )
        message(" ".join(lane.searches[0].notes))(painter, strip(rest, rows.height())[1], theme)


def _has_steps(lane: Lane) -> bool:
    return any(moment.crossings for moment in lane.moments)


def _before_start(lane: Lane) -> str:
    if not lane.searches:
        return ""
    if not lane.entrant.model:
        return "Learning the function…"
    cost = lane.searches[0].detection
    return f"Finding the links takes {count(cost, 'evaluation')}." if cost else ""


def _paint_runs(
    painter: QPainter, area: QRectF, lane: Lane, evaluations: int, colour: QColor, theme: Theme
) -> None:
    """A dot for each seed, filled once its run is solved or, for all, the one in view ends."""
    runs = lane.searches
    is_over = not runs or evaluations >= runs[0].evaluations
    solved = [bool(run.solved) and (is_over or run.evaluations <= evaluations) for run in runs]
    has_target = bool(runs) and runs[0].target is not None
    text = lane.score if is_over else f"{sum(solved)} of {len(runs)} solved so far" * has_target
    write(painter, area, text, theme.ink, BODY, LEFT)
    left = area.left() + text_width(text) + _DOT
    pitch = min(_DOT, (area.right() + _DOT / 2 - left) / max(len(runs), 1))
    if has_target and pitch >= _DOT / 2:
        painter.setPen(pen(colour, 1.4))
        for number, is_solved in enumerate(solved):
            painter.setBrush(colour if is_solved else QColor(theme.paper))
            painter.drawEllipse(
                box(left + pitch * number, area.center().y(), 0.7 * pitch, 0.7 * pitch)
            )


def _paint_caption(
    painter: QPainter, area: QRectF, lane: Lane, moment: Moment, theme: Theme
) -> None:
    """Up the side of the population."""
    shown = f"{len(moment.strings)} of " * (len(moment.strings) < moment.size)
    lines = (
        f"{lane.entrant.kind.round_name} {moment.number:,}",
        shown + count(moment.size, "string"),
    )
    painter.save()
    painter.translate(area.left() + LABELS / 2 - 3, area.center().y())
    painter.rotate(-90)
    write(painter, box(0, -9, area.height(), 16), lines[0], theme.ink, BODY)
    write(painter, box(0, 9, area.height(), 16), lines[1], theme.muted, SMALL)
    painter.restore()


def _paint_step(
    painter: QPainter, area: QRectF, columns: Columns, lane: Lane, evaluations: int, theme: Theme
) -> None:
    if not (example := lane.example_at(evaluations)):
        return
    (moment, crossing), kind = example, lane.entrant.kind
    heading, rest = strip(area, _LINE)
    text = f"A {kind.step_name} of {kind.round_name} {moment.number:,}"
    write(painter, heading.adjusted(LABELS, 0, 0, 0), text, theme.muted, SMALL, LEFT)
    paint_crossing(painter, rest, columns, Effect(columns.problem, crossing), theme)


def _counts_breaks(lane: Lane) -> bool:
    """Mixing takes back what it breaks, so only a crossover's count tells anything."""
    return lane.entrant.kind.has_population and any(tally.at_stake for tally in lane.tallies)


def _paint_tally(painter: QPainter, area: QRectF, tally: Tally, theme: Theme) -> None:
    if tally.at_stake:
        text = f"Broke {percent(tally.broken / tally.at_stake)} of solved blocks"
        size = BODY if text_width(text, BODY, True) <= area.width() else SMALL
        write(painter, area, text, theme.wrong if tally.broken else theme.right, size, RIGHT, True)
