"""The list of a document's scenes, in which a lecturer makes a lesson."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit

from linkviz.document.model import Scene
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, label, row
from linkviz.gui.widgets.tables import Table


class SceneEditor(QFrame):
    def __init__(self, session: Session, lesson: LessonBar) -> None:
        super().__init__()
        self._session, self._lesson = session, lesson
        self.setFixedWidth(220)
        self.table = Table({"#": 32, "Scene": 0}, self._cells)
        self.table.picked.connect(lesson.go)
        self.title = QLineEdit(placeholderText="Title")
        self.title.textEdited.connect(self._write)
        self.caption = QPlainTextEdit(placeholderText="Caption", tabChangesFocus=True)
        self.caption.setMaximumHeight(110)
        self.caption.textChanged.connect(self._write)
        self.earlier = button("Earlier", lambda: self.move_scene(-1))
        self.later = button("Later", lambda: self.move_scene(1))
        self.retake = button(
            "Retake", self._retake, "Make this scene show what the window shows now"
        )
        self.remove = button("Remove", self._remove)
        head = row(label("Scenes", "heading"), None, button("Close", self.hide))
        tools = row(self.earlier, self.later), row(self.retake, self.remove)
        add = button("Add scene", self.add, role="primary")
        parts = head, self.table, self.title, self.caption, *tools, add
        self.setLayout(column(*parts, margin=8, spacing=5, grow=self.table))
        lesson.moved.connect(self._follow)
        self.hide()

    def add(self) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        index = len(scenes) if index is None else index + 1
        scenes.insert(index, replace(self._lesson.capture(), title=f"Scene {len(scenes) + 1}"))
        self.show()
        self._commit("Add a scene", scenes, index)

    def move_scene(self, by: int) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        if index is not None and 0 <= index + by < len(scenes):
            scenes.insert(index + by, scenes.pop(index))
            self._commit("Move a scene", scenes, index + by)

    def _remove(self) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        if index is not None:
            del scenes[index]
            self._commit("Remove a scene", scenes, index)

    def _retake(self) -> None:
        self._replace("Retake a scene", self._lesson.capture(), None)

    def _write(self) -> None:
        if (index := self._lesson.index) is not None:
            self._replace("Write a caption", self._lesson.scenes[index], ("caption", index))

    def _replace(self, text: str, scene: Scene, gesture: object) -> None:
        scenes, index = list(self._lesson.scenes), self._lesson.index
        if index is not None:
            scenes[index] = replace(
                scene, title=self.title.text(), caption=self.caption.toPlainText()
            )
            self._commit(text, scenes, index, gesture)

    def _commit(self, text: str, scenes: list[Scene], index: int, gesture: object = None) -> None:
        self._lesson.index = index
        self._session.edit(text, replace(self._session.document, scenes=tuple(scenes)), gesture)
        self._lesson.moved.emit()

    def _follow(self) -> None:
        scenes, index = self._lesson.scenes, self._lesson.index
        self.table.set_rows(len(scenes))
        self.table.follow([] if index is None else [index])
        for control in self.title, self.caption, self.earlier, self.later, self.retake, self.remove:
            control.setEnabled(index is not None)
        title, caption = ("", "") if index is None else (scenes[index].title, scenes[index].caption)
        if self.title.text() != title:
            self.title.setText(title)
        if self.caption.toPlainText() != caption:
            with QSignalBlocker(self.caption):
                self.caption.setPlainText(caption)

    def _cells(self, index: int) -> list[str]:
        scene = self._lesson.scenes[index]
        return [str(index + 1), scene.title or scene.caption]
