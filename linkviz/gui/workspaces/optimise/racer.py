"""Keeps a race in step with the document."""

from PySide6.QtCore import QObject, Signal

from linkviz.analysis.optimising.standings import Standings
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.methods.settings import Settings
from linkviz.optimisers.settings import FOUND, Race
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.code import IohProblem
from linkviz.problem.model import Problem

_Wanted = tuple[Problem, Race, Settings | None]


class Racer(QObject):
    """`standings` belong to `problem`, and go as soon as they are not the document's."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.standings: Standings | None = None
        self.problem = Problem()
        self.slot = session.slot("optimise", self)
        self._session = session
        self._asked: _Wanted | None = None
        self._is_active = False
        self._allowed: _Wanted | None = None  # the race that the user has asked for
        session.changed.connect(self._follow)

    def set_active(self, is_active: bool) -> None:
        """A race out of sight would only spend a black box's evaluations."""
        self._is_active = is_active
        if not is_active and self.slot.is_busy:
            self.slot.cancel()
            self._asked = self._allowed = None
        self._follow()

    @property
    def is_held(self) -> bool:
        """A user's function may be costly, so each race on one waits to be asked for."""
        box = self._session.document.problem.box
        is_users = box and box != NO_FITNESS and not isinstance(box.function, IohProblem)
        return bool(is_users) and self._wanted != self._allowed

    def start(self) -> None:
        if self.is_held:
            self.run_again()

    def run_again(self) -> None:
        self._asked, self._allowed = None, self._wanted
        self._follow()

    @property
    def _wanted(self) -> _Wanted:
        document = self._session.document
        uses_found = any(entrant.model == FOUND for entrant in document.race.entrants)
        return document.problem, document.race, document.run if uses_found else None

    def _follow(self) -> None:
        if not self._is_active or (wanted := self._wanted) == self._asked:
            return
        self._asked, self.problem = wanted, self._session.document.problem
        self._take(None)
        if self.problem.variables and not self.is_held:
            self.slot.start("Racing", self._take, tasks.race, *wanted, item=self._take)
        else:
            self._allowed = None
            self.slot.cancel()

    def _take(self, standings: Standings | None) -> None:
        self.standings = standings
        self.changed.emit()
