"""The Compare panel: the current run beside another, and every method in one table."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedWidget

from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.comparison import cost_chart, cost_table, difference_figure, side_by_side
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import Choice, button, check, column, framed, label, row
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.widgets.tables import Table
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.detect.kept_runs import KeptRun, read_runs, saved_runs
from linkviz.gui.workspaces.panel import Panel
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.masks import is_masked

if TYPE_CHECKING:
    from linkviz.draw.primitives import chart_view

_MOST_KEPT = 20  # room for every method, masked and not
_LOW_WINDOW = 800  # pixels, below which the chart needs some of the table's height
_MOST_CURVES = 3  # on stage
_MASKED = "Masked rows ran with the optimum moved away from all ones."


class ComparePanel(Panel):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._problem = session.document.problem
        self._kept: list[Outcome] = []
        self._rows: list[Outcome] = []
        self._wanted: list[KeptRun] = []  # by a scene, until they have been computed
        self._slot = session.slot("search", self)
        widths = {"Run": 0, "Size": 52, "Evaluations": 94, "Search": 76, "Extra": 50, "Missed": 62}
        self.table = Table(widths, self._cells)
        self.table.setToolTip(
            "Evaluations are the run's own. Search is what auto spent on finding its size.\n"
            "Extra links are those that the blocks do not have."
        )
        self.table.picked.connect(self._show_pair)
        self.graphs = FigureView(session, self._shown_pair)
        self._chart: chart_view.ChartView | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.graphs)
        self.shown = Choice(
            {"cost": "Cost", "graphs": "Side by side", "difference": "Difference"},
            lambda _: self.refresh(),
        ).roomy()
        self.all_button = button(
            "Run all methods",
            self.run_all,
            f"Each with its default population ({key_name('Shift+C')})",
            "primary",
        )
        keep = button("Keep this run", self.keep, "Then change a setting, and compare (C)")
        self.masks = check("Masked", lambda _: None, on=True)
        self.masks.setToolTip("Run all methods on a copy whose optimum has been moved")
        self.note = label(_MASKED, "muted", wrap=True)
        self.note.setMargin(6)
        top = framed(row(self.all_button, self.masks, keep, None, self.shown, margin=8))
        parts = Activity(self._slot), top, self.table, self.note, self._stack
        self.setLayout(column(*parts, spacing=0, grow=self._stack))
        self.keep_off_stage(top, self.table, self.note)
        self.kept = {"shown": self.shown, "masked": self.masks, "scroll": self.table}
        session.changed.connect(self._check)

    @property
    def is_waiting(self) -> bool:
        return self._slot.is_busy

    def state(self) -> ViewState:
        runs = saved_runs(self._wanted or map(_key, self._kept), self._session.document)
        zoom = self._chart.seen if self._chart and self._chart.isVisible() else None
        return {**super().state(), "runs": list(runs), "row": self.table.row, "zoom": zoom}

    def set_state(self, state: ViewState) -> None:
        wanted = list(dict.fromkeys(read_runs(state["runs"], self._session.document)))[:_MOST_KEPT]
        if not wanted or wanted != self._wanted:
            self._slot.cancel()
            known = {_key(outcome): outcome for outcome in self._kept}
            self._kept = [known[run] for run in wanted if run in known]
            self._wanted = wanted if len(self._kept) < len(wanted) else []
            if self._wanted:
                self._slot.start("Comparing", self._replace, tasks.run_each, self._problem, wanted)
        self.refresh()
        self.table.follow([state["row"] - 1] if state["row"] else [])
        super().set_state(state)
        self.refresh()
        if self._chart:
            self._chart.seen = state["zoom"]

    def _replace(self, outcomes: list[Outcome]) -> None:
        self._kept = []
        self._add(outcomes)

    def refresh(self) -> None:
        from linkviz.draw.primitives import chart_view  # loads pyqtgraph

        current = self._runner.outcome if self._runner.problem == self._problem else None
        others = [kept for kept in self._kept if not current or _key(kept) != _key(current)]
        self._rows = [current, *others] if current else others
        self.table.set_rows(len(self._rows))
        self.masks.setHidden(self._problem.box == NO_FITNESS or is_masked(self._problem))
        self.show_part(self.note, any(outcome.is_on_masked_copy for outcome in self._rows))
        line = self.table.verticalHeader().defaultSectionSize()
        header = self.table.horizontalHeader().sizeHint().height()
        most = 4 if self.window().height() < _LOW_WINDOW else 6
        self.table.setFixedHeight(header + line * min(max(len(self._rows), 2), most) + 2)
        if not self._chart:
            self._chart = chart_view.ChartView()
            self._stack.addWidget(self._chart)
        chart = cost_chart(self._rows)
        has_curves = self.shown.key == "cost" and chart.curves and not self._shows_rows
        self._stack.setCurrentWidget(self._chart if has_curves else self.graphs)
        self._chart.set_chart(chart, self._session.theme)
        self.graphs.update()

    def figures(self) -> dict[str, Figure]:
        from linkviz.draw.primitives import chart_view

        return (
            {
                "Cost of each run": chart_view.chart_figure(cost_chart(self._rows)),
                "Table of runs": cost_table(self._rows),
                "Side by side": self._pair("graphs"),
                "Difference": self._pair("difference"),
            }
            if self._rows
            else {}
        )

    def run_all(self) -> None:
        if self._problem.box == NO_FITNESS:
            self._session.noticed.emit("There is no fitness function to run the methods on.", False)
        elif self._problem.variables:
            settings, mask = self._session.document.run, self.masks.isChecked()
            self._slot.start("Comparing", self._add, tasks.compare, self._problem, settings, mask)

    def keep(self) -> None:
        if self._runner.outcome and self._runner.is_current:
            self._add([self._runner.outcome])
            self._session.noticed.emit("Kept. Change a setting to compare the runs.", False)

    def _add(self, outcomes: list[Outcome]) -> None:
        self._wanted = []
        by_settings = {_key(outcome): outcome for outcome in [*self._kept, *outcomes]}
        self._kept = list(by_settings.values())[-_MOST_KEPT:]
        self.refresh()

    def _check(self) -> None:
        if self._session.document.problem != self._problem:
            self._slot.cancel()
            self._problem, self._kept, self._rows = self._session.document.problem, [], []
            self._wanted = []
            self.table.set_rows(0)

    def _show_pair(self) -> None:
        if self.shown.key == "cost":
            self.shown.key = "graphs"
        self.refresh()

    @property
    def _shows_rows(self) -> bool:
        """The stage has no table, and many curves cannot be told apart from afar."""
        return self.is_on_stage and self.shown.key == "cost" and len(self._rows) > _MOST_CURVES

    def _shown_pair(self) -> Figure:
        return cost_table(self._rows) if self._shows_rows else self._pair(self.shown.key)

    def _pair(self, how: str) -> Figure:
        if len(self._rows) < 2:
            return message("Keep this run or run all methods, then pick a row to compare two.")
        first, other = self._rows[0], self._rows[max([*self.table.selected_rows(), 1])]
        if how == "difference":
            return difference_figure(self._session.frame(), other, first)
        return side_by_side(self._session.frame(), [first, other])

    def _cells(self, number: int) -> list[str]:
        outcome = self._rows[number]
        run, score = outcome.run, outcome.score
        # It comes first, where a narrow column cannot cut it off.
        title = "Masked: " * outcome.is_on_masked_copy + outcome.method.title
        wrong = [f"{len(score.spurious):,}", f"{len(score.missed):,}"] if score else ["?", "?"]
        return [
            "▸ " * (outcome is self._runner.outcome) + title + ", unsettled" * bool(outcome.doubt),
            f"{run.population:,}" if run.population else "",
            f"{run.evaluations:,}" if run.evaluations else "unknown",
            f"+{run.search_evaluations:,}" if run.search_evaluations else "",
            *wrong,
        ]


def _key(outcome: Outcome) -> KeptRun:
    return outcome.run.settings, outcome.is_on_masked_copy
