"""A run's weights, and the user's threshold on them, which needs no new evaluations."""

from dataclasses import replace

import numpy as np

from linkviz.methods.evidence.weights import ListedWeights
from linkviz.methods.evidence.witness import witnessed_pairs
from linkviz.methods.run import Run
from linkviz.methods.timeline import TimelineBuilder
from linkviz.runtime.arrays import as_links, link_keys
from linkviz.runtime.errors import InputError


def weighed_by_witnesses(run: Run) -> Run:
    """Each link weighs the mean size of the changes that were seen."""
    if run.weights or not run.witnesses:
        return run
    changes = [abs(witness.after - witness.before) for witness in run.witnesses]
    _, link = np.unique(link_keys(as_links(witnessed_pairs(run.witnesses))), return_inverse=True)
    sizes = np.bincount(link, changes) / np.bincount(link)
    return replace(run, weights=ListedWeights(run.variables, "change of df", run.links, sizes))


def with_threshold(run: Run, threshold: float | None) -> Run:
    if threshold is None:
        return run
    changed = replace(run, settings=replace(run.settings, threshold=threshold), as_found=run)
    if not run.weights:
        if run.witnesses is not None:  # it found no link to weigh
            return changed
        raise InputError("A threshold needs weights, and this result has only links or groups.")
    timeline = run.timeline
    if run.generations or run.settings.found:
        steps = TimelineBuilder(has_variables=False)
        for weights in [generation.weights for generation in run.generations] or [run.weights]:
            steps.add(weights.links_from(threshold) if weights else run.links[:0])
        timeline = steps.timeline()
    elif run.steps:
        timeline = timeline.ending_on(run.weights.links_from(threshold))
    return replace(changed, timeline=timeline, threshold=threshold, reported_groups=None)


def least_weight(run: Run) -> float | None:
    """The threshold that gives the run's links, or None where groups decide them."""
    if run.threshold is None and run.weights and run.witnesses:
        return float(run.weights.values().min())
    return run.threshold
