"""Pelikan's NK landscapes with nearest-neighbour interactions."""

from linkviz.formats.instances.format import Evidence, Format, Source, next_line
from linkviz.formats.text import is_numeric, is_whole, require_count
from linkviz.problem.block import Block
from linkviz.problem.functions import TABLE
from linkviz.problem.model import Problem
from linkviz.runtime import limits

_LONG = 64  # values in a line: a block or a row of data hardly ever has so many


def _read(source: Source) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its header").expect(3, "n k step")
    variables = header.size(0, limits.VARIABLES, "variables")
    order = header.size(1, limits.TABLE_ORDER - 1, "neighbours") + 1
    starts = range(0, variables, header.whole(2, least=1))
    table_values = len(starts) << order
    limits.require(table_values, limits.TABLE_VALUES, "table values")
    numbers = [line.real(index) for line in lines for index in range(len(line.fields))]
    require_count(len(numbers), table_values + 1 + variables, "numbers")
    permutation = numbers[table_values + 1 :]
    if sorted(permutation) != list(range(variables)):
        header.fail(f"the file must end with a permutation of 0 to {variables - 1}.")
    blocks = []
    for number, start in enumerate(starts):
        members = tuple(map(int, permutation[start : start + order]))  # the last are cut short
        first = number << order
        blocks.append(Block(members, TABLE, tuple(numbers[first : first + (1 << len(members))])))
    return Problem(variables, tuple(blocks))


def _evidence(source: Source) -> Evidence:
    if len(source.opening) < 2 or not (counts := source.header(3)):
        return Evidence.NONE
    variables, neighbours, step = counts
    if not (neighbours < min(variables, 32) and 0 < step <= variables):
        return Evidence.NONE
    table = 2 << neighbours
    promised = 3 + len(range(0, variables, step)) * table + 1 + variables
    if sum(source.all_widths) == promised:
        return Evidence.COUNTS
    values = source.opening[1]
    has_decimals = any(is_numeric(value) and not is_whole(value) for value in values[:_LONG])
    # Rows as wide as the first are those of a table with three columns.
    if len(values) != 3 and (has_decimals or (len(values) % table == 0 and len(values) > 2)):
        return Evidence.LAYOUT if has_decimals or len(values) >= _LONG else Evidence.TRACE
    return Evidence.NONE


NK = Format(
    "Pelikan's NK landscape",
    "one of Pelikan's NK landscapes",
    _evidence,
    _read,
    "the sum of the tables",
)
