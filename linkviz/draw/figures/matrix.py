"""The structure matrix. The cells of two variables are filled when they are linked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linkviz.analysis.hunt_record import Hunt
from linkviz.analysis.outcome import Outcome
from linkviz.draw.primitives.cells import RowOrder
from linkviz.methods.run import State
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import NO_LINKS, Floats, Links, among

WRONG = "spurious", "missed"
ONE_SIDED = "not seen by its row"
_KEYS = {"true": "to find", "known": "found"}
_BLACK_BOX_KEYS = {"true": "expected link", "spurious": "unexpected"}


@dataclass(frozen=True, eq=False)
class Matrix:
    problem: Problem
    cells: Sequence[tuple[str, Links]] = ()  # by kind, as (row, column); the later lie on top
    active: int | None = None
    rates: tuple[Links, Floats] | None = None  # in place of cells: how often each goes wrong
    one_sided: Links = field(default_factory=lambda: NO_LINKS)  # found by their column alone
    most_errors: int = 0  # of any variable at the end of the run, which scales the bars
    order: RowOrder | None = None  # None is by index
    hidden: frozenset[str] = frozenset()  # the legend's entries that are switched off

    def key(self, kind: str) -> str:
        return (_KEYS | _BLACK_BOX_KEYS if self.problem.box else _KEYS).get(kind, kind)

    def as_result(self) -> "Matrix":
        """With no trace of the last step."""
        cells = [(k, c) for k, c in self.cells if k != "new" and (k != "true" or len(c))]
        return replace(self, cells=cells, active=None)

    def is_off(self, key: str) -> bool:
        return bool(switched_by(key) & self.hidden)

    @property
    def shown(self) -> list[tuple[str, Links]]:
        return [(kind, cells) for kind, cells in self.cells if not self.is_off(self.key(kind))]


def switched_by(key: str) -> frozenset[str]:
    """The canvas calls a link known during a run, and found after it."""
    return frozenset({"known", "found"} if key == "found" else {key})


def run_matrix(problem: Problem, outcome: Outcome, position: int) -> Matrix:
    state, score = outcome.run.state(position), outcome.score
    links, new = state.links, state.new
    kinds, most_errors = {"known": links, "new": new}, 0
    if score:
        is_wrong = score.are_spurious(links)
        right, missed = links[~is_wrong], score.missed_by(position)
        settled = np.sort(np.concatenate([right, missed]), axis=1)
        kinds = {
            "true": score.true_links[~among(score.true_links, settled)],
            "spurious": links[is_wrong],
            "missed": missed,
            "known": right,
            "new": new[~score.are_spurious(new)],
        }
        if not len(score.spurious) and not is_wrong.any():
            del kinds["spurious"]
        if not len(score.missed):
            del kinds["missed"]
        wrong_ends = np.concatenate([score.spurious, score.missed]).ravel()
        most_errors = int(np.bincount(wrong_ends).max(initial=0))
    cells = [(kind, _both_ways(pairs)) for kind, pairs in kinds.items()]
    one_sided = _one_sided(state) if outcome.method.follows_order else NO_LINKS
    return Matrix(problem, cells, state.variable, one_sided=one_sided, most_errors=most_errors)


def hunt_matrix(problem: Problem, hunt: Hunt) -> Matrix:
    return Matrix(problem, rates=(_both_ways(hunt.links), np.tile(hunt.rates, 2)))


def _one_sided(state: State) -> Links:
    """Where the row's variable has had its turn, and did not find the link."""
    run, mirrored = state.run, state.sightings[:, ::-1]
    if len(run.timeline.sightings) <= len(run.links):
        return NO_LINKS  # the method looks at each pair once
    return mirrored[state.done[mirrored[:, 0]] & ~among(mirrored, state.sightings)]


def _both_ways(links: Links) -> Links:
    return np.concatenate([links, links[:, ::-1]])
