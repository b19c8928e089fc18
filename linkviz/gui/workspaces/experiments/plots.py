"""The panels of an experiment: growth, success rate, and one bisection."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from PySide6.QtWidgets import QStackedWidget

from linkviz.analysis.experiments.plan import Plan, Row
from linkviz.analysis.experiments.summary import Series, summarise
from linkviz.document.experiment import Details, Experiment
from linkviz.draw.figures.sweep_charts import (
    MEASURES,
    bisection_chart,
    growth_chart,
    point_of_growth_chart,
    solved_chart,
    success_chart,
)
from linkviz.draw.primitives.chart import Chart
from linkviz.draw.primitives.chart_view import ChartView, chart_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.view_state import ViewState
from linkviz.formats.sweep_file import SweepFile, parse_sweep
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import (
    Choice,
    Part,
    check,
    column,
    framed,
    label,
    row,
    set_quietly,
    spin,
)
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workspaces.panel import Panel

_FITS = {"log": "Logarithmic fit", "power": "Power fit", "": "No fit"}
_EMPTY = (
    "A bisection finds the smallest population at which a method is nearly always exact.\n\n"
    "Points and error bars appear here as the trials finish."
)
_EMPTY_HARDNESS = (
    "Each trial is one run of an optimiser, until it reaches the optimum or spends its budget.\n\n"
    "Medians appear here as the trials finish."
)


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    x_label: str = "variables"
    path: Path | None = None
    is_hardness: bool = False  # with no rows: whether the form asks for that
    plan: Plan | None = None  # None for results that were opened
    details: Details = field(default_factory=Details)
    opened_text: str = ""  # of their file, which may change or go before they are saved

    @classmethod
    def of(cls, experiment: Experiment, path: Path | None = None) -> "Results":
        rows, x_label = parse_sweep(experiment.csv, path or "The experiment")
        is_hardness = any(row.attempt for row in rows)
        return cls(rows, x_label, path, is_hardness, None, experiment.details, experiment.csv)

    @property
    def csv(self) -> str:
        if not self.plan:
            return self.opened_text
        file = SweepFile(Path(), self.plan)
        file.rows = self.rows
        return file.text

    @property
    def is_of_one_problem(self) -> bool:
        return len(self.plan.subjects if self.plan else {row.problem for row in self.rows}) == 1

    def become(self, other: "Results") -> None:
        """In place, since the panels hold on to it."""
        vars(self).update(vars(other))


class _ChartPanel(Panel):
    def __init__(self, session: Session, results: Results) -> None:
        super().__init__()
        self.session, self.results = session, results
        self.view = ChartView()
        self._stack = QStackedWidget()
        self._stack.addWidget(
            FigureView(session, lambda: message(_EMPTY_HARDNESS if results.is_hardness else _EMPTY))
        )
        self._stack.addWidget(self.view)

    def chart(self) -> Chart:
        raise NotImplementedError

    def arrange(self, *options: Part) -> None:
        controls = framed(row(*options, None, margin=6, spacing=10))
        self.setLayout(column(controls, self._stack, spacing=0, grow=self._stack))
        self.keep_off_stage(controls)

    def set_state(self, state: ViewState) -> None:
        super().set_state(state)
        self.refresh()
        self.view.seen = state["zoom"]  # which other axes would have dropped

    def change(self, _: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        self._stack.setCurrentIndex(bool(self.results.rows))
        self._stack.update()
        if self.results.rows:
            self.view.set_chart(self.chart(), self.session.theme)

    def figures(self) -> dict[str, Figure]:
        return {"Plot": chart_figure(self.chart())} if self.results.rows else {}


class GrowthPanel(_ChartPanel):
    def __init__(self, session: Session, results: Results, picked: Callable[[Row], None]) -> None:
        super().__init__(session, results)
        self._picked = picked
        self._drawn: list[Series] = []  # more rows may have arrived since
        self.measure = Choice(MEASURES, self.change).roomy()
        self.fit = Choice(_FITS, self.change).roomy()
        self.log_x, self.log_y = check("Log x", self.change), check("Log y", self.change)
        self.arrange(self.measure, self.fit, self.log_x, self.log_y)
        logs = {"log_x": self.log_x, "log_y": self.log_y}
        self.kept = {"measure": self.measure, "fit": self.fit, **logs, "zoom": self.view}
        self.view.point_clicked.connect(self._pick)

    def suit(self, measure: str) -> None:
        """Set the options to what shows such results best."""
        by_order = self.results.x_label == "order"
        self.measure.key, self.view.seen = measure, None
        self.fit.key = "" if by_order else "log" if measure == "population" else "power"
        self.log_y.setChecked(by_order or measure == "evaluations")

    def refresh(self) -> None:
        self.measure.setHidden(self.results.is_hardness)
        for of_growth in self.fit, self.log_x:
            of_growth.setHidden(self.results.is_of_one_problem)
        super().refresh()

    def chart(self) -> Chart:
        series = self._drawn = summarise(self.results.rows, self.measure.key)
        logs = self.log_x.isChecked(), self.log_y.isChecked()
        return growth_chart(series, self.measure.key, self.results.x_label, self.fit.key, *logs)

    def _pick(self, curve: int, index: int) -> None:
        if self.results.is_hardness:  # only a detector's run can be debugged
            return
        point = point_of_growth_chart(self._drawn, curve, index)
        found = [row for row in point.rows if row.population]
        typical = fmean(row.population or 0 for row in found or point.rows)
        self._picked(min(found or point.rows, key=lambda row: abs((row.population or 0) - typical)))


class SuccessPanel(_ChartPanel):
    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session, results)
        self.log_x = check("Log x", self.change)
        self.arrange(self.log_x)
        self.kept = {"log_x": self.log_x, "zoom": self.view}

    def chart(self) -> Chart:
        series, log_x = summarise(self.results.rows), self.log_x.isChecked()
        if self.results.is_hardness:
            return solved_chart(series, self.results.x_label, log_x)
        return success_chart(series, log_x)


class BisectionPanel(_ChartPanel):
    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session, results)
        self.which = spin(1, 1, 1, self.change)
        self.log_y = check("Log y", self.change)
        self.arrange(label("Bisection"), self.which, self.log_y)
        self.kept = {"bisection": self.which, "log_y": self.log_y, "zoom": self.view}

    def chart(self) -> Chart:
        set_quietly(self.which, min(self.which.value(), len(self.results.rows)))
        self.which.setMaximum(len(self.results.rows))
        # Not as they finished, so that a number means the same one once they have been saved.
        rows = sorted(self.results.rows, key=lambda row: (row.series, row.x, row.key))
        return bisection_chart(rows[self.which.value() - 1], self.log_y.isChecked())
