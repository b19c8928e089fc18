"""A structure matrix to zoom into and click on."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QBoxLayout

from linkviz.draw.figures.matrix import Matrix, run_matrix, switched_by
from linkviz.draw.figures.matrix_picture import MatrixPicture, matrix_figure
from linkviz.draw.primitives.cells import CellGrid
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.state.sorter import Sorter
from linkviz.gui.widgets.controls import column, framed, row
from linkviz.gui.widgets.views import GridView
from linkviz.gui.workspaces.matrix_controls import EnlargeButton, SortingChoice
from linkviz.gui.workspaces.panel import Panel
from linkviz.gui.workspaces.run_workspace import RunWorkspace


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
        self._source_matrix, self._empty, self._keyed = source, empty, keyed
        self._sorter: Sorter | None = None
        self.setMouseTracking(True)
        session.view_changed.connect(self.redraw)

    def follow(self, sorter: Sorter) -> None:
        self._sorter = sorter
        sorter.moved.connect(self.redraw)

    def matrix(self, in_motion: bool = False) -> Matrix | None:
        if not (matrix := self._source_matrix()):
            return None
        sorter = self._sorter
        order = (sorter.in_motion if in_motion else sorter.order) if sorter else None
        if order and len(order.variables) != matrix.problem.variables:
            order = None  # of a run that is on its way out
        return replace(matrix, order=order, hidden=self.session.hidden_keys)

    def _placed(self) -> MatrixPicture | None:
        matrix, window = self.matrix(in_motion=True), self.window_of_cells
        is_on_stage = self.session.theme.is_for_projector
        return (
            MatrixPicture(matrix, self.area, window, self._keyed, is_on_stage) if matrix else None
        )

    def grids(self) -> list[CellGrid]:
        return [picture.grid] if (picture := self._placed()) else []

    def clicked(self, point: QPointF) -> None:
        cell = self.cell_at(point)
        if key := self._key_at(point):
            self.session.toggle_keys(switched_by(key))
        elif not cell or cell[0] == cell[1]:
            self.session.select(frozenset(cell or ()))
        else:
            self.session.select(link=(min(cell), max(cell)))
            self.link_clicked.emit(min(cell), max(cell))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_on_key = self._key_at(self.place(event))
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if is_on_key else Qt.CursorShape.ArrowCursor
        )

    def _key_at(self, point: QPointF) -> str | None:
        return picture.key_at(point) if (picture := self._placed()) else None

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
    def __init__(self, workspace: RunWorkspace) -> None:
        super().__init__()
        self._runner, self._playhead = workspace.runner, workspace.playhead
        self._cached: tuple[object, Matrix] | None = None
        self.view = MatrixView(workspace.session, self.now, "The structure matrix fills in here.")
        self.sorting, self._enlarge = SortingChoice(workspace.sorter), EnlargeButton(workspace)
        self._choices = row(self.sorting.roomy(), self._enlarge, None, margin=5, spacing=4)
        self.controls = framed(self._choices)
        self._parts = column(self.controls, self.view, spacing=0, grow=self.view)
        self.setLayout(self._parts)
        self.kept = {"zoom": self.view}
        self.keep_off_stage(self.controls)

    def now(self) -> Matrix | None:
        """The run's matrix at the playhead."""
        if not (outcome := self._runner.outcome):
            return None
        key = outcome, self._playhead.position - (self._playhead.part is not None)
        if not self._cached or self._cached[0] != key:
            self._cached = key, run_matrix(self._runner.problem, *key)
        is_at_result = self._playhead.is_past_end and self._playhead.has_finale
        return self._cached[1].as_result() if is_at_result else self._cached[1]

    def set_enlarged(self, is_enlarged: bool) -> None:
        """The height then limits the matrix, so the controls move to its side."""
        down, across = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        self._parts.setDirection(across if is_enlarged else down)
        self._choices.setDirection(down if is_enlarged else across)
        self._enlarge.set_enlarged(is_enlarged)

    def figures(self) -> dict[str, Figure]:
        return self.view.figures("Structure matrix")
