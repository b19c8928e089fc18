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
from linkviz.draw.figures.framing import focus_of, framed_figure
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.view_state import ViewState, changes, completed
from linkviz.draw.views import VIEWS
from linkviz.gui.dialogs.consent import ask_consent
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Offer
from linkviz.gui.widgets.canvas.canvas import CANVAS_STATE, Canvas
from linkviz.gui.widgets.controls import column, framed, row, scrolling
from linkviz.gui.widgets.divider import Divider
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.widgets.style import StageSize
from linkviz.gui.widgets.timeline import Timeline
from linkviz.gui.widgets.views import GridView
from linkviz.gui.workers.worker import Slot
from linkviz.gui.workspaces.arrival import Arrival
from linkviz.gui.workspaces.panel import Panel
from linkviz.runtime.user_code import ConsentError

SIDEBAR_WIDTH = 216
END = sys.maxsize  # as a position in any run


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
        # Or the focus of the panel that goes would pass to a field, which then takes the keys.
        self.tabs.tabBarClicked.connect(lambda: (self.canvas or self).setFocus())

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
        sidebar.setMaximumWidth(self.sidebar.width())  # or, built out of sight, it stays wider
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
        for part in filter(None, [middle, *panels.values()]):
            StageSize(part, self.session)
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
    def main_part(self) -> QWidget:
        if self._middle and not self._middle.isHidden():
            return self._middle
        return self.tabs if self.panels else self

    @property
    def parts_in_sight(self) -> list[QWidget]:
        """The middle and the panel, which a handout stacks on a narrow screen."""
        parts = [self._middle, self._side] if self._middle else [self]
        return [part for part in parts if part.isVisible()]

    @property
    def line(self) -> str:
        """What the stage says of the moment, where no caption does."""
        return self.timeline.line if self.timeline else ""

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
            # A structure that is whole on the canvas stays whole, however small the figure.
            clean = replace(clean, closes_up=focus_of(self.canvas.picture()) is not None)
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


def retry_offer(workspace: Workspace, slot: Slot, run_again: Callable[[], None]) -> Offer:
    if isinstance(slot.error, ConsentError):
        return "Review the code…", lambda: ask_consent(workspace, workspace.session)
    return "Run again", run_again
