"""How long the window stops answering. Each row has a fresh process, as first uses cost most."""

import os
import random
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from linkviz.formats.sources import bundled
from linkviz.gui.shell.app import open_window
from linkviz.gui.shell.start import Start
from linkviz.methods.settings import Settings
from linkviz.optimisers.settings import Entrant, Race, Terms
from linkviz.runtime import limits
from tests.benchmarks.survey import BUDGET, FAMILIES, FOLDER, PROBLEMS, SIZES, STRINGS, TOO_FEW
from tests.benchmarks.timing import seconds, show
from tests.benchmarks.window import REPORT_FIRST_PAINT, has_passed
from tests.support.driver import Driver, wait_until

LEGEND = "Each operation's time, then its longest stall in ms: by the clock/in the window's thread."
ANIMATION = 0.4  # seconds
PATIENCE = float(os.environ.get("PATIENCE", 20))  # seconds, after which work is cancelled
LARGEST_LEARNED = 2000
_SAVE = """
import linkviz, pathlib
from linkviz.document.model import Document
from linkviz.formats.saving import save_as
from linkviz.methods.settings import Settings
save_as(pathlib.Path({!r}), Document(linkviz.load({!r}), run=Settings("ili", {}, 1)))"""


class Measured(NamedTuple):
    is_cancelled: bool
    duration: float
    stall: float
    computing: float  # of the window's own thread, which a busy machine hardly changes


class ImpatientDriver(Driver):
    has_cancelled = False

    def settle(self):
        deadline = time.monotonic() + PATIENCE
        wait_until(lambda: self.ignored_workers or self.session.is_idle or has_passed(deadline))
        if has_passed(deadline):
            self.has_cancelled = True
            self.session.cancel_work()
        super().settle()


class StallMeter:
    """The longest time for which the event loop did not turn."""

    def __init__(self):
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)

    def measure(self, app, work):
        self._last, self._longest = (time.perf_counter(), time.thread_time()), (0.0, 0.0)
        app.has_cancelled = False
        self._timer.start()
        duration = seconds(lambda: (work(), app.settle()))
        wait(ANIMATION)
        self.tick()
        self._timer.stop()
        return Measured(app.has_cancelled, duration, *self._longest)

    def tick(self):
        before, self._last = self._last, (time.perf_counter(), time.thread_time())
        gaps = (now - then for now, then in zip(self._last, before, strict=True))
        self._longest = tuple(map(max, self._longest, gaps))


def wait(duration):
    wait_until(partial(has_passed, time.monotonic() + duration))


def through_the_window():
    print(LEGEND, flush=True)
    for family in [family for family in FAMILIES if family != "box"]:
        for size in SIZES:
            _in_a_fresh_process(f"'{family} {size}', lambda app: features(app, '{family}', {size})")


def through_the_lessons():
    print(LEGEND, flush=True)
    _in_a_fresh_process("'lessons', lessons")


def opening_the_largest():
    print(LEGEND, flush=True)
    rng, file = random.Random(1), FOLDER / "large.cnf"
    clauses = (
        "".join(f"{v * rng.choice((1, -1))} " for v in rng.sample(range(1, 20_001), 3)) + "0\n"
        for _ in range(250_000)
    )
    file.write_text("p cnf 20000 250000\n" + "".join(clauses))
    for source in "maxsat(20000)", str(file):
        script = f"{REPORT_FIRST_PAINT}from linkviz.cli.app import main; main([{source!r}])"
        took = seconds(partial(subprocess.run, [sys.executable, "-c", script], check=True), 3)
        print(f"A window for {Path(source).name}: {show(took)}", flush=True)
        _in_a_fresh_process(f"'Then', lambda app: largest(app, {source!r})")


def largest(app, source):
    def load():
        if source.endswith(".cnf"):
            app.window.opener.open(Path(source))
        else:
            app.window.formula.line.setPlainText(source)
            app.window.formula.line.document().setModified(True)
            app.window.formula.commit()
        wait_until(lambda: app.problem.variables == 20_000)

    def run():
        wait(5)
        app.session.cancel_work()

    app.ignored_workers = "detect", "quick"
    yield "open", load
    yield "5 s of its run", run
    yield "design", partial(app.press, "Ctrl+1")


