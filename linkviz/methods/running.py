"""The one way to run a method."""

from dataclasses import replace
from pkgutil import resolve_name

from linkviz.methods.evidence.decision_tree import StepDetail
from linkviz.methods.registry import FALLBACK, method_of
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent


def run_detector(
    problem: Problem,
    settings: Settings,
    progress: Progress = silent,
    earlier: Run | None = None,
    is_trial: bool = False,
) -> Run:
    """Run a method. It gets to evaluate the problem, and never to see it.

    `earlier` is a run on the same function, whose evaluations the method may be able to reuse.
    """
    method = method_of(settings)
    if not problem.variables:
        raise InputError("The problem has no variables.")
    from linkviz.methods.evaluation.fitness import Fitness  # loads numba

    settings = settings.seeded()
    fitness = Fitness(problem, settings, is_trial)

    def with_behaviour(run: Run) -> Run:
        repeated = fitness.repeated if fitness.is_black_box and fitness.evaluations else None
        return replace(run, behaviour=replace(fitness.behaviour, repeated=repeated))

    try:
        may_reuse = method.reuser and earlier and earlier.method == settings.method
        reused = may_reuse and resolve_name(method.reuser)(fitness, earlier, settings, progress)
        return with_behaviour(reused or resolve_name(method.detector)(fitness, settings, progress))
    except UnsettledError as error:
        message = str(error)
        if how := FALLBACK.overcomes.get(error.obstacle):
            other = f"{FALLBACK.title.lower()} (method “{FALLBACK.name}”)"
            message += f" This run has not tried {other}, which {how}."
        raise UnsettledError(message, with_behaviour(error.run), error.obstacle) from None


def step_detail(problem: Problem, run: Run, step: int) -> StepDetail:
    """The strings and the tree of one step, for a method with the tree view."""
    detail: StepDetail = resolve_name(method_of(run.settings).inspector)(problem, run, step)
    return detail
