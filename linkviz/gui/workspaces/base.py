"""What the workspaces have in common: controls, the canvas, panels, and a bar below."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from linkviz.analysis.outcome import Outcome
from linkviz.document.model import Scene, Shows
from linkviz.draw.figures.framing import framed_figure
from linkviz.draw.figures.graph_frame import GraphFrame, gathered
from linkviz.draw.figures.quiz import hidden_frame, revealed_frame
from linkviz.draw.primitives.figure import Figure, eased
from linkviz.draw.view_state import ViewState, changes, completed
from linkviz.draw.views import VIEWS
from linkviz.gui.dialogs.consent import ask_consent
from linkviz.gui.state.arranger import Arranger
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.state.sorter import Sorter
from linkviz.gui.widgets.banner import Activity, Offer
from linkviz.gui.widgets.canvas.canvas import CANVAS_STATE, Canvas
from linkviz.gui.widgets.controls import column, framed, row, scrolling
from linkviz.gui.widgets.divider import Divider
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.widgets.timeline import Timeline
from linkviz.gui.widgets.values import set_values, values_of
from linkviz.gui.widgets.views import FigureView, GridView
from linkviz.gui.workers.worker import Slot
from linkviz.gui.workspaces.arrival import Arrival
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import ConsentError

SIDEBAR_WIDTH = 216
END = sys.maxsize  # as a position in any run


class Panel(QWidget):
    """One tab beside the canvas."""

    kept: Mapping[str, QWidget] = {}  # the controls whose values are its state
    is_on_stage = False
    _off_stage: tuple[QWidget, ...] = ()

    def keep_off_stage(self, *parts: QWidget) -> None:
        """Name its controls, hints and secondary parts, which the stage does without."""
        self._off_stage += parts

    @property
    def is_wide(self) -> bool:
        """As it is when it has the stage to itself."""
        return self.width() > 1.6 * self.height()

    def set_on_stage(self, is_on_stage: bool) -> None:
        """Afterwards `refresh` hides again those parts that have nothing to show."""
        if is_on_stage != self.is_on_stage:
            self.is_on_stage = is_on_stage
            for part in self._off_stage:
                part.setHidden(is_on_stage)

    def show_part(self, part: QWidget, is_wanted: object) -> None:
        """For one of those parts that also comes and goes off stage."""
        part.setVisible(bool(is_wanted) and not self.is_on_stage)

    def refresh(self) -> None:
        """Called when what it shows may have changed, and only while it is in sight."""

    def redraw(self) -> None:
        for view in self.findChildren(FigureView):
            view.update()

    def figures(self) -> dict[str, Figure]:
        """What it can export, by title."""
        return {}

    def state(self) -> ViewState:
        """What a scene keeps of it, under the names that its view declares."""
        return values_of(self.kept)

    def set_state(self, state: ViewState) -> None:
        """It gets the state again as results arrive, for as long as it `is_waiting`."""
        set_values(self.kept, state)

    @property
    def is_waiting(self) -> bool:
        """Whether a worker has still to deliver what its state speaks of."""
        return False

    def set_enlarged(self, is_enlarged: bool) -> None:
        """For a panel with a matrix, which can take the canvas's place."""


