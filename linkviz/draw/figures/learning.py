"""One step of `learn`: a string that the model gets wrong, its shrinking, and the new terms."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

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
)
from linkviz.draw.primitives.theme import BODY, SMALL, Theme, faded
from linkviz.methods.evidence.discovery import Trial, trials_of
from linkviz.methods.evidence.scopes import Scope
from linkviz.methods.run import Run
from linkviz.problem.formula import format_terms
from linkviz.problem.model import Problem
from linkviz.problem.spelling import QUOTED
from linkviz.runtime.words import count

_HEADING, _LINE, _TERM_GAP = 26, 21, 22
_SPACE = 5  # between the terms of a formula
_STAGE_WIDTH = 420  # on stage, a picture of this width is enlarged to fill its room
_MOST_LINES = 4  # of terms
_LONG_PART = re.compile(
    rf"{QUOTED}|(?P<values>\[[^\]]{{40,}}\])|(?P<number>\b\d+\.(?!000)\d{{6,}}\b)"
)
_SYMBOL = re.compile(rf"{QUOTED}|[*~]|(?<![a-z])-")  # a name in quotes stays as it is
_TYPESET = {"*": "·", "~": "¬", "-": "−"}
_MOST_TERMS = 200  # of a formula
_LEAST_PITCH, _MOST_PITCH = 14, 30  # of the rows
_LEAST_CELL, _MOST_CELL = 13, 44  # of a bit that shows its digit
_LEAST_MARK = 3  # of a bit that is left at the end, however long the string
_COUNTS, _VERDICTS = 82, 52  # the widths of the columns beside the strings


def learning_figure(problem: Problem, run: Run, step: int, progress: float = 1.0) -> Figure:
    found, trials = run.discoveries[step], trials_of(run.discoveries, step)
    terms = [
        f"{'+' * (coefficient > 0)}{signed(coefficient, 4)} {'·'.join(map(problem.name, term))}"
        for term, coefficient in sorted(found.terms.items(), key=lambda item: len(item[0]))
    ]

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        height = 3 * _HEADING + (len(trials) + 3) * _LINE
        fitting = min(area.width() / _STAGE_WIDTH, area.height() / height)
        with magnified(painter, area, max(fitting, 1) if theme.is_for_projector else 1) as small:
            paint_rows(painter, small.adjusted(12, 6, -12, -6), theme)

    def paint_rows(painter: QPainter, area: QRectF, theme: Theme) -> None:
        lines = _in_lines(terms, area.width(), _MOST_LINES, len(terms))

        def heading(text: str) -> QRectF:
            title, rest = strip(area, _HEADING)
            write(painter, title, text, theme.ink, BODY, LEFT, True)
            return rest

        area = heading(f"The model is off by {signed(found.error, 4)} on this string")
        names, area = strip(area, _LINE)
        _paint_names(painter, names, problem, found.scope, theme)
        room = area.height() - 2 * (_HEADING + 4) - _LINE * len(lines)
        rows = _fitted(trials, max(int(room / _LEAST_PITCH), 4))
        pitch = min(_MOST_PITCH, max(room / len(rows), _LEAST_PITCH))
        for index, trial in enumerate(rows):
            if index > progress * len(rows):
                return
            if index == 1:
                area = area.adjusted(0, 4, 0, 0)
                area = heading("Which of its ones keep the model wrong?")
            row, area = strip(area, pitch)
            if trial:
                _paint_trial(painter, row, problem.variables, trial, found.scope, theme)
            else:
                more = count(len(trials) - len(rows) + 1, "more string")
                write(painter, row, f"… {more} …", theme.muted, SMALL)
        area = area.adjusted(0, 4, 0, 0)
        area = heading(f"The model gains {count(len(terms), 'term')}")
        _paint_lines(painter, area, lines, _LINE, theme.accent)

    return paint


def formula_figure(learned: Problem) -> Figure:
    """As much of it as there is room for, with long numbers and tables cut short."""
    first, *others = list(islice(format_terms(learned, with_names=True), _MOST_TERMS)) or ["+ 0"]
    typed = f"f = {first[0].strip('+')}{first[2:]}", *others
    terms = [_SYMBOL.sub(_typeset, _LONG_PART.sub(_shorter, term)) for term in typed]

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        zoom = max(area.width() / _STAGE_WIDTH, 1) if theme.is_for_projector else 1
        with magnified(painter, area, zoom) as small:
            title, rest = strip(small.adjusted(12, 6, -12, -6), _HEADING)
            write(painter, title, "The learned formula", theme.ink, BODY, LEFT, True)
            most = max(int(rest.height() / _HEADING), 1)
            lines = _in_lines(terms, rest.width(), most, len(learned.blocks) or 1, _SPACE)
            _paint_lines(painter, rest, lines, _HEADING, theme.ink, _SPACE)

    return paint


def _typeset(symbol: re.Match[str]) -> str:
    return _TYPESET.get(symbol[0], symbol[0])


def _shorter(part: re.Match[str]) -> str:
    if part["number"]:
        return part[0][: part[0].index(".") + 4] + "…"
    return "[…]" if part["values"] else part[0]


def _paint_lines(
    painter: QPainter,
    area: QRectF,
    lines: list[list[str]],
    pitch: float,
    colour: str,
    gap: float = _TERM_GAP,
) -> None:
    for line in lines:
        row, area = strip(area, pitch)
        for text in line:
            write(painter, row, text, colour, BODY, LEFT)
            row.setLeft(row.left() + text_width(text) + gap)


def _fitted(trials: Sequence[Trial], most: int) -> list[Trial | None]:
    """None stands for those in the middle that there is no room for."""
    if len(trials) <= most:
        return list(trials)
    return [*trials[: most // 2], None, *trials[most // 2 + 1 - most :]]


def _in_lines(
    terms: Sequence[str], width: float, most: int, total: int, gap: float = _TERM_GAP
) -> list[list[str]]:
    """`terms` are the first of a `total`."""
    lines: list[list[str]] = [[]]
    for term in terms:
        if lines[-1] and sum(text_width(t) + gap for t in lines[-1]) + text_width(term) > width:
            lines.append([])
        lines[-1].append(term)
    if len(lines) <= most and len(terms) == total:
        return lines
    lines = lines[: most - 1]
    return [*lines, [f"and {total - sum(map(len, lines)):,} more"]]


def _track(row: QRectF, variables: int) -> QRectF:
    """Where a row's bits go."""
    track = row.adjusted(_COUNTS, 1, -_VERDICTS, -1)
    track.setWidth(min(track.width(), _MOST_CELL * variables))
    return track


