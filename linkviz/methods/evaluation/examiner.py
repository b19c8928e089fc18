"""Watching a function for noise and rounding while a method works on it.

A method hands over each witness that it is about to rely on. When one shows that the function is
noisier or coarser than was thought, the work starts again with that knowledge.
"""

from collections.abc import Callable
from dataclasses import replace
from math import ceil
from typing import TypeVar

import numpy as np

from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.noise import NoMajorityError, measure_noise, robust, vote
from linkviz.methods.evaluation.rounding import TABLE_VARIABLES, all_settings, rounding_in
from linkviz.methods.evidence.behaviour import Behaviour, RareNoise, SteadyNoise
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.randomness import Stream, random_stream
from linkviz.runtime.arrays import Bits, Floats

Work = TypeVar("Work")

_FIRST_CHECK = 32  # strings evaluated twice before any work, which shows all but rare noise
_COARSER = 100  # times the known rounding: a second one, such as decimals kept in a float32
_MOST_NOISE_OVER_A_STEP = 4  # any more, and the resolution is coarser than the rounding
_SIGMAS_IN_A_STEP = 6  # of an averaged change, so that it rounds to the right number of steps


class _StartAgainError(Exception):
    pass


def note_float_error(fitness: Fitness) -> None:
    """Record what 64-bit floats could hide at the size of the values seen so far."""
    if fitness.is_black_box:
        error = 0.0 if fitness.outputs.are_exact else fitness.float_error
        fitness.behaviour = replace(fitness.behaviour, float_error=error)


