"""What every panel of a workspace can do."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from linkviz.draw.primitives.figure import Figure
from linkviz.draw.view_state import ViewState
from linkviz.gui.widgets.values import set_values, values_of
from linkviz.gui.widgets.views import FigureView


class Panel(QWidget):
    """One tab beside the canvas."""

    kept: Mapping[str, QWidget] = {}  # the controls whose values are its state
    is_on_stage = False
    _off_stage: tuple[QWidget, ...] = ()

    def keep_off_stage(self, *parts: QWidget) -> None:
        """Name its controls, hints and secondary parts, which the stage does without."""
        self._off_stage += parts

    @property
    def is_wide(self) -> bool:
        """As it is when it has the stage to itself."""
        return self.width() > 1.6 * self.height()

    def set_on_stage(self, is_on_stage: bool) -> None:
        """Afterwards `refresh` hides again those parts that have nothing to show."""
        if is_on_stage != self.is_on_stage:
            self.is_on_stage = is_on_stage
            for part in self._off_stage:
                part.setHidden(is_on_stage)

    def show_part(self, part: QWidget, is_wanted: object) -> None:
        """For one of those parts that also comes and goes off stage."""
        part.setVisible(bool(is_wanted) and not self.is_on_stage)

    def refresh(self) -> None:
        """Called when what it shows may have changed, and only while it is in sight."""

    def redraw(self) -> None:
        for view in self.findChildren(FigureView):
            view.update()

    def figures(self) -> dict[str, Figure]:
        """What it can export, by title."""
        return {}

    def state(self) -> ViewState:
        """What a scene keeps of it, under the names that its view declares."""
        return values_of(self.kept)

    def set_state(self, state: ViewState) -> None:
        """It gets the state again as results arrive, for as long as it `is_waiting`."""
        set_values(self.kept, state)

    @property
    def is_waiting(self) -> bool:
        """Whether a worker has still to deliver what its state speaks of."""
        return False

    def set_enlarged(self, is_enlarged: bool) -> None:
        """For a panel with a matrix, which can take the canvas's place."""
