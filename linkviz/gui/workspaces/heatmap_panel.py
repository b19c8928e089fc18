"""The Heatmaps and Dendrogram panels: a board, its choices, and the read-out under the pointer."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkviz.draw.figures.heatmap_picture import heatmap_figure
from linkviz.draw.figures.heatmaps import SHOWS, Heatmaps, choices_for, heatmaps_of
from linkviz.draw.figures.measures import PAIRS
from linkviz.draw.primitives.figure import Figure, signed
from linkviz.draw.view_state import ViewState
from linkviz.draw.views import VIEWS, applies
from linkviz.gui.widgets.controls import Choice, column, framed, label, row
from linkviz.gui.workspaces.heatmap_board import HeatmapBoard
from linkviz.gui.workspaces.matrix_controls import EnlargeButton, SortingChoice
from linkviz.gui.workspaces.panel import Panel
from linkviz.gui.workspaces.run_workspace import RunWorkspace

_WIDTHS = 23, 21, 16, 10, 14  # of the choices, in proportion to their titles
_FINER = "colours", "range"  # choices that have room only when the panel is enlarged
_WAITING = "The heatmaps appear here once there are optima."
_HINT = "Wheel or pinch to zoom, drag to pan, double-click to reset."


class HeatmapPanel(Panel):
    def __init__(self, workspace: RunWorkspace, view: str) -> None:
        super().__init__()
        self._session, self._runner = workspace.session, workspace.runner
        self._playhead, self._sorter = workspace.playhead, workspace.sorter
        self._view, self._with_dendrogram = view, view == "dendrogram"
        self._state = {name: VIEWS[view].state[name] for name in choices_for(None, False)}
        self._cached: tuple[object, Heatmaps] | None = None
        self._is_enlarged = False
        self.board = HeatmapBoard(self._session, bool(self._runner.method.option("cut")), _WAITING)
        self.choices = {name: Choice({}, partial(self._choose, name)) for name in self._state}
        for name, choice in self.choices.items():
            choice.setAccessibleName(name)
        self.sorting, self._enlarge = SortingChoice(self._sorter), EnlargeButton(workspace)
        self.sorting.setHidden(self._with_dendrogram)
        self._runner.finished.connect(self._offer_choices)
        self._sorter.moved.connect(self._follow_rows)
        self._offer_choices()
        show, *others = self.choices.values()
        choices = row(show, self.sorting, *others, self._enlarge, margin=5, spacing=4)
        for index, stretch in enumerate(_WIDTHS):
            choices.setStretch(index, stretch)
        self.controls = framed(choices)
        self.readout = label(role="muted", wrap=True)
        self.readout.setFixedHeight(round(self.readout.fontMetrics().height() * 1.4))
        self.readout.setIndent(8)
        self.setLayout(column(self.controls, self.board, self.readout, spacing=0, grow=self.board))
        self.keep_off_stage(self.controls, self.readout)
        self.board.hovered.connect(self._read_out)
        self._read_out(-1, -1)

    def state(self) -> ViewState:
        return {**self._state, "zoom": self.board.seen}

    def set_state(self, state: ViewState) -> None:
        self._state = {name: state[name] for name in self._state}
        self._offer_choices()
        self.refresh()
        self.board.seen = state["zoom"]

    def set_enlarged(self, is_enlarged: bool) -> None:
        self._is_enlarged = is_enlarged
        self._enlarge.set_enlarged(is_enlarged)
        self._offer_choices()

    def maps(self) -> Heatmaps | None:
        outcome = self._runner.outcome
        if not outcome or not applies(self._view, outcome.method, outcome.run):
            return None
        run = outcome.run
        optima = min(self._playhead.position, len(run.optima)) if run.optima else None
        is_stepped = run.generations or (run.hierarchy and run.steps)
        position = self._playhead.position if is_stepped else optima
        key = outcome, self._state, None if self._with_dendrogram and run.optima else position
        if not self._cached or self._cached[0] != key:
            problem, state = self._runner.problem, self._state | {"order": "index"}
            self._cached = (
                key,
                heatmaps_of(problem, outcome, state, position, self._with_dendrogram),
            )
        maps, order = self._cached[1], self._sorter.order
        if order and order is not maps.order and not self._with_dendrogram:
            self._cached = key, replace(maps, order=order)
        return self._cached[1]

    def refresh(self) -> None:
        maps, order = self.maps(), self._sorter.in_motion
        is_sliding = order and order.is_sliding and not self._with_dendrogram
        self.board.set_maps(replace(maps, order=order) if maps and order and is_sliding else maps)
        self.readout.setFixedHeight(round(self.readout.fontMetrics().height() * 1.4))

    def _follow_rows(self) -> None:
        if self.isVisible():
            self.refresh()

    def figures(self) -> dict[str, Figure]:
        maps = self.maps()
        window = self.board.window_of_cells
        return {VIEWS[self._view].title: heatmap_figure(maps, window)} if maps else {}

    def _choose(self, name: str, key: str) -> None:
        self.set_state({**self.state(), name: key})

    def _offer_choices(self) -> None:
        run = self._runner.outcome.run if self._runner.outcome else None
        for name, titles in choices_for(run, self._with_dendrogram).items():
            self.choices[name].offer(titles)
            self.choices[name].key = self._state[name]
        for name in _FINER:
            is_changed = self._state[name] != VIEWS[self._view].state[name]
            self.choices[name].setHidden(not self._is_enlarged and not is_changed)
        if self._state["show"] == "phi":  # signed values have their own colours
            self.choices["colours"].hide()

    def _read_out(self, i: int, j: int) -> None:
        maps = self.board.maps
        if not maps or i < 0:
            self.readout.setText(
                "Drag in the dendrogram to move the cut."
                if self._with_dendrogram and self.board.moves_cut
                else _HINT
            )
            return
        cell = np.array([i]), np.array([j])
        parts = [f"{maps.problem.name(i)}, {maps.problem.name(j)}"]
        if maps.run.optima:
            counts = (maps.measures.counts.counts(int(p[0]), int(p[1]), *cell)[0, 0] for p in PAIRS)
            parts.append("counts " + " ".join(map("{}:{:.0f}".format, PAIRS, counts)))
        values = maps.measures.means(*cell).ravel().tolist()
        shown = " ".join(
            "never varies"
            if np.isnan(value)
            else signed(round(value, 2) if maps.run.optima else value)
            for value in values
        )
        show = maps.measures.show
        measure = "φ" if show == "phi" else SHOWS[show].removesuffix(", all four")
        self.readout.setText("  ·  ".join([*parts, f"{measure} {shown}"]))