class Workspace(QWidget):
    canvas: Canvas | None = None
    playhead: Playhead | None = None
    timeline: Timeline | None = None
    sidebar: QWidget | None = None
    has_own_words = False  # whether it shows the scene's title and caption itself
    enlarged: GridView | None = None  # a matrix that has taken the canvas's place
    own_state: Mapping[str, object] = {}  # the defaults of what it shows beside any of its panels

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.panels: dict[str, Panel] = {}
        self.tabs = QTabWidget(documentMode=False, usesScrollButtons=True)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.is_presenting = False
        self.shows: Shows = "both"  # on stage
        self._middle: QWidget | None = None
        self._bottom: QWidget | None = None
        self._splitter = Divider(is_stacked=False)
        self._splitter.setChildrenCollapsible(False)
        self._usual_share = 0.5
        self._beside = column(self.tabs, spacing=0, grow=self.tabs)
        self._arrival = Arrival(session, self._place, self)
        self.tabs.currentChanged.connect(self._arrival.stop)

    def arrange(
        self,
        sidebar: QWidget,
        middle: QWidget | None,
        panels: Mapping[str, Panel],
        bar: QWidget,
        share: float = 0.55,
    ) -> None:
        """`share` is the part of the width that goes to the middle rather than the panels."""
        self.sidebar = scrolling(sidebar)
        self.sidebar.setFixedWidth(max(SIDEBAR_WIDTH, sidebar.minimumWidth()))
        for name, panel in panels.items():
            self.panels[name] = panel
            self.tabs.addTab(panel, VIEWS[name].title)
        self.tabs.setMinimumWidth(240)
        self.tabs.currentChanged.connect(self.refresh)
        splitter = self._splitter
        self._middle, self._side = middle, framed(self._beside)
        for part in filter(None, [middle, self._side]):
            splitter.addWidget(part)
        self._usual_share, self._bottom = share, bar
        self.share_width(share)
        body = framed(row(self.sidebar, splitter, spacing=0, grow=splitter), "bar")
        self.setLayout(column(body, bar, spacing=0, grow=body))
        self.session.theme_changed.connect(self.refresh)

    def share_width(self, share: float | None = None) -> None:
        self._splitter.divide(share or self._usual_share)

    @property
    def has_middle(self) -> bool:
        return not self.enlarged

    def set_shows(self, shows: Shows) -> None:
        self.shows = shows
        self.fit_parts()

    def fit_parts(self) -> None:
        """Show the middle, the panel or both."""
        if self._middle:
            shows = self.shows if self.is_presenting else "both"
            with_middle = self.has_middle and shows != "panel"
            self._middle.setVisible(with_middle)
            self._side.setVisible(not with_middle or shows != "canvas")

    @property
    def parts_in_sight(self) -> list[QWidget]:
        """The middle and the panel, which a handout stacks on a narrow screen."""
        parts = [self._middle, self._side] if self._middle else [self]
        return [part for part in parts if part.isVisible()]

    @property
    def line(self) -> str:
        """What the stage says of the moment, where no caption does."""
        return self.timeline.sentence.text() if self.timeline else ""

    def knobs(self) -> dict[str, Knob]:
        return {}

    @property
    def view(self) -> str:
        return list(self.panels)[self.tabs.currentIndex()] if self.panels else ""

    def show_view(self, key: str) -> None:
        self.tabs.setCurrentIndex(list(self.panels).index(key) if key in self.panels else 0)

    def current_outcome(self) -> Outcome | None:
        """The run in view, which must be that of the document as it stands."""
        return None

    def open_results(self, path: Path) -> None:
        """This and the next two are for a workspace with results outside the document."""
        raise NotImplementedError

    def may_discard_results(self) -> bool:
        return True

    def release_file(self) -> None:
        pass

    def refresh(self) -> None:
        if self.isVisible() and self.panels:
            self.panels[self.view].refresh()
            self.panels[self.view].redraw()
        if self.canvas:
            self.canvas.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.playhead:
            self.playhead.pause()

    def figures(self) -> dict[str, Figure]:
        if self.playhead:  # an export shows the step complete, not in mid-animation
            self.playhead.pause()
            self.playhead.go(self.playhead.stop, self.playhead.part)
        figures = self.panels[self.view].figures() if self.panels else {}
        if self.canvas:
            none: frozenset[int] = frozenset()
            clean = replace(self.canvas.frame(), selected=none, lit_blocks=none, pinned=none)
            figures = {"Graph": framed_figure(clean)} | figures
        return figures

    @property
    def _defaults(self) -> ViewState:
        of_canvas = {**CANVAS_STATE, "divider": None} if self.canvas else {}
        of_timeline = {"speed": None} if self.timeline else {}
        return {**of_canvas, **of_timeline, **self.own_state, **VIEWS[self.view].state}

    def view_state(self) -> ViewState:
        of_canvas = {**self.canvas.state(), "divider": self._splitter.seen} if self.canvas else {}
        of_timeline = {"speed": self.timeline.seen} if self.timeline else {}
        return {**of_canvas, **of_timeline, **self.panels[self.view].state()}

    def set_view_state(self, state: ViewState) -> None:
        if self.canvas:
            self._splitter.seen = state["divider"]
            self.canvas.set_state(state)
        self.panels[self.view].set_state(state)

    def scene_state(self) -> dict[str, Any]:
        state: dict[str, Any] = {"view": self.view}
        if self.panels:
            state["state"] = changes(self._defaults, self.view_state())
        if link := self.session.selection.link:
            state["link"] = link
        if self.playhead:
            step = self.playhead.stop if self.playhead.has_finale else self.playhead.position
            state |= {"step": step, "part": self.playhead.part}
        return state

    def show_scene(self, scene: Scene) -> None:
        self.set_shows(scene.shows)
        self.show_view(scene.view)
        if self.panels:
            self.set_view_state(completed(self._defaults, scene.state))
        self.go_when_ready(scene.step, scene.part)
        if self.panels:
            self._arrival.expect(scene)

    @property
    def is_waiting(self) -> bool:
        """Whether the run or the race in view is not yet the document's."""
        return False

    def _place(self, scene: Scene) -> bool:
        if self.is_waiting:
            return True
        if self.isHidden() or (self.playhead and not self.playhead.is_at(scene.step, scene.part)):
            return False
        self.show_view(scene.view)
        state = completed(self._defaults, scene.state)
        self.refresh()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.panels[self.view].set_state(state)
        if self.timeline:
            self.timeline.seen = state["speed"]
        if self.canvas:
            self.canvas.close_up_on(state["close_up"])
        self.refresh()
        return self.panels[self.view].is_waiting

    def go_when_ready(self, position: int, part: int | None = None) -> None:
        if self.playhead:
            self.playhead.go(position, part, animate=True)

    def set_presenting(self, is_presenting: bool) -> None:
        """A projector shows only the figures. The keys still reach everything else."""
        self.is_presenting = is_presenting
        if self.sidebar:
            self.sidebar.setHidden(is_presenting)
        self.tabs.tabBar().setHidden(is_presenting)
        for panel in self.panels.values():
            panel.set_on_stage(is_presenting)
        if self._bottom:
            self._bottom.setHidden(is_presenting)
        self.fit_parts()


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


def retry_offer(workspace: Workspace, slot: Slot, run_again: Callable[[], None]) -> Offer:
    if isinstance(slot.error, ConsentError):
        return "Review the code…", lambda: ask_consent(workspace, workspace.session)
    return "Run again", run_again
