"""A table with a link or a group in each row."""

import re

from linkviz.formats.instances.columns import has_header_over_names, is_place_title
from linkviz.formats.instances.edge_list import Columns, cell_at, titled_columns
from linkviz.formats.outside.links import found_groups, found_links, mentions_in
from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.table import Table
from linkviz.formats.outside.variables import Convention, by_name, identify, label_number
from linkviz.formats.table import as_typed, is_numbered_header, without_title
from linkviz.formats.text import TITLE_LINES, Line, checked_name, is_numeric, plain_whole
from linkviz.runtime.errors import InputError

GOMEA = Convention(0, "as GOMEA does")
GOMEA_SUFFIXES = (".fos", ".linkage")
_OWN_HEADER = Convention(1, "since it has linkviz's own header")
_NEVER_WEIGHTS = re.compile(r"|id|index|label|type|key|unnamed:? ?\d*")
_TELLING_ROWS = 8  # so many weights would hardly all fall past their links' ends, or be one number


def read_list(table: Table, request: Request) -> Found:
    if table.has_loose_numbers:
        raise InputError("It has numbers beside its lists. Give each link or group one list.")
    rows = table.rows
    if request.kind != "groups" and (titled := titled_columns(rows)):
        columns, below = titled
        return _titled_links(rows[len(rows) - len(below) - 1], columns, below, table, request)
    header, rows = _header_and_body(rows, request)
    if not rows or (len(rows) == 1 and not cell_at(rows[0], 0)):  # a matrix's header alone
        raise InputError("It has no links, groups, matrix or strings.")
    if not (request.problem or request.kind or header or table.is_printed):
        words = [cell for row in rows for cell in row.fields]
        are_words = not any(is_numeric(word) or label_number(word) is not None for word in words)
        if are_words and len(set(words)) == len(words):
            raise InputError(
                "It looks like prose. If its words are variables, use --found-as groups."
            )
    kind, reason = (request.kind, "") if request.kind else _kind(header, rows, table, request)
    convention = GOMEA if request.suffix in GOMEA_SUFFIXES else None
    if kind == "groups":
        rows = [Line(row.number, list(filter(None, row.fields))) for row in rows]
        return found_groups(rows, request, convention, reason)
    columns = Columns() if any(len(row.fields) > 2 for row in rows) else Columns(weight=None)
    return _links(rows, columns, table, request, convention, reason)


def _titled_links(
    header: Line, columns: Columns, rows: list[Line], table: Table, request: Request
) -> Found:
    titles = [title.lower() for title in header.fields]
    if "generation" in titles:
        header.fail("links by generation are read from a folder, with a file for each.")
    if _has_untitled_index(titles, rows):
        rows = [Line(row.number, row.fields[1:]) for row in rows]
    others = [
        column
        for column, title in enumerate(titles)
        if column not in (*columns.ends, *columns.names)
        and not _NEVER_WEIGHTS.fullmatch(title)
        and any(is_numeric(table.number(cell_at(row, column))) for row in rows[:TITLE_LINES])
    ]
    reason = ""
    if columns.weight is None and len(others) > 1:
        header.fail("several columns could hold the weights. Head one of them “weight”.")
    if columns.weight is None and others:
        columns = columns._replace(weight=others[0])
        reason = f", with “{header.fields[others[0]][:30]}” as their weights"
    is_own = titles[:4] == ["source", "target", "source_name", "target_name"] and all(
        cell_at(row, 0).isdecimal() and "0" not in row.fields[:2] for row in rows
    )
    return _links(rows, columns, table, request, _OWN_HEADER if is_own else None, reason)


def _links(
    rows: list[Line],
    columns: Columns,
    table: Table,
    request: Request,
    convention: Convention | None,
    reason: str,
) -> Found:
    ends = []
    weights: list[float] = []
    for row in rows:
        if len(row.fields) > columns.width:
            row.fail(f"there are {len(row.fields)} cells for {columns.width} columns.")
        ends.append(pair := Line(row.number, [as_typed(cell_at(row, c)) for c in columns.ends]))
        if not all(pair.fields):
            row.fail("a link needs two variables.")
        if columns.weight is not None:
            if not (weight := cell_at(row, columns.weight)):
                row.fail("this link has no weight.")
            weights.append(Line(row.number, [table.number(weight)]).real(0))
    variables = identify(mentions_in(ends), request, convention)
    if columns.names:
        names = [""] * variables.size
        for row, pair in zip(rows, ends, strict=True):
            for end, column in zip(pair.fields, columns.names, strict=True):
                name, variable = as_typed(cell_at(row, column)), variables.by_word[end]
                names[variable] = "" if name == f"s{variable + 1}" else checked_name(name)
        variables = variables._replace(names=tuple(names) if any(names) else ())
    what = "a list of weighted links" if weights else "a list of links"
    return found_links([pair.fields for pair in ends], weights or None, variables, what, reason)


