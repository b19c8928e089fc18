"""The Heatmaps and Dendrogram panels: a board, its choices, and the read-out under the pointer."""

from dataclasses import replace

import numpy as np

from linkviz.draw.figures.heatmaps import (
    ORDERS,
    PAIRS,
    SHOWS,
    Heatmaps,
    heatmap_figure,
    order_between,
    row_order,
)
from linkviz.draw.primitives.figure import Figure, signed
from linkviz.draw.primitives.theme import COLOUR_MAPS
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, column, framed, label, row
from linkviz.gui.widgets.views import Transition
from linkviz.gui.workspaces.base import Panel
from linkviz.gui.workspaces.optima.board import HeatmapBoard
from linkviz.methods.lllc.record import OptimaRun
from linkviz.runtime.arrays import Ints

_RANGES = {"full": "Full range", "data": "Data's range"}
_OUTLINES = {
    "none": "No outlines",
    "true": "True blocks",
    "found": "Found groups",
    "both": "Both outlines",
}
_HINT = "Scroll to zoom, drag to pan, double-click to reset. Point at a cell for its counts."


class HeatmapPanel(Panel):
    def __init__(
        self, session: Session, runner: Runner, playhead: Playhead, with_dendrogram: bool
    ) -> None:
        super().__init__()
        self._runner, self._playhead, self._with_dendrogram = runner, playhead, with_dendrogram
        self._cached: tuple[object, Heatmaps] | None = None
        self._old_order: Ints | None = None  # the order that the rows are sliding from
        self._sliding = Transition(session, self, self.refresh)
        self.board = HeatmapBoard(session)
        shows = {
            key: title
            for key, title in SHOWS.items()
            if not (with_dendrogram and key.endswith("similarity"))
        }
        self.choices = {
            "show": Choice(shows, self._choose),
            "order": Choice(ORDERS, self._reorder),
            "outlines": Choice(_OUTLINES, self._choose),
            "colours": Choice({name: name for name in COLOUR_MAPS}, self._choose),
            "range": Choice(_RANGES, self._choose),
        }
        self._defaults = {name: choice.key for name, choice in self.choices.items()}
        if with_dendrogram:
            self._defaults |= {"show": "phi", "order": "cluster", "outlines": "found"}
            self.choices["order"].hide()
        self.set_state("")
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

    def state(self) -> str:
        """The choices that differ from the defaults, as a scene keeps them."""
        return ",".join(
            f"{name}={c.key}" for name, c in self.choices.items() if c.key != self._defaults[name]
        )

    def set_state(self, state: str) -> None:
        wanted = self._defaults | {
            name: key for name, _, key in (part.partition("=") for part in state.split(","))
        }
        is_reordered = wanted["order"] != self.choices["order"].key
        for name, choice in self.choices.items():
            choice.key = wanted[name]
        if is_reordered and self.board.maps:
            self._reorder("")

    def maps(self) -> Heatmaps | None:
        run = self._runner.outcome.run if self._runner.outcome else None
        if not isinstance(run, OptimaRun):
            return None
        keys = {name: choice.key for name, choice in self.choices.items()}
        optima = None if self._with_dendrogram else min(self._playhead.position, len(run.optima))
        if not self._cached or self._cached[0] != (run, keys, optima):
            made = Heatmaps(
                self._runner.problem,
                run,
                show=keys["show"],
                optima=optima,
                order=row_order(self._runner.problem, run, keys["order"]),
                colour_map=keys["colours"],
                full_range=keys["range"] == "full",
                true_outlines=keys["outlines"] in ("true", "both"),
                found_outlines=keys["outlines"] in ("found", "both"),
                with_dendrogram=self._with_dendrogram,
            )
            self._cached = (run, keys, optima), made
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
        title = "Dendrogram" if self._with_dendrogram else "Heatmaps"
        return {title: heatmap_figure(maps, self.board.window_of_cells)} if maps else {}

    def _choose(self, _: str) -> None:
        self.refresh()

    def _reorder(self, _: str) -> None:
        self._old_order = self.board.maps.rows if self.board.maps else None
        self._sliding.play(1100)

    def _read_out(self, i: int, j: int) -> None:
        maps = self.board.maps
        if not maps or i < 0:
            self.readout.setText(
                "Drag in the dendrogram to move the cut." if self._with_dendrogram else _HINT
            )
            return
        cell = np.array([i]), np.array([j])
        counts = " ".join(
            f"{p}:{maps.counts.counts(int(p[0]), int(p[1]), *cell)[0, 0]:.0f}" for p in PAIRS
        )
        values = [float(maps.values(panel, *cell)[0, 0]) for panel in maps.panels]
        shown = " ".join(
            "never varies" if np.isnan(value) else signed(round(value, 2)) for value in values
        )
        measure = "φ" if maps.show == "phi" else SHOWS[maps.show].removesuffix(", all four")
        self.readout.setText(
            f"{maps.problem.name(i)}, "
            f"{maps.problem.name(j)}  ·  counts {counts}  ·  {measure} {shown}"
        )
