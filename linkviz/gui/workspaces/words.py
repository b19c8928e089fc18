"""Title and text scenes, as a workspace that lessons can show."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QAction

from linkviz.document.markup import plain
from linkviz.document.model import Scene
from linkviz.draw.figures.slides import LONGEST_TEXT, slide_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.views import VIEWS
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workspaces.base import Workspace

_HINTS = {
    "title": "Type this scene's title in the list of scenes ({key}). Its caption goes beneath.",
    "text": "Type this scene's heading and text in the list of scenes ({key}).\n"
    "A line that starts with “- ” is a bullet, and $$…$$ sets a formula by itself.",
}


class WordsWorkspace(Workspace):
    has_own_words = True

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self._view, self._title, self._caption = "title", "", ""
        self.figure = FigureView(session, self._figure)
        self.setLayout(column(self.figure))

    @property
    def view(self) -> str:
        return self._view

    def show_scene(self, scene: Scene) -> None:
        self._view = "title" if scene.view == "title" else "text"
        self._title, self._caption = scene.title, scene.caption
        words = f"{scene.title}\n{scene.caption}"[:LONGEST_TEXT]
        self.figure.setAccessibleName(plain(words).strip())
        self.figure.update()

    def scene_state(self) -> dict[str, Any]:
        return {"view": self._view, "title": self._title, "caption": self._caption}

    def figures(self) -> dict[str, Figure]:
        return {VIEWS[self._view].title: slide_figure(self._view, self._title, self._caption)}

    def _figure(self) -> Figure:
        if self._title or self._caption or self.is_presenting:
            return slide_figure(self._view, self._title, self._caption)
        return message(_HINTS[self._view].format(key=key_name("F4")))
