"""The Search panel: one climber's fitness curve, above the raster of HighModals."""

import re

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from linkviz.draw.figures.raster import HEADER, Raster
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.chart_view import ChartView, chart_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.theme import Theme
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Field, column, framed, label, row, set_quietly, spin
from linkviz.gui.widgets.divider import Divider
from linkviz.gui.widgets.views import ScrollView
from linkviz.gui.workspaces.panel import Panel
from linkviz.methods.evidence.optima import Optima


class _RasterView(ScrollView):
    row_picked = Signal(int)
    row_height = 1.0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.place(event).y() > HEADER:
            self.row_picked.emit(
                self.rows.value() + int((self.place(event).y() - HEADER) // self.row_height)
            )


class SearchPanel(Panel):
    changed = Signal()  # another climber, or other picked optima

    def __init__(self, session: Session, runner: Runner, playhead: Playhead) -> None:
        super().__init__()
        self._session, self._runner, self._playhead = session, runner, playhead
        self.picked: list[int] = []
        self.climber = spin(1, 1, 1, self._choose_climber)
        self.chart = ChartView()
        self.raster = _RasterView(session, lambda: self._paint)
        self.raster.row_picked.connect(self.pick)
        self.pair = Field(
            self._type_pair, "click two, or type 1 5", "Two optima, to see where they differ"
        )
        self._choices = framed(
            row(
                label("Climber"),
                self.climber,
                label("Compare optima"),
                self.pair,
                margin=5,
                grow=self.pair,
            )
        )
        self._optima = framed(row(self.raster, self.raster.rows, spacing=0, grow=self.raster))
        split = Divider(self.chart, self._optima, share=0.45)
        self.setLayout(column(self._choices, split, spacing=0, grow=split))
        self.kept = {"split": split, "first_row": self.raster.rows, "zoom": self.chart}
        self.keep_off_stage(self._choices)
        runner.finished.connect(self.picked.clear)

    @property
    def search(self) -> Optima | None:
        return self._runner.outcome.run.optima if self._runner.outcome else None

    @property
    def climb(self) -> int | None:
        search = self.search
        return (
            min(self.climber.value(), len(search.climbs)) - 1 if search and search.climbs else None
        )

    def pick(self, optimum: int) -> None:
        if not (search := self.search) or optimum >= len(search):
            return
        self.picked[:] = (
            [other for other in self.picked if other != optimum]
            if optimum in self.picked
            else [*self.picked[-1:], optimum]
        )
        self._select_differences()
        self.changed.emit()

    def _select_differences(self) -> None:
        search = self.search
        differing = (
            np.flatnonzero(np.ptp(search.strings[self.picked], axis=0)).tolist()
            if search and self.picked
            else []
        )
        self._session.select(frozenset(differing))

    def state(self) -> ViewState:
        optima = [optimum + 1 for optimum in self.picked]
        marks = len(optima) < 2 or bool(self._session.selection.variables)
        return {
            **super().state(),
            "optima": optima,
            "marks": marks,
            "climber": self.climber.value(),
        }

    def set_state(self, state: ViewState) -> None:
        found = len(self.search) if self.search and self._runner.is_current else 0
        self.picked[:] = [n - 1 for n in dict.fromkeys(state["optima"]) if n <= found][-2:]
        self.climber.setMaximum(max(state["climber"], self.climber.maximum()))
        set_quietly(self.climber, state["climber"])
        if len(self.picked) == 2 and state["marks"] and not self._session.selection.variables:
            self._select_differences()
        self.changed.emit()
        super().set_state(state)

    def refresh(self) -> None:
        search = self.search
        # The stage has the climb or, once some are picked, the optima.
        has_chart = self.climb is not None and not (self.is_on_stage and self.picked)
        self.chart.setVisible(has_chart)
        self._optima.setHidden(self.is_on_stage and has_chart)
        self.climber.setEnabled(self.climb is not None)
        self.pair.display(" ".join(str(optimum + 1) for optimum in self.picked))
        if search and search.climbs:
            if self._runner.is_current and self.climber.maximum() != len(search.climbs):
                set_quietly(self.climber, min(self.climber.value(), len(search.climbs)))
                self.climber.setMaximum(len(search.climbs))
            self.chart.set_chart(self._curve(), self._session.theme)

    def figures(self) -> dict[str, Figure]:
        figures: dict[str, Figure] = {"HighModals": self._paint} if self.search else {}
        return figures | (
            {"Fitness curve": chart_figure(self._curve())} if self.climb is not None else {}
        )

    def _curve(self) -> Chart:
        assert self.search and self.climb is not None
        fitness = self.search.climbs[self.climb].fitness
        flips = np.arange(float(len(fitness)))
        now = slice(self._playhead.position, self._playhead.position + 1)
        curves = [
            Curve(flips, fitness),
            Curve(flips[now], fitness[now], series=1, line=False, points=True),
        ]
        return Chart(curves, "Flips", "Fitness", from_zero=False)

    def _type_pair(self, text: str) -> None:
        self.picked.clear()
        for number in re.findall(r"[1-9][0-9]{0,8}", text):
            self.pick(int(number) - 1)
        self.changed.emit()

    def _choose_climber(self, _: int) -> None:
        self.picked.clear()
        self.chart.seen = None
        self.changed.emit()

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not (search := self.search):
            message("The local optima appear here.")(painter, area, theme)
            return
        raster, view = Raster(self._runner.problem, search, self.picked), self.raster
        view.row_height = raster.row_height(view.area)
        view.fit_bar(view.rows, len(search), int((view.area.height() - HEADER) // view.row_height))
        raster.paint(painter, area, theme, view.rows.value())
