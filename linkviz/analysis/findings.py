"""What an explanation is made of: a finding for each wrong link, summed up by cause."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import Link

CAUSES = {
    "small-sample": "Among few strings, an unlinked variable had as much gain as a true partner.",
    "low-variety": "The given strings are much more alike than random ones.",
    "no-gain": "No true partner has any gain there, at any population, so the choice is chance.",
    "noise": "Noise moved df, so that equal values looked different or a real change was lost.",
    "rare-context": "None of the run's strings is a witness of the link.",
    "masked": "A witness was there, but other variables hid it.",
    "tolerance": "The tolerance took df values that really differ for the same.",
    "removed": "Original ILI takes each group out whole, so it cannot see overlaps.",
    "no-witness": "No string was found that confirms the link.",
    "not-expected": "The function has links that the expected blocks lack.",
    "only-expected": "The expected blocks have links that no string confirms.",
    "constant-bit": "A bit had the same value in every optimum.",
    "rare-optimum": "Hardly any of the optima hold one block's best value.",
    "few-optima": "There are too few distinct optima to tell blocks apart.",
    "merged": "One group holds variables that are not linked.",
    "split": "No group holds both ends of a link.",
    "no-structure": "The optima show no block structure.",
    "unknown": "No cause could be confirmed.",
}
NO_REMEDY = "No remedy that was tried makes this run exact."


class Finding(NamedTuple):
    link: Link
    kind: str  # spurious, missed or, on a black box, unconfirmed
    cause: str
    text: str
    step: int | None = None  # where to look
    node: int | None = None  # of that step's tree


class Remedy(NamedTuple):
    label: str
    settings: Settings


@dataclass(frozen=True, eq=False)
class Explanation:
    findings: list[Finding]
    remedies: dict[str, Remedy] = field(default_factory=dict)  # by cause, where one works
    notes: tuple[str, ...] = ()  # what the search for witnesses found out about a black box

    @cached_property
    def causes(self) -> list[tuple[str, int]]:
        """Each cause with its number of links, the main one first."""
        return Counter(finding.cause for finding in self.findings).most_common()

    @cached_property
    def by_link(self) -> dict[Link, Finding]:
        return {finding.link: finding for finding in self.findings}
