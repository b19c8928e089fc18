"""Files of results, linkviz's own among them. They describe no function, and are refused."""

import re

from linkviz.formats.instances.format import Evidence, Format, Source, marked_if
from linkviz.formats.sweep_file import LEADING_COLUMNS
from linkviz.formats.text import OPENING_LINES, TITLE_LINES, is_number, is_numeric, is_whole

_AS_A_RESULT = "To lay it over a problem, give it as --found FILE, or drop it on the window."


def is_run_report(text: str) -> bool:
    """Whether it is the JSON of a run. A document names its format, and a run does not."""
    if not re.match(r"\s*\{", text):
        return False
    return set(re.findall(r'"(format|method|evaluations)"\s*:', text)) == {"method", "evaluations"}


def _sweep_evidence(source: Source) -> Evidence:
    headers = ({cell.lower() for cell in row.fields} for row in source.rows[:TITLE_LINES])
    return marked_if(any(header.issuperset(own) for header in headers for own in LEADING_COLUMNS))


def _matrix_evidence(source: Source) -> Evidence:
    rows = [row.fields for row in source.rows]
    for at, header in enumerate(rows[:TITLE_LINES]):
        below = rows[at + 1 :]
        if not below or len(below[0]) < 3 or not all(map(is_numeric, below[0][1:])):
            continue
        titles, labels = header[1 - len(below[0]) :], [row[0] for row in below]
        if labels == (titles if source.is_short else titles[: len(labels)]):
            # pandas numbers the rows and columns of any table, so numbers prove nothing.
            if not any(is_numeric(title) for title in titles):
                return Evidence.MARK
            if evidence := _symmetry_evidence([row[1:] for row in below]):
                return evidence
    is_whole_file = len(source.opening) < OPENING_LINES
    return _symmetry_evidence(source.opening if is_whole_file else _numbers(rows))


def _numbers(rows: list[list[str]]) -> list[list[str]]:
    return [row for row in rows if is_numeric(row[0])]


def _symmetry_evidence(rows: list[list[str]]) -> Evidence:
    size = len(rows)
    if size < 3 or not all(len(row) == size and all(map(is_number, row)) for row in rows):
        return Evidence.NONE
    is_symmetric = all(rows[i][j] == rows[j][i] for i in range(size) for j in range(i))
    # Blocks that slide along the string are symmetric too, but their diagonal grows.
    has_one_diagonal = len({rows[i][i] for i in range(size)}) == 1
    has_decimals = not all(is_whole(cell) for row in rows for cell in row)
    return Evidence.COUNTS if is_symmetric and (has_one_diagonal or has_decimals) else Evidence.NONE


def _gomea_evidence(source: Source) -> Evidence:
    rows = [row.fields for row in source.rows if is_numeric(row.fields[0])]
    if not rows or not all(all(map(is_whole, row)) and len(set(row)) == len(row) for row in rows):
        return Evidence.NONE
    variables = {int(cell) for row in rows for cell in row}
    if source.suffix in (".fos", ".linkage"):
        return Evidence.MARK if 0 in variables else Evidence.LAYOUT
    has_all = len(variables) == max(variables) + 1 or (0 in variables and not source.is_short)
    # Pairs alone mean the same as an edge list, which is read.
    if not has_all or source.column_titles or {len(row) for row in rows} == {2}:
        return Evidence.NONE
    # A group is written in ascending order, so a closing 0 ends a clause.
    return Evidence.NONE if all(row[1:][-1:] == ["0"] for row in rows) else Evidence.LAYOUT


RUN_REPORT = Format(
    "A run as JSON",
    "the JSON of a run",
    lambda source: marked_if(is_run_report(source.text)),
    advice=_AS_A_RESULT,
)
SWEEP = Format(
    "A sweep's results",
    "a sweep's results",
    _sweep_evidence,
    advice="“linkviz FILE” plots them.",
)
GEXF = Format(
    "GEXF",
    "a GEXF graph",
    lambda source: marked_if("<gexf" in source.head),
    advice=_AS_A_RESULT,
)
MATRIX = Format("Matrix", "a matrix of links or weights", _matrix_evidence, advice=_AS_A_RESULT)
GOMEA = Format(
    "GOMEA linkage file",
    "a GOMEA linkage file, with groups counted from 0",
    _gomea_evidence,
    advice=f"A list of blocks counts variables from 1. {_AS_A_RESULT}",
)
