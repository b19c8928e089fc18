"""The Generations panel: how good the model of each generation is."""

from typing import TYPE_CHECKING

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.analysis.weighing import Quality
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.figure import Figure
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import column
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.panel import Panel
from linkviz.gui.workspaces.run_workspace import RunWorkspace

if TYPE_CHECKING:
    from linkviz.draw.primitives.chart_view import ChartView


def quality_chart(rows: list[Quality], variables: int, position: int) -> Chart:
    are_numbers = all(row.label.isdecimal() for row in rows)
    x = np.array([row.label for row in rows] if are_numbers else range(1, len(rows) + 1), float)
    series = {
        "Fill": [row.fill for row in rows],
        "average precision": [row.average_precision for row in rows],
        "converged bits": [None if r.converged is None else r.converged / variables for r in rows],
    }
    if rows[0].fill is None:
        series |= {"precision": [r.precision for r in rows], "recall": [r.recall for r in rows]}
    known = {name: values for name, values in series.items() if None not in values}
    lines = {
        name: np.array(values, float)
        for name, values in (known or {"links": [row.links for row in rows]}).items()
    }
    now = slice(max(min(position, len(rows)) - 1, 0), min(position, len(rows)))
    curves = [Curve(x, y, name, number) for number, (name, y) in enumerate(lines.items())]
    curves += [
        Curve(x[now], y[now], "", number, line=False, points=True)
        for number, y in enumerate(lines.values())
    ]
    return Chart(curves, "Generation", "Share" if known else "Links", has_free_corner=False)


class GenerationsPanel(Panel):
    def __init__(self, workspace: RunWorkspace) -> None:
        super().__init__()
        self._workspace, self._runner = workspace, workspace.runner
        self.rows: list[Quality] = []
        self._scored: Outcome | None = None
        self._slot = workspace.session.slot("quick", self)
        self._view: ChartView | None = None
        self._column = column(Activity(self._slot), spacing=0)
        self.setLayout(self._column)

    @property
    def is_waiting(self) -> bool:
        return self._slot.is_busy

    def refresh(self) -> None:
        from linkviz.draw.primitives.chart_view import ChartView  # loads pyqtgraph

        outcome = self._runner.outcome
        if outcome and outcome is not self._scored:
            self._scored, self.rows = outcome, []
            self._slot.start("Scoring", self._take, tasks.score_generations, outcome)
        if not self._view:
            self._view = ChartView()
            self._column.addWidget(self._view, 1)
            self.kept = {"zoom": self._view}
        self._view.set_chart(self._chart(), self._workspace.session.theme)

    def figures(self) -> dict[str, Figure]:
        from linkviz.draw.primitives.chart_view import chart_figure

        return {"Quality by generation": chart_figure(self._chart())} if self.rows else {}

    def _chart(self) -> Chart:
        position, variables = self._workspace.playhead.position, self._runner.problem.variables
        return quality_chart(self.rows, variables, position) if self.rows else Chart()

    def _take(self, rows: list[Quality]) -> None:
        self.rows = rows
        self.refresh()
