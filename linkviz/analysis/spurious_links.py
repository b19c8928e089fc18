"""Why ILI reported a link that is not there: the first wrong split above it tells."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linkviz.analysis.findings import Finding
from linkviz.analysis.inspection import step_detail
from linkviz.analysis.neighbourhood import Neighbourhood
from linkviz.arrays import Link, partners
from linkviz.detectors.ili_record import IliRun
from linkviz.detectors.tree import LEAF, gains
from linkviz.problem.model import Problem
from linkviz.words import count

MORE_STRINGS = "More strings will fix this."


class StepReview:
    """The tree of one step, held against the true partners of its variable."""

    def __init__(self, problem: Problem, run: IliRun, step: int) -> None:
        self._problem, self._run, self._step = problem, run, step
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
            strangers = [v for v in link if v != self._variable and v not in self._partners]
            if not strangers:
                text = (
                    f"{name(link[0])} and {name(link[1])} are both "
                    f"partners of {name(self._variable)}"
                    ", and original ILI takes all that one tree tests for a single block."
                )
                yield Finding(link, "spurious", "removed", text, self._step, 0)
                continue
            node = self._first_test[strangers[0]]
            culprit = self._culprit[node]
            if culprit not in self._reasons:
                self._reasons[culprit] = self._reason(culprit)
            cause, text = self._reasons[culprit]
            if culprit != node:
                text = f"{name(strangers[0])} was tested below a wrong split. {text}"
            yield Finding(link, "spurious", cause, text, self._step, culprit)

    @cached_property
    def _around(self) -> Neighbourhood:
        return Neighbourhood(self._problem.blocks_of(self._variable), self._variable)

    def _reason(self, node: int) -> tuple[str, str]:
        name, tree, sample = self._problem.name, self._detail.tree, self._run.sample
        chosen, rows = int(tree.tests[node]), tree.rows_of(node)
        classes, size = self._detail.classes[rows], count(len(rows), "string")
        if self._run.settings.noise:
            strings = sample.part(rows, self._around.variables)
            clean = self._around.classes(strings, self._variable)
            if len(set(zip(clean, classes, strict=True))) > len(set(clean)):
                return "noise", (
                    f"{name(chosen)} was chosen to part strings whose df differ only by noise. "
                    "A wider tolerance puts them in one class."
                )
        scores = gains(sample.part(rows, [chosen, *self._partners]), classes)
        rival = int(np.nan_to_num(scores[1:], nan=-1).argmax()) if self._partners else 0
        available = self._run.candidates(self._step)
        if gone := [
            v
            for v, s in zip(self._partners, scores[1:], strict=True)
            if not available[v] and s >= 0
        ]:
            return "removed", (
                f"The true partner {name(gone[0])} had already been removed with an earlier group, "
                f"so {name(chosen)} was chosen in its place."
            )
        if not self._partners or np.isnan(scores[1 + rival]):
            return (
                "noise",
                f"{name(chosen)} was chosen to part strings whose df differ by rounding.",
            )
        path = tree.path(node)
        fixed = {int(tree.tests[tree.parent[below]]): tree.branch(below) for below in path[1:]}
        if not self._around.has_expected_gain(self._variable, fixed):
            return "no-gain", (
                f"{name(chosen)} won by chance at a node with {size}: no true partner of "
                f"{name(self._variable)} has any gain there on its own, however many strings "
                "there are. Probing will fix this."
            )
        ours, theirs = (f"{scores[at]:.{2 if scores[0] > 0.1 else 4}f}" for at in (0, 1 + rival))
        partner = f"the true partner {name(self._partners[rival])}"
        tied = scores[0] - scores[1 + rival] < 1e-9
        contest = (
            f"tied at {ours} with {partner}"
            if tied
            else f"scored {ours} against {theirs} for {partner}"
        )
        return "small-sample", (
            f"{name(chosen)} was chosen at a node with only {size}, where it {contest}. "
            + MORE_STRINGS
        )
