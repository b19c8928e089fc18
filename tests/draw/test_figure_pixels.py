"""Matrices, trees, plots and sheets, as they are painted."""

import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import linkviz
from linkviz.draw.export.files import save_figure
from linkviz.draw.figures.function_plot import FunctionPlot, function_figure
from linkviz.draw.figures.jogging import ENTROPY, WHOLE_TREE, jogging_figure
from linkviz.draw.figures.matrix import Matrix
from linkviz.draw.figures.matrix_picture import MatrixPicture, matrix_figure
from linkviz.draw.figures.tree import Node, TreeDrawing, TreePicture, tree_figure
from linkviz.draw.primitives.axes import Axis
from linkviz.draw.primitives.cells import paint_cells
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.chart_view import chart_figure
from linkviz.draw.primitives.figure import message
from linkviz.draw.primitives.theme import DARK, LIGHT, colour_table
from tests.support.pixels import PAGE, SIZE, Shot, around, texts_in, texts_of, tint

pytestmark = pytest.mark.usefixtures("qapp")

LEGEND = QRectF(0, PAGE.height() - 24, PAGE.width(), 24)
CELLS = {"new": (0, 1), "known": (2, 0), "spurious": (3, 4), "missed": (5, 1)}


def six_by_six(**parts):
    cells = [(kind, np.array([cell])) for kind, cell in CELLS.items()]
    return replace(Matrix(linkviz.load("figure-5"), cells), **parts)


def cell_of(matrix, row, column):
    area, size = MatrixPicture(matrix, PAGE).grid.area, matrix.problem.variables
    return QRectF(area.topLeft() + QPointF(column, row) * area.width() / size, area.size() / size)


def off_centre(cell):
    return cell.center() - QPointF(0.4 * cell.width(), 0)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_each_kind_of_cell_has_its_colour_and_place_and_a_key(theme):
    matrix = six_by_six()
    shot = Shot.of_figure(matrix_figure(matrix), theme)
    colours = {
        CELLS["new"]: theme.accent,
        CELLS["known"]: tint(theme.ink, 0.8, theme.paper),
        CELLS["spurious"]: theme.wrong,
        CELLS["missed"]: tint(theme.ghost, 0.55, theme.paper),
    }
    for cell in np.ndindex(6, 6):
        assert shot.is_at(colours.get(cell, theme.paper), off_centre(cell_of(matrix, *cell))), cell
    keys = MatrixPicture(matrix, PAGE).key_places
    assert all(
        shot.mask(colours[CELLS[kind]], keys[matrix.key(kind)], 3).sum() > 100 for kind in CELLS
    )


def test_wrong_cells_are_marked_and_neighbours_are_ruled_apart():
    matrix = six_by_six()
    shot = Shot.of_figure(matrix_figure(matrix))
    for kind, is_marked in ("new", False), ("spurious", True), ("missed", True):
        cell = cell_of(matrix, *CELLS[kind])
        middle = around(cell.center(), 0.3 * cell.width())
        assert shot.is_marked(middle, shot.colour_at(off_centre(cell))) == is_marked
    pair = six_by_six(cells=[("new", np.array([(1, 1), (1, 2)]))])
    border = cell_of(pair, 1, 2).center() - QPointF(cell.width() / 2, 0)
    assert Shot.of_figure(matrix_figure(pair)).is_marked(around(border, 2), LIGHT.accent)


def test_a_matrix_has_a_frame_its_labels_and_the_perturbed_row():
    matrix = six_by_six(cells=[], active=2)
    shot, corner = Shot.of_figure(matrix_figure(matrix)), cell_of(matrix, 5, 0)
    assert shot.is_marked(around(QPointF(corner.center().x(), corner.bottom()), 1.5))
    assert shot.is_marked(around(QPointF(corner.left() - 11, corner.center().y()), 7))
    assert shot.is_marked(around(QPointF(corner.center().x(), corner.bottom() + 10), 7))
    assert texts_of(matrix_figure(matrix)) == list("s1s2s3s4s5s6" * 2)
    band, row = shot.extent(LIGHT.halo), cell_of(matrix, 2, 0)
    assert (band.top(), band.bottom()) == pytest.approx((row.top(), row.bottom()), abs=2)


def test_a_lone_link_shows_among_thousands_of_variables():
    problem = linkviz.load("separate(trap4, blocks=500)")
    matrix = Matrix(problem, [("spurious", np.array([(501, 1503)]))])
    shot = Shot.of_figure(matrix_figure(matrix))
    assert shot.has(LIGHT.wrong, around(cell_of(matrix, 501, 1503).center(), 3))


