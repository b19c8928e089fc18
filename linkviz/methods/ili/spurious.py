"""Why ILI reported a link that is not there: the first wrong split above it tells."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linkviz.methods.diagnosis.neighbourhood import Neighbourhood
from linkviz.methods.diagnosis.variety import Variety
from linkviz.methods.evidence.decision_tree import LEAF, TIE, gains
from linkviz.methods.findings import Finding
from linkviz.methods.ili.inspection import step_detail
from linkviz.methods.ili.record import IliRun
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, partners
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
        tree = self._detail.tree
        true = np.isin(tree.tests, [LEAF, self._variable, *self._partners]).tolist()
        self._wrong_split = [-1] * len(true)  # by node: the first wrong split on the way to it
        self._first_test: dict[int, int] = {}
        for node, (parent, tested) in enumerate(np.c_[tree.parent, tree.tests].tolist()):
            above = self._wrong_split[parent] if node else -1
            self._wrong_split[node] = node if above < 0 and not true[node] else above
            earlier = self._first_test.setdefault(tested, node)
            if self._wrong_split[node] == node and self._wrong_split[earlier] != earlier:
                self._first_test[tested] = node

    def findings(self, links: list[Link]) -> Iterator[Finding]:
        name = self._problem.name
        for link in links:
            unlinked = [v for v in link if v != self._variable and v not in self._partners]
            if not unlinked:
                text = (
                    f"{' and '.join(map(name, link))} are both partners of {name(self._variable)}"
                    ", and original ILI takes all that one tree tests for a single block."
                )
                yield Finding(link, "spurious", "removed", text, self._step, 0)
                continue
            node = self._first_test[unlinked[0]]
            wrong_split = self._wrong_split[node]
            if wrong_split not in self._reasons:
                self._reasons[wrong_split] = self._reason(wrong_split)
            cause, text = self._reasons[wrong_split]
            if wrong_split != node:
                text = f"{name(unlinked[0])} was tested below a wrong split. {text}"
            yield Finding(link, "spurious", cause, text, self._step, wrong_split)

    @cached_property
    def _around(self) -> Neighbourhood:
        return Neighbourhood(self._problem.blocks_of(self._variable), self._variable)

    def _reason(self, node: int) -> tuple[str, str]:
        name, tree, sample = self._problem.name, self._detail.tree, self._run.sample
        chosen, rows = int(tree.tests[node]), tree.rows_of(node)
        classes, size = self._detail.classes[rows], count(len(rows), "string")
        clean = self._around.classes(sample.part(rows, self._around.variables), self._variable)
        if len(set(zip(clean, classes, strict=True))) > len(set(clean)):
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