class Examiner:
    def __init__(self, fitness: Fitness, seed: int | None) -> None:
        self.fitness = fitness
        self._rng = random_stream(seed, Stream.EXAMINATION)
        # By pair: a witness whose change is small enough to be rounding.
        self._suspects: dict[frozenset[int], Witness] = {}
        self._involved: set[int] = set()  # their variables
        self._examined = 0  # how many there were at the last examination

    def supervise(self, work: Callable[[], Work]) -> Work:
        """Do some work, and again for as long as it brings out something new in the function."""
        while True:
            try:
                if not self.fitness.behaviour.noise:
                    self.check_repeatable(self._random_strings(_FIRST_CHECK))
                was_rounded = bool(self.fitness.behaviour.rounding)
                result = work()
                self.settle_suspects()
                if self.fitness.behaviour.rounding and not was_rounded:
                    raise _StartAgainError  # the values alone gave it away, after work had begun
            except NoMajorityError as error:
                noise = measure_noise(self.fitness, error.string, self._rng, may_be_rare=False)
                self.fitness.behaviour = replace(self.fitness.behaviour, noise=noise)
            except _StartAgainError:
                pass
            else:
                return result
            finally:
                note_float_error(self.fitness)
            self._forget_suspects()

    def values(self, strings: Bits, to_report: bool = False) -> Floats:
        """f of each string, with rare noise voted out, and steady noise averaged below a step."""
        noise = self.fitness.behaviour.noise
        if isinstance(noise, RareNoise):
            return vote(self.fitness, noise, strings, to_report)
        if noise:
            repeats = (2 * _SIGMAS_IN_A_STEP * noise.deviation / self._step_under(noise)) ** 2
            return robust(self.fitness.repeat(strings, ceil(repeats)))[0]
        return self.fitness.evaluate(strings)

    def check_repeatable(self, strings: Bits) -> None:
        """Evaluate strings twice."""
        if self.fitness.is_exact:
            self.fitness.evaluations += 2 * len(strings)
        elif not self.fitness.behaviour.noise:
            self.fitness.repeated += len(strings)
            gaps = np.ptp(self.fitness.repeat(strings, 2), axis=1)
            if gaps.max() > self.fitness.repeat_tolerance:
                self._found_noise(strings[gaps.argmax()])

    def check_values(self, strings: Bits, values: Floats) -> None:
        """Evaluate strings again, whose values are being relied on."""
        self.fitness.repeated += len(strings)
        gaps = np.abs(self.fitness.evaluate(strings) - values)
        if gaps.max() > self.fitness.repeat_tolerance:
            self._found_noise(strings[gaps.argmax()])

    def confirm(self, witness: Witness) -> bool:
        """Evaluate the four strings of a witness again. Steady noise calls for a `Prober`."""
        fitness = self.fitness
        if fitness.is_exact:
            fitness.evaluations += 4
            return True
        strings = witness.corners(fitness.variables)
        values = self.values(strings, to_report=True)
        fitness.repeated += len(strings)
        before, after = values[0] - values[1], values[2] - values[3]
        holds = bool(abs(after - before) > fitness.value_tolerance)
        moved = max(abs(before - witness.before), abs(after - witness.after))
        # The user's tolerance excuses noise only for as long as it makes no false witness.
        allowed = 2 * (fitness.repeat_tolerance if holds else fitness.float_error)
        if moved > allowed and not fitness.behaviour.noise:
            self._found_noise(strings[0])
        return holds

    def suspect_rounding(self, witness: Witness) -> None:
        """Keep a witness whose change is small enough, and examine once there are enough."""
        behaviour, change = self.fitness.behaviour, abs(witness.after - witness.before)
        if isinstance(behaviour.noise, SteadyNoise):
            step = self._step_under(behaviour.noise)
            change = step * round(change / step) if step else 0
        if not self.fitness.is_black_box or change <= _COARSER * behaviour.rounding:
            return
        if change < behaviour.real_step / 2:  # a finer scale than the one that was cleared
            self._forget_suspects()
        if self.fitness.outputs.suspect(change):
            self._suspects[frozenset(witness[:2])] = witness
            self._involved |= set(witness[:2])
            if not self._examined and len(self._involved) >= TABLE_VARIABLES:
                self.settle_suspects()

    def settle_suspects(self) -> None:
        """Decide whether the small changes seen are rounding, and again if they spread."""
        if len(self._suspects) > self._examined:
            self.examine_rounding()
            smallest = min(abs(own.after - own.before) for own in self._suspects.values())
            self.fitness.behaviour = replace(self.fitness.behaviour, real_step=smallest)
            self._examined = len(self._suspects)

    def _forget_suspects(self) -> None:
        self._suspects, self._involved, self._examined = {}, set(), 0
        self.fitness.behaviour = replace(self.fitness.behaviour, real_step=0.0)

    def examine_rounding(self) -> None:
        """Evaluate all settings of a few variables, those of suspect witnesses first."""
        fitness = self.fitness
        if not fitness.is_black_box or fitness.variables < 2:
            return
        if fitness.behaviour.rounding and not self._suspects:
            return
        known = list(self._suspects.values())
        suspects = [known[at] for at in self._rng.permutation(len(known))]
        ends = [end for witness in suspects for end in (witness.variable, witness.partner)]
        others = self._rng.permutation(fitness.variables).tolist()
        variables = list(dict.fromkeys(ends + others))[:TABLE_VARIABLES]
        around = suspects[0].string(fitness.variables) if suspects else self._random_strings(1)[0]
        strings = np.tile(around, (2 ** len(variables), 1))
        strings[:, variables] = all_settings(len(variables))
        values = self.values(strings)
        table = values.reshape((2,) * len(variables))
        if isinstance(noise := fitness.behaviour.noise, SteadyNoise):
            step = self._step_under(noise)
            table = step * np.round((table - table.flat[0]) / step)
        error = max(fitness.float_error, fitness.behaviour.rounding)
        if (rounding := rounding_in(table, fitness.outputs, error)) > error:
            if not noise:  # a few wrong values make terms of every order too
                self.check_values(strings, values)
            fitness.allow_for_rounding(rounding)
            raise _StartAgainError

    def _step_under(self, noise: SteadyNoise) -> float:
        """The step between the values, if it is large enough for averaging to bring it out."""
        step = self.fitness.outputs.last_digit or float(self.fitness.outputs.are_whole)
        return step if noise.deviation <= _MOST_NOISE_OVER_A_STEP * step else 0.0

    def _found_noise(self, string: Bits) -> None:
        self.fitness.behaviour = Behaviour(measure_noise(self.fitness, string, self._rng))
        raise _StartAgainError

    def _random_strings(self, count: int) -> Bits:
        return self._rng.integers(2, size=(count, self.fitness.variables), dtype=np.uint8)
