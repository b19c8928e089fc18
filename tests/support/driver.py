"""Drives a window with real mouse and key events, and reads what it shows."""

import time

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPushButton

from linkviz.gui.widgets.caption import Caption
from linkviz.runtime.arrays import as_links

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=170):
    """Unlike QTest.qWait, this lets other Python threads run meanwhile."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        QApplication.processEvents()
        time.sleep(0.001)


def _workspace(name):
    return property(lambda driver: driver.window.workspaces.named(name))


class Driver:
    design, detect = _workspace("design"), _workspace("detect")
    optima, experiments = _workspace("optima"), _workspace("experiments")

    def __init__(self, window, ignored_workers=()):
        """`settle` does not wait for the `ignored_workers`."""
        self.window, self.session = window, window.session
        self.ignored_workers = ignored_workers
        self.activate()

    def activate(self):
        """With no window manager, nothing hands the keyboard back when a dialog closes."""
        if not QApplication.activeModalWidget():
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)

    @property
    def workspace(self):
        return self.window.workspaces.current

    @property
    def canvas(self):
        return self.workspace.canvas

    @property
    def problem(self):
        return self.session.document.problem

    @property
    def formula(self):
        return self.window.formula.line.toPlainText()

    @property
    def sentence(self):
        return self.workspace.timeline.sentence.text()

    @property
    def texts(self):
        widgets = self.window.findChildren(QLabel) + self.window.findChildren(Caption)
        return "\n".join(widget.text() for widget in widgets if widget.isVisible())

    def links(self, style):
        """Those that the canvas draws in a style, counted from 1."""
        layers = [layer for layer in self.canvas.picture().frame.layers if layer.style == style]
        drawn = (
            as_links(layer.links) + 1 for layer in layers if layer.opacity == 1 and layer.grown
        )
        return sorted(tuple(link) for links in drawn for link in links.tolist())

    def settle(self):
        """Until the workers have nothing left to do."""
        for _ in range(2):
            wait_until(
                lambda: all(
                    worker.is_idle or name in self.ignored_workers
                    for name, worker in self.session.workers.items()
                )
            )
            QApplication.processEvents()

    def press(self, *keys):
        for key in keys:
            self.activate()
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                self.window.windowHandle(), combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def enter(self, field, text):
        self.click(field if not hasattr(field, "viewport") else field.viewport())
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, choice, key):
        choice.showPopup()
        view = choice.view()
        view.setCurrentIndex(view.model().index(choice.findData(key), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def click(self, widget, at=None, keys=NO_KEYS, button=LEFT):
        self.activate()
        at = widget.rect().center() if at is None else at
        QTest.mouseClick(self.window.windowHandle(), button, keys, widget.mapTo(self.window, at), 0)
        self.settle()

    def double_click(self, widget, at):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, NO_KEYS, widget.mapTo(self.window, at))
        self.settle()

    def drag(self, widget, *points, keys=NO_KEYS):
        QTest.mousePress(widget, LEFT, keys, points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, keys, points[-1])
        self.settle()

    def scroll(self, widget, at, notches):
        buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        place = QPointF(at), QPointF(widget.mapToGlobal(at))
        QApplication.sendEvent(
            widget,
            QWheelEvent(*place, QPoint(), QPoint(0, 120 * notches), buttons, NO_KEYS, phase, False),
        )

    def button(self, start):
        buttons = self.window.findChildren(QPushButton)
        return next(
            widget for widget in buttons if widget.isVisible() and widget.text().startswith(start)
        )

    def push(self, start):
        self.click(self.button(start))

    def open_tab(self, title):
        bar = self.workspace.tabs.tabBar()
        self.click(
            bar, bar.tabRect([bar.tabText(at) for at in range(bar.count())].index(title)).center()
        )

    def pick_row(self, table, row):
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

    def variable(self, number):
        return self.canvas.point_of(number - 1)

    def link(self, i, j):
        middle = self.canvas.picture().links.middles(as_links((i - 1, j - 1)))[0]
        return (QPointF(*middle) * self.session.theme.scale).toPoint()

    def answer(self, *replies):
        """Hand each of the next modal dialogs to a function."""

        def reply():
            if not (dialog := QApplication.activeModalWidget()):
                QTimer.singleShot(5, reply)
                return
            if replies[1:]:
                dialog.finished.connect(lambda: self.answer(*replies[1:]))
            replies[0](dialog)

        QTimer.singleShot(0, reply)


def pressing(text):
    def reply(dialog):
        QTest.mouseClick(
            next(b for b in dialog.findChildren(QPushButton) if text in b.text().replace("&", "")),
            LEFT,
        )

    return reply


def reading(texts, answer):
    """Note a message box's text in a list, and press a button."""

    def reply(dialog):
        texts.append(dialog.text())
        pressing(answer)(dialog)

    return reply


def typing(text):
    def reply(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), text)
        QTest.keyClick(dialog.findChild(QLineEdit), Qt.Key.Key_Return)

    return reply


def naming_file(path):
    def reply(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return reply
