"""Original ILI, for separate blocks: the variables of each tree are a group, and are removed."""

from dataclasses import replace

import numpy as np

from linkviz.methods.ili import modified as ili
from linkviz.methods.ili.record import IliRun, OriginalIliRun
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.sampling.auto import with_search_cost
from linkviz.methods.sampling.fitness import Fitness
from linkviz.methods.sampling.population import Population
from linkviz.methods.sampling.randomness import perturbation_order
from linkviz.methods.settings import Settings
from linkviz.problem.graphs import clique_links
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import count


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    if sample := Population.asked_for(settings, fitness.variables):
        return _run(fitness, settings, progress, sample)
    # Where blocks overlap its groups are wrong at any size, so modified ILI decides the size.
    try:
        modified = ili.detect(fitness, replace(settings, method="ili"), progress)
    except UnsettledError as error:
        assert isinstance(error.run, IliRun)
        shown = _run(fitness, settings, progress, error.run.sample)
        raise UnsettledError(str(error), with_search_cost(shown, fitness)) from None
    assert isinstance(modified, IliRun)
    run = with_search_cost(_run(fitness, settings, progress, modified.sample), fitness)
    if np.array_equal(run.links, modified.links):
        return replace(run, notes=modified.notes)
    note = (
        "These groups are not the structure: on the same strings modified ILI finds "
        f"{count(len(modified.links), 'link')}, all with witnesses, where the groups hold "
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
                ili.look_for_rounding(fitness, sample, root, silent)
            trees = ili.grow(sample, root, fitness.differences(sample, root), removed_in < 0)
            group = [variable, *trees.sightings[:, 1].tolist()]
            removed_in[group] = len(groups)
            groups.append(group)
            if fitness.is_black_box:
                kept.append(trees.differences)
            progress(float((removed_in >= 0).mean()), "Original ILI")
    spent = sample.size * np.arange(2, len(groups) + 2)
    sightings = clique_links(groups)
    return OriginalIliRun(
        settings=settings,
        variables=fitness.variables,
        population=sample.size,
        evaluations=int(spent[-1]),
        perturbed=np.array([group[0] for group in groups]),
        spent=spent,
        sightings=sightings,
        sighted_in=removed_in[sightings[:, 0]],
        sample=sample,
        answers=ili.box_answers(fitness, sample, kept),
        removed_in=removed_in,
    )
