"""Random landscapes: NK and MAX-SAT."""

from functools import partial

import numpy as np

from linkviz.problem.block import Block
from linkviz.problem.edits import random_table
from linkviz.problem.generators.family import Family, Option, require_room
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_CLAUSES_A_VARIABLE = 4.27  # where random 3-SAT turns unsatisfiable, and is hardest


def _nk(rng: np.random.Generator, variables: int, k: int, adjacent: bool) -> Problem:
    if k >= variables:
        raise InputError(f"k must be less than the number of variables, {variables}.")
    require_room(variables, variables, k + 1, tables=True)
    blocks = []
    for variable in range(variables):
        offsets = np.arange(k) if adjacent else rng.choice(variables - 1, k, replace=False)
        neighbours = (variable + 1 + offsets) % variables
        blocks.append(random_table((variable, *neighbours.tolist()), rng))
    return Problem(variables, tuple(blocks))


def _maxsat(rng: np.random.Generator, variables: int, clauses: int, order: int) -> Problem:
    if order > variables:
        raise InputError(f"A clause cannot have more than the {variables} variables.")
    clauses = clauses or round(_CLAUSES_A_VARIABLE * variables)
    require_room(variables, clauses, order)
    blocks = []
    for _ in range(clauses):
        members = rng.choice(variables, order, replace=False)
        negated = frozenset(members[rng.random(order) < 0.5].tolist())
        blocks.append(Block(tuple(members.tolist()), "clause", negated=negated))
    return Problem(variables, tuple(blocks))


_VARIABLES = Option("variables", "Variables", 20)
_NK_OPTIONS = (_VARIABLES, Option("k", "Neighbours (k)", 2, least=0))

NK_ADJACENT = Family(
    "NK, adjacent",
    "A random table for each variable and the k that follow it.",
    _NK_OPTIONS,
    partial(_nk, adjacent=True),
)
NK_RANDOM = Family(
    "NK, random",
    "A random table for each variable and k others drawn at random.",
    _NK_OPTIONS,
    partial(_nk, adjacent=False),
)
MAXSAT = Family(
    "Random MAX-SAT",
    "Random clauses. With the number of clauses at 0, there are 4.27 for each variable.",
    (
        _VARIABLES,
        Option("clauses", "Clauses", 0, least=0, most=limits.BLOCKS),
        Option("order", "Literals", 3),
    ),
    _maxsat,
)
