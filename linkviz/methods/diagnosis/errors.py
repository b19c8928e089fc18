"""The wrong links of one kind, held against all the pairs that could have gone wrong so."""

from collections.abc import Sequence
from functools import cached_property
from math import comb

import numpy as np

from linkviz.methods.diagnosis.chance import Tally
from linkviz.methods.findings import Bar, Finding
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints, Links, among, as_links

_RANGES = 8  # of variable numbers; as many bars as a small plot has room for


def links_by_variable(links: Links, variables: int) -> Ints:
    return np.bincount(links.ravel(), minlength=variables)


class Errors:
    """Any link of the structure could be missed, and any other pair reported.

    Where there is no true or expected structure, the confirmed links stand in for it.
    """

    def __init__(self, problem: Problem, run: Run, findings: Sequence[Finding], kind: str) -> None:
        self._problem, self.kind = problem, kind
        self.findings = [finding for finding in findings if finding.kind == kind]
        self.links = as_links([finding.link for finding in self.findings])
        self.wrong = links_by_variable(self.links, problem.variables)
        self.word = "unexpected" if problem.box and kind == "spurious" else kind
        self.structure, self.structure_word = problem.truth.links, problem.truth_word
        if kind == "unconfirmed":
            self.structure = run.links[~among(run.links, self.links)]
            self.structure_word = "confirmed"
        self.partners = links_by_variable(self.structure, problem.variables)
        if kind == "missed":
            self.candidates, self.candidate_word = self.partners, f"{self.structure_word} links"
        else:
            self.candidates = problem.variables - 1 - self.partners
            self.candidate_word = "unlinked pairs"

    @cached_property
    def tally(self) -> Tally:
        return Tally(len(self.links), int(self.candidates.sum()) // 2)

    @property
    def subject(self) -> str:
        return f"{self.word.capitalize()} links"

    def candidates_among(self, variables: list[int]) -> int:
        """The pairs that could have gone wrong, with both ends among some variables."""
        linked = int(np.isin(self.structure, variables).all(axis=1).sum())
        return linked if self.kind == "missed" else comb(len(variables), 2) - linked

    def bar(self, variables: Ints, label: str, title: str) -> Bar:
        """Of some variables. A pair counts once for each end that it has among them."""
        return Bar(
            label,
            int(self.wrong[variables].sum()),
            int(self.candidates[variables].sum()),
            self.links[np.isin(self.links, variables).any(axis=1)],
            title,
            variables=tuple(variables.tolist()),
        )

    def bars_by_number(self) -> list[Bar]:
        everyone = np.arange(self._problem.variables)
        return [
            self.bar(part, str(part[0] + 1), self.range_name(part[0], part[-1]))
            for part in np.array_split(everyone, min(_RANGES, len(everyone)))
        ]

    def range_name(self, first: int, last: int) -> str:
        return " to ".join(self._problem.name(int(end)) for end in sorted({first, last}))
