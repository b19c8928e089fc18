import os
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linkviz.gui.shell.recent import recent_files, remember_file
from linkviz.gui.state.preferences import data_folder, is_on, remembered_bytes, remembered_number
from tests.support.driver import naming_file

KEYS = "recent", "geometry", "workspace", "display", "dark", "animations", "folder", "agreed-code"
VALUES = {
    "cut short": r'"[\"/a/b.linkviz\", \"/a',
    "a list": "one, two",
    "the wrong JSON": r'"[1, null, \"\\u0000\", \"' + "x" * 5000 + r'\"]"',
    "bytes": r"@ByteArray(\x1\xd9\xd0\xcb\0\x3\0\0\0)",
    "a broken variant": r"@Variant(\0\0\0\x7f\0\0\0\x18PySide::PyObjectWrapper\0\0\0\0\x9)",
}


def preferences_file():
    return data_folder() / "preferences.ini"


def replace_preferences(data):
    """Qt reads the file again only if its size or time has changed."""
    preferences_file().write_bytes(data)
    os.utime(preferences_file(), (len(data), len(data)))


@pytest.mark.parametrize("value", VALUES.values(), ids=VALUES)
def test_the_window_and_its_commands_work_whatever_the_preferences_hold(launch, value):
    replace_preferences("\n".join(["[General]", *(f"{key}={value}" for key in KEYS)]).encode())
    app = launch()
    menu = app.window.recent
    menu.popup(app.window.pos())
    assert [action.text() for action in menu.actions()] == ["None yet"]
    QTest.keyClick(menu, Qt.Key.Key_Escape)
    app.press("F5")
    assert app.window.isFullScreen()
    app.answer(naming_file(Path("a.linkviz").resolve()))
    app.press("F5", "Ctrl+T", "Ctrl+S")
    assert app.session.theme.is_dark
    assert recent_files()[0].name == "a.linkviz"


def test_preferences_may_be_cut_short_anywhere(launch):
    app = launch()
    remember_file(Path("a.linkviz"))
    app.press("Ctrl+T", "F5", "F5")
    app.window.close()
    whole, window = preferences_file().read_bytes(), launch().window
    for length in range(len(whole)):
        replace_preferences(whole[:length])
        assert [path.name for path in recent_files()] in ([], ["a.linkviz"])
        assert is_on("dark", False) == (b"dark=true" in whole[:length])
        assert remembered_number("display", -1) == -1
        window.restoreGeometry(remembered_bytes("geometry"))
        assert window.geometry().intersects(window.screen().geometry())
        assert window.height() > 300
