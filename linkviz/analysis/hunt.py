"""Failures across many seeds, and the smallest problem that still fails in the same way."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from linkviz.analysis.explain import find_causes
from linkviz.analysis.hunt_record import Hunt
from linkviz.analysis.score import score_run
from linkviz.methods.findings import Explanation
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from linkviz.problem.edits import with_blocks, without_variables
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, link_tuples
from linkviz.runtime.progress import Progress, silent

_SEEDS_A_CASE = 6  # a smaller problem gets so many chances to fail, each at the cost of a run


def hunt(problem: Problem, settings: Settings, runs: int, progress: Progress = silent) -> Hunt:
    """Run the seeds 1 to `runs` at a fixed population."""
    wrong_in: dict[Link, list[int]] = defaultdict(list)
    mistakes = {}
    for seed in range(1, runs + 1):
        score = score_run(
            problem, run_detector(problem, replace(settings, seed=seed, strings=()), is_trial=True)
        )
        assert score
        mistakes[seed] = len(score.spurious), len(score.missed)
        for link in link_tuples(score.spurious) + link_tuples(score.missed):
            wrong_in[link].append(seed)
        progress(seed / runs, f"Seed {seed} of {runs}")
    return Hunt(mistakes, dict(wrong_in))


def shrink(
    problem: Problem, settings: Settings, cause: str, progress: Progress = silent
) -> tuple[Problem, Settings]:
    """Remove blocks and variables for as long as `cause` stays the main one.

    Removing variables changes the strings, so each smaller problem gets a few seeds to fail with.
    """
    failing = settings
    size = problem.variables + len(problem.blocks)

    def still_fails(smaller: Problem) -> bool:
        nonlocal failing
        left = smaller.variables + len(smaller.blocks)
        for seed in [settings.seed, *range(1, _SEEDS_A_CASE)] if smaller.blocks else []:
            progress(1 - left / size, f"Shrinking: {smaller.variables} variables")
            trial = replace(settings, seed=seed, order=(), strings=())
            causes = Explanation(
                find_causes(smaller, run_detector(smaller, trial, is_trial=True))
            ).causes
            if causes and causes[0][0] == cause:
                failing = trial
                return True
        return False

    def drop_blocks(whole: Problem, gone: range) -> Problem:
        return with_blocks(whole, dict.fromkeys(gone))

    while True:
        before = problem
        # Whole tails go first, which keeps the number of large runs small.
        problem = _remove_parts(problem, lambda p: p.variables, _drop_with_blocks, still_fails)
        problem = _remove_parts(problem, lambda p: len(p.blocks), drop_blocks, still_fails)
        if problem is before:
            return problem, failing


def _drop_with_blocks(problem: Problem, gone: range) -> Problem:
    """Remove variables with every block that holds one, so that the others keep their shape."""
    hit = (at for at, block in enumerate(problem.blocks) if any(v in gone for v in block.variables))
    return without_variables(with_blocks(problem, dict.fromkeys(hit)), gone)


def _remove_parts(
    problem: Problem,
    size: Callable[[Problem], int],
    remove: Callable[[Problem, range], Problem],
    still_fails: Callable[[Problem], bool],
) -> Problem:
    """Try to remove halves, then quarters, and so on down to single parts."""
    width = size(problem)
    while width := width // 2:
        for end in range(size(problem), 0, -width):
            smaller = remove(problem, range(max(end - width, 0), end))
            problem = smaller if still_fails(smaller) else problem
    return problem
