"""Playing a document's scenes, and the bar that captions them."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from linkviz.document.model import Scene
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.caption import Caption
from linkviz.gui.widgets.controls import button, label, row
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.gui.workspaces.stack import WorkspaceStack

LONGEST_CAPTION = 700  # characters, so that the bar leaves room for the figure


class LessonBar(QFrame):
    moved = Signal()

    def __init__(self, session: Session, workspaces: WorkspaceStack) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.index: int | None = None  # None outside a lesson
        self._resume_at = 0
        self._session, self._workspaces = session, workspaces
        self._is_presenting = False
        self.caption = Caption(session)
        self.place = label(role="muted")
        up, down = key_name("PgUp"), key_name("PgDown")
        self.back = button("Back", lambda: self.turn(-1), f"The scene before ({up})")
        self.forward = button("Next", lambda: self.turn(1), f"The next scene ({down})", "primary")
        self.leave_button = button(
            "Leave", self.leave, f"Experiment on your own. {down} comes back."
        )
        parts = self.caption, self.place, self.back, self.forward, self.leave_button
        layout = row(*parts, spacing=8, grow=self.caption)
        layout.setContentsMargins(12, 6, 12, 7)
        self.setLayout(layout)
        self._session.changed.connect(self._follow)
        self._session.opened.connect(self._start)
        self.hide()

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._session.document.scenes

    @property
    def scene(self) -> Scene | None:
        return (
            self.scenes[self.index]
            if self.index is not None and self.index < len(self.scenes)
            else None
        )

    def capture(self) -> Scene:
        """The window as it stands."""
        document = self._session.document.content
        selected = tuple(sorted(self._session.selection.variables))
        name, state = self._workspaces.current_name, self._workspaces.current.scene_state()
        spotlight = tuple(sorted(self._session.spotlight))
        state |= {"answer": self._session.answer, "guesses": self._session.guesses}
        return Scene(document, workspace=name, selected=selected, spotlight=spotlight, **state)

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
        self._session.set_answer(scene.answer, scene.guesses)
        self._session.select(frozenset(scene.selected), link=scene.link)
        self._session.set_spotlight(frozenset(scene.spotlight))
        self._workspaces.switch_to(scene.workspace).show_scene(scene)
        self._follow()

    @property
    def next_index(self) -> int:
        return self._resume_at if self.index is None else self.index + 1

    def turn(self, by: int) -> None:
        self.go(self._resume_at if self.index is None else self.index + by)

    def advance(self) -> None:
        """A clicker's forward button: through the scene's run, if it asks for that, and then on."""
        scene, playhead = self.scene, self._workspaces.current.playhead
        is_stepping = scene.advance != "scene" if scene else not self.scenes
        if quiz := self._hiding_workspace:
            if quiz.runner.slot.is_busy:  # a click too early must not give the answer away
                return
            if quiz.playhead.is_over:
                quiz.reveal()
                return
            is_stepping = True
        if not is_stepping or not playhead or (scene and playhead.is_over):
            self.turn(1)
        elif not scene or scene.advance == "step":
            playhead.pause()
            playhead.forward()
        elif playhead.is_playing:
            playhead.pause()
            playhead.go(playhead.count + 1)
        else:
            playhead.toggle()

    def retreat(self) -> None:
        scene, playhead = self.scene, self._workspaces.current.playhead
        if self._session.answer == "revealed" and (not scene or scene.answer == "hidden"):
            self._session.set_answer("hidden")
        elif scene and scene.advance != "step" and self.has_stepped_on and self._hiding_workspace:
            self._hiding_workspace.playhead.pause()  # and the class keeps its guesses
            self._hiding_workspace.go_when_ready(scene.step, scene.part)
        elif playhead and not self.scenes:
            playhead.back()
        elif not scene or not playhead or scene.advance == "scene" or not self.has_stepped_on:
            self.turn(-1)
        elif scene.advance == "step":
            playhead.back()
        else:
            playhead.pause()
            self.go(self.index or 0)

    @property
    def _hiding_workspace(self) -> RunWorkspace | None:
        current = self._workspaces.current
        return current if self._session.is_hiding and isinstance(current, RunWorkspace) else None

    @property
    def has_stepped_on(self) -> bool:
        scene, playhead = self.scene, self._workspaces.current.playhead
        return bool(scene and playhead and playhead.has_passed(scene.step, scene.part))

    @property
    def is_as_captured(self) -> bool:
        """Whether the caption still speaks of what is on the screen."""
        scene, workspace = self.scene, self._workspaces.current
        if not scene or not self._workspaces.is_current(scene.workspace):
            return False
        is_there = not workspace.playhead or workspace.playhead.is_at(scene.step, scene.part)
        is_same_run = self._session.document.content == scene.document
        is_same_run &= self._session.answer == scene.answer
        return is_same_run and (is_there or scene.advance == "play")

    def leave(self) -> None:
        self._resume_at, self.index = self.index or 0, None
        self._follow()

    def set_presenting(self, is_presenting: bool) -> None:
        self._is_presenting = is_presenting
        self._follow()

    def _start(self) -> None:
        self.index, self._resume_at = None, 0
        self._follow()

    def _follow(self) -> None:
        if self.index is not None and self.index >= len(self.scenes):
            self.index = len(self.scenes) - 1 if self.scenes else None
        self.setVisible(self.index is not None and not self._is_presenting)
        if self.index is not None:
            scene = self.scenes[self.index]
            workspace = self._workspaces.built.get(scene.workspace)
            if workspace and workspace.has_own_words:  # which an edit or an undo may have changed
                workspace.show_scene(scene)
                self.caption.set_plain("")
            else:
                self.caption.set_caption(scene.title, scene.caption[:LONGEST_CAPTION])
            self.place.setText(f"{self.index + 1} / {len(self.scenes)}")
            self.back.setEnabled(self.index > 0)
            self.forward.setEnabled(self.index < len(self.scenes) - 1)
        self.moved.emit()
