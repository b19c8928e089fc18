"""Plain sentences on a run and on each of its steps."""

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.arrays import link_tuples
from linkviz.detectors.ili_record import OriginalIliRun
from linkviz.detectors.methods import METHODS
from linkviz.problem.model import Problem
from linkviz.words import count, listing


def describe_run(outcome: Outcome) -> str:
    """Such as “ILI with 800 strings”."""
    method = METHODS[outcome.run.method]
    unit = (
        "optima" if outcome.run.method == "lllc" and outcome.run.settings.strings else method.unit
    )
    return f"{method.title} with {count(outcome.run.population, unit[:-1], unit)}"


def verdict(outcome: Outcome) -> str:
    found, score = count(len(outcome.run.links), "link"), outcome.score
    if not score:
        return f"Found {found}."
    if score.exact:
        return f"Found {found}: exactly the true structure."
    right = score.true_count - len(score.missed)
    return (
        f"Found {right:,} of the {count(score.true_count, 'true link')}, with "
        f"{len(score.spurious):,} spurious and {len(score.missed):,} missed."
    )


def describe_step(problem: Problem, outcome: Outcome, step: int) -> str:
    run, score = outcome.run, outcome.score
    variable, own = int(run.perturbed[step]), run.sightings_of(step)
    sightings = run.sightings[own]
    name = problem.name(variable)
    partners = np.sort(sightings[sightings[:, 0] == variable, 1]).tolist()
    others = listing([problem.name(partner) for partner in partners], most=6)
    new = int(run.is_new[own].sum())
    tally = count(new, "new link") if new else "no new links"
    if not partners:
        sentence = f"Flipping {name} shows no link to any variable tested."
    elif isinstance(run, OriginalIliRun):
        sentence = f"The tree of {name} tests {others}. They form a group and are removed: {tally}."
    elif run.method == "probe":
        sentence = f"Halving the suspects shows that {name} interacts with {others}: {tally}."
    elif run.method == "linc":
        sentence = f"Testing {name} pair by pair finds witnesses for {others}: {tally}."
    else:
        sentence = f"Flipping {name} changes fitness in ways that depend on {others}: {tally}."
    if score:
        spurious = run.links[score.is_spurious & (run.found_in == step)]
        for kind, links in (
            ("Spurious", spurious),
            ("Missed", score.missed[score.missed_in == step]),
        ):
            if len(links):
                names = [problem.link_name(link) for link in link_tuples(links[:1000])]
                sentence += f" {kind}: {listing(names, most=2)}."
    return sentence
