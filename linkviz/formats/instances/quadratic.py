"""Formats that list pairs with a weight: MAX-CUT, QUBO and Ising spin glasses."""

from collections.abc import Iterator
from itertools import islice

from linkviz import limits
from linkviz.formats.instances.format import Format, Source, next_line
from linkviz.formats.text import Line, is_number, require_count
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES
from linkviz.problem.model import Problem

Entry = tuple[int, int, float]


def _entries(lines: Iterator[Line], variables: int, first: int, promised: int) -> list[Entry]:
    limits.require(promised, limits.BLOCKS, "entries")
    entries = [
        (
            line.expect(3, "i j weight").variable(0, variables, first),
            line.variable(1, variables, first),
            line.real(2),
        )
        for line in islice(lines, limits.BLOCKS + 1)
    ]
    require_count(len(entries), promised, "entries")
    return entries


def _edge_list(source: Source) -> tuple[int, list[Entry]]:
    lines = source.lines()
    header = next_line(lines, "its header").expect(2, "variables entries")
    variables = header.size(0, limits.VARIABLES, "variables")
    return variables, _entries(lines, variables, 1, header.whole(1))


def _products(variables: int, entries: list[Entry], off_diagonal: int) -> Problem:
    blocks = (
        Block((i,), "onemax", weight=-q)
        if i == j
        else Block((i, j), BY_ONES, (0.0, 0.0, 1.0), -off_diagonal * q)
        for i, j, q in entries
    )
    return Problem(variables, tuple(blocks))


def _spins(variables: int, entries: list[Entry]) -> Problem:
    blocks = (
        Block((i,), BY_ONES, (1.0, 1.0), coupling)
        if i == j
        else Block((i, j), "spin", (), coupling)
        for i, j, coupling in entries
    )
    return Problem(variables, tuple(blocks))


def _read_maxcut(source: Source) -> Problem:
    variables, entries = _edge_list(source)
    return Problem(
        variables, tuple(Block((i, j), "parity", (), w) for i, j, w in entries if i != j)
    )


def _read_qubo(source: Source) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its header").expect(6, "p qubo 0 variables diagonals couplers")
    variables = header.size(3, limits.VARIABLES, "variables")
    return _products(variables, _entries(lines, variables, 0, header.whole(4) + header.whole(5)), 1)


def _read_p3(source: Source) -> Problem:
    lines = source.lines()
    best = next_line(lines, "its header").expect(2, "energy string")
    if best.fields[1].strip("01"):
        best.fail("the best string must be written out in 0 and 1.")
    limits.require(variables := len(best.fields[1]), limits.VARIABLES, "variables")
    couplings = next_line(lines, "the number of couplings").expect(1, "couplings").whole(0)
    return _spins(variables, _entries(lines, variables, 0, couplings))


def _read_dsmga2(source: Source) -> Problem:
    lines = source.lines()
    variables = next_line(lines, "its header").expect(1, "spins").size(0, limits.VARIABLES, "spins")
    next_line(lines, "the least energy").expect(1, "energy per spin").real(0)
    # The file gives no count. These spin glasses are tori, with two couplings a spin.
    return _spins(variables, _entries(lines, variables, 1, 2 * variables))


def _is_edge_list(source: Source) -> bool:
    first, *others = source.widths
    mostly_triples = others.count(3) * 2 >= len(others) > 0
    weights_with_commas = others and set(others) <= {3, 4} and len(others) > 3
    return (
        first == 2
        and all(map(is_number, source.opening[0]))
        and bool(mostly_triples or weights_with_commas)
    )


def _is_biqmac(source: Source) -> bool:
    """The syntax is MAX-CUT's. Only a matrix has diagonal entries."""
    return _is_edge_list(source) and (
        source.suffix == ".sparse" or any(i == j for i, j, _ in _edge_list(source)[1])
    )


MAXCUT = Format("MAX-CUT edge list", "the weight of the cut", _is_edge_list, _read_maxcut)
BIQMAC = Format(
    "Biq Mac matrix",
    "−(Σ qᵢᵢxᵢ + 2 Σ qᵢⱼxᵢxⱼ)",
    _is_biqmac,
    lambda source: _products(*_edge_list(source), off_diagonal=2),
)
QUBO = Format(
    "qbsolv QUBO", "−Σ qᵢⱼxᵢxⱼ", lambda source: source.opening[0][:2] == ["p", "qubo"], _read_qubo
)
ISING_P3 = Format(
    "P3 Ising spin glass",
    "Σ J sᵢsⱼ, the negated energy",
    lambda source: (
        source.widths[:2] == [2, 1] or (source.widths == [2] and source.opening[0][0][0] == "-")
    ),
    _read_p3,
)
ISING_DSMGA2 = Format(
    "DSMGA-II Ising spin glass",
    "Σ J sᵢsⱼ, the negated energy",
    lambda source: (
        source.widths[0] == 1 and (source.widths[1:2] == [1] or source.widths[1:3] == [2, 3])
    ),
    _read_dsmga2,
)
