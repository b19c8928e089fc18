"""The command search, which is also the list of keys."""

from collections.abc import Iterator, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit

from linkviz.draw.views import VIEWS
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.widgets.tables import Table
from linkviz.gui.workspaces.command import Context
from linkviz.gui.workspaces.table import TABS


class CommandSearch(QDialog):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__(context.parent)
        self.setWindowTitle("Commands and keys")
        self._context = context
        self._all = {**actions, **dict(self._panels())}
        self._matches: list[QAction] = []
        self.query = QLineEdit(placeholderText=f"Type to search, and press {key_name('Return')}")
        self.table = Table({"Command": 0, "Key": 130}, self._cells)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.query, self.table, margin=10))
        self.resize(520, 440)
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self.accept)
        self.table.doubleClicked.connect(self.accept)
        self._filter("")

    def run(self) -> None:
        chosen = [self._matches[row] for row in self.table.selected_rows()] if self.exec() else []
        self.deleteLater()
        for action in chosen:
            action.trigger()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if step and self._matches:
            self.table.follow(
                [(max(self.table.selected_rows(), default=0) + step) % len(self._matches)]
            )
        else:
            super().keyPressEvent(event)

    def _panels(self) -> Iterator[tuple[str, QAction]]:
        """They are in no menu, since their tabs are one."""
        for name, title in TABS.items():
            for view in self._context.workspaces.named(name).panels:
                action = QAction(f"{VIEWS[view].title}, a panel of {title}", self)
                action.triggered.connect(partial(_show_panel, self._context, name, view))
                yield f"{name} {view}", action

    def _filter(self, query: str) -> None:
        words = query.lower().split()
        found = [
            action
            for name, action in self._all.items()
            if all(w in f"{name} {action.iconText()}".lower() for w in words)
        ]
        first = words[0] if words else ""
        found.sort(key=lambda action: not action.iconText().lower().startswith(first))
        self._matches = sorted(found, key=lambda action: not action.isEnabled())
        self.table.set_rows(len(self._matches))
        self.table.follow([0])

    def _cells(self, row: int) -> list[str]:
        action = self._matches[row]
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        return [action.iconText() + ("" if action.isEnabled() else " (not now)"), keys]


def _show_panel(context: Context, name: str, view: str, _: bool = False) -> None:
    workspace = context.workspaces.switch_to(name)
    if workspace.tabs.isTabVisible(list(workspace.panels).index(view)):
        workspace.show_view(view)
    else:
        context.session.noticed.emit(f"This run has no {VIEWS[view].title} panel.", False)
