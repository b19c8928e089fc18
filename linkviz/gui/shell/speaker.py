"""The speaker's window, on a display that the class does not see."""

from PySide6.QtCore import QElapsedTimer, QLocale, Qt, QTime, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from linkviz.document.markup import plain
from linkviz.draw.figures.slides import slide_figure
from linkviz.draw.figures.speaker import SpeakerPage
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.stage_tools import StageTools
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.views import FigureView

_SIZE = 800, 450  # beside the stage on one display


class SpeakerView(QWidget):
    def __init__(
        self, window: QWidget, session: Session, lesson: LessonBar, tools: StageTools
    ) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("Speaker's view – linkviz")
        self._stage, self._lesson, self._tools = window, lesson, tools
        self.stopwatch = QElapsedTimer()
        self.stopwatch.start()
        self.figure = FigureView(session, lambda: self.page().paint)
        self.setLayout(column(self.figure))
        self._ticks = QTimer(self, interval=1000)
        for signal in self._ticks.timeout, tools.changed:
            signal.connect(self.figure.redraw)
        lesson.moved.connect(self._follow)

    def start(self) -> None:
        """As the lecture takes a display. The time runs from here."""
        self.stopwatch.restart()
        if QApplication.screens()[1:]:
            self._open()
            self._stage.activateWindow()

    def toggle(self) -> None:
        if self.isVisible():
            self.hide()
        else:
            self._open()

    def page(self) -> SpeakerPage:
        lesson, seconds = self._lesson, self.stopwatch.elapsed() // 1000
        following = (
            lesson.scenes[lesson.next_index] if lesson.next_index < len(lesson.scenes) else None
        )
        preview = None
        if following and following.workspace == "words":
            preview = slide_figure(following.view, following.title, following.caption)
        return SpeakerPage(
            place=f"Scene {lesson.next_index} of {len(lesson.scenes)}" if lesson.scene else "",
            elapsed=f"{seconds // 60}:{seconds % 60:02}",
            clock=QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat),
            alert="The screen is blank" if self._tools.is_blank else "",
            scene=lesson.scene,
            following=following,
            preview=preview,
        )

    def _open(self) -> None:
        self.addActions(self._stage.actions())  # so that the clicker works in either window
        if others := [s for s in QApplication.screens() if s is not self._stage.screen()]:
            self.setScreen(others[0])
            self.setGeometry(others[0].availableGeometry())
            self.showMaximized()
        else:
            self.resize(*_SIZE)
            self.showNormal()

    def _follow(self) -> None:
        if self.isVisible():
            scene = self._lesson.scene
            self.figure.setAccessibleName(plain(scene.notes) if scene else "")
            self.figure.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._ticks.start()
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticks.stop()
