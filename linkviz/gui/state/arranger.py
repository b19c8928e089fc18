"""Keeps the self-arranging picture of a run, for as long as one is wanted."""

from PySide6.QtCore import QObject, Signal

from linkviz.document.layout.gathering import Gathering, arranges_itself, waiting
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks


class Arranger(QObject):
    jumped = Signal()  # the variables have other places, for a reason other than a step

    def __init__(self, session: Session, runner: Runner, workspace: str, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._runner = session, runner
        self._slot = session.slot(workspace, self)
        self.gathering: Gathering | None = None  # None leaves the document's positions
        self._asked: object = None
        for signal in runner.finished, session.changed, session.answer_changed:
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        document, outcome = self._session.document, self._runner.outcome
        is_shuffled, variables = self._session.answer != "shown", document.problem.variables
        is_wanted = is_shuffled or arranges_itself(document)
        asked = (outcome and outcome.run, variables, is_shuffled) if is_wanted else None
        if asked != self._asked:
            self._asked = asked
            self._slot.cancel()
            self._take(waiting(variables, is_shuffled) if is_wanted else None)
            if is_wanted and outcome:
                self._slot.start("", self._take, tasks.gather, outcome, is_shuffled)

    def _take(self, gathering: Gathering | None) -> None:
        self.gathering = gathering
        self.jumped.emit()
