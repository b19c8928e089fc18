"""What the window's panels show of a run, pixel by pixel."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import linkviz
from linkviz.draw.figures.raster import HEADER
from linkviz.draw.primitives.theme import LIGHT, TRUE_OUTLINE, colour_table
from tests.support.driver import LEFT, NO_KEYS
from tests.support.pixels import Shot, around, tint

HIGHEST = QColor(*colour_table("Viridis")[-1].tolist())


@pytest.fixture
def light(launch):
    def start(*arguments, **settings):
        app = launch(*arguments, **settings)
        assert app.session.theme == LIGHT
        return app

    return start


def part(shot, left, top, right, bottom):
    """A rectangle by its edges, as shares of the whole."""
    width, height = shot.area.size().toTuple()
    return QRectF(QPointF(left * width, top * height), QPointF(right * width, bottom * height))


def export_preview(app, title):
    shots = []

    def look(dialog):
        QTest.keyClicks(dialog.subject, title)
        shots.append(Shot(dialog.picture.pixmap().toImage()))
        dialog.reject()

    app.answer(look)
    app.press("Ctrl+E")
    return shots[0]


def test_a_step_of_ili_shows_on_the_canvas_and_in_each_panel(light):
    app = light("figure-5")
    app.press("Right", "Right")
    canvas = Shot.of_widget(app.canvas)
    for style, colour in ("new", LIGHT.accent), ("known", LIGHT.line):
        assert len(app.links(style)) >= 3
        assert all(canvas.has(colour, around(app.link(*link), 8)) for link in app.links(style))

    scrubber = Shot.of_widget(app.detect.timeline.scrubber)
    done, current = scrubber.extent(LIGHT.done), scrubber.extent(LIGHT.halo)
    assert done.left() < 20 and done.left() + current.width() < current.left()
    assert current.right() < scrubber.area.width() / 3
    above_the_steps = QRectF(0, 0, current.right(), current.top() - 2)
    assert scrubber.is_marked(above_the_steps, LIGHT.panel)  # precision and recall

    play = Shot.of_widget(app.detect.timeline.buttons["play"])
    heights = play.mask(LIGHT.ink).sum(axis=0)
    heights = heights[heights > 0]
    assert len(heights) > 5 and heights[1] > heights[-1]  # a triangle that points right

    listing = Shot.of_widget(app.detect.controls.listing)
    line = listing.extent(tint(LIGHT.halo, 0.35, LIGHT.panel))
    assert listing.is_marked(line.adjusted(30, 1, -1, -1), tint(LIGHT.halo, 0.35, LIGHT.panel))
    assert listing.is_marked(QRectF(0, 0, line.width(), line.top() - 1), LIGHT.panel)

    matrix = Shot.of_widget(app.detect.tree.matrix)
    [grid] = app.detect.tree.matrix.grids()
    for i, j in app.links("new"):
        partner = i + j - 3  # of s3, whose row this step fills
        assert matrix.is_at(LIGHT.accent, grid.placed(QRectF(partner - 1, 2, 1, 1)).center())

    tree = Shot.of_widget(app.detect.tree.tree)
    assert all(tree.mask(LIGHT.class_colour(number)).sum() > 100 for number in range(3))

    gains = Shot.of_widget(app.detect.tree.gains)
    bars = gains.mask(tint(LIGHT.accent, 0.45), tolerance=2)
    lengths = [np.flatnonzero(row).max() for row in bars if row[48:52].all()]
    assert lengths
    assert lengths[0] == pytest.approx(max(lengths), abs=1) and lengths[0] > lengths[-1]

    app.open_tab("Strings")
    table = Shot.of_widget(app.detect.strings.view)
    perturbed = table.extent(tint(LIGHT.halo, 0.35))
    assert perturbed.height() > 0.8 * table.area.height()
    assert table.is_marked(QRectF(perturbed.left(), 4, 20, 16), tint(LIGHT.halo, 0.35))
    histogram = Shot.of_widget(app.detect.strings.histogram)
    colours = [LIGHT.class_colour(number) for number in range(3)]
    places = [histogram.extent(colour).left() for colour in colours]
    assert places == sorted(places)
    assert any(table.mask(LIGHT.class_colour(number)).sum() > 500 for number in range(7))
    exported = export_preview(app, "Strings")
    assert exported.mask(tint(LIGHT.halo, 0.35), tolerance=2).any(axis=1).mean() > 0.7

    app.open_tab("Compare")
    app.push("Keep this run")
    app.push("New")
    app.choose(app.detect.compare.shown, "graphs")
    graphs = Shot.of_widget(app.detect.compare.graphs)
    for left in 0, 0.5:
        assert graphs.is_marked(QRectF(left * graphs.area.width(), 0, graphs.area.width() / 2, 22))
        assert graphs.has(LIGHT.ink, part(graphs, left, 0.2, left + 0.5, 0.8))


def test_designing_shows_the_function_a_rubber_band_and_what_a_drop_would_do(light):
    app = light("figure-5")
    app.press("Ctrl+1")
    plot = Shot.of_widget(app.design.blocks.editor.plot)
    y, x = np.nonzero(plot.mask(LIGHT.accent))
    assert len(x) > 100
    assert y[x.argmax()] < y[x.argmin()] < y.max() - 50  # down from 3 to 0, and up to 4

    def while_dragging(start, end):
        QTest.mousePress(app.canvas, LEFT, NO_KEYS, start)
        QTest.mouseMove(app.canvas, end)
        shot = Shot.of_widget(app.canvas)
        app.press("Esc")
        QTest.mouseRelease(app.canvas, LEFT, NO_KEYS, end)
        return shot

    band = while_dragging(QPoint(10, 10), QPoint(90, 50)).extent(tint(LIGHT.accent, 0.08))
    assert band.getCoords() == pytest.approx((10, 10, 90, 50), abs=2)

    target, radius = app.variable(5), app.canvas.picture().radius
    above = around(target - QPoint(0, round(radius) + 20), 10)
    assert not Shot.of_widget(app.canvas).has(LIGHT.ink, above)
    tag = while_dragging(app.variable(1), target)
    assert tag.mask(LIGHT.ink, above).mean() > 0.3 and tag.is_marked(above, LIGHT.ink)


def test_too_few_strings_leave_spurious_and_missed_links_and_marks_on_the_scrubber(light):
    app = light("C4_4", population=14)
    app.press("End")
    canvas = Shot.of_widget(app.canvas)
    assert app.links("spurious") and app.links("missed")
    assert all(canvas.has(LIGHT.wrong, around(app.link(*at), 5)) for at in app.links("spurious"))
    assert all(canvas.has(LIGHT.ghost, around(app.link(*at), 20)) for at in app.links("missed"))
    assert Shot.of_widget(app.detect.timeline.scrubber).has(LIGHT.wrong)


def test_probing_shows_its_halving_search_above_the_witness(light):
    app = light("separate(trap4, blocks=8)", "probe")
    app.press("Home", "Right")
    shot = Shot.of_widget(app.detect.panels["witness"].witness)
    bars = shot.mask(tint(LIGHT.accent, 0.3, tint(LIGHT.line, 0.08)), tolerance=3)
    rows = np.flatnonzero(bars[:, 13])
    assert len(rows) > 20
    assert bars[rows[0]].sum() > bars[rows[-1]].sum()
    assert shot.is_marked(QRectF(0, 0, shot.area.width(), 30))
    assert shot.is_marked(shot.area.adjusted(0, rows[-1] + 10, 0, 0))


def test_heatmaps_the_dendrogram_and_the_optima_of_three_traps(light):
    app = light("separate(trap4, blocks=3)", "lllc")
    panel = app.optima.heatmaps
    board = panel.board
    app.choose(panel.choices["show"], "consensus")
    app.choose(panel.choices["outlines"], "true")
    shot, [grid] = Shot.of_widget(board), board.grids()

    def corner(row, column):
        return grid.placed(QRectF(column, row, 1, 1)).topLeft()

    for row, column in np.ndindex(12, 12):
        agrees_always = shot.is_at(HIGHEST, corner(row + 0.22, column + 0.5))  # above its digits
        assert agrees_always == (row // 4 == column // 4)

    def is_outlined(area):  # a thin line takes on some of the colour beneath it
        return shot.mask(TRUE_OUTLINE, area, 60).any()

    assert is_outlined(QRectF(corner(3.9, 5), corner(4.1, 7)))
    assert not is_outlined(QRectF(corner(3.9, 9), corner(4.1, 11)))
    assert is_outlined(shot.area.adjusted(0, shot.area.height() - 24, 0, 0))
    assert export_preview(app, "Heatmaps").mask(HIGHEST).mean() > 0.1

    app.click(board, corner(1.5, 1.5).toPoint())
    shot = Shot.of_widget(board)
    assert shot.is_at(tint("white", 0.35, HIGHEST), corner(1.22, 3.5))
    assert shot.is_at(HIGHEST, corner(2.22, 3.5))

    app.open_tab("Dendrogram")
    board = app.optima.dendrogram.board
    shot, area = Shot.of_widget(board), board.dendrogram
    cut = shot.mask(LIGHT.wrong, area).sum(axis=0).argmax()
    assert 0.3 < cut / area.width() < 0.7
    beyond_the_cut = QRectF(area.left() + cut - 12, area.top(), 2, area.height() - 4)
    crossed = (~shot.mask(LIGHT.paper, beyond_the_cut, 50)).any(axis=1)  # a line may blur
    assert np.count_nonzero(np.diff(crossed.astype(int)) == 1) == 3  # a branch for each trap
    leaves = shot.mask(LIGHT.accent, QRectF(area.right() - 3, area.top(), 2, area.height()), 60)
    assert np.count_nonzero(np.diff(leaves.any(axis=1).astype(int)) == 1) == 12

    app.open_tab("Search")
    raster = app.optima.search.raster
    shot = Shot.of_widget(raster)
    ones = shot.mask(LIGHT.muted, tolerance=0)[HEADER + 2]
    zeros = shot.mask(LIGHT.panel, tolerance=0)[HEADER + 2]
    columns = np.flatnonzero(ones | zeros)
    assert len(columns) > 100
    centres = np.linspace(columns[0], columns[-1], 25)[1::2].astype(int)
    optimum = linkviz.detect("separate(trap4, blocks=3)", "lllc", seed=1).optima[0]
    assert ones[centres].tolist() == optimum.astype(bool).tolist()


def test_heatmaps_zoom_about_the_pointer_pan_within_their_edges_and_reset(light):
    app = light("separate(trap4, blocks=10)", "lllc")
    board = app.optima.heatmaps.board
    point = board.grids()[3].placed(QRectF(30, 9, 1, 1)).center()
    app.scroll(board, point.toPoint(), 6)
    assert board.grids()[3].window.width() < 20
    assert board.cell_at(point) == (9, 30)
    app.drag(board, point.toPoint(), point.toPoint() + QPoint(2000, 2000))
    assert board.grids()[0].window.topLeft() == QPointF(0, 0)
    app.scroll(board, point.toPoint(), 40)
    assert board.grids()[0].window.width() == pytest.approx(3)
    app.double_click(board, point.toPoint())
    assert board.grids()[0].window == QRectF(0, 0, 40, 40)
