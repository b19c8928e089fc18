"""Optimal mixing on a pyramid of populations, after Thierens and Bosman, and Goldman and Punch."""

from itertools import count

import numpy as np

from linkviz.methods.evidence.population import Population
from linkviz.optimisers.linkage import Linkage, Masks
from linkviz.optimisers.meter import Meter
from linkviz.optimisers.mixing import Mixer
from linkviz.optimisers.record import History, Moment
from linkviz.optimisers.trees import masks_of_neighbours, masks_of_tree
from linkviz.runtime.arrays import Bits

_MOST_IDLE = 300  # climbs in a row that meet no new string, after which there are none to meet


class _Level:
    def __init__(self, variables: int) -> None:
        self.strings: Bits = np.zeros((0, variables), np.uint8)
        self.values: list[float] = []
        self._tree: Masks | None = None

    def add(self, string: Bits, value: float) -> None:
        self.strings = np.concatenate([self.strings, string[None]])
        self.values.append(value)
        self._tree = None

    def masks(self, linkage: Linkage, rng: np.random.Generator) -> Masks:
        if linkage.kind == "groups":
            return linkage.nested_masks
        if linkage.kind == "positions":
            return masks_of_neighbours(self.strings.shape[1], rng)
        self._tree = self._tree or masks_of_tree(self.strings, rng)
        return self._tree


def search(
    meter: Meter,
    linkage: Linkage,
    rng: np.random.Generator,
    population: int | None,
    history: History | None,
) -> None:
    """A string that a level improves joins the next, so there is no population to choose."""
    mixer, idle = Mixer(meter, rng), 0
    pyramid: list[_Level] = []
    seen: set[int] = set()

    def join(height: int) -> None:
        if int(mixer.key) not in seen:
            seen.add(int(mixer.key))
            pyramid.extend([_Level(meter.variables)] * (height == len(pyramid)))
            pyramid[height].add(mixer.string, mixer.value)

    for climb in count(1):
        before, is_over = meter.evaluations, True
        mixer.crossings = [] if history else None
        try:
            mixer.start(rng.integers(2, size=meter.variables, dtype=np.uint8))
            mixer.climb()
            join(0)
            climbed = mixer.value
            for height, level in enumerate(pyramid):
                if mixer.mix(level.masks(linkage, rng).smallest_first(rng), level.strings):
                    join(height + 1)
            if mixer.value <= climbed + meter.tolerance:  # a forced improvement
                masks = pyramid[0].masks(linkage, rng).smallest_first(rng)
                if mixer.mix(masks, meter.string[None]):
                    join(1)
            idle = idle + 1 if meter.evaluations == before else 0
            is_over = idle == _MOST_IDLE
        finally:
            if history and (is_over or history.wants(climb)):
                history.moments.append(_moment(climb, meter, linkage, pyramid, mixer, history))
        meter.check()
        if is_over:
            return


def _moment(
    climb: int,
    meter: Meter,
    linkage: Linkage,
    pyramid: list[_Level],
    mixer: Mixer,
    history: History,
) -> Moment:
    values = [value for level in pyramid for value in level.values]
    strings = [level.strings for level in pyramid]
    if meter.best > max(values, default=-np.inf):  # the run has ended on its way up
        values.append(meter.best)
        strings.append(meter.string[None])
    shown = history.sample(np.concatenate(strings), np.array(values))
    lowest = Population.of(strings[0]) if linkage.kind == "tree" else None
    crossings = (mixer.crossings or [])[-history.rows :]
    return Moment(climb, meter.evaluations, shown, len(values), crossings, lowest)
