"""Fitness functions as people really have them: rounded, offset, in float32, or noisy."""

import numpy as np

import linkviz
from linkviz import Problem
from tests.support.references import all_strings

SHAPES = (
    "separate(trap4, blocks={blocks}",
    "chain(deceptive4, blocks={blocks}",
    "circle(trap4, blocks={blocks}",
    "chain(random3, blocks={variables}",
    "nk-adjacent({variables}, k=2",
    "maxsat({variables}, clauses={variables}",
    "grid(3, {blocks}",
    "grid(3, {blocks}, couplings=gaussian",
)
DENSE_SHAPES = "maxsat({variables}", "nk-random({variables}, k=3"


def random_problem(rng, is_small=False):
    """Small problems are dense too, which leaves few unlinked pairs to show rounding."""
    if is_small:
        shape = rng.choice(DENSE_SHAPES).format(variables=rng.integers(5, 11))
        return linkviz.load(f"{shape}, seed={rng.integers(10_000)})")
    sizes = {"blocks": rng.integers(4, 7), "variables": rng.integers(10, 17)}
    shape = rng.choice(SHAPES).format(**sizes)
    return linkviz.load(f"{shape}, shuffle=true, seed={rng.integers(10_000)})")


def _decimals(rng):
    digits = rng.integers(2, 10)
    return lambda f: np.round(f, digits)


def _one_decimal(rng):
    return lambda f: np.round(f, 1)


def _significant(rng):
    digits = rng.integers(5, 10)
    return lambda f: np.array([float(f"{value:.{digits}g}") for value in f])


def _whole(rng):
    return lambda f: np.floor(f).astype(int)


def _offset(rng):
    offset = 10.0 ** rng.integers(3, 18)
    return lambda f: f + offset


def _float32(rng):
    offset = rng.choice([0, 100, 10_000])
    return lambda f: (f + offset).astype(np.float32)


def _float16(rng):
    return lambda f: f.astype(np.float16)


def _gaussian(rng):
    deviation = rng.choice([1e-6, 0.01, 0.1])
    return lambda f: f + rng.normal(0, deviation, len(f))


def _rare(rng):
    rate, size = rng.choice([0.001, 0.01, 0.1]), rng.choice([1, -1000])
    return lambda f: f + size * (rng.random(len(f)) < rate)


def _counts(rng):
    deviation = rng.choice([0.3, 0.5, 2])
    return lambda f: np.round(f) + np.round(rng.normal(0, deviation, len(f)))


ROUNDING = {
    "decimals": _decimals,
    "one decimal": _one_decimal,
    "significant": _significant,
    "whole": _whole,
    "offset": _offset,
    "float32": _float32,
    "float16": _float16,
}
NOISE = {"gaussian": _gaussian, "rare": _rare, "counts": _counts}


def wrapped(problem, kind, rng):
    """The problem as a black box, and the factor by which that scales its changes of df."""
    spoil, scale = (ROUNDING | NOISE)[kind](rng), rng.choice([1, 1 / 7, rng.uniform(0.5, 3)])
    if kind in ("whole", "counts"):
        scale *= 10.0 ** rng.integers(2, 5)

    def score(strings):
        return spoil(scale * problem.evaluate(strings))

    return Problem.from_callable(score, problem.variables, batched=True), scale


def largest_change(problem, link):
    """The most that one end of a link changes the df of the other, by trying every string."""
    shared = tuple(block for block in problem.blocks if set(link) <= set(block.variables))
    used = sorted({variable for block in shared for variable in block.variables})
    strings = np.zeros((2 ** len(used), problem.variables), int)
    strings[:, used] = all_strings(len(used))
    values = Problem(problem.variables, shared).evaluate(strings).reshape((2,) * len(used))
    for end in link:
        values = np.diff(values, axis=used.index(end))
    return np.abs(values).max()
