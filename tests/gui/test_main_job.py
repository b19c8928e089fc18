from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from linkviz.document.model import Document
from tests.support.command_line import python
from tests.support.driver import naming_file, pressing, wait_until
from tests.support.published import ROOT, instance

MARGIN = QPoint(36, 36)


def test_from_an_empty_canvas_through_figure_5_to_the_heatmaps(launch):
    app = launch(Document())
    for x in 100, 260, 420:
        for y in 150, 290:
            app.double_click(app.canvas, QPoint(x, y))
    for first, last in (1, 4), (3, 6):
        app.drag(app.canvas, app.variable(first) - MARGIN, app.variable(last) + MARGIN)
        app.press("B")
    assert app.formula == "trap4(s1 s2 s3 s4) + trap4(s3 s4 s5 s6)"

    app.click(app.window.tabs, app.window.tabs.tabRect(1).center())
    new, known = [], []
    for variable in 1, 3, 2, 5, 4, 6:
        app.click(app.canvas, app.variable(variable))
        assert app.sentence.startswith(f"Flipping s{variable} ")
        new.append(len(app.links("new")))
        known.append(len(app.links("known")))
    assert (new, known) == ([3, 4, 1, 2, 1, 0], [0, 3, 7, 8, 10, 11])
    assert "11 of 11 links · 0 spurious · 0 missed" in app.texts

    app.press("Ctrl+3")
    board = app.optima.heatmaps.board
    assert [grid.window.size().toTuple() for grid in board.grids()] == [(6, 6)] * 4
    assert "exactly the blocks" in app.sentence


def test_the_first_start_is_figure_5_ready_to_step(launch):
    app = launch()
    assert "linkviz" in app.window.windowTitle()
    app.press("Right", "Right")
    assert app.links("new") == [(2, 3), (3, 4), (3, 5), (3, 6)]
    assert app.detect.tree.tree.drawing().nodes[0].label == "s3"
    app.press("Left")
    assert app.links("new") == [(1, 2), (1, 3), (1, 4)]


def test_a_what_if_edit_keeps_the_step(launch):
    app = launch()
    app.press("Right", "Right")
    app.enter(app.window.formula.line, "trap(s1..s4) + trap(s3..s6) + trap(s6..s8)")
    assert app.sentence.startswith("Flipping s3")


def test_playing_pausing_and_scrubbing(launch):
    app = launch()
    timeline, playhead = app.detect.timeline, app.detect.playhead
    app.press("Space", "Space")
    assert (playhead.position, playhead.is_playing) == (1, False)
    app.press(*["."] * 10, "Space")
    wait_until(lambda: not playhead.is_playing)
    assert app.sentence.startswith("Flipping s6")
    app.click(timeline.scrubber, QPoint(timeline.scrubber.width() * 3 // 8, 30))
    assert app.sentence.startswith("Flipping s2")


def test_new_links_grow_and_the_next_key_interrupts(launch):
    app = launch()
    app.session.animates = True
    app.detect.playhead.set_speed(0.01)
    app.press("Right")
    assert app.canvas.frame().layers[0].grown < 0.5
    app.press("Right", "Left")
    assert app.canvas.frame().layers[0].grown == 1


def test_a_saved_document_reopens_to_the_same_picture_and_run(launch):
    app = launch("C4_10", population=200)
    app.drag(app.canvas, app.variable(1), app.variable(1) + QPoint(-50, 20))
    picture, links = app.session.positions, app.links("spurious")
    app.answer(naming_file(Path("ring").resolve()))
    app.press("Ctrl+S", "Ctrl+N")
    app.answer(naming_file(Path("ring.linkviz").resolve()))
    app.press("Ctrl+O", "Ctrl+2", "End")
    assert (app.session.positions == picture).all()
    assert app.links("spurious") == links != []
    assert app.window.windowTitle() == "ring.linkviz – linkviz"


def test_closing_asks_about_unsaved_work(launch):
    app = launch()
    app.press("V")
    app.answer(pressing("Cancel"))
    app.press("Ctrl+W")
    assert app.window.isVisible()


def test_a_published_file_shows_its_spurious_links(launch):
    app = launch()
    app.answer(naming_file(instance("cnf/uf20-01.cnf")))
    app.press("Ctrl+O")
    assert "Read as DIMACS CNF" in app.texts
    app.enter(app.detect.settings.fields["population"], "500")
    assert f"{len(app.links('spurious'))} spurious" in app.texts
    assert len(app.links("spurious")) > 20


def test_a_long_run_can_be_cancelled_and_the_old_result_stays(launch):
    app = launch("maxsat(400)", population=20)
    field = app.detect.settings.fields["population"]
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "200000")
    QTest.keyClick(field, Qt.Key.Key_Return)
    wait_until(lambda: "previous result" in app.texts)
    app.push("Cancel")
    assert "Cancelled." in app.texts
    assert app.detect.outcome.run.population == 20
    app.press("Ctrl+Z")
    assert "Cancelled." not in app.texts


def test_the_heatmaps_of_trap5_show_its_twenty_blocks(launch):
    app = launch("separate(trap5, blocks=20)", "lllc")
    board = app.optima.heatmaps.board
    shot, square = board.grab().toImage(), board.grids()[1].area  # Similarity(0,1)
    centres = (np.arange(20) + 0.5) / 20 * square.width()
    pixels = [
        [shot.pixelColor((square.topLeft() + QPointF(x, y)).toPoint()) for x in centres]
        for y in centres
    ]
    is_zero = np.array([[pixel.name() == "#440154" for pixel in row] for row in pixels])
    assert (is_zero == np.eye(20)).all()


def test_the_window_never_loads_the_compiler_and_quits_cleanly():
    script = """
import sys
import linkviz
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
sys.path.insert(0, ROOT)
from tests.support.driver import Driver

def use():
    app = Driver(next(w for w in QApplication.topLevelWidgets() if w.isVisible()))
    app.settle()
    app.press("End", "Ctrl+1", "Ctrl+3", "Ctrl+4", "Ctrl+2")
    print(app.sentence, {"numba", "scipy"} & set(sys.modules))
    app.press("Ctrl+Q")

application = QApplication([])
QTimer.singleShot(0, use)
linkviz.show(linkviz.Problem.from_callable(lambda x: x[0] * x[1] + x[2], variables=3))
"""
    ended = python(script.replace("ROOT", repr(str(ROOT))), timeout=120)
    assert (ended.status, ended.out.endswith("Found 1 link. set()\n")) == (0, True), ended


def test_a_run_under_way_is_dropped_when_the_size_changes_out_of_sight(launch):
    app = launch("C4_5")
    app.session.configure("Seed", replace(app.session.document.run, seed=2))
    app.window.workspaces.switch_to("design")
    app.window.commands.actions["add-variable"].trigger()
    app.settle()
    app.press("Ctrl+2")
    assert app.detect.outcome.run.variables == 11
