"""The race, one step of an entrant, and the tree that an entrant has learned."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from linkviz.analysis.optimising.blocks import Effect
from linkviz.analysis.optimising.standings import Lane
from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.crossing import crossing_figure
from linkviz.draw.figures.heatmap_picture import heatmap_figure
from linkviz.draw.figures.heatmaps import heatmaps_of
from linkviz.draw.figures.race import lane_areas, race_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.view_state import ViewState
from linkviz.draw.views import VIEWS
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, button, column, framed, row
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.heatmap_board import HeatmapBoard
from linkviz.gui.workspaces.optimise.racer import Racer
from linkviz.gui.workspaces.panel import Panel
from linkviz.methods.evidence.optima import NO_CUT
from linkviz.methods.outside_result import OutsideResult, Snapshot
from linkviz.methods.registry import OUTSIDE
from linkviz.methods.settings import Settings
from linkviz.optimisers.record import Moment
from linkviz.optimisers.settings import Entrant
from linkviz.runtime.words import count

_MOST_OUTLINED = 100  # variables; with more, the outlines would hide the blocks
_WAITING = "Choose the entrants and the budget, and then press Start the race."
Clock = Callable[[], int]  # the evaluations at which the timeline stands


class RacePanel(Panel):
    lane_clicked = Signal(int)

    def __init__(self, session: Session, racer: Racer, clock: Clock) -> None:
        super().__init__()
        self._racer, self._clock = racer, clock
        self.board = FigureView(session, self._figure)
        self.board.setMouseTracking(True)
        self.setMouseTracking(True)
        self.setLayout(column(self.board))

    def figures(self) -> dict[str, Figure]:
        return {"Race": self._figure()} if self._racer.standings else {}

    def _figure(self) -> Figure:
        standings = self._racer.standings
        if not standings:
            return message(_WAITING * self._racer.is_held)
        return race_figure(self._racer.problem, standings, self._clock())

    def _lane_at(self, event: QMouseEvent) -> int | None:
        """Of those that have steps to open."""
        if not (standings := self._racer.standings):
            return None
        areas, point = (
            lane_areas(self._racer.problem, standings, self.board.area),
            self.board.place(event),
        )
        lanes = enumerate(zip(standings.lanes, areas, strict=True))
        return next(
            (n for n, (lane, area) in lanes if area.contains(point) and has_steps(lane.entrant)),
            None,
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_lane = self._lane_at(event) is not None
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if is_on_lane else Qt.CursorShape.ArrowCursor
        )
        self.setToolTip("Click to open one step" * is_on_lane)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._lane_at(event)) is not None:
            self.lane_clicked.emit(number)


def has_steps(entrant: Entrant) -> bool:
    return bool(entrant.kind.step_name)


def has_tree(entrant: Entrant) -> bool:
    return entrant.model == "tree"


class _LanePanel(Panel):
    """Follows one of the entrants that it `suits`."""

    changed = Signal()

    def __init__(
        self, racer: Racer, clock: Clock, view: str, suits: Callable[[Entrant], bool]
    ) -> None:
        super().__init__()
        self._racer, self._clock, self.suits = racer, clock, suits
        self._state = {name: 1 for name in ("entrant", "example") if name in VIEWS[view].state}
        self.choice = Choice({}, lambda key: self.choose(int(key))).roomy()
        self.choice.setAccessibleName("Entrant")

    @property
    def lanes(self) -> dict[int, Lane]:
        lanes = self._racer.standings.lanes if self._racer.standings else ()
        return {number: lane for number, lane in enumerate(lanes, 1) if self.suits(lane.entrant)}

    @property
    def lane(self) -> Lane | None:
        return self.lanes.get(self._state["entrant"]) or next(iter(self.lanes.values()), None)

    def choose(self, entrant: int) -> None:
        self.set_state(dict(self._state.fromkeys(self._state, 1), entrant=entrant))

    def state(self) -> ViewState:
        return {**super().state(), **self._state}

    def set_state(self, state: ViewState) -> None:
        self._state = {name: state[name] for name in self._state}
        self.changed.emit()
        super().set_state(state)

    def refresh(self) -> None:
        self.choice.offer({str(number): lane.title for number, lane in self.lanes.items()})
        self.choice.key = str(self._state["entrant"])


class CrossingPanel(_LanePanel):
    def __init__(self, session: Session, racer: Racer, clock: Clock) -> None:
        super().__init__(racer, clock, "crossing", has_steps)
        self.board = FigureView(session, self._figure)
        self.another = button("Another", self.show_another, "Another step of the same round")
        self.controls = framed(row(self.choice, self.another, None, margin=6))
        self.setLayout(column(self.controls, self.board, spacing=0, grow=self.board))

    @property
    def example(self) -> tuple[Moment, Effect] | None:
        found = self.lane and self.lane.example_at(self._clock(), self._state["example"] - 1)
        return (found[0], Effect(self._racer.problem, found[1])) if found else None

    @property
    def sentence(self) -> str:
        if not self.lane or not (example := self.example):
            return ""
        (moment, effect), kind = example, self.lane.entrant.kind
        return f"{kind.round_name.capitalize()} {moment.number:,}. {effect.sentence}"

    def show_another(self) -> None:
        self.set_state(self._state | {"example": self._state["example"] + 1})

    def refresh(self) -> None:
        super().refresh()
        example = self.example
        self.another.setEnabled(bool(example and len(example[0].crossings) > 1))

    def figures(self) -> dict[str, Figure]:
        return {"One step": self._figure()} if self.example else {}

    def _figure(self) -> Figure:
        if example := self.example:
            return crossing_figure(example[1])
        if not self.lane:
            return message("")
        name = self.lane.entrant.kind.step_name
        has_any = any(moment.crossings for moment in self.lane.moments)
        return message(
            f"There has been no {name} yet. Press → to go on."
            if has_any
            else f"This run made no {name}."
        )


class TreePanel(_LanePanel):
    """The tree is grown again in a worker, as for another program's population."""

    def __init__(self, session: Session, racer: Racer, clock: Clock) -> None:
        super().__init__(racer, clock, "learned-tree", has_tree)
        self.board = HeatmapBoard(session, moves_cut=False, waiting="There is no tree yet.")
        self.controls = framed(row(self.choice, None, margin=6))
        self.setLayout(column(self.controls, self.board, spacing=0, grow=self.board))
        self.sentence = ""
        self._slot = session.slot("quick", self)
        self._shown: Moment | None = None
        self.kept = {"zoom": self.board}

    @property
    def is_waiting(self) -> bool:
        return self._slot.is_busy

    def refresh(self) -> None:
        super().refresh()
        lane = self.lane
        place = lane.place_at(self._clock()) if lane else None
        moment = lane.moments[place] if lane and place is not None else None
        if not moment or not moment.learned_from:
            self._slot.cancel()
            self._shown, self.sentence = None, ""
            self.board.set_maps(None)
        elif moment is not self._shown and not self._slot.is_busy:  # playing skips those between
            self._shown, problem = moment, self._racer.problem
            found = OutsideResult(
                "", problem.variables, (Snapshot(strings=moment.learned_from.strings),)
            )
            self._slot.start(
                "", self._take, tasks.run, problem, Settings(OUTSIDE.name, found=found), None
            )

    def figures(self) -> dict[str, Figure]:
        maps = self.board.maps
        return {"Linkage tree": heatmap_figure(maps, self.board.window_of_cells)} if maps else {}

    def _take(self, outcome: Outcome) -> None:
        problem, moment, score = self._racer.problem, self._shown, outcome.score
        assert self.lane and moment and moment.learned_from
        outlines = "true" if problem.variables <= _MOST_OUTLINED else "none"
        state = VIEWS["dendrogram"].completed({"outlines": outlines})
        maps = heatmaps_of(problem, outcome, state, None, with_dendrogram=True)
        # A block that is not yet a cluster lies scattered over the rows, and has no one outline.
        left_out = set(score.blocks_left_out if score else ())
        learned = tuple(block for n, block in enumerate(problem.blocks) if n not in left_out)
        maps = replace(maps, problem=replace(problem, blocks=learned))
        if (tree := maps.evidence.hierarchy) and not self.lane.entrant.kind.has_population:
            maps = replace(
                maps, evidence=maps.evidence._replace(hierarchy=replace(tree, cut=NO_CUT))
            )
        self.board.set_maps(maps)
        kind, strings = self.lane.entrant.kind, count(moment.learned_from.size, "string")
        source = "selected" if kind.has_population else "at the foot of the pyramid"
        self.sentence = (
            f"{kind.round_name.capitalize()} {moment.number:,}: the tree of the {strings} {source}."
        )
        if score and score.blocks:
            nodes = score.blocks - len(score.blocks_left_out)
            self.sentence += (
                f" Its clusters include {nodes:,} of the {count(score.blocks, 'block')}."
            )
        self.changed.emit()
