"""What is slow to open gets its window at once, with progress and Cancel."""

import time
from pathlib import Path
from threading import Event

import pytest
from PySide6.QtTest import QTest

import linkviz
from linkviz.draw.figures import measures
from linkviz.gui.state import recovery
from linkviz.gui.state.preferences import data_folder
from linkviz.runtime.errors import InputError
from linkviz.runtime.patience import within
from tests.support.driver import LEFT, wait_until

SLOW = "maxsat(20000)"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("linkviz.cli.window.within", lambda seconds, work: None)


def cancel_when_offered(app, doing):
    wait_until(lambda: doing in app.texts)
    QTest.mouseClick(app.button("Cancel"), LEFT)
    app.settle()


def test_the_window_comes_first_and_the_opening_can_be_cancelled(start):
    app = start(SLOW)
    assert app.window.isVisible()
    cancel_when_offered(app, f"Opening {SLOW}…")
    assert "Cancelled." in app.texts
    assert app.problem.variables == 0


def test_a_late_problem_arrives_with_its_options_and_its_file(start, cli, impatient):
    cli("convert", "C4_5", "ring.linkviz")
    app = start("ring.linkviz", "--method", "linc", "--seed", 7)
    app.settle()
    assert app.problem.blocks == linkviz.load("C4_5").blocks
    assert (app.detect.runner.settings.method, app.detect.runner.settings.seed) == ("linc", 7)
    assert app.workspace is app.detect
    assert app.window.windowTitle() == "ring.linkviz – linkviz"


def test_an_error_that_is_found_late_shows_in_the_window(start, cli, impatient):
    Path("bad.cnf").write_text("p cnf 3 2\n1 2 0\n1 x 0\n")
    app = start("bad.cnf")
    wait_until(lambda: "bad.cnf, read as" in app.texts)
    assert cli("C4_5", "--method", "none-such").status == 2


@pytest.mark.parametrize("problem", ["maxsat(20001)", "trap(s1..", "absent.cnf"])
def test_an_error_that_is_quick_to_find_opens_no_window(start, windows, cli, problem):
    ended = cli(problem)
    assert (ended.status, windows.open_ones) == (2, [])
    assert ended.err.startswith("linkviz: ")


def test_a_typed_family_can_be_cancelled(launch):
    app = launch("C4_5")
    app.press("Ctrl+L")
    QTest.keyClicks(app.window.formula.line, SLOW + "\r")
    cancel_when_offered(app, "Generating…")
    assert app.problem.variables == 10


def test_work_that_is_given_up_stops():
    stopped = Event()

    def endless():
        try:
            while True:
                time.monotonic()
        finally:
            stopped.set()

    assert within(0.01, endless) is None
    assert stopped.wait(30)


def test_a_large_recovery_copy_ends_as_the_latest_work(launch, monkeypatch):
    monkeypatch.setattr(recovery, "_QUICKLY_WRITTEN", 0)
    app = launch("C4_5")
    app.press("Ctrl+1", "V", "V", "V")

    def sizes():
        return [linkviz.load(file).variables for file in data_folder().glob("unsaved-*.linkviz")]

    wait_until(lambda: sizes() == [13])
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    wait_until(lambda: not list(data_folder().glob("unsaved-*.linkviz")))


def test_a_recovery_copy_that_was_refused_is_tried_again(launch, monkeypatch):
    def refuse(*arguments):
        raise InputError("Cannot write it: another program is reading it.")

    monkeypatch.setattr(recovery, "_RETRY", 20)
    app = launch("C4_5")
    app.press("Ctrl+1", "V")
    with monkeypatch.context() as patch:
        patch.setattr(recovery, "save_document", refuse)
        app.press("V")
    [file] = data_folder().glob("unsaved-*.linkviz")
    assert linkviz.load(file).variables == 11
    wait_until(lambda: linkviz.load(file).variables == 12, seconds=10)


def test_a_heatmap_from_a_worker_is_the_same_picture(launch, monkeypatch):
    def picture():
        app = launch("C4_10", "linkage-tree")
        app.workspace.show_view("heatmaps")
        app.settle()
        return app.workspace.panels["heatmaps"].board.grab().toImage()

    direct = picture()
    monkeypatch.setattr(measures, "_QUICKLY_WEIGHED", 0)
    monkeypatch.setattr("linkviz.methods.evidence.weights.Weights.matrix", None)
    assert picture() == direct
