"""An edge a row, as Gephi, pandas, networkx and linkviz itself write them."""

import re
from collections.abc import Collection
from itertools import islice, pairwise
from typing import NamedTuple

from linkviz.formats.instances.columns import (
    has_header_over_names,
    is_numbering,
    is_place_title,
    is_weight_title,
)
from linkviz.formats.instances.format import Evidence, Format, Source
from linkviz.formats.instances.graph import Edge, graph_problem, node_numbers
from linkviz.formats.table import as_typed, is_mostly_numbers, table_rows, without_title
from linkviz.formats.text import (
    OPENING_LINES,
    TITLE_LINES,
    Line,
    is_numeric,
    is_whole,
    plain_whole,
    with_decimal_point,
)
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_OTHER_END_TITLES = {("from", "to"), ("src", "dst"), ("source", "destination"), ("parent", "child")}
_MISSING_VALUES = ("nan", "na", "n/a", "none", "null", "inf")
_NAME_TITLES = ("source_name", "target_name")
# networkx's write_edgelist ends each line with a dictionary of the edge's attributes.
_ATTRIBUTES = re.compile(r"(?<=[ \t,;])\{(?:'[^\r\n]{0,2000})?\}(?=[ \t]*(?:[\r\n]|$))")
_WEIGHT_ATTRIBUTE = re.compile(r"'weight': (?:np\.\w+\()?'?([^,')}]*)", re.IGNORECASE)
# The share of third cells past the last node that marks weights. Sorted blocks have more of them.
_LARGE, _LARGE_WHEN_SORTED = 0.25, 0.7


class Columns(NamedTuple):
    ends: tuple[int, int] = (0, 1)
    weight: int | None = 2
    names: tuple[int, ...] = ()  # of the two ends, if those are numbers
    width: int = 3


def _read(source: Source) -> Problem:
    text = with_plain_weights(source.text)
    rows = list(islice(table_rows(text), limits.BLOCKS + OPENING_LINES))
    columns, rows = titled_columns(rows) or (Columns(), _without_header(rows))
    limits.require(len(rows), limits.BLOCKS, "or more edges")
    if not rows:
        raise InputError("It lists no edges.")
    labels: dict[str, str] = {}
    edges = []
    for row in rows:
        edges.append(edge := _edge(row, columns))
        names = [as_typed(cell_at(row, column)) for column in columns.names] or ["", ""]
        for node, name in zip((edge.source, edge.target), names, strict=True):
            labels[node] = labels.get(node) or name
    _require_no_missing_value(labels)
    # Ids such as 1001 or 20240 are names. linkviz's own export leaves out unlinked variables.
    numbers = set(node_numbers(labels).values())
    numbered = bool(numbers) and (bool(columns.names) or is_numbering(numbers))
    return graph_problem(labels, edges, source.function, numbered)


def _require_no_missing_value(nodes: Collection[str]) -> None:
    """Among names, NA may be one more. Among numbers it is a gap in the data."""
    words = [node for node in nodes if not is_whole(node)]
    if 0 < len(words) < len(nodes) and all(word.lower() in _MISSING_VALUES for word in words):
        raise InputError(f"An edge has “{words[0]}” in place of a node.")


def with_plain_weights(text: str) -> str:
    """The text with each of networkx's dictionaries of attributes replaced by its weight."""
    return _ATTRIBUTES.sub(_weight_attribute, text) if "{" in text else text


def _weight_attribute(attributes: re.Match[str]) -> str:
    weight = _WEIGHT_ATTRIBUTE.search(attributes[0])
    return weight[1] if weight else "1"


def titled_columns(rows: list[Line]) -> tuple[Columns, list[Line]] | None:
    """The columns that a header near the top names, and the rows below it."""
    for at, row in enumerate(rows[:TITLE_LINES]):
        titles = [re.sub(r"[ -]", "_", title.lower()) for title in row.fields]
        weight = next((at for at, title in enumerate(titles) if is_weight_title(title)), None)
        if ends := _end_columns(titles, rows[at + 1 : at + 2]):
            names = tuple(map(titles.index, _NAME_TITLES)) if {*_NAME_TITLES} <= {*titles} else ()
            return Columns(ends, weight, names, len(titles)), rows[at + 1 :]
    return None


def _end_columns(titles: list[str], below: list[Line]) -> tuple[int, int] | None:
    if "source" in titles and "target" in titles:
        return titles.index("source"), titles.index("target")
    # These must be neighbours, or a title such as “Blocks from A to B” would pass for a header.
    for at, pair in enumerate(pairwise(titles)):
        if pair in _OTHER_END_TITLES:
            return at, at + 1
    start = 0 if titles[0] else 1  # pandas leaves its index without a title
    is_weighted_pair = (
        len(titles) == start + 3
        and all(map(is_place_title, titles[start:-1]))
        and is_weight_title(titles[-1])
        and all(is_numeric(cell_at(row, start + 2)) for row in below)
    )
    return (start, start + 1) if is_weighted_pair else None


