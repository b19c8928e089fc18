"""GOMEA's additively decomposable functions: a full table for each block."""

import numpy as np

from linkviz import limits
from linkviz.formats.instances.format import Format, Source, next_line
from linkviz.problem.block import Block
from linkviz.problem.functions import TABLE
from linkviz.problem.model import Problem
from linkviz.words import number


def _read(source: Source) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its header").expect(2, "variables blocks")
    variables = header.size(0, limits.VARIABLES, "variables")
    blocks = []
    for index in range(header.size(1, limits.BLOCKS, "blocks")):
        heading = next_line(lines, f"block {index + 1}")
        order = heading.size(0, limits.TABLE_ORDER, "variables in one table")
        heading.expect(order + 1, "k v1 … vk")
        own = tuple(heading.variable(at + 1, variables, first=0) for at in range(order))
        if not own or len(set(own)) < order:
            heading.fail("a block needs distinct variables.")
        table: dict[int, float] = {}
        while len(table) < 1 << order:
            line = next_line(lines, f"the end of block {index + 1}").expect(2, '"pattern" value')
            pattern = line.fields[0]
            if pattern.strip("01") or len(pattern) > order or int(pattern, 2) in table:
                line.fail(f"expected a new pattern of {order} bits, not “{pattern[:30]}”.")
            table[int(pattern, 2)] = line.real(1)
        blocks.append(Block(own, TABLE, tuple(value for _, value in sorted(table.items()))))
    for line in lines:
        line.fail(f"the header promises {len(blocks):,} blocks, but the file goes on.")
    return Problem(variables, tuple(blocks))


def _recognises(source: Source) -> bool:
    if len(source.opening) < 3 or source.widths[0] != 2:
        return False
    heading, entry = source.opening[1:3]
    return heading[0] == str(len(heading) - 1) and _is_entry(entry, heading)


def _is_entry(entry: list[str], heading: list[str]) -> bool:
    in_full = len(entry[0]) == len(heading) - 1
    return not entry[0].strip("01") and (len(entry) == 2 or (in_full and not entry[0].strip("0")))


def format_adf(problem: Problem) -> str:
    orders = [block.order for block in problem.blocks]
    limits.require(max(orders, default=0), limits.TABLE_ORDER, "variables in one adf table")
    limits.require(sum(1 + (1 << order) for order in orders), limits.FILE_LINES, "adf lines")
    lines = [f"{problem.variables} {len(problem.blocks)}"]
    for index, block in enumerate(problem.blocks):
        lines.append(" ".join(map(str, (block.order, *block.variables))))
        table = problem.lookup.expand(np.array([index]))[0].tolist()
        lines += [f'"{at:0{block.order}b}" {number(value)}' for at, value in enumerate(table)]
    return "\n".join(lines) + "\n"


ADF = Format("GOMEA's adf", "the sum of the tables", _recognises, _read)
