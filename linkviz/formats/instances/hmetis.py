"""Hypergraphs in the format of hMETIS: a vertex is a variable, and a hyperedge is a block."""

from collections.abc import Iterator
from itertools import islice, takewhile

from linkviz.formats.instances.format import Evidence, Format, Source, next_line, promised_lines
from linkviz.formats.text import Line, is_whole, plain_whole
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.runtime import limits

# By the header's fmt: whether hyperedges have weights, and whether vertices do.
_WEIGHTS = {0: (False, False), 1: (True, False), 10: (False, True), 11: (True, True)}


def metis_lines(source: Source) -> Iterator[Line]:
    """The lines of data, without the comments that % starts."""
    if "%" not in source.text:
        return source.lines()
    return (
        Line(number, data)
        for number, fields in source.lines()
        if (data := list(takewhile(lambda field: not field.startswith("%"), fields)))
    )


def _read(source: Source) -> Problem:
    lines = metis_lines(source)
    header = next_line(lines, "its header")
    if len(header.fields) not in (2, 3):
        header.fail("expected “hyperedges vertices”, and perhaps fmt.")
    hyperedges = header.size(0, limits.BLOCKS, "hyperedges")
    variables = header.size(1, limits.VARIABLES, "variables")
    if (fmt := header.whole(2) if header.fields[2:] else 0) not in _WEIGHTS:
        header.fail(f"fmt must be 0, 1, 10 or 11, not {fmt}.")
    is_weighted, has_vertex_weights = _WEIGHTS[fmt]
    blocks = tuple(
        _block(line, variables, is_weighted, source.function.rstrip("0123456789"))
        for line in promised_lines(lines, hyperedges, "hyperedges", header)
    )
    if has_vertex_weights:  # they balance a partition, and are no part of a fitness
        for line in promised_lines(lines, variables, "vertex weights", header):
            line.expect(1, "the weight of a vertex").real(0)
    for line in lines:
        line.fail(f"the header promises {hyperedges:,} hyperedges, but the file goes on.")
    return Problem(variables, blocks)


def _block(line: Line, variables: int, is_weighted: bool, function: str) -> Block:
    places = range(is_weighted, len(line.fields))
    if not places:
        line.fail("the hyperedge has a weight, but no vertices.")
    # Published netlists repeat vertices, which partitioners count once.
    members = dict.fromkeys(line.variable(at, variables, first=1) for at in places)
    return Block(tuple(members), function, (), line.real(0) if is_weighted else 1.0)


def _evidence(source: Source) -> Evidence:
    if source.suffix in (".hgr", ".hmetis"):
        return Evidence.MARK
    if not (counts := source.header(2) or source.header(3)):
        return Evidence.NONE
    hyperedges, variables, fmt = [*counts, 0][:3]
    if fmt not in _WEIGHTS:
        return Evidence.NONE
    is_weighted, has_vertex_weights = _WEIGHTS[fmt]
    promised = hyperedges + variables * has_vertex_weights
    widths = []
    for at, (_, fields) in enumerate(islice(metis_lines(source), 1, None)):
        if at < hyperedges:
            fits = _are_vertices(fields[is_weighted:], variables)
        else:
            fits = at < promised and len(fields) == 1
        if not fits:
            return Evidence.NONE
        widths.append(len(fields))
    if max(widths, default=0) < 2 + is_weighted:
        return Evidence.NONE
    # In a list of blocks of one order, the first may happen to count the others.
    may_be_a_block = set(widths) == {len(counts)} and hyperedges <= variables
    if len(widths) == promised:
        return Evidence.LAYOUT if may_be_a_block else Evidence.COUNTS
    return Evidence.NONE if may_be_a_block else Evidence.LAYOUT


def _are_vertices(fields: list[str], variables: int) -> bool:
    # A spreadsheet's error is left for the reader to report.
    fields = [field for field in fields if not field.startswith("#")]
    numbers = {int(field) for field in map(plain_whole, fields) if is_whole(field)}
    return 0 < len(numbers) == len(fields) and min(numbers) >= 1 and max(numbers) <= variables


HMETIS = Format(
    "hMETIS hypergraph",
    "an hMETIS hypergraph",
    _evidence,
    _read,
    "the sum of a block on each hyperedge",
)
