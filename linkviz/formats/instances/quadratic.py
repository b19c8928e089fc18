"""Formats that list pairs with a weight: MAX-CUT, QUBO and Ising spin glasses."""

from collections.abc import Iterator
from itertools import islice

from linkviz.formats.instances.format import Evidence, Format, Source, marked_if, next_line
from linkviz.formats.text import Line, is_numeric, is_whole, require_count, without_closing_letter
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES
from linkviz.problem.model import Problem
from linkviz.runtime import limits

Entry = tuple[int, int, float]


def entry(line: Line, variables: int, first: int) -> Entry:
    line.expect(3, "i j weight")
    return line.variable(0, variables, first), line.variable(1, variables, first), line.real(2)


def _entries(lines: Iterator[Line], variables: int, first: int, promised: int) -> list[Entry]:
    limits.require(promised, limits.BLOCKS, "entries")
    entries = [entry(line, variables, first) for line in islice(lines, limits.BLOCKS + 1)]
    require_count(len(entries), promised, "entries")
    return entries


def _edge_list(source: Source) -> tuple[int, list[Entry]]:
    lines = source.lines()
    first = next_line(lines, "its header")
    header = Line(first.number, without_closing_letter(first.fields))
    header.expect(2, "variables entries")
    variables = header.size(0, limits.VARIABLES, "variables")
    return variables, _entries(lines, variables, 1, header.whole(1))


def products(entries: list[Entry], diagonal: int, off_diagonal: int) -> tuple[Block, ...]:
    """The terms qᵢᵢxᵢ and qᵢⱼxᵢxⱼ, each kind with its factor."""
    return tuple(
        Block((i,), "onemax", weight=diagonal * q)
        if i == j
        else Block((i, j), BY_ONES, (0.0, 0.0, 1.0), off_diagonal * q)
        for i, j, q in entries
    )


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


def _read_biqmac(source: Source) -> Problem:
    variables, entries = _edge_list(source)
    return Problem(variables, products(entries, diagonal=-1, off_diagonal=-2))


def _read_qubo(source: Source) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its header").expect(6, "p qubo 0 variables diagonals couplers")
    variables = header.size(3, limits.VARIABLES, "variables")
    entries = _entries(lines, variables, 0, header.whole(4) + header.whole(5))
    latest = {(i, j): q for i, j, q in entries}  # as in qbsolv, a repeated entry replaces the first
    entries = [(i, j, q) for (i, j), q in latest.items()]
    return Problem(variables, products(entries, diagonal=-1, off_diagonal=-1))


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


def are_entries(rows: list[list[str]], variables: int, widths: tuple[int, ...] = (3,)) -> bool:
    """Whether at least half of the rows are `i j w`, so that a faulty one hides nothing."""
    fitting = sum(
        len(row) in widths and all(is_whole(end) and int(end) <= variables for end in row[:2])
        for row in rows
    )
    return 2 * fitting >= len(rows) > 0


def counted_pairs_evidence(source: Source) -> Evidence:
    """For `n m`, then m lines of `i j w`."""
    if not (counts := source.header(2)):
        return Evidence.NONE
    variables, promised = counts
    entries = source.opening[1:]
    if are_entries(entries, variables):
        return Evidence.COUNTS if len(source.all_widths) == 1 + promised else Evidence.LAYOUT
    # A decimal comma in a comma-separated file makes a fourth field.
    may_have_commas = "," in source.head and are_entries(entries, variables, widths=(3, 4))
    if may_have_commas and len(source.all_widths) == 1 + promised:
        return Evidence.LAYOUT
    return Evidence.NONE


def _is_matrix(source: Source) -> bool:
    """Biq Mac's syntax is MAX-CUT's. Only a matrix has diagonal entries."""
    entries = islice(source.lines(), 1, limits.BLOCKS + 1)
    return source.suffix == ".sparse" or any(row[:1] == row[1:2] for _, row in entries)


def _maxcut_evidence(source: Source) -> Evidence:
    evidence = counted_pairs_evidence(source)
    return evidence if evidence and not _is_matrix(source) else Evidence.NONE


def _biqmac_evidence(source: Source) -> Evidence:
    evidence = counted_pairs_evidence(source)
    return evidence if evidence and _is_matrix(source) else Evidence.NONE


def _p3_evidence(source: Source) -> Evidence:
    if source.widths[:2] != [2, 1] or not is_whole(promised := source.opening[1][0]):
        return Evidence.NONE
    energy, string = source.opening[0]
    entries = source.opening[2:]
    if not string.strip("01") and are_entries(entries, len(string)):
        return Evidence.COUNTS if len(source.all_widths) == 2 + int(promised) else Evidence.LAYOUT
    # A spreadsheet takes the string for a number, and spoils it.
    is_spoilt = energy.startswith("-") and (not entries or are_entries(entries, limits.VARIABLES))
    return Evidence.LAYOUT if is_spoilt else Evidence.NONE


def _dsmga2_evidence(source: Source) -> Evidence:
    if not (counts := source.header(1)) or not are_entries(source.opening[2:], counts[0]):
        return Evidence.NONE
    energy = source.opening[1]
    if not is_numeric(energy[0]) or len(energy) > (2 if energy[0].startswith("-") else 1):
        return Evidence.NONE
    return Evidence.COUNTS if len(source.all_widths) == 2 + 2 * counts[0] else Evidence.LAYOUT


MAXCUT = Format(
    "MAX-CUT edge list", "a MAX-CUT graph", _maxcut_evidence, _read_maxcut, "the weight of the cut"
)
BIQMAC = Format(
    "Biq Mac matrix",
    "a Biq Mac matrix",
    _biqmac_evidence,
    _read_biqmac,
    "−(Σ qᵢᵢxᵢ + 2 Σ qᵢⱼxᵢxⱼ)",
)
QUBO = Format(
    "qbsolv QUBO",
    "a qbsolv QUBO",
    lambda source: marked_if(source.starts_with("p", "qubo")),
    _read_qubo,
    "−Σ qᵢⱼxᵢxⱼ",
)
ISING_P3 = Format(
    "P3 Ising spin glass",
    "one of P3's spin glasses",
    _p3_evidence,
    _read_p3,
    "Σ J sᵢsⱼ, the negated energy",
)
ISING_DSMGA2 = Format(
    "DSMGA-II Ising spin glass",
    "one of DSMGA-II's spin glasses",
    _dsmga2_evidence,
    _read_dsmga2,
    "Σ J sᵢsⱼ, the negated energy",
)
