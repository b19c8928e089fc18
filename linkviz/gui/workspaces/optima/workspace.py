"""The Local optima workspace. Its timeline adds optima or, in the Search panel, makes flips."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtGui import QAction

from linkviz.analysis.narration import verdict
from linkviz.analysis.outcome import Outcome
from linkviz.document.model import Scene
from linkviz.draw.figures.graph_frame import GraphFrame, groups_frame
from linkviz.draw.primitives.figure import signed
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import action_button, column, framed, label, row
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.widgets.settings_form import SettingsForm
from linkviz.gui.widgets.timeline import Track
from linkviz.gui.workspaces.base import END
from linkviz.gui.workspaces.heatmap_panel import HeatmapPanel
from linkviz.gui.workspaces.optima.search_panel import SearchPanel
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.gui.workspaces.weights_panel import WeightsPanel
from linkviz.gui.workspaces.why import WhyPanel
from linkviz.methods.evidence.optima import Optima
from linkviz.runtime.words import count, listing

_PLAYING_SECONDS = 20  # for all the optima, at the speed that a new run sets


class OptimaWorkspace(RunWorkspace):
    matrix_view = "heatmaps"

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session, "optima")
        self.settings = SettingsForm(session, self.runner)
        given = row(
            action_button(actions["open-optima"], "Open…"),
            action_button(actions["paste-optima"], "Paste"),
        )
        sidebar = column(self.settings, label("Your own optima", "heading"), given, None, margin=10)
        self.heatmaps = HeatmapPanel(self, "heatmaps")
        self.dendrogram = HeatmapPanel(self, "dendrogram")
        self.search = SearchPanel(session, self.runner, self.playhead)
        self.weights = WeightsPanel(self)
        self.why = WhyPanel(session, self.runner)
        panels = {
            "heatmaps": self.heatmaps,
            "dendrogram": self.dendrogram,
            "weights": self.weights,
            "search": self.search,
            "why": self.why,
        }
        self._followed: object = None  # what the timeline runs over
        self._arranged_for = 0
        self._outlined: tuple[Outcome, GraphFrame] | None = None
        self.arrange(framed(sidebar), self.middle, panels, self.timeline, share=0.39)
        self.dendrogram.board.cut_moved.connect(self._move_cut)
        self.tabs.currentChanged.connect(self.place_playhead)
        self.search.changed.connect(self.place_playhead)
        self.canvas.link_clicked.connect(self._click_link)

    @property
    def _optima(self) -> Optima | None:
        return self.outcome.run.optima if self.outcome else None

    @property
    def _climb(self) -> int | None:
        return self.search.climb if self.view == "search" else None

    def frame(self) -> GraphFrame:
        base, optima, position = self.session.frame(), self._optima, self.playhead.position
        if not optima or not self.outcome:
            return base
        if sliding := self.weights.frame(base):
            return sliding
        if self.view == "search" and self.search.picked:
            return replace(base, bits=optima.strings[self.search.picked[-1]])
        if (climb := self._climb) is not None:
            flipped = optima.climbs[climb].flips[:position][-1:].tolist()
            return replace(
                base,
                bits=optima.string_after(climb, position),
                active=next(iter(flipped), None),
            )
        if 0 < position < len(optima):
            return replace(base, bits=optima.strings[position - 1])
        if not position:
            return base
        if not self._outlined or self._outlined[0] is not self.outcome:
            self._outlined = self.outcome, groups_frame(replace(base, outlines=()), self.outcome)
        found = self._outlined[1]
        outlines = [*base.outlines, *found.outlines]
        return replace(
            base, layers=found.layers, outlines=outlines, errors=found.errors, shades_errors=True
        )

    @property
    def steps_done(self) -> int:
        return END if self._climb is None and self.playhead.is_at_end else 0

    def place_playhead(self) -> None:
        optima, climb, problem = self._optima, self._climb, self.runner.problem
        if (optima, climb) == self._followed:
            self.refresh()
            return
        self._followed = optima, climb
        if optima and climb is not None:
            flips = optima.climbs[climb].flips
            self.timeline.scrubber.track = Track(lambda step: problem.name(int(flips[step])))
            steps, position = len(flips), 0
        else:
            self.timeline.scrubber.track = Track()
            steps = position = len(optima) if optima else 0
        self.timeline.set_speed(max(1.5 * steps / _PLAYING_SECONDS, 1))
        self.playhead.set_count(steps, position)

    def refresh(self) -> None:
        if (
            self.arranger.gathering and self.steps_done != self._arranged_for
        ):  # the groups come all at once
            self._arranged_for = self.steps_done
            self.canvas.glide()
        if self.session.is_hiding and self.view == "why":
            self.show_view("heatmaps")
        self.tabs.setTabVisible(self.tabs.indexOf(self.why), not self.session.is_hiding)
        super().refresh()
        outcome, optima = self.outcome, self._optima
        if not outcome or not optima:
            self.timeline.say(
                ""
                if self.session.positions.size
                else "Build a problem, or open optima of your own."
            )
            return
        run = outcome.run
        distinct = count(len(optima), "distinct optimum", "distinct optima")
        source = count(int(optima.repeats.sum()), "climb" if optima.climbs else "string")
        tally = f"{distinct} from {source}\n{count(run.evaluations, 'evaluation')}"
        if run.audit_evaluations:
            tally += f", and {run.audit_evaluations:,} to check"
        if self.view == "search" and (self.search.picked or self._climb is not None):
            hint = "Pick a second to see the bits in which the two differ."
            hint *= len(self.search.picked) == 1
            self.timeline.say(self._describe_search(optima), tally, hint=hint)
        elif self.playhead.position < len(optima):
            added = count(self.playhead.position, "optimum", "optima")
            purpose = "looks for bits that move together as optima are added"
            self.timeline.say(
                f"With {added}. {outcome.method.title} {purpose}.",
                tally,
            )
        else:
            invitation = outcome.invitation if self.view != "why" else ""
            offer = (invitation, lambda: self.show_view("why")) if invitation else None
            self.timeline.say(self._describe_groups(outcome), tally, offer)

    def show_scene(self, scene: Scene) -> None:
        self.search.picked.clear()
        super().show_scene(scene)
        self.refresh()

    def knobs(self) -> dict[str, Knob]:
        return self.settings.knobs()

    def _describe_groups(self, outcome: Outcome) -> str:
        run, title = outcome.run, outcome.method.title
        if run.threshold is not None:
            return (
                f"With a threshold of {run.threshold:.3g} in place of the cut: {verdict(outcome)}"
            )
        groups = [group for group in run.groups if len(group) > 1]
        text = f"{title} finds {count(len(groups), 'group')}"
        if not groups:
            text = f"{title} finds no groups"
        elif score := outcome.score:
            blocks = sorted(sorted(block.variables) for block in self.runner.problem.blocks)
            if not score.exact:
                extra = f"{len(score.spurious):,} {score.spurious_word}"
                text += f", with {extra} and {len(score.missed):,} missed links"
            elif groups != blocks:
                text += f": exactly the {score.true_word} links"
            else:
                text += f": exactly the {'expected ' * bool(self.runner.problem.box)}blocks"
        return " ".join([f"{text}.", *run.notes])

    def _describe_search(self, search: Optima) -> str:
        name, picked = self.runner.problem.name, self.search.picked
        if len(picked) == 2:
            differing = (
                (search.strings[picked[0]] != search.strings[picked[1]]).nonzero()[0].tolist()
            )
            return (
                f"Optima {picked[0] + 1} and {picked[1] + 1} differ in "
                f"{listing([name(v) for v in differing], 10)}."
            )
        if picked or self._climb is None:
            return f"Optimum {picked[0] + 1} is picked."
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
        self.settings.change("Move the cut", gesture, cut=height, threshold=None)

    def _click_link(self) -> None:
        self.show_view("why")
