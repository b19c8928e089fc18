"""Two widgets that share a length, in a proportion that the user may drag."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget


class Divider(QSplitter):
    def __init__(self, *parts: QWidget, share: float = 0.5, is_stacked: bool = True) -> None:
        """`share` goes to the first part, until the user drags."""
        way = Qt.Orientation.Vertical if is_stacked else Qt.Orientation.Horizontal
        super().__init__(way, handleWidth=1)
        self._usual = share
        self._dragged: float | None = None
        for part in parts:
            self.addWidget(part)
        self.splitterMoved.connect(self._note_drag)

    @property
    def seen(self) -> float | None:
        return self._dragged

    @seen.setter
    def seen(self, share: float | None) -> None:
        self._dragged = share
        self.divide()

    def divide(self, usual: float | None = None) -> None:
        self._usual = usual or self._usual
        share = self._usual if self._dragged is None else self._dragged
        is_stacked = self.orientation() == Qt.Orientation.Vertical
        length = (self.height() if is_stacked else self.width()) - self.handleWidth()
        first = round(length * share)
        self.setSizes([first, length - first])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.divide()

    def _note_drag(self) -> None:
        self._dragged = round(self.sizes()[0] / max(sum(self.sizes()), 1), 4)
