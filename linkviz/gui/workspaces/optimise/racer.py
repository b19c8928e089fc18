"""Keeps a race in step with the document."""

from PySide6.QtCore import QObject, Signal

from linkviz.analysis.optimising.standings import Standings
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.methods.settings import Settings
from linkviz.optimisers.settings import FOUND, Race
from linkviz.problem.model import Problem


class Racer(QObject):
    """`standings` belong to `problem`, and go as soon as they are not the document's."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.standings: Standings | None = None
        self.problem = Problem()
        self.slot = session.slot("optimise", self)
        self._session = session
        self._asked: tuple[Problem, Race, Settings | None] | None = None
        self._is_active = False
        session.changed.connect(self._follow)

    def set_active(self, is_active: bool) -> None:
        """A race out of sight would only spend a black box's evaluations."""
        self._is_active = is_active
        if not is_active and self.slot.is_busy:
            self.slot.cancel()
            self._asked = None
        self._follow()

    def run_again(self) -> None:
        self._asked = None
        self._follow()

    def _follow(self) -> None:
        document = self._session.document
        uses_found = any(entrant.model == FOUND for entrant in document.race.entrants)
        wanted = document.problem, document.race, document.run if uses_found else None
        if not self._is_active or wanted == self._asked:
            return
        self._asked, self.problem = wanted, document.problem
        self._take(None)
        if document.problem.variables:
            self.slot.start("Racing", self._take, tasks.race, *wanted, item=self._take)
        else:
            self.slot.cancel()

    def _take(self, standings: Standings | None) -> None:
        self.standings = standings
        self.changed.emit()
