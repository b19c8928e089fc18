"""The Hunt panel: which links go wrong over many seeds, and the smallest case that still fails."""

from dataclasses import replace

from PySide6.QtCore import Signal

from linkviz.analysis.hunt_record import Hunt
from linkviz.document.model import Document
from linkviz.draw.figures.matrix import Matrix, hunt_matrix
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import button, column, label, row, spin
from linkviz.gui.widgets.tables import Table
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.detect.matrix_view import MatrixView
from linkviz.gui.workspaces.panel import Panel
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.words import count


class HuntPanel(Panel):
    changed = Signal()
    seed_opened = Signal()

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self.hunt: Hunt | None = None
        self._session, self._runner = session, runner
        self._asked: tuple[Problem, Settings] | None = None
        self._runs = 0  # that were asked for
        self._seeds: list[int] = []
        self._slot = session.slot("search", self)
        self.runs = spin(2, 10_000, 100)
        self.runs.setSuffix(" seeds")
        self.start_button = button(
            "Hunt", self.start, "Run many seeds at this population (H)", "primary"
        )
        self.shrink_button = button(
            "Shrink",
            self.shrink,
            "Find a small problem that fails for the same cause, in a new window (K)",
        )
        self.summary = label(wrap=True)
        self.matrix = MatrixView(
            session, self._matrix, "Hunt to see how often each link goes wrong."
        )
        self.matrix.link_clicked.connect(self.open_failure)
        self.table = Table({"Seed": 0, "Extra": 62, "Missed": 62}, self._cells)
        self.table.setMaximumWidth(205)
        self.table.picked.connect(self._open_row)
        top = column(
            row(self.runs, self.start_button, None, self.shrink_button), self.summary, margin=10
        )
        body = row(self.matrix, self.table, spacing=0, grow=self.matrix)
        self.setLayout(column(Activity(self._slot), top, body, spacing=0, grow=body))
        self.keep_off_stage(self.runs, self.start_button, self.shrink_button, self.table)
        self.kept = {"seeds": self.runs, "zoom": self.matrix, "scroll": self.table}
        session.changed.connect(self._check)

    @property
    def is_waiting(self) -> bool:
        return self._slot.is_busy

    def state(self) -> ViewState:
        hunt = None
        if self._asked and (self.hunt or self._slot.is_busy):
            settings = self._asked[1]
            given = {"seeds": self._runs, "seed": settings.seed, "population": settings.population}
            hunt = {name: value for name, value in given.items() if value is not None}
        return {**super().state(), "hunt": hunt, "row": self.table.row}

    def set_state(self, state: ViewState) -> None:
        if (hunt := state["hunt"]) is None:
            self._forget()
        elif self._can_hunt:
            now = self._fixed_settings()
            population = now.population and min(
                hunt.get("population") or now.population, limits.POPULATION
            )
            settings = replace(now, seed=hunt.get("seed", now.seed), population=population)
            runs = min(max(hunt.get("seeds", 0) or state["seeds"], 2), self.runs.maximum())
            if (self._asked, self._runs) != ((self._runner.problem, settings), runs):
                self._start(settings, runs)
        self.table.follow([state["row"] - 1] if state["row"] else [])
        super().set_state(state)

    def refresh(self) -> None:
        outcome, explanation = self._runner.outcome, self._runner.explanation
        has_truth = bool(outcome and outcome.score)
        self.start_button.setEnabled(has_truth)
        self.shrink_button.setEnabled(
            bool(explanation and explanation.findings) and not self._runner.problem.box
        )
        self.show_part(self.table, self._seeds)
        if self.hunt and self._asked:
            size = self._asked[1].population
            failed = f"{len(self._seeds):,} of {count(len(self.hunt.mistakes), 'seed')} fail"
            failed += f" at a population of {size:,}." if size else "."
            hint = " Click a seed or a link to open a failure."
            self.summary.setText(failed + hint * bool(self._seeds and not self.is_on_stage))
        else:
            self.summary.setText(
                "" if has_truth else "Hunting needs a run, and a true structure to hold it against."
            )
        self.summary.setVisible(bool(self.summary.text()))

    def figures(self) -> dict[str, Figure]:
        return self.matrix.figures("How often links go wrong")

    def _fixed_settings(self) -> Settings:
        assert self._runner.outcome
        return self._runner.outcome.run.fixed_settings

    @property
    def _can_hunt(self) -> bool:
        return bool(self._runner.is_current and self._runner.outcome and self._runner.outcome.score)

    def start(self) -> None:
        if self._can_hunt:
            self._start(self._fixed_settings(), self.runs.value())

    def _start(self, settings: Settings, runs: int) -> None:
        self._take(None)
        self._asked, self._runs = (self._runner.problem, settings), runs
        self._slot.start("Hunting", self._take, tasks.hunt, *self._asked, runs)

    def shrink(self) -> None:
        explanation, problem = self._runner.explanation, self._runner.problem
        if explanation and explanation.findings and not problem.box:
            cause = explanation.causes[0][0]
            self._slot.start(
                "Shrinking", self._open_small, tasks.shrink, problem, self._fixed_settings(), cause
            )

    def _open_small(self, document: Document) -> None:
        self._session.window_wanted.emit(document, document.run.method)

    def open_failure(self, i: int, j: int) -> None:
        if self.hunt and (seeds := self.hunt.wrong_in.get((i, j))):
            self._open(seeds[0])

    def _open_row(self, number: int) -> None:
        self._open(self._seeds[number])

    def _open(self, seed: int) -> None:
        assert self._asked
        self._session.configure(f"Open seed {seed}", replace(self._asked[1], seed=seed))
        self.seed_opened.emit()

    def _check(self) -> None:
        """A hunt holds for its own problem and settings, with any seed."""
        if self._asked:
            problem, settings = self._asked
            now = self._session.document
            same = replace(
                now.run,
                seed=settings.seed,
                population=now.run.population or settings.population,
                strings=(),
            )
            if (problem, settings) != (now.problem, same):
                self._forget()

    def _forget(self) -> None:
        self._slot.cancel()
        self._asked = None
        self._take(None)

    def _take(self, hunt: Hunt | None) -> None:
        self.hunt, self._seeds = hunt, hunt.failing if hunt else []
        self.table.set_rows(len(self._seeds))
        self.changed.emit()

    def _matrix(self) -> Matrix | None:
        return hunt_matrix(self._asked[0], self.hunt) if self.hunt and self._asked else None

    def _cells(self, number: int) -> list[str]:
        assert self.hunt
        seed = self._seeds[number]
        return [str(seed), *(f"{amount:,}" for amount in self.hunt.mistakes[seed])]
