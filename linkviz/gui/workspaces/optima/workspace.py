"""The Local optima workspace. Its timeline adds optima or, in the Search panel, makes flips."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QAction

from linkviz.analysis.outcome import Outcome
from linkviz.document.model import Scene
from linkviz.draw.figures.graph_frame import GraphFrame, groups_frame
from linkviz.draw.primitives.figure import signed
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.timeline import Track
from linkviz.gui.workspaces.base import RunWorkspace
from linkviz.gui.workspaces.optima.heatmap_panel import HeatmapPanel
from linkviz.gui.workspaces.optima.search_panel import SearchPanel, optima_in
from linkviz.gui.workspaces.optima.settings import OptimaSettings
from linkviz.gui.workspaces.why import WhyPanel
from linkviz.methods.lllc.record import OptimaRun, Search
from linkviz.runtime.words import count, listing

_PLAYING_SECONDS = 20  # for all the optima, at the speed that a new run sets


class OptimaWorkspace(RunWorkspace):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session, "optima")
        self.settings = OptimaSettings(session, self.runner, actions)
        self.heatmaps = HeatmapPanel(session, self.runner, self.playhead, with_dendrogram=False)
        self.dendrogram = HeatmapPanel(session, self.runner, self.playhead, with_dendrogram=True)
        self.search = SearchPanel(session, self.runner, self.playhead)
        self.why = WhyPanel(session, self.runner)
        panels = {
            "heatmaps": ("Heatmaps", self.heatmaps),
            "dendrogram": ("Dendrogram", self.dendrogram),
            "search": ("Search", self.search),
            "why": ("Why?", self.why),
        }
        self._followed: object = None  # what the timeline runs over
        self._outlined: tuple[Outcome, GraphFrame] | None = None
        self.arrange(self.settings, self.middle, panels, self.timeline, share=0.39)
        self.dendrogram.board.cut_moved.connect(self._move_cut)
        self.tabs.currentChanged.connect(self.place_playhead)
        self.search.changed.connect(self.place_playhead)
        self.canvas.link_clicked.connect(self._click_link)

    @property
    def _run(self) -> OptimaRun | None:
        return (
            self.outcome.run if self.outcome and isinstance(self.outcome.run, OptimaRun) else None
        )

    @property
    def _climb(self) -> int | None:
        return self.search.climb if self.view == "search" else None

    def frame(self) -> GraphFrame:
        base, run, position = self.session.frame(), self._run, self.playhead.position
        if not run or not self.outcome:
            return base
        if self.view == "search" and self.search.picked:
            return replace(base, bits=run.optima[self.search.picked[-1]])
        if (climb := self._climb) is not None:
            flipped = run.search.climbs[climb].flips[:position][-1:].tolist()
            return replace(
                base,
                bits=run.search.string_after(climb, position),
                active=next(iter(flipped), None),
            )
        if 0 < position < len(run.optima):
            return replace(base, bits=run.optima[position - 1])
        if not position:
            return base
        if not self._outlined or self._outlined[0] is not self.outcome:
            self._outlined = self.outcome, groups_frame(replace(base, outlines=()), self.outcome)
        found = self._outlined[1]
        return replace(base, layers=found.layers, outlines=[*base.outlines, *found.outlines])

    def place_playhead(self) -> None:
        run, climb, problem = self._run, self._climb, self.runner.problem
        if (run, climb) == self._followed:
            self.refresh()
            return
        self._followed = run, climb
        if run and climb is not None:
            flips = run.search.climbs[climb].flips
            self.timeline.scrubber.track = Track(lambda step: problem.name(int(flips[step])))
            steps, position = len(flips), 0
        else:
            self.timeline.scrubber.track = Track()
            steps = position = len(run.optima) if run else 0
        self.timeline.set_speed(max(1.5 * steps / _PLAYING_SECONDS, 1))
        self.playhead.set_count(steps, position)

    def refresh(self) -> None:
        super().refresh()
        if not (run := self._run):
            self.timeline.say(
                ""
                if self.session.positions.size
                else "Build a problem, or open optima of your own."
            )
            return
        distinct = count(len(run.optima), "distinct optimum", "distinct optima")
        source = (
            count(run.population, "climb") if run.search.climbs else count(run.population, "string")
        )
        tally = f"{distinct} from {source}\n{count(run.evaluations, 'evaluation')}"
        if run.audit_evaluations:
            tally += f", and {run.audit_evaluations:,} to check"
        if self.view == "search" and (self.search.picked or self._climb is not None):
            self.timeline.say(self._describe_search(run.search), tally)
        elif self.playhead.position < len(run.optima):
            added = count(self.playhead.position, "optimum", "optima")
            self.timeline.say(
                f"With {added}. LLLC looks for bits that move together as optima are added.", tally
            )
        else:
            label = self.outcome.invitation if self.outcome and self.view != "why" else ""
            offer = (label, lambda: self.show_view("why")) if label else None
            self.timeline.say(self._describe_groups(run), tally, offer)

    def scene_state(self) -> dict[str, Any]:
        panel = self.panels[self.view]
        picked = (
            ",".join(str(optimum + 1) for optimum in self.search.picked)
            if panel is self.search
            else ""
        )
        choices = panel.state() if isinstance(panel, HeatmapPanel) else picked
        return super().scene_state() | {"view": f"{self.view}:{choices}".rstrip(":")}

    def show_scene(self, scene: Scene) -> None:
        view, _, choices = scene.view.partition(":")
        super().show_scene(replace(scene, view=view))
        if isinstance(panel := self.panels[self.view], HeatmapPanel):
            panel.set_state(choices)
        self.search.picked.clear()
        if panel is self.search:
            self.search.pick_when_ready(optima_in(choices))
        self.refresh()

    def set_presenting(self, is_presenting: bool) -> None:
        super().set_presenting(is_presenting)
        for panel in self.heatmaps, self.dendrogram:
            panel.controls.setHidden(is_presenting)
            panel.readout.setHidden(is_presenting)

    def _describe_groups(self, run: OptimaRun) -> str:
        assert self.outcome
        groups = [group for group in run.groups if len(group) > 1]
        text = f"LLLC finds {count(len(groups), 'group')}"
        if not groups:
            text = "LLLC finds no groups"
        elif score := self.outcome.score:
            blocks = sorted(sorted(block.variables) for block in self.runner.problem.blocks)
            if not score.exact:
                extra = f"{len(score.spurious):,} {score.spurious_word}"
                text += f", with {extra} and {len(score.missed):,} missed links"
            elif groups != blocks:
                text += f": exactly the {score.true_word} links"
            else:
                text += f": exactly the {'expected ' * bool(self.runner.problem.box)}blocks"
        return " ".join([f"{text}.", *run.notes])

    def _describe_search(self, search: Search) -> str:
        name, picked = self.runner.problem.name, self.search.picked
        if len(picked) == 2:
            differing = (search.optima[picked[0]] != search.optima[picked[1]]).nonzero()[0].tolist()
            return (
                f"Optima {picked[0] + 1} and {picked[1] + 1} differ in "
                f"{listing([name(v) for v in differing], 10)}."
            )
        if picked or self._climb is None:
            return "Pick a second optimum to see the bits in which the two differ."
        optimum, flips, fitness = search.climbs[self._climb]
        made = min(self.playhead.position, len(flips))
        text = f"The climber starts from a random string, with f = {signed(fitness[0], 5)}."
        if made:
            gain = signed(fitness[made] - fitness[made - 1])
            text = (
                f"Flipping {name(int(flips[made - 1]))} gains most, {gain}, "
                f"and brings f to {signed(fitness[made], 5)}."
            )
        return text + f" No flip gains any more: this is optimum {optimum + 1}." * (
            made == len(flips)
        )

    def _move_cut(self, height: float, gesture: object) -> None:
        self.settings.change("Move the cut", gesture, cut=height, groups=None)

    def _click_link(self) -> None:
        self.show_view("why")
