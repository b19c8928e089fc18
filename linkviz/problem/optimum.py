"""The exact optimum by variable elimination, and the treewidth bound that limits it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import combinations

import numpy as np

from linkviz.problem.block import Block
from linkviz.problem.factors import Factor, factor_of, joint_scope, scopes_of, summed
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Link, Links, as_links

WIDEST = 22  # the treewidth up to which an elimination order is worked out in full
OUT_OF_REACH = "The optimum is out of reach: the blocks are too entangled to work it out exactly."
_MOST_CELLS = 1 << 26  # in all tables together: 512 MB of floats
_MOST_ADDITIONS = 1 << 31
_HOPELESS_DEGREE = 20 * WIDEST  # past it, even bounding the treewidth is slow


@dataclass(frozen=True)
class Elimination:
    degrees: dict[int, int]  # each variable's when its turn comes, in the order of their turns
    width: int  # an upper bound on the treewidth

    @property
    def turns(self) -> dict[int, int]:
        return {variable: turn for turn, variable in enumerate(self.degrees)}


@dataclass(frozen=True, eq=False)
class Optimum:
    value: float
    string: Bits

    @property
    def text(self) -> str:
        return "".join(map(str, self.string.tolist()))


def eliminate(variables: int, links: Links, hopeless: int = _HOPELESS_DEGREE) -> Elimination:
    """Always take a variable with the fewest neighbours, and link those to each other."""
    neighbours = [0] * variables  # as bit sets
    for i, j in links.tolist():
        neighbours[i] |= 1 << j
        neighbours[j] |= 1 << i
    queue = [(adjacent.bit_count(), v) for v, adjacent in enumerate(neighbours)]
    heapify(queue)
    left = set(range(variables))
    degrees: dict[int, int] = {}
    width = 0
    while left:
        degree, variable = heappop(queue)
        if variable not in left or degree != neighbours[variable].bit_count():
            continue
        if degree > hopeless or degree == len(left) - 1 > WIDEST:
            return Elimination({}, max(width, len(left) - 1))
        left.remove(variable)
        degrees[variable], width = degree, max(width, degree)
        clique = rest = neighbours[variable]
        while rest:
            other = rest.bit_length() - 1
            rest ^= 1 << other
            neighbours[other] = (neighbours[other] | clique) & ~(1 << other | 1 << variable)
            heappush(queue, (neighbours[other].bit_count(), other))
    return Elimination(degrees, width)


def plan_for(variables: int, scopes: Sequence[Sequence[int]]) -> tuple[Elimination, int] | None:
    """An order for factors of these scopes, and the cells that it visits. None if too many."""
    if max(map(len, scopes), default=0) > WIDEST:
        return None
    links: set[Link] = set()
    for scope in set(map(tuple, scopes)):
        links.update(combinations(sorted(scope), 2))
        if len(links) > WIDEST * variables:  # no graph of that treewidth has more
            return None
    plan = eliminate(variables, as_links(list(links)), hopeless=WIDEST)
    cells = sum(2 << degree for degree in plan.degrees.values())
    if plan.width > WIDEST or cells > _MOST_CELLS:
        return None
    turns = plan.turns
    visits = cells + sum(2 << plan.degrees[min(scope, key=turns.__getitem__)] for scope in scopes)
    return (plan, visits) if visits <= _MOST_ADDITIONS else None


def lone_blocks(problem: Problem) -> list[int]:
    """The functions of u that share no variable. At any order, u is all that matters to them."""
    tables = problem.lookup.tables
    is_shared = np.diff(tables.first_use)[tables.member] > 1
    shared = np.bincount(tables.block_of, is_shared, len(problem.blocks))
    return np.flatnonzero((shared == 0) & ~problem.lookup.is_table).tolist()


def find_optimum(problem: Problem) -> Optimum | None:
    """None where the treewidth puts it out of reach, and the blocks do not plainly agree on one."""
    wide = {number for number in lone_blocks(problem) if problem.blocks[number].order > WIDEST}
    pieces = [
        (number, scope)
        for number, block in enumerate(problem.blocks)
        if number not in wide
        for scope in scopes_of(block)
    ]
    lookup = problem.lookup
    if planned := plan_for(problem.variables, [scope for _, scope in pieces]):
        string = _maximise(problem, pieces, planned[0].turns)
        _set_best_patterns(string, (problem.blocks[number] for number in wide))
    else:
        string = np.zeros(problem.variables, np.uint8)
        _set_best_patterns(string, problem.blocks)
        highest = np.maximum.reduceat(lookup.tables.values, lookup.first_value[:-1])
        if (lookup.shares(string[None])[0] < highest).any():
            return None
    return Optimum(float(lookup.evaluate(string[None])[0]), string)


def _set_best_patterns(string: Bits, blocks: Iterable[Block]) -> None:
    """Where they share a variable, the later block has its way."""
    for block in blocks:
        weighted = [block.weight * output for output in block.outputs]
        best = weighted.index(max(weighted))
        for place, variable in enumerate(reversed(block.variables)):
            bit = best >> place & 1 if block.is_table else place < best
            string[variable] = bit ^ (variable in block.negated)


def _maximise(
    problem: Problem, pieces: list[tuple[int, tuple[int, ...]]], turns: dict[int, int]
) -> Bits:
    waiting: dict[int, list[tuple[int, tuple[int, ...]]]] = {variable: [] for variable in turns}
    for number, scope in pieces:
        waiting[min(scope, key=turns.__getitem__)].append((number, scope))
    passed: dict[int, list[Factor]] = {variable: [] for variable in turns}
    choices = []
    for variable in turns:
        earlier, own = passed.pop(variable), waiting.pop(variable)
        axes = joint_scope([*(f.scope for f in earlier), *(s for _, s in own)], variable)
        total = summed(earlier, axes)
        for number, scope in own:  # one at a time, since each may be large
            total += factor_of(problem, number, scope).spread(axes)
        choices.append((variable, rest := axes[1:], np.asarray(total[1] > total[0])))
        if rest:
            passed[min(rest, key=turns.__getitem__)].append(Factor(rest, total.max(axis=0)))
    best = np.zeros(problem.variables, np.uint8)
    for variable, rest, prefers_one in reversed(choices):
        best[variable] = prefers_one[tuple(best[rest])]
    return best
