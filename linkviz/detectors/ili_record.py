"""The record of an ILI run, and the inside of one of its steps."""

from dataclasses import dataclass

import numpy as np

from linkviz.arrays import Flags, Floats, Ints
from linkviz.detectors.population import Population
from linkviz.detectors.record import Run
from linkviz.detectors.tree import Tree


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class IliRun(Run):
    """Trees are not kept: `ili.inspect_step` grows one again when it is wanted."""

    sample: Population
    # A black box is not asked twice, so its answers are kept: f, and df and tolerance by step.
    answers: tuple[Floats, Floats, Floats] | None = None

    def candidates(self, step: int) -> Flags:
        """The variables that the tree of a step may test."""
        return np.ones(self.variables, bool)


@dataclass(frozen=True, eq=False)
class StepDetail:
    """Everything that one perturbation saw, string by string."""

    step: int
    variable: int
    fitness: Floats
    differences: Floats
    tolerance: float
    classes: Ints  # numbered from 0 in rising order of df
    tree: Tree

    @property
    def class_values(self) -> Floats:
        """The mean df of each class, with rounding noise about zero removed."""
        means = np.bincount(self.classes, self.differences) / np.bincount(self.classes)
        return np.where(np.abs(means) < 1e-11 * np.abs(means).max(), 0.0, means)
