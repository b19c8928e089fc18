"""Reassigning variables after the cut, by which cluster's joint state best predicts each bit.

In blocks such as the middle trap any two bits correlate only faintly, yet all but one of them
together decide the last.
"""

import numpy as np

from linkviz.methods.lllc.statistics import ALIKE, Singles, critical
from linkviz.problem.graphs import members_by_label
from linkviz.runtime.arrays import Flags, Floats, Ints

_PASSES = 12
_MOST_LOOSE, _PARTNERS_TRIED = 300, 4  # the search for quartets grows as the cube
_OPTIMA_A_STATE = 8


def reassign_variables(bits: Singles, labels: Ints) -> Ints:
    """Better cluster labels. Bits that have an exact twin stay where they are."""
    twinned = _has_twin(bits, labels)
    free = np.flatnonzero(~twinned & bits.any(axis=1))
    labels = _regrouped(bits, labels, free)
    loose = free[(np.bincount(labels)[labels[free]] < 4) & ~np.isin(labels[free], labels[twinned])]
    if 4 <= len(loose) <= _MOST_LOOSE:
        labels = _regrouped(bits, _with_quartets(bits, labels, loose), free)
    return labels


def _with_quartets(bits: Singles, labels: Ints, loose: Ints) -> Ints:
    """Start clusters from four bits whose product is far from chance, though no two correlate."""
    labels, optima = labels.copy(), bits.shape[1]
    signs = np.sign(bits[loose])
    signs -= signs.mean(axis=1, keepdims=True)
    closeness = np.abs(bits[loose] @ bits[loose].T) - np.eye(len(loose))
    needed, is_open = critical(len(loose) ** 3 / 100), np.ones(len(loose), bool)
    for partners in np.argsort(-closeness, axis=1).T[:_PARTNERS_TRIED]:
        for pair in enumerate(partners.tolist()):
            if is_open[list(pair)].all():
                product = signs[pair[0]] * signs[pair[1]]
                moments = np.abs(signs * (product - product.mean()) @ signs.T) * np.outer(
                    is_open, is_open
                )
                moments[pair, :] = moments[:, pair] = 0
                np.fill_diagonal(moments, 0)
                if moments.max() > needed * optima**0.5:
                    quartet = [*pair, *divmod(int(moments.argmax()), len(loose))]
                    labels[loose[quartet]], is_open[quartet] = labels.max() + 1, False
    return labels


def _regrouped(bits: Singles, labels: Ints, free: Ints) -> Ints:
    """Let every cluster, the largest first, take the bits that it predicts better than theirs."""
    labels = labels.copy()
    free_bits = bits[free]
    needed = critical(len(free) * len(labels) / 100)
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
                offer = _evidence(free_bits, bits[labels == label])
                offer[(labels[free] == label) | (offer < np.maximum(score[free] + 1, needed))] = 0
                if not offer.any():
                    break
                taken = free[offer.argmax()]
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
        _explained(bits[v : v + 1], bits[[u for u in group if u != v]])[0][0] > 0.9
        for group in [group for group in groups if len(group) > 1][:50]
        for v in group[:20]
    ]
    return float(np.mean(decided)) if decided else 0.0


def _has_twin(bits: Singles, labels: Ints) -> Flags:
    twinned = np.zeros(len(bits), bool)
    for group in members_by_label(labels):
        twinned[group] = (np.abs(bits[group] @ bits[group].T) >= ALIKE).sum(axis=1) > 1
    return twinned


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
