"""Pelikan's NK landscapes with nearest-neighbour interactions."""

from linkviz import limits
from linkviz.formats.instances.format import Format, Source, next_line
from linkviz.formats.text import is_number, require_count
from linkviz.problem.block import Block
from linkviz.problem.functions import TABLE
from linkviz.problem.model import Problem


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
        own = tuple(int(v) for v in permutation[start : start + order])  # the last are cut short
        first = number << order
        blocks.append(Block(own, TABLE, tuple(numbers[first : first + (1 << len(own))])))
    return Problem(variables, tuple(blocks))


def _recognises(source: Source) -> bool:
    if source.widths[0] != 3 or len(source.opening) < 2:
        return False
    values = [float(field) for field in source.opening[1][:64] if is_number(field)]
    return len(values) == 64 or any(value % 1 for value in values)


NK = Format("Pelikan's NK landscape", "the sum of the tables", _recognises, _read)
