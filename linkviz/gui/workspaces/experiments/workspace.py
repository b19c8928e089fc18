"""The Experiments workspace."""

import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from linkviz.analysis.experiments.plan import Plan, Row, trial_noun
from linkviz.document.experiment import Details, Experiment, FormState
from linkviz.document.model import Document, Scene
from linkviz.draw.view_state import ViewState
from linkviz.formats.files import write_text
from linkviz.formats.sources import open_source
from linkviz.formats.text import read_text
from linkviz.gui.dialogs.questions import ask_choice, ask_file_to_save
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import action_button, button, framed, label, progress_bar, row
from linkviz.gui.widgets.formula_bar import is_named_problem
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.base import Workspace
from linkviz.gui.workspaces.experiments import sentences
from linkviz.gui.workspaces.experiments.archive import (
    KeptExperiment,
    details_of,
    kept_results,
    subject_key,
)
from linkviz.gui.workspaces.experiments.plan_form import CURRENT, PlanForm
from linkviz.gui.workspaces.experiments.plots import (
    BisectionPanel,
    GrowthPanel,
    Results,
    SuccessPanel,
)
from linkviz.methods.settings import Settings
from linkviz.problem.formula import parse_formula
from linkviz.problem.masks import masked
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, shortened

_REDRAW = 200  # ms between redraws while rows arrive
_MOST_LISTED = 20  # earlier results