def _has_untitled_index(titles: list[str], rows: list[Line]) -> bool:
    """R's write.table numbers the rows from 1, and a printed DataFrame from 0."""
    index = [row.fields[0] for row in rows if len(row.fields) == len(titles) + 1]
    numberings = ([str(first + at) for at in range(len(rows))] for first in (0, 1))
    return bool(titles and index) and index in numberings


def _header_and_body(rows: list[Line], request: Request) -> tuple[list[str], list[Line]]:
    """The columns' titles, if any, and the rows below them, both without an index."""
    start = _start(rows, request)
    header, rows = rows[start - 1].fields if start else [], rows[start:]
    has_index = len(header) > 1 and not header[0] and all(row.fields[0] for row in rows)
    if has_index or (len(header) > 1 and _has_untitled_index(header, rows)):
        return header[has_index:], [Line(row.number, row.fields[1:]) for row in rows]
    return header, rows


def _start(rows: list[Line], request: Request) -> int:
    opening = [row.fields for row in rows[:TITLE_LINES]]
    if is_numbered_header(opening[0]) and len(opening[0]) > 2:
        return 1
    known = by_name({as_typed(cell) for row in opening for cell in row}, request.problem)
    for at, cells in enumerate(opening):
        first = next(filter(None, cells), "")
        ends_in_weight = len(cells) == 3 and is_numeric(cells[2]) and " " not in first
        if is_numeric(first) or ends_in_weight or known.keys() & map(as_typed, cells[:2]):
            return at
    body = without_title(rows)
    return len(rows) - len(body) + has_header_over_names(body)


def _kind(header: list[str], rows: list[Line], table: Table, request: Request) -> tuple[str, str]:
    """Links or groups, with the reason where it could have been the other."""
    widths = {len(row.fields) for row in rows}
    if request.suffix in GOMEA_SUFFIXES:
        return "groups", ""
    if widths == {2}:
        return "links", ""
    triples = [row.fields for row in rows if len(row.fields) == 3]
    thirds = [table.number(triple[2]) for triple in triples]
    are_named = not is_numeric(cell_at(rows[0], 0))
    if 2 * len(triples) >= len(rows) and any(
        is_numeric(third) and (are_named or not plain_whole(third).isdecimal()) for third in thirds
    ):
        return "links", ""
    if widths != {3} or are_named:
        return "groups", ""
    if len(header) == 3 and not is_place_title(header[2]):
        return "links", f", with “{header[2][:30]}” as their weights"
    return _kind_of_triples(rows, request)


def _kind_of_triples(rows: list[Line], request: Request) -> tuple[str, str]:
    """Three whole numbers may be a group, or a link and its weight."""
    triples = [(row.whole(0), row.whole(1), row.whole(2)) for row in rows]
    thirds = {third for _, _, third in triples}
    is_telling = len(triples) >= _TELLING_ROWS
    as_links = "; the third column is taken as weights, since"
    as_groups = "; they are not weighted links, since"
    if request.size is not None and max(thirds) > request.size:
        return "links", f"{as_links} {max(thirds)} is past the last variable"
    if any(third in (i, j) for i, j, third in triples):
        return "links", f"{as_links} a group would have a variable twice"
    if any(row.fields[0].isdecimal() and not row.fields[2].isdecimal() for row in rows):
        return "links", f"{as_links} only it has decimal points"
    if is_telling and len(thirds) == 1:
        return "links", f"{as_links} it never changes"
    numbers = {number for triple in triples for number in triple}
    if len(triples) > 1 and len(numbers) == 3 * len(triples):
        return "groups", f"{as_groups} no number comes twice"
    if len({triple[:2] for triple in triples}) < len(set(triples)):
        return "groups", f"{as_groups} a pair would have two weights"
    if is_telling and all(i < j < third for i, j, third in triples):
        return "groups", f"{as_groups} every row ascends"
    cause = "Its rows of three whole numbers could be links with weights, or groups."
    raise request.question(cause, "links", "groups")
