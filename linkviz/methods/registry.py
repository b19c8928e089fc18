"""The table of detectors, and the one way to run them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import listing

if TYPE_CHECKING:
    from linkviz.methods.sampling.fitness import Fitness


@dataclass(frozen=True)
class Method:
    title: str
    # A function (Fitness, Settings, Progress) -> Run, by name, so that listing compiles nothing.
    detector: str
    unit: str = "strings"  # what its population counts
    returns_groups: bool = False
    # Optional: (Fitness, Population) -> links in batches, for callers that stop at a wrong one.
    scanner: str = ""
    cap: int = 131_072  # the largest population that a search for one will try


METHODS = {
    "ili": Method(
        "ILI", "linkviz.methods.ili.modified:detect", scanner="linkviz.methods.ili.modified:scan"
    ),
    "ili-original": Method(
        "Original ILI", "linkviz.methods.ili.original:detect", returns_groups=True
    ),
    "probe": Method("Probing", "linkviz.methods.probe.detector:detect", unit="rounds", cap=4096),
    "linc": Method(
        "LINC",
        "linkviz.methods.linc.detector:detect",
        scanner="linkviz.methods.linc.detector:scan",
        cap=16_384,
    ),
    "lllc": Method("LLLC", "linkviz.methods.lllc.detector:detect", "climbs", True, cap=16_384),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method “{name}”. There are {listing(list(METHODS))}.")
    return METHODS[name]


def run_detector(problem: Problem, settings: Settings, progress: Progress = silent) -> Run:
    """Run a method. It gets to evaluate the problem, and never to see it."""
    method = method_named(settings.method)
    if not problem.variables:
        raise InputError("The problem has no variables.")
    from linkviz.methods.sampling.fitness import Fitness

    settings = settings.seeded()
    fitness = Fitness(problem, settings)
    try:
        return with_behaviour(resolve_name(method.detector)(fitness, settings, progress), fitness)
    except UnsettledError as error:
        raise UnsettledError(str(error), with_behaviour(error.run, fitness)) from None


def with_behaviour(run: Run, fitness: Fitness) -> Run:
    is_unknown = fitness.is_black_box and fitness.evaluations
    repeated = fitness.repeated if is_unknown else None
    return replace(run, behaviour=replace(fitness.behaviour, repeated=repeated))