class ExperimentsWorkspace(Workspace):
    own_state: Mapping[str, object] = {"form": {}}

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self.results = Results()
        self.slot = session.slot("experiments", self)
        self._kept: KeptExperiment | None = None
        # The user's own results, form and plot, while a scene's are in view.
        self._aside: tuple[Results, FormState, ViewState] | None = None
        self._is_only_in_memory = self._is_paused = False
        self._since = monotonic(), 0  # when this stretch began, and the rows there were
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW)
        self._redraw.timeout.connect(self.refresh)
        self.form = PlanForm(session)
        self._first_form = self.form.state()
        self.growth = GrowthPanel(session, self.results, self.debug)
        self.success = SuccessPanel(session, self.results)
        self.start_button = button(
            "Start", self.toggle, f"Start, pause or resume ({key_name('Ctrl+Return')})", "primary"
        )
        self.start_button.setMinimumWidth(90)
        self.cancel_button = button("Cancel", self.cancel)
        self.progress = progress_bar()
        self.status = label(role="sentence", wrap=True)
        self.earlier = QMenu(self)
        self.reopen = button("Earlier results", self._list_earlier, "Every experiment is kept")
        self.save_button = action_button(actions["save-results"], "Save CSV…")
        running = self.start_button, self.cancel_button, self.progress
        self.own = button("My experiment", self.show_own, "Go back to your own results")
        files = self.own, self.reopen, self.save_button
        bar = row(*running, self.status, *files, margin=10, spacing=10, grow=self.status)
        panels = {
            "growth": self.growth,
            "success": self.success,
            "bisection": BisectionPanel(session, self.results),
        }
        self.arrange(self.form, None, panels, framed(bar, "bar"))
        self.slot.changed.connect(self.refresh)
        self.form.changed.connect(self._follow_form)
        session.changed.connect(self._update_status)

    def view_state(self) -> ViewState:
        form = self.form.state()
        is_implied = form == (self.results.details.form or self._first_form)
        return {**super().view_state(), "form": {} if is_implied else form}

    def set_view_state(self, state: ViewState) -> None:
        self.form.restore(self._first_form)
        self.form.restore(state["form"] or self.results.details.form)
        self._follow_form()
        super().set_view_state(state)

    def scene_state(self) -> dict[str, Any]:
        results = self.results
        experiment = Experiment(results.csv, results.details) if results.rows else None
        return super().scene_state() | {"experiment": experiment}

    def show_scene(self, scene: Scene) -> None:
        """An experiment of the user's own is set aside, and runs on."""
        if not self._aside:
            self._aside = replace(self.results), self.form.state(), self.growth.state()
        self.results.become(Results.of(scene.experiment) if scene.experiment else Results())
        self.refresh()
        super().show_scene(scene)

    def show_own(self) -> None:
        if self._aside:
            (results, form, plot), self._aside = self._aside, None
            self.results.become(results)
            self.form.restore(form)
            self.growth.set_state(plot)
            self.refresh()

    @property
    def _is_under_way(self) -> bool:
        """Of the experiment in view."""
        return (self.slot.is_busy or self._is_paused) and not self._aside

    def toggle(self) -> None:
        if self._aside and (self.slot.is_busy or self._is_paused):
            self.show_own()
            self.session.noticed.emit("Finish or cancel this experiment first.", False)
            return
        if self.slot.is_busy:
            self._is_paused = True
            self.slot.cancel(by_user=True)
        elif self._is_paused:
            self._run()
        else:
            with self.session.reporting_errors():
                self._start(self.form.plan())

    def cancel(self) -> None:
        self._is_paused = False
        self.slot.cancel(by_user=True)

    def open_results(self, path: Path) -> None:
        with self.session.reporting_errors():
            results = Results.of(Experiment(read_text(path), details_of(path)), path)
            if self.may_discard_results():
                self._show_opened(results)

    def _show_opened(self, results: Results) -> None:
        self._is_paused, self._aside, rows = False, None, results.rows
        self.slot.cancel()
        self.release_file()
        self.results.become(results)
        self.form.restore(self.results.details.form)
        if len({row.method for row in rows}) > 1:  # so that Start can carry them on as they began
            self.form.masks.setChecked(rows[0].is_masked)
        by_cost = self.results.is_hardness or len({row.method for row in rows}) > 1
        self._suit("evaluations" if by_cost else "population")
        self.refresh()

    def _suit(self, measure: str) -> None:
        self.growth.suit(measure)
        # The populations of different methods lie orders of magnitude apart.
        self.success.log_x.setChecked(measure == "evaluations")

    def save_results(self) -> bool:
        if not self.results.rows:
            raise InputError("There are no results to save yet.")
        if not (chosen := ask_file_to_save(self, "Save the results", "results", {"CSV": ".csv"})):
            return False
        write_text(chosen[0], self.results.csv)
        if not self._aside:
            self._is_only_in_memory = False
        self.session.noticed.emit(f"Saved {chosen[0]}", False)
        return True

    def may_discard_results(self) -> bool:
        """Asks only where they could not be kept in the data folder."""
        if not self._is_only_in_memory:
            return True
        self.show_own()
        question = "The experiment's results could not be kept automatically. Save them first?"
        answer = ask_choice(self, "Unsaved results", question, "Discard them", "Save…")
        with self.session.reporting_errors():
            return self.save_results() if answer == "Save…" else bool(answer)
        return False

    def release_file(self) -> None:
        if self._kept:
            self._kept.release()
        self._kept, self._is_only_in_memory = None, False

    def debug(self, row: Row) -> None:
        """Open, in a window of its own, the largest population at which this trial failed."""
        failures = [verdict for verdict in row.trail if not verdict.passed and verdict.failing_seed]
        with self.session.reporting_errors():
            if not failures:
                raise InputError("This trial has no failing run on record.")
            problem, below, now = self._problem_of(row), max(failures), self.session.document
            problem = masked(problem) if row.is_masked else problem
            swept = (
                self.results.plan.settings_of(row.method)
                if self.results.plan
                else Settings(row.method)
            )
            settings = replace(swept, population=below.population, seed=below.failing_seed)
            failing = now.content if now.problem == problem else Document(problem)
            failing = replace(failing.with_settings(settings), title="Failing run")
            self.session.window_wanted.emit(failing, row.method)

    def _follow_form(self) -> None:
        if not self.results.rows and self.results.is_hardness != self.form.is_hardness:
            self.results.is_hardness = self.form.is_hardness
            self.refresh()
        self._update_status()

    def refresh(self) -> None:
        self.tabs.setTabVisible(list(self.panels).index("bisection"), not self.results.is_hardness)
        super().refresh()
        is_under_way, rows = self._is_under_way, self.results.rows
        to_do = "Pause" if self.slot.is_busy else "Resume"
        self.start_button.setText(to_do if is_under_way else "Start")
        self.own.setVisible(bool(self._aside and (self._aside[0].rows or self._aside[0].plan)))
        self.cancel_button.setVisible(is_under_way)
        self.progress.setVisible(is_under_way)
        self.form.setEnabled(not is_under_way)
        self.reopen.setVisible(not is_under_way and bool(self._earlier_results()))
        self.save_button.setVisible(bool(rows))
        if self.results.plan:
            self.progress.setRange(0, self.results.plan.size)
            self.progress.setValue(len(rows))
        self._update_status()

    @property
    def _noun(self) -> str:
        return trial_noun(self.results.is_hardness)

    def _problem_of(self, row: Row) -> Problem:
        for subject in self.results.plan.subjects if self.results.plan else ():
            if subject.name == row.problem:
                return subject.problem
        if not _can_be_rebuilt(row.problem):
            raise InputError(f"These results do not hold the problem “{shortened(row.problem)}”.")
        problem = open_source(row.problem).document.problem
        if problem.variables != row.variables:
            raise InputError(f"{shortened(row.problem)} has changed since these results.")
        return problem

    def _earlier_results(self) -> list[Path]:
        return [path for path in kept_results() if path != self.results.path]

    def _list_earlier(self) -> None:
        self.earlier.clear()
        for path in self._earlier_results()[:_MOST_LISTED]:
            when = datetime.fromtimestamp(path.stat().st_mtime)
            text = f"{when:%Y-%m-%d %H:%M}   {details_of(path).title or path.name}"
            self.earlier.addAction(text.replace("&", "&&"), partial(self.open_results, path))
        self.earlier.popup(self.reopen.mapToGlobal(self.reopen.rect().topLeft()))

    def _update_status(self) -> None:
        if self.isVisible():
            self.status.setText(self._progress() if self._is_under_way else self._outcome())
            self.session.said.emit()

    @property
    def line(self) -> str:
        rows, is_hardness = self.results.rows, self.results.is_hardness
        if self._is_under_way:
            return self._progress()
        if not rows:
            return sentences.question(is_hardness)
        names = (row.subject for row in sorted(rows, key=lambda row: row.x))
        subject = sentences.subject_line((row.method for row in rows), names, is_hardness)
        return f"{subject}: {count(len(rows), self._noun)}. {sentences.failures(rows)}".strip()

    def _progress(self) -> str:
        done, size = len(self.results.rows), self.results.details.size
        text, (began, done_before) = f"{done:,} of {count(size, self._noun)}", self._since
        if not self._is_of_the_form():  # the current problem has been edited meanwhile
            text += f" of {self.results.details.title}"
        if self._is_paused:
            return f"{text}, paused."
        if done <= done_before:
            return f"{text}…"
        each = (monotonic() - began) / (done - done_before)
        return f"{text}, {sentences.time_left(each * (size - done))}."

    def _outcome(self) -> str:
        rows = sorted(self.results.rows, key=lambda row: (row.x, row.method, row.problem))
        size = self.results.details.size
        error = "" if self._aside else str(self.slot.error or "")
        if not rows:
            invitation = f"{self.line} Choose an experiment and press Start."
            return f"{error} No {self._noun} finished." if error else invitation
        amount = count(len(rows), self._noun)
        amount = f"{len(rows):,} of {count(size, self._noun)}" if len(rows) < size else amount
        subject = sentences.subject_line(
            (row.method for row in rows), (row.subject for row in rows), self.results.is_hardness
        )
        parts = [error]
        if self._is_of_the_form():
            parts += [f"{amount}.", "Start carries on." * (len(rows) < size)]
        elif not self.results.details.file:
            parts.append(f"From an earlier experiment ({subject}): {amount}.")
        else:
            parts.append(f"From {self.results.details.file} ({subject}): {amount}.")
        parts += [sentences.failures(rows), self._invitation_to_click()]
        return " ".join(filter(None, parts))

    def _is_of_the_form(self) -> bool:
        """Whether the results in view are those of the experiment that the form describes."""
        if self.form.state() != self.results.details.form:
            return False
        if self.form.source.key != CURRENT:
            return True
        return self.results.details.subject == subject_key(self.form.current_subject())

    def _invitation_to_click(self) -> str:
        rows = self.results.rows
        has_failure = [any(verdict.failing_seed for verdict in row.trail) for row in rows]
        has_problems = self.results.plan or all(map(_can_be_rebuilt, {row.problem for row in rows}))
        if self.view != "growth" or not any(has_failure) or not has_problems:
            return ""
        if not all(has_failure):
            return "Click a mark to debug a failing run, if it had one."
        if all(row.population for row in rows):
            return "Click a point to debug a run just below its threshold."
        return "Click a mark to debug a failing run."

    def _start(self, plan: Plan) -> None:
        if not self.may_discard_results():
            return
        self.release_file()
        self._aside = None
        self.results.is_hardness = bool(plan.terms)
        names = (subject.short_name for subject in plan.subjects)
        title = sentences.subject_line(plan.methods, names, self.results.is_hardness)
        self.results.details = Details(
            title, plan.size, self.form.state(), subject_key(plan.subjects[0])
        )
        self.results.plan, self._kept = (
            plan,
            KeptExperiment(plan, self.results.details, self.results.path),
        )
        self.results.rows, self.results.path = self._kept.rows, self._kept.path
        self.results.x_label = plan.x_label
        self._suit(self.form.measure)
        self._run()

    def _run(self) -> None:
        self._is_paused, self._since = False, (monotonic(), len(self.results.rows))
        done = {row.key for row in self.results.rows}
        self.slot.start(
            "", lambda _: None, tasks.sweep, self.results.plan, done, item=self._take_row
        )

    def _take_row(self, row: Row) -> None:
        assert self._kept
        try:
            self._kept.add(row)
            self._is_only_in_memory = False
        except InputError as error:
            if not self._is_only_in_memory:
                self.session.noticed.emit(f"These results are not being kept. {error}", True)
            self._is_only_in_memory = True
        if not self._redraw.isActive():
            self._redraw.start()


def _can_be_rebuilt(name: str) -> bool:
    """Whether a row's name leads back to its problem, as a black box's does not."""
    try:
        return os.path.isfile(name) or is_named_problem(name) or bool(parse_formula(name).blocks)  # noqa: PTH113
    except InputError:
        return False
