"""Looking inside the steps of an ILI run."""

from weakref import WeakKeyDictionary

from linkviz.methods.ili.modified import inspect_step
from linkviz.methods.ili.record import IliRun, StepDetail
from linkviz.methods.sampling.fitness import Fitness
from linkviz.problem.model import Problem

_fitness_of: WeakKeyDictionary[IliRun, Fitness] = WeakKeyDictionary()


def step_detail(problem: Problem, run: IliRun, step: int) -> StepDetail:
    """The steps of one run share a Fitness, so that its population is evaluated only once."""
    return inspect_step(_fitness_of.setdefault(run, Fitness(problem, run.settings)), run, step)
