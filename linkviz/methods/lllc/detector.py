"""LLLC from end to end."""

from dataclasses import replace

import numpy as np

from linkviz.methods.lllc.grouping import group_variables
from linkviz.methods.lllc.record import OptimaRun, Search
from linkviz.methods.lllc.search import find_optima
from linkviz.methods.lllc.statistics import FEW_OPTIMA
from linkviz.methods.registry import with_behaviour
from linkviz.methods.run import Run
from linkviz.methods.sampling.audit import audited
from linkviz.methods.sampling.fitness import Fitness
from linkviz.methods.settings import Settings
from linkviz.problem.blackbox import NoFitnessError
from linkviz.problem.code import ConsentError
from linkviz.problem.graphs import clique_links
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import count


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> OptimaRun:
    limits.require(fitness.variables, limits.LLLC_VARIABLES, "variables for LLLC")
    if settings.noise:
        raise InputError("LLLC's climbers take no fitness noise.")
    search = find_optima(fitness, settings, progress)
    progress(0.9, "Grouping")
    return _analyse(fitness, search, settings, progress)


def regroup(problem: Problem, earlier: OptimaRun, settings: Settings, progress: Progress) -> Run:
    """The analysis phase alone, which is all that a new distance or cut calls for."""
    fitness = Fitness(problem, settings)
    return with_behaviour(_analyse(fitness, earlier.search, settings, progress), fitness)


def _analyse(fitness: Fitness, search: Search, settings: Settings, progress: Progress) -> OptimaRun:
    run = _grouped(search, settings)
    if not fitness.is_black_box:
        return run
    try:
        return audited(run, fitness, search.optima, progress)
    except (NoFitnessError, ConsentError):  # given optima need no function
        unchecked = "No fitness function could be run, so nothing has checked these groups."
        return replace(run, notes=(*run.notes, unchecked))


def _grouped(search: Search, settings: Settings) -> OptimaRun:
    optima, variables = search.optima.shape
    grouping = group_variables(search, settings)
    notes = []
    if constant := int(np.count_nonzero(np.ptp(search.optima, axis=0) == 0)):
        notes.append(f"{count(constant, 'bit')} never varied, and so can correlate with nothing.")
    if not grouping.has_blocks:
        notes.append("These optima show no block structure.")
    elif optima < FEW_OPTIMA and not search.is_exhaustive:
        distinct = count(optima, "distinct optimum", "distinct optima")
        notes.append(f"With {distinct}, only bits that always move together count as related.")
    sightings = clique_links(grouping.groups)
    return OptimaRun(
        settings=settings,
        variables=variables,
        population=int(search.repeats.sum()),
        evaluations=search.evaluations,
        perturbed=np.zeros(0, np.int64),
        spent=np.zeros(0, np.int64),
        sightings=sightings,
        sighted_in=np.zeros(len(sightings), np.int64),
        notes=tuple(notes),
        search=search,
        grouping=grouping,
    )
