"""A problem as a formula for a paper, in a small LaTeX document that needs only amsmath."""

import re
from collections.abc import Iterator
from itertools import groupby

from linkviz.formats.folding import Series, fold
from linkviz.formats.tex_text import for_any_engine
from linkviz.problem.block import Block
from linkviz.problem.functions import TABLE
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.words import number, shortened

_MOST_SYMBOLS = 10_000  # variables and values: some twenty pages, well within TeX's memory
_LINE = 54  # characters, as they are set
_SHORTEST_RANGE = 5  # variables that are written with dots
_LONGEST_NAME = 200

_CASES = r"\begin{{cases}} {} & \text{{if }} {}, \\ {} & \text{{otherwise}} \end{{cases}}".format
_HALF = r"\lfloor k/2 \rfloor"
_DEFINITIONS = {
    "trap": _CASES("k", "u = k", "k - u - 1"),
    "deceptive": _CASES("1", "u = k", r"0.9 - 0.5\,u/k"),
    "nith": _CASES("k", "u = k", "0"),
    "valley": rf"\lvert u - {_HALF} \rvert",
    "middle-trap": _CASES("k", f"u = {_HALF}", rf"\lvert u - {_HALF} \rvert - 1"),
    "parity": r"u \bmod 2",
    "onemax": "u",
    "product": _CASES("1", "u = k", "0"),
    "clause": _CASES("-1", "u = 0", "0"),
    "spin": "(-1)^{k - u}",
    "equal": _CASES("1", r"u \in \{0, k\}", "0"),
}
_OPENING = r"""% Written by linkviz. What stands inside the document can be pasted into a paper.
\documentclass{article}
\usepackage{amsmath}
\allowdisplaybreaks
\begin{document}
"""

_Listed = tuple[bool, tuple[float, ...]]  # whether a function is a table, and its values


def format_latex(problem: Problem) -> str:
    terms = fold(problem)
    firsts = [series.first for series in terms]
    listed = dict.fromkeys(_listed(b) for b in firsts if b.function not in _DEFINITIONS)
    symbols = {key: f"g_{{{at}}}" if len(listed) > 1 else "g" for at, key in enumerate(listed, 1)}
    arguments = [list(_arguments(series)) for series in terms]
    size = sum(map(len, arguments)) + sum(len(values) for _, values in listed)
    size += sum(block.order for block in problem.blocks if block.name)
    limits.require(size, _MOST_SYMBOLS, "variables and values in a LaTeX formula")

    pieces = [_term(series, own, symbols) for series, own in zip(terms, arguments, strict=True)]
    n = problem.variables
    parts = [rf"Maximise, over $x \in \{{0, 1\}}^{{{n}}}$,", _aligned(_lines(pieces))]
    if any(series.wraps(n) for series in terms):
        parts.append(f"Indices wrap around, so that $x_{{j + {n}}} = x_j$.")
    if any(block.negated for block in firsts):
        parts.append(r"A bar negates a variable: $\bar{x}_j = 1 - x_j$.")
    if any(block.function != TABLE for block in firsts):
        parts.append("Let $u$ be the number of ones among the $k$ arguments of a sub-function.")
    if named := dict.fromkeys(b.function for b in firsts if b.function in _DEFINITIONS):
        rows = [
            f"{_operator(name, 'k')}(y_1, \\dots, y_k) &= {_DEFINITIONS[name]}" for name in named
        ]
        parts += ["Then", _aligned(rows)]
    parts += [_listing(symbol, *key) for key, symbol in symbols.items()]
    if names := [
        f"$x_{{{variable}}}$ is {_quoted(name)}"
        for variable, name in enumerate(problem.names, 1)
        if name
    ]:
        parts.append("\nAmong the variables,\n" + ",\n".join(names) + ".")
    if names := [
        f"{_quoted(block.name)} is ${_by_itself(block, symbols)}$"
        for block in problem.blocks
        if block.name
    ]:
        parts.append("\n{\\sloppy Among the blocks,\n" + ",\n".join(names) + ".\\par}")
    return _OPENING + "\n".join(parts) + "\n\\end{document}\n"


