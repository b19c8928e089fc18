"""The Strings panel: the histogram of df above the table of strings."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.figures.bars import histogram_figure
from linkviz.draw.figures.strings import FLIP, StringTable
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.theme import Theme
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, framed, label, row
from linkviz.gui.widgets.views import FigureView, ScrollView
from linkviz.gui.workspaces.detect.inspector import Inspector
from linkviz.gui.workspaces.panel import Panel
from linkviz.runtime.words import count

_HISTOGRAM_HEIGHT = 84


class StringsPanel(Panel):
    def __init__(
        self, session: Session, runner: Runner, playhead: Playhead, inspector: Inspector
    ) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._playhead, self._inspector = playhead, inspector
        self.table: StringTable | None = None
        self._histogram: Figure = message("")
        self.histogram = FigureView(session, self._histogram_figure)
        self.view = ScrollView(session, lambda: self._paint)
        self._filter_text = label()
        self._filter = framed(
            row(self._filter_text, None, button("Show all", self._show_all), margin=4), "notice"
        )
        body = row(self.view, self.view.rows, spacing=0, grow=self.view)
        self.setLayout(
            column(self.histogram, self._filter, body, self.view.columns, spacing=0, grow=body)
        )
        self.histogram.setFixedHeight(_HISTOGRAM_HEIGHT)
        self.kept = {"first_row": self.view.rows, "first_column": self.view.columns}
        self.keep_off_stage(self.histogram, self._filter, self.view.rows, self.view.columns)

    @property
    def is_waiting(self) -> bool:
        return self._inspector.is_waiting

    def state(self) -> ViewState:
        return {**super().state(), **self._inspector.state()}

    def set_state(self, state: ViewState) -> None:
        self._inspector.set_state(state)
        super().set_state(state)

    def refresh(self) -> None:
        detail = self._inspector.detail
        outcome = self._inspector.outcome
        node = self._inspector.node or 0
        if not (detail and outcome and outcome.run.sample):
            self.table = None
        elif not self.table or (self.table.detail, self.table.node) != (detail, node):
            self.table = StringTable(self._runner.problem, detail, outcome.run.sample.strings, node)
            self._histogram = histogram_figure(detail)
            self._filter_text.setText(
                f"Only the {count(len(self.table.rows), 'string')} of the picked node"
            )
        wide = self.table and self.table.problem.variables > self.table.columns_fitting(
            self.view.area.width()
        )
        self.show_part(self.view.columns, wide)
        self.show_part(self._filter, self.table and node)
        self.show_part(self.histogram, self.table)

    def figures(self) -> dict[str, Figure]:
        if not self.table:
            return {}
        table = replace(self.table, lit=frozenset())
        scroll = self.view.rows.value(), self.view.columns.value()
        return {
            "Strings": lambda painter, area, theme: table.paint(painter, area, theme, scroll),
            "Histogram of df": self._histogram,
        }

    def _show_all(self) -> None:
        self._inspector.pick(0, None)

    def _histogram_figure(self) -> Figure:
        is_known = self._playhead.position and self._playhead.part != FLIP
        return self._histogram if is_known else message("df is not known yet.")

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        table, view = self.table, self.view
        if not table:
            message("The strings, with f and df, appear here.")(painter, area, theme)
            return
        if table.lit != self._session.spotlight:
            table = self.table = replace(table, lit=self._session.spotlight)
        moment = (
            (self._playhead.part, self._playhead.progress)
            if self._playhead.position
            else (FLIP, 0.0)
        )
        if self.is_on_stage:
            table.paint_large(painter, area, theme, *moment)
            return
        view.fit_bar(view.rows, len(table.rows), table.room(area))
        view.fit_bar(view.columns, table.problem.variables, table.columns_fitting(area.width()))
        table.paint(painter, area, theme, (view.rows.value(), view.columns.value()), *moment)
