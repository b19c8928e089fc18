import pytest
from PySide6.QtCore import QEvent, Qt

from linkviz.formats.sources import open_source
from linkviz.gui.shell.app import Windows
from linkviz.gui.shell.start import Start
from linkviz.methods.registry import method_of
from tests.support.driver import Driver
from tests.support.warm_workers import reuse_workers


@pytest.fixture
def windows(qapp, qtbot, monkeypatch):
    reuse_workers(monkeypatch)
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    qapp.setStyle("Fusion")
    opened = Windows(qapp)
    yield opened
    for window in list(opened.open_ones):
        window.formula.revert()
        window.session.saved = window.session.work
        window.close()
    opened.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def launch(windows):
    def start(source=None, method="", **settings):
        document = source
        if isinstance(source, str):
            document = open_source(source).document
            asked = document.settings_for(method or "ili")
            document = document.with_settings(method_of(asked).configure(asked, seed=1, **settings))
        driver = drive(windows.open(Start(document, method=method)))
        driver.settle()
        return driver

    return start


@pytest.fixture
def start(windows, cli, monkeypatch):
    """Open a window as the command line does, without waiting for its run."""
    monkeypatch.setattr("linkviz.gui.shell.app.open_window", windows.open)

    def run(*arguments):
        assert cli(*arguments).status == 0
        return drive(windows.open_ones[-1], ignored_workers=("detect", "optima"))

    return run


def drive(window, ignored_workers=()):
    window.showNormal()
    window.resize(1280, 720)
    window.session.animates = False
    return Driver(window, ignored_workers)
