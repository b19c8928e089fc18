"""Looking for rounding with a given population, from values that the run pays for in any case."""

from collections.abc import Callable

import numpy as np

from linkviz.methods.evaluation.difference_kernel import classify
from linkviz.methods.evaluation.examiner import note_float_error
from linkviz.methods.evaluation.fitness import Differences, Fitness
from linkviz.methods.evaluation.rounding import (
    CLIQUE,
    FINE,
    TABLE_VARIABLES,
    SmallPairs,
    tolerance_for,
)
from linkviz.methods.evidence.population import Population
from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.progress import Progress

# The variables that the tree of a variable tests, given its df.
TreeTests = Callable[[int, Differences], Ints]

_PAIRS_BEYOND_CHANCE = 10  # fewer could be one real block, such as a majority of three or four
_MOST_PAIRS = 0.6  # lies between the shares of rounded problems and of MAX-SAT, at any density
_ADDING_UP = 0.05  # real small links also add up to changes just past those of rounding
_VERY_FINE = 100  # steps in an effect, beside which only a tie-breaking term is one step
_CLUMPED = 0.9  # the share of strings whose df lie in tight clumps, and not in a continuum
_FEWEST_EXTRA = 2  # variables that a tree tests only to predict the last digit
# A variable that predicts the last digit this well, and this surely, has a real link.
_CORRELATION_OF_A_LINK, _SIGMAS_OF_A_LINK = 0.3, 4


def look_at_pairs(fitness: Fitness, sample: Population) -> None:
    """Rounding changes df for most pairs, and both ways. Pairs cannot show a term's order."""
    variables = range(min(fitness.variables, TABLE_VARIABLES))
    if not fitness.is_black_box or len(variables) < 2:
        return
    first, second = pairs = np.array(np.triu_indices(len(variables), 1))
    base = fitness.answer(sample)
    effects = np.array([fitness.answer(sample, variable) for variable in variables]) - base
    both = np.array([fitness.answer(sample, *pair, keep=True) for pair in pairs.T.tolist()]) - base
    signs = np.where(sample.by_variable[first] == sample.by_variable[second], 1, -1)
    changes = signs * (both - effects[first] - effects[second])
    error = max(fitness.float_error, fitness.behaviour.rounding)
    note_float_error(fitness)
    small = SmallPairs.among(changes, fitness.outputs, error)
    if not small or not small.leave_levels(fitness.outputs):
        return
    involved = np.isin(variables, pairs[:, small.is_small])
    is_unchanged = (np.abs(changes) <= error).all(axis=1) & involved[pairs].all(axis=0)
    changing, both_ways = small.is_small.sum(), small.is_both_ways.sum()
    most = _MOST_PAIRS * (changing + is_unchanged.sum())
    largest = np.abs(changes).max(axis=1)
    adding_up = np.sum(~small.is_small & (largest > error) & (largest <= 4 * small.suspicion.reach))
    fineness = small.fineness(effects[involved]) if adding_up <= _ADDING_UP * changing else 0
    # The finer the step, the less evidence is needed: few different values round mostly one way.
    if (
        both_ways >= max(most, _PAIRS_BEYOND_CHANCE, len(first) / 4)
        or (fineness >= FINE and changing >= most and both_ways >= max(CLIQUE, changing / 5))
        or (
            fineness >= _VERY_FINE
            and not fitness.outputs.are_whole
            and (both_ways or changing >= max(most, CLIQUE))
        )
    ):
        fitness.allow_for_rounding(tolerance_for(small.suspicion, small.size))


def look_at_trees(
    fitness: Fitness, sample: Population, variables: Ints, tests: TreeTests, progress: Progress
) -> None:
    """Rounding smears each true df, and a tree needs nearly every variable to predict the smear."""
    for done, variable in enumerate(variables.tolist() if fitness.is_black_box else ()):
        if fitness.behaviour.rounding:
            return
        progress(done / fitness.variables, f"Evaluating {sample.size:,} strings")
        exact = fitness.differences(sample, np.array([variable]))
        note_float_error(fitness)
        if width := _smear(fitness, exact.values[0], variable, sample.by_variable):
            needed = tests(variable, exact._replace(tolerance=np.array([width])))
            extra = len(np.setdiff1d(tests(variable, exact), needed))
            nearly_all = min(0.8 * (fitness.variables - 1 - len(needed)), 3 * len(needed) + 10)
            if extra >= max(_FEWEST_EXTRA, nearly_all):
                fitness.allow_for_rounding(width)


def _smear(fitness: Fitness, differences: Floats, variable: int, by_variable: Bits) -> float:
    """The width of the clumps in which df values lie, where rounding could have made them."""
    effect = np.where(by_variable[variable], differences, -differences)
    gaps = np.diff(np.unique(effect))
    gaps = gaps[gaps > fitness.value_tolerance]
    suspicion = fitness.outputs.suspect(float(gaps.min())) if len(gaps) else None
    if not suspicion or FINE * suspicion.step > np.sqrt(np.mean(effect**2)):
        return 0.0
    width = tolerance_for(suspicion, 2 * suspicion.reach / 3)
    clumps = classify(effect[None], np.array([width]))[0]
    smear = effect - (np.bincount(clumps, effect) / np.bincount(clumps))[clumps]
    sigmas = np.abs(by_variable @ smear).max() * 2 / np.linalg.norm(smear)
    is_linked = sigmas > max(_SIGMAS_OF_A_LINK, _CORRELATION_OF_A_LINK * len(effect) ** 0.5)
    return 0.0 if is_linked or np.mean(np.abs(smear) <= width / 2) < _CLUMPED else width
