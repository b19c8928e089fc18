"""Binary quadratic models as dimod writes them in coordinate form."""

from itertools import islice

from linkviz.formats.instances.format import Evidence, Format, Source
from linkviz.formats.instances.quadratic import products
from linkviz.formats.text import Line, commented, data_lines, is_whole
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError


def _read(source: Source) -> Problem:
    vartype = _vartype(source)
    # With no count to miss it, a faulty first term must not pass for a title.
    lines = data_lines(source.text, title_end=vartype.number)
    terms = [
        (_label(line.expect(3, "u v bias"), 0), _label(line, 1), line.real(2))
        for line in islice(lines, limits.BLOCKS + 1)
    ]
    limits.require(len(terms), limits.BLOCKS, "or more terms")
    labels = sorted({label for term in terms for label in term[:2]})
    limits.require(len(labels), limits.VARIABLES, "variables")
    variable = {label: index for index, label in enumerate(labels)}
    entries = [(variable[u], variable[v], bias) for u, v, bias in terms]
    if vartype.fields[0] == "spin":
        blocks = tuple(Block((i,) if i == j else (i, j), "spin", (), -h) for i, j, h in entries)
    else:
        blocks = products(entries, diagonal=-1, off_diagonal=-1)
    # Labels with gaps, such as an annealer's qubits, are kept as names.
    are_counted = any(labels == list(range(first, first + len(labels))) for first in (0, 1))
    return Problem(len(labels), blocks, () if are_counted else tuple(map(str, labels)))


def _vartype(source: Source) -> Line:
    if not (stated := commented(source.text, "vartype")):
        raise InputError(
            "It does not say whether its variables are spins or bits. "
            "Add the first line “# vartype=SPIN” or “# vartype=BINARY”."
        )
    if stated.fields[0] not in ("spin", "binary"):
        stated.fail(f"the vartype must be SPIN or BINARY, not “{stated.fields[0][:30]}”.")
    return stated


def _label(line: Line, index: int) -> int:
    field = line.fields[index]
    if is_whole(field.removeprefix("-")):
        return int(field)
    if not (label := line.real(index)).is_integer() or abs(label) > 1e15:
        line.fail(f"the label “{field[:30]}” is not a whole number of up to 18 digits.")
    return int(label)


def _evidence(source: Source) -> Evidence:
    rows = source.opening
    are_triples = set(source.widths) == {3} and all(is_whole(row[0] + row[1]) for row in rows)
    if source.has_line(r"#.{0,80}\bvartype\b") or (are_triples and source.suffix == ".coo"):
        return Evidence.MARK
    if not are_triples or source.column_titles or all(set(row) <= {"0", "1"} for row in rows):
        return Evidence.NONE
    # Without the comment, linear terms are all that tell it from a weighted edge list.
    linear_terms = sum(row[0] == row[1] for row in rows)
    are_distinct = len({(u, v) for u, v, _ in rows}) == len(rows)
    return Evidence.LAYOUT if are_distinct and 0 < linear_terms < len(rows) else Evidence.NONE


COO = Format("dimod COO", "a dimod model in COO form", _evidence, _read, "−energy")
