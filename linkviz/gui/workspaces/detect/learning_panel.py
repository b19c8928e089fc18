"""The Learning panel: how a step of `learn` finds its terms."""

from linkviz.draw.figures.learning import learning_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workspaces.panel import Panel

_TITLE = "How the step finds its terms"


class LearningPanel(Panel):
    def __init__(self, session: Session, runner: Runner, playhead: Playhead) -> None:
        super().__init__()
        self._runner, self._playhead = runner, playhead
        self.setLayout(column(FigureView(session, self._figure)))

    def figures(self) -> dict[str, Figure]:
        run, playhead = self._runner.outcome and self._runner.outcome.run, self._playhead
        if not run or not 0 < playhead.position <= len(run.discoveries):
            return {}
        problem, step = self._runner.problem, playhead.position - 1
        return {_TITLE: learning_figure(problem, run, step, playhead.progress)}

    def _figure(self) -> Figure:
        run = self._runner.outcome and self._runner.outcome.run
        if run and not run.steps:
            return message("This run found no term of two or more variables.")
        return self.figures().get(_TITLE, message("Step forward to see how each term is found."))
