"""The one way to run a method."""

from dataclasses import replace
from pkgutil import resolve_name

from linkviz.methods.evidence.behaviour import RareNoise
from linkviz.methods.evidence.decision_tree import StepDetail
from linkviz.methods.findings import Remedy
from linkviz.methods.registry import FALLBACK, FOR_TRANSFORMS, method_of
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.methods.thresholds import weighed_by_witnesses, with_threshold
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent

_NEARLY_ALL, _SPARSE_SIGNS = 0.8, 0.5  # shares of all pairs, and of the run's links
_FEWEST_FOR_A_TEST = 8  # variables; fewer may well be one block
_STRINGS_FOR_A_TEST = 64  # enough to see most sign links of blocks of five or six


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
    # These load numba.
    from linkviz.methods.evaluation.fitness import Fitness
    from linkviz.methods.evaluation.voting import UndecidedError, VotedFitness

    threshold, settings = settings.threshold, replace(settings.seeded(), threshold=None)
    earlier = earlier and earlier.before_threshold
    fitness, detect = Fitness(problem, settings, is_trial), resolve_name(method.detector)

    def completed(run: Run, fitness: Fitness) -> Run:
        repeated = fitness.repeated if fitness.is_black_box and fitness.evaluations else None
        run = replace(run, behaviour=replace(fitness.behaviour, repeated=repeated))
        if isinstance(fitness, VotedFitness):
            run = fitness.at_true_cost(run)
        if (
            fitness.is_black_box
            and fitness.evaluations
            and not is_trial
            and method is not FOR_TRANSFORMS
        ):
            run = _with_transform_tested(problem, run, progress)
        return with_threshold(weighed_by_witnesses(run), threshold)

    def attempt(fitness: Fitness, earlier: Run | None = None) -> Run:
        try:
            may_reuse = method.reuser and earlier and earlier.method == settings.method
            reused = may_reuse and resolve_name(method.reuser)(fitness, earlier, settings, progress)
            return completed(reused or detect(fitness, settings, progress), fitness)
        except UnsettledError as error:
            raise _with_advice(problem, error, completed(error.run, fitness)) from None

    try:
        return attempt(fitness, earlier)
    except UnsettledError as refusal:
        if not (fitness.is_black_box and isinstance(noise := fitness.behaviour.noise, RareNoise)):
            raise
        try:
            return attempt(VotedFitness(problem, settings, fitness, noise))
        except UndecidedError:
            raise refusal from None


def _with_advice(problem: Problem, error: UnsettledError, run: Run) -> UnsettledError:
    message, hint = str(error), f" {run.notes[-1]}" if run.advice else ""
    if how := FALLBACK.overcomes.get(error.obstacle):
        other = f"{FALLBACK.title.lower()} (method “{FALLBACK.name}”)"
        message += f" This run has not tried {other}, which {how}."
        if problem.box and not run.advice:  # with a truth, Why? tries the remedies first
            settings = Settings(FALLBACK.name, seed=run.seed)
            run = replace(run, advice=Remedy(f"Switch to {FALLBACK.title.lower()}", settings))
    return UnsettledError(message + hint, run, error.obstacle, error.reason)


def _with_transform_tested(problem: Problem, run: Run, progress: Progress) -> Run:
    """An increasing transform links every pair, and leaves the signs of df as they were."""
    links, pairs = len(run.links), run.variables * (run.variables - 1) // 2
    is_telling = run.variables >= _FEWEST_FOR_A_TEST and not run.behaviour.noise
    if links < _NEARLY_ALL * pairs or not is_telling or run.settings.noise:
        return run
    if not run.witnesses:  # or the links may be the method's own mistakes
        from linkviz.methods.evaluation.audit import share_with_a_witness  # loads numba

        share, cost = share_with_a_witness(problem, run)
        run = replace(run, audit_evaluations=run.audit_evaluations + cost)
        if share < _NEARLY_ALL:
            return run
    other = Settings(FOR_TRANSFORMS.name, seed=run.seed)
    try:
        signs = run_detector(problem, replace(other, population=_STRINGS_FOR_A_TEST), progress)
    except UnsettledError:  # noise has shown only now
        return run
    found, name = len(signs.links), FOR_TRANSFORMS.title
    seen = (
        f"Nearly every pair is linked. On {_STRINGS_FOR_A_TEST} strings, {found:,} of the "
        f"{pairs:,} pairs changed the sign of df."
    )
    is_sparse = 0 < found <= _SPARSE_SIGNS * links
    note = (
        f"{seen} That fits an increasing transform, such as a square, of a function with few "
        f"links. {name} (method “{other.method}”) looks for those."
        if is_sparse
        else seen
    )
    return replace(
        run,
        notes=(*run.notes, note),
        advice=Remedy(f"Switch to {name}", other) if is_sparse else None,
        audit_evaluations=run.audit_evaluations + signs.evaluations,
    )


def step_detail(problem: Problem, run: Run, step: int) -> StepDetail:
    """The strings and the tree of one step, for a method with the tree view."""
    detail: StepDetail = resolve_name(method_of(run.settings).inspector)(problem, run, step)
    return detail
