"""These need a display. With none, use xvfb-run."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from statistics import median

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkviz.formats.sources import open_source
from linkviz.gui.shell.app import Windows
from linkviz.gui.shell.start import Start
from linkviz.gui.workspaces.base import END
from tests.benchmarks.timing import compare, seconds, show
from tests.support.driver import LEFT, NO_KEYS, Driver, wait_until

os.environ["LINKVIZ_HOME"] = tempfile.mkdtemp()


@contextmanager
def opened(text):
    application = QApplication.instance() or QApplication([])
    application.setStyle("Fusion")
    window = Windows(application).open(Start(open_source(text).document))
    window.showNormal()
    window.resize(1280, 720)
    app = Driver(window)
    app.settle()
    yield app
    app.session.saved = app.session.document
    window.close()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def frame_time(change):
    """The median time to make a change and paint all that it touches."""
    return median(
        seconds(lambda at=at: (change(at), QApplication.processEvents())) for at in range(60)
    )


def has_passed(moment):
    return time.monotonic() > moment


def frames_against_graph_item():
    import pyqtgraph as pg

    with opened("C4_1000") as app:
        peer = pg.PlotWidget()
        peer.setAntialiasing(True)
        peer.resize(app.canvas.size())
        peer.addItem(graph := pg.GraphItem())
        peer.show()
        dashed = pg.mkPen(width=2, style=Qt.PenStyle.DashLine)
        positions, links = app.session.positions, app.problem.truth.links

        def redraw(at):
            graph.setData(pos=positions + at, adj=links, pen=dashed, size=5, antialias=True)
            peer.viewport().repaint()

        baseline = frame_time(redraw)
        peer.close()

        playhead = app.detect.playhead
        playhead.set_speed(0.001)
        playhead.go(playhead.count - 1)
        app.press("Z", "Right")  # the whole view, as the peer draws it
        compare(
            "An animated frame of a run",
            frame_time(lambda _: playhead.frame_advanced.emit()),
            baseline,
        )

        app.press("Z")
        playhead.set_speed(1)
        for title, position in ("to the next step", 900), ("back to the whole", END):
            times = []
            for _ in range(5):
                playhead.go(899)
                wait_until(partial(has_passed, time.monotonic() + 0.6))
                playhead.go(position, animate=True)
                for _ in range(20):
                    times.append(seconds(app.canvas.repaint))
                    wait_until(partial(has_passed, time.monotonic() + 0.01))
            print(f"Gliding {title}: {show(median(times))} a frame, {show(max(times))} at most")

        app.press("Ctrl+1", "Z")
        for title in "Dragging a variable", "The same, zoomed in":
            start = app.variable(1)
            QTest.mousePress(app.canvas, LEFT, NO_KEYS, start)
            ours = frame_time(
                lambda at, start=start: QTest.mouseMove(app.canvas, start + QPoint(at + 9, 9))
            )
            app.press("Esc")
            QTest.mouseRelease(app.canvas, LEFT, NO_KEYS, start)
            compare(title, ours, baseline)
            app.canvas.reveal(frozenset({0}))

    with opened("separate(trap5, blocks=400)") as app:
        app.press("Ctrl+3")
        board = app.optima.heatmaps.board
        centre = board.grids()[0].area.center().toPoint()
        zoom = frame_time(lambda at: app.scroll(board, centre, 1 if at % 20 < 10 else -1))
        print(f"Zooming four heatmaps of 2,000 variables: {show(zoom)} a frame")


def sorting():
    with opened("separate(trap5, blocks=400, shuffle=true)") as app:
        for key, title in ("Ctrl+2", "the matrix"), ("Ctrl+3", "four heatmaps"):
            app.press(key, "E", "O")
            sliding = app.workspace.sorter.sliding
            sliding.setDuration(600_000)
            frame = frame_time(lambda at, s=sliding: s.setCurrentTime(10_000 * at + 1))
            print(f"Re-sorting {title} of 2,000 variables: {show(frame)} a frame")
            sliding.stop()
            app.session.set_sorting("found")


def threshold_slider():
    with opened("circle(trap4, blocks=1000, overlap=2, shuffle=true)") as app:
        app.press("Ctrl+3")
        app.open_tab("Weights")
        slider = app.optima.weights.slider
        slider.setSliderDown(True)
        for title, stops in ("among the links", range(300, 60, -4)), ("in the noise", range(60)):
            frame = frame_time(lambda at, stops=stops: slider.setValue(stops[at]))
            print(f"The threshold at 2,000 variables, {title}: {show(frame)} a frame")


def latencies():
    with opened("C4_20") as app:
        app.press("Ctrl+A")
        times = []
        for number in range(20):
            app.session.select(frozenset({number, number + 5, number + 11}))
            times.append(seconds(lambda: (app.press("B"), app.window.repaint())))
            app.press("Ctrl+Z")
        print(f"From an edit to the new result on screen, 40 variables: {show(np.median(times))}")

        app.window.formula.line.setPlainText("maxsat(2000)")
        app.window.formula.line.document().setModified(True)
        app.window.formula.commit()
        wait_until(
            lambda: app.problem.variables == 2000 and "Cancel" in app.detect.activity.action.text()
        )
        cancel = seconds(lambda: (app.detect.activity.action.click(), app.window.repaint()))
        worker = app.session.workers["detect"]
        stopped = cancel + seconds(lambda: wait_until(lambda: not worker._current))
        print(f"Cancel: {show(cancel)} to answer, {show(stopped)} until the work has stopped")


REPORT_FIRST_PAINT = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
application = QApplication([])
def check():
    if any(w.isExposed() for w in application.topLevelWindows()):
        application.processEvents()
        os._exit(0)
timer = QTimer(interval=1)
timer.timeout.connect(check)
timer.start()
"""


def start_against_an_empty_window():
    ours = "from linkviz.cli.app import main; main([])"
    empty = "import pyqtgraph; view = pyqtgraph.PlotWidget(); view.show(); application.exec()"

    def start(script, **environment):
        command = [sys.executable, "-c", REPORT_FIRST_PAINT + script]
        return seconds(lambda: subprocess.run(command, check=True, env=os.environ | environment), 7)

    warm, peer = start(ours), start(empty)
    print(f"Start: {show(warm)} against {show(peer)}, {warm / peer:.2f} times as long")
    print(f"With no compiled kernels: {show(start(ours, NUMBA_CACHE_DIR=tempfile.mkdtemp()))}")
