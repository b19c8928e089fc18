"""DIMACS CNF and weighted CNF."""

from collections.abc import Iterator
from itertools import chain

from linkviz import limits
from linkviz.formats.instances.format import Format, Source, next_line
from linkviz.formats.text import Line, require_count
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES
from linkviz.problem.model import Problem

_HARD = None  # the weight of a clause led by “h”


def _read(source: Source, weighted: bool) -> Problem:
    lines = source.lines()
    header = next_line(lines, "its first clause")
    if header.fields[0] != "p" and weighted:
        clauses = list(_clauses(chain([header], lines), limits.VARIABLES, weighted))
        variables = max((abs(literal) for _, own in clauses for literal in own), default=1)
    else:
        layout = f"p {'wcnf' if weighted else 'cnf'} variables clauses"
        header.expect(5 if weighted and len(header.fields) == 5 else 4, layout)
        if header.fields[:2] != layout.split()[:2]:
            header.fail(f"expected “{layout}”.")
        variables = header.size(2, limits.VARIABLES, "variables")
        promised = header.size(3, limits.BLOCKS, "clauses")
        clauses = list(_clauses(lines, variables, weighted))
        require_count(len(clauses), promised, "clauses")
    hard = 1 + sum(weight for weight, _ in clauses if weight is not _HARD)
    blocks = (_block(own, hard if weight is _HARD else weight) for weight, own in clauses)
    return Problem(variables, tuple(block for block in blocks if block))


def _clauses(
    lines: Iterator[Line], variables: int, weighted: bool
) -> Iterator[tuple[float | None, list[int]]]:
    """A clause ends at 0, not at a line end."""
    weight: float | None = 1.0
    literals: list[int] = []
    opened, count = None, 0
    for line in lines:
        if line.fields[0].startswith("%"):  # SATLIB's end mark
            break
        for index, field in enumerate(line.fields):
            if weighted and not opened:
                weight, opened = _HARD if field == "h" else line.real(index), line
                continue
            literal = (
                int(field) if field.isdecimal() and len(field) < 9 else line.whole(index, -(2**62))
            )
            if abs(literal) > variables:
                line.fail(f"the literal {literal} is past the limit of {variables:,} variables.")
            if literal:
                literals.append(literal)
                opened = line
            else:
                limits.require(count := count + 1, limits.BLOCKS, "or more clauses")
                yield weight, literals
                literals, opened = [], None
    if opened:
        opened.fail("the last clause has no closing 0. The file looks truncated.")


def _block(literals: list[int], weight: float) -> Block | None:
    distinct = dict.fromkeys(literals)
    if not distinct:  # never true
        return Block((0,), BY_ONES, (-1.0, -1.0), weight)
    if any(-literal in distinct for literal in distinct):  # always true
        return None
    negated = frozenset(-literal - 1 for literal in distinct if literal < 0)
    return Block(tuple(abs(literal) - 1 for literal in distinct), "clause", (), weight, negated)


def _is_wcnf(source: Source) -> bool:
    first, *others = source.opening
    if first[0] == "p":
        return first[1:2] == ["wcnf"]
    return first[0] == "h" or all(len(f) > 1 and f[-1] == "0" for f in [first, *others[:-1]])


CNF = Format(
    "DIMACS CNF",
    "−(false clauses)",
    lambda source: source.opening[0][:2] == ["p", "cnf"],
    lambda source: _read(source, weighted=False),
)
WCNF = Format(
    "Weighted CNF",
    "−(weight of false clauses)",
    _is_wcnf,
    lambda source: _read(source, weighted=True),
)
