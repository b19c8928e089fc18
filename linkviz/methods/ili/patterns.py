"""What ILI's spurious links share that only its trees can tell: small nodes, and ties."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median_low

import numpy as np

from linkviz.methods.diagnosis.chance import Tally, contrast, marked, stands_out
from linkviz.methods.diagnosis.errors import Errors
from linkviz.methods.evidence.decision_tree import LEAF
from linkviz.methods.findings import Bar, Pattern
from linkviz.methods.ili.inspection import step_detail
from linkviz.methods.ili.record import IliRun
from linkviz.methods.ili.splits import Splits, best_candidates
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import partners
from linkviz.runtime.progress import Progress

_FEW_STRINGS = 128  # a node with more is not called small, however large the population
_SIZE_BARS = 8  # each for twice the strings of the one before, and the last for all the rest
_CAUSED_BY_STRINGS = "small-sample", "low-variety"  # for the others, size is beside the point
_SHARE_DUE_TO_TIES = 0.5  # of the excess on low numbers, for the tie rule to be its cause


def find_patterns(
    problem: Problem, run: IliRun, errors: Errors, progress: Progress
) -> Iterator[Pattern]:
    if errors.kind == "spurious":
        survey = _Survey(problem, run, errors, progress)
        yield from filter(
            None, [_ties(errors, survey), _small_nodes(errors, survey, run.sample.size)]
        )


class _Survey:
    """The trees that brought spurious links, grown again."""

    def __init__(self, problem: Problem, run: IliRun, errors: Errors, progress: Progress) -> None:
        self._problem, self._run, self._findings = problem, run, errors.findings
        # The strings of each split that has no wrong one above it.
        self.right_sizes: list[int] = []
        self.wrong_sizes: list[int] = []
        self.partners: list[int] = []  # by tree: how many true ones its variable has
        self.node_size = np.zeros(len(errors.links), int)  # by link; 0 if no split is at fault
        self.ties_won = np.zeros(problem.variables, int)
        self.ties_due = np.zeros(problem.variables)  # if each had been settled by lot
        by_step = defaultdict(list)
        for number, finding in enumerate(errors.findings):
            if finding.step is not None and finding.node:
                by_step[finding.step].append(number)
        for done, (step, numbers) in enumerate(by_step.items()):
            progress(0.9 + 0.1 * done / len(by_step), "Looking for patterns")
            self._add(step, numbers)

    def _add(self, step: int, numbers: list[int]) -> None:
        detail = step_detail(self._problem, self._run, step)
        tree, findings = detail.tree, [self._findings[number] for number in numbers]
        true = partners(self._problem.truth.links, detail.variable)
        splits = Splits(tree, true)
        self.partners.append(len(true))
        first_wrong, nodes = splits.first_wrong, np.arange(len(tree.tests))
        self.right_sizes += tree.size[
            (first_wrong < 0) & (tree.tests != LEAF) & (nodes > 0)
        ].tolist()
        self.wrong_sizes += tree.size[first_wrong == nodes].tolist()
        self.node_size[numbers] = [tree.size[finding.node] for finding in findings]
        # Original ILI also links the tested variables to each other, which no split decides.
        chosen = [sum(f.link) - detail.variable for f in findings if detail.variable in f.link]
        if chosen:
            tests = np.array([splits.first_test[variable] for variable in chosen])
            best = best_candidates(detail, self._run.sample.strings, tests)
            rivals = best.sum(axis=1)
            self.ties_won[chosen] += rivals > 1
            self.ties_due += ((rivals > 1) / rivals) @ best


def _small_nodes(errors: Errors, survey: _Survey, population: int) -> Pattern | None:
    if 2 * sum(finding.cause in _CAUSED_BY_STRINGS for finding in errors.findings) < len(
        errors.links
    ):
        return None
    wrong, every = np.array(survey.wrong_sizes), np.array(survey.wrong_sizes + survey.right_sizes)
    bars = []
    for power in range(1, _SIZE_BARS + 1):
        least, is_last = 1 << power, power == _SIZE_BARS
        limit = np.inf if is_last else 2 * least
        in_wrong, in_every, in_links = (
            (least <= sizes) & (sizes < limit) for sizes in (wrong, every, survey.node_size)
        )
        span = f"{least} or more" if is_last else f"{least} to {2 * least - 1}"
        counts, title = (int(in_wrong.sum()), int(in_every.sum())), f"Nodes of {span} strings"
        if in_every.any():
            bars.append((least, Bar(str(least), *counts, errors.links[in_links], title)))
    plain = [bar for _, bar in bars]
    sides = {
        cut: (Tally.of(plain[:cut]), Tally.of(plain[cut:]))
        for cut in range(1, len(bars))
        if bars[cut][0] <= _FEW_STRINGS
    }
    # They gather there only if most of them are there.
    clear = [
        cut
        for cut, (small, large) in sides.items()
        if small.wrong > large.wrong and stands_out(small, large, len(sides))
    ]
    if not clear:
        return None
    cut = max(clear, key=lambda cut: contrast(*sides[cut]))
    small, large = sides[cut]
    typical = median_low(survey.partners)
    crowded = f" A typical tree must sort {population:,} strings by {typical} true partners."
    return Pattern(
        "small-nodes",
        errors.kind,
        "Trees go wrong in nodes of few strings.",
        f"Down the faulty trees, {small.percent} of the splits of under {bars[cut][0]} strings "
        f"turn wrong, against {large.percent} of larger ones."
        + crowded
        * (2**typical > population),
        "strings in the node",
        marked(plain, range(cut)),
        Tally.of(plain).rate,
    )


def _ties(errors: Errors, survey: _Survey) -> Pattern | None:
    bars = errors.bars_by_number()
    cut = max(len(bars) // 4, 1)
    low, rest, last = Tally.of(bars[:cut]), Tally.of(bars[cut:]), bars[cut - 1].variables[-1]
    excess = low.wrong - errors.tally.rate * low.total
    from_ties = (survey.ties_won - survey.ties_due)[: last + 1].sum()
    if not stands_out(low, rest) or from_ties < _SHARE_DUE_TO_TIES * excess:
        return None
    return Pattern(
        "ties",
        errors.kind,
        "Spurious links gather on low-numbered variables, which win ties.",
        f"For {errors.range_name(0, last)}, {low.percent} of the unlinked pairs are spurious, "
        f"against {rest.percent} for the rest. "
        f"Tied splits made {survey.ties_won.sum():,} of the links.",
        "variable number",
        marked(bars, range(cut)),
        errors.tally.rate,
    )
