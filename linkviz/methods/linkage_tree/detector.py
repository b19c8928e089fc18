"""The linkage tree as a run, with one step for each merge."""

import numpy as np

from linkviz.methods.clustering import groups_below_cut, linkage_tree
from linkviz.methods.evaluation.audit import audited_if_possible
from linkviz.methods.evaluation.climbing import find_optima
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.information import Information
from linkviz.methods.evidence.optima import Hierarchy
from linkviz.methods.evidence.population import Population, strings_from_text
from linkviz.methods.options import CLIMBS
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import NO_VARIABLE, Timeline
from linkviz.runtime import limits
from linkviz.runtime.arrays import NO_LINKS
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import count


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    limits.require(fitness.variables, limits.DENSE_VARIABLES, "variables for a linkage tree")
    size = len(settings.strings) or settings.population or CLIMBS
    if settings.strings:
        strings = strings_from_text(settings.strings, fitness.variables)
    else:
        strings = find_optima(fitness, settings, size, progress).strings
    information = Information.of_population(Population.of(strings))
    tree = linkage_tree(information.population)
    notes = [] if tree.has_blocks else ["No merge is more similar than chance could make it."]
    if converged := int(information.converged.sum()):
        notes.append(f"{count(converged, 'bit')} never varied, and so can share no information.")
    run = Run(
        settings=settings,
        variables=fitness.variables,
        population=size,
        evaluations=fitness.evaluations,
        timeline=_timeline(tree, fitness.evaluations),
        reported_groups=groups_below_cut(tree),
        weights=information,
        hierarchy=tree,
        notes=tuple(notes),
    )
    return audited_if_possible(run, fitness, strings, progress)


def _timeline(tree: Hierarchy, evaluations: int) -> Timeline:
    """A merge below the cut links each variable of the one cluster to each of the other."""
    limits.require(
        int((np.bincount(tree.clusters) ** 2).sum() // 2), limits.PAIRS, "pairs in clusters"
    )
    added = []
    for nodes in tree.merges[tree.merges[:, 2] <= tree.cut, :2].astype(int).tolist():
        smaller, larger = sorted(map(tree.members, nodes), key=len)
        added.append(np.array([(one, other) for one in smaller for other in larger]))
    steps, sighted_in = len(tree.merges), np.arange(len(added)).repeat([len(new) for new in added])
    sightings = np.concatenate([NO_LINKS, *added])
    return Timeline(np.full(steps, NO_VARIABLE), np.full(steps, evaluations), sightings, sighted_in)
