"""A change of settings for each cause. A remedy is tried out before it is offered."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from linkviz import limits
from linkviz.analysis.exactness import Judge
from linkviz.analysis.findings import Remedy
from linkviz.detectors.methods import METHODS
from linkviz.detectors.record import Run
from linkviz.detectors.settings import Settings
from linkviz.problem.model import Problem
from linkviz.progress import Progress

_MOST_WORK = 2e12  # population × variables², for one trial of a remedy
_MOST_CLIMBING = 4e9  # the same for LLLC
_MOST_CLIMBS = 16  # times as many


def find_remedies(
    problem: Problem, run: Run, causes: Iterable[str], progress: Progress
) -> dict[str, Remedy]:
    asked = run.fixed_settings
    method = METHODS[run.method]
    probing = Remedy("Switch to probing", Settings("probe", seed=run.seed))

    def report(share: float, doing: str) -> None:
        progress(0.95, "Trying a remedy")

    @cache
    def works(settings: Settings) -> bool:
        population = settings.population or run.population
        return Judge(problem, settings, report).cost_if_exact(population, settings.seed) is not None

    def larger(settings: Settings, label: str = "") -> Iterator[Remedy]:
        unit = METHODS[settings.method].unit
        cap = min(
            method.cap, limits.POPULATION_BITS // run.variables, _MOST_WORK / run.variables**2
        )
        if run.method == "lllc":
            cap = min(
                cap, _MOST_CLIMBS * max(run.population, 100), _MOST_CLIMBING / run.variables**2
            )
        if label:
            yield Remedy(label, settings)
        size = run.population
        while (size := 2 * size) <= cap:
            text = f"{label}, with {size:,} {unit}" if label else f"Use {size:,} {unit}"
            yield Remedy(text, replace(settings, population=size))

    def candidates(cause: str) -> Iterator[Remedy]:
        if cause in ("noise", "tolerance"):
            for sigmas in (4, 2, 1) if asked.noise else ():
                tolerance = float(f"{sigmas * asked.noise:.2g}")
                yield from larger(
                    replace(asked, tolerance=tolerance), f"Set the tolerance to {tolerance:g}"
                )
            label = "Turn the noise off" if asked.noise else "Use the automatic tolerance"
            yield from larger(replace(asked, noise=0.0, tolerance=None), label)
        elif cause == "removed":
            yield from larger(replace(asked, method="ili"), "Switch to modified ILI")
        elif cause in ("merged", "split"):
            default = Settings("lllc", run.population, run.seed)
            yield from larger(default, "Use the default grouping")
        elif cause not in ("no-gain", "no-structure"):
            yield from larger(asked)

    return {
        cause: next((remedy for remedy in candidates(cause) if works(remedy.settings)), probing)
        for cause in causes
    }
