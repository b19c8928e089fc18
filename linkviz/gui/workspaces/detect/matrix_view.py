"""A structure matrix to zoom into and click on."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter

from linkviz.draw.figures.matrix import Matrix, MatrixPicture, matrix_figure
from linkviz.draw.primitives.cells import CellGrid
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.views import GridView
from linkviz.gui.workspaces.base import Panel


class MatrixView(GridView):
    MOST_ZOOM = 60.0  # pixels to a cell, at which its mark and labels are already large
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

    def _placed(self) -> MatrixPicture | None:
        matrix, window = self.matrix(), self.window_of_cells
        return MatrixPicture(matrix, self.area, window, self._keyed) if matrix else None

    def grids(self) -> list[CellGrid]:
        return [picture.grid] if (picture := self._placed()) else []

    def clicked(self, point: QPointF) -> None:
        cell = self.cell_at(point)
        if not cell or cell[0] == cell[1]:
            self.session.select(frozenset(cell or ()))
        else:
            self.session.select(link=(min(cell), max(cell)))
            self.link_clicked.emit(min(cell), max(cell))

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if picture := self._placed():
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
