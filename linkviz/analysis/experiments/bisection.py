"""The smallest population at which a method is nearly always exact."""

from pathlib import Path
from statistics import fmean

from linkviz.analysis.exactness import Judge
from linkviz.analysis.experiments.plan import Protocol, Row, Subject, Verdict
from linkviz.methods.registry import method_of
from linkviz.methods.settings import Settings
from linkviz.runtime import limits


def bisect(subject: Subject, settings: Settings, trial: int, seed: int, protocol: Protocol) -> Row:
    """One trial."""
    problem, method = subject.problem, method_of(settings)
    rng = subject.stream(Path(method.name).name, trial, seed)
    judge = Judge(problem, settings)
    cap = min(protocol.cap or method.cap, limits.POPULATION_BITS // problem.variables)
    trail: list[Verdict] = []
    evaluations: dict[int, int] = {}

    def passes(population: int) -> bool:
        costs, failed = [], []
        for run_seed in rng.integers(1, 2**31, protocol.runs).tolist():
            cost = judge.cost_if_exact(population, run_seed)
            costs += [] if cost is None else [cost]
            failed += [run_seed] if cost is None else []
            if len(failed) > protocol.runs - protocol.successes or len(costs) == protocol.successes:
                break
        passed = len(costs) >= protocol.successes
        if passed:
            evaluations[population] = round(fmean(costs))
        runs = len(costs) + len(failed)
        trail.append(Verdict(population, passed, len(costs), runs, failed[0] if failed else None))
        return passed

    low, high = 0, 1
    while low < cap and not passes(high):
        low, high = high, min(2 * high, cap)
    while high - low >= protocol.interval:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    return Row(
        problem=subject.name,
        variables=problem.variables,
        method=method.name,
        trial=trial,
        population=high if high in evaluations else None,
        evaluations=evaluations.get(high),
        series=subject.series,
        x=subject.place,
        trail=tuple(trail),
    )
