"""The order of the rows in all of a run's matrices, and their sliding when it changes."""

from PySide6.QtCore import QObject, Signal

from linkviz.analysis.sorting import BY_LEAVES, DEFAULT_SORTING, row_order, sortings_for
from linkviz.draw.primitives.cells import RowOrder
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.state.transition import Transition
from linkviz.runtime.arrays import Floats

_SLIDING_TIME = 1100  # ms, in which the eye can follow a row


class Sorter(QObject):
    changed = Signal()  # the sorting, or those on offer
    moved = Signal()  # at every frame

    def __init__(self, session: Session, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._runner = session, runner
        self.order: RowOrder | None = None  # where the rows come to rest
        self._run: object = None
        self._start: Floats | None = None  # the places that they slide from
        self.sliding = Transition(session, self, self.moved.emit)
        session.sorting_changed.connect(self._slide)
        runner.finished.connect(self._take_run)

    @property
    def offered(self) -> dict[str, str]:
        return sortings_for(self._runner.outcome)

    @property
    def sorting(self) -> str:
        """The session's, or the one on offer that it comes to."""
        sorting = self._session.sorting
        if sorting in self.offered:
            return sorting
        if "index" not in self.offered:
            return DEFAULT_SORTING
        return DEFAULT_SORTING if sorting in (BY_LEAVES, *sortings_for(None)) else "index"

    @property
    def in_motion(self) -> RowOrder | None:
        order, progress = self.order, self.sliding.progress
        if not order or self._start is None or progress == 1:
            return order
        return RowOrder(order.variables, self._start + progress * (order.places - self._start))

    def choose(self, sorting: str) -> None:
        self._session.set_sorting(sorting)

    def choose_next(self) -> None:
        keys = list(self.offered)
        self.choose(keys[(keys.index(self.sorting) + 1) % len(keys)])

    def _take_run(self) -> None:
        """Another run has other cells, so there is nothing for the eye to follow."""
        run = self._runner.outcome and self._runner.outcome.run
        self.order, self._run = self.order if run is self._run else None, run
        self._slide()

    def _slide(self) -> None:
        before, outcome, problem = self.in_motion, self._runner.outcome, self._runner.problem
        sorting = self._session.sorting
        self.order = RowOrder(row_order(problem, outcome, sorting)) if outcome else None
        moves = before and self.order and (before.places != self.order.places).any()
        self._start = before.places if before else None
        self.changed.emit()
        self.sliding.play(_SLIDING_TIME if moves else 0)
