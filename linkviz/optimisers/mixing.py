"""One string that climbs, and then takes bits from donors. Nothing is evaluated twice in a row."""

import numpy as np

from linkviz.methods.randomness import variable_tags
from linkviz.optimisers.linkage import Masks
from linkviz.optimisers.meter import Meter
from linkviz.optimisers.mixing_kernel import NO_DONOR, mix
from linkviz.optimisers.record import Crossing
from linkviz.problem.lookup import Lookup
from linkviz.runtime.arrays import Bits, Floats, Ints

_REMEMBERED = 1 << 18  # values. A new string takes the place of one whose key ends alike.
_TINY = float(np.finfo(float).tiny)


class Mixer:
    def __init__(self, meter: Meter, rng: np.random.Generator) -> None:
        variables = meter.variables
        self.string, self.value, self.key = np.zeros(variables, np.uint8), 0.0, np.uint64(0)
        self.crossings: list[Crossing] | None = None  # where they are wanted
        self._meter, self._rng = meter, rng
        self._computes = meter.shortcut is not None
        self._tables = meter.shortcut or Lookup(variables, ()).tables
        self._index = self._tables.origin
        self._tags = variable_tags(variables + 1)  # the last keeps the key of all zeros from 0
        self._keys, self._values = np.zeros(_REMEMBERED, np.uint64), np.zeros(_REMEMBERED)
        self._trial, self._no_donors = self.string.copy(), np.zeros((0, variables), np.uint8)
        self._singles = Masks.of([[variable] for variable in range(variables)])

    def start(self, string: Bits) -> None:
        tables, self.string = self._tables, string
        steps = np.bincount(tables.block_of, tables.stride * string[tables.member])
        self._index = tables.origin + steps.astype(np.int64)
        self.key = np.bitwise_xor.reduce(self._tags[:-1] * string) ^ self._tags[-1]
        slot = int(self.key) % _REMEMBERED
        if self._keys[slot] != self.key:
            self._evaluate(string, int(self.key))
        self.value = float(self._values[slot])

    def climb(self) -> None:
        """Flip bits in a random order, each if that gains, until none does."""
        singles = self._singles._replace(members=self._rng.permutation(len(self.string)))
        before = None
        while before != self.key:
            before = self.key
            self._try(singles, self._no_donors, self._meter.tolerance + _TINY)

    def mix(self, masks: Masks, donors: Bits) -> bool:
        """Keep each donor's bits unless f falls. Returns whether f has risen."""
        before, start, tolerance = self.value, self.string.copy(), self._meter.tolerance
        chosen = self._rng.integers(len(donors), size=len(masks.sizes))
        outcomes = np.full(len(chosen), np.nan)
        try:
            self._try(masks, donors, -tolerance, chosen, outcomes)
        finally:
            if self.crossings is not None:
                self.crossings += _replay(start, before, masks, donors, chosen, outcomes, tolerance)
        return self.value > before + tolerance

    def _try(
        self,
        masks: Masks,
        donors: Bits,
        least_gain: float,
        chosen: Ints | None = None,
        outcomes: Floats | None = None,
    ) -> None:
        meter, tables, mask, count = self._meter, self._tables, 0, len(masks.sizes)
        chosen = np.zeros(count, np.int64) if chosen is None else chosen
        outcomes = np.zeros(count) if outcomes is None else outcomes
        arrays = (
            *(tables.values, tables.stride, tables.block_of, tables.first_use, tables.use),
            *(self._index, self._tags, self._keys, self._values, self.string),
            *(*masks, donors, chosen, outcomes, self._trial),
        )
        while True:
            # The meter itself evaluates a new best, and the last string of the budget.
            allowance = meter.left - 1 if self._computes else 0
            ceiling = meter.best + meter.tolerance
            mask, key, self.value, computed, trial_key = mix(
                *arrays, mask, self.key, self.value, least_gain, ceiling, allowance
            )
            self.key = np.uint64(key)
            meter.evaluations += computed
            if mask == count:
                return
            self._evaluate(self._trial, int(trial_key), outcomes[mask:])

    def _evaluate(self, string: Bits, key: int, outcome: Floats | None = None) -> None:
        slot = key % _REMEMBERED
        self._keys[slot], self._values[slot] = key, self._meter.measure(string[None])[0]
        if outcome is not None:  # before the check, since this may be the step that ends the run
            outcome[0] = self._values[slot]
        self._meter.check()


def _replay(
    string: Bits,
    value: float,
    masks: Masks,
    donors: Bits,
    chosen: Ints,
    outcomes: Floats,
    tolerance: float,
) -> list[Crossing]:
    """The steps that were kept, and the first that was taken back."""
    crossings, has_undone = [], False
    for number in np.flatnonzero((chosen != NO_DONOR) & ~np.isnan(outcomes)).tolist():
        outcome = float(outcomes[number])
        is_kept = outcome - value >= -tolerance
        if is_kept or not has_undone:
            mask = np.zeros(len(string), bool)
            mask[masks.variables(number)] = True
            step = Crossing(
                string, donors[chosen[number]].copy(), mask, value, outcome, None, is_kept
            )
            crossings.append(step)
            has_undone |= not is_kept
            if is_kept:
                string, value = step.child, outcome
    return crossings
