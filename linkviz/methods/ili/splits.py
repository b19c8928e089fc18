"""The splits of one tree: which are wrong, and which were ties."""

from collections.abc import Collection

import numpy as np

from linkviz.methods.evidence.decision_tree import LEAF, TIE, StepDetail, Tree
from linkviz.methods.ili.id3_kernel import x_log_x
from linkviz.runtime.arrays import Bits, Flags, Ints

_CELLS_AT_ONCE = 1 << 22  # strings × variables, to bound the memory


class Splits:
    """A split is wrong if it tests no true partner of the root's variable."""

    def __init__(self, tree: Tree, partners: Collection[int]) -> None:
        nodes = np.arange(len(tree.tests))
        is_wrong = ~np.isin(tree.tests, [LEAF, tree.tests[0], *partners])
        self.first_wrong = np.where(
            is_wrong, nodes, -1
        )  # the first wrong split on the way to a node
        for depth in range(2, tree.depth.max() + 1):
            level = np.flatnonzero(tree.depth == depth)
            above = self.first_wrong[tree.parent[level]]
            self.first_wrong[level] = np.where(above < 0, self.first_wrong[level], above)
        preferred = np.argsort(self.first_wrong != nodes, kind="stable")
        tested, first = np.unique(tree.tests[preferred], return_index=True)
        # By variable: a node that tests it, and if possible a first wrong split.
        self.first_test = dict(zip(tested.tolist(), preferred[first].tolist(), strict=True))


def best_candidates(detail: StepDetail, strings: Bits, nodes: Ints) -> Flags:
    """By node and variable: whether it has the highest gain there. More than one is a tie."""
    batch = np.cumsum(detail.tree.size[nodes]) * strings.shape[1] // _CELLS_AT_ONCE
    batches = np.split(nodes, np.flatnonzero(np.diff(batch)) + 1)
    return np.concatenate([_best_candidates(detail, strings, part) for part in batches])


def _best_candidates(detail: StepDetail, strings: Bits, nodes: Ints) -> Flags:
    """All nodes at once, since a call of `gains` for each would take most of an explanation."""
    sizes = detail.tree.size[nodes]
    rows = np.concatenate([detail.tree.rows_of(node) for node in nodes.tolist()])
    keys = np.repeat(np.arange(len(nodes)), sizes) * len(strings) + detail.classes[rows]
    order = np.argsort(keys)
    classes, starts, members = np.unique(keys[order], return_index=True, return_counts=True)
    first_class = np.searchsorted(classes, np.arange(len(nodes)) * len(strings))
    ones = np.add.reduceat(strings[rows[order]], starts, dtype=np.int32)
    all_ones, table = np.add.reduceat(ones, first_class), x_log_x(1 << len(strings).bit_length())
    within = np.add.reduceat(table[ones] + table[members[:, None] - ones], first_class)
    impurity = table[all_ones] + table[sizes[:, None] - all_ones] - within
    impurity[(all_ones == 0) | (all_ones == sizes[:, None]) | ~detail.candidates] = np.inf
    are_best: Flags = impurity <= (impurity.min(axis=1) + TIE * sizes)[:, None]
    return are_best
