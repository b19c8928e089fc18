"""Plain sentences on a run and on each of its steps."""

from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import Score
from linkviz.methods.run import Run, State
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import as_links
from linkviz.runtime.words import count


def describe_run(outcome: Outcome) -> str:
    """Such as “ILI with 800 strings”."""
    return _method_and_size(outcome) + " (masked)" * outcome.is_on_masked_copy


def _method_and_size(outcome: Outcome) -> str:
    method, run = outcome.method, outcome.run
    if run.population is None:
        return method.title
    if run.optima and run.settings.strings:
        return f"{method.title} with {count(run.population, 'optimum', 'optima')}"
    if run.settings.strings:
        return f"{method.title} with {count(run.population, 'string')}"
    if not method.unit.endswith("s"):
        return f"{method.title} with a {method.unit or 'population'} of {run.population:,}"
    return f"{method.title} with {count(run.population, method.unit[:-1])}"


def describe_cost(run: Run) -> str:
    """The run's own evaluations, apart from those before and after it."""
    parts = [count(run.evaluations, "evaluation")]
    if run.search_evaluations:
        parts.append(f"{run.search_evaluations:,} more to find the population")
    if run.audit_evaluations:
        parts.append(f"{run.audit_evaluations:,} more to check the result")
    return ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def verdict(outcome: Outcome) -> str:
    run, score = outcome.run, outcome.score
    found = f"Generation {run.generations[-1].label} has" if run.generations else "Found"
    links = count(len(run.links), "link")
    if not score:
        return f"{found} {links}."
    if score.exact:
        return f"{found} {links}: exactly the {score.true_word} structure."
    right = score.true_count - len(score.missed)
    wanted = count(score.true_count, f"{score.true_word} link")
    share = "all" if right == score.true_count > 2 else f"{right:,} of the"
    wrong = count(len(score.spurious), f"{score.spurious_word} link")
    besides = f"and also {wrong}" if len(score.spurious) else f"and no {score.spurious_word} link"
    return f"{found} {share} {wanted}, {besides}.{_better_generation(score)}"


def _better_generation(score: Score) -> str:
    if not score.run.generations:
        return ""
    found, right = score.found
    errors = found + score.true_count - 2 * right
    if (fewest := int(errors.min())) == errors[-1]:
        return ""
    how = f"did best, with {count(fewest, 'error')}" if fewest else "was exact"
    return f" Generation {score.run.generations[errors.argmin()].label} {how}."


def describe_blocks(problem: Problem, score: Score | None) -> str:
    """For a run with a tree or nested groups: which blocks are no node of it."""
    if not score or not score.blocks:
        return ""
    if not (left_out := score.blocks_left_out):
        return "Every block is a node of the tree."
    first = " ".join(map(problem.name, problem.blocks[left_out[0]].variables[:8]))
    are = "are no node" if len(left_out) > 1 else "is no node"
    some = f"{len(left_out):,} of the {count(score.blocks, 'block')}"
    return f"{some} {are} of the tree, such as {{{first}}}."


def step_name(problem: Problem, state: State) -> str:
    """That of the variable in hand, or else its number. One run never has both kinds."""
    if state.run.generations:
        return state.evidence.label
    if not state.run.timeline.goes_by_variable:
        return str(state.position)
    return "–" if state.variable is None else problem.name(state.variable)


def describe_step(problem: Problem, outcome: Outcome, step: int) -> str:
    """What the method did, which is a fact even where its conclusion is wrong."""
    state, score = outcome.run.state(step + 1), outcome.score
    assert outcome.method.describe_step
    if state.is_threshold:
        changes = f"adds {count(len(state.new), 'link')} and drops {len(state.gone):,}"
        return f"The threshold of {outcome.run.threshold:.3g} {changes}."
    sentence = outcome.method.describe_step(problem, state)
    if score and not outcome.run.generations:
        for kind, links in (
            (score.spurious_word.capitalize(), as_links(state.new[score.are_spurious(state.new)])),
            ("Missed", score.missed[score.missed_in == step]),
        ):
            sentence += f" {kind}: {problem.link_names(links, most=2)}." if len(links) else ""
    return sentence
