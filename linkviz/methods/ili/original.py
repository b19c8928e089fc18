"""Original ILI, for separate blocks: the variables of each tree are a group, and are removed."""

from dataclasses import replace

import numpy as np

from linkviz.methods.evaluation.auto import with_search_cost
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.population import Population
from linkviz.methods.ili import MODIFIED, modified
from linkviz.methods.ili.record import IliRun
from linkviz.methods.randomness import perturbation_order
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import Timeline
from linkviz.problem.graphs import clique_links
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import count


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    if sample := Population.asked_for(settings, fitness.variables):
        return _run(fitness, settings, progress, sample)
    # Where blocks overlap its groups are wrong at any size, so modified ILI decides the size.
    try:
        checked = modified.detect(fitness, replace(settings, method=MODIFIED.name), progress)
    except UnsettledError as error:
        assert isinstance(error.run, IliRun)
        shown = _run(fitness, settings, progress, error.run.sample)
        raise UnsettledError(str(error), with_search_cost(shown, fitness), error.obstacle) from None
    assert isinstance(checked, IliRun)
    run = with_search_cost(_run(fitness, settings, progress, checked.sample), fitness)
    if np.array_equal(run.links, checked.links):
        return replace(run, notes=checked.notes)
    note = (
        "These groups are not the structure: on the same strings modified ILI finds "
        f"{count(len(checked.links), 'link')}, all with witnesses, where the groups hold "
        f"{len(run.links):,}."
    )
    return replace(run, notes=(note,))


def _run(fitness: Fitness, settings: Settings, progress: Progress, sample: Population) -> Run:
    removed_in = np.full(fitness.variables, -1)
    groups: list[list[int]] = []
    kept = []
    for variable in perturbation_order(settings, fitness.variables).tolist():
        if removed_in[variable] < 0:
            root = np.array([variable])
            if settings.population or settings.strings:
                modified.look_for_rounding(fitness, sample, root, silent)
            trees = modified.grow(sample, root, fitness.differences(sample, root), removed_in < 0)
            group = [variable, *trees.sightings[:, 1].tolist()]
            removed_in[group] = len(groups)
            groups.append(group)
            if fitness.is_black_box:
                kept.append(trees.differences)
            progress(float((removed_in >= 0).mean()), "Original ILI")
    spent = sample.size * np.arange(2, len(groups) + 2)
    sightings, roots = clique_links(groups), np.array([group[0] for group in groups])
    return IliRun(
        settings=settings,
        variables=fitness.variables,
        population=sample.size,
        evaluations=int(spent[-1]),
        timeline=Timeline(
            roots, spent, sightings, removed_in[sightings[:, 0]], set_aside_in=removed_in
        ),
        reported_groups=[sorted(group) for group in groups],
        sample=sample,
        answers=modified.box_answers(fitness, sample, kept),
    )
