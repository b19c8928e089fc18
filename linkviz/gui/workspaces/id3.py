"""The worked example of ID3, as a workspace that lessons can show."""

from collections.abc import Mapping

from PySide6.QtGui import QAction

from linkviz.draw.figures.jogging import WHOLE_TREE, jogging_figure
from linkviz.draw.primitives.figure import Figure
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workspaces.base import Workspace


class Id3Workspace(Workspace):
    playhead: Playhead

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self.playhead = Playhead(session, self)
        self.playhead.set_count(WHOLE_TREE, 0)
        self.figure = FigureView(
            session, lambda: jogging_figure(self.playhead.position, self.playhead.progress)
        )
        self.setLayout(column(self.figure))
        self.playhead.moved.connect(session.said)
        self.playhead.frame_advanced.connect(self.figure.update)

    def figures(self) -> dict[str, Figure]:
        return {"ID3 by hand": jogging_figure(self.playhead.position)}
