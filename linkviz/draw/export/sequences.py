"""A run as a sequence: lettered panels on one sheet, pages for slides, or the shots of a film."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import ceil
from string import ascii_lowercase

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.analysis.narration import describe_run, describe_step, step_name, verdict
from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.framing import CloseUpPicture, framed_figure, is_unreadable
from linkviz.draw.figures.graph import GraphPicture, legend_keys
from linkviz.draw.figures.graph_frame import GraphFrame, result_frame, run_frame
from linkviz.draw.primitives.figure import (
    Figure,
    above_legend,
    bounds,
    eased,
    paint_legend,
    strip,
    text_width,
    write,
    write_wrapped,
)
from linkviz.draw.primitives.theme import BODY, LARGE, SMALL, Theme
from linkviz.problem.model import Problem
from linkviz.runtime.words import count

_MOST_PANELS = 12
_MOST_SHOTS = 240
_GLIDE = 1.6  # times as fast as the links grow
_CLOSE_UP_PANEL = 480, 420  # the size for which a close-up on a sheet is laid out
_HOLD, _MOVE = 22, 14  # frames


def spread(steps: int, most: int) -> list[int]:
    """Positions 1 to `steps`, thinned evenly to at most `most`."""
    return sorted(set(np.linspace(1, steps, min(steps, most)).round().astype(int).tolist()))


def captioned(figure: Figure, caption: str) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        top, bottom = strip(area, area.height() - 56)
        figure(painter, top, theme)
        write_wrapped(painter, bottom.adjusted(16, 0, -16, -4), caption, theme.ink, LARGE - 1)

    return paint


def step_figure(base: GraphFrame, outcome: Outcome, position: int, progress: float = 1.0) -> Figure:
    """One position past the last step is the result."""
    picture = step_picture(base, outcome, position, progress)
    return captioned(picture, step_sentence(base.problem, outcome, position))


def step_picture(base: GraphFrame, outcome: Outcome, position: int, progress: float) -> Figure:
    if position > outcome.run.steps:
        frame = result_frame(base, outcome)
    else:
        frame = run_frame(base, outcome, position, progress)
    before = run_frame(base, outcome, position - 1) if position and progress < 1 else None
    return framed_figure(frame, before, _GLIDE * progress)


def step_sentence(problem: Problem, outcome: Outcome, position: int) -> str:
    if position > outcome.run.steps:
        return verdict(outcome)
    if position:
        return describe_step(problem, outcome, position - 1)
    return f"{describe_run(outcome)}. No links are known yet."


def sheet_figure(base: GraphFrame, outcome: Outcome, steps: int) -> Figure:
    """Lettered panels, as in the ILI paper's Figure 5."""
    bare = replace(base, outlines=(), with_legend=False, headlines=None)
    frames = {
        position: run_frame(bare, outcome, position)
        for position in spread(steps, _MOST_PANELS) or [0]
    }

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        is_close = base.closes_up and is_unreadable(frames[max(frames)], area)
        world = QRectF(0, 0, *_CLOSE_UP_PANEL) if is_close else bounds(base.positions, 50)
        keys = legend_keys(frames[max(frames)], theme)
        grid = above_legend(area, [text for text, _ in keys]).adjusted(6, 6, -6, -4)

        def cell(columns: int) -> tuple[float, float]:
            return grid.width() / columns, grid.height() / ceil(len(frames) / columns)

        columns = max(
            range(1, len(frames) + 1),
            key=lambda c: min(cell(c)[0] / world.width(), (cell(c)[1] - 22) / world.height()),
        )
        width, height = cell(columns)
        for index, (position, frame) in enumerate(frames.items()):
            panel = QRectF(
                grid.left() + index % columns * width,
                grid.top() + index // columns * height,
                width,
                height,
            )
            spare = max(height - 22 - width * world.height() / world.width(), 0) / 2
            picture, caption = strip(panel.adjusted(0, spare, 0, -spare), height - 22 - 2 * spare)
            if is_close and frame.focus is not None:
                shrink = min(picture.width() / world.width(), picture.height() / world.height())
                painter.save()
                painter.translate(picture.center() - world.center() * shrink)
                painter.scale(shrink, shrink)
                CloseUpPicture(replace(frame, outlines=base.outlines), world).paint(painter, theme)
                painter.restore()
            else:
                GraphPicture(frame, picture).paint(painter, theme)
            text = "No links"
            if position:
                state = outcome.run.state(position)
                text = f"{step_name(base.problem, state)}: {count(len(state.new), 'new link')}"
            text, size = f"({ascii_lowercase[index]}) {text}", SMALL if theme.is_for_print else BODY
            if text_width("(m) s00: 0 new links", size) > width:  # alike in all panels
                text = text.replace(" new links", " new").replace(" new link", " new")
            write(painter, caption, text, theme.ink, size)
        paint_legend(painter, area, keys, theme)

    return paint


def reveal_shots(figure_at: Callable[[float], Figure]) -> Iterator[tuple[Figure, int]]:
    for move in range(1, _MOVE):
        yield figure_at(eased(move / _MOVE)), 1
    yield figure_at(1), 3 * _HOLD


def film_shots(
    figure_at: Callable[[int, float], Figure], steps: int, animated: bool
) -> Iterator[tuple[Figure, int]]:
    """Each shot with its length in frames. A long run moves faster, and then skips steps."""
    positions = spread(steps, _MOST_SHOTS if animated else 60)
    moves = min(_MOVE, _MOST_SHOTS // max(len(positions), 1)) if animated else 1
    hold = max(min(_HOLD, 160 // max(len(positions), 1)), 1)
    if animated:
        yield figure_at(0, 1), _HOLD
    for position in positions:
        for move in range(1, moves):
            yield figure_at(position, move / moves), 1
        yield figure_at(position, 1), 2 * _HOLD if position == steps else hold
