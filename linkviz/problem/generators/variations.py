"""What every family can have: copies, scaled weights, and variables shuffled or negated."""

from dataclasses import replace

import numpy as np

from linkviz.problem.edits import renumbered
from linkviz.problem.generators.family import Option
from linkviz.problem.masks import random_mask, with_mask
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

VARIATIONS = (
    Option("copies", "Copies", 1),
    Option("weights", "Weights", "equal", choices=("equal", "linear", "exponential")),
    Option("shuffle", "Shuffle", False),
    Option("mask", "Mask", False),
    Option("seed", "Seed", 1, least=0, most=2**31 - 1),
)

_MOST_DOUBLINGS = 300  # 2^300 is still under the limit on a weight


def vary(
    problem: Problem, rng: np.random.Generator, copies: int, weights: str, shuffle: bool, mask: bool
) -> Problem:
    variables = problem.variables * copies
    limits.require(variables, limits.VARIABLES, "variables")
    limits.require(len(problem.blocks) * copies, limits.BLOCKS, "blocks")
    if weights == "exponential" and len(problem.blocks) * copies > _MOST_DOUBLINGS:
        raise InputError(f"Exponential weights are limited to {_MOST_DOUBLINGS} blocks.")
    blocks = list(problem.blocks)
    if shuffle or copies > 1:
        coding = rng.permutation(variables) if shuffle else np.arange(variables)
        numberings = coding.reshape(copies, -1).tolist()
        blocks = [renumbered(block, numbers) for numbers in numberings for block in problem.blocks]
    if weights != "equal":
        blocks = [
            replace(block, weight=block.weight * (index + 1 if weights == "linear" else 2**index))
            for index, block in enumerate(blocks)
        ]
    varied = Problem(variables, tuple(blocks))
    # The mask is drawn last, so that the structure of a seed stays as it is.
    return with_mask(varied, random_mask(variables, rng)) if mask else varied
