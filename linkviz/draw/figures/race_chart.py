"""The best fitness of every run of a race, against its evaluations."""

from math import log10

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.optimising.standings import Standings
from linkviz.draw.primitives.axes import ROOM_BELOW, Axis, paint_x_axis, paint_y_axis
from linkviz.draw.primitives.figure import LEFT, NO_BRUSH, path_through, signed, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.optimisers.record import Search
from linkviz.runtime.arrays import Floats

_DASHES = None, [7.0, 5.0], [2.0, 5.0], [9.0, 5.0, 1.0, 5.0]  # by lane, in greyscale


def paint_race_chart(
    painter: QPainter, area: QRectF, standings: Standings, evaluations: int, theme: Theme
) -> None:
    """The run in view is the thick line of each colour."""
    runs = [run for lane in standings.lanes for run in lane.searches if len(run.improvements)]
    if not runs:
        return
    target, last = standings.target, max(search.evaluations for search in runs)
    until = last if evaluations >= standings.stops[-1] else evaluations
    first = min(standings.stops[0], *(search.evaluations for search in runs))
    lowest = min(_steps(search, first, last)[1].min(initial=search.best) for search in runs)
    highest = max(*(search.best for search in runs), lowest if target is None else target)
    margin = 0.07 * (highest - lowest or abs(highest) or 1)
    values = Axis(lowest - margin, highest + 1.5 * margin, "best f")
    counts = Axis(
        log10(max(first, 1)) - 0.1, log10(last) + 0.1, "evaluations", is_log=True, is_brief=True
    )
    plot = area.adjusted(values.room_beside(area.height()), 4, -22, -ROOM_BELOW)
    paint_x_axis(painter, plot, counts, theme)
    paint_y_axis(painter, plot, values, theme)

    def placed(x: Floats, y: Floats) -> tuple[Floats, Floats]:
        across = (np.log10(x) - counts.low) / (counts.high - counts.low)
        up = (y - values.low) / (values.high - values.low)
        return plot.left() + across * plot.width(), plot.bottom() - up * plot.height()

    if target is not None:
        y = plot.bottom() - values.share(target) * plot.height()
        painter.setPen(pen(theme.line, 1.2, [5, 5]))
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        name = f"{standings.target_name} {signed(target, 6)}"
        write(
            painter, QRectF(plot.left() + 8, y - 22, plot.width(), 16), name, theme.ink, SMALL, LEFT
        )
    for is_in_view in False, True:
        for number, lane in enumerate(standings.lanes):
            colour = theme.series_colour(number)
            line = pen(colour, 3, _DASHES[number] if theme.is_grey else None)
            for search in lane.searches[:1] if is_in_view else lane.searches[1:]:
                x, y_values = placed(*_steps(search, first, until))
                if not len(x):
                    continue
                painter.setPen(line if is_in_view else pen(faded(colour, 0.4), 1.2))
                painter.setBrush(NO_BRUSH)
                if np.ptp(x) or np.ptp(y_values):  # Qt writes a line of no length as faulty PDF
                    painter.drawPath(path_through(x, y_values, len(x)))
                is_solved = search.solved and search.evaluations <= until
                if is_in_view or is_solved:
                    painter.setPen(pen(colour, 2 if is_in_view else 1))
                    painter.setBrush(colour if is_solved else QColor(theme.paper))
                    painter.drawEllipse(QPointF(x[-1], y_values[-1]), *[3 + 2 * is_in_view] * 2)


def _steps(search: Search, first: int, until: int) -> tuple[Floats, Floats]:
    """The corners of a run's staircase between two counts of evaluations."""
    x, y = search.improvements[search.improvements[:, 0] <= until].T
    start = max(int(np.searchsorted(x, first, side="right")) - 1, 0)
    x, y = np.maximum(x[start:], first), y[start:]
    return np.append(x.repeat(2)[1:], [min(until, search.evaluations)] * bool(len(x))), y.repeat(2)
