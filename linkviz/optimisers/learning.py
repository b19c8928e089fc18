"""Learning the function, and then finding the optimum of what was learned."""

from contextlib import suppress

import numpy as np

from linkviz.methods.registry import FOR_FORMULAS
from linkviz.methods.run import UnsettledError
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from linkviz.optimisers import gomea
from linkviz.optimisers.linkage import Linkage
from linkviz.optimisers.meter import Finished, Meter
from linkviz.optimisers.record import Account, History
from linkviz.problem.optimum import find_optimum
from linkviz.runtime.words import count

_TRIALS_A_VARIABLE, _MOST_TRIALS = 20_000, 4_000_000  # of the formula, which cost no evaluation


def search(
    meter: Meter,
    linkage: Linkage,
    rng: np.random.Generator,
    population: int | None,
    history: History | None,
) -> Account:
    settings = Settings(FOR_FORMULAS.name, seed=int(rng.integers(1, 2**31)))
    try:
        learned = run_detector(meter.as_problem(), settings, meter.progress, is_trial=True).learned
    except Finished:
        return Account(
            meter.evaluations, f"It was still learning the function when {meter.ending}."
        )
    except UnsettledError as error:
        advice = "The optimiser “gomea” needs no formula."
        raise UnsettledError(f"{error.reason} {advice}", error.run) from None
    assert learned
    blocks, cost = count(len(learned.blocks), "block"), meter.evaluations
    story = f"It learned a formula of {blocks} in {count(cost, 'evaluation')}"
    if optimum := find_optimum(learned):
        string, story = optimum.string, f"{story}, and solved that exactly by elimination."
    else:
        trials = min(_TRIALS_A_VARIABLE * meter.variables, _MOST_TRIALS)
        on_paper = Meter(learned, trials, meter.target, meter.progress)
        with suppress(Finished):
            gomea.search(on_paper, Linkage("tree"), rng, None, None)
        string = on_paper.string
        story += ". That is too wide to solve exactly, so GOMEA searched it at no cost."
    meter.measure(string[None])
    return Account(cost, story)
