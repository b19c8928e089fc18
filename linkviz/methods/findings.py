"""What an explanation is made of: a finding for each wrong link, their causes and patterns."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import Link, Links

Reason = tuple[str, str]  # a cause, and a sentence on one link

GENERAL_CAUSES = {
    "no-witness": "No string was found that confirms the link.",
    "not-expected": "The function has links that the expected blocks lack.",
    "only-expected": "The expected blocks have links that no string confirms.",
    "rare-context": "None of the run's strings is a witness of the link.",
    "unknown": "No cause could be confirmed.",
}
STRUCTURAL_CAUSES = {
    "two-apart": "The two are not linked, but share a true partner. The errors favour such pairs.",
    "cancelled": "The two share blocks whose effects on the pair cancel.",
}
TREE_CAUSES = {
    "constant-bit": "A bit has the same value in every string.",
    "overlap": "A cluster cannot hold a variable for two blocks, and a tree has no other way.",
    "merged": "One cluster holds variables that are not linked.",
    "split": "The two ends of a link end up in different clusters.",
}
WEIGHT_CAUSES = STRUCTURAL_CAUSES | {
    "low-threshold": "The threshold lets in pairs that weigh less than every true link.",
    "high-threshold": "The threshold keeps out links that weigh more than every other pair.",
    "outweighs": "The pair weighs as much as a true link, so no threshold parts the two.",
    "outweighed": "Pairs with no link weigh as much as the link, or more.",
}
NO_REMEDY = "No remedy that was tried makes this run exact."
HANDFUL = 8  # findings that are quicker to read than a summary of them


class Finding(NamedTuple):
    """Why one link is wrong.

    Attributes
    ----------
    link : tuple of int
        The pair of variables.
    kind : str
        "spurious", "missed" or, on a black box, "unconfirmed".
    cause : str
        The name of what was checked, such as "small-sample", or "unknown".
    text : str
        A sentence on this link.
    step, node : int or None
        The step to look at, and the node of its tree.
    brief : str
        A few words that tell it from others of its cause, if the method has any.
    """

    link: Link
    kind: str
    cause: str
    text: str
    step: int | None = None
    node: int | None = None
    brief: str = ""


class Bar(NamedTuple):
    """One class of pairs or of splits, and how many of them went wrong."""

    label: str
    wrong: int
    total: int
    links: Links  # the wrong links that it accounts for
    title: str  # of the class, such as "20 to 24 true partners"
    is_marked: bool = False  # whether the pattern lies here
    variables: tuple[int, ...] = ()  # for a class of variables

    @property
    def rate(self) -> float:
        return self.wrong / max(self.total, 1)


class Pattern(NamedTuple):
    """What the wrong links of one kind share: a checked statement, and the bars that show it."""

    name: str
    kind: str
    claim: str
    evidence: str  # the numbers behind the claim
    axis: str  # what tells the bars apart
    bars: list[Bar]
    base_rate: float  # of every bar, if the errors fell at random

    @property
    def sentence(self) -> str:
        return f"{self.claim} {self.evidence}"


class Remedy(NamedTuple):
    label: str
    settings: Settings


@dataclass(frozen=True, eq=False)
class Explanation:
    findings: list[Finding]
    meanings: Mapping[str, str] = field(default_factory=dict)  # by cause
    remedies: dict[str, Remedy] = field(default_factory=dict)  # by cause, where one works
    notes: tuple[str, ...] = ()  # what the search for witnesses found out about a black box
    patterns: tuple[Pattern, ...] = ()
    awaits_remedies: bool = False  # trying them takes far longer than the rest

    @cached_property
    def causes(self) -> list[tuple[str, int]]:
        """Each cause with its number of links, the main one first."""
        return Counter(finding.cause for finding in self.findings).most_common()

    @cached_property
    def by_link(self) -> dict[Link, Finding]:
        return {finding.link: finding for finding in self.findings}

    def with_remedies(self, remedies: dict[str, Remedy]) -> "Explanation":
        return replace(self, remedies=remedies, awaits_remedies=False)


def ranked_variables(findings: Iterable[Finding]) -> list[tuple[int, int]]:
    """Each variable that has wrong links, with their number. The worst comes first."""
    links = Counter(variable for finding in findings for variable in finding.link)
    return sorted(links.items(), key=lambda item: (-item[1], item[0]))
