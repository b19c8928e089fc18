"""Other programs' problems through the window's Import dialog."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import linkviz
from linkviz.gui.shell.recent import recent_files
from tests.support.driver import naming_file, pressing
from tests.support.published import FIXTURES


def import_file(app, source, format_name):
    def reply(dialog):
        dialog.source.selectAll()
        QTest.keyClicks(dialog.source, str(FIXTURES / source))
        dialog.format.setCurrentIndex(dialog.format.findData(format_name))
        pressing("Open")(dialog)

    app.answer(reply)
    app.press("Ctrl+I")
    app.settle()


def test_pick_one_of_a_file_s_problems_and_impose_a_format(launch):
    app = launch("figure-5")
    import_file(app, "two-problems.txt:2", "")
    assert app.problem == linkviz.load(f"{FIXTURES / 'two-problems.txt'}:2")
    assert "This is problem 2 of 2" in app.texts
    assert recent_files() == [(FIXTURES / "two-problems.txt").resolve()]
    import_file(app, "maxcut.txt", "qs")
    assert "Read as QOBLIB" in app.texts


def test_opening_a_python_file_asks_for_its_function_and_size(launch):
    def reply(dialog):
        QTest.keyClicks(dialog.source, "fitness")
        dialog.variables.setValue(3)
        pressing("Open")(dialog)

    Path("rota.py").write_text("def fitness(s):\n    return s[0] * s[2]\n", "utf-8")
    app = launch("figure-5")
    app.answer(naming_file(Path("rota.py").resolve()), reply)
    app.press("Ctrl+O")
    assert "rota.py:fitness" in app.window.windowTitle()
    assert "3 variables · black box" in app.texts


def test_the_dialog_takes_typing_at_once_and_waits_for_a_name(launch):
    def reply(dialog):
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
        assert dialog.isVisible()
        QTest.keyClicks(dialog.focusWidget(), "C4_5")
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    app = launch("figure-5")
    app.answer(reply)
    app.press("Ctrl+I")
    assert "10 variables · 5 blocks" in app.texts
