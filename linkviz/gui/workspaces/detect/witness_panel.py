"""The Witness panel: the four strings behind a step's link, with the matrix below."""

from linkviz.draw.figures.witnesses import witness_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workspaces.detect.matrix_view import MatrixView
from linkviz.gui.workspaces.panel import Panel


class WitnessPanel(Panel):
    def __init__(
        self, session: Session, runner: Runner, playhead: Playhead, matrix: MatrixView
    ) -> None:
        super().__init__()
        self._session, self._runner, self._playhead = session, runner, playhead
        self.witness, self.matrix = FigureView(session, self._figure), matrix
        layout = column(self.witness, matrix, spacing=0)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.kept = {"matrix_zoom": matrix}
        self.keep_off_stage(matrix)

    def figures(self) -> dict[str, Figure]:
        """That of the selected link if this step found it, or else the step's first."""
        outcome, playhead = self._runner.outcome, self._playhead
        if not outcome or not outcome.run.witnesses:
            return {}
        of_step = outcome.run.witnesses[outcome.run.timeline.sightings_of(playhead.position - 1)]
        link = set(self._session.selection.link or ())
        shown = [witness for witness in of_step if set(witness[:2]) == link] or of_step
        problem = self._runner.problem
        return {"Witness": witness_figure(problem, shown[0], playhead.progress)} if shown else {}

    def _figure(self) -> Figure:
        waiting = "Step forward to see how each link is found."
        empty = "This step found no witness." if self._playhead.position else waiting
        return self.figures().get("Witness", message(empty))
