"""The record of an ILI run."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkviz.methods.evidence.population import Population
from linkviz.methods.run import Run
from linkviz.runtime.arrays import Flags, Floats


class Answers(NamedTuple):
    """What a black box said, kept so that it is not asked twice."""

    fitness: Floats
    differences: Floats  # by step and string
    tolerance: Floats  # by step


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class IliRun(Run):
    """Trees are not kept: `inspection` grows one again when it is wanted."""

    sample: Population
    answers: Answers | None = None

    def candidates(self, step: int) -> Flags:
        """The variables that the tree of a step may test."""
        removed_in = self.timeline.set_aside_in
        return np.ones(self.variables, bool) if removed_in is None else removed_in >= step
