"""The spotlight, the pen, the pointer, the blank screen and the speaker's view."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkviz.draw.primitives.theme import BLANK, MARKER
from linkviz.gui.widgets.views import GridView
from tests.support.driver import LEFT, NO_KEYS, wait_until
from tests.support.pixels import Shot, around
from tests.support.published import ROOT
from tests.support.scenes import inked, lecture

TALK = lecture(
    {"workspace": "design", "title": "One", "notes": "Say *hello*"},
    {"workspace": "words", "view": "title", "title": "Two"},
    {"workspace": "design", "title": "Three"},
)


def darkest(widget, at, reach):
    return Shot.of_widget(widget).within(around(at, reach)).min()


def test_a_spotlight_leaves_the_chosen_variables_clear_and_is_kept_by_a_scene(launch):
    app = launch("chain(trap3, blocks=2)", population=200)
    app.press("End")
    app.open_tab("Matrix")
    matrix = app.workspace.panels["matrix"].findChild(GridView)

    def levels():
        cells = [matrix.grids()[0].cell(*cell).center().toPoint() for cell in ((0, 1), (3, 4))]
        discs = [darkest(app.canvas, app.variable(number), 8) for number in (1, 5)]
        return discs + [darkest(matrix, cell, 3) for cell in cells]

    before = levels()
    app.session.select(frozenset({0, 1, 2}))
    app.press("Shift+S")
    change = np.subtract(levels(), before)
    assert np.abs(change[[0, 2]]).max() < 20
    assert change[[1, 3]].min() > 120
    assert app.window.lesson.capture().spotlight == (0, 1, 2)
    app.press("Shift+S")
    assert levels() == before


def test_a_spotlight_veils_the_other_columns_of_the_strings(launch):
    app = launch("chain(trap3, blocks=2)", population=10)
    app.press("Right")
    app.open_tab("Strings")
    view = app.workspace.panels["strings"].view
    before = Shot.of_widget(view).pixels
    app.session.set_spotlight(frozenset({0, 1}))
    changed = np.flatnonzero((Shot.of_widget(view).pixels != before).any(axis=(0, 2)))
    assert 3 * 22 < np.ptp(changed) <= 4 * 22  # s2 is lit, and s3 to s5 are veiled


def test_ink_lies_over_the_stage_until_it_is_wiped_or_the_scene_changes(launch):
    app = launch(TALK)
    app.press("F5", "Shift+P")
    native, positions = app.window.windowHandle(), app.session.document.positions
    for key in "Shift+X", "PgDown":
        start = app.canvas.mapTo(app.window, app.variable(1))
        QTest.mousePress(native, LEFT, NO_KEYS, start)
        QTest.mouseMove(native, start + QPoint(80, 0))
        QTest.mouseRelease(native, LEFT, NO_KEYS, start + QPoint(80, 0))
        assert inked(app.window, MARKER)[start.y(), start.x() : start.x() + 80].all()
        assert app.session.document.positions == positions
        app.press(key)
        assert not inked(app.window, MARKER).any()
    app.press("Esc")
    assert (app.window.tools.tool, app.window.isFullScreen()) == (None, True)


def test_the_pointer_follows_the_mouse_and_an_idle_cursor_hides(launch):
    app = launch(TALK)
    app.press("F5")
    app.window.tools.idle.setInterval(10)
    QTest.mouseMove(app.window.windowHandle(), QPoint(40, 50))
    wait_until(QApplication.overrideCursor, 5)
    app.window.tools.idle.setInterval(60_000)
    QTest.mouseMove(app.window.windowHandle(), QPoint(60, 50))
    assert not QApplication.overrideCursor()
    app.press("Shift+L")
    colour = app.window.grab().toImage().pixelColor(60, 50)
    assert abs(colour.green() - QColor(MARKER).green()) < 30
    app.press("F5")
    assert not QApplication.overrideCursor()


def test_any_key_of_a_clicker_ends_a_blank_screen_and_does_nothing_else(launch):
    app = launch(TALK)
    app.session.select(frozenset({0, 4}))
    app.press("Shift+F5")
    for number, key in enumerate(["B", ".", "PgDown", "PgUp", "Esc", "F5", "Shift+F5", "Down"]):
        app.press("B."[number % 2])
        assert inked(app.window, BLANK).all()
        app.press(key)
        assert not inked(app.window, BLANK).all()
        assert (app.window.lesson.index, app.window.isFullScreen()) == (0, True)
    assert len(app.problem.blocks) == 2
    app.press("Esc", "B")
    assert len(app.problem.blocks) == 3


def test_the_clicker_works_in_the_speaker_s_view(launch):
    app = launch(TALK)
    speaker = app.window.speaker
    app.press("F5")
    assert not speaker.isVisible()
    app.press("F7")
    speaker.activateWindow()
    wait_until(speaker.isActiveWindow, 5)
    page = speaker.page()
    assert (page.place, page.following.title) == ("Scene 1 of 3", "Two")
    assert speaker.accessibleName() == "Say hello"
    assert Shot(page.preview).has(app.session.theme.accent)  # the bar under the next title
    alerts = []
    for key in Qt.Key.Key_PageDown, Qt.Key.Key_B, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown:
        QTest.keyClick(speaker.windowHandle(), key)
        alerts.append(bool(speaker.page().alert))
        speaker.grab()
    assert alerts == [False, True, False, False]
    assert (speaker.page().place, speaker.page().following) == ("Scene 3 of 3", None)
    app.press("Esc")
    assert not speaker.isVisible()


def test_the_speaker_s_view_opens_on_the_other_display():
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 900},
        {"name": "projector", "x": 1440, "y": 0, "width": 1280, "height": 720},
    ]
    Path("screens.json").write_text(json.dumps({"screens": screens}))
    code = """
from PySide6.QtWidgets import QApplication
from linkviz.gui.shell.window import MainWindow
application, window = QApplication([]), MainWindow()
window.workspaces.switch_to("words")
window.show()
for display in 1, 0:
    window.presenter.present_on(display)
    application.processEvents()
    for shown in window, window.speaker:
        print(shown.isVisible() and application.screenAt(shown.geometry().center()).name())
window.close()
"""
    platform = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json", "PYTHONPATH": str(ROOT)}
    said = subprocess.check_output([sys.executable, "-c", code], env=os.environ | platform)
    assert said.split() == [b"projector", b"laptop", b"laptop", b"projector"]


def test_the_stage_leaves_out_hints_on_using_the_window(launch):
    app = launch("trap(s1 s2 s3)", population=50)
    assert app.sentence.startswith("ILI with 50 strings is ready. Press → to step")
    app.press("F5")
    assert app.window.stage.caption.text() == "ILI with 50 strings is ready."
