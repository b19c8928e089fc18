"""Why ILI reported a link that is not there: the first wrong split above it tells."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linkviz.methods.diagnosis.neighbourhood import Neighbourhood
from linkviz.methods.diagnosis.variety import Variety
from linkviz.methods.evidence.decision_tree import TIE, gains
from linkviz.methods.findings import Finding
from linkviz.methods.ili.inspection import step_detail
from linkviz.methods.ili.record import IliRun
from linkviz.methods.ili.splits import Splits
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints, Link, partners
from linkviz.runtime.words import count

_FEW_STRINGS = 100  # a node of up to so many is said to have “only” that many
_SMALL_GAIN, _SAME_GAIN = 0.1, 1e-9  # bits: one needs four decimals, the other is rounding


class StepReview:
    """The tree of one step, held against the true partners of its variable."""

    def __init__(self, problem: Problem, run: IliRun, step: int, variety: Variety) -> None:
        self._problem, self._run, self._step, self._variety = problem, run, step, variety
        self._detail = step_detail(problem, run, step)
        self._variable = self._detail.variable
        self._partners = partners(problem.truth.links, self._variable)
        self._reasons: dict[int, tuple[str, str]] = {}
        self._splits = Splits(self._detail.tree, self._partners)

    def findings(self, links: list[Link]) -> Iterator[Finding]:
        name = self._problem.name
        tree_name = f"tree of {name(self._variable)}"
        for link in links:
            unlinked = [v for v in link if v != self._variable and v not in self._partners]
            if not unlinked:
                text = (
                    f"{' and '.join(map(name, link))} are both partners of {name(self._variable)}"
                    ", and original ILI takes all that one tree tests for a single block."
                )
                yield Finding(link, "spurious", "removed", text, self._step, 0, tree_name)
                continue
            node = self._splits.first_test[unlinked[0]]
            first_wrong = int(self._splits.first_wrong[node])
            if first_wrong not in self._reasons:
                self._reasons[first_wrong] = self._reason(first_wrong)
            cause, text = self._reasons[first_wrong]
            if first_wrong != node:
                text = f"{name(unlinked[0])} was tested below a wrong split. {text}"
            brief = f"{tree_name}, {count(int(self._detail.tree.size[first_wrong]), 'string')}"
            yield Finding(link, "spurious", cause, text, self._step, first_wrong, brief)

    @cached_property
    def _around(self) -> Neighbourhood:
        return Neighbourhood(self._problem.blocks_of(self._variable), self._variable)

    @cached_property
    def _clean_classes(self) -> Ints:
        strings = self._run.sample.by_variable[self._around.variables].T
        return self._around.classes(strings, self._variable)

    def _reason(self, node: int) -> tuple[str, str]:
        name, tree, sample = self._problem.name, self._detail.tree, self._run.sample
        chosen, rows = int(tree.tests[node]), tree.rows_of(node)
        classes, size = self._detail.classes[rows], count(len(rows), "string")
        clean = self._clean_classes[rows].tolist()
        if len(set(zip(clean, classes.tolist(), strict=True))) > len(set(clean)):
            noise = "noise" if self._run.settings.noise else "rounding"
            return "noise", (
                f"{name(chosen)} was chosen at a node where {noise} had put strings with the same "
                "true df into different classes."
            )
        scores = np.nan_to_num(gains(sample.part(rows, [chosen, *self._partners]), classes), nan=-1)
        gain, partner_gains = scores[0], dict(zip(self._partners, scores[1:].tolist(), strict=True))
        available = self._run.candidates(self._step)
        for gone in (v for v, g in partner_gains.items() if not available[v] and g >= gain - TIE):
            return "removed", (
                f"The true partner {name(gone)} had already been removed with an earlier group, "
                f"so {name(chosen)} was chosen in its place."
            )
        path = tree.path(node)
        fixed = {int(tree.tests[tree.parent[below]]): tree.branch(below) for below in path[1:]}
        has_gain = self._around.has_expected_gain(self._variable, fixed)
        if has_gain is False:
            return "no-gain", (
                f"{name(chosen)} won by chance at a node with {size}: no true partner of "
                f"{name(self._variable)} has any gain there on its own, however many strings "
                "there are."
            )
        best, best_gain = max(partner_gains.items(), key=lambda item: item[1])
        digits, partner = 2 if gain > _SMALL_GAIN else 4, f"the true partner {name(best)}"
        outcome = f"scored {gain:.{digits}f} against {best_gain:.{digits}f} for {partner}"
        if gain - best_gain < _SAME_GAIN:
            outcome = f"tied at {gain:.{digits}f} with {partner}"
        only = "only " * (len(rows) <= _FEW_STRINGS)
        text = f"{name(chosen)} was chosen at a node with {only}{size}, where it {outcome}."
        if lack := self._variety.lack(sorted({chosen, *self._around.variables})):
            return "low-variety", f"{text} {lack}"
        if has_gain is None:
            return "unknown", f"{text} Its blocks are too wide to tell whether more strings help."
        return "small-sample", text