def _without_header(rows: list[Line]) -> list[Line]:
    """With no known titles, the edges start at the first row with a number, if there is one."""
    for at, row in enumerate(rows[:TITLE_LINES]):
        if is_mostly_numbers(row.fields) or (len(row.fields) == 3 and is_numeric(row.fields[2])):
            return rows[at:]
    rows = without_title(rows)
    return rows[has_header_over_names(rows) :]


def cell_at(row: Line, column: int | None) -> str:
    return row.fields[column] if column is not None and column < len(row.fields) else ""


def _edge(row: Line, columns: Columns) -> Edge:
    if len(row.fields) > columns.width:
        row.fail(
            f"there are {len(row.fields)} cells for {columns.width} columns. "
            "A decimal or a name with a comma needs quotes."
        )
    source, target = (plain_whole(cell_at(row, end)) for end in columns.ends)
    if not (source and target):
        row.fail("an edge needs both a source and a target.")
    for end in source, target:
        if re.fullmatch(r"#[A-Z/0]+[!?]?", end):
            row.fail(f"“{end}” is a spreadsheet's error, and no node.")
    weight = with_decimal_point(cell_at(row, columns.weight).replace("−", "-")) or "1"
    return Edge(source, target, Line(row.number, [weight]).real(0))


def _evidence(source: Source) -> Evidence:
    if titled_columns(source.rows) or _ATTRIBUTES.search(source.head[:1000]):
        return Evidence.MARK
    rows = [_with_plain_ends(row.fields) for row in _without_header(source.rows)]
    widths = {len(row) for row in rows}
    titles = source.column_titles
    if widths not in ({2}, {3}) or len(rows) < 2 or not all(map(is_place_title, titles)):
        return Evidence.NONE
    ends = [end for row in rows for end in row[:2]]
    numbers = {int(end) for end in ends if is_whole(end)}
    if widths == {2} and numbers:
        # Pairs from 1 mean the same as a list of blocks.
        from_zero = all(map(is_whole, ends)) and 0 in numbers and len(numbers) > 2
        return Evidence.LAYOUT if from_zero and _could_be_nodes(numbers, source) else Evidence.NONE
    if not any(map(is_numeric, ends)):
        return _named_evidence(rows, source)
    if not all(map(is_whole, ends)) or widths == {2} or not all(is_numeric(r[2]) for r in rows):
        return Evidence.NONE
    if len(numbers) == len(ends) or len(numbers) < 3 or not _could_be_nodes(numbers, source):
        return Evidence.NONE
    return _weights_evidence(rows, numbers, source)


def _with_plain_ends(cells: list[str]) -> list[str]:
    """A point in the third cell marks a weight, unless all the cells are written that way."""
    return cells if is_whole(cells[0]) else list(map(plain_whole, cells))


def _could_be_nodes(numbers: set[int], source: Source) -> bool:
    return is_numbering(numbers) or not source.is_short


def _named_evidence(rows: list[list[str]], source: Source) -> Evidence:
    """A table's columns hold different things, but a graph's share their nodes."""
    shares_nodes = bool({row[0] for row in rows} & {row[1] for row in rows})
    if len(rows[0]) == 3:
        is_edge_list = shares_nodes and all(is_numeric(row[2]) for row in rows)
    else:  # where a list of blocks takes names, it means the same
        is_numbered = bool(node_numbers({end for row in rows for end in row}))
        is_edge_list = shares_nodes and source.suffix not in (".csv", ".tsv") and not is_numbered
    return Evidence.LAYOUT if is_edge_list else Evidence.NONE


def _weights_evidence(rows: list[list[str]], nodes: set[int], source: Source) -> Evidence:
    """Whether a third column of numbers holds weights, rather than a block's third variable."""
    if source.suffix in (".edges", ".edgelist") or not all(is_whole(row[2]) for row in rows):
        return Evidence.LAYOUT
    triples = [(int(i), int(j), int(weight)) for i, j, weight in rows]
    weights = {weight for _, _, weight in triples}
    if weights == {0}:  # the ends of clauses
        return Evidence.NONE
    all_ascend = all(i < j < weight for i, j, weight in triples)
    last_node = max(nodes)
    beyond = sorted(weight for _, _, weight in triples if weight > last_node)
    # Variables that only the third column has would go on counting from the others.
    go_on_counting = beyond == list(range(last_node + 1, last_node + 1 + len(beyond)))
    many = (_LARGE_WHEN_SORTED if all_ascend else _LARGE) * len(rows)
    are_large = source.is_short and len(beyond) > max(1, many) and not go_on_counting
    are_few = 2 * len(weights) <= min(len(nodes), len(rows)) and not all_ascend
    only_ends_ascend = all(i < j for i, j, _ in triples) and (
        2 * sum(weight <= j for _, j, weight in triples) > len(rows)
    )
    # No block has a variable twice, but one such line may be a typing error.
    repeats = sum(weight in (i, j) for i, j, weight in triples)
    if are_large or are_few or only_ends_ascend or repeats > (0 if 0 in nodes else 1):
        return Evidence.LAYOUT
    return Evidence.TRACE if repeats or 0 in nodes else Evidence.NONE


EDGES = Format("Edge list", "an edge list", _evidence, _read, "the sum of a block on each edge")
