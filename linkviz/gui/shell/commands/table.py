"""The commands of a window, as Qt actions in their menus."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from linkviz.gui.shell.commands import editing, files, lessons, running, structure, viewing
from linkviz.gui.shell.commands.command import Command
from linkviz.runtime.errors import InputError

if TYPE_CHECKING:
    from linkviz.gui.shell.window import MainWindow

_CONTEXT_MENU = (
    *("make-block", "join", "leave", "merge", "split", "rename", ""),
    *("copy", "paste", "duplicate", "delete", ""),
    *("align-row", "align-column", "pin", "focus", "fit"),
)


class CommandTable:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.files = files.FileCommands(window)
        menus = {
            "&File": self.files.menu(),
            "&Edit": editing.EditCommands(window).menu(),
            "&Structure": structure.StructureCommands(window).menu(),
            "&Run": running.run_menu(window),
            "&View": viewing.view_menu(window),
            "&Lessons": lessons.lessons_menu(window, self.files),
            "&Help": viewing.help_menu(window),
        }
        self.commands: dict[str, Command] = {}
        self.actions: dict[str, QAction] = {}
        for title, commands in menus.items():
            targets = {"": window.menuBar().addMenu(title)}
            for command in commands:
                if not command:
                    targets[""].addSeparator()
                    continue
                if command.submenu not in targets:
                    targets[command.submenu] = targets[""].addMenu(command.submenu)
                targets[command.submenu].addAction(self._action(command))
        file_menu = cast(QMenu, window.menuBar().actions()[0].menu())
        file_menu.insertMenu(self.actions["import"], self.files.recent)
        self.context_menu = QMenu(window)

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=bool(command.checked))
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        action.setIconText(": ".join(filter(None, [command.submenu, command.text])))
        action.triggered.connect(partial(self._run, command))
        self._window.addAction(action)  # so that its key works with the menu bar hidden
        self.commands[command.name], self.actions[command.name] = command, action
        return action

    def _run(self, command: Command, _: bool = False) -> None:
        try:
            command.run()
        except InputError as error:
            self._window.session.noticed.emit(str(error), True)
        self.refresh()

    def refresh(self) -> None:
        for name, command in self.commands.items():
            self.actions[name].setEnabled(bool(command.enabled()))
            if command.checked:
                self.actions[name].setChecked(command.checked())

    def fill_context_menu(self) -> QMenu:
        self.context_menu.clear()
        for name in _CONTEXT_MENU:
            if not name:
                self.context_menu.addSeparator()
            elif self.actions[name].isEnabled():
                self.context_menu.addAction(self.actions[name])
        return self.context_menu
