"""The steps of a run, kept as the links that each one reports and withdraws."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkviz.runtime.arrays import NO_LINKS, Flags, Ints, Links, as_links, link_keys, links_of_keys

NO_VARIABLE = -1
_NONE = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Timeline:
    variables: Ints  # by step: the one in hand, or NO_VARIABLE
    spent: Ints  # by step: the evaluations so far
    sightings: Links  # every (variable, partner) that was reported, in order
    sighted_in: Ints  # by sighting: its step
    # By sighting: the step that withdraws it, or the number of steps. None where all links stay,
    # and only then may a step report a link that is already there.
    withdrawn_in: Ints | None = None
    set_aside_in: Ints | None = None  # by variable: the step after which it takes no more part

    def __len__(self) -> int:
        return len(self.variables)

    @cached_property
    def is_new(self) -> Flags:
        """By sighting: whether it brings a link that was not there."""
        if self.withdrawn_in is not None:
            return np.ones(len(self.sightings), bool)
        is_first = np.zeros(len(self.sightings), bool)
        is_first[self._lasting[1]] = True
        return is_first

    @cached_property
    def ends_in(self) -> Ints:
        """By sighting: the first step after which its link is gone."""
        ends = self.withdrawn_in
        return np.full(len(self.sightings), len(self)) if ends is None else ends

    @property
    def links(self) -> Links:
        """Those left at the end, as sorted rows (i, j) with i < j."""
        return self._lasting[0]

    @cached_property
    def found_in(self) -> Ints:
        """By link: the step from which it stays."""
        return self.sighted_in[self._lasting[1]]

    def standing(self, counted: Flags | bool = True) -> Ints:
        """By step: how many links there are, of all sightings or of some."""
        counted, steps = self.is_new & counted, len(self)
        came = np.bincount(self.sighted_in[counted], minlength=steps + 1)
        went = np.bincount(self.ends_in[counted], minlength=steps + 1)
        return (came - went).cumsum()[:steps]

    def sightings_of(self, step: int) -> slice:
        return slice(*np.searchsorted(self.sighted_in, [step, step + 1]).tolist())

    @cached_property
    def _lasting(self) -> tuple[Links, Ints]:
        lasting = np.flatnonzero(self.ends_in == len(self))
        keys, first = np.unique(link_keys(as_links(self.sightings))[lasting], return_index=True)
        return links_of_keys(keys), lasting[first]


NO_STEPS = Timeline(_NONE, _NONE, NO_LINKS, _NONE)