def _in_a_fresh_process(arguments):
    subprocess.run([sys.executable, "-c", f"from {__name__} import *; row({arguments})"])


def row(title, operations_of):
    """In a window that starts as the user's does."""

    def use():
        window = next(w for w in QApplication.topLevelWidgets() if w.inherits("QMainWindow"))
        try:
            window.showNormal()
            window.resize(1280, 720)
            app, meter = ImpatientDriver(window), StallMeter()
            measured = {"start": meter.measure(app, partial(wait, 3))}
            measured |= {name: meter.measure(app, work) for name, work in operations_of(app)}
            cells = ", ".join(
                f"{name} {'cancelled after ' * one.is_cancelled}{show(one.duration)} "
                f"({one.stall * 1000:.0f}/{one.computing * 1000:.0f})"
                for name, one in measured.items()
            )
            *_, stall, computing = map(max, zip(*measured.values(), strict=True))
            print(f"{title}: {cells}; longest stall {show(stall)}/{show(computing)}", flush=True)
        finally:
            window.session.close()
            QApplication.exit()

    application = QApplication([])
    QTimer.singleShot(0, application, use)
    open_window(Start())


def features(app, family, size):
    session, file = app.session, FOLDER / "w.linkviz"
    strings = TOO_FEW if family == "maxsat" else STRINGS
    # Elsewhere, or collecting what that leaves would count as a stall.
    script = _SAVE.format(str(file), PROBLEMS[family](size), strings)
    subprocess.run([sys.executable, "-c", script], check=True)

    def keys(*pressed):
        return partial(app.press, *pressed)

    def view(name):
        return lambda: app.workspace.show_view(name)

    def method(name):
        return lambda: session.configure("Method", Settings(name, seed=1))

    def scrub():
        playhead = app.workspace.playhead
        for step in range(10):
            playhead.go(step * playhead.count // 9)
            app.settle()

    def race():
        entrants = Entrant("ga", "true"), Entrant("gomea", "tree")
        entrants = entrants[: 1 + (size <= limits.DENSE_VARIABLES)]
        session.edit("Race", replace(session.document, race=Race(entrants, Terms(BUDGET), 1)))
        app.settle()
        app.press("Ctrl+5")

    yield from {
        "open and run": partial(app.window.opener.open, file),
        "scrub": scrub,
        "strings": view("strings"),
        "matrix": view("matrix"),
        "why": view("why"),
        "stage": keys("F5"),
        "step on stage": keys("Home", "Right", "Right"),
        "leave the stage": keys("Esc"),
        "hide the answer": keys("Q"),
        "scrub hidden": scrub,
        "reveal": keys("Q"),
        "unhide": keys("Shift+Q"),
        "design": keys("Ctrl+1"),
        "edit": keys("]", "}", "B"),
        "undo": keys("Ctrl+Z"),
        "save": keys("Ctrl+S"),
        "facts": view("facts"),
        "layout": keys("Ctrl+Alt+5"),
        "heatmaps": keys("Ctrl+3"),
        "add optima": keys("Left", "Left", "End"),
        "dendrogram": view("dendrogram"),
        "search": view("search"),
        "copy": keys("Ctrl+Shift+C"),
        "race": race,
        "scrub the race": scrub,
        "one step": lambda: (view("crossing")(), app.settle(), scrub()),
        "its tree": lambda: (view("learned-tree")(), app.settle(), scrub()),
    }.items()
    if size <= LARGEST_LEARNED:
        yield "linkage tree", lambda: (method("linkage-tree")(), app.settle(), app.press("Ctrl+2"))
        yield "its heatmap", view("heatmaps")
        yield "learn", method("learn")
        yield "its view", lambda: (view("learning")(), app.settle(), scrub())


def lessons(app):
    def page(name):
        app.window.opener.open_bundled(name)
        for _ in app.session.document.scenes:
            app.settle()
            wait(ANIMATION)
            app.window.lesson.turn(1)

    for number, name in enumerate(bundled("lessons")):
        if number == 4:
            yield "stage", partial(app.press, "F5")
        yield name, partial(page, name)
