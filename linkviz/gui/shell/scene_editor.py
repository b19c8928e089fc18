"""The list of a document's scenes, in which a lecturer makes a lesson."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QPlainTextEdit, QPushButton

from linkviz.document.markup import plain
from linkviz.document.model import Scene
from linkviz.draw.views import VIEWS
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, button, column, form, framed, label, row
from linkviz.gui.widgets.tables import Table
from linkviz.gui.workspaces.stack import WorkspaceStack

_WORDS = "words"  # the workspace of title and text scenes
_SHOWS = {"both": "Both views", "canvas": "The canvas alone", "panel": "The panel alone"}
_ADVANCES = {"scene": "Next scene", "step": "Steps the run", "play": "Plays the run"}
_KNOBS = {
    "method": "Method",
    "population": "Strings",
    "seed": "Seed",
    "threshold": "Threshold",
    "formula": "Formula",
}
_MOST_CLICKS = 12  # steps of a run; a longer one is played
_AUTHORED = "title", "caption", "notes", "shows", "knobs", "advance"  # which a retake keeps
_MARKUP = "*emphasis*, **strong** and $\\sum_i x_i$. A backslash makes * or $ plain."


class SceneEditor(QFrame):
    def __init__(self, session: Session, lesson: LessonBar, workspaces: WorkspaceStack) -> None:
        super().__init__()
        self._session, self._lesson, self._workspaces = session, lesson, workspaces
        self._was_open = False  # before the stage took its room
        self.setFixedWidth(236)
        self.table = Table({"#": 32, "Scene": 0}, self._cells)
        self.table.horizontalHeader().hide()
        self.table.picked.connect(lesson.go)
        self.title = QLineEdit(placeholderText="Title")
        self.title.textEdited.connect(self._write)
        self.title.returnPressed.connect(workspaces.focus_current)
        self.caption = QPlainTextEdit(placeholderText="Caption", tabChangesFocus=True)
        self.caption.setToolTip(_MARKUP)
        self.notes = QPlainTextEdit(placeholderText="Speaker's notes", tabChangesFocus=True)
        for text, height in (self.caption, 76), (self.notes, 44):
            text.setFixedHeight(height)
            text.textChanged.connect(self._write)
        self.shows = Choice(_SHOWS, lambda key: self._change("Choose the views", shows=key))
        self.advance = Choice(_ADVANCES, self._set_advance)
        self.knob_menu = QMenu(self)
        self.knobs = {name: QAction(title, self, checkable=True) for name, title in _KNOBS.items()}
        for action in self.knobs.values():
            self.knob_menu.addAction(action)
            action.triggered.connect(self._choose_knobs)
        self.knob_button = button("", lambda: None, "The settings that stay in reach on stage")
        self.knob_button.setMenu(self.knob_menu)
        on_stage = form({"Stage": self.shows, "Clicker": self.advance, "Knobs": self.knob_button})
        self.earlier = button("↑", lambda: self.move_scene(-1), "Earlier")
        self.later = button("↓", lambda: self.move_scene(1), "Later")
        self.retake = button(
            "Retake", self._retake, "Make this scene show what the window shows now"
        )
        tools = row(
            self.earlier, self.later, self.retake, button("Remove", self._remove), spacing=3
        )
        self._of_scene = framed(
            column(tools, self.title, self.caption, self.notes, on_stage, spacing=4)
        )
        head = row(label("Scenes", "heading"), None, button("Close", self.hide))
        add = button("Add scene", self.add, "What the window shows now", "primary")
        words = [self._words_button(view) for view in ("title", "text")]
        parts = head, row(add, *words, spacing=3, grow=add), self.table, self._of_scene
        self.setLayout(column(*parts, margin=8, spacing=4, grow=self.table))
        lesson.moved.connect(self._follow)
        self.hide()

    def _words_button(self, view: str) -> QPushButton:
        return button(view.capitalize(), partial(self.add_words, view), f"Add a {view} scene")

    def set_presenting(self, is_presenting: bool) -> None:
        was_open, self._was_open = self._was_open, not self.isHidden()
        self.setVisible(was_open and not is_presenting)

    def add(self) -> None:
        scene = self._lesson.capture()
        if scene.answer == "hidden":  # the clicker has to go through the run to reveal it
            playhead = self._workspaces.current.playhead
            is_short = playhead and playhead.count <= _MOST_CLICKS
            scene = replace(scene, shows="canvas", advance="step" if is_short else "play")
        self._insert(scene)
        self.title.setFocus()

    def add_words(self, view: str) -> None:
        self._insert(Scene(self._session.document.content, workspace=_WORDS, view=view))
        self._lesson.go(self._lesson.index or 0)
        self.title.setFocus()

    def move_scene(self, by: int) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        if index is not None and 0 <= index + by < len(scenes):
            scenes.insert(index + by, scenes.pop(index))
            self._commit("Move a scene", scenes, index + by)

    def _insert(self, scene: Scene) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        index = len(scenes) if index is None else index + 1
        scenes.insert(index, scene)
        self.show()
        self._commit("Add a scene", scenes, index)

    def _remove(self) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        if index is not None:
            del scenes[index]
            self._commit("Remove a scene", scenes, index)

    def _retake(self) -> None:
        taken = vars(self._lesson.capture())
        self._change("Retake a scene", **{k: v for k, v in taken.items() if k not in _AUTHORED})
        self._session.noticed.emit("The scene now shows what the window shows.", False)

    def _write(self) -> None:
        texts = {"caption": self.caption.toPlainText(), "notes": self.notes.toPlainText()}
        self._change("Write", ("write", self._lesson.index), title=self.title.text(), **texts)

    def _set_advance(self, advance: str) -> None:
        """A scene that stands at the end of its run has nothing to step through, so it rewinds."""
        scene, playhead = self._lesson.scene, self._workspaces.current.playhead
        is_at_end = scene and playhead and scene.step >= playhead.count and scene.part is None
        rewound = {"step": 0} if is_at_end and advance != "scene" else {}
        self._change("Set the clicker", advance=advance, **rewound)
        if rewound:
            self._lesson.go(self._lesson.index or 0)

    def _choose_knobs(self) -> None:
        chosen = tuple(name for name, action in self.knobs.items() if action.isChecked())
        self._change("Choose the knobs", knobs=chosen)

    def _change(self, text: str, gesture: object = None, /, **changes: Any) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        if index is not None:
            scenes[index] = replace(scenes[index], **changes)
            self._commit(text, scenes, index, gesture)
            self._workspaces.current.set_shows(scenes[index].shows)

    def _commit(self, text: str, scenes: list[Scene], index: int, gesture: object = None) -> None:
        self._lesson.index = index
        self._session.edit(text, replace(self._session.document, scenes=tuple(scenes)), gesture)
        self._lesson.moved.emit()

    def _follow(self) -> None:
        index, scene = self._lesson.index, self._lesson.scene or Scene(self._session.document)
        self.table.set_rows(len(self._lesson.scenes))
        self.table.follow([] if index is None else [index])
        self._of_scene.setEnabled(index is not None)
        if self.title.text() != scene.title:
            self.title.setText(scene.title)
        for field, text in (self.caption, scene.caption), (self.notes, scene.notes):
            if field.toPlainText() != text:
                with QSignalBlocker(field):
                    field.setPlainText(text)
        self.shows.key, self.advance.key = scene.shows, scene.advance
        for name, action in self.knobs.items():
            action.setChecked(name in scene.knobs)
        titles = [_KNOBS[name] for name in scene.knobs]
        self.knob_button.setText(
            f"{len(titles)} knobs" if titles[2:] else ", ".join(titles) or "None"
        )
        for control in self.shows, self.advance, self.knob_button:
            control.setEnabled(scene.workspace != _WORDS)

    def _cells(self, index: int) -> list[str]:
        scene = self._lesson.scenes[index]
        unnamed = f"({VIEWS[scene.view].title})" if scene.view in VIEWS else ""
        return [str(index + 1), plain(scene.title or scene.caption.partition("\n")[0]) or unnamed]
