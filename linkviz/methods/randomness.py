"""Independent random streams, all derived from a run's one seed."""

from enum import IntEnum

import numpy as np

from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import Ints, Words
from linkviz.runtime.errors import InputError


class Stream(IntEnum):
    STRINGS = 0
    ORDER = 1
    NOISE = 2
    CHECKS = 3
    SEARCH = 4
    EXAMINATION = 5
    AUDIT = 6


def random_stream(seed: int | None, stream: Stream, *key: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, *key)))


def perturbation_order(settings: Settings, variables: int) -> Ints:
    """The variables that the settings name first, then the others in the seed's order."""
    shuffled = random_stream(settings.seed, Stream.ORDER).permutation(variables)
    if not settings.order:
        return shuffled
    for variable in min(settings.order), max(settings.order):
        if not 0 <= variable < variables:
            raise InputError(f"The order names s{variable + 1}, but there are s1 to s{variables}.")
    return np.concatenate([settings.order, shuffled[~np.isin(shuffled, settings.order)]])


def variable_tags(variables: int) -> Words:
    """A fixed random 64-bit number for each variable. Sums of them name sets of variables."""
    tags: Words = np.random.default_rng(0).bit_generator.random_raw(variables)
    return tags
