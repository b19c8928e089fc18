"""Measuring a function's noise, and getting clear answers in spite of it."""

from collections.abc import Callable
from math import ceil, log, sqrt

import numpy as np

from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.behaviour import RareNoise, SteadyNoise
from linkviz.runtime.arrays import Bits, Floats

_STRINGS, _REPEATS = 8, 32  # to measure the noise on
_USUAL_SHARE = 0.75  # noise is rare where strings have their majority value this often
_EFFECTS, _EFFECT_REPEATS = 48, 16  # flips that show how large the function's own effects are
_OUTLIERS = 0.1  # the share at each end of a sample that is pulled in before averaging

# The resolution is half of a smallish effect, within these multiples of the noise. The finest
# takes about 150 repeats of each string, and the coarsest about 5. Large effects say nothing of
# the size of links, so even then a link that stands clear of the noise is found.
_FINEST, _COARSEST = 0.5, 3
_BELOW_NOTICE = 2e-3  # of an effect. Rounding may hide under slight noise, and must stay hidden.

_SIGMAS_TO_FOLLOW, _SIGMAS_TO_REPORT, _SIGMAS_TO_DISMISS = 4.5, 6, 2
_FEWEST_TO_REPORT = 16  # repeats, so that the sample shows its own spread
_MOST_REPEATS = 4096

_RISK_TO_FOLLOW, _RISK_TO_REPORT = 1e-4, 1e-10  # that a wrong value wins a vote
_MOST_VOTES = 200


class NoMajorityError(Exception):
    """A string has no usual value, so the noise is not rare after all."""

    def __init__(self, string: Bits) -> None:
        self.string = string


def measure_noise(
    fitness: Fitness, unsteady: Bits, rng: np.random.Generator, may_be_rare: bool = True
) -> SteadyNoise | RareNoise:
    """The noise on a string that was seen to be `unsteady`, and on some random ones."""
    strings = rng.integers(2, size=(_STRINGS, fitness.variables), dtype=np.uint8)
    strings[0] = unsteady
    samples = fitness.repeat(strings, _REPEATS)
    is_usual = np.abs(samples - np.median(samples, axis=1)[:, None]) <= fitness.float_error
    if may_be_rare and is_usual.mean() >= _USUAL_SHARE and is_usual.mean(axis=1).min() > 0.5:
        return RareNoise(1 + int((~is_usual).sum()), fitness.repeated + samples.size)
    deviation = sqrt(np.mean(robust(samples)[1])) or float(samples.std(axis=1).max())
    effect = _smallish_effect(fitness, deviation, rng)
    coarsest = max(_COARSEST * deviation, _BELOW_NOTICE * effect)
    return SteadyNoise(deviation, min(max(effect / 2, _FINEST * deviation), coarsest))


def votes_to_lead(noise: RareNoise, to_report: bool) -> int:
    odds = (noise.wrong + 1) / (noise.repeated - noise.wrong)
    return ceil(log(_RISK_TO_REPORT if to_report else _RISK_TO_FOLLOW) / log(odds))


def vote(fitness: Fitness, noise: RareNoise, strings: Bits, to_report: bool = False) -> Floats:
    """Each string's usual value: the first to lead all others together by enough votes."""
    lead = votes_to_lead(noise, to_report)
    votes = fitness.repeat(strings, lead)
    usual: Floats = votes[:, 0].copy()
    for row in np.flatnonzero(np.ptp(votes, axis=1) > fitness.float_error):
        cast = votes[row]
        while 2 * np.sum(np.abs(cast - np.median(cast)) <= fitness.float_error) < len(cast) + lead:
            if len(cast) > _MOST_VOTES:
                raise NoMajorityError(strings[row])
            cast = np.append(cast, fitness.repeat(strings[row : row + 1], lead))
        usual[row] = np.median(cast)
    return usual


def average(
    noise: SteadyNoise, sample: Callable[[int], Floats], least: float, to_report: bool = False
) -> tuple[Floats, bool]:
    """The means of a test's four strings, and whether they show a change of df above `least`.

    `sample(n)` gives n values for each string. n doubles until the change is clear of the noise,
    or clearly smaller than the resolution.
    """
    sigmas = _SIGMAS_TO_REPORT if to_report else _SIGMAS_TO_FOLLOW
    # With fewer repeats than these, hardly any test could be dismissed.
    repeats = ceil((2 * _SIGMAS_TO_DISMISS * noise.deviation / noise.resolution) ** 2)
    repeats = max(repeats, _FEWEST_TO_REPORT * to_report)
    least = max(least, noise.resolution / 2)
    while True:
        means, variances = robust(sample(repeats))
        # The noise may be stronger here than where it was measured.
        error = sqrt(max(variances.sum(), 4 * noise.deviation**2) / repeats)
        change = abs(means[0] - means[1] - means[2] + means[3])
        if change > max(sigmas * error, least):
            return means, True
        dismissed = change + _SIGMAS_TO_DISMISS * error < max(noise.resolution, 2 * least)
        if dismissed or repeats >= _MOST_REPEATS:
            return means, False
        repeats *= 2


def robust(samples: Floats) -> tuple[Floats, Floats]:
    """The winsorised mean of each row, and Yuen's variance to go with it."""
    size = samples.shape[1]
    cut = int(_OUTLIERS * size)
    ordered = np.sort(samples, axis=1)
    pulled_in = np.clip(ordered, ordered[:, cut, None], ordered[:, size - 1 - cut, None])
    return pulled_in.mean(axis=1), pulled_in.var(axis=1) * (size / (size - 2 * cut)) ** 2


def _smallish_effect(fitness: Fitness, deviation: float, rng: np.random.Generator) -> float:
    """The lower quartile of the df values that stand out from the noise, or 0 if none does."""
    strings = rng.integers(2, size=(_EFFECTS, fitness.variables), dtype=np.uint8)
    flipped = strings.copy()
    flipped[np.arange(_EFFECTS), rng.integers(fitness.variables, size=_EFFECTS)] ^= 1
    before, after = (robust(fitness.repeat(own, _EFFECT_REPEATS))[0] for own in (strings, flipped))
    effects = np.abs(before - after)
    clear = effects[effects > 3 * deviation * sqrt(2 / _EFFECT_REPEATS)]
    return float(np.quantile(clear, 0.25)) if len(clear) else 0.0
