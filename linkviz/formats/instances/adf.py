"""GOMEA's additively decomposable functions: a full table for each block."""

import re

import numpy as np

from linkviz.formats.instances.format import Evidence, Format, Source, next_line
from linkviz.formats.text import is_whole
from linkviz.problem.block import Block
from linkviz.problem.functions import TABLE
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.words import number


def _read(source: Source) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its header").expect(2, "variables blocks")
    variables = header.size(0, limits.VARIABLES, "variables")
    blocks = []
    for index in range(header.size(1, limits.BLOCKS, "blocks")):
        heading = next_line(lines, f"block {index + 1}")
        order = heading.size(0, limits.TABLE_ORDER, "variables in one table")
        heading.expect(order + 1, "k v1 … vk")
        members = tuple(heading.variable(at + 1, variables, first=0) for at in range(order))
        if not members or len(set(members)) < order:
            heading.fail("a block needs distinct variables.")
        table: dict[int, float] = {}
        while len(table) < 1 << order:
            line = next_line(lines, f"the end of block {index + 1}").expect(2, '"pattern" value')
            pattern = line.fields[0]
            if pattern.strip("01") or len(pattern) > order or int(pattern, 2) in table:
                line.fail(f"expected a new pattern of {order} bits, not “{pattern[:30]}”.")
            table[int(pattern, 2)] = line.real(1)
        blocks.append(Block(members, TABLE, tuple(value for _, value in sorted(table.items()))))
    for line in lines:
        line.fail(f"the header promises {len(blocks):,} blocks, but the file goes on.")
    return Problem(variables, tuple(blocks))


def _evidence(source: Source) -> Evidence:
    if len(source.opening) < 2 or not (counts := source.header(2)):
        return Evidence.NONE
    order, *variables = source.opening[1]
    if order != str(len(variables)) or not 0 < len(variables) <= limits.VARIABLES:
        return Evidence.NONE
    if re.search(r'^"[01]+" +[-+.\d]', source.head, re.MULTILINE):
        return Evidence.MARK
    # A spreadsheet drops the patterns' quotes and leading zeros.
    table = source.opening[2:][: 1 << min(len(variables), 6)]
    patterns = {int(entry[0], 2) for entry in table if not entry[0].strip("01")}
    if 0 not in patterns or not all(is_whole(v) and int(v) < counts[0] for v in variables):
        return Evidence.NONE
    if len(patterns) == len(table) > 1 and all(len(entry) == 2 for entry in table):
        return Evidence.COUNTS
    return Evidence.TRACE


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


ADF = Format(
    "GOMEA's adf",
    "a function in GOMEA's adf format",
    _evidence,
    _read,
    "the sum of the tables",
)
