"""Correlations between the bits of a set of optima, and what counts as beyond chance."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from linkviz.runtime.arrays import Bits

Singles = NDArray[np.float32]

FEW_OPTIMA = 20  # below this, only exact relations count
ALIKE = 1 - 1e-4  # a correlation of 1, less rounding
_FALSE_ALARMS = 1e-3  # the chance that noise passes one whole family of tests


def standardised(optima: Bits) -> Singles:
    """One row a variable, centred and of length 1, so that dot products are correlations."""
    return unit_rows(np.ascontiguousarray(optima.T, np.float32))


def unit_rows(rows: Singles) -> Singles:
    centred = rows - rows.mean(axis=1, keepdims=True)
    unit: Singles = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
    return unit


def critical(tests: float) -> float:
    """How many standard errors make a finding among so many tests."""
    return -NormalDist().inv_cdf(_FALSE_ALARMS / 2 / max(tests, 1))


def share_inside(bits: Singles, groups: list[list[int]]) -> float:
    """How much of the correlation beyond chance lies inside the groups, from 0 to 1."""
    optima = bits.shape[1]

    def beyond_chance(rows: Singles) -> float:
        gram = rows @ rows.T if len(rows) < optima else rows.T @ rows
        varying = float(np.square(rows).sum(dtype=np.float64))
        pairs = varying * (varying - 1)
        return float(np.square(gram).sum(dtype=np.float64)) - varying - pairs / max(optima - 1, 1)

    inside = sum(beyond_chance(bits[group]) for group in groups if len(group) > 1)
    return inside / max(beyond_chance(bits), inside, 1e-9)
