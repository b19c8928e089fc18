"""Formats of graphs that are recognised, so as not to be taken for others, but have no reader."""

from itertools import islice

from linkviz.formats.instances.format import Evidence, Format, Source, marked_if
from linkviz.formats.instances.hmetis import metis_lines
from linkviz.formats.text import is_whole
from linkviz.runtime import limits


def _counted_rows(source: Source) -> list[list[int]]:
    """The lines below a METIS header, or nothing if they are not all whole numbers."""
    rows = []
    for _, fields in islice(metis_lines(source), 1, limits.BLOCKS):
        if not all(map(is_whole, fields)):
            return []
        rows.append(list(map(int, fields)))
    return rows


def _metis_evidence(source: Source) -> Evidence:
    """`n m`, then each vertex's neighbours, so that every edge stands twice."""
    has_counts = source.header(2) or source.header(3)
    if has_counts and source.suffix in (".graph", ".metis") and len(set(source.widths[1:])) > 1:
        return Evidence.MARK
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


def _adjacency_evidence(source: Source) -> Evidence:
    """Every vertex leads one line, with its neighbours behind it."""
    if source.suffix == ".adjlist" or source.has_line(r"# GMT \w{3} \w{3} "):  # as networkx writes
        return Evidence.MARK
    neighbours: dict[str, set[str]] = {}
    for _, (vertex, *others) in source.lines():
        if vertex in neighbours or vertex in others or not is_whole(vertex):
            return Evidence.NONE
        neighbours[vertex] = set(others)
    lists = neighbours.values()
    # With one neighbour a line, blocks would give the same links.
    if max(map(len, lists), default=0) < 2 or not all(neighbours.keys() >= them for them in lists):
        return Evidence.NONE
    # Blocks round a ring lead with every variable too. But a graph lists each edge twice, or
    # else leaves nothing for its last vertex.
    is_symmetric = all(i in neighbours[j] for i in neighbours for j in neighbours[i])
    return Evidence.LAYOUT if is_symmetric or not all(lists) else Evidence.NONE


METIS = Format("METIS graph", "a METIS graph", _metis_evidence)
ADJACENCY_LIST = Format(
    "Adjacency list",
    "a graph's adjacency list",
    _adjacency_evidence,
    advice="Save the graph as an edge list or as GraphML.",
)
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
    lambda source: marked_if(source.has_line("%%MatrixMarket")),
)
GML = Format("GML", "a graph in GML", lambda source: marked_if(source.has_line(r"graph\s*\[")))
PAJEK = Format(
    "Pajek", "a Pajek network", lambda source: marked_if(source.has_line(r"\*vertices\s+\d"))
)
DOT = Format(
    "DOT",
    "a graph in Graphviz's DOT",
    lambda source: marked_if(source.has_line(r"(strict\s+)?(di)?graph\b[^{\n]{0,80}\{")),
)
