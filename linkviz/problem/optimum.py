"""The exact optimum by variable elimination, and the treewidth bound that limits it."""

from dataclasses import dataclass
from heapq import heapify, heappop, heappush

import numpy as np

from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Links

WIDEST = 22  # the treewidth up to which an elimination order is worked out in full
_MOST_CELLS = 1 << 26  # in all tables together: 512 MB of floats
_HOPELESS_DEGREE = 20 * WIDEST  # past it, even bounding the treewidth is slow


@dataclass(frozen=True)
class Elimination:
    order: list[int]
    width: int  # an upper bound on the treewidth
    cells: float  # in all the tables that eliminating would build


@dataclass(frozen=True, eq=False)
class Optimum:
    value: float
    string: Bits


def eliminate(variables: int, links: Links) -> Elimination:
    """Always take a variable with the fewest neighbours, and link those to each other."""
    neighbours = [0] * variables  # as bit sets
    for i, j in links.tolist():
        neighbours[i] |= 1 << j
        neighbours[j] |= 1 << i
    queue = [(adjacent.bit_count(), v) for v, adjacent in enumerate(neighbours)]
    heapify(queue)
    left = set(range(variables))
    order, width, cells = [], 0, 0.0
    while left:
        degree, variable = heappop(queue)
        if variable not in left or degree != neighbours[variable].bit_count():
            continue
        if degree > _HOPELESS_DEGREE or degree == len(left) - 1 > WIDEST:
            return Elimination([], max(width, len(left) - 1), np.inf)
        left.remove(variable)
        order.append(variable)
        width, cells = max(width, degree), cells + 2.0 ** (degree + 1)
        clique = rest = neighbours[variable]
        while rest:
            other = rest.bit_length() - 1
            rest ^= 1 << other
            neighbours[other] = (neighbours[other] | clique) & ~(1 << other | 1 << variable)
            heappush(queue, (neighbours[other].bit_count(), other))
    return Elimination(order, width, cells)


def find_optimum(problem: Problem) -> Optimum | None:
    """None where the treewidth puts it out of reach."""
    # A block that links nothing may be wide, so it enters as one small table a variable.
    lookup, truth = problem.lookup, problem.truth
    factors: list[tuple[tuple[int, ...], Floats]] = []
    shared = [truth.links]
    for index, block in enumerate(problem.blocks):
        if not block.is_table and not np.diff(block.outputs, 2).any():
            slope = block.weight * (block.outputs[1] - block.outputs[0])
            for v in block.variables:
                factors.append(((v,), np.array([0, -slope if v in block.negated else slope])))
        elif block.order > WIDEST:
            return None
        else:
            table = lookup.expand(np.array([index])).reshape((2,) * block.order)
            factors.append((block.variables, table))
            if len(truth.cancelled):
                members = np.array(block.variables)
                shared.append(members[np.stack(np.triu_indices(block.order, 1), axis=1)])
    plan = eliminate(problem.variables, np.concatenate(shared))
    if plan.width > WIDEST or plan.cells > _MOST_CELLS:
        return None
    string = _maximise(plan.order, factors)
    return Optimum(float(lookup.evaluate(string[None])[0]), string)


def _maximise(order: list[int], factors: list[tuple[tuple[int, ...], Floats]]) -> Bits:
    turn = {variable: place for place, variable in enumerate(order)}
    buckets: list[list[tuple[list[int], Floats]]] = [[] for _ in order]
    for variables, table in factors:
        turns = [turn[v] for v in variables]
        buckets[min(turns)].append((sorted(turns), table.transpose(np.argsort(turns))))
    choices = []
    for place, bucket in enumerate(buckets):
        scope = sorted({place}.union(*(axes for axes, _ in bucket)))
        total = np.zeros((2,) * len(scope))
        for axes, table in bucket:
            total += table.reshape([2 if other in axes else 1 for other in scope])
        bucket.clear()
        choices.append((scope[1:], np.asarray(total[1] > total[0])))
        if len(scope) > 1:
            buckets[scope[1]].append((scope[1:], np.maximum(total[0], total[1])))
    best = np.zeros(len(order), np.uint8)
    for place, (scope, prefers_one) in reversed(list(enumerate(choices))):
        best[place] = prefers_one[tuple(best[scope])]
    return best[np.argsort(order)]
