"""TD Mk landscapes: cliques in `problems/`, and their tables in `codomain_files/` beside it."""

import os
from collections.abc import Callable, Iterator
from math import isclose
from pathlib import Path
from typing import NamedTuple, TypeVar

from linkviz.formats.instances.format import Evidence, Format, Source, next_line, promised_lines
from linkviz.formats.text import Line, is_numeric, is_whole, read_text, require_one_decimal_mark
from linkviz.problem.block import Block
from linkviz.problem.functions import TABLE
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_PROBLEMS, _CODOMAINS = "problems", "codomain_files"
_Part = TypeVar("_Part")


class _Shape(NamedTuple):
    cliques: int
    order: int
    overlap: int
    branches: int

    @property
    def variables(self) -> int:
        return self.order + (self.cliques - 1) * (self.order - self.overlap)


class _Cliques(NamedTuple):
    shape: _Shape
    members: list[tuple[int, ...]]
    optimum: float
    best_string: str


class _Tables(NamedTuple):
    shape: _Shape
    values: list[float]


def _read(source: Source) -> Problem:
    """Either file of the pair may be given."""
    if not (pair := _pair(source.path)):
        raise InputError(
            f"A TD Mk landscape is two files of one name, in the folders {_PROBLEMS} and "
            f"{_CODOMAINS}, side by side. This file is in neither."
        )
    folder, partner = pair
    if folder == _PROBLEMS:
        cliques, tables = _cliques(source), _from_partner(partner, _tables, "values")
    else:
        tables, cliques = _tables(source), _from_partner(partner, _cliques, "cliques")
    if cliques.shape != tables.shape:
        raise InputError(f"Its partner {partner} has another “M k o b”.")
    size = 1 << cliques.shape.order
    blocks = tuple(
        Block(members, TABLE, tuple(tables.values[at * size : (at + 1) * size]))
        for at, members in enumerate(cliques.members)
    )
    _require_stated_optimum(cliques, blocks, partner)
    return Problem(cliques.shape.variables, blocks)


def _pair(path: Path) -> tuple[str, Path] | None:
    """Which of the two folders a file is in, perhaps within a further one, and its partner."""
    path = path.absolute()
    for folder in path.parents[:2]:
        if (name := folder.name.lower()) in (_PROBLEMS, _CODOMAINS):
            other = _CODOMAINS if name == _PROBLEMS else _PROBLEMS
            return name, folder.with_name(other) / path.relative_to(folder)
    return None


def _from_partner(path: Path, read: Callable[[Source], _Part], holds: str) -> _Part:
    try:
        require_one_decimal_mark(text := read_text(path))
        return read(Source(text))
    except InputError as error:
        raise InputError(f"Its {holds} belong in {path}. {error}") from error


def _shape(header: Line) -> _Shape:
    header.expect(4, "M k o b")
    order = header.size(1, limits.TABLE_ORDER, "variables in one table")
    shape = _Shape(header.whole(0, least=1), order, header.whole(2), header.whole(3))
    if shape.overlap >= order:
        header.fail("the overlap o must be less than the order k.")
    limits.require(shape.variables, limits.VARIABLES, "variables")
    limits.require(shape.cliques << order, limits.TABLE_VALUES, "table values")
    return shape


def _cliques(source: Source) -> _Cliques:
    lines = source.lines()
    shape = _shape(header := next_line(lines, "its header"))
    optimum = next_line(lines, "the optimum").expect(1, "the optimum").real(0)
    count = next_line(lines, "the count of optima").expect(1, "the count of optima")
    strings = [
        line.expect(1, "an optimal string").fields[0]
        for line in promised_lines(lines, count.whole(0), "optima", count)
    ]
    members = []
    for line in promised_lines(lines, shape.cliques, "cliques", header):
        line.expect(shape.order, f"{shape.order} variables")
        members.append(tuple(line.variable(at, shape.variables, 0) for at in range(shape.order)))
        if len(set(members[-1])) < shape.order:
            line.fail("a clique needs distinct variables.")
    _require_end(lines, "clique")
    return _Cliques(shape, members, optimum, strings[0] if strings else "")


def _tables(source: Source) -> _Tables:
    lines = source.lines()
    shape = _shape(header := next_line(lines, "its header"))
    promised = promised_lines(lines, shape.cliques << shape.order, "values", header)
    values = [line.expect(1, "a value").real(0) for line in promised]
    _require_end(lines, "value")
    return _Tables(shape, values)


def _require_end(lines: Iterator[Line], what: str) -> None:
    for line in lines:
        line.fail(f"the file goes on after the last {what} that “M k o b” promises.")


def _require_stated_optimum(cliques: _Cliques, blocks: tuple[Block, ...], partner: Path) -> None:
    """Each run of the generator reuses the names, so files of two runs are easily mixed."""
    string = cliques.best_string
    if len(string) != cliques.shape.variables or string.strip("01"):
        return  # a spreadsheet took it for a number
    value = sum(b.values[int("".join(string[v] for v in b.variables), 2)] for b in blocks)
    if not isclose(value, cliques.optimum, rel_tol=1e-6, abs_tol=1e-9):
        raise InputError(
            f"It does not belong with {partner}: together they give {value:.10g} for the optimal "
            f"string, and not the stated {cliques.optimum:.10g}."
        )


def _evidence(source: Source) -> Evidence:
    if (pair := _pair(source.path)) and os.path.isfile(pair[1]):  # noqa: PTH113 - never raises
        return Evidence.MARK
    if not (counts := source.header(4)) or source.widths[1:3] != [1, 1]:
        return Evidence.NONE
    shape, singles = _Shape(*counts), [row[0] for row in source.opening[1:4]]
    if not (shape.overlap < shape.order <= 32 and is_numeric(singles[0])):
        return Evidence.NONE
    lines = len(source.all_widths)
    has_cliques = is_whole(singles[1]) and lines == 3 + int(singles[1]) + shape.cliques
    if has_cliques or lines == 1 + (shape.cliques << shape.order):
        return Evidence.COUNTS
    has_string = len(singles[-1]) == shape.variables and not singles[-1].strip("01")
    return Evidence.LAYOUT if has_string or set(source.widths[1:]) == {1} else Evidence.NONE


TDMK = Format(
    "TD Mk landscape", "a file of a TD Mk landscape", _evidence, _read, "the sum of the tables"
)
