"""The Learning panel: how a step of `learn` finds its terms, and at the end the formula."""

from dataclasses import replace

from linkviz.draw.figures.learning import formula_figure, learning_figure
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
        if run and run.learned and (playhead.is_past_end or not run.steps):
            learned = replace(run.learned, names=self._runner.problem.names)
            return {"The learned formula": formula_figure(learned)}
        if not run or not 0 < playhead.position <= len(run.discoveries):
            return {}
        problem, step = self._runner.problem, playhead.position - 1
        return {_TITLE: learning_figure(problem, run, step, playhead.progress)}

    def _figure(self) -> Figure:
        hint = message("Step forward to see how each term is found.")
        return next(iter(self.figures().values()), hint)
