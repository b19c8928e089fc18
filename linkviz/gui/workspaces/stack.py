"""The workspaces of one window, and which of them is in view."""

from collections.abc import Mapping
from pkgutil import resolve_name

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget

from linkviz.gui.state.session import Session
from linkviz.gui.workspaces.base import Workspace
from linkviz.runtime.arrays import Floats

_DEFAULT = "detect"
_BETWEEN_BUILDS = 60  # ms


class WorkspaceStack(QStackedWidget):
    """Each is imported and built only after the start, which keeps that quick."""

    added = Signal(Workspace)
    switched = Signal(str)

    def __init__(
        self, session: Session, classes: Mapping[str, str], actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session, self._classes, self._actions = session, classes, actions
        self.current_name = _DEFAULT
        self.built: dict[str, Workspace] = {}

    @property
    def current(self) -> Workspace:
        return self.named(self.current_name)

    def is_current(self, name: str) -> bool:
        return name == self.current_name

    def named(self, name: str) -> Workspace:
        if name not in self.built:
            workspace_class = resolve_name(f"{__package__}.{self._classes[name]}")
            self.built[name] = workspace_class(self._session, self._actions)
            self.addWidget(self.built[name])
            self.added.emit(self.built[name])
        return self.built[name]

    def build_ahead(self) -> None:
        """One at a time, with the window's events between, so that a first visit is quick too."""
        if name := next((name for name in self._classes if name not in self.built), None):
            self.named(name)
            QTimer.singleShot(_BETWEEN_BUILDS, self, self.build_ahead)

    def switch_to(self, name: str) -> Workspace:
        """A scene from a later release may name a workspace that is not here."""
        self.current_name = name if name in self._classes else _DEFAULT
        self.setCurrentWidget(self.current)
        self.switched.emit(self.current_name)
        return self.current

    def positions_in_view(self) -> Floats:
        canvas = self.current.canvas
        return canvas.frame().positions if canvas else self._session.positions

    def focus_current(self) -> None:
        current = self.current
        canvas = current.canvas
        (canvas if canvas and canvas.isVisibleTo(current) else current).setFocus()
