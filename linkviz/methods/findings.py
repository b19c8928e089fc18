"""What an explanation is made of: a finding for each wrong link, summed up by cause."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import Link

Reason = tuple[str, str]  # a cause, and a sentence on one link

GENERAL_CAUSES = {
    "no-witness": "No string was found that confirms the link.",
    "not-expected": "The function has links that the expected blocks lack.",
    "only-expected": "The expected blocks have links that no string confirms.",
    "rare-context": "None of the run's strings is a witness of the link.",
    "unknown": "No cause could be confirmed.",
}
NO_REMEDY = "No remedy that was tried makes this run exact."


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
    """

    link: Link
    kind: str
    cause: str
    text: str
    step: int | None = None
    node: int | None = None


class Remedy(NamedTuple):
    label: str
    settings: Settings


@dataclass(frozen=True, eq=False)
class Explanation:
    findings: list[Finding]
    meanings: Mapping[str, str] = field(default_factory=dict)  # by cause
    remedies: dict[str, Remedy] = field(default_factory=dict)  # by cause, where one works
    notes: tuple[str, ...] = ()  # what the search for witnesses found out about a black box

    @cached_property
    def causes(self) -> list[tuple[str, int]]:
        """Each cause with its number of links, the main one first."""
        return Counter(finding.cause for finding in self.findings).most_common()

    @cached_property
    def by_link(self) -> dict[Link, Finding]:
        return {finding.link: finding for finding in self.findings}
