"""Changes to blocks and problems. Each returns a new value."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES, TABLE
from linkviz.problem.lookup import all_patterns
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.arrays import Floats


def random_table(variables: tuple[int, ...], rng: np.random.Generator) -> Block:
    limits.require(len(variables), limits.TABLE_ORDER, "variables in one table")
    return Block(variables, TABLE, tuple(rng.random(1 << len(variables)).round(6).tolist()))


def renumbered(block: Block, numbers: Mapping[int, int] | Sequence[int]) -> Block:
    variables = tuple(numbers[v] for v in block.variables)
    negated = frozenset(numbers[v] for v in block.negated)
    return Block(variables, block.function, block.values, block.weight, negated, block.name)


def with_function(block: Block, function: str) -> Block:
    """The block under another sub-function. Turned into values or a table, it keeps its shape."""
    if function not in (TABLE, BY_ONES):
        return replace(block, function=function, values=())
    values = np.array(block.outputs)
    if function == TABLE and not block.is_table:
        limits.require(block.order, limits.TABLE_ORDER, "variables in one table")
        values = values[all_patterns(block.order).sum(axis=1)]
    elif function == BY_ONES and block.is_table:
        ones = all_patterns(block.order).sum(axis=1, dtype=np.int64)
        values = np.bincount(ones, values) / np.bincount(ones)
    return replace(block, function=function, values=tuple(values.tolist()))


def with_inputs(block: Block, variables: tuple[int, ...]) -> Block:
    """The block over other variables.

    Its own values keep their place while the order stays. Otherwise a table ignores its new
    variables and reads those it lost as 0, and values by number of ones are stretched.
    """
    values: Floats = np.array(block.values)
    if block.is_table and len(variables) != block.order:
        limits.require(len(variables), limits.TABLE_ORDER, "variables in one table")
        place = {v: 1 << index for index, v in enumerate(reversed(block.variables))}
        values = values[
            all_patterns(len(variables)) @ np.array([place.get(v, 0) for v in variables])
        ]
    elif block.function == BY_ONES:
        stretched = np.linspace(0, block.order, len(variables) + 1)
        values = np.interp(stretched, np.arange(block.order + 1), values)
    negated = block.negated.intersection(variables)
    return replace(block, variables=variables, values=tuple(values.tolist()), negated=negated)


def with_blocks(problem: Problem, changes: Mapping[int, Block | None]) -> Problem:
    """Replace blocks by their index. None removes one."""
    blocks = (changes.get(index, block) for index, block in enumerate(problem.blocks))
    return replace(problem, blocks=tuple(block for block in blocks if block))


def resized(problem: Problem, variables: int) -> Problem:
    names = problem.names and (problem.names + ("",) * variables)[:variables]
    return replace(problem, variables=variables, names=names if any(names) else ())


def renamed(problem: Problem, variable: int, name: str) -> Problem:
    names = list(problem.names or [""] * problem.variables)
    names[variable] = "" if name == f"s{variable + 1}" else name
    return replace(problem, names=tuple(names) if any(names) else ())


def named_block(problem: Problem, number: int, name: str) -> Problem:
    """A block's own number is no name."""
    name = "" if name == str(number + 1) else name
    return with_blocks(problem, {number: replace(problem.blocks[number], name=name)})


def has_same_terms(one: Problem, other: Problem) -> bool:
    """Whether their variables and blocks differ at most in their names."""
    if (one.variables, len(one.blocks)) != (other.variables, len(other.blocks)):
        return False
    return one.blocks == other.blocks or all(
        a.unnamed == b.unnamed for a, b in zip(one.blocks, other.blocks, strict=True)
    )


def without_variables(problem: Problem, gone: Collection[int]) -> Problem:
    """Remove variables and close the gaps. Blocks shrink, and go once they are empty."""
    kept = sorted(set(range(problem.variables)).difference(gone))
    numbers = {old: new for new, old in enumerate(kept)}
    blocks = []
    for block in problem.blocks:
        if left := tuple(v for v in block.variables if v in numbers):
            shrunk = block if len(left) == block.order else with_inputs(block, left)
            blocks.append(renumbered(shrunk, numbers))
    names = tuple(problem.names[v] for v in kept) if problem.names else ()
    return replace(problem, variables=len(kept), blocks=tuple(blocks), names=names)


def merged(problem: Problem, kept: int, gone: int) -> Problem:
    """Let `kept` stand in for `gone` in every block, and remove `gone`."""
    changes = {
        index: _substituted(block, gone, kept)
        for index, block in enumerate(problem.blocks)
        if gone in block.variables and kept not in block.variables
    }
    return without_variables(with_blocks(problem, changes), {gone})


def split(problem: Problem, variable: int) -> Problem:
    """Give every block of a shared variable, except the first, a new variable of its own."""
    holders = problem.block_numbers_of(variable)
    changes = {
        index: _substituted(problem.blocks[index], variable, problem.variables + offset)
        for offset, index in enumerate(holders[1:])
    }
    return with_blocks(resized(problem, problem.variables + len(changes)), changes)


def joined(problem: Problem, other: Problem) -> Problem:
    """Both problems side by side, with the variables of `other` after those of `problem`."""
    grown = resized(problem, problem.variables + other.variables)
    numbers = range(problem.variables, grown.variables)
    return replace(
        grown, blocks=problem.blocks + tuple(renumbered(b, numbers) for b in other.blocks)
    )


def _substituted(block: Block, old: int, new: int) -> Block:
    return renumbered(block, {v: v for v in block.variables} | {old: new})
