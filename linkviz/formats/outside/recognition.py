"""Telling, from a file's start, a result from what could be opened as a problem."""

from pathlib import Path

from linkviz.formats.instances import FORMATS
from linkviz.formats.instances.format import Evidence, Source
from linkviz.formats.instances.recognition import gather_evidence
from linkviz.formats.outside import arrays
from linkviz.formats.outside.grid import data_start, read_grid
from linkviz.formats.outside.lists import GOMEA_SUFFIXES
from linkviz.formats.outside.matrices import is_symmetric
from linkviz.formats.outside.populations import generation_column, with_header
from linkviz.formats.outside.request import AmbiguousError, Request
from linkviz.formats.outside.table import Table
from linkviz.formats.outside.texts import read_result_text
from linkviz.formats.text import ending, read_start
from linkviz.runtime.errors import InputError

_START_BYTES = 400_000  # eight rows of a matrix of 2,000 variables, at full precision
_CORNER_ROWS = 3  # of a large matrix, whose symmetry tells it from other wide tables
_RESULT_FORMATS = {"run", "gexf", "matrix", "gomea"}


def is_outside_only(path: Path) -> bool:
    """Whether it is evidently a result. Lists of links, groups and strings may be problems."""
    try:
        if path.is_dir() or path.suffix.lower() in (*arrays.SUFFIXES, *GOMEA_SUFFIXES, ".gexf"):
            return True
        data = read_start(path, _START_BYTES)
        return _is_result(data.decode("utf-8-sig", "replace"), len(data) < _START_BYTES, path)
    except (InputError, OSError):
        return False


def _is_result(text: str, is_whole_file: bool, path: Path) -> bool:
    if not is_whole_file:
        text = text.rpartition("\n")[0] or text
    evidence = gather_evidence(Source(text, ending(path), path=path))
    best = {name for name in evidence if evidence[name] == max(evidence.values())}
    if best and best <= _RESULT_FORMATS:
        return True
    if Evidence.MARK in evidence.values() or text.lstrip().startswith(("{", "<")):
        return False
    table = Table(with_header(text))
    could_be_problem = any(
        name in FORMATS and name != "optima" and evidence[name] > Evidence.TRACE for name in best
    )
    if could_be_problem:
        return False
    if generation_column(table.opening) and "optima" in evidence:
        return True
    if not is_whole_file:
        return bool(generation_column(table.opening)) or _has_symmetric_corner(table)
    try:
        found = read_result_text(text, Request(None))
    except AmbiguousError:
        return False
    is_printed_model = found.kind == "groups" and "GOMEA" in found.taken_as
    return found.kind == "matrix" or bool(found.snapshots[0].label) or is_printed_model


def _has_symmetric_corner(table: Table) -> bool:
    if (start := data_start(table)) is None:
        return False
    values = read_grid(table, start).values
    corner = values[:, : len(values)]
    is_wide = _CORNER_ROWS <= len(values) < values.shape[1]
    return is_wide and is_symmetric(corner) and not (corner == 1).all()
