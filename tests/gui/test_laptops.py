"""Keyboards, trackpads and files as a Mac or Windows presents them, through synthesised events."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

import linkviz
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.chart_view import ChartView
from linkviz.gui.widgets import keys
from linkviz.gui.widgets.views import GridView
from tests.support.driver import NO_KEYS
from tests.support.killing import kill_after

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
# Minimise, hide, switch, Spotlight, the Dock, screenshots, log out, lock, full screen and zoom.
OF_MACOS = (
    "Ctrl+M Ctrl+Alt+M Ctrl+H Ctrl+Alt+H Ctrl+Tab Ctrl+` Ctrl+, Ctrl+Space Ctrl+Alt+D Ctrl+Alt+W "
    "Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Shift+Q Meta+Ctrl+Q Meta+Ctrl+F Ctrl+Alt+8 "
    "Ctrl+F1 Ctrl+F2 Ctrl+F3 Ctrl+F5 Ctrl+Alt+Esc"
)


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)


def swipe(widget, x, y, held=NO_KEYS):
    at, by = QPointF(widget.rect().center()), QPoint(x, y)
    phase, buttons = Qt.ScrollPhase.ScrollUpdate, Qt.MouseButton.NoButton
    event = QWheelEvent(at, widget.mapToGlobal(at), by, by * 2, buttons, held, phase, False)
    QApplication.sendEvent(widget, event)


def pinch(widget, at, growth):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    places = QPointF(at), QPointF(at), widget.mapToGlobal(QPointF(at))
    QApplication.sendEvent(widget, QNativeGestureEvent(kind, device, 2, *places, growth, QPointF()))


@pytest.mark.usefixtures("mac")
def test_a_mac_s_keys_need_no_fn_and_leave_the_system_s_alone(launch):
    app = launch()
    table = app.window.commands
    shown = [action.shortcut().toString() for action in table.actions.values()]
    assert all(shown)
    assert [key for key in shown if re.search(r"F\d|Home|End|Pg|Del", key)] == []
    used = [key for command in table.commands.values() for key in keys.own_keys(command.keys)]
    texts = [key.toString() for key in used]
    assert len(texts) == len(set(texts))
    assert [key for key in OF_MACOS.split() if QKeySequence(key) in used] == []
    assert [key for key in texts if key.startswith("Alt+")] == []  # those type characters

    app.press("Meta+Ctrl+2")
    assert app.window.lesson.scenes
    app.press("Ctrl+Shift+Return")
    assert app.window.presenter.is_presenting
    assert (
        app.detect.timeline.buttons["first"].toolTip().endswith(f"({keys.key_name('Ctrl+Left')})")
    )


def test_no_sentence_spells_out_a_key_that_a_mac_names_otherwise():
    spelt = re.compile(r"\b((Ctrl|Alt|Shift)\+|F\d\b|Page (Up|Down)|(Press |\()(Home|End)\b)")
    sentences = [
        node.value
        for path in (Path(linkviz.__file__).parent / "gui").rglob("*.py")
        if path.name != "keys.py"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and re.search(r"\b[a-z]{2,}\b", str(node.value))
    ]
    assert sentences
    assert [text for text in map(str, sentences) if spelt.search(text)] == []


def test_the_platform_s_standard_keys_work(launch):
    app = launch("figure-5")
    for key in QKeySequence.keyBindings(QKeySequence.StandardKey.Undo):
        app.press("V")
        assert app.problem.variables == 7
        app.press(key.toString())
        assert app.problem.variables == 6


@pytest.mark.parametrize(
    ("text", "is_typed"), [("ę", True), ("€", True), ("e", False), ("", False)]
)
def test_altgr_types_in_a_field_although_a_command_has_its_key(launch, text, is_typed):
    app = launch()
    app.press("Ctrl+L")
    event = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_E, CTRL | ALT, text)
    event.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), event)
    assert event.isAccepted() == is_typed


def test_two_fingers_pan_the_canvas_and_a_pinch_or_a_wheel_zooms_it(launch):
    app = launch("figure-5")

    def places():
        return np.array([app.variable(number).toTuple() for number in (1, 6)])

    def span():
        return np.linalg.norm(np.diff(places(), axis=0))

    swipe(app.canvas, 0, 0)  # fingers that only rest there
    assert app.session.camera is None
    before = places()
    swipe(app.canvas, 30, -20)
    assert places() - before == pytest.approx(np.array([[30, -20]] * 2), abs=1)

    before, length = places(), span()
    pinch(app.canvas, app.variable(1), 0.25)
    assert places()[0] == pytest.approx(before[0], abs=1)
    assert span() == pytest.approx(1.25 * length, abs=3)
    swipe(app.canvas, 0, -60, CTRL)
    assert span() < 1.1 * length
    app.scroll(app.canvas, app.variable(1), -2)
    assert span() < 0.8 * length


def test_a_matrix_follows_the_trackpad(launch):
    app = launch("C4_10")
    app.open_tab("Matrix")
    view = next(view for view in app.workspace.findChildren(GridView) if view.isVisible())
    pinch(view, view.rect().center(), 1)
    left, top, *size = view.seen
    assert size[0] == pytest.approx(app.problem.variables / 2)
    swipe(view, -20, 0)
    assert view.seen[0] > left
    assert view.seen[1:] == pytest.approx((top, *size))


def test_a_chart_follows_the_trackpad(qtbot):
    qtbot.addWidget(view := ChartView())
    view.set_chart(Chart(curves=(Curve(np.arange(5.0), np.arange(5.0)),)))
    view.show()
    view.grab()
    whole = view.plotItem.vb.viewRect()
    pinch(view.viewport(), view.rect().center(), 1)
    left, bottom, *size = view.seen
    assert size == pytest.approx([whole.width() / 2, whole.height() / 2])
    swipe(view.viewport(), 20, 20)
    assert view.seen[0] < left and view.seen[1] > bottom
    assert view.seen[2:] == pytest.approx(size)


def test_a_file_that_the_system_hands_over_opens(cli):
    assert cli("convert", "C4_5", "handed.linkviz").status == 0
    printed = kill_after(
        """
        from PySide6.QtGui import QFileOpenEvent
        QApplication.sendEvent(application, QFileOpenEvent(str(Path("handed.linkviz").resolve())))
        wait_until(lambda: app.session.path, 100)
        print(app.window.windowTitle())
        """
    )
    assert printed.startswith("handed.linkviz")
