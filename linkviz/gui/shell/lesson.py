"""Playing a document's scenes, and the bar that captions them."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from linkviz.document.model import Scene
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, label, row
from linkviz.gui.workspaces.stack import WorkspaceStack

_LONGEST_CAPTION = 700  # characters, so that the bar leaves room for the figure


class LessonBar(QFrame):
    moved = Signal()

    def __init__(self, session: Session, workspaces: WorkspaceStack) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.index: int | None = None  # None outside a lesson
        self._resume_at = 0
        self._session, self._workspaces = session, workspaces
        self.title, self.caption = label(role="title", wrap=True), label(role="sentence", wrap=True)
        self.place = label(role="muted")
        self.back = button("Back", lambda: self.turn(-1), "The scene before (Page Up)")
        self.forward = button("Next", lambda: self.turn(1), "The next scene (Page Down)", "primary")
        self.leave_button = button(
            "Leave", self.leave, "Experiment on your own. Page Down comes back."
        )
        text = column(self.title, self.caption, spacing=1)
        layout = row(
            text, self.place, self.back, self.forward, self.leave_button, spacing=8, grow=text
        )
        layout.setContentsMargins(12, 6, 12, 7)
        self.setLayout(layout)
        self._session.changed.connect(self._follow)
        self._session.opened.connect(self._start)
        self.hide()

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._session.document.scenes

    def capture(self) -> Scene:
        """The window as it stands."""
        document = self._session.document.content
        selected = tuple(sorted(self._session.selection.variables))
        name, state = self._workspaces.current_name, self._workspaces.current.scene_state()
        return Scene(document, workspace=name, selected=selected, **state)

    def go(self, index: int) -> None:
        if not self.scenes:
            return
        if self.index is None:
            self._session.enter_lesson()
        self.index = min(max(index, 0), len(self.scenes) - 1)
        scene, now = self.scenes[self.index], self._session.document
        self._session.camera = None
        self._session.edit(
            f"Go to scene {self.index + 1}",
            replace(scene.document, scenes=now.scenes, title=now.title, notes=now.notes),
        )
        self._session.select(frozenset(scene.selected), link=scene.link)
        self._workspaces.switch_to(scene.workspace).show_scene(scene)
        self._follow()

    def turn(self, by: int) -> None:
        self.go(self._resume_at if self.index is None else self.index + by)

    def leave(self) -> None:
        self._resume_at, self.index = self.index or 0, None
        self._follow()

    def set_presenting(self, is_presenting: bool) -> None:
        for control in self.back, self.forward, self.leave_button:
            control.setHidden(is_presenting)

    def _start(self) -> None:
        self.index, self._resume_at = None, 0
        self._follow()

    def _follow(self) -> None:
        if self.index is not None and self.index >= len(self.scenes):
            self.index = len(self.scenes) - 1 if self.scenes else None
        self.setVisible(self.index is not None)
        if self.index is not None:
            scene = self.scenes[self.index]
            self.title.setText(scene.title)
            self.title.setVisible(bool(scene.title))
            self.caption.setText(scene.caption[:_LONGEST_CAPTION])
            self.place.setText(f"{self.index + 1} / {len(self.scenes)}")
            self.back.setEnabled(self.index > 0)
            self.forward.setEnabled(self.index < len(self.scenes) - 1)
        self.moved.emit()
