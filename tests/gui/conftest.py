from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt

from linkviz.formats.sources import open_source
from linkviz.gui.app import Windows
from linkviz.gui.start import Start
from tests.support.driver import Driver


@pytest.fixture
def windows(qapp, qtbot):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    qapp.setStyle("Fusion")
    opened = Windows(qapp)
    yield opened
    for window in list(opened.open_ones):
        window.session.saved = window.session.document
        window.close()
    opened.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def launch(windows):
    def start(source=None, method="", **settings):
        document = source
        if isinstance(source, str):
            document = open_source(source).document
            document = document.with_settings(
                replace(document.settings_for(method or "ili"), seed=1, **settings)
            )
        window = windows.open(Start(document, method=method))
        window.showNormal()
        window.resize(1280, 720)
        window.session.animates = False
        driver = Driver(window)
        driver.settle()
        return driver

    return start
