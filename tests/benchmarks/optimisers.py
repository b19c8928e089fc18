from functools import partial

import numpy as np

import linkviz
from tests.benchmarks.timing import compare, one_core, seconds
from tests.support.boxes import Counted

SEEDS = range(5001, 5031)


def traps(bits, seed):
    return linkviz.load(f"separate(trap5, {bits // 5}, shuffle=true, mask=true, seed={seed})")


def evaluations_to_the_optimum():
    for optimiser in "learn", "gomea":
        solved, calls = 0, []
        for seed in SEEDS:
            counted = Counted(traps(100, seed))
            solved += linkviz.optimise(counted.box, optimiser, target=100, seed=seed).solved
            calls.append(counted.calls)
        print(f"{optimiser}: {solved} of 30 solved, on a median of {np.median(calls):,.0f}")
    for model in "true", "none":
        runs = [
            linkviz.optimise(traps(50, seed), "ga", model, 100_000, seed=seed) for seed in SEEDS
        ]
        print(f"ga, {model}: {sum(run.solved for run in runs)} of 30 solved")


def gomea_against_the_package():
    import gomea

    def peer(bits, seed):
        fitness = gomea.fitness.DeceptiveTrapFunctionBBO(bits, trap_size=5)
        tree = gomea.linkage.LinkageTree("MI", False)
        result = gomea.DiscreteGOMEA(fitness=fitness, linkage_model=tree, random_seed=seed).run()
        assert result["best_obj_val"][-1] == bits

    def ours(problem, seed):
        assert linkviz.optimise(problem, target=problem.variables, seed=seed).solved

    ours(traps(20, 1), 1)
    with one_core():
        for bits in 100, 200:
            own = [seconds(partial(ours, traps(bits, seed), seed)) for seed in SEEDS]
            theirs = [seconds(partial(peer, bits, seed)) for seed in SEEDS]
            compare(f"trap5, {bits} bits, medians", np.median(own), np.median(theirs))
