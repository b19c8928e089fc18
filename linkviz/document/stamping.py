"""Where a stamp's block lands, and which variables it shares. No Qt."""

from dataclasses import dataclass, replace

import numpy as np

from linkviz.document.edits import with_problem
from linkviz.document.layout import as_array
from linkviz.document.layout.regular import SPACING, ring, turned
from linkviz.document.model import Document
from linkviz.problem.block import Block
from linkviz.problem.edits import resized
from linkviz.runtime.arrays import Floats
from linkviz.runtime.errors import InputError

_REACH = 0.55 * SPACING  # a corner this near to a variable takes it


@dataclass(frozen=True, eq=False)
class Imprint:
    corners: Floats  # clockwise
    shared: dict[int, int]  # the variables that are there already, by corner

    @property
    def fresh(self) -> Floats:
        """The places of the new variables."""
        return np.delete(self.corners, list(self.shared), axis=0)


def imprint(positions: Floats, centre: Floats, order: int, turn: float) -> Imprint:
    """A ring around `centre`, which moves and turns to meet the variables that it comes near."""
    corners = turned(ring(order), turn) + centre
    distances = np.linalg.norm(corners[:, None] - positions, axis=2)
    near = np.argwhere(distances < _REACH)
    shared: dict[int, int] = {}
    for corner, variable in near[np.argsort(distances[tuple(near.T)], kind="stable")].tolist():
        if corner not in shared and variable not in shared.values():
            shared[corner] = variable
    if shared:
        own, met = corners[list(shared)], positions[list(shared.values())]
        a, b = ((points - points.mean(axis=0)) @ [1, 1j] for points in (own, met))
        angle = float(np.angle(np.vdot(a, b))) if len(shared) > 1 else 0.0
        fitted = turned(corners - own.mean(axis=0), angle) + met.mean(axis=0)
        fitted[list(shared)] = met
        gaps = np.linalg.norm(Imprint(fitted, shared).fresh[:, None] - positions, axis=2)
        if (gaps > _REACH).all():  # or a new variable would hide an old one
            corners = fitted
        corners[list(shared)] = met
    return Imprint(corners, shared)


def stamped(document: Document, mark: Imprint, function: str) -> Document:
    problem = document.problem
    grown = resized(problem, problem.variables + len(mark.fresh))
    variables = (*sorted(mark.shared.values()), *range(problem.variables, grown.variables))
    if any(
        block.function == function and set(block.variables) == set(variables)
        for block in (() if len(mark.fresh) else problem.blocks_of(variables[0]))
    ):
        raise InputError("That block is there already.")
    grown = replace(grown, blocks=(*problem.blocks, Block(variables, function)))
    return with_problem(document, grown, np.vstack([as_array(document.positions), mark.fresh]))


def stamp_width(order: int) -> float:
    return float(np.ptp(ring(order), axis=0).max())
