"""The Weights panel: a threshold to slide, over what the weights make of true and other pairs."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QTimer

from linkviz.analysis.weighing import Profile
from linkviz.draw.figures.graph_frame import GraphFrame, threshold_frame
from linkviz.draw.figures.weights import curve_figure, histogram_figure
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.view_state import ViewState
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import button, column, framed, label, row, set_quietly, slider
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.base import END
from linkviz.gui.workspaces.panel import Panel
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.methods.thresholds import least_weight
from linkviz.runtime.words import count

_SETTLING_TIME = 300  # ms after the last key, until the run takes the threshold


class WeightsPanel(Panel):
    """While the slider moves the canvas is drawn from the profile. Then the run follows."""

    def __init__(self, workspace: RunWorkspace) -> None:
        super().__init__()
        self._workspace, self._runner, session = workspace, workspace.runner, workspace.session
        self.profile: Profile | None = None
        self._profiled: object = None  # the problem and the settings that the profile is of
        self._stop: int | None = None  # of the slider, until the run has followed
        self._slot = session.slot("quick", self)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_TIME)
        self._settling.timeout.connect(self._commit)
        self.slider = slider(1, self._slide, "The least weight of a link")
        self.slider.setAccessibleName("Threshold")
        self.slider.sliderReleased.connect(self._commit)
        self.counts, self.measures = label(role="heading", wrap=True), label(wrap=True)
        self.reset = button("Automatic", self._reset, "Let the method decide again")
        self.histogram = FigureView(session, self._histogram)
        self.curve = FigureView(session, self._curve)
        self.measures.setToolTip(
            "Average precision is the area under the curve.\nFill is, for a variable with d "
            "partners, the share of its d heaviest pairs that are true."
        )
        top = column(row(self.counts, self.reset, grow=self.counts), self.slider, margin=9)
        self._below = framed(row(self.curve, self.measures, grow=self.curve), "paper")
        self.measures.setFixedWidth(170)
        layout = column(Activity(self._slot), top, self.histogram, self._below, spacing=0)
        layout.setStretch(2, 5)
        layout.setStretch(3, 4)
        self.setLayout(layout)
        self.keep_off_stage(self.reset, self.slider, self._below)
        self._runner.finished.connect(self._take_run)

    def frame(self, base: GraphFrame) -> GraphFrame | None:
        """What the canvas shows while the slider is ahead of the run."""
        if self._stop is None or not self.profile or not self._runner.outcome:
            return None
        return threshold_frame(base, self.profile, self._stop, self._runner.outcome.score)

    def set_state(self, state: ViewState) -> None:
        """The threshold is a setting of the run, and so the document keeps it."""
        self._settling.stop()
        self._stop = None

    def refresh(self) -> None:
        outcome, profile = self._runner.outcome, self.profile
        if not outcome or not outcome.run.weights:
            return
        if self._profiled != self._subject():
            self._profiled = self._subject()
            self._slot.start("Weighing", self._take_profile, tasks.weigh, outcome)
        threshold, score, (right, others) = self._threshold(), outcome.score, self._counts()
        lead = "Its own groups" if threshold is None else f"At {threshold:.4g}"
        wrong = f", {others:,} {score.spurious_word}" if score else ""
        links = (
            f"{right:,} of {count(score.true_count, 'link')}" if score else count(others, "link")
        )
        self.counts.setText(f"{lead}: {links}{wrong}")
        self.reset.setEnabled(self._runner.settings.threshold is not None)
        self.slider.setEnabled(bool(profile))
        has_truth = bool(profile and profile.fill is not None)
        self.show_part(self._below, has_truth)
        if profile and has_truth:
            self.measures.setText(
                f"Average precision {profile.average_precision:.3f}\n\nFill {profile.fill:.3f}"
            )
        if profile and self._stop is None:
            # Where groups decide, the knob rests where a threshold gives as many links.
            alike = int(abs(profile.true_counts + profile.false_counts - right - others).argmin())
            set_quietly(self.slider, alike if threshold is None else profile.stop_at(threshold))

    def figures(self) -> dict[str, Figure]:
        curve = {"Precision against recall": self._curve()} if self.curve.isVisible() else {}
        return {"Histogram of weights": self._histogram()} | curve if self.profile else {}

    def _subject(self) -> object:
        run = self._runner.outcome and self._runner.outcome.run
        return run and (self._runner.problem, run.before_threshold.settings)

    def _threshold(self) -> float | None:
        if self.profile and self._stop is not None:
            return float(self.profile.thresholds[self._stop])
        return least_weight(self._runner.outcome.run) if self._runner.outcome else None

    def _counts(self) -> tuple[int, int]:
        """The true links in view, and the others."""
        if self.profile and self._stop is not None:
            return int(self.profile.true_counts[self._stop]), int(
                self.profile.false_counts[self._stop]
            )
        assert self._runner.outcome
        found, score = len(self._runner.outcome.run.links), self._runner.outcome.score
        return (found - len(score.spurious), len(score.spurious)) if score else (0, found)

    def _histogram(self) -> Figure:
        outcome = self._runner.outcome
        if not self.profile or not outcome or not outcome.run.weights:
            return message("")
        word = self._runner.problem.truth_word
        return histogram_figure(self.profile, self._threshold(), outcome.run.weights.name, word)

    def _curve(self) -> Figure:
        if not self.profile or not len(self.profile.true_links):
            return message("")
        right, others = self._counts()
        precision = right / (right + others) if right + others else 1
        return curve_figure(self.profile, right / len(self.profile.true_links), precision)

    def _slide(self, stop: int) -> None:
        self._stop = stop
        self._settling.start()
        self.refresh()
        self.redraw()
        self._workspace.canvas.refresh()

    def _commit(self) -> None:
        if self._stop is not None and not self.slider.isSliderDown():
            self._settling.stop()
            self._set(self._threshold())

    def _reset(self) -> None:
        self._stop = None
        self._set(None)

    def _set(self, threshold: float | None) -> None:
        settings = replace(self._runner.settings, threshold=threshold)
        self._workspace.session.configure("Set the threshold", settings)
        self._workspace.go_when_ready(END)
        if self._runner.is_current:
            self._take_run()

    def _take_run(self) -> None:
        if self._profiled != self._subject():
            self._slot.cancel()
            self.profile = self._profiled = self._stop = None
        elif not self.slider.isSliderDown() and not self._settling.isActive():
            self._stop = None
        self._workspace.refresh()

    def _take_profile(self, profile: Profile) -> None:
        self.profile = profile
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(profile.thresholds) - 1)
        self._workspace.refresh()
