"""What an explanation is made of: a finding for each wrong link, summed up by cause."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from linkviz.arrays import Link
from linkviz.detectors.settings import Settings

CAUSES = {
    "small-sample": "A stranger outscored a true partner in a node with few strings.",
    "no-gain": "No true partner has any gain there, at any population, so the choice is chance.",
    "noise": "Strings that agree on all true partners got different df classes.",
    "rare-context": "No string that was tried is a witness of the link.",
    "masked": "A witness was there, but other splits made the leaves pure first.",
    "tolerance": "The tolerance merged classes that really differ.",
    "removed": "Original ILI takes each group out whole, so it cannot see overlaps.",
    "no-witness": "No string was found that confirms the link.",
    "constant-bit": "A bit had the same value in every optimum.",
    "rare-optimum": "The climbers almost never reach one block's optimum.",
    "few-optima": "There are too few distinct optima to tell blocks apart.",
    "merged": "The cut put separate blocks into one group.",
    "split": "The cut parted variables of one block.",
    "no-structure": "The optima show no block structure.",
}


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
    remedies: dict[str, Remedy] = field(default_factory=dict)  # by cause

    @cached_property
    def causes(self) -> list[tuple[str, int]]:
        """Each cause with its number of links, the main one first."""
        return Counter(finding.cause for finding in self.findings).most_common()

    @cached_property
    def by_link(self) -> dict[Link, Finding]:
        return {finding.link: finding for finding in self.findings}
