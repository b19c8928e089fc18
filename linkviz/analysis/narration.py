"""Plain sentences on a run and on each of its steps."""

from linkviz.analysis.outcome import Outcome
from linkviz.methods.run import Run, State
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import as_links
from linkviz.runtime.words import count


def describe_run(outcome: Outcome) -> str:
    """Such as “ILI with 800 strings”."""
    method, run = outcome.method, outcome.run
    if run.population is None:
        return method.title
    if run.optima and run.settings.strings:
        return f"{method.title} with {count(run.population, 'optimum', 'optima')}"
    if not method.unit.endswith("s"):
        return f"{method.title} with a {method.unit or 'population'} of {run.population:,}"
    return f"{method.title} with {count(run.population, method.unit[:-1])}"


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


def step_name(problem: Problem, state: State) -> str:
    """That of the variable in hand, or else its number."""
    return str(state.position) if state.variable is None else problem.name(state.variable)


def describe_step(problem: Problem, outcome: Outcome, step: int) -> str:
    """What the method did, which is a fact even where its conclusion is wrong."""
    state, score = outcome.run.state(step + 1), outcome.score
    assert outcome.method.describe_step
    sentence = outcome.method.describe_step(problem, state)
    if score:
        for kind, links in (
            (score.spurious_word.capitalize(), as_links(state.new[score.are_spurious(state.new)])),
            ("Missed", score.missed[score.missed_in == step]),
        ):
            sentence += f" {kind}: {problem.link_names(links, most=2)}." if len(links) else ""
    return sentence
