"""Enlarging, sorting and filtering the matrix and the heatmaps."""

import numpy as np
from PySide6.QtCore import QRectF

from linkviz.draw.figures.matrix_picture import MatrixPicture
from linkviz.draw.primitives.theme import LIGHT
from tests.support.pixels import Shot, tint

SHUFFLED = "separate(trap4, blocks=5, shuffle=true)"
FOUND = tint(LIGHT.ink, 0.8)


def cells_with(colour, view, panel=0):
    shot, grid = Shot.of_widget(view), view.grids()[panel]
    places = range(len(grid.order.variables))
    centres = [[grid.placed(QRectF(x, y, 1, 1)).center() for x in places] for y in places]
    return np.array([[shot.is_at(colour, centre) for centre in row] for row in centres])


def blocks(count, size):
    return np.kron(np.eye(count), np.ones((size, size))).astype(bool)


def test_one_key_gives_the_matrix_the_main_area_and_gives_it_back(launch):
    app = launch("C4_5")
    view, width = app.detect.matrix.view, app.canvas.width()
    app.press("E")
    assert not app.canvas.isVisible()
    assert view.isVisible()
    assert view.width() > width
    app.press("Right", "+")
    assert view.grids()[0].window.width() < 10
    app.press("0", "E")
    assert app.canvas.hasFocus()
    assert (app.detect.view, app.canvas.width(), view.window_of_cells) == ("tree", width, None)
    app.open_tab("Matrix")
    app.push("Enlarge")
    app.open_tab("Strings")
    assert app.canvas.isVisible()


def test_a_shuffled_run_shows_its_blocks_at_every_step_and_rows_slide_to_another_order(launch):
    app = launch(SHUFFLED)
    small, large, sorter = app.detect.tree.matrix, app.detect.matrix.view, app.detect.sorter
    app.press("E")
    links = blocks(5, 4) & ~np.eye(20, dtype=bool)
    assert (cells_with(FOUND, large) == links).all()
    app.press("Home", "Right", "Right")
    assert (cells_with(LIGHT.paper, large) == ~links).all()
    assert (small.grids()[0].order.variables == large.grids()[0].order.variables).all()

    app.press("End")
    before, start = Shot.of_widget(large).pixels, sorter.order.places
    app.session.animates = True
    app.press("O")
    sorter.sliding.setCurrentTime(sorter.sliding.duration() // 2)
    assert np.allclose(large.grids()[0].order.places, (start + np.arange(20)) / 2)
    halfway = Shot.of_widget(large)
    assert halfway.has(FOUND, large.grids()[0].area)
    sorter.sliding.setCurrentTime(sorter.sliding.duration())
    assert (before != halfway.pixels).any()
    assert (halfway.pixels != Shot.of_widget(large).pixels).any()
    assert (
        np.argwhere(np.triu(cells_with(FOUND, large))).tolist() == app.problem.truth.links.tolist()
    )
    app.press("Ctrl+3")
    assert app.optima.heatmaps.sorting.key == "index"


def test_the_legend_switches_layers_in_the_matrix_and_on_the_canvas(launch):
    app = launch("C4_5", population=20)
    app.press("End")
    app.open_tab("Matrix")
    view = app.detect.matrix.view
    picture = MatrixPicture(view.matrix(), view.area)
    assert Shot.of_widget(view).has(LIGHT.wrong, picture.grid.area)
    app.click(view, picture.key_places["spurious"].center().toPoint())
    assert not Shot.of_widget(view).has(LIGHT.wrong, picture.grid.area)
    assert "spurious" in app.canvas.frame().hidden
    app.press("2", "1")
    assert Shot.of_widget(view).has(LIGHT.wrong, picture.grid.area)
    assert not cells_with(FOUND, view).any()


def test_shuffled_traps_end_on_twenty_blocks_and_a_scene_keeps_the_view(launch):
    app = launch("separate(trap5, blocks=20, shuffle=true)", "lllc")
    app.press("E")
    assert (cells_with("#440154", app.optima.heatmaps.board, panel=1) == blocks(20, 5)).all()
    app.press("Ctrl+Shift+A")
    assert app.session.document.scenes[0].state == {"order": "found", "enlarged": True}
    app.press("E", "O")
    app.window.lesson.go(0)
    assert (app.canvas.isVisible(), app.optima.heatmaps.sorting.key) == (False, "found")


def test_the_lesson_s_blocks_still_come_out_of_noise(launch):
    app = launch("lesson-6")
    app.window.lesson.go(6)
    app.settle()
    panel = app.optima.heatmaps
    assert panel.board.grids()[0].order.variables.tolist() == list(range(40))
    app.press("PgDown")
    assert (panel.board.grids()[0].order.variables == app.optima.outcome.run.hierarchy.leaves).all()
    assert panel.sorting.currentText() == "By what was found"
