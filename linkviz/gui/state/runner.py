"""Keeps a run, and its explanation, in step with the document."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from linkviz.analysis.difference import Difference, difference
from linkviz.analysis.hiding import without_blocks, without_score
from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import score_run
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.methods.contract import Method
from linkviz.methods.findings import Explanation, Remedy
from linkviz.methods.registry import method_of
from linkviz.methods.settings import Settings
from linkviz.problem.edits import has_same_terms
from linkviz.problem.model import Problem


class Runner(QObject):
    """`outcome` belongs to `problem`. It is stale while those are not the document's.

    While the answer is hidden they have no score and no blocks, so no view can give it away.
    """

    finished = Signal()  # the outcome is another, or gone
    subject_changed = Signal()
    explained = Signal()

    def __init__(self, session: Session, workspace: str, parent: QObject) -> None:
        super().__init__(parent)
        self._is_for_optima = workspace == "optima"
        self.outcome: Outcome | None = None
        self.problem = self.whole_problem = Problem()  # the second is for workers only
        self._scored: Outcome | None = None
        self.explanation: Explanation | None = None
        self.subject: Outcome | None = None  # of that: the outcome, up to the generation in view
        self.edited: Difference | None = None  # what the last save of a detector changed
        self.slot = session.slot(workspace, self)
        self.explaining = session.slot(workspace, self)
        self._session = session
        self._asked: tuple[Problem, Settings] | None = None
        self._is_active = False
        session.changed.connect(self._follow)
        session.opened.connect(self._forget)
        session.answer_changed.connect(self._follow_answer)

    @property
    def settings(self) -> Settings:
        document = self._session.document
        return document.optima if self._is_for_optima else document.run

    @property
    def method(self) -> Method:
        return method_of(self.settings)

    @property
    def is_current(self) -> bool:
        problem = self._session.document.problem
        return self._ran_with == self.settings and self.whole_problem == problem

    @property
    def _ran_with(self) -> Settings | None:
        return self.outcome.run.settings if self.outcome else None

    def set_active(self, is_active: bool) -> None:
        """A workspace that is out of sight starts no runs."""
        self._is_active = is_active
        self._follow()

    def run_again(self) -> None:
        self._asked = None
        self._follow()

    def explain(self) -> None:
        """Start on what the explanation still lacks: first the diagnosis, then the remedies."""
        if not self.subject or self.subject.is_hidden or self.explaining.is_busy:
            return
        run = self.problem, self.subject
        if not self.explanation:
            self.explaining.start("Explaining", self._take_explanation, tasks.explain, *run)
        elif self.explanation.awaits_remedies:
            causes = [cause for cause, _ in self.explanation.causes]
            self.explaining.start(
                "Trying remedies", self._take_remedies, tasks.remedies, *run, causes
            )

    def follow_generation(self, position: int) -> None:
        """Explain the generation in view, as each has errors and causes of its own."""
        if not self.outcome or not self.subject or not self.outcome.run.generations:
            return
        if (position := max(position, 1)) != self.subject.run.steps:
            run = self.outcome.run.until_generation(position)
            self._set_subject(
                Outcome(run, score_run(self.problem, run), is_hidden=self.outcome.is_hidden)
            )
            self._explain_if_free()

    def _forget(self) -> None:
        if not self.is_current:
            self._take(None)

    def _follow_answer(self) -> None:
        if self.outcome and self.outcome.is_hidden != self._session.is_hiding:
            self._take(self._scored)

    def _follow(self) -> None:
        problem = self._session.document.problem
        if self.outcome and problem.variables != self.problem.variables:
            self._take(None)
            self.slot.cancel()
            self._asked = None
        if not self._is_active or self._asked == (problem, self.settings):
            return
        self._asked = problem, self.settings
        self.explaining.cancel()
        if not problem.variables:
            self.slot.cancel()
            return
        same_function = problem.box == self.whole_problem.box and (
            problem.box or has_same_terms(problem, self.whole_problem)
        )
        is_reusable = problem.box or (self.outcome and self.outcome.run.weights)
        earlier = self._scored if same_function and is_reusable else None
        doing = "Running" if self.outcome else "Preparing the run"
        self.slot.start(doing, self._arrive, tasks.run, problem, self.settings, earlier)

    def _arrive(self, outcome: Outcome) -> None:
        assert self._asked
        if outcome.run.variables == self._session.document.problem.variables:
            (problem, settings), before = self._asked, self._scored
            is_edit = (
                before
                and problem == self.whole_problem
                and not self._session.is_hiding
                and before.run.settings != settings
                and replace(before.run.settings, agreed=settings.agreed) == settings
            )
            self.whole_problem = problem
            self._take(
                outcome, difference(problem, before, outcome) if before and is_edit else None
            )
        else:
            self._asked = None

    def _take(self, outcome: Outcome | None, edited: Difference | None = None) -> None:
        self._scored, self.problem = outcome, self.whole_problem
        if outcome and self._session.is_hiding:
            outcome, self.problem = without_score(outcome), without_blocks(self.problem)
        self.outcome, self.edited = outcome, edited
        self._set_subject(outcome)
        self.finished.emit()
        self._explain_if_free()

    def _set_subject(self, subject: Outcome | None) -> None:
        self.explaining.cancel()
        is_exact = subject and subject.score and subject.score.exact and not self.problem.box
        self.subject, self.explanation = subject, Explanation([]) if is_exact else None
        self.subject_changed.emit()

    def _explain_if_free(self) -> None:
        # Confirming a black box's links spends evaluations, so that waits until it is asked for.
        if not self.problem.box:
            self.explain()

    def _take_explanation(self, explanation: Explanation) -> None:
        self.explanation = explanation
        self.explain()
        self.explained.emit()

    def _take_remedies(self, remedies: dict[str, Remedy]) -> None:
        assert self.explanation
        self._take_explanation(self.explanation.with_remedies(remedies))