def _quoted(name: str) -> str:
    return f"``{{}}{for_any_engine(shortened(name, _LONGEST_NAME))}{{}}''"


def _by_itself(block: Block, symbols: dict[_Listed, str]) -> str:
    """For running text, whose lines may break between the arguments."""
    alone = Series(block, (0,) * block.order, 1)
    pieces = _term(alone, list(_arguments(alone)), symbols)
    return r"\allowbreak ".join(pieces).removeprefix("+ ").strip()


def _listed(block: Block) -> _Listed:
    return block.is_table, block.outputs


def _operator(function: str, order: object) -> str:
    return rf"\operatorname{{{function}}}_{{{order}}}"


def _number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", number(value))


def _term(series: Series, arguments: list[str], symbols: dict[_Listed, str]) -> list[str]:
    """In pieces, between which a line may break."""
    block = series.first
    sign = "- " if block.weight < 0 else "+ "
    weight = "" if abs(block.weight) == 1 else _number(abs(block.weight)) + r" \cdot "
    total = rf"\sum_{{i=0}}^{{{series.length - 1}}} " * (series.length > 1)
    is_named = block.function in _DEFINITIONS
    function = _operator(block.function, block.order) if is_named else symbols[_listed(block)]
    pieces = [f"{argument}, " for argument in arguments[:-1]] + [f"{arguments[-1]}) "]
    return [f"{sign}{weight}{total}{function}({pieces[0]}", *pieces[1:]]


def _arguments(series: Series) -> Iterator[str]:
    block = series.first

    def kind(place: int) -> tuple[int, int, bool]:
        variable = block.variables[place]
        return variable - place, series.steps[place], variable in block.negated

    for (shift, step, is_negated), run in groupby(range(block.order), kind):
        letter = r"\bar{x}" if is_negated else "x"
        moved = {0: "", 1: "i+"}.get(step, f"{step}i+")
        written = [f"{letter}_{{{moved}{place + shift + 1}}}" for place in run]
        yield from (
            written if len(written) < _SHORTEST_RANGE else (written[0], r"\dots", written[-1])
        )


def _lines(terms: list[list[str]]) -> list[str]:
    """A term starts a new line unless it fits whole, and is broken only if it fills one."""
    lines = ["f(x) &= "]
    for term in terms:
        if term is terms[0]:
            term[0] = term[0].removeprefix("+ ")
        elif _width(lines[-1] + "".join(term)) > _LINE:
            lines.append(r"&\quad ")
        lines[-1] += term[0]
        for piece in term[1:]:
            if _width(lines[-1] + piece) > _LINE:
                lines.append(r"&\qquad ")
            lines[-1] += piece
    return [line.rstrip() for line in lines] if terms else ["f(x) &= 0"]


def _width(mathematics: str) -> int:
    plain = re.sub(r"\\[a-z]+", "...", re.sub(r"\\operatorname|\\bar", "", mathematics))
    spaces = len(re.findall(r"[-+] ", plain))  # around the sign of each term
    return len(re.sub(r"[{}_^& ]", "", plain)) + spaces


def _aligned(rows: list[str]) -> str:
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def _listing(symbol: str, is_table: bool, values: tuple[float, ...]) -> str:
    order = len(values).bit_length() - 1 if is_table else len(values) - 1
    cases = (
        f"the arguments {'0' * order} to {'1' * order} in counting order"
        if is_table
        else rf"$u = 0, \dots, {order}$"
    )
    cells = [f"${_number(value)}$" for value in values]
    numbers = ",\n".join(", ".join(cells[at : at + 8]) for at in range(0, len(cells), 8))
    # TeX cannot break a long number, and would rather run into the margin than space a line out.
    return f"\n{{\\sloppy For {cases}, ${symbol}$ takes the values\n{numbers}.\\par}}"
