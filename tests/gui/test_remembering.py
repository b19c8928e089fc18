from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linkviz.gui.dialogs.gallery import GALLERY
from linkviz.gui.shell.start import Start
from tests.support.driver import naming_file


def test_the_gallery_shows_each_structure_and_opens_the_one_picked(launch):
    app, seen = launch(), {}

    def pick(gallery):
        for row in range(gallery.pictures.count()):
            item = gallery.pictures.item(row)
            image = item.icon().pixmap(170, 125).toImage()
            seen[item.text()] = len(set(bytes(image.constBits())))
        for _ in range(5):
            QTest.keyClick(gallery.pictures, Qt.Key.Key_Right)
        QTest.keyClick(gallery.pictures, Qt.Key.Key_Return)

    app.answer(pick)
    app.press("Ctrl+Shift+G")
    assert list(seen) == list(GALLERY)
    assert min(seen.values()) > 20  # no thumbnail is blank
    assert "9 variables · 3 blocks" in app.texts


def test_a_saved_file_is_offered_in_the_next_window(launch):
    app, path = launch("C4_7"), Path("a&b, c.linkviz").resolve()
    app.answer(naming_file(path))
    app.press("Ctrl+S")
    later = launch()
    menu = later.window.recent
    menu.popup(later.window.pos())
    assert [action.text() for action in menu.actions()] == [str(path).replace("&", "&&")]
    QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    later.settle()
    assert "14 variables · 7 blocks" in later.texts


def test_the_next_window_opens_as_the_last_one_closed(launch, windows):
    app = launch()
    app.press("Ctrl+1")
    app.window.resize(790, 640)
    size = app.window.size()
    app.window.close()
    later = windows.open(Start())
    assert later.size() == size
    assert later.tabs.tabText(later.tabs.currentIndex()) == "Design"


def test_a_document_reopens_in_the_workspace_in_which_it_was_saved(launch, start):
    app, path = launch("C4_5", population=50), Path("ring.linkviz").resolve()
    app.press("Ctrl+5")
    app.answer(naming_file(path))
    app.press("Ctrl+S")
    assert start(path).window.workspaces.current_name == "optimise"
    assert start(path, "--population", 60).window.workspaces.current_name == "detect"
