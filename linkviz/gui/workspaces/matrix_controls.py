"""The two controls that the structure matrix and the heatmaps have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from linkviz.gui.state.sorter import Sorter
from linkviz.gui.widgets.controls import Choice
from linkviz.gui.workspaces.run_workspace import RunWorkspace


class SortingChoice(Choice):
    def __init__(self, sorter: Sorter) -> None:
        super().__init__({}, sorter.choose)
        self._sorter = sorter
        self.setAccessibleName("order")
        self.setToolTip("The order of the rows in every matrix and heatmap (O)")
        sorter.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.offer(self._sorter.offered)
        self.key = self._sorter.sorting


class EnlargeButton(QPushButton):
    def __init__(self, workspace: RunWorkspace) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip("Take the graph's place, or give it back (E)")
        self.clicked.connect(workspace.toggle_enlarged)
        self.set_enlarged(False)

    def set_enlarged(self, is_enlarged: bool) -> None:
        self.setText("Show the graph" if is_enlarged else "Enlarge")
