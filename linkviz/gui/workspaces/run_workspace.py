"""What Detect and Local optima share: a run that follows the document, and its timeline."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent

from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.graph_frame import GraphFrame, gathered
from linkviz.draw.figures.quiz import hidden_frame, revealed_frame
from linkviz.draw.primitives.figure import eased
from linkviz.draw.view_state import ViewState
from linkviz.draw.views import VIEWS
from linkviz.gui.state.arranger import Arranger
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.state.sorter import Sorter
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.canvas.canvas import Canvas
from linkviz.gui.widgets.controls import column, framed
from linkviz.gui.widgets.style import StageSize
from linkviz.gui.widgets.timeline import Timeline
from linkviz.gui.widgets.views import GridView
from linkviz.gui.workspaces.base import Workspace, retry_offer
from linkviz.runtime.errors import InputError


class RunWorkspace(Workspace):
    """A workspace around a run, which follows the document by itself."""

    canvas: Canvas
    playhead: Playhead
    timeline: Timeline
    matrix_view: str  # the panel that is enlarged when the one in view has no matrix

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self.runner = Runner(session, name, self)
        self.sorter = Sorter(session, self.runner, self)
        self.playhead = Playhead(session, self)
        self.timeline = Timeline(session, self.playhead)
        self.arranger = Arranger(session, self.runner, name, self)
        self.canvas = Canvas(session, self._arranged_frame)
        self._is_revealing = False
        self.activity = Activity(
            self.runner.slot, lambda: retry_offer(self, self.runner.slot, self.runner.run_again)
        )
        StageSize(self.activity, session)  # which may also stand above the panel
        self._above_canvas = column(self.activity, self.canvas, spacing=0, grow=self.canvas)
        self.middle = framed(self._above_canvas)
        self._before_enlarging = ""  # the view to go back to
        self._destination: tuple[int, int | None] | None = None
        self.runner.finished.connect(self._take_run)
        self.runner.explained.connect(self.refresh)
        self.arranger.jumped.connect(self._follow_arranger)
        self.playhead.frame_advanced.connect(self.canvas.refresh)
        self.playhead.moved.connect(self._end_reveal)
        session.answer_changed.connect(self.refresh)
        self.playhead.moved.connect(self.refresh)
        session.selection_changed.connect(self.refresh)
        self.tabs.currentChanged.connect(self._follow_view)

    def frame(self) -> GraphFrame:
        raise NotImplementedError

    def place_playhead(self) -> None:
        """Give the playhead the length of a new run, and a position in it."""
        raise NotImplementedError

    @property
    def steps_done(self) -> int:
        """Of the run. One that has no steps counts its result as one."""
        return self.playhead.position - (self.playhead.part is not None)

    @property
    def step_progress(self) -> float:
        """The playhead's, unless that is the progress of a reveal."""
        return 1.0 if self._is_revealing else self.playhead.progress

    def reveal(self) -> None:
        """The playhead times it, so whatever films a step films this too."""
        self.playhead.pause()
        self.session.set_answer("revealed")
        self.playhead.go(self.playhead.stop, self.playhead.part, animate=True)
        self._is_revealing = True

    def _follow_arranger(self) -> None:
        self.playhead.is_leisurely = bool(self.arranger.gathering)
        self.canvas.glide()

    def _end_reveal(self) -> None:
        self._is_revealing = False

    def _arranged_frame(self) -> GraphFrame:
        frame, session, playhead = self.frame(), self.session, self.playhead
        if gathering := self.arranger.gathering:
            is_moving = playhead.part is None and not playhead.is_past_end
            share = self.step_progress if is_moving else 1.0
            frame = replace(frame, positions=gathered(gathering, self.steps_done, share))
        if session.answer == "revealed" and self.outcome:
            shown = eased(playhead.progress) if self._is_revealing else 1.0
            return revealed_frame(frame, self.outcome, self.steps_done, session.guesses, shown)
        return frame if session.answer == "shown" else hidden_frame(frame, session.guesses)

    @property
    def outcome(self) -> Outcome | None:
        return self.runner.outcome

    @property
    def is_waiting(self) -> bool:
        return not self.runner.is_current

    def current_outcome(self) -> Outcome | None:
        if self.outcome and not self.runner.is_current:
            raise InputError("The run in view is not up to date. Let it finish first.")
        return self.outcome

    def view_state(self) -> ViewState:
        shared = {"order": self.session.sorting, "enlarged": bool(self.enlarged)}
        declared = VIEWS[self.view].state
        return {**super().view_state(), **{k: v for k, v in shared.items() if k in declared}}

    def set_view_state(self, state: ViewState) -> None:
        super().set_view_state(state)
        self._enlarge(state.get("enlarged", False))
        if "order" in state:
            self.session.set_sorting(state["order"])

    def toggle_enlarged(self) -> None:
        if self.enlarged:
            back = self._before_enlarging if self.view == self.matrix_view else ""
            self._enlarge(False)
            self.show_view(back or self.view)
        else:
            before = self.view
            if "enlarged" not in VIEWS[before].state:
                self.show_view(self.matrix_view)
            self._enlarge(True)
            self._before_enlarging = before

    def sort_next(self) -> None:
        if "order" not in VIEWS[self.view].state:
            self.show_view(self.matrix_view)
        self.sorter.choose_next()

    def _enlarge(self, is_wanted: bool) -> None:
        is_enlarged = is_wanted and "enlarged" in VIEWS[self.view].state
        if is_enlarged != bool(self.enlarged):
            self._before_enlarging = ""
            if self.focusWidget() in (self.canvas, self):  # or the tabs would take the arrow keys
                (self if is_enlarged else self.canvas).setFocus()
            for panel in self.panels.values():
                panel.set_enlarged(is_enlarged)
        self.enlarged = self.panels[self.view].findChild(GridView) if is_enlarged else None
        self.fit_parts()

    def fit_parts(self) -> None:
        super().fit_parts()
        # Progress and failures stay in sight.
        place = self._beside if self._middle and self._middle.isHidden() else self._above_canvas
        if place.indexOf(self.activity) < 0:
            place.insertWidget(0, self.activity)

    def _follow_view(self) -> None:
        if self.enlarged:
            self._enlarge(True)

    def go_when_ready(self, position: int, part: int | None = None) -> None:
        """Go to a step of the document's run, which may still be under way."""
        self._destination = None if self.runner.is_current else (position, part)
        if not self._destination:
            self.playhead.go(position, part, animate=True)

    def showEvent(self, event: QShowEvent) -> None:
        self.runner.set_active(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.runner.set_active(False)
        super().hideEvent(event)

    def _take_run(self) -> None:
        self.activity.prefix = "What you see is the previous result." if self.outcome else ""
        self.place_playhead()
        if self._destination and self.outcome:
            self.go_when_ready(*self._destination)
