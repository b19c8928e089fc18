"""The linkage tree, against a slow and obvious one."""

import itertools
from collections import Counter
from math import log2

import numpy as np
import pytest

import linkviz
from tests.support.traps import hidden_traps


def entropy(*columns):
    shares = [n / len(columns[0]) for n in Counter(zip(*columns, strict=True)).values()]
    return -sum(share * log2(share) for share in shares)


def similarity(one, other):
    joint = entropy(one, other)
    return (entropy(one) + entropy(other) - joint) / joint if joint else 0.0


@pytest.mark.parametrize("seed", range(5))
def test_weights_and_merges_equal_those_of_plain_loops(seed):
    rng = np.random.default_rng(seed)
    causes = rng.integers(2, size=(70, 3))
    strings = causes[:, rng.integers(3, size=9)] ^ (rng.random((70, 9)) < rng.random(9) / 3)
    strings[:, 4] = 1
    result = linkviz.detect(None, "linkage-tree", strings=strings)
    wanted = np.array([[similarity(a, b) for b in strings.T] for a in strings.T])
    np.fill_diagonal(wanted, 0)
    assert result.weights == pytest.approx(wanted, abs=1e-9)
    clusters, tree = [[v] for v in range(9)], result.run.hierarchy
    for merge in range(7):  # the constant bit joins last, in a tie at 0
        pair = max(itertools.combinations(clusters, 2), key=lambda p: wanted[np.ix_(*p)].mean())
        clusters = [c for c in clusters if c not in pair] + [sorted(pair[0] + pair[1])]
        assert tree.members(9 + merge) == clusters[-1]
        assert 1 - tree.merges[merge, 2] == pytest.approx(wanted[np.ix_(*pair)].mean())


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_masked_traps_are_exact(seed):
    result = linkviz.detect(hidden_traps(seed), "linkage-tree", seed=seed)
    assert (result.missed, result.spurious, result.average_precision) == ([], [], 1)
    assert len(result.steps) == 99


def test_random_strings_give_no_links():
    strings = np.random.default_rng(1).integers(2, size=(200, 60))
    assert linkviz.detect(None, "linkage-tree", strings=strings).links == []


def test_blocks_that_are_no_node_are_counted_and_an_overlap_is_named(cli):
    ran = cli(
        "detect", "chain(trap5, blocks=4)", "--method", "linkage-tree", "--seed", "1", "--json"
    )
    result = linkviz.detect("chain(trap5, blocks=4)", "linkage-tree", seed=1)
    nodes = [sorted(node.tolist()) for node in result.run.hierarchy.family]
    held = np.mean([sorted(block.variables) in nodes for block in result.problem.blocks])
    assert ran.json["blocks_as_nodes"] == held < 1
    true, cluster = result.problem.graph, {v: set(g) for g in result.groups for v in g}
    for (i, j), _, cause, *_ in result.explain():
        has_rival = any(set(true[a]) & cluster[a] - set(true[b]) for a, b in ((i, j), (j, i)))
        assert cause == ("overlap" if has_rival else "split")
