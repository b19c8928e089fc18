"""Problem formats that are recognised, so as not to be taken for others, but have no reader."""

import re
from itertools import islice

from linkviz.formats.instances.format import Evidence, Format, Source, marked_if
from linkviz.formats.instances.quadratic import are_entries, counted_pairs_evidence
from linkviz.formats.text import is_numeric, is_whole
from linkviz.runtime import limits


def _has_line(source: Source, start: str) -> bool:
    return bool(re.search(rf'^[ \t"]*(?:{start})', source.head, re.IGNORECASE | re.MULTILINE))


def _qs_evidence(source: Source) -> Evidence:
    has_comment = _has_line(source, r"#\W*(ObjectiveOffset|Vars\W+Non-zeros)")
    return marked_if(has_comment or (source.suffix == ".qs" and counted_pairs_evidence(source)))


def _coo_evidence(source: Source) -> Evidence:
    rows = source.opening
    are_triples = set(source.widths) == {3} and all(is_whole(row[0] + row[1]) for row in rows)
    if _has_line(source, r"#.{0,80}\bvartype\b") or (are_triples and source.suffix == ".coo"):
        return Evidence.MARK
    if not are_triples or source.column_titles or all(set(row) <= {"0", "1"} for row in rows):
        return Evidence.NONE
    # Without the comment, linear terms are all that tell it from a weighted edge list.
    linear_terms = sum(row[0] == row[1] for row in rows)
    are_distinct = len({(u, v) for u, v, _ in rows}) == len(rows)
    return Evidence.LAYOUT if are_distinct and 0 < linear_terms < len(rows) else Evidence.NONE


def _opb_evidence(source: Source) -> Evidence:
    term = r"[-+]?\d+[ \t,]+~?x\d+"
    objective, constraint = rf"(min|max):[ \t,]*{term}", rf"{term}[^=\n]*=[ \t,]*[-+]?\d+[ \t,]*;"
    return marked_if(_has_line(source, rf"\*\W*#variable=|{objective}|{constraint}"))


def _counted_rows(source: Source) -> list[list[int]]:
    """The lines below a METIS header, or nothing if they are not all whole numbers."""
    rows = []
    for _, fields in islice(source.lines(), 1, limits.BLOCKS):
        if not fields[0].startswith("%"):
            if not all(map(is_whole, fields)):
                return []
            rows.append(list(map(int, fields)))
    return rows


def _hmetis_evidence(source: Source) -> Evidence:
    if not (counts := source.header(2) or source.header(3)):
        return Evidence.NONE
    if source.suffix in (".hgr", ".hmetis"):
        return Evidence.COUNTS  # no mark, so that a refusal can say what else it might be
    blocks, variables, weights = [*counts, 0][:3]
    lines = blocks + variables * (weights >= 10)
    if weights not in (0, 1, 10, 11):
        return Evidence.NONE
    if not lines < len(source.all_widths) <= 1 + lines + source.text.count("%"):  # % leads comments
        return Evidence.NONE
    rows = _counted_rows(source)
    members = [row[weights % 10 :] for row in rows[:blocks]]
    fits = (
        len(rows) == lines
        and all(0 < len(edge) == len(set(edge)) for edge in members)
        and all(1 <= member <= variables for edge in members for member in edge)
        and all(len(row) == 1 for row in rows[blocks:])
        and any(len(edge) > 1 for edge in members)
    )
    return Evidence.COUNTS if fits else Evidence.NONE


def _metis_evidence(source: Source) -> Evidence:
    """`n m`, then each vertex's neighbours, so that every edge stands twice."""
    if not (counts := source.header(2)) or sum(source.all_widths) != 2 + 2 * counts[1]:
        return Evidence.NONE
    rows = _counted_rows(source)
    arcs = {(vertex, other) for vertex, row in enumerate(rows, start=1) for other in row}
    fits = len(rows) == counts[0] > 2 and all(i != j and (j, i) in arcs for i, j in arcs)
    return Evidence.COUNTS if fits else Evidence.NONE


def _counted_edges_evidence(source: Source) -> Evidence:
    if not (counts := source.header(2)) or set(source.widths) != {2}:
        return Evidence.NONE
    vertices, edges = counts
    fits = (
        len(source.all_widths) == 1 + edges > 3
        and 0 < max(map(max, _counted_rows(source)), default=0) <= vertices
    )
    return Evidence.COUNTS if fits else Evidence.NONE


def _orlib_evidence(source: Source) -> Evidence:
    if source.widths[:2] != [1, 2] or not all(map(is_whole, source.opening[0] + source.opening[1])):
        return Evidence.NONE
    problems, (variables, entries) = source.header(1)[0], map(int, source.opening[1])
    if not are_entries(source.opening[2:][:entries], variables):
        return Evidence.NONE
    widths = source.all_widths[2:]
    next_header = [2] if problems > 1 else []
    fits = widths[:entries].count(3) == entries and widths[entries : entries + 1] == next_header
    return Evidence.COUNTS if fits else Evidence.LAYOUT


def _tdmk_evidence(source: Source) -> Evidence:
    """Either file of the pair: the cliques and optima, or the values."""
    if not (counts := source.header(4)) or source.widths[1:3] != [1, 1]:
        return Evidence.NONE
    cliques, order, overlap, _ = counts
    optimum, optima = source.opening[1][0], source.opening[2][0]
    if not (overlap < order <= 32 and is_numeric(optimum)):
        return Evidence.NONE
    lines = len(source.all_widths)
    is_problem = is_whole(optima) and lines == 3 + int(optima) + cliques
    is_codomain = lines == 1 + (cliques << order)
    return Evidence.COUNTS if is_problem or is_codomain else Evidence.NONE


QS = Format("QOBLIB QUBO", "a QOBLIB QUBO (.qs)", _qs_evidence)
COO = Format("dimod COO", "a dimod model in COO form", _coo_evidence)
OPB = Format("OPB", "a pseudo-Boolean problem in OPB", _opb_evidence)
HMETIS = Format("hMETIS hypergraph", "an hMETIS hypergraph", _hmetis_evidence)
METIS = Format("METIS graph", "a METIS graph", _metis_evidence)
ORLIB = Format("OR-Library QUBOs", "an OR-Library file of QUBOs", _orlib_evidence)
TDMK = Format("TD Mk landscape", "a file of a TD Mk landscape", _tdmk_evidence)
COUNTED_EDGES = Format(
    "Counted edges",
    "a graph's edges under a line that counts them",
    _counted_edges_evidence,
    advice="Without that line, it is an edge list.",
)
DIMACS_GRAPH = Format(
    "DIMACS graph",
    "a DIMACS graph",
    lambda source: marked_if(source.starts_with("p", "edge") or source.starts_with("p", "col")),
)
MATRIX_MARKET = Format(
    "Matrix Market",
    "a Matrix Market matrix",
    lambda source: marked_if(_has_line(source, "%%MatrixMarket")),
)
GML = Format("GML", "a graph in GML", lambda source: marked_if(_has_line(source, r"graph\s*\[")))
PAJEK = Format(
    "Pajek", "a Pajek network", lambda source: marked_if(_has_line(source, r"\*vertices\s+\d"))
)
DOT = Format(
    "DOT",
    "a graph in Graphviz's DOT",
    lambda source: marked_if(_has_line(source, r"(strict\s+)?(di)?graph\b[^{\n]{0,80}\{")),
)