def _paint_names(
    painter: QPainter, row: QRectF, problem: Problem, scope: Scope, theme: Theme
) -> None:
    """Of the variables that are left at the end, each as near to its bit as the others allow."""
    track, names = _track(row, problem.variables), [problem.name(v) for v in scope]
    cell, left = track.width() / problem.variables, row.left()
    widths = [min(text_width(name, BODY, True) + 2, row.width() / len(scope)) for name in names]
    for index, (variable, name, width) in enumerate(zip(scope, names, widths, strict=True)):
        wanted = track.left() + (variable + 0.5) * cell - width / 2
        left = min(max(left, wanted), row.right() - sum(widths[index:]))
        place = QRectF(left, row.top(), width, row.height())
        write_variable(painter, place, name, theme.accent, BODY, True)
        left += width


def _paint_trial(
    painter: QPainter, row: QRectF, variables: int, trial: Trial, scope: Scope, theme: Theme
) -> None:
    track = _track(row, variables)
    cell, middle = track.width() / variables, track.center().y()
    string = np.zeros(variables, np.int8)
    string[list(trial.ones)] = 1
    painter.fillRect(track, faded(theme.line, 0.08))
    for start, end in np.flatnonzero(np.diff(string, prepend=0, append=0)).reshape(-1, 2).tolist():
        ones = QRectF(
            track.left() + start * cell, track.top(), (end - start) * cell, track.height()
        )
        painter.fillRect(ones, faded(theme.line, 0.45))
    centres = (track.left() + (np.arange(variables) + 0.5) * cell).tolist()
    for variable in trial.ones.intersection(scope):
        mark = box(centres[variable], middle, max(cell, _LEAST_MARK), track.height())
        painter.fillRect(mark, QColor(theme.accent))
    for variable, bit in enumerate(string.tolist() if cell >= _LEAST_CELL else []):
        colour = theme.muted if not bit else theme.paper if variable in scope else theme.ink
        write(
            painter, box(centres[variable], middle, cell, track.height()), str(bit), colour, SMALL
        )
    counted = QRectF(row.left(), row.top(), _COUNTS - 8, row.height())
    write(painter, counted, count(len(trial.ones), "one"), theme.muted, SMALL, RIGHT)
    verdict, colour = ("wrong", theme.wrong) if trial.is_wrong else ("right", theme.muted)
    beside = QRectF(track.right() + 8, row.top(), _VERDICTS - 8, row.height())
    write(painter, beside, verdict, colour, SMALL, LEFT, trial.is_wrong)
