"""The Detect workspace."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction

from linkviz.analysis.narration import step_name, verdict
from linkviz.document.model import Scene
from linkviz.draw.figures.framing import is_unreadable
from linkviz.draw.figures.graph_frame import (
    GraphFrame,
    before_its_links,
    difference_frame,
    hunt_frame,
    links_to_draw,
    result_frame,
    run_frame,
)
from linkviz.draw.figures.pseudocode import pseudocode_figure
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.view_state import ViewState, completed
from linkviz.formats.saving import learned_document
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Banner, Offer
from linkviz.gui.widgets.controls import column, framed
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.widgets.timeline import Track
from linkviz.gui.workspaces.base import END
from linkviz.gui.workspaces.detect import sentences
from linkviz.gui.workspaces.detect.compare_panel import ComparePanel
from linkviz.gui.workspaces.detect.generations_panel import GenerationsPanel
from linkviz.gui.workspaces.detect.hunt_panel import HuntPanel
from linkviz.gui.workspaces.detect.inspector import FIRST_NODE, Inspector
from linkviz.gui.workspaces.detect.learning_panel import LearningPanel
from linkviz.gui.workspaces.detect.matrix_view import MatrixPanel, MatrixView
from linkviz.gui.workspaces.detect.offered import offered_views
from linkviz.gui.workspaces.detect.settings import DetectSidebar
from linkviz.gui.workspaces.detect.strings_panel import StringsPanel
from linkviz.gui.workspaces.detect.tree_panel import TreePanel
from linkviz.gui.workspaces.detect.user_detector import OutputPanel
from linkviz.gui.workspaces.detect.witness_panel import WitnessPanel
from linkviz.gui.workspaces.heatmap_panel import HeatmapPanel
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.gui.workspaces.weights_panel import WeightsPanel
from linkviz.gui.workspaces.why import WhyPanel, apply_remedy
from linkviz.methods.findings import Finding
from linkviz.runtime.arrays import NO_LINKS, Link, Links, among, as_links, link_tuples
from linkviz.runtime.errors import CodeError

_STEPPED_FROM_THE_START = 12  # a longer run opens on its result


class DetectWorkspace(RunWorkspace):
    matrix_view = "matrix"
    own_state: Mapping[str, object] = {"fine": False, "go_to_link": True}

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session, "detect")
        runner, playhead = self.runner, self.playhead
        self.inspector = Inspector(session, runner, playhead, self)
        self.controls = DetectSidebar(
            session, runner, self._listing, self.set_fine, actions["open-detector"]
        )
        self.settings, self._race_links = self.controls.form, actions["matter"]
        self.why = WhyPanel(session, runner, partial(self.show_view, "tree"))
        self.hunt = HuntPanel(session, runner)
        self.compare = ComparePanel(session, runner)
        self.matrix = MatrixPanel(self)
        self.weights = WeightsPanel(self)
        small, also_small = (MatrixView(session, self.matrix.now, keyed=False) for _ in range(2))
        self.tree = TreePanel(session, runner, playhead, self.inspector, small)
        self.strings = StringsPanel(session, runner, playhead, self.inspector)
        panels = {
            "tree": self.tree,
            "witness": WitnessPanel(session, runner, playhead, also_small),
            "learning": LearningPanel(session, runner, playhead),
            "strings": self.strings,
            "matrix": self.matrix,
            "heatmaps": HeatmapPanel(self, "heatmaps"),
            "dendrogram": HeatmapPanel(self, "dendrogram"),
            "weights": self.weights,
            "generations": GenerationsPanel(self),
            "output": OutputPanel(runner),
            "why": self.why,
            "hunt": self.hunt,
            "compare": self.compare,
        }
        self.edit_notice = Banner()
        middle = framed(column(self.edit_notice, self.middle, spacing=0, grow=self.middle))
        self.arrange(self.controls, middle, panels, self.timeline, share=0.53)
        self.tabs.currentChanged.connect(self._share_width)
        self._sought: Link | None = None  # a link to go to once its finding is known
        self._scene: Scene | None = None  # the last that was shown
        self._unconfirmed: Links = NO_LINKS
        self._found: object = None  # the outside result whose view has been chosen
        self._before_failure = ""  # the view that a traceback has taken the place of
        self._resume_at: int | None = None  # where the last run of this document stood
        self.controls.method.activated.connect(self._follow_choice)
        self.canvas.variable_clicked.connect(self.perturb_next)
        self.canvas.resized.connect(self.refresh)
        self.canvas.link_clicked.connect(self._click_link)
        self.hunt.matrix.follow(self.sorter)
        for matrix in small, also_small, self.matrix.view:
            matrix.follow(self.sorter)
            matrix.link_clicked.connect(self.go_to_link)
        self.why.finding_picked.connect(self.go_to_link)
        self.inspector.changed.connect(self.refresh)
        self.hunt.changed.connect(self.refresh)
        self.hunt.seed_opened.connect(self._show_failure)
        runner.explained.connect(self._take_explanation)
        playhead.frame_advanced.connect(self._draw_frame)
        runner.slot.changed.connect(self._follow_failure)
        self.edit_notice.hidden.connect(self.canvas.refresh)
        playhead.moved.connect(self._follow_part)
        session.opened.connect(self._start_over)

    def frame(self) -> GraphFrame:
        base, playhead = self.session.frame(), self.playhead
        if self.view == "hunt" and self.hunt.hunt:
            return hunt_frame(base, self.hunt.hunt)
        if not self.outcome:
            return base
        if sliding := self.weights.frame(base):
            return sliding
        if self.runner.edited and self.edit_notice.isVisible() and playhead.is_at_end:
            return difference_frame(base, self.outcome, self.runner.edited)
        if playhead.is_past_end and playhead.has_finale:
            return result_frame(base, self.outcome, self._unconfirmed)
        base = replace(base, gathering=self.arranger.gathering)
        progress = self.step_progress if playhead.part is None else 0.0
        frame = run_frame(base, self.outcome, playhead.position, progress, self._unconfirmed)
        return frame if playhead.part is None else before_its_links(frame)

    @property
    def steps_done(self) -> int:
        return super().steps_done if self.playhead.count else 1

    def place_playhead(self) -> None:
        self._unconfirmed = NO_LINKS
        outcome, playhead = self.outcome, self.playhead
        if playhead.count:
            is_at_result = playhead.is_past_end if playhead.has_finale else playhead.is_at_end
            self._resume_at = END if is_at_result else playhead.position
        if not outcome:
            self.timeline.scrubber.track = Track()
            playhead.set_count(0, 0)
            return
        problem, run = self.runner.problem, outcome.run
        self.timeline.scrubber.track = Track(
            lambda step: step_name(problem, run.state(step + 1)), outcome.score
        )
        if run.settings.found and run.settings.found != self._found:
            self.show_view(
                "generations" if run.generations else "weights" if run.weights else "matrix"
            )
        self._found = run.settings.found
        self.edit_notice.hide()
        if edited := self.runner.edited:
            self._resume_at = END
            self.edit_notice.tell_briefly(f"Your edit {edited.sentence}. {verdict(outcome)}")
        is_stepped = 1 < run.steps <= _STEPPED_FROM_THE_START and not run.settings.found
        opening = 0 if is_stepped else END
        playhead.set_count(run.steps, opening if self._resume_at is None else self._resume_at)

    def refresh(self) -> None:
        self._offer_views()
        if self.outcome and self.playhead.count == self.outcome.run.steps:
            self.runner.follow_generation(self.playhead.position)
        if self.outcome:
            result = replace(self.session.frame(), final_links=links_to_draw(self.outcome))
            is_one_picture = self.outcome.run.weights and not self.outcome.run.witnesses
            self.playhead.has_finale = bool(
                is_one_picture
                or self.is_presenting
                or self.session.answer != "shown"
                or self.outcome.run.as_found
                or self.outcome.run.learned
                or self.outcome.run.steps == 1
            ) or is_unreadable(result, self.canvas.area)
        super().refresh()
        self.controls.listing.update()
        self._tell_the_moment()

    def _tell_the_moment(self) -> None:
        outcome, playhead, problem = self.outcome, self.playhead, self.runner.problem
        if not outcome or playhead.count != outcome.run.steps:
            self.timeline.say(
                ""
                if self.session.document.problem.variables
                else "Add variables and blocks, and the run starts by itself."
            )
            return
        tally = sentences.tally(outcome, playhead.position - (playhead.part is not None))
        offer: Offer | None
        if playhead.part is not None:
            sentence = sentences.part_of_step(
                problem, outcome, playhead.position, playhead.part, self.inspector
            )
            self.timeline.say(sentence, tally)
        elif (finding := self._finding(self.session.selection.link)) and self.view != "why":
            assert self.runner.explanation
            remedy = self.runner.explanation.remedies.get(finding.cause)
            offer = (remedy.label, partial(apply_remedy, self.session, remedy)) if remedy else None
            kind = outcome.word_for(finding.kind)
            self.timeline.say(
                f"{problem.link_name(finding.link)} is {kind}. {finding.text}", "", offer
            )
        else:
            label = outcome.invitation if playhead.is_at_end and self.view != "why" else ""
            offer = (label, partial(self.show_view, "why")) if label else None
            if self.view == "why" and outcome.score and not outcome.score.exact:
                offer = "Does it matter?", self._race_links.trigger
            if (advice := outcome.run.advice) and playhead.is_at_end:
                offer = advice.label, partial(apply_remedy, self.session, advice)
            elif outcome.run.learned and playhead.is_at_end and label != "Why?":
                offer = "Open in Design", self.open_learned
            sentence = sentences.whole_step(problem, outcome, playhead.position)
            hint = "" if playhead.position else sentences.how_to_begin(outcome)
            if playhead.is_past_end and playhead.has_finale:
                sentence, hint = sentences.result(problem, outcome)
            self.timeline.say(sentence, tally, offer, hint)

    def knobs(self) -> dict[str, Knob]:
        return self.controls.knobs()

    def set_presenting(self, is_presenting: bool) -> None:
        super().set_presenting(is_presenting)
        self._share_width()

    def _share_width(self) -> None:
        if self.is_presenting:  # the table needs two panes to show Table 2 whole
            self.share_width(0.36 if self.view == "strings" else 0.48)
        else:  # Compare's table and legend need the room, also beside the list of scenes
            self.share_width(0.36 if self.view == "compare" else None)

    def set_fine(self, is_fine: bool) -> None:
        self.controls.fine.setChecked(is_fine)
        self.inspector.set_fine(is_fine)

    def view_state(self) -> ViewState:
        is_fine = self.inspector.is_fine and self.playhead.part is None  # a part implies it
        stays = bool(self.session.selection.link)  # at this step, wherever the link would lead
        return {**super().view_state(), "fine": is_fine, "go_to_link": not stays}

    def show_scene(self, scene: Scene) -> None:
        own = completed(self.own_state, scene.state)
        self._scene, self._found, self._sought = scene, scene.document.run.found, None
        self.set_fine(scene.part is not None or own["fine"])
        self.inspector.pick(0, None)
        super().show_scene(scene)
        if scene.link and own["go_to_link"]:
            self.go_to_link(*scene.link)

    def perturb_next(self, variable: int) -> None:
        """Make a variable the next step or, if it has had its turn, go back to that."""
        settings, outcome, position = self.runner.settings, self.outcome, self.playhead.position
        if self._destination:  # an earlier click is still being worked out
            done = list(settings.order[: self._destination[0]])
        else:
            done = outcome.run.timeline.variables[:position].tolist() if outcome else []
        turns = outcome.run.timeline.variables.tolist() if outcome else []
        if not self.runner.method.follows_order or self.view == "hunt":
            if variable in turns:
                self.playhead.go(turns.index(variable) + 1, animate=True)
            return
        if variable not in done:
            if self._destination or turns[len(done) : len(done) + 1] != [variable]:
                later = [v for v in settings.order if v != variable and v not in done]
                label = f"Perturb {self.session.document.problem.name(variable)} next"
                self.session.configure(label, replace(settings, order=(*done, variable, *later)))
            done.append(variable)
        self.session.select()
        self.go_when_ready(done.index(variable) + 1, 0 if self.playhead.parts else None)

    def go_to_link(self, i: int, j: int) -> None:
        """Go to the step that found a link or, for a wrong one, to the node at fault."""
        link, outcome = (i, j), self.outcome
        self._sought = None if self.runner.explanation and self.runner.is_current else link
        if not outcome or not self.runner.is_current:
            return
        if outcome.run.settings.found:  # it is explained as it stands, and has no step at fault
            return
        finding = self._finding(link)
        if finding and finding.step is not None:
            self.playhead.go(finding.step + 1 if finding.kind != "missed" else END)
            self.inspector.pick(finding.step, finding.node)
        elif outcome.run.steps and among(as_links([link]), outcome.run.links).any():
            self.playhead.go(outcome.run.found_in(as_links([link]))[0] + 1)

    def open_learned(self) -> None:
        """In a window of its own, so that the function and its run stay as they are."""
        self.session.window_wanted.emit(learned_document(self.session.document, self.outcome), "")

    def next_mistake(self) -> None:
        if not self.runner.is_current:
            return  # the run is still under way, and its banner says so
        score = self.outcome.score if self.outcome else None
        if not self.outcome or not score or score.exact:
            self.session.noticed.emit("This run has no known mistakes.", False)
            return
        step = int(
            next(iter(score.mistakes[score.mistakes >= self.playhead.position]), score.mistakes[0])
        )
        spurious = score.spurious[np.equal(self.outcome.run.found_in(score.spurious), step)]
        link = link_tuples(np.concatenate([spurious, score.missed[score.missed_in == step]])[:1])[0]
        self.session.select(link=link)
        self.playhead.go(step + 1)
        if len(spurious):
            self.go_to_link(*link)

    def _click_link(self, i: int, j: int) -> None:
        if self.view == "hunt" and self.hunt.hunt:
            self.hunt.open_failure(i, j)
        else:
            if self._finding((i, j)) and self.runner.method.inspector:
                self.show_view("tree")
            self.go_to_link(i, j)

    def _show_failure(self) -> None:
        self.show_view("why")
        self.go_when_ready(END)
        if link := self.session.selection.link:
            self.go_to_link(*link)

    def _finding(self, link: Link | None) -> Finding | None:
        explanation = self.runner.explanation
        return explanation.by_link.get(link) if explanation and link else None

    def _take_explanation(self) -> None:
        assert self.runner.explanation
        if self.runner.problem.box:
            self._unconfirmed = as_links(list(self.runner.explanation.by_link))
        if self._sought and self._sought == self.session.selection.link:
            self.go_to_link(*self._sought)
        self.refresh()

    def _start_over(self) -> None:
        self.playhead.pause()
        self.playhead.set_count(0, 0)
        self._resume_at = self._destination = self._scene = None
        self.place_playhead()

    def _draw_frame(self) -> None:
        if self.playhead.part is not None or self.view in ("witness", "learning"):
            self.panels[self.view].redraw()

    def _follow_part(self) -> None:
        part, scene = self.playhead.part, self._scene
        if part is not None:
            chosen = scene.view if scene and self.playhead.is_at(scene.step, scene.part) else ""
            self.show_view(chosen or ("strings" if part < FIRST_NODE else "tree"))

    def _offer_views(self) -> None:
        method, outcome = self.runner.method, self.outcome
        run = outcome.run if outcome and outcome.run.method == method.name else None
        offered = offered_views(self.panels, method, run, self.view, self.session.is_hiding)
        before = self.view
        with QSignalBlocker(self.tabs):
            wanted = self.view if self.view in offered else offered[0]
            for index, name in enumerate(self.panels):
                if self.tabs.isTabVisible(index) != (name in offered):
                    self.tabs.setTabVisible(index, name in offered)
            self.show_view(wanted)
        if wanted != before:
            self._share_width()

    def _follow_choice(self) -> None:
        if self.runner.method.learns:  # whoever chooses it wants the formula
            self.show_view("learning")

    def _follow_failure(self) -> None:
        slot = self.runner.slot
        if isinstance(slot.error, CodeError):
            self._before_failure = self._before_failure or self.view
            self.edit_notice.hide()
            self.show_view("output")
            self.refresh()
        elif self._before_failure and not slot.is_busy:
            self.show_view(self._before_failure if self.view == "output" else self.view)
            self._before_failure = ""

    def _line(self) -> int:
        method, part = self.runner.method, self.playhead.part
        if self.playhead.is_past_end and method.learns:
            return len(method.pseudocode) - 1
        if part is None or not method.lines_of_parts:
            return method.line_of_step if self.playhead.position else 0
        return method.lines_of_parts[min(part, FIRST_NODE)]

    def _listing(self) -> Figure:
        return pseudocode_figure(self.runner.method.pseudocode, self._line())
