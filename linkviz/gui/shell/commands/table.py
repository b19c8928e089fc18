"""The commands of a window, as Qt actions in their menus."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from linkviz.gui.state.session import Session
from linkviz.gui.widgets.keys import own_keys, standard_keys
from linkviz.gui.workspaces.command import Command, Menus

_MENUS = "File", "Edit", "Structure", "Method", "Run", "View", "Lessons", "Help"
_CONTEXT_MENU = (
    ("make-block", "join", "leave", "merge", "split", "rename"),
    ("copy", "paste", "duplicate", "repeat", "delete"),
    ("align-row", "align-column", "pin", "focus", "fit"),
)


class CommandTable:
    def __init__(self, window: QMainWindow, session: Session) -> None:
        self._window, self._session = window, session
        self.commands: dict[str, Command] = {}
        self.actions: dict[str, QAction] = {}
        self.menus = {title: window.menuBar().addMenu(f"&{title}") for title in _MENUS}
        self.context_menu = QMenu(window)

    def fill(self, declared: Iterable[Menus]) -> None:
        sections: Menus = {}
        for menus in declared:
            for place, commands in menus.items():
                sections.setdefault(place, []).extend(commands)
        for place in sorted(sections, key=lambda place: _MENUS.index(place.partition("/")[0])):
            self._add_section(self.menus[place.partition("/")[0]], sections[place])
        self.set_presenting(False)

    def refresh(self) -> None:
        for name, command in self.commands.items():
            self.actions[name].setEnabled(bool(command.enabled()))
            if command.checked:
                self.actions[name].setChecked(command.checked())

    def set_presenting(self, is_presenting: bool) -> None:
        """Deal out the keys. One that is wanted twice goes to the stage, and to a standard last."""
        commands = self.commands.values()
        own = [(key, command.name) for command in commands for key in own_keys(command.keys)]
        standard = [(key, c.name) for c in commands for key in standard_keys(c.keys)]
        stage = [(key, c.name) for c in commands if is_presenting for key in own_keys(c.stage_keys)]
        owner = {key.toString(): name for key, name in standard + own + stage}
        keys: dict[str, list[QKeySequence]] = {name: [] for name in self.commands}
        for key, name in own + standard + stage:
            if owner[key.toString()] == name and key not in keys[name]:
                keys[name].append(key)
        for name, action in self.actions.items():
            action.setShortcuts(keys[name])

    def show_context_menu(self, point: QPoint) -> None:
        self.context_menu.clear()
        for section in _CONTEXT_MENU:
            actions = (self.actions[name] for name in section)
            self.context_menu.addSeparator()  # Qt hides one that separates nothing
            self.context_menu.addActions([action for action in actions if action.isEnabled()])
        self.context_menu.popup(point)

    def _add_section(self, menu: QMenu, commands: list[Command]) -> None:
        if not menu.isEmpty():
            menu.addSeparator()
        for command in commands:
            if command.submenu and command.submenu not in self.menus:
                self.menus[command.submenu] = menu.addMenu(command.submenu)
            self.menus.get(command.submenu, menu).addAction(self._action(command))

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=bool(command.checked))
        action.setIconText(": ".join(filter(None, [command.submenu, command.text])))
        action.triggered.connect(partial(self._run, command))
        self._window.addAction(action)  # so that its key works with the menu bar hidden
        self.commands[command.name], self.actions[command.name] = command, action
        return action

    def _run(self, command: Command, _: bool = False) -> None:
        with self._session.reporting_errors():
            command.run()
        self.refresh()
