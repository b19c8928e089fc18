"""A window's theme, and its going full screen on a projector."""

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from linkviz.draw.primitives.theme import DARK, LIGHT
from linkviz.gui.state.preferences import is_on, remember, remembered_number
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.style import apply_sheet, palette, style_sheet

_PROJECTOR_SCALE = 1.5  # at 1280×720, where it makes the smallest type 18 px; others in proportion
_LEAST_PROPORTION = 0.8  # so that presenting never makes text smaller


class Presenter(QObject):
    toggled = Signal(bool)
    took_display = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.is_presenting = False
        self._before_presenting = QByteArray()
        self._rehearsed_size: QSize | None = None

    @property
    def usual_geometry(self) -> QByteArray:
        return self._before_presenting if self.is_presenting else self._window.saveGeometry()

    def restyle(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = DARK if is_on("dark", system_is_dark) else LIGHT
        QApplication.setPalette(palette(theme))
        apply_sheet(self._window, style_sheet(theme))  # each `StageSize` enlarges its own part
        if self.is_presenting:
            size = self._rehearsed_size or self._window.screen().size()
            proportion = min(size.width() / 1280, size.height() / 720)
            theme = theme.for_projector(_PROJECTOR_SCALE * max(proportion, _LEAST_PROPORTION))
        self._window.setPalette(palette(theme))
        self._session.set_theme(theme)
        self._window.update()

    def toggle(self) -> None:
        if self.is_presenting:
            self._set_presenting(False)
            self._window.showNormal()
            self._window.restoreGeometry(self._before_presenting)
        else:
            self.present_on(remembered_number("display", -1))

    def present_on(self, display: int) -> None:
        """A display that is not there, such as −1, means the one that the window is on."""
        window, screens = self._window, QApplication.screens()
        screen = screens[display] if 0 <= display < len(screens) else window.screen()
        remember("display", display)
        self._before_presenting = self.usual_geometry
        window.setScreen(screen)
        self._set_presenting(True)
        window.setGeometry(screen.geometry())
        window.showFullScreen()
        self.took_display.emit()

    def rehearse(self, size: QSize) -> None:
        """On a stage of some size, whatever the displays."""
        self._rehearsed_size = size
        self._set_presenting(True)
        self._window.setFixedSize(size)
        self._window.show()

    def _set_presenting(self, is_presenting: bool) -> None:
        self.is_presenting = is_presenting
        self.toggled.emit(is_presenting)
        self.restyle()
