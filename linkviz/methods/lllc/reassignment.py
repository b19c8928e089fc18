"""Reassigning variables after the cut, by which cluster's joint state best predicts each bit.

In blocks such as the middle trap any two bits correlate only faintly, yet all but one of them
together decide the last.
"""

import numpy as np

from linkviz.methods.lllc.statistics import ALIKE, Singles, critical
from linkviz.problem.graphs import members_by_label
from linkviz.runtime.arrays import Flags, Floats, Ints

_PASSES = 12  # at most, since moves could go round in a circle
_MOST_UNGROUPED, _PARTNERS_TRIED = 300, 4  # the search for quartets grows as the cube
_OPTIMA_A_STATE = 8  # with fewer, a cluster's patterns would predict any bit by chance
_TESTS_DISCOUNT = 100  # a move can be undone later, so it is tested as one among fewer
_DECIDED_VARIANCE = 0.9  # the share of a bit's variance that its group must explain
_GROUPS_SAMPLED, _BITS_SAMPLED = 50, 20  # enough to estimate a share


def reassign_variables(bits: Singles, labels: Ints) -> Ints:
    """Better cluster labels. A bit that copies or negates another stays where it is."""
    duplicated = _has_duplicate(bits, labels)
    free = np.flatnonzero(~duplicated & bits.any(axis=1))
    labels = _regrouped(bits, labels, free)
    in_small_cluster = np.bincount(labels)[labels[free]] < 4  # smaller than a quartet
    ungrouped = free[in_small_cluster & ~np.isin(labels[free], labels[duplicated])]
    if 4 <= len(ungrouped) <= _MOST_UNGROUPED:
        labels = _regrouped(bits, _with_quartets(bits, labels, ungrouped), free)
    return labels


def _with_quartets(bits: Singles, labels: Ints, ungrouped: Ints) -> Ints:
    """Start clusters from four bits whose product is far from chance, though no two correlate."""
    labels, optima = labels.copy(), bits.shape[1]
    signs = np.sign(bits[ungrouped])
    signs -= signs.mean(axis=1, keepdims=True)
    closeness = np.abs(bits[ungrouped] @ bits[ungrouped].T) - np.eye(len(ungrouped))
    needed, is_open = critical(len(ungrouped) ** 3 / _TESTS_DISCOUNT), np.ones(len(ungrouped), bool)
    for partners in np.argsort(-closeness, axis=1).T[:_PARTNERS_TRIED]:
        for pair in enumerate(partners.tolist()):
            if is_open[list(pair)].all():
                product = signs[pair[0]] * signs[pair[1]]
                moments = np.abs(signs * (product - product.mean()) @ signs.T)
                moments *= np.outer(is_open, is_open)
                moments[pair, :] = moments[:, pair] = 0
                np.fill_diagonal(moments, 0)
                if moments.max() > needed * optima**0.5:
                    quartet = [*pair, *divmod(int(moments.argmax()), len(ungrouped))]
                    labels[ungrouped[quartet]], is_open[quartet] = labels.max() + 1, False
    return labels


def _regrouped(bits: Singles, labels: Ints, free: Ints) -> Ints:
    """Let every cluster, the largest first, take the bits that it predicts better than theirs."""
    labels = labels.copy()
    free_bits = bits[free]
    needed = critical(len(free) * len(labels) / _TESTS_DISCOUNT)
    score = np.zeros(len(bits))

    def rescore(label: int) -> None:
        members = np.flatnonzero(labels == label)
        for v in np.intersect1d(members, free, assume_unique=True):
            score[v] = _evidence(bits[v : v + 1], bits[members[members != v]])[0]

    waiting = {int(labels[group[0]]) for group in members_by_label(labels) if len(group) > 1}
    for label in waiting.intersection(labels[free].tolist()):
        rescore(label)
    for _ in range(_PASSES if len(free) else 0):
        sizes, changed = np.bincount(labels, minlength=len(labels)), set()
        for label in sorted(waiting, key=lambda cluster: (-sizes[cluster], cluster)):
            while np.count_nonzero(labels == label) > 1:
                evidence = _evidence(free_bits, bits[labels == label])
                is_weak = evidence < np.maximum(score[free] + 1, needed)
                evidence[is_weak | (labels[free] == label)] = 0
                if not evidence.any():
                    break
                taken = free[evidence.argmax()]
                former, labels[taken] = int(labels[taken]), label
                changed |= {former, label}
                rescore(former)
                rescore(label)
        waiting = changed
    unexplained = free[score[free] < needed / 2]
    labels[unexplained] = labels.max() + 1 + np.arange(len(unexplained))
    return labels


def decided_share(bits: Singles, groups: list[list[int]]) -> float:
    """The share of the grouped bits that the rest of their group decides, or nearly."""
    decided = [
        _explained(bits[v : v + 1], bits[[u for u in group if u != v]])[0][0] > _DECIDED_VARIANCE
        for group in [group for group in groups if len(group) > 1][:_GROUPS_SAMPLED]
        for v in group[:_BITS_SAMPLED]
    ]
    return float(np.mean(decided)) if decided else 0.0


def _has_duplicate(bits: Singles, labels: Ints) -> Flags:
    duplicated = np.zeros(len(bits), bool)
    for group in members_by_label(labels):
        duplicated[group] = (np.abs(bits[group] @ bits[group].T) >= ALIKE).sum(axis=1) > 1
    return duplicated


def _explained(targets: Singles, members: Singles) -> tuple[Floats, int]:
    """The share of each target's variance that the members' state explains, and the states."""
    if not len(members):
        return np.zeros(len(targets)), 1
    ones = members > 0
    _, state = np.unique(np.sin(np.arange(1.0, len(ones) + 1)) @ ones, return_inverse=True)
    if state.max() * _OPTIMA_A_STATE > len(state):  # too many patterns: count the ones instead
        leading = members[np.abs(members @ members.sum(axis=0)).argmax()]
        agreeing = members @ (np.sign(members @ leading) @ members) >= 0
        _, state = np.unique((ones == agreeing[:, None]).sum(axis=0), return_inverse=True)
    sizes = np.bincount(state)
    sums = targets @ (state[:, None] == np.arange(len(sizes))).astype(np.float32)
    return np.square(sums) @ (1 / sizes), len(sizes)


def _evidence(targets: Singles, members: Singles) -> Floats:
    """How far beyond chance the members predict each target, in standard errors."""
    explained, states = _explained(targets, members)
    freedom = max(states - 1, 1)
    # Wilson and Hilferty's cube root makes a chi-square nearly normal.
    spread = 2 / (9 * freedom)
    evidence: Floats = (np.cbrt(explained * targets.shape[1] / freedom) - 1 + spread) / spread**0.5
    return evidence
