"""DIMACS CNF and weighted CNF."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from linkviz.formats.instances.format import Evidence, Format, Source, next_line
from linkviz.formats.text import Line, is_numeric, require_count
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES
from linkviz.problem.model import Problem
from linkviz.runtime import limits

_HARD = inf  # the weight of a clause led by “h”
# A top this many times the soft clauses' total only stands for “hard”. Taken at face value, it
# would round their weights away.
_SYMBOLIC_TOP = 1000


class _Clause(NamedTuple):
    weight: float
    literals: list[int]
    last_line: Line
    is_closed: bool  # by a 0
    is_wrapped: bool  # its literals stand on several lines


def _read(source: Source, weighted: bool) -> Problem:
    header = next_line(source.lines(), "its first clause")
    top = _HARD
    if header.fields[0] != "p" and weighted:
        clauses = list(_clauses(source.lines(), limits.VARIABLES, weighted))
        _require_closed(clauses)
        variables = max((abs(literal) for c in clauses for literal in c.literals), default=1)
    else:
        layout = f"p {'wcnf' if weighted else 'cnf'} variables clauses"
        header.expect(5 if weighted and len(header.fields) == 5 else 4, layout)
        if header.fields[:2] != layout.split()[:2]:
            header.fail(f"expected “{layout}”.")
        variables = header.size(2, limits.VARIABLES, "variables")
        promised = header.size(3, limits.BLOCKS, "clauses")
        top = header.real(4) if len(header.fields) == 5 else _HARD
        clauses = _promised_clauses(source, variables, weighted, promised)
    hard = 1 + sum(clause.weight for clause in clauses if clause.weight < top)
    least_hard = max(top, _SYMBOLIC_TOP * hard) if top < _HARD else _HARD
    blocks = (
        _block(clause.literals, hard if clause.weight >= least_hard else clause.weight)
        for clause in clauses
    )
    return Problem(variables, tuple(block for block in blocks if block))


def _promised_clauses(
    source: Source, variables: int, weighted: bool, promised: int
) -> list[_Clause]:
    """SATLIB has files with stray or missing zeros. Only the header's count can vouch for them."""
    clauses = list(_clauses(islice(source.lines(), 1, None), variables, weighted))
    if len(clauses) > promised:
        with_literals = [clause for clause in clauses if clause.literals]
        clauses = with_literals if len(with_literals) == promised else clauses
    is_wrapped = any(clause.is_wrapped for clause in clauses)
    ends_in_mid_line = not source.text.rstrip(" \t\x1a").endswith(("\n", "\r"))
    if len(clauses) < promised and is_wrapped:
        lines = islice(source.lines(), 1, None)
        by_line = list(_clauses(lines, variables, weighted, ends_with_line=True))
        # A wrapped clause in a truncated file would leave lines of unequal length.
        if len(by_line) == promised and len({len(clause.literals) for clause in by_line}) == 1:
            clauses, is_wrapped = by_line, False
    if is_wrapped or ends_in_mid_line or len(clauses) != promised:
        _require_closed(clauses)
    require_count(len(clauses), promised, "clauses")
    return clauses


def _require_closed(clauses: list[_Clause]) -> None:
    if clauses and not clauses[-1].is_closed:
        clauses[-1].last_line.fail("the last clause has no closing 0. The file looks truncated.")


def _clauses(
    lines: Iterable[Line], variables: int, weighted: bool, ends_with_line: bool = False
) -> Iterator[_Clause]:
    """A clause ends at 0 and, only if `ends_with_line`, at a line end too."""
    weight, count, is_wrapped = 1.0, 0, False
    literals: list[int] = []
    opened: Line | None = None
    for line in lines:
        if line.fields[0].startswith("%"):  # SATLIB's end mark
            break
        if opened and ends_with_line:
            yield _Clause(weight, literals, opened, is_closed=False, is_wrapped=False)
            literals, opened = [], None
        for index, field in enumerate(line.fields):
            if weighted and not opened:
                if line.fields != ["0"]:  # a stray 0 is no weight
                    weight, opened = _HARD if field == "h" else line.real(index), line
            elif literal := _literal(line, index, variables):
                is_wrapped = is_wrapped or (bool(literals) and opened is not line)
                literals.append(literal)
                opened = line
            else:
                limits.require(count, limits.BLOCKS, "or more clauses")
                yield _Clause(weight, literals, line, is_closed=True, is_wrapped=is_wrapped)
                literals, opened, is_wrapped, count = [], None, False, count + 1
    if opened:
        if not literals:
            opened.fail("the last clause has only a weight. The file looks truncated.")
        yield _Clause(weight, literals, opened, is_closed=False, is_wrapped=is_wrapped)


def _literal(line: Line, index: int, variables: int) -> int:
    field = line.fields[index]
    literal = int(field) if field.isdecimal() and len(field) < 9 else line.whole(index, -(2**62))
    if abs(literal) > variables:
        line.fail(f"the literal {literal} is past the limit of {variables:,} variables.")
    return literal


def _block(literals: list[int], weight: float) -> Block | None:
    distinct = dict.fromkeys(literals)
    if not distinct:  # never true
        return Block((0,), BY_ONES, (-1.0, -1.0), weight)
    if any(-literal in distinct for literal in distinct):  # always true
        return None
    negated = frozenset(-literal - 1 for literal in distinct if literal < 0)
    return Block(tuple(abs(literal) - 1 for literal in distinct), "clause", (), weight, negated)


def _cnf_evidence(source: Source) -> Evidence:
    if source.starts_with("p", "cnf"):
        return Evidence.MARK
    lacks_header = source.suffix == ".cnf" or _has_negative_lead(source)
    return Evidence.LAYOUT if lacks_header and _end_in_zero(source.opening) else Evidence.NONE


def _wcnf_evidence(source: Source) -> Evidence:
    """Since 2022 the format has no header, so only the shape of its lines can tell."""
    rows = source.opening
    if source.starts_with("p", "wcnf"):
        return Evidence.MARK
    if any(row[0] == "h" and _end_in_zero([row]) for row in rows):
        return Evidence.MARK
    if not rows or _has_negative_lead(source):
        return Evidence.NONE
    if source.suffix == ".wcnf" and any(row[-1] == "0" for row in rows):
        return Evidence.MARK
    if source.column_titles or any("0" in row[:-1] for row in rows):
        return Evidence.NONE
    if _end_in_zero(rows):
        return Evidence.LAYOUT
    is_spoilt = len(rows) > 1 and sum(not _end_in_zero([row]) for row in rows) == 1
    return Evidence.TRACE if is_spoilt else Evidence.NONE


def _end_in_zero(rows: list[list[str]]) -> bool:
    return bool(rows) and all(
        len(row) > 1 and row[-1] == "0" and is_numeric(row[1]) for row in rows
    )


def _has_negative_lead(source: Source) -> bool:
    """A line that starts below 0 starts with a literal, and not with a weight."""
    return any(row[0].startswith("-") for row in source.opening)


CNF = Format(
    "DIMACS CNF",
    "a DIMACS CNF formula",
    _cnf_evidence,
    lambda source: _read(source, weighted=False),
    "−(false clauses)",
)
WCNF = Format(
    "Weighted CNF",
    "a weighted CNF formula",
    _wcnf_evidence,
    lambda source: _read(source, weighted=True),
    "−(weight of false clauses)",
)
