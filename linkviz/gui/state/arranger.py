"""Keeps the self-arranging picture of a run, for as long as one is wanted."""

from PySide6.QtCore import QObject, Signal

from linkviz.document.layout.gathering import Gathering, arranges_itself, neutral_ring
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.methods.run import Run
from linkviz.runtime.arrays import Floats


class Arranger(QObject):
    jumped = Signal()  # the variables have other places, for a reason other than a step

    def __init__(self, session: Session, runner: Runner, workspace: str, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._runner = session, runner
        self.slot = session.slot(workspace, self)
        self.is_on = False
        self._run: Run | None = None
        self._gathering: Gathering | None = None
        for signal in runner.finished, session.changed, session.answer_changed:
            signal.connect(self._follow)
        self._follow()

    def positions(self, position: int, share: float) -> Floats:
        """The ring stands in until the worker is done."""
        if self._gathering:
            return self._gathering.at(position, share)
        return neutral_ring(self._session.document.problem.variables)

    def _follow(self) -> None:
        session, outcome, was_on = self._session, self._runner.outcome, self.is_on
        self.is_on = session.answer != "shown" or arranges_itself(session.document)
        run = outcome.run if outcome else None
        if run is not self._run:
            self.slot.cancel()
            self._run = self._gathering = None
            if outcome and self.is_on:
                self._run = run
                self.slot.start("", self._take, tasks.gather, outcome)
        if self.is_on != was_on:
            self.jumped.emit()

    def _take(self, gathering: Gathering) -> None:
        self._gathering = gathering
        self.jumped.emit()
