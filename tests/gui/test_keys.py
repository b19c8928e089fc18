import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkviz.gui.shell.commands.table import CommandTable
from linkviz.gui.widgets.keys import own_keys
from tests.support.published import ROOT

PAGE = (ROOT / "docs" / "keys.md").read_text("utf-8")
RECENT_FILES = "`Alt+F` then `R`"


def test_every_documented_key_runs_its_command(launch, monkeypatch):
    ran = []
    # Each command is noted rather than run, so that the next key finds the window as it was.
    monkeypatch.setattr(CommandTable, "_run", lambda _, command, *__: ran.append(command))
    app = launch("lesson-4")
    table, session = app.window.commands, app.session
    app.window.lesson.go(0)
    for name in "add-variable", "add-variable", "undo":  # leaves something to undo and to redo
        table.commands[name].run()
    session.select(frozenset({0, 1, 2, 3, 4}), link=(0, 1))

    for key in re.findall(r"`([^`]+)`", PAGE.replace(RECENT_FILES, "")):
        [command] = [c for c in table.commands.values() if QKeySequence(key) in own_keys(c.keys)]
        app.window.tools.setVisible(command.submenu == "On stage")
        app.window.workspaces.switch_to("detect")
        if not command.enabled():
            app.window.workspaces.switch_to("experiments")
        if not command.enabled():
            app.window.workspaces.switch_to("detect")
            session.set_answer("hidden", ((0, 1),))
        ran.clear()
        app.press(key)
        assert ran == [command], key
        session.set_answer("shown")

    assert RECENT_FILES in PAGE
    app.press("Alt+F")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_R)
    assert QApplication.activePopupWidget() is app.window.recent
    while popup := QApplication.activePopupWidget():
        popup.close()


def test_every_command_has_a_documented_key_that_nothing_else_has(launch):
    window = launch().window
    commands = window.commands.commands.values()
    listed = [command for command in commands if command.submenu not in ("Examples", "Present on")]
    assert [command.name for command in listed if f"`{command.keys.split()[0]}`" not in PAGE] == []
    # The table would settle a clash without a word, so the keys as declared are checked too.
    declared = [key.toString() for command in commands for key in own_keys(command.keys)]
    assert len(declared) == len(set(declared))
    keys = [
        key.toString() for action in window.commands.actions.values() for key in action.shortcuts()
    ]
    keys += [
        QKeySequence.mnemonic(action.text()).toString() for action in window.menuBar().actions()
    ]
    assert all(keys)
    assert len(keys) == len(set(keys))
    # Shift with a sign is a second name for another sign, and Qt runs neither of two matches.
    assert [key for key in keys if re.search(r"Shift\+[^A-Za-z]$", key)] == []
