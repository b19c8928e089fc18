"""The steps of a run, kept as the links that each one reports and withdraws."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkviz.runtime import limits
from linkviz.runtime.arrays import (
    NO_LINKS,
    Flags,
    Ints,
    Links,
    among,
    as_links,
    link_keys,
    links_of_keys,
)

NO_VARIABLE = -1
_NONE = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Timeline:
    variables: Ints  # by step: the one in hand, or NO_VARIABLE
    spent: Ints  # by step: the evaluations so far
    sightings: Links  # every (variable, partner) that was reported, in order
    sighted_in: Ints  # by sighting: its step
    # By sighting: the step that withdraws it, or the number of steps. None where all links stay.
    withdrawn_in: Ints | None = None
    repeats: Flags | None = None  # by sighting: whether its link is there. Needed with the above.
    set_aside_in: Ints | None = None  # by variable: the step after which it takes no more part

    def __len__(self) -> int:
        return len(self.variables)

    @cached_property
    def is_new(self) -> Flags:
        """By sighting: whether it brings a link that was not there."""
        if self.withdrawn_in is not None:
            return np.ones(len(self.sightings), bool) if self.repeats is None else ~self.repeats
        is_first = np.zeros(len(self.sightings), bool)
        is_first[self._lasting[1]] = True
        return is_first

    @cached_property
    def goes_by_variable(self) -> bool:
        """Whether it has a variable in hand in some step, and in each that reports a link."""
        has_one = self.variables != NO_VARIABLE
        return bool(has_one.any() and has_one[self.sighted_in].all())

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

    def ending_on(self, links: Links) -> "Timeline":
        """With one more step, after which just these links stand."""
        steps, added = len(self), links[~among(links, self.links)]
        stays = (self.ends_in == steps) & among(as_links(self.sightings), links)
        return Timeline(
            np.append(self.variables, NO_VARIABLE),
            np.append(self.spent, self.spent[-1]),
            np.concatenate([self.sightings, added]),
            np.append(self.sighted_in, np.full(len(added), steps)),
            np.append(self.ends_in + stays, np.full(len(added), steps + 1)),
            np.append(~self.is_new, np.zeros(len(added), bool)),
        )

    def until(self, steps: int) -> "Timeline":
        """Its first steps alone."""
        kept = slice(self.sightings_of(steps).start)
        return Timeline(
            self.variables[:steps],
            self.spent[:steps],
            self.sightings[kept],
            self.sighted_in[kept],
            np.minimum(self.ends_in[kept], steps),
            ~self.is_new[kept],
        )

    def sightings_of(self, step: int) -> slice:
        return slice(*np.searchsorted(self.sighted_in, [step, step + 1]).tolist())

    @cached_property
    def _lasting(self) -> tuple[Links, Ints]:
        lasting = np.flatnonzero(self.ends_in == len(self))
        keys, first = np.unique(link_keys(as_links(self.sightings))[lasting], return_index=True)
        return links_of_keys(keys), lasting[first]


NO_STEPS = Timeline(_NONE, _NONE, NO_LINKS, _NONE)


class TimelineBuilder:
    """Each step is given as all the links that stand by then."""

    def __init__(self, has_variables: bool = True) -> None:
        self._has_variables = has_variables
        self.spent: list[int] = []
        self._variables: list[int] = []
        self._new = [NO_LINKS]
        self._withdrawn: list[tuple[Ints, int]] = []  # sightings, and the step
        self._keys: Ints = np.zeros(0, np.int64)  # of the links that stand
        self._sightings = self._keys
        self._count = 0

    def add(self, links: Links, evaluations: int = 0) -> None:
        keys, first = np.unique(link_keys(as_links(links)), return_index=True)
        stays, is_new = np.isin(self._keys, keys), ~np.isin(keys, self._keys)
        new = links[first[is_new]]
        self._withdrawn.append((self._sightings[~stays], len(self.spent)))
        sightings = np.empty(len(keys), np.int64)
        sightings[~is_new] = self._sightings[stays]
        sightings[is_new] = self._count + np.arange(len(new))
        self._keys, self._sightings, self._count = keys, sightings, self._count + len(new)
        # A variable is in hand where every new link starts from it.
        starts = np.unique(new[:, 0])
        self._variables.append(
            int(starts[0]) if len(starts) == 1 and self._has_variables else NO_VARIABLE
        )
        self._new.append(new)
        self.spent.append(evaluations)
        limits.require(len(self.spent), limits.STEPS, "or more steps")
        limits.require(self._count, limits.PAIRS, "links over all steps")

    def timeline(self) -> Timeline:
        steps = len(self.spent)
        withdrawn_in = np.full(self._count, steps)
        for sightings, step in self._withdrawn:
            withdrawn_in[sightings] = step
        sighted_in = np.repeat(np.arange(steps), [len(new) for new in self._new[1:]])
        variables, spent = np.array([self._variables, self.spent], np.int64)
        return Timeline(variables, spent, np.concatenate(self._new), sighted_in, withdrawn_in)


def timeline_of_witnesses(sightings: Links, spent: list[int]) -> Timeline:
    """A step for each stretch of links that were found from one variable."""
    opens_step = np.diff(sightings[:, 0], prepend=-1) != 0
    by_step = np.array(spent, np.int64)[np.roll(opens_step, -1)]
    return Timeline(sightings[opens_step, 0], by_step, sightings, np.cumsum(opens_step) - 1)
