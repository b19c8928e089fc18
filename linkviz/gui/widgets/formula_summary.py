"""A formula typeset in one line, in forms that get shorter until one fits. No Qt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from linkviz.document.model import Document
from linkviz.problem.block import Block
from linkviz.problem.edits import has_same_terms
from linkviz.problem.generators import generate, parse_call
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, rounded

_MOST_TERMS = 60  # no screen is wide enough for more
_MOST_LISTED = 8  # inputs or values of one term, in a shortened formula
_MOST_LISTED_IN_FULL = 100
_MOST_LEADING = 3  # terms before the gap; they are enough to show the pattern
_MOST_REBUILT = 2000  # blocks that are generated again in a few milliseconds
_PAPER_FAMILY = re.compile(r"(C\d+)_\{?(\d+)\}?(?:\^\{?(\d+)\}?)?", re.IGNORECASE)


class Piece(NamedTuple):
    text: str
    level: Literal["base", "subscript", "superscript"] = "base"
    is_aside: bool = False  # words about the formula


Line = list[Piece]


@dataclass(frozen=True)
class InstanceFile:
    """Another program's file, and the problem as it was read from it."""

    name: str
    problem: Problem

    def describe(self, problem: Problem) -> str:
        """Empty if the problem is no longer the file's."""
        if not has_same_terms(problem, self.problem):
            return ""
        are_clauses = all(block.function == "clause" for block in problem.blocks)
        return (
            f"{count(len(problem.blocks), 'clause' if are_clauses else 'block')} from {self.name}"
        )


def family_of(document: Document) -> str:
    """The title, if it names the family whose member the problem is."""
    problem = document.problem
    try:
        if problem.box or not (call := parse_call(document.title)):
            return ""
        if len(problem.blocks) > _MOST_REBUILT:
            # An edit takes such a title away, but a saved lesson may still have one.
            return "" if document.scenes else document.title
        return document.title if has_same_terms(problem, generate(call[0], **call[1])) else ""
    except InputError:
        return ""


def summaries(problem: Problem, family: str = "", source: str = "") -> Iterator[Line]:
    """From the most telling to the shortest. `source` says which file the blocks are from."""
    blocks = problem.blocks
    if len(blocks) <= _MOST_TERMS:
        yield _sum(problem, blocks, _MOST_LISTED_IN_FULL)
    if family:
        for line in _shortened_sums(problem, _MOST_LISTED):
            yield [*_family(family), Piece("  =  "), *line]
        yield _family(family)
    if source:
        yield [Piece(source)]
    if len(blocks) <= _MOST_TERMS:
        yield _sum(problem, blocks, _MOST_LISTED)
    for most_listed in _MOST_LISTED, 2, 0:
        if len(blocks) <= 2:
            yield _sum(problem, blocks, most_listed)
        yield from _shortened_sums(problem, most_listed)
    yield [Piece(count(len(blocks), "block"), is_aside=True)]


def heading(problem: Problem) -> Line:
    """For a formula that leaves out its last variables."""
    first, last = _variable(problem, 0), _variable(problem, problem.variables - 1)
    return [Piece("f("), *first, Piece(", …, "), *last, Piece(") = ")]


def _family(text: str) -> Line:
    if paper := _PAPER_FAMILY.fullmatch(text.strip()):
        stem, blocks, copies = paper.groups("")
        return [Piece(stem.upper()), Piece(blocks, "subscript"), Piece(copies, "superscript")]
    return [Piece(re.sub(r",\s*", ", ", " ".join(text.split())))]


def _shortened_sums(problem: Problem, most_listed: int) -> Iterator[Line]:
    blocks = problem.blocks
    for leading in range(min(_MOST_LEADING, len(blocks) - 2), 0, -1):
        yield [
            *_sum(problem, blocks[:leading], most_listed),
            Piece(" + "),
            Piece(f"… {len(blocks) - leading - 1:,} more …", is_aside=True),
            *_term(problem, blocks[-1], most_listed),
        ]


def _sum(problem: Problem, blocks: tuple[Block, ...], most_listed: int) -> Line:
    line = [piece for block in blocks for piece in _term(problem, block, most_listed)]
    return [Piece("−" * (blocks[0].weight < 0)), *line[1:]]


def _term(problem: Problem, block: Block, most_listed: int) -> Line:
    """It starts with its sign."""
    sign, weight = Piece(" − " if block.weight < 0 else " + "), _number(abs(block.weight))
    factor = "" if abs(block.weight) == 1 else f"{weight}·"

    def literal(variable: int) -> Line:
        return [Piece("¬" * (variable in block.negated)), *_variable(problem, variable)]

    if (factors := block.factors) is not None and len(factors) <= max(most_listed, 1):
        product = [piece for v in factors for piece in (Piece("·"), *literal(v))][1:]
        return [sign, Piece(factor if factors else weight), *product]
    line = [sign, Piece(factor + block.function), Piece(str(block.order), "subscript")]
    if block.values:
        is_listed = len(block.values) <= most_listed
        line.append(Piece(f"[{', '.join(map(_number, block.values)) if is_listed else '…'}]"))
    if block.order <= most_listed:
        inputs = [piece for v in block.variables for piece in (Piece(", "), *literal(v))][1:]
    elif most_listed:
        inputs = [*literal(block.variables[0]), Piece(", …, "), *literal(block.variables[-1])]
    else:
        inputs = [Piece("…")]
    return [*line, Piece("("), *inputs, Piece(")")]


def _variable(problem: Problem, variable: int) -> Line:
    name = problem.name(variable)
    if name == f"s{variable + 1}":
        return [Piece("s"), Piece(name[1:], "subscript")]
    return [Piece(" ".join(name.split()))]


def _number(value: float) -> str:
    return rounded(value, 6).replace("-", "−")
