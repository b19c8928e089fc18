"""A structure matrix to zoom into and click on."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from linkviz.draw.figures.matrix import Matrix, MatrixPicture, matrix_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.views import ZoomView
from linkviz.gui.workspaces.base import Panel


class MatrixView(ZoomView[MatrixPicture]):
    MOST_ZOOM = 60.0
    link_clicked = Signal(int, int)

    def __init__(
        self,
        session: Session,
        source: Callable[[], Matrix | None],
        empty: str = "",
        keyed: bool = True,
    ) -> None:
        super().__init__(session, lambda: self._paint)
        self.matrix = source
        self._empty, self._keyed = empty, keyed

    def picture(self) -> MatrixPicture | None:
        matrix = self.matrix()
        return MatrixPicture(matrix, self.area, self.camera, self._keyed) if matrix else None

    def clicked(self, point: QPointF) -> None:
        picture = self.picture()
        cell = picture and picture.cell_at(point)
        if not cell or cell[0] == cell[1]:
            self.session.select(frozenset(cell or ()))
        else:
            self.session.select(link=(min(cell), max(cell)))
            self.link_clicked.emit(min(cell), max(cell))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.look(None)

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if picture := self.picture():
            picture.paint(
                painter, theme, self.session.selection.variables, self.session.selection.link
            )
        else:
            message(self._empty)(painter, area, theme)

    def figures(self, title: str) -> dict[str, Figure]:
        matrix = self.matrix()
        return {title: matrix_figure(matrix)} if matrix else {}


class MatrixPanel(Panel):
    def __init__(self, view: MatrixView) -> None:
        super().__init__()
        self.view = view
        self.setLayout(column(view))

    def figures(self) -> dict[str, Figure]:
        return self.view.figures("Structure matrix")
