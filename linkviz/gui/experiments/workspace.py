"""The Experiments workspace."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction

from linkviz.analysis.experiments.plan import Plan, Row
from linkviz.detectors.settings import Settings
from linkviz.errors import InputError
from linkviz.formats.document import Document
from linkviz.formats.files import write_text
from linkviz.formats.sources import open_source
from linkviz.formats.sweep_file import SweepFile, read_sweep
from linkviz.formats.text import read_text
from linkviz.gui import tasks
from linkviz.gui.controls import action_button, button, framed, label, progress_bar, row
from linkviz.gui.experiments.plan_form import PlanForm
from linkviz.gui.experiments.plots import BisectionPanel, GrowthPanel, Results, SuccessPanel
from linkviz.gui.preferences import data_folder
from linkviz.gui.session import Session
from linkviz.gui.workspace import Workspace
from linkviz.words import count

_REDRAW = 200  # ms between redraws while rows arrive
_INVITATION = "How large a population does a method need? Choose an experiment and press Start."


def last_results() -> Path:
    """Every experiment is also written here as it runs, so that closing the window loses none."""
    return data_folder() / "last-experiment.csv"


class ExperimentsWorkspace(Workspace):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self.results = Results()
        self.plan: Plan | None = None
        self.slot = session.slot("experiments", self)
        self._file: SweepFile | None = None
        self._is_paused = False
        self._since = monotonic(), 0  # when this stretch began, and the rows there were
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW)
        self._redraw.timeout.connect(self.refresh)
        self.form = PlanForm(session)
        self.growth = GrowthPanel(session, self.results, self.debug)
        self.start_button = button(
            "Start", self.toggle, "Start, pause or resume (Ctrl+Return)", "primary"
        )
        self.start_button.setMinimumWidth(90)
        self.cancel_button = button("Cancel", self.cancel)
        self.progress = progress_bar()
        self.status = label(role="sentence", wrap=True)
        self.reopen = button(
            "Last results", lambda: self.open_results(last_results()), "Reopen the last experiment"
        )
        self.save_button = action_button(actions["save-results"], "Save CSV…")
        bar = row(
            self.start_button,
            self.cancel_button,
            self.progress,
            self.status,
            self.reopen,
            self.save_button,
            margin=10,
            spacing=10,
            grow=self.status,
        )
        panels = {
            "growth": ("Growth", self.growth),
            "success": ("Success rate", SuccessPanel(session, self.results)),
            "bisection": ("One bisection", BisectionPanel(session, self.results)),
        }
        self.arrange(self.form, None, panels, framed(bar, "bar"))
        self.slot.changed.connect(self.refresh)

    def toggle(self) -> None:
        if self.slot.is_busy:
            self._is_paused = True
            self.slot.cancel(by_user=True)
        elif self._is_paused:
            self._run()
        else:
            self._start()

    def cancel(self) -> None:
        self._is_paused = False
        self.slot.cancel(by_user=True)

    def open_results(self, path: Path) -> None:
        try:
            rows, x_label = read_sweep(path)
        except InputError as error:
            self.session.noticed.emit(str(error), True)
            return
        self.cancel()
        self.plan = self._file = None
        self.results.rows, self.results.x_label, self.results.path = rows, x_label, path
        self.growth.suit("evaluations" if len({row.method for row in rows}) > 1 else "population")
        self.refresh()

    def debug(self, row: Row) -> None:
        """Open, in a window of its own, the largest population at which this trial failed."""
        failures = [verdict for verdict in row.trail if not verdict.passed and verdict.failing_seed]
        known = {
            subject.name: subject.problem for subject in (self.plan.subjects if self.plan else ())
        }
        try:
            problem = known.get(row.problem) or open_source(row.problem).document.problem
            if not failures:
                raise InputError("This trial has no failing run on record.")
        except InputError as error:
            self.session.noticed.emit(str(error), True)
            return
        below = max(failures)
        settings = Settings(row.method, below.population, below.failing_seed)
        now = self.session.document
        failing = now.content if now.problem == problem else Document(problem)
        self.session.window_wanted.emit(
            replace(failing.with_settings(settings), title="Failing run"), row.method
        )

    def refresh(self) -> None:
        super().refresh()
        is_busy, rows = self.slot.is_busy, self.results.rows
        self.start_button.setText("Pause" if is_busy else "Resume" if self._is_paused else "Start")
        self.cancel_button.setVisible(is_busy or self._is_paused)
        self.progress.setVisible(is_busy or self._is_paused)
        self.form.setEnabled(not is_busy and not self._is_paused)
        self.reopen.setVisible(not rows and not is_busy and last_results().exists())
        self.save_button.setVisible(bool(rows))
        if self.plan:
            self.progress.setRange(0, self.plan.size)
            self.progress.setValue(len(rows))
        self.status.setText(self._status())

    def _status(self) -> str:
        done = len(self.results.rows)
        if self.plan and (self.slot.is_busy or self._is_paused):
            text = f"{done:,} of {count(self.plan.size, 'bisection')}"
            if self._is_paused or done <= self._since[1]:
                return f"{text}, paused." if self._is_paused else f"{text}…"
            left = (
                (monotonic() - self._since[0]) / (done - self._since[1]) * (self.plan.size - done)
            )
            return (
                f"{text}, about "
                f"{f'{left / 60:.0f} min' if left > 90 else f'{left + 0.5:.0f} s'} left."
            )
        if self.slot.error and self.plan:
            return f"{self.slot.error} {count(done, 'bisection')} finished."
        return (
            f"{count(done, 'bisection')}. Click a point to debug a run just below its threshold."
            if done
            else _INVITATION
        )

    def _start(self) -> None:
        try:
            self.plan = self.form.plan()
        except InputError as error:
            self.session.noticed.emit(str(error), True)
            return
        self._file = SweepFile(last_results(), self.plan)
        self.results.rows, self.results.x_label, self.results.path = (
            [],
            self.plan.x_label,
            last_results(),
        )
        with suppress(InputError):
            self._file.write()
        self.growth.suit(self.form.measure)
        self._run()

    def _run(self) -> None:
        self._is_paused, self._since = False, (monotonic(), len(self.results.rows))
        done = {row.key for row in self.results.rows}
        self.slot.start("", lambda _: None, tasks.sweep, self.plan, done, item=self._take_row)

    def _take_row(self, row: Row) -> None:
        assert self._file
        self.results.rows.append(row)
        with suppress(InputError):  # the copy is a courtesy, and Save reports its own failures
            self._file.append(row)
        if not self._redraw.isActive():
            self._redraw.start()

    def save_results(self, path: Path) -> None:
        if self.plan:
            file = SweepFile(path, self.plan)
            file.rows = self.results.rows
            file.write()
        elif self.results.path:
            write_text(path, read_text(self.results.path))
