"""The inside of the current step: its strings and tree, the node picked, and the part reached."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.strings import REGROUP
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.methods.evidence.decision_tree import LEAF, StepDetail

FIRST_NODE = REGROUP + 1  # the part at which the tree starts to grow
_NODES_ONE_BY_ONE = 7  # the rest grow in one part


class Inspector(QObject):
    """While the next step's detail is on its way, the last one stays, so nothing flickers."""

    changed = Signal()

    def __init__(
        self, session: Session, runner: Runner, playhead: Playhead, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.detail: StepDetail | None = None
        self.outcome: Outcome | None = None  # that the detail belongs to
        self.is_fine = False
        self._picked: tuple[int, int] | None = None  # a step and a node of its tree
        self._runner, self._playhead = runner, playhead
        self._slot = session.slot("quick", self)
        runner.finished.connect(self._forget)
        playhead.moved.connect(self._fetch)

    @property
    def is_current(self) -> bool:
        return (
            bool(self.detail)
            and self.outcome is self._runner.outcome
            and self._step == self._wanted
        )

    @property
    def has_begun(self) -> bool:
        return self._playhead.position > 0

    @property
    def _with_trees(self) -> Outcome | None:
        outcome = self._runner.outcome
        return outcome if outcome and outcome.method.inspector else None

    @property
    def _step(self) -> int:
        return self.detail.step if self.detail else -1

    @property
    def _wanted(self) -> int:
        return max(self._playhead.position - 1, 0)

    @property
    def _tests(self) -> list[int]:
        return np.flatnonzero(self.detail.tree.tests != LEAF).tolist() if self.detail else []

    @property
    def grown_to(self) -> int | None:
        """The last node that a growing tree has reached, or None for the whole tree."""
        part, tests = self._playhead.part, self._tests
        if part is None or not tests:
            return None
        if part < FIRST_NODE + _NODES_ONE_BY_ONE:
            return tests[min(part - FIRST_NODE, len(tests) - 1)] if part >= FIRST_NODE else -1
        rest = tests[_NODES_ONE_BY_ONE - 1 :] or tests[-1:]
        return rest[round(self._playhead.progress * (len(rest) - 1))]

    @property
    def node(self) -> int | None:
        """The node picked or, while the tree grows, the newest."""
        if (newest := self.grown_to) is not None:
            return newest if newest >= 0 else None
        return self._picked[1] if self._picked and self._picked[0] == self._step else None

    @property
    def is_growing_the_rest(self) -> bool:
        return (self._playhead.part or 0) >= FIRST_NODE + _NODES_ONE_BY_ONE

    def pick(self, step: int, node: int | None) -> None:
        self._picked = None if node is None else (step, node)
        self.changed.emit()

    @property
    def is_waiting(self) -> bool:
        return self._slot.is_busy

    def state(self) -> ViewState:
        is_picked = self.node is not None and self.grown_to is None
        return {"node": (self.node or 0) + 1 if is_picked else None}

    def set_state(self, state: ViewState) -> None:
        number, detail = state["node"], self.detail
        if number and detail and self.is_current and number <= len(detail.tree.tests):
            self.pick(detail.step, number - 1)

    def set_fine(self, is_fine: bool) -> None:
        self.is_fine = is_fine
        self._count_parts()
        if not is_fine:
            self._playhead.go(self._playhead.stop)

    def _count_parts(self) -> None:
        opens = self.is_fine and self._with_trees
        self._playhead.parts = (
            FIRST_NODE + min(max(len(self._tests), 1), _NODES_ONE_BY_ONE + 1) if opens else 0
        )

    def _forget(self) -> None:
        self._slot.cancel()
        self._picked = None
        outcome = self._with_trees
        if not (outcome and self.outcome and outcome.run.variables == self.outcome.run.variables):
            self.detail = self.outcome = None
        self._count_parts()
        self._fetch()

    def _fetch(self) -> None:
        # While one is on its way no other is asked for, so scrubbing never builds up a queue.
        if (outcome := self._with_trees) and not self.is_current and not self._slot.is_busy:
            step = min(self._wanted, outcome.run.steps - 1)
            self._slot.start(
                "",
                partial(self._take, outcome),
                tasks.step_detail,
                self._runner.whole_problem,
                outcome,
                step,
            )

    def _take(self, outcome: Outcome, detail: StepDetail) -> None:
        self.detail, self.outcome = detail, outcome
        self._count_parts()
        self._fetch()
        self.changed.emit()
