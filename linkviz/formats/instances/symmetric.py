"""The QUBOs of QOBLIB and OR-Library, which list one triangle of a symmetric matrix."""

from collections.abc import Iterator
from itertools import islice

from linkviz.formats.instances.format import (
    Evidence,
    Format,
    Source,
    marked_if,
    next_line,
    promised_lines,
)
from linkviz.formats.instances.quadratic import (
    Entry,
    are_entries,
    counted_pairs_evidence,
    entry,
    products,
)
from linkviz.formats.text import Line, commented, is_whole
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError


def _matrix(header: Line, lines: Iterator[Line]) -> tuple[int, list[Entry]]:
    """Its size and upper triangle. `i j` and `j i` are one entry, so they must agree."""
    variables = header.size(0, limits.VARIABLES, "variables")
    promised = header.size(1, limits.BLOCKS, "entries")
    triangle: dict[tuple[int, int], tuple[float, int]] = {}
    for line in promised_lines(lines, promised, "entries", header):
        i, j, q = entry(line, variables, first=1)
        earlier, place = triangle.setdefault((i, j) if i < j else (j, i), (q, line.number))
        if earlier != q:
            line.fail(
                f"line {place} gives {i + 1} {j + 1} another value. "
                "The matrix is symmetric, and has one entry for a pair."
            )
    return variables, [(i, j, q) for (i, j), (q, _) in triangle.items()]


def _read_qs(source: Source) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its header").expect(2, "variables entries")
    variables, entries = _matrix(header, lines)
    for line in lines:
        line.fail(f"the header promises {header.whole(1):,} entries, but the file goes on.")
    blocks = products(entries, diagonal=-1, off_diagonal=-2)
    stated = commented(source.text, "ObjectiveOffset")
    if stated and (offset := stated.expect(1, "the offset").real(0)):
        blocks += (Block((0,), BY_ONES, (1.0, 1.0), -offset),)
    return Problem(variables, blocks)


def _count_problems(source: Source) -> int:
    return next_line(source.lines(), "its header").expect(1, "problems").whole(0, least=1)


def _read_orlib(source: Source) -> Problem:
    problems, lines = _count_problems(source), islice(source.lines(), 1, None)
    if not 1 <= source.pick <= problems:
        raise InputError(f"There is no problem {source.pick}. The file has 1 to {problems:,}.")
    for number in range(1, problems + 1):
        header = next_line(lines, f"problem {number} of {problems:,}")
        header.expect(2, "variables entries")
        if number == source.pick:
            variables, entries = _matrix(header, lines)
        else:
            for line in promised_lines(lines, header.whole(1), "entries", header):
                line.expect(3, "i j weight")
    for line in lines:
        line.fail("the last problem is complete, but the file goes on.")
    return Problem(variables, products(entries, diagonal=1, off_diagonal=2))


def _qs_evidence(source: Source) -> Evidence:
    has_comment = source.has_line(r"#\W{0,9}(ObjectiveOffset|Vars\W+Non-zeros)")
    return marked_if(has_comment or (source.suffix == ".qs" and counted_pairs_evidence(source)))


def _orlib_evidence(source: Source) -> Evidence:
    if source.widths[:2] != [1, 2] or not all(map(is_whole, source.opening[0] + source.opening[1])):
        return Evidence.NONE
    problems, (variables, entries) = source.header(1)[0], map(int, source.opening[1])
    if not are_entries(source.opening[2:][:entries], variables):
        return Evidence.NONE
    widths = [len(line.fields) for line in islice(source.lines(), 2, 3 + entries)]
    next_header = [2] if problems > 1 else []
    fits = widths[:entries].count(3) == entries and widths[entries:] == next_header
    return Evidence.COUNTS if fits else Evidence.LAYOUT


QS = Format(
    "QOBLIB QUBO",
    "a QOBLIB QUBO (.qs)",
    _qs_evidence,
    _read_qs,
    "−(c + Σ qᵢᵢxᵢ + 2 Σ qᵢⱼxᵢxⱼ)",
)
ORLIB = Format(
    "OR-Library QUBO",
    "an OR-Library file of QUBOs",
    _orlib_evidence,
    _read_orlib,
    "Σ qᵢᵢxᵢ + 2 Σ qᵢⱼxᵢxⱼ",
    count_problems=_count_problems,
)
