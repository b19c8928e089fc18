"""The analysis phase: a dendrogram of the variables, its cut, and groups that may overlap."""

from typing import Any

import numpy as np
from scipy.cluster import hierarchy

from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.methods.evidence.optima import Hierarchy, Optima
from linkviz.methods.lllc import CUT, DISTANCE, GROUPS, LINKAGE, OVERLAPS, hgpa, is_cut_by_user
from linkviz.methods.lllc.cut import merges_within_blocks
from linkviz.methods.lllc.reassignment import decided_share, reassign_variables
from linkviz.methods.lllc.sharing import Signals
from linkviz.methods.lllc.statistics import FEW_OPTIMA, Singles, share_inside, standardised
from linkviz.methods.settings import Settings
from linkviz.problem.graphs import components, members_by_label
from linkviz.runtime.arrays import Floats, Ints

# Clusters count as blocks if they decide this share of their bits or, as rough optima from another
# optimiser do not, if they hold this share of all the correlation.
_DECIDED = 0.35
_INSIDE = 0.7


def group_variables(found: Optima, settings: Settings) -> tuple[Hierarchy, list[list[int]]]:
    """The dendrogram, and groups that are sorted and overlap where variables are shared."""
    optima, linkage = found.strings, LINKAGE.of(settings)
    wanted, height = GROUPS.of(settings), CUT.of(settings)
    variables = optima.shape[1]
    if variables == 1:
        return Hierarchy(np.zeros((0, 4)), np.zeros(1, int), 0.0, np.zeros(1, int), True), [[0]]
    method: Any = "complete" if linkage == "hgpa" else linkage
    distances = CoAssociation(optima).distances(DISTANCE.of(settings))
    merges = hierarchy.linkage(distances, method)
    bits, spread = standardised(optima), optima.std(axis=0)

    automatic = not is_cut_by_user(settings)
    if wanted is not None:
        kept = max(variables - wanted, 0)
    elif height is not None:
        kept = int(np.searchsorted(merges[:, 2], height, side="right"))
    else:
        kept = merges_within_blocks(bits, merges)
    clusters = _clusters(merges, kept)
    if linkage == "hgpa":
        clusters = hgpa.partition(optima, variables - kept)
    may_reassign = automatic and linkage != "hgpa" and len(optima) >= FEW_OPTIMA
    groups = members_by_label(reassign_variables(bits, clusters) if may_reassign else clusters)
    has_blocks = share_inside(bits, groups) >= _INSIDE or decided_share(bits, groups) >= _DECIDED
    if OVERLAPS.of(settings) and (has_blocks or not automatic):
        # With few optima an exact relation may be chance, unless those are all that there are.
        trusted = automatic and (len(optima) >= FEW_OPTIMA or found.is_exhaustive)
        groups = _with_shared(bits, spread, groups, keep_singles=not automatic, dissolve=trusted)
    if automatic and not has_blocks:
        kept, clusters = 0, np.arange(variables)
        groups = members_by_label(clusters)
    heights = np.concatenate([[0], merges[:, 2], [max(1, merges[-1, 2])]])
    cut = float(heights[kept : kept + 2].mean()) if height is None else height
    leaves = hierarchy.leaves_list(merges)
    return Hierarchy(merges, leaves, cut, clusters, has_blocks), sorted(groups)


def _clusters(merges: Floats, kept: int) -> Ints:
    variables = len(merges) + 1
    parents = np.repeat(variables + np.arange(kept), 2)
    joins = np.stack([merges[:kept, :2].ravel().astype(np.int64), parents], axis=1)
    return components(variables + kept, joins)[:variables]


def _with_shared(
    bits: Singles, spread: Floats, groups: list[list[int]], keep_singles: bool, dissolve: bool
) -> list[list[int]]:
    """With `dissolve`, a cluster that is only the overlap of others gives its members to those."""
    clusters = [group for group in groups if len(group) > 1]
    singles = {group[0] for group in groups if len(group) == 1}
    if not clusters:
        return groups
    signals = Signals(bits, spread, clusters)
    if dissolve and (derived := signals.derived()):
        singles.update(*(clusters[at] for at in derived))
        clusters = [cluster for at, cluster in enumerate(clusters) if at not in derived]
        signals = Signals(bits, spread, clusters)
    widened = [set(cluster) for cluster in clusters]
    for variable, explaining in enumerate(signals.memberships()):
        if explaining and not (keep_singles and variable in singles):
            singles.discard(variable)
            for cluster in explaining:
                widened[cluster].add(variable)
    return [sorted(group) for group in widened] + [[variable] for variable in singles]
