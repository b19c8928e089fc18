"""Variables' names in or below their discs, and the size of disc that they need in print."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.figure import box, text_width, write, write_variable
from linkviz.draw.primitives.theme import SMALL, Theme, faded
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats

PRINTED_DISC = 11.0  # pixels of radius that hold s99 in SMALL type
_LARGEST_PRINTED_DISC = 14.0  # a larger one would dwarf its name
_LEAST_NAMED = 7.5  # pixels of radius that a readable name needs
_MOST_SHRUNK = 0.92  # in print, a name becomes its number rather than shrink further
_ROOM_FOR_A_NAME = 2.5  # radii between the closest discs
_MOST_NAMED_IN_PRINT = 400  # variables; finding the closest weighs every pair
_NAME_WIDTH = 1.8  # radii
_NUMBER_SIZE = 9  # pixels, for s17 as 17: three quarters of a page's type, like a subscript


def printed_radius(problem: Problem, points: Floats, radius: float) -> float:
    """Large enough for the names or else their numbers, if the discs then still stand apart."""
    radius, needed = min(radius, _LARGEST_PRINTED_DISC), max(_needed(problem), PRINTED_DISC)
    if radius >= needed or not 1 < len(points) <= _MOST_NAMED_IN_PRINT:
        return radius
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(apart, np.inf)
    room = float(apart.min()) / _ROOM_FOR_A_NAME
    if room >= needed:
        return needed
    for_numbers = min(max(_needed_for_numbers(problem), _LEAST_NAMED), needed)
    return max(radius, for_numbers) if room >= for_numbers else radius


def paint_name(
    painter: QPainter,
    problem: Problem,
    variable: int,
    points: Floats,
    radius: float,
    ink: QColor,
    theme: Theme,
) -> None:
    is_brief = theme.is_for_print and radius < _MOST_SHRUNK * _needed(problem)
    if radius < _LEAST_NAMED or (is_brief and radius < _needed_for_numbers(problem)):
        if theme.takes_omission:
            theme.takes_omission("the variables' names")
        return
    name, (x, y) = problem.name(variable), points[variable].tolist()
    if tag := name_tag(problem, variable, points, radius):
        painter.fillRect(tag, faded(theme.paper, 0.85))
        write(painter, tag, name, theme.ink, _tag_size(radius))
        name = f"s{variable + 1}"
    size = SMALL if theme.is_for_print else round(min(0.95 * radius + 2, 30))
    if is_brief and name == f"s{variable + 1}":
        name, size = name[1:], _NUMBER_SIZE
    disc = box(x, y, _NAME_WIDTH * radius, 2 * radius)
    write_variable(painter, disc, name, ink, size, last=problem.variables)


def name_tag(problem: Problem, variable: int, points: Floats, radius: float) -> QRectF | None:
    """For a name that does not fit in its disc: below it, unless only above is there room."""
    name = problem.name(variable)
    if name == f"s{variable + 1}" or text_width(name, 11) <= _NAME_WIDTH * radius:
        return None
    (x, y), size = points[variable].tolist(), _tag_size(radius)
    width = min(text_width(name, size), 9 * radius) + 6
    drop, height = radius + 0.8 * size, 1.25 * size
    in_line = points[np.abs(points[:, 0] - x) < width / 2 + radius, 1] - y
    below, above = ((np.abs(in_line - at) < height / 2 + radius).any() for at in (drop, -drop))
    return box(x, y - drop if below and not above else y + drop, width, height)


def _tag_size(radius: float) -> int:
    return max(round(0.7 * radius), SMALL)


def _needed_for_numbers(problem: Problem) -> float:
    return text_width(str(problem.variables), _NUMBER_SIZE) / _NAME_WIDTH + 0.1


def _needed(problem: Problem) -> float:
    """The radius that holds the last variable's name in SMALL type."""
    width = text_width("s", SMALL) + 0.8 * text_width(str(problem.variables), SMALL)
    return width / _NAME_WIDTH + 0.1
