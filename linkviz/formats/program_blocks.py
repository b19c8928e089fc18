"""What the exports to Python and C++ share."""

from collections.abc import Iterator
from typing import NamedTuple

from linkviz.problem.model import Problem


class Row(NamedTuple):
    """A block is worth `values[start + Σ bit[variable] · step]`."""

    variables: list[int]
    start: int
    steps: list[int]
    values: list[float]
    comment: str


def block_rows(problem: Problem) -> Iterator[Row]:
    tables, first_value = problem.lookup.tables, problem.lookup.first_value
    for index, block in enumerate(problem.blocks):
        yield Row(
            list(block.variables),
            int(tables.origin[index] - first_value[index]),
            tables.stride[tables.first_member[index] : tables.first_member[index + 1]].tolist(),
            tables.values[first_value[index] : first_value[index + 1]].tolist(),
            f"{block.label} {block.name!r}" if block.name else block.label,
        )


def name_comments(problem: Problem, mark: str) -> str:
    """In quotes and with escapes, no name can end its comment or carry it on to the next line."""
    named = [(variable, name) for variable, name in enumerate(problem.names) if name]
    return "".join(f"{mark} Variable {variable} is {name!r}.\n" for variable, name in named)
