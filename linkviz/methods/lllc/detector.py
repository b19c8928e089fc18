"""LLLC from end to end."""

from dataclasses import replace

import numpy as np

from linkviz.methods import lllc
from linkviz.methods.evaluation.audit import audited
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.optima import Optima
from linkviz.methods.lllc.grouping import group_variables
from linkviz.methods.lllc.search import find_optima
from linkviz.methods.lllc.statistics import FEW_OPTIMA
from linkviz.methods.options import POPULATION, SEED, STRINGS, TOLERANCE
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.blackbox import NoFitnessError
from linkviz.runtime import limits
from linkviz.runtime.progress import Progress
from linkviz.runtime.user_code import ConsentError
from linkviz.runtime.words import count

_SEARCH_OPTIONS = POPULATION, SEED, STRINGS, TOLERANCE, lllc.EXIT_PROBABILITY


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    limits.require(fitness.variables, lllc.MOST_VARIABLES, "variables for LLLC")
    optima = find_optima(fitness, settings, progress)
    progress(0.9, "Grouping")
    return _audited(fitness, _grouped(optima, settings, fitness.evaluations), optima, progress)


def regroup(fitness: Fitness, earlier: Run, settings: Settings, progress: Progress) -> Run | None:
    """The analysis phase alone, which is all that a new distance or cut calls for."""
    optima = earlier.optima
    if not optima or any(o.of(settings) != o.of(earlier.settings) for o in _SEARCH_OPTIONS):
        return None
    return _audited(fitness, _grouped(optima, settings, earlier.evaluations), optima, progress)


def _audited(fitness: Fitness, run: Run, optima: Optima, progress: Progress) -> Run:
    try:
        return audited(run, fitness, optima.strings, progress) if fitness.is_black_box else run
    except (NoFitnessError, ConsentError):  # given optima need no function
        unchecked = "No fitness function could be run, so nothing has checked these groups."
        return replace(run, notes=(*run.notes, unchecked))


def _grouped(optima: Optima, settings: Settings, evaluations: int) -> Run:
    hierarchy, groups = group_variables(optima, settings)
    notes = []
    if constant := int(np.count_nonzero(np.ptp(optima.strings, axis=0) == 0)):
        notes.append(f"{count(constant, 'bit')} never varied, and so can correlate with nothing.")
    if not hierarchy.has_blocks:
        notes.append("These optima show no block structure.")
    elif len(optima) < FEW_OPTIMA and not optima.is_exhaustive:
        distinct = count(len(optima), "distinct optimum", "distinct optima")
        notes.append(f"With {distinct}, only bits that always move together count as related.")
    automatic = "" if lllc.is_cut_by_user(settings) else "auto: "
    climbs = "by chance" if lllc.EXIT_PROBABILITY.of(settings) else f"{lllc.CLIMBS}"
    return Run(
        settings=settings,
        variables=optima.strings.shape[1],
        population=int(optima.repeats.sum()),
        evaluations=evaluations,
        reported_groups=groups,
        optima=optima,
        hierarchy=hierarchy,
        notes=tuple(notes),
        chosen={
            lllc.GROUPS.name: f"{automatic}{sum(len(group) > 1 for group in groups):,}",
            lllc.CUT.name: f"{automatic}{hierarchy.cut:.2f}",
            POPULATION.name: climbs,
        },
    )
