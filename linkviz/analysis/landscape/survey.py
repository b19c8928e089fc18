"""A problem's landscape, part by part.

Parts that share no block are climbed independently, so their counts multiply, and so do their
shares of climbs that succeed. Each is counted exactly if it can be, and the rest are sampled.
"""

from decimal import Decimal
from functools import cache

import numpy as np

from linkviz.analysis.landscape import exact
from linkviz.analysis.landscape.deception import deceptive_blocks
from linkviz.analysis.landscape.record import Amount, Landscape
from linkviz.problem.factors import Factor, factor_of, joint_scope, scopes_of
from linkviz.problem.graphs import components, members_by_label
from linkviz.problem.model import Problem
from linkviz.problem.optimum import WIDEST, Optimum, lone_blocks, plan_for
from linkviz.runtime.arrays import as_links
from linkviz.runtime.progress import Progress, silent

_MOST_ENUMERATED = 20  # variables in a part
_WORK = 400_000_000  # cells of tables that exact counting may visit, in a second or two
_CALL = 2000  # cells that could be visited in the time that one small table takes


def survey(problem: Problem, optimum: Optimum | None, progress: Progress = silent) -> Landscape:
    """The same problem always gets the same figures."""
    counting = _Counting(problem)
    parts = counting.parts()
    for done, part in enumerate(parts):
        progress(0.3 * done / len(parts), "Counting the local optima")
        counting.add(part)
    optima = Amount(counting.optima)
    success = None if counting.unclimbed else Amount(counting.success)
    deceptive = deceptive_blocks(problem)
    if success:
        return Landscape(optima, success, deceptive)

    from linkviz.analysis.landscape import sampled  # which loads numba

    lookup, rng = problem.lookup, np.random.default_rng(0)
    free = np.array(counting.unclimbed if optimum else range(problem.variables))
    base = optimum.string if optimum else np.zeros(problem.variables, np.uint8)
    ends, heights = sampled.sample_climbs(lookup, free, base, rng, progress)
    if optimum and len(heights):
        hits = int((heights >= optimum.value - lookup.rounding.sum()).sum())
        success = sampled.share_of(hits, len(heights)).times(counting.success)
    if counting.uncounted:
        seen = len({end.tobytes() for end in ends[:, np.isin(free, counting.uncounted)]})
        rest = sampled.estimate_optima(lookup, np.array(counting.uncounted), seen, rng, progress)
        optima = rest.times(counting.optima)
    best = float(heights.max()) if len(heights) and not optimum else None
    return Landscape(optima, success, deceptive, len(heights), best)


class _Counting:
    """The product over the parts so far, and the variables of those that it lacks."""

    def __init__(self, problem: Problem) -> None:
        self.optima = self.success = Decimal(1)
        self.uncounted: list[int] = []  # of parts whose local optima are not in `optima`
        self.unclimbed: list[int] = []  # of parts whose climbs are not in `success`
        self._problem, self._work = problem, _WORK
        self._pieces: list[list[tuple[int, tuple[int, ...]]]] = [
            [] for _ in range(problem.variables)
        ]
        lone, by_ones = set(lone_blocks(problem)), cache(exact.by_ones)
        self._settled = {v for number in lone for v in problem.blocks[number].variables}
        self._ties: list[tuple[int, int]] = []
        for number, block in enumerate(problem.blocks):
            if number in lone:
                values = tuple(block.weight * output for output in block.outputs)
                self._multiply(by_ones(values, problem.lookup.block_rounding[number]))
                continue
            for scope in scopes_of(block):
                for variable in scope:
                    self._pieces[variable].append((number, scope))
                self._ties += [(scope[0], other) for other in scope[1:]]

    def parts(self) -> list[list[int]]:
        """Those still to add, the smallest first."""
        parts = members_by_label(components(self._problem.variables, as_links(self._ties)))
        return sorted((part for part in parts if part[0] not in self._settled), key=len)

    def add(self, part: list[int]) -> None:
        pieces = [piece for variable in part for piece in self._pieces[variable]]
        rounding = self._problem.lookup.rounding
        cells = (len(pieces) + 8 * len(part)) << min(len(part), _MOST_ENUMERATED)
        if len(part) <= _MOST_ENUMERATED and self._afford(cells + _CALL * len(pieces)):
            factors = [factor_of(self._problem, *piece) for piece in dict.fromkeys(pieces)]
            gains = [self._gain(variable) for variable in part]
            self._multiply(exact.by_enumeration(part, factors, gains, rounding[part]))
            return
        self.unclimbed += part
        if _CALL * len(pieces) <= self._work and (order := self._elimination_order(part)):
            stays = [
                Factor(gain.scope, gain.table <= rounding[gain.scope[0]])
                for gain in map(self._gain, part)
            ]
            self.optima *= exact.count_by_elimination(stays, order)
        else:
            self.uncounted += part

    def _elimination_order(self, part: list[int]) -> list[int] | None:
        """For the conditions that no flip gains, each of which spans a variable's neighbours."""
        places = {variable: place for place, variable in enumerate(part)}
        scopes, cells = [], 0
        for variable in part:
            if len(scope := self._neighbourhood(variable)) > WIDEST:
                return None
            scopes.append([places[v] for v in scope])
            cells += len(self._pieces[variable]) * (_CALL + (1 << len(scope)))
        planned = plan_for(len(part), scopes) if cells <= self._work else None
        if planned and self._afford(cells + planned[1]):
            return [part[place] for place in planned[0].degrees]
        return None

    def _neighbourhood(self, variable: int) -> list[int]:
        return joint_scope((scope for _, scope in self._pieces[variable]), variable)

    def _gain(self, variable: int) -> Factor:
        """What its flip gains, summed block by block as the climber does."""
        scope = self._neighbourhood(variable)
        gain = np.zeros((2,) * len(scope))
        for piece in self._pieces[variable]:
            table = factor_of(self._problem, *piece).spread(scope)
            gain += table[::-1] - table
        return Factor(scope, gain)

    def _afford(self, cells: int) -> bool:
        if is_affordable := cells <= self._work:
            self._work -= cells
        return is_affordable

    def _multiply(self, census: exact.Census) -> None:
        self.optima *= census.optima
        self.success *= census.success
