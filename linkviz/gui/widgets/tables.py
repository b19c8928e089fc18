"""A table whose cells are asked for as they come into view, so that its length costs nothing."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MOST_FOLLOWED = 500  # rows; Qt is slow to select many separate ones
_Role = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.rows = 0
        self._table = table

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._table.titles)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        wanted = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._table.titles[section] if wanted else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._table.cells(index.row())[index.column()]
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return (
            flags | Qt.ItemFlag.ItemIsEditable if index.column() in self._table.editable else flags
        )

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index):
            self._table.edited.emit(index.row(), index.column(), str(value).strip())
        return True


class Table(QTableView):
    picked = Signal(int)  # by the user
    edited = Signal(int, int, str)

    def __init__(
        self,
        widths: dict[str, int],
        cells: Callable[[int], Sequence[str]],
        editable: Collection[int] = (),
    ) -> None:
        """`widths` gives each column's title and width. Those of width 0 share what is left."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.titles, self.cells, self.editable = list(widths), cells, editable
        self._widths = list(widths.values())
        self._model = _Cells(self)
        self._is_following = False
        self.setModel(self._model)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setHighlightSections(False)
        for number, width in enumerate(self._widths):
            if not width:
                self.horizontalHeader().setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)

    def set_rows(self, rows: int) -> None:
        """Also for when only the cells have changed."""
        line = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(line + 9)
        for number, width in enumerate(self._widths):
            self.setColumnWidth(number, width * line // 16)
        if rows != self._model.rows:
            self._model.beginResetModel()
            self._model.rows = rows
            self._model.endResetModel()
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:  # as on leaving the stage
            self.set_rows(self._model.rows)

    def follow(self, rows: Collection[int]) -> None:
        """Show a selection that was made elsewhere."""
        rows = sorted(row for row in rows if row < self._model.rows)[:_MOST_FOLLOWED]
        if rows == self.selected_rows():
            return
        chosen = QItemSelection()
        for row in rows:
            chosen.select(self._model.index(row, 0), self._model.index(row, len(self.titles) - 1))
        self._is_following = True
        self.selectionModel().select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._is_following = False
        if rows:
            self.scrollTo(self._model.index(rows[0], 0))

    @property
    def seen(self) -> int | None:
        """How far it has scrolled. None leaves that to the selection."""
        value = self.verticalScrollBar().value()
        return value if value or self.selected_rows() else None

    @seen.setter
    def seen(self, scrolled: int | None) -> None:
        self.doItemsLayout()
        self.horizontalScrollBar().setValue(0)
        self.verticalScrollBar().setValue(scrolled or 0)
        if scrolled is None and (rows := self.selected_rows()):
            self.scrollTo(self._model.index(rows[0], 0))

    @property
    def row(self) -> int | None:
        """The first that is selected, counted from 1."""
        return next((row + 1 for row in self.selected_rows()), None)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_following and (rows := self.selected_rows()):
            self.picked.emit(rows[0])
