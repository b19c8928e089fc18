"""All that the stage has besides its views: one line of text, and the knobs left in reach."""

from typing import get_args

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QWidget

from linkviz.document.model import KnobName
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.shell.lesson import LONGEST_CAPTION, LessonBar
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.caption import Caption
from linkviz.gui.widgets.controls import column, label, row
from linkviz.gui.widgets.knobs import KnobRow
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workspaces.stack import WorkspaceStack
from linkviz.gui.workspaces.table import TABS

_PROGRESS, _TEXT = 3, 40  # heights; the text has room for two lines, so that the views never jump


class StageBar(QFrame):
    def __init__(
        self, session: Session, workspaces: WorkspaceStack, lesson: LessonBar, formula: QWidget
    ) -> None:
        super().__init__()
        self.has_all_knobs = False
        self._session, self._workspaces, self._lesson = session, workspaces, lesson
        self._formula, self._is_presenting = formula, False
        self.caption, self.knobs = Caption(session), KnobRow()
        self._place = label(role="muted")
        self._place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._progress = FigureView(session, lambda: self._paint_progress)
        line = row(self.caption, self._place, spacing=20, grow=self.caption)
        line.setContentsMargins(24, 0, 18, 4)
        self.setLayout(column(self._progress, self.knobs, line, spacing=4))
        for signal in session.said, session.changed, session.theme_changed, lesson.moved:
            signal.connect(self.refresh)
        workspaces.switched.connect(self.refresh)
        self.hide()

    def set_presenting(self, is_presenting: bool) -> None:
        self._is_presenting, self.has_all_knobs = is_presenting, False
        self.refresh()

    def toggle_knobs(self) -> None:
        self.has_all_knobs = not self.has_all_knobs
        self.refresh()

    def refresh(self) -> None:
        if self._workspaces.current_name not in self._workspaces.built:  # it speaks as it is built
            return
        lesson, scene, has_problem = (
            self._lesson,
            self._lesson.scene,
            self._workspaces.current_name in TABS,
        )
        wanted = get_args(KnobName) if self.has_all_knobs else scene.knobs if scene else ()
        is_in_reach = (
            not self._is_presenting
            or "formula" in wanted
            or self._formula.isAncestorOf(self.window().focusWidget())
        )
        self._formula.setVisible(has_problem and is_in_reach)
        self.setVisible(self._is_presenting)
        if not self._is_presenting:
            return
        workspace, scale = self._workspaces.current, self._session.theme.scale
        self.knobs.show_knobs(
            {name: knob for name, knob in workspace.knobs().items() if name in wanted}
        )
        has_words = bool(scene and (scene.title or scene.caption))
        if workspace.has_own_words:
            self.caption.set_plain("")
        elif scene and has_words and (lesson.is_as_captured or not (workspace.line or has_problem)):
            self.caption.set_caption(scene.title, scene.caption[:LONGEST_CAPTION])
        else:
            self.caption.set_plain(workspace.line)
        self.caption.setMinimumHeight(round(_TEXT * scale))
        self._place.setText(lesson.place.text() if scene else "")
        self._progress.setFixedHeight(round(_PROGRESS * scale))
        self._progress.update()

    def _paint_progress(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        playhead = self._workspaces.current.playhead
        if playhead and playhead.count > 1:
            painter.fillRect(area, QColor(theme.rule))
            done = area.width() * playhead.position / playhead.count
            painter.fillRect(QRectF(0, 0, done, area.height()), QColor(theme.accent))