def test_rates_are_coloured_as_their_bar_says():
    matrix = six_by_six(cells=[], rates=(np.array([(0, 1)]), np.array([0.4])))
    shot, area = Shot.of_figure(matrix_figure(matrix)), MatrixPicture(matrix, PAGE).grid.area
    lowest, highest = (QColor(*colour_table("Viridis")[end].tolist()) for end in (0, -1))
    assert shot.is_at(highest, cell_of(matrix, 0, 1).center())
    assert shot.is_at(lowest, cell_of(matrix, 1, 0).center())
    assert shot.has(highest, around(area.topRight() + QPointF(10, 3), 2))
    assert shot.has(lowest, around(area.bottomRight() + QPointF(10, -3), 2))
    assert texts_of(matrix_figure(matrix))[:3] == ["0", "0.2", "0.4"]


def test_cells_in_a_vector_file_are_those_on_screen():
    colours = np.random.default_rng(1).choice([0, 255], (5, 8, 3)).astype(np.uint8)
    colours[1:3] = colours[0, -1]  # a stretch of one colour that runs on into the next rows

    def figure(painter, area, theme):
        paint_cells(painter, area, colours)

    save_figure([figure], Path("cells.svg"), SIZE)
    image = QImage(*SIZE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer("cells.svg").render(painter)
    for shot in Shot(image), Shot.of_figure(figure):
        assert (shot.pixels[50::100, 50::100] == colours).all()
    assert not list(ET.parse("cells.svg").iter("{http://www.w3.org/2000/svg}image"))


def test_a_tree_shows_its_tests_branches_leaves_and_wrong_splits():
    drawing = TreeDrawing(
        [
            Node(0, -1, "", "s1", 9, "test"),
            Node(1, 0, "left", "s2", 5, "wrong"),
            Node(2, 0, "right", "s3", 4, "folded"),
            Node(3, 1, "0", "−1", 2, "leaf", 1),
            Node(4, 1, "1", "4", 3, "leaf", 2),
        ]
    )
    shot = Shot.of_figure(tree_figure(drawing, selected=0))
    root, wrong, folded, *leaves = (QPointF(*at) for at in TreePicture(drawing, PAGE).points)
    assert shot.has(LIGHT.ink, around(root, 25))
    assert shot.has(tint(LIGHT.halo, 0.55), around(root, 32))
    assert shot.has(LIGHT.wrong, around(wrong, 25))
    assert not shot.has(LIGHT.wrong, around(folded, 25))
    assert shot.is_marked(around(root + (folded - root) * 0.75, 2))
    for number, leaf in enumerate(leaves, start=1):
        assert shot.extent(LIGHT.class_colour(number)).contains(leaf)
    assert {"left", "right", "−1", "no true partner"} <= set(texts_of(tree_figure(drawing)))
    assert shot.has(LIGHT.wrong, LEGEND)
    assert shot.mask(LIGHT.rule, LEGEND, 0).sum() > 20  # the triangle of a folded node


def test_a_folded_branch_with_a_wrong_split_inside_has_a_cross():
    nodes = [Node(0, -1, "", "s1", 9, "test"), Node(1, 0, "0", "s2", 5, "folded", hidden_wrong=2)]
    drawing = TreeDrawing([*nodes, Node(2, 0, "1", "s3", 4, "folded")])
    shot = Shot.of_figure(tree_figure(drawing))
    _, hiding, sound = (QPointF(*at) for at in TreePicture(drawing, PAGE).points)
    assert shot.has(LIGHT.wrong, around(hiding + QPointF(18, 28), 8))
    assert not shot.has(LIGHT.wrong, around(sound + QPointF(18, 28), 8))
    assert "wrong split inside" in texts_of(tree_figure(drawing))


def test_a_trap_is_plotted_point_by_point_between_its_axes():
    block = linkviz.load("figure-5").blocks[0]
    shot, plot = Shot.of_figure(function_figure(block)), FunctionPlot(block, PAGE)
    points = [plot.point(ones, value) for ones, value in enumerate([3, 2, 1, 0, 4])]
    assert all(shot.is_at(LIGHT.accent, point) for point in points)
    assert shot.share_along(LIGHT.accent, points[3], points[4]) > 0.9
    assert points[4].y() < points[0].y() < points[3].y()
    for point in points:
        assert shot.is_marked(around(QPointF(plot.area.left() - 12, point.y()), 6))
        assert shot.is_marked(around(QPointF(point.x(), plot.area.bottom() + 12), 6))
    assert texts_of(function_figure(block))[:6] == [*"01234", "u, the number of ones"]


@pytest.mark.parametrize(("is_log", "share"), [(False, 1 / 11), (True, 1 / 2)])
def test_a_chart_puts_its_points_on_its_scales(is_log, share):
    curves = [
        Curve(np.array([value]), np.array([value]), series=number, line=False, points=True)
        for number, value in enumerate([10.0, 100.0, 1000.0])
    ]
    figure = chart_figure(Chart(curves, "Across", "Up", log_x=is_log, log_y=is_log))
    shot = Shot.of_figure(figure)
    low, middle, high = (shot.extent(LIGHT.series_colour(number)).center() for number in range(3))
    assert low.x() < high.x() and low.y() > high.y()
    assert (low + (high - low) * share - middle).manhattanLength() < 4
    assert shot.is_marked(QRectF(22, high.y() - 5, 30, 10))
    assert shot.is_marked(QRectF(high.x() - 10, PAGE.height() - 42, 20, 14))
    texts = texts_of(figure)
    assert texts.count("1,000") == 2
    assert {"Across", "Up"} <= set(texts)


def test_a_chart_has_its_band_a_strip_above_for_what_is_off_scale_and_a_legend_below():
    x, y = np.array([1.0, 2.0]), np.array([5.0, 5.0])
    curves = [
        Curve(x, y, "measured", band=(y - 2, y - 1)),
        Curve(x, y, "gave up", series=1, line=False, points=True, is_off_scale=True),
    ]
    figure = chart_figure(Chart(curves, off_scale_label="Never found"))
    shot, colour = Shot.of_figure(figure), LIGHT.series_colour(0)

    def rows_across(colour):
        return np.flatnonzero(shot.mask(colour, tolerance=3).mean(axis=1) > 0.5)

    strip, line, band = map(rows_across, (tint(LIGHT.wrong, 0.08), colour, tint(colour, 0.2)))
    assert len(strip) > 10 and len(line) > 0 and len(band) > 10
    assert strip.max() < line.min() < np.median(band)
    assert shot.has(LIGHT.series_colour(1), QRectF(0, strip.min(), PAGE.width(), np.ptp(strip)))
    assert shot.has(LIGHT.series_colour(1), PAGE.adjusted(0, PAGE.height() - 60, 0, 0))
    assert {"measured", "gave up", "Never found"} <= set(texts_of(figure))


@pytest.mark.parametrize(
    ("axis", "texts"),
    [
        (Axis(-0.1, 1.05), ["0", "0.2", "0.4", "0.6", "0.8", "1"]),
        (Axis(-1.2, 1.2, is_whole=True), ["−1", "0", "1"]),
        (Axis(0, 7000, ceiling=2500), ["0", "1,000", "2,000"]),
        (Axis(1, 3, is_log=True), ["10", "20", "50", "100", "200", "500", "1,000"]),
        (Axis(0, 4, is_log=True), ["1", "10", "100", "1,000", "10,000"]),
        (Axis(2.45, 2.65, is_log=True), ["300", "350", "400"]),
        (Axis(-900, 900, is_log=True), []),
    ],
)
def test_ticks_are_round_and_fit(axis, texts):
    assert [text for text in axis.ticks(8).values() if text] == texts


def test_the_jogging_records_are_coloured_by_answer_and_grow_a_tree():
    table, rest = QRectF(0, 0, 300, 500), QRectF(330, 0, 470, 500)
    first, last = (Shot.of_figure(jogging_figure(stage)) for stage in (ENTROPY, WHOLE_TREE))
    no, yes = (first.mask(LIGHT.class_colour(answer), table).sum() for answer in (0, 1))
    assert no == pytest.approx(yes, rel=0.1) and no > 5000  # five days each
    assert first.is_marked(rest)
    assert not first.has(LIGHT.class_colour(1), rest)
    assert last.has(LIGHT.class_colour(1), rest)


def test_an_empty_panel_says_why_in_its_middle():
    shot = Shot.of_figure(message("Nothing yet."))
    assert shot.is_marked(around(PAGE.center(), 20))
    assert not shot.is_marked(QRectF(0, 0, 800, 200))


def rendered(cli, name, *more):
    ended = cli("render", "figure-5", "--seed", 1, "--size", "800x500", "-o", name, *more)
    assert ended.status == 0, ended.err
    return name


def test_the_sheet_of_steps_has_new_links_in_all_panels_but_the_last(cli):
    shot = Shot(QImage(rendered(cli, "steps.png", "--view", "steps")))
    panels = [QRectF(20 + at % 3 * 263, at // 3 * 235, 230, 230) for at in range(6)]
    assert [shot.has(LIGHT.accent, panel) for panel in panels] == [True] * 5 + [False]
    assert "known" in texts_in(rendered(cli, "steps.svg", "--view", "steps"))


def test_a_film_has_its_caption_below_its_picture(cli):
    Image.open(rendered(cli, "film.gif", "--step", 0)).convert("RGB").save("first.png")
    shot = Shot(QImage("first.png"))
    assert shot.is_marked(QRectF(0, 0, 800, 400))
    assert shot.is_marked(QRectF(0, 455, 800, 45))
