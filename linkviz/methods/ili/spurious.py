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

_FEW_STRINGS = 100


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
        self._culprit = [-1] * len(true)  # by node: the first wrong split on the way to it
        self._first_test: dict[int, int] = {}
        for node, (parent, tested) in enumerate(
            zip(tree.parent.tolist(), tree.tests.tolist(), strict=True)
        ):
            above = self._culprit[parent] if node else -1
            self._culprit[node] = node if above < 0 and not true[node] else above
            earlier = self._first_test.setdefault(tested, node)
            if self._culprit[node] == node and self._culprit[earlier] != earlier:
                self._first_test[tested] = node

    def findings(self, links: list[Link]) -> Iterator[Finding]:
        name = self._problem.name
        for link in links:
            unlinked = [v for v in link if v != self._variable and v not in self._partners]
            if not unlinked:
                text = (
                    f"{name(link[0])} and {name(link[1])} are both "
                    f"partners of {name(self._variable)}"
                    ", and original ILI takes all that one tree tests for a single block."
                )
                yield Finding(link, "spurious", "removed", text, self._step, 0)
                continue
            node = self._first_test[unlinked[0]]
            culprit = self._culprit[node]
            if culprit not in self._reasons:
                self._reasons[culprit] = self._reason(culprit)
            cause, text = self._reasons[culprit]
            if culprit != node:
                text = f"{name(unlinked[0])} was tested below a wrong split. {text}"
            yield Finding(link, "spurious", cause, text, self._step, culprit)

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
        own, rivals = scores[0], dict(zip(self._partners, scores[1:].tolist(), strict=True))
        available = self._run.candidates(self._step)
        for gone in (v for v in rivals if not available[v] and rivals[v] >= own - TIE):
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
        rival = max(rivals, key=rivals.__getitem__)
        ours, theirs = (f"{score:.{2 if own > 0.1 else 4}f}" for score in (own, rivals[rival]))
        contest = (
            f"tied at {ours} with the true partner {name(rival)}"
            if own - rivals[rival] < 1e-9
            else f"scored {ours} against {theirs} for the true partner {name(rival)}"
        )
        only = "only " * (len(rows) <= _FEW_STRINGS)
        text = f"{name(chosen)} was chosen at a node with {only}{size}, where it {contest}."
        if lack := self._variety.lack(sorted({chosen, *self._around.variables})):
            return "low-variety", f"{text} {lack}"
        if has_gain is None:
            return "unknown", f"{text} Its blocks are too wide to tell whether more strings help."
        return "small-sample", text
