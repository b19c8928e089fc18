"""The record of an ILI run, and the inside of one of its steps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkviz.methods.evidence.decision_tree import Tree
from linkviz.methods.run import Run
from linkviz.methods.sampling.population import Population
from linkviz.runtime.arrays import Flags, Floats, Ints


class Answers(NamedTuple):
    """What a black box said, kept so that it is not asked twice."""

    fitness: Floats
    differences: Floats  # by step and string
    tolerance: Floats  # by step


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class IliRun(Run):
    """Trees are not kept: `ili.inspect_step` grows one again when it is wanted."""

    sample: Population
    answers: Answers | None = None

    def candidates(self, step: int) -> Flags:
        """The variables that the tree of a step may test."""
        return np.ones(self.variables, bool)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OriginalIliRun(IliRun):
    removed_in: Ints  # by variable: the step whose group took it out

    def candidates(self, step: int) -> Flags:
        return self.removed_in >= step

    @property
    def groups(self) -> list[list[int]]:
        return [np.flatnonzero(self.removed_in == s).tolist() for s in range(len(self.perturbed))]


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
