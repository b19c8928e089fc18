"""A change of settings for each cause. A remedy is tried out before it is offered."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from linkviz.analysis.exactness import Judge
from linkviz.analysis.findings import Remedy
from linkviz.methods.probe.detector import PATIENCE
from linkviz.methods.registry import METHODS
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.progress import Progress

_MOST_WORK = 2e12  # population × variables², for one trial of a remedy
_MOST_CLIMBING = 4e9  # the same for LLLC
_MOST_CLIMBS, _MOST_ROUNDS = 16, 8  # times as many
_MOST_VARIABLES_TO_PROBE = 3000  # past that a trial takes minutes


def find_remedies(
    problem: Problem, run: Run, causes: Iterable[str], progress: Progress
) -> dict[str, Remedy]:
    """For each cause, the first change that makes the run exact, if any does."""
    asked = run.fixed_settings

    def report(share: float, doing: str) -> None:
        progress(0.95, "Trying a remedy")

    @cache
    def works(settings: Settings) -> bool:
        judge = Judge(problem, settings, report)
        return judge.cost_if_exact(settings.population, settings.seed) is not None

    def larger(settings: Settings, label: str = "") -> Iterator[Remedy]:
        method = METHODS[settings.method]
        is_replacing = run.settings.strings and method.unit == "strings"
        unit = "random strings" if is_replacing else method.unit
        cap = min(
            method.cap, limits.POPULATION_BITS // run.variables, _MOST_WORK / run.variables**2
        )
        if run.method == "lllc":
            cap = min(
                cap, _MOST_CLIMBS * max(run.population, 100), _MOST_CLIMBING / run.variables**2
            )
        if run.method == "probe":
            cap = min(cap, _MOST_ROUNDS * max(run.population, PATIENCE))
        size = run.population
        if not run.settings.strings:  # given strings make way for as many random ones first
            if label:
                yield Remedy(label, settings)
            size *= 2
        while size <= cap:
            text = f"{label}, with {size:,} {unit}" if label else f"Use {size:,} {unit}"
            yield Remedy(text, replace(settings, population=size))
            size *= 2

    def probing() -> Iterator[Remedy]:
        settings = Settings("probe", seed=run.seed, noise=asked.noise)
        if run.variables <= _MOST_VARIABLES_TO_PROBE and settings != run.settings:
            is_probing = run.method == "probe"
            yield Remedy(
                "Use the default settings" if is_probing else "Switch to probing", settings
            )

    def candidates(cause: str) -> Iterator[Remedy]:
        if cause in ("noise", "tolerance"):
            for sigmas in (4, 2, 1) if asked.noise and run.method != "probe" else ():
                tolerance = float(f"{sigmas * asked.noise:.2g}")
                yield from larger(
                    replace(asked, tolerance=tolerance), f"Set the tolerance to {tolerance:g}"
                )
            if asked.noise:
                yield from probing()
            label = "Turn the noise off" if asked.noise else "Use the automatic tolerance"
            yield from larger(replace(asked, noise=0.0, tolerance=None), label)
        elif cause == "removed":
            yield from larger(replace(asked, method="ili"), "Switch to modified ILI")
        elif cause in ("merged", "split"):
            default = Settings("lllc", run.population, run.seed)
            yield from larger(default, "Use the default grouping")
        elif cause not in ("no-gain", "no-structure"):
            yield from larger(asked)
        yield from probing()

    working = {
        cause: filter(lambda own: works(own.settings), candidates(cause)) for cause in causes
    }
    return {cause: remedy for cause in working if (remedy := next(working[cause], None))}
