"""The Optimise workspace. Its timeline counts evaluations, which all entrants spend alike."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QHideEvent, QShowEvent

from linkviz.analysis.optimising.standings import describe_cost, entrants_of, fitness_text, is_tiny
from linkviz.document.model import Scene
from linkviz.draw.figures.crossing import crossing_frame
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.figure import Figure
from linkviz.formats.sources import open_source
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity, Offer
from linkviz.gui.widgets.canvas.canvas import Canvas
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.widgets.style import StageSize
from linkviz.gui.widgets.timeline import Timeline
from linkviz.gui.workspaces.base import END, Workspace, retry_offer
from linkviz.gui.workspaces.optimise.panels import CrossingPanel, RacePanel, TreePanel
from linkviz.gui.workspaces.optimise.racer import Racer
from linkviz.gui.workspaces.optimise.sidebar import RaceSidebar
from linkviz.runtime.words import count, listing

_PLAYING_SECONDS = 25  # for a whole race, at the speed that it sets
_HARDER = "separate(trap5, blocks=10)"


class OptimiseWorkspace(Workspace):
    canvas: Canvas
    playhead: Playhead
    timeline: Timeline

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self.racer = racer = Racer(session, self)
        self.playhead = Playhead(session, self)
        self.timeline = Timeline(session, self.playhead)
        self.canvas = Canvas(session, self.frame)
        self.settings = RaceSidebar(session, racer)
        self.race = RacePanel(session, racer, self.evaluations)
        self.crossing = CrossingPanel(session, racer, self.evaluations)
        self.tree = TreePanel(session, racer, self.evaluations)
        self._destination = END  # where the next race opens
        panels = {"race": self.race, "crossing": self.crossing, "learned-tree": self.tree}
        self.arrange(self.settings, self.canvas, panels, self.timeline, share=0.46)
        self.activity = Activity(racer.slot, lambda: retry_offer(self, racer.slot, racer.run_again))
        self._beside.insertWidget(0, self.activity)
        StageSize(self.activity, session)
        racer.changed.connect(self._take_standings)
        self.playhead.moved.connect(self.refresh)
        self.race.lane_clicked.connect(self._open_step)
        self.crossing.changed.connect(self.refresh)
        self.tree.changed.connect(self.refresh)
        session.changed.connect(self._offer_views)
        self._offer_views()
        self._take_standings()

    def evaluations(self) -> int:
        stops = self.racer.standings.stops if self.racer.standings else [0]
        return stops[min(self.playhead.position, len(stops) - 1)]

    def frame(self) -> GraphFrame:
        example = self.racer.problem == self.session.document.problem and self.crossing.example
        return crossing_frame(self.session.frame(), example[1]) if example else self.session.frame()

    @property
    def has_middle(self) -> bool:
        return self.view == "crossing"

    @property
    def is_waiting(self) -> bool:
        return self.racer.slot.is_busy

    def figures(self) -> dict[str, Figure]:
        figures = super().figures()
        if self.canvas.isHidden():
            del figures["Graph"]
        return figures

    def show_scene(self, scene: Scene) -> None:
        self.racer.start()
        super().show_scene(scene)

    def go_when_ready(self, position: int, part: int | None = None) -> None:
        self._destination = (
            END if self.racer.standings and self.racer.standings.is_over else position
        )
        self.playhead.go(position)

    def refresh(self) -> None:
        self.fit_parts()
        super().refresh()
        standings, problem = self.racer.standings, self.racer.problem
        if not standings and self.racer.is_held:
            document = self.session.document
            cost = describe_cost(document.race, document.problem)
            self.timeline.say(cost, "", ("Start the race", self.racer.start))
            return
        if not standings:
            self.timeline.say(
                "" if problem.variables else "Build a problem, and the race starts by itself."
            )
            return
        offer: Offer | None = None
        if self.view != "race":
            sentence = (self.crossing if self.view == "crossing" else self.tree).sentence
        elif not self.playhead.is_at_end:
            sentence = self._describe_moment()
        else:
            sentence = standings.verdict(problem)
            if is_tiny(problem) and not problem.box:
                offer = "Race on ten trap5 blocks", self._try_harder
        seed = f"seed {standings.race.seed} in view"
        self.timeline.say(sentence, f"{count(self.evaluations(), 'evaluation')}\n{seed}", offer)

    def knobs(self) -> dict[str, Knob]:
        return self.settings.knobs()

    def set_presenting(self, is_presenting: bool) -> None:
        super().set_presenting(is_presenting)
        for panel in self.crossing, self.tree:
            panel.controls.setHidden(is_presenting)

    def showEvent(self, event: QShowEvent) -> None:
        self.racer.set_active(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.racer.set_active(False)
        super().hideEvent(event)

    def _describe_moment(self) -> str:
        assert self.racer.standings
        now, parts = self.evaluations(), []
        for lane in self.racer.standings.lanes:
            seen = (
                [best for at, best in lane.searches[0].improvements if at <= now]
                if lane.searches
                else []
            )
            parts += [f"{fitness_text(best)} ({lane.title})" for best in seen[-1:]]
        return f"The best f so far: {listing(parts)}." if parts else ""

    def _take_standings(self) -> None:
        standings, playhead = self.racer.standings, self.playhead
        if not standings:
            playhead.pause()
            playhead.set_count(0, 0)
            self.refresh()
            return
        if playhead.count != (steps := len(standings.stops) - 1):
            self.timeline.set_speed(max(1.5 * steps / _PLAYING_SECONDS, 1))
            playhead.set_count(steps, self._destination)
        if standings.is_over:
            self._destination = END
        self.refresh()

    def _offer_views(self) -> None:
        document = self.session.document
        entrants = entrants_of(document.race, document.problem)
        for panel in self.crossing, self.tree:
            is_offered = any(map(panel.suits, entrants))
            if self.tabs.currentWidget() is panel and not is_offered:
                self.show_view("race")
            self.tabs.setTabVisible(self.tabs.indexOf(panel), is_offered)

    def _open_step(self, lane: int) -> None:
        self.crossing.choose(lane + 1)
        self.show_view("crossing")

    def _try_harder(self) -> None:
        self.session.use_structure(open_source(_HARDER).document)
