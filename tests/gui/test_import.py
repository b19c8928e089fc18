"""Other programs' problems through the window's Import dialog."""

from PySide6.QtTest import QTest

import linkviz
from linkviz.gui.shell.recent import recent_files
from tests.support.driver import pressing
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
