"""The speaker's window, on a display that the class does not see."""

from PySide6.QtCore import QElapsedTimer, QLocale, QRectF, Qt, QTime, QTimer
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from linkviz.document.markup import plain
from linkviz.document.model import Scene
from linkviz.draw.figures.speaker import SpeakerPage
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.stage_tools import StageTools
from linkviz.gui.state.consent import with_earlier_consent
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks

_SIZE = 800, 450  # beside the stage on one display


class SpeakerView(QWidget):
    def __init__(
        self, window: QWidget, session: Session, lesson: LessonBar, tools: StageTools
    ) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("Speaker's view – linkviz")
        self._stage, self._lesson, self._tools = window, lesson, tools
        self._session, self._slot = session, session.slot("previews", self)
        self._previews: dict[int, QImage] = {}
        self._previewed: tuple[tuple[Scene, ...], bool] = (), False  # and whether in the dark
        self.stopwatch = QElapsedTimer()
        self.stopwatch.start()
        self.setMinimumSize(320, 180)
        self._ticks = QTimer(self, interval=1000)
        self._ticks.timeout.connect(self._tick)
        tools.changed.connect(self._follow)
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
        return SpeakerPage(
            place=f"Scene {lesson.next_index} of {len(lesson.scenes)}" if lesson.scene else "",
            elapsed=f"{seconds // 60}:{seconds % 60:02}",
            clock=QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat),
            alert="The screen is blank" if self._tools.is_blank else "",
            scene=lesson.scene,
            following=following,
            preview=self._previews.get(lesson.next_index),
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

    def _tick(self) -> None:
        """Edited scenes are drawn again here, and so not for every keystroke."""
        wanted = self._lesson.scenes, self._session.theme.is_dark
        if wanted != self._previewed:
            self._previewed, self._previews = wanted, {}
            self._slot.cancel()
            if self._lesson.scenes:
                lecture = self._session.document.with_each_scene(with_earlier_consent)
                job = tasks.previews, lecture, self._lesson.next_index, wanted[1]
                self._slot.start("", lambda _: None, *job, item=self._take_preview)
        self.update()

    def _take_preview(self, preview: tuple[int, bytes]) -> None:
        self._previews[preview[0]] = QImage.fromData(preview[1])
        self.update()

    def _follow(self) -> None:
        if self.isVisible():
            scene = self._lesson.scene
            self.setAccessibleName(plain(scene.notes) if scene else "")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Not as a `FigureView`, whose type follows the size of the stage."""
        theme = self._session.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.page().paint(painter, QRectF(self.rect()), theme)

    def showEvent(self, event: QShowEvent) -> None:
        self._ticks.start()
        self._tick()
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticks.stop()
