"""LLLC from end to end."""

import numpy as np

from linkviz.methods import lllc
from linkviz.methods.evaluation.audit import audited_if_possible
from linkviz.methods.evaluation.climbing import find_optima
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.optima import Optima
from linkviz.methods.evidence.weights import Correlations
from linkviz.methods.lllc.grouping import group_variables
from linkviz.methods.lllc.statistics import FEW_OPTIMA
from linkviz.methods.options import CLIMBS, POPULATION, SEED, STRINGS, TOLERANCE
from linkviz.methods.randomness import Stream, random_stream
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.runtime import limits
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import count

_MOST_CLIMBS_BY_CHANCE = 100_000  # so that a tiny exit probability still ends
_SEARCH_OPTIONS = POPULATION, SEED, STRINGS, TOLERANCE, lllc.EXIT_PROBABILITY


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    limits.require(fitness.variables, limits.DENSE_VARIABLES, "variables for LLLC")
    optima = find_optima(fitness, settings, _climbs(settings), progress)
    progress(0.9, "Grouping")
    return audited_if_possible(
        _grouped(optima, settings, fitness.evaluations), fitness, optima.strings, progress
    )


def regroup(fitness: Fitness, earlier: Run, settings: Settings, progress: Progress) -> Run | None:
    """The analysis phase alone, which is all that a new distance or cut calls for."""
    optima = earlier.optima
    if not optima or any(o.of(settings) != o.of(earlier.settings) for o in _SEARCH_OPTIONS):
        return None
    return audited_if_possible(
        _grouped(optima, settings, earlier.evaluations), fitness, optima.strings, progress
    )


def _climbs(settings: Settings) -> int:
    """A fixed number or, with an exit probability, as many as chance allows up to that number."""
    if not (exit_probability := lllc.EXIT_PROBABILITY.of(settings)):
        return settings.population or CLIMBS
    by_chance = random_stream(settings.seed, Stream.SEARCH).geometric(exit_probability)
    return min(int(by_chance), settings.population or _MOST_CLIMBS_BY_CHANCE)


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
    climbs = "by chance" if lllc.EXIT_PROBABILITY.of(settings) else f"{CLIMBS}"
    return Run(
        settings=settings,
        variables=optima.strings.shape[1],
        population=int(optima.repeats.sum()),
        evaluations=evaluations,
        reported_groups=groups,
        optima=optima,
        weights=Correlations(optima.strings.shape[1], "|φ|", optima),
        hierarchy=hierarchy,
        notes=tuple(notes),
        chosen={
            lllc.GROUPS.name: f"{automatic}{sum(len(group) > 1 for group in groups):,}",
            lllc.CUT.name: f"{automatic}{hierarchy.cut:.2f}",
            POPULATION.name: climbs,
        },
    )
