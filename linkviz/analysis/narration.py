"""Plain sentences on a run and on each of its steps."""

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.methods.ili.record import OriginalIliRun
from linkviz.methods.registry import METHODS
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import link_tuples
from linkviz.runtime.words import count, listing


def describe_run(outcome: Outcome) -> str:
    """Such as “ILI with 800 strings”."""
    method = METHODS[outcome.run.method]
    unit = (
        "optima" if outcome.run.method == "lllc" and outcome.run.settings.strings else method.unit
    )
    return f"{method.title} with {count(outcome.run.population, unit[:-1], unit)}"


def describe_cost(run: Run) -> str:
    """The run's own evaluations, apart from those before and after it."""
    parts = [count(run.evaluations, "evaluation")]
    if run.search_evaluations:
        parts.append(f"{run.search_evaluations:,} more to find the population")
    if run.audit_evaluations:
        parts.append(f"{run.audit_evaluations:,} more to check the groups")
    return ", and ".join(parts)


def verdict(outcome: Outcome) -> str:
    found, score = count(len(outcome.run.links), "link"), outcome.score
    if not score:
        return f"Found {found}."
    if score.exact:
        return f"Found {found}: exactly the {score.true_word} structure."
    right, wanted = score.true_count - len(score.missed), f"{score.true_word} link"
    return (
        f"Found {right:,} of the {count(score.true_count, wanted)}, with "
        f"{len(score.spurious):,} {score.spurious_word} and {len(score.missed):,} missed."
    )


def describe_step(problem: Problem, outcome: Outcome, step: int) -> str:
    """What the method did, which is a fact even where its conclusion is wrong."""
    run, score = outcome.run, outcome.score
    variable, own = int(run.perturbed[step]), run.sightings_of(step)
    sightings = run.sightings[own]
    name = problem.name(variable)
    partners = np.sort(sightings[sightings[:, 0] == variable, 1]).tolist()
    others = listing([problem.name(partner) for partner in partners], most=6)
    new = int(run.is_new[own].sum())
    tally = count(new, "new link") if new else "no new links"
    if run.method == "probe":
        sentence = f"Halving the suspects of {name} leads to {others}: {tally}."
    elif run.method == "linc" and step == len(run.perturbed) - 1:
        sentence = f"{name} has been tested against every other variable already."
    elif run.method == "linc":
        sentence = (
            f"Pair by pair, the df measured for {name} changes with {others}: {tally}."
            if partners
            else f"The df measured for {name} changes with none of the variables still to come."
        )
    elif not partners:
        sentence = f"Flipping {name} gives a tree that tests no other variable: {tally}."
    elif isinstance(run, OriginalIliRun):
        sentence = f"The tree of {name} tests {others}. They form a group and are removed: {tally}."
    else:
        sentence = f"Flipping {name} gives a tree that tests {others}: {tally}."
    if score:
        spurious = run.links[score.is_spurious & (run.found_in == step)]
        for kind, links in (
            (score.spurious_word.capitalize(), spurious),
            ("Missed", score.missed[score.missed_in == step]),
        ):
            if len(links):
                names = [problem.link_name(link) for link in link_tuples(links[:3])]
                sentence += f" {kind}: {listing(names + [''] * (len(links) - 3), most=2)}."
    return sentence
