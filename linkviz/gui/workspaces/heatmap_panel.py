"""The Heatmaps and Dendrogram panels: a board, its choices, and the read-out under the pointer."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkviz.draw.figures.heatmaps import (
    PAIRS,
    SHOWS,
    Heatmaps,
    choices_for,
    heatmap_figure,
    heatmaps_of,
    order_between,
)
from linkviz.draw.primitives.figure import Figure, signed
from linkviz.draw.views import VIEWS, ViewState, applies
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.state.transition import Transition
from linkviz.gui.widgets.controls import Choice, column, framed, label, row
from linkviz.gui.workspaces.base import Panel
from linkviz.gui.workspaces.heatmap_board import HeatmapBoard
from linkviz.runtime.arrays import Ints

_SLIDING_TIME = 1100  # ms
_HINT = "Scroll to zoom, drag to pan, double-click to reset. Point at a cell for its value."


class HeatmapPanel(Panel):
    def __init__(self, session: Session, runner: Runner, playhead: Playhead, view: str) -> None:
        super().__init__()
        self._runner, self._playhead, self._view = runner, playhead, view
        self._with_dendrogram = view == "dendrogram"
        self._state = dict(VIEWS[view].state)
        self._cached: tuple[object, Heatmaps] | None = None
        self._old_order: Ints | None = None  # the order that the rows are sliding from
        self._sliding = Transition(session, self, self.refresh)
        self.board = HeatmapBoard(session)
        self.choices = {name: Choice({}, partial(self._choose, name)) for name in self._state}
        self.choices["order"].setHidden(self._with_dendrogram)
        runner.finished.connect(self._offer_choices)
        self._offer_choices()
        choices = row(*self.choices.values(), margin=5, spacing=4)
        for index, (name, stretch) in enumerate(
            zip(self.choices, (19, 15, 14, 9, 13), strict=True)
        ):
            choices.setStretch(index, stretch)
            self.choices[name].setAccessibleName(name)
        self.controls = framed(choices)
        self.readout = label(role="muted", wrap=True)
        self.readout.setFixedHeight(round(self.readout.fontMetrics().height() * 1.4))
        self.readout.setIndent(8)
        self.setLayout(column(self.controls, self.board, self.readout, spacing=0, grow=self.board))
        self.board.hovered.connect(self._read_out)
        self._read_out(-1, -1)

    def state(self) -> ViewState:
        return self._state

    def set_state(self, state: ViewState) -> None:
        is_reordered, self._state = state["order"] != self._state["order"], dict(state)
        self._offer_choices()
        if is_reordered and self.board.maps:
            self._old_order = self.board.maps.rows
            self._sliding.play(_SLIDING_TIME)
        self.refresh()

    def maps(self) -> Heatmaps | None:
        outcome = self._runner.outcome
        if not outcome or not applies(self._view, outcome.method, outcome.run):
            return None
        run = outcome.run
        optima = min(self._playhead.position, len(run.optima)) if run.optima else None
        key = run, self._state, None if self._with_dendrogram else optima
        if not self._cached or self._cached[0] != key:
            self._cached = key, heatmaps_of(self._runner.problem, *key, self._with_dendrogram)
        return self._cached[1]

    def refresh(self) -> None:
        maps, progress = self.maps(), self._sliding.progress
        if (
            maps
            and progress < 1
            and self._old_order is not None
            and len(self._old_order) == len(maps.rows)
        ):
            order = order_between(self._old_order, maps.rows, progress)
            maps = replace(maps, order=order, true_outlines=False, found_outlines=False)
        self.board.set_maps(maps)
        self.readout.setFixedHeight(round(self.readout.fontMetrics().height() * 1.4))

    def figures(self) -> dict[str, Figure]:
        maps = self.maps()
        window = self.board.window_of_cells
        return {VIEWS[self._view].title: heatmap_figure(maps, window)} if maps else {}

    def _choose(self, name: str, key: str) -> None:
        self.set_state(self._state | {name: key})

    def _offer_choices(self) -> None:
        run = self._runner.outcome.run if self._runner.outcome else None
        for name, titles in choices_for(run, self._with_dendrogram).items():
            self.choices[name].offer(titles)
            self.choices[name].key = self._state[name]

    def _read_out(self, i: int, j: int) -> None:
        maps = self.board.maps
        if not maps or i < 0:
            self.readout.setText(
                "Drag in the dendrogram to move the cut." if self._with_dendrogram else _HINT
            )
            return
        cell = np.array([i]), np.array([j])
        parts = [f"{maps.problem.name(i)}, {maps.problem.name(j)}"]
        if maps.run.optima:
            counts = (maps.counts.counts(int(p[0]), int(p[1]), *cell)[0, 0] for p in PAIRS)
            parts.append("counts " + " ".join(map("{}:{:.0f}".format, PAIRS, counts)))
        values = [float(maps.values(panel, *cell)[0, 0]) for panel in maps.panels]
        shown = " ".join(
            "never varies"
            if np.isnan(value)
            else signed(round(value, 2) if maps.run.optima else value)
            for value in values
        )
        measure = "φ" if maps.show == "phi" else SHOWS[maps.show].removesuffix(", all four")
        self.readout.setText("  ·  ".join([*parts, f"{measure} {shown}"]))
