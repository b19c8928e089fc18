"""Blocks that repeat at regular steps, as the terms of one sum."""

from collections.abc import Iterator
from dataclasses import dataclass

from linkviz.problem.block import Block
from linkviz.problem.model import Problem

_FEWEST = 3  # any two blocks are regular


@dataclass(frozen=True)
class Series:
    """Block i, from 0, is the first with each variable moved i steps on, in a circle."""

    first: Block
    steps: tuple[int, ...]
    length: int

    def wraps(self, variables: int) -> bool:
        moves = zip(self.first.variables, self.steps, strict=True)
        return any(start + (self.length - 1) * step >= variables for start, step in moves)


def fold(problem: Problem) -> list[Series]:
    """Every block is in one series, if need be by itself."""
    alike: dict[object, list[Block]] = {}
    for block in problem.blocks:
        negations = tuple(variable in block.negated for variable in block.variables)
        alike.setdefault((block.function, block.values, block.weight, negations), []).append(block)
    return [series for blocks in alike.values() for series in _runs(blocks, problem.variables)]


def _runs(blocks: list[Block], variables: int) -> Iterator[Series]:
    def steps_to(at: int) -> tuple[int, ...]:
        pairs = zip(blocks[at - 1].variables, blocks[at].variables, strict=True)
        return tuple((later - earlier) % variables for earlier, later in pairs)

    start = 0
    while start < len(blocks):
        end = start + 1
        steps = steps_to(end) if end < len(blocks) else ()
        while end < len(blocks) and steps_to(end) == steps:
            end += 1
        if end - start < _FEWEST:
            end, steps = start + 1, (0,) * blocks[start].order
        yield Series(blocks[start], steps, end - start)
        start = end
