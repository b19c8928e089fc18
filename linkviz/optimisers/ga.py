"""A genetic algorithm: tournaments, crossover by the model's groups, mutation and one elite."""

from itertools import count

import numpy as np

from linkviz.methods.evidence.population import Population
from linkviz.optimisers.crossover import crossover_masks
from linkviz.optimisers.linkage import Linkage
from linkviz.optimisers.meter import Meter
from linkviz.optimisers.record import Crossing, History, Moment
from linkviz.runtime import limits
from linkviz.runtime.arrays import Bits, Flags

_TOURNAMENT = 3
_FLIPS = 0.5  # of a child, on average. More would break solved blocks faster than they spread.
# Strings a variable give blocks of five enough copies. The budget must leave generations to mix in.
_STRINGS_A_VARIABLE, _FEWEST, _MOST, _GENERATIONS = 10, 300, 2000, 40
_TO_LEARN = 7  # times the population and the tournament, or selection shows a tree too little


def automatic_population(variables: int, budget: int) -> int:
    wanted = min(max(_STRINGS_A_VARIABLE * variables, _FEWEST), _MOST)
    return max(min(wanted, budget // _GENERATIONS), 2)


def search(
    meter: Meter,
    linkage: Linkage,
    rng: np.random.Generator,
    population: int | None,
    history: History | None,
) -> None:
    variables = meter.variables
    learns = linkage.kind == "tree"
    size = population or automatic_population(variables, meter.left) * (_TO_LEARN if learns else 1)
    limits.require(size * variables, limits.POPULATION_BITS // 10, "bits (strings × variables)")
    strings = rng.integers(2, size=(size, variables), dtype=np.uint8)
    values = meter.measure(strings)
    if history:
        shown = history.sample(strings, values)
        history.moments.append(Moment(0, meter.evaluations, shown, len(values), []))
    for generation in count(1):
        meter.check()
        rivals = rng.integers(size, size=(2, size - 1, _TOURNAMENT * (_TO_LEARN if learns else 1)))
        winners = np.take_along_axis(rivals, values[rivals].argmax(axis=2)[..., None], 2)[..., 0]
        parents, donors = strings[winners]
        learned_from = Population.of(parents) if learns else None
        masks = crossover_masks(_as_learned(linkage, learned_from), parents != donors, rng)
        children = parents ^ (parents ^ donors) & masks
        flips = rng.integers(children.size, size=rng.poisson(_FLIPS * len(children)))
        children.ravel()[flips] ^= 1
        their_values = meter.measure(children)
        before, elite = values, int(values.argmax())
        born = len(their_values)  # fewer where the budget ends, and then older strings stay
        strings = np.vstack([strings[elite], children[:born], strings[1 + born :]])
        values = np.concatenate([values[[elite]], their_values, values[1 + born :]])
        if history and (history.wants(generation) or meter.is_solved or not meter.left):
            crossings = [
                _crossing(
                    parents[n], donors[n], masks[n], children[n], before[one], their_values[n]
                )
                for n, one in enumerate(winners[0, : min(history.rows, born)])
            ]
            shown = history.sample(strings, values)
            history.moments.append(
                Moment(generation, meter.evaluations, shown, len(values), crossings, learned_from)
            )


def _as_learned(linkage: Linkage, selected: Population | None) -> Linkage:
    if not selected:
        return linkage
    from linkviz.methods.clustering import groups_below_cut, linkage_tree  # loads SciPy

    return Linkage(groups=groups_below_cut(linkage_tree(selected)))


def _crossing(
    parent: Bits, donor: Bits, mask: Flags, child: Bits, before: float, after: float
) -> Crossing:
    mutated = child != np.where(mask, donor, parent)
    return Crossing(parent.copy(), donor.copy(), mask.copy(), float(before), float(after), mutated)
