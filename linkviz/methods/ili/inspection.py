"""Looking inside the steps of an ILI run."""

from weakref import WeakKeyDictionary

import numpy as np

from linkviz.methods.evaluation.fitness import Differences, Fitness
from linkviz.methods.evidence.decision_tree import StepDetail
from linkviz.methods.ili.modified import grow
from linkviz.methods.ili.record import IliRun
from linkviz.methods.ili.tree_kernel import tree_from_preorder
from linkviz.problem.model import Problem

# The steps of one run share a Fitness, so that its population is evaluated only once.
_fitness_of: WeakKeyDictionary[IliRun, Fitness] = WeakKeyDictionary()


def step_detail(problem: Problem, run: IliRun, step: int) -> StepDetail:
    """Grow the tree of one step again, this time keeping everything."""
    fitness = _fitness_of.setdefault(run, Fitness(problem, run.settings))
    root = run.timeline.variables[step : step + 1]
    if run.answers:
        values, by_step, tolerances = run.answers
        differences = Differences(by_step[step : step + 1], tolerances[step : step + 1])
    else:
        values = fitness.answer(run.sample)
        differences = fitness.differences(run.sample, root)
    trees = grow(run.sample, root, differences, run.candidates(step))
    return StepDetail(
        step=step,
        variable=int(root[0]),
        fitness=values + fitness.noise(run.sample),
        differences=differences.values[0],
        tolerance=float(differences.tolerance[0]),
        classes=trees.classes[0].astype(np.int64),
        candidates=run.candidates(step),
        tree=tree_from_preorder(trees.last_tree, run.sample.by_variable),
    )
