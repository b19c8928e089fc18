"""Looking for rounding with a given population, from values that the run pays for in any case."""

from collections.abc import Callable

import numpy as np

from linkviz.methods.evaluation.difference_kernel import classify
from linkviz.methods.evaluation.fitness import Differences, Fitness
from linkviz.methods.evaluation.rounding import (
    FINE,
    TABLE_VARIABLES,
    PairTable,
    rounding_in,
    table_flips,
    tolerance_for,
)
from linkviz.methods.evidence.population import Population
from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.progress import Progress

# The variables that the tree of a variable tests, given its df.
TreeTests = Callable[[int, Differences], Ints]

_CLUMPED = 0.9  # the share of strings whose df lie in tight clumps, and not in a continuum
_FEWEST_EXTRA = 2  # variables that a tree tests only to predict the last digit
# A variable that predicts the last digit this well, and this surely, has a real link.
_CORRELATION_OF_A_LINK, _SIGMAS_OF_A_LINK = 0.3, 4


def look_at_pairs(fitness: Fitness, sample: Population) -> None:
    """For a method that tests every pair on every string."""
    variables = list(range(min(fitness.variables, TABLE_VARIABLES)))
    if fitness.is_black_box and len(variables) > 1:
        answers = [fitness.answer(sample, *flips, keep=True) for flips in table_flips(variables)]
        bits, values = sample.strings[:, variables], np.stack(answers, axis=1)
        if rounding := rounding_in(
            PairTable.of(bits, values, fitness.float_error), fitness.outputs
        ):
            fitness.allow_for_rounding(rounding)


def look_at_trees(
    fitness: Fitness, sample: Population, variables: Ints, tests: TreeTests, progress: Progress
) -> None:
    """Rounding smears each true df, and a tree needs nearly every variable to predict the smear."""
    for done, variable in enumerate(variables.tolist() if fitness.is_black_box else ()):
        if fitness.behaviour.rounding:
            return
        progress(done / fitness.variables, f"Evaluating {sample.size:,} strings")
        exact = fitness.differences(sample, np.array([variable]))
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
    width = tolerance_for(suspicion, suspicion.limit / 3)
    clumps = classify(effect[None], np.array([width]))[0]
    smear = effect - (np.bincount(clumps, effect) / np.bincount(clumps))[clumps]
    sigmas = np.abs(by_variable @ smear).max() * 2 / np.linalg.norm(smear)
    is_linked = sigmas > max(_SIGMAS_OF_A_LINK, _CORRELATION_OF_A_LINK * len(effect) ** 0.5)
    return 0.0 if is_linked or np.mean(np.abs(smear) <= width / 2) < _CLUMPED else width
