"""From a tree's tests in preorder to its shape, and the strings of each node."""

import numpy as np

from linkviz.methods.evidence.decision_tree import LEAF, Tree
from linkviz.runtime.arrays import Bits, Ints
from linkviz.runtime.compiled import compiled


def tree_from_preorder(tests: Ints, by_variable: Bits) -> Tree:
    rows = np.arange(by_variable.shape[1])
    parent, depth, start, size = _sort_into_nodes(tests, np.ascontiguousarray(by_variable), rows)
    return Tree(tests, parent, depth, start, size, rows)


@compiled
def _sort_into_nodes(tests: Ints, by_variable: Bits, rows: Ints) -> Ints:
    """Reorder `rows`. Returns the parent, depth, start and size of the nodes, as four rows."""
    nodes, ones = np.empty((4, len(tests)), np.int64), np.empty(len(rows), np.int64)
    waiting = [(-1, 0, 0, len(rows))]
    for node in range(len(tests)):
        parent, depth, start, size = waiting.pop()
        nodes[0, node], nodes[1, node], nodes[2, node], nodes[3, node] = parent, depth, start, size
        if tests[node] == LEAF:
            continue
        zeros = 0
        for at in range(size):
            row = rows[start + at]
            if by_variable[tests[node], row]:
                ones[at - zeros] = row
            else:
                rows[start + zeros] = row
                zeros += 1
        for at in range(size - zeros):
            rows[start + zeros + at] = ones[at]
        waiting.append((node, depth + 1, start + zeros, size - zeros))
        waiting.append((node, depth + 1, start, zeros))
    return nodes
