"""Random use of a window: keys, clicks, drags, wheels and typing, without waiting for anything."""

import random
import time

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from linkviz.gui.workspaces.table import TABS
from tests.support.driver import LEFT

_NEVER = ("quit", "close")
_TEXTS = [
    *("0", "1", "3", "40", "300", "-1", "0.5", "auto", "x", "", "1 3 2", "<b>", "1e99", "010101"),
    *("C4_5", "C5_3", "hiff(3)", "maxsat(12)", "torus(3, 3)", "separate(parity3, 2)", "C4_40"),
    *("trap(s1..s3) + s4", "nith(s1 s2) - nith(s1 s2)", "trap(", "s1", "table[0,1,1,0](s1 s2)"),
]
_KEYS = Qt.KeyboardModifier
_MODIFIERS = [_KEYS.NoModifier] * 4 + [_KEYS.ShiftModifier, _KEYS.AltModifier]


class Monkey:
    def __init__(self, driver, windows, seed):
        self._driver, self._window, self._windows = driver, driver.window, windows
        self._rng = random.Random(seed)
        self._dialogs = QTimer(self._window, interval=15)
        self._dialogs.timeout.connect(self._dismiss)

    def run(self, actions):
        self._dialogs.start()
        acts = (
            [self._command] * 5
            + [self._mouse] * 5
            + [self._on_canvas] * 3
            + [self._type, self._choose]
        )
        for _ in range(actions):
            self._rng.choice(acts)()
            QApplication.processEvents()
            if self._rng.random() < 0.3:  # lets results arrive in the middle of other things
                time.sleep(0.015)
                QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            for window in self._windows.open_ones[1:]:
                window.close()
        self._dialogs.stop()

    def _dismiss(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        elif dialog := QApplication.activeModalWidget():
            discard = isinstance(dialog, QMessageBox) and dialog.button(
                QMessageBox.StandardButton.Discard
            )
            discard.click() if discard else dialog.reject()

    def _visible(self, kind):
        return [
            widget
            for widget in self._window.centralWidget().findChildren(kind)
            if widget.isVisible() and widget.isEnabled()
        ]

    def _point(self, widget):
        return QPoint(
            self._rng.randrange(max(widget.width(), 1)),
            self._rng.randrange(max(widget.height(), 1)),
        )

    def _command(self):
        actions = self._window.commands.actions
        name = self._rng.choice(
            [name for name in actions if name not in _NEVER] + ["forward", "undo", *TABS] * 3
        )
        actions[name].trigger()

    def _mouse(self, widget=None, start=None):
        widget = widget or self._rng.choice(
            [widget for widget in self._visible(QWidget) if not widget.findChild(QWidget)]
        )
        start, keys, roll = (
            start or self._point(widget),
            self._rng.choice(_MODIFIERS),
            self._rng.random(),
        )
        if roll < 0.5:
            QTest.mouseClick(
                widget, LEFT if roll < 0.45 else Qt.MouseButton.RightButton, keys, start
            )
        elif roll < 0.6:
            QTest.mouseDClick(
                self._window.windowHandle(), LEFT, keys, widget.mapTo(self._window, start)
            )
        elif roll < 0.7:
            self._driver.scroll(widget, start, self._rng.choice([-3, 3]))
        else:
            QTest.mousePress(widget, LEFT, keys, start)
            QTest.mouseMove(widget, self._point(widget))
            if roll > 0.95:  # a key in mid-drag
                self._command()
            widget = widget if isValid(widget) else self._window  # the key may have replaced it
            QTest.mouseRelease(widget, LEFT, keys, self._point(widget))

    def _on_canvas(self):
        canvas, variables = self._driver.canvas, self._driver.problem.variables
        if canvas:
            self._mouse(
                canvas,
                variables
                and self._rng.random() < 0.6
                and canvas.point_of(self._rng.randrange(variables)),
            )

    def _type(self):
        if fields := self._visible(QLineEdit) + self._visible(QPlainTextEdit) * 4:
            field = self._rng.choice(fields)
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, self._rng.choice(_TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def _choose(self):
        if choices := [widget for widget in self._visible(QComboBox) if widget.count()]:
            choice = self._rng.choice(choices)
            choice.setCurrentIndex(self._rng.randrange(choice.count()))
            choice.activated.emit(choice.currentIndex())
