from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkviz.draw.figures.raster import HEADER
from linkviz.formats.sweep_file import read_sweep
from tests.support.driver import Driver, naming_file, wait_until
from tests.support.published import FIXTURES


def cell(board, panel, row, column):
    return board.grids()[panel].placed(QRectF(column - 1, row - 1, 1, 1)).center().toPoint()


def colours_on_screen(board):
    shot, numbers = board.grab().toImage(), range(1, board.maps.problem.variables + 1)
    return np.array([[shot.pixel(cell(board, 0, i, j)) for j in numbers] for i in numbers])


def test_the_read_out_selection_and_shared_zoom(launch):
    app = launch("table-1", "lllc")
    board = app.optima.heatmaps.board
    QTest.mouseMove(app.window.windowHandle(), board.mapTo(app.window, cell(board, 1, 7, 4)))
    assert "s7, s4  ·  counts 00:1 01:3 10:0 11:1" in app.texts
    app.click(board, cell(board, 1, 7, 4))
    assert app.canvas.frame().selected == {3, 6}
    app.scroll(board, cell(board, 0, 2, 2), 3)
    assert board.grids()[0].window.width() < 12
    assert board.grids()[3].window == board.grids()[0].window


def test_shuffled_rows_snap_into_blocks_and_the_timeline_adds_optima(launch):
    app = launch("separate(trap4, blocks=5, shuffle=true)", "lllc")
    panel = app.optima.heatmaps
    app.choose(panel.choices["show"], "consensus")
    app.choose(panel.sorting, "found")
    image = colours_on_screen(panel.board)
    assert all((image[at : at + 4, at : at + 4] == image[0, 0]).all() for at in range(0, 20, 4))
    app.press("Home", "Right", "Right")
    assert app.sentence.startswith("With 2 optima")
    assert len(np.unique(colours_on_screen(panel.board))) <= 3


def test_dragging_the_cut_and_typing_a_count(launch):
    app = launch("separate(trap5, blocks=8)", "lllc")
    app.open_tab("Dendrogram")
    board = app.optima.dendrogram.board
    area = board.dendrogram
    app.drag(
        board,
        area.center().toPoint(),
        QPoint(int(area.left()) + 1, int(area.center().y())),
    )
    assert app.sentence.startswith("LLLC finds 1 group,")
    app.enter(app.optima.settings.fields["groups"], "6")
    assert app.sentence.startswith("LLLC finds 6 groups")
    app.push("Why?")
    app.push("Use the default grouping")
    assert "8 groups: exactly the blocks" in app.sentence


def test_a_climber_flip_by_flip_and_two_optima_compared(launch):
    app = launch("separate(trap5, blocks=4)", "lllc")
    app.open_tab("Search")
    start = app.canvas.frame().bits
    app.press("Right")
    assert (app.canvas.frame().bits != start).sum() == 1
    app.press("End")
    assert app.sentence.endswith("this is optimum 1.")
    raster = app.optima.search.raster
    for row in 0, 1:
        app.click(raster, QPoint(200, HEADER + int((row + 0.5) * raster.row_height)))
    assert app.sentence.startswith("Optima 1 and 2 differ in")
    assert len(app.canvas.frame().selected) % 5 == 0 < len(app.canvas.frame().selected)


def test_pasted_optima_need_no_fitness_function(launch):
    app = launch()
    QApplication.clipboard().setText((FIXTURES / "optima.csv").read_text())
    app.press("Ctrl+Shift+V")
    assert app.sentence.startswith("LLLC finds 2 groups")
    assert app.problem.names == ("height", "weight", "age", "mood")


def test_an_experiment_pauses_resumes_saves_and_leads_to_the_debugger(launch, windows):
    app = launch()
    app.press("Ctrl+4")
    experiments = app.experiments
    experiments.start_button.click()
    wait_until(lambda: experiments.results.rows)
    app.push("Pause")
    assert "of 25 bisections, paused." in app.texts
    app.push("Resume")
    assert "25 bisections. Click a point" in app.texts
    assert "R² = 0.9" in experiments.growth.view.chart.curves[0].label
    app.answer(naming_file(Path("results.csv").resolve()))
    app.push("Save CSV")
    assert sorted(read_sweep(Path("results.csv"))[0]) == sorted(experiments.results.rows)
    for title in "Success rate", "One bisection", "Growth":
        app.open_tab(title)

    app.answer(naming_file(Path("results.csv").resolve()))
    app.press("Ctrl+O")
    view, curve = experiments.growth.view, experiments.growth.view.chart.curves[0]
    view.grab()
    app.click(
        view.viewport(),
        view.mapFromScene(view.plotItem.vb.mapViewToScene(QPointF(curve.x[1], curve.y[1]))),
    )
    debugger = Driver(windows.open_ones[1])
    debugger.settle()
    assert debugger.problem.variables == 20
    assert "small-sample:" in debugger.texts


def test_experiments_measure_the_users_own_structure_until_another_is_picked(launch):
    app = launch("C4_5")
    app.press("Ctrl+1", "Ctrl+A", "V", "Ctrl+4")
    experiments = app.experiments
    assert experiments.form.source.currentText() == "The current problem"
    app.push("Start")
    assert "5 bisections. Click a point" in app.texts
    assert {row.variables for row in experiments.results.rows} == {11}
    app.choose(experiments.form.source, "figure-9")
    app.press("Ctrl+1", "Ctrl+4")
    assert experiments.form.source.currentText().startswith("Figure 9")
