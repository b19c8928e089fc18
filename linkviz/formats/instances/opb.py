"""Pseudo-Boolean objectives in OPB, such as `min: 2 x1 ~x2 -3 x3 ;`, with no constraints."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import gcd

from linkviz.formats.instances.format import Evidence, Format, Source, marked_if
from linkviz.formats.instances.graph import node_numbers
from linkviz.formats.text import Line, checked_name
from linkviz.problem.block import Block
from linkviz.problem.functions import BY_ONES
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_OBJECTIVE = re.compile(r"[ \t]*(min|max)[ \t]*:", re.IGNORECASE)
_RIGHT_HAND_SIDE = re.compile(r"=[ \t]*[-+]?\d+(\.\d*)?[ \t]*;")
_TOKEN = re.compile(
    r"(?P<literal>~?[^\W\d][\w\[\].]*)"
    r"|(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"|(?P<sign>[-+])|(?P<end>;)|(?P<stray>[^\s*])"  # older files write 2*x1
)
_CONSTRAINED = "linkviz reads only an objective with no constraints."
_EXACT_SUM = 2**53  # up to which a float holds every whole number


@dataclass(slots=True)
class _Term:
    line: Line
    sign: int
    digits: str = ""  # of its coefficient
    literals: dict[str, None] = field(default_factory=dict)  # in order, and once each

    @property
    def coefficient(self) -> float:
        value = self.sign * float(self.digits or 1)
        if abs(value) > limits.MAGNITUDE:
            self.line.fail(f"a coefficient is past the limit of ±{limits.MAGNITUDE:g}.")
        return value


def _read(source: Source) -> Problem:
    if _declared(source, "constraint"):
        raise InputError(f"Its header says that it has constraints. {_CONSTRAINED}")
    sense, lines = _objective(source)
    terms = list(_terms(lines))
    coefficients = [sense * term.coefficient for term in terms]
    _require_exact_sums(terms)
    mentioned = dict.fromkeys(literal.lstrip("~") for term in terms for literal in term.literals)
    numbers = node_numbers(mentioned)
    first = min(1, *numbers.values()) if numbers else 0
    variable = {name: numbers[name] - first if numbers else at for at, name in enumerate(mentioned)}
    variables = max(_declared(source, "variable"), 1 + max(variable.values(), default=-1))
    limits.require(variables, limits.VARIABLES, "variables")
    names = [] if numbers else list(map(checked_name, mentioned))
    blocks = (_block(term, c, variable) for term, c in zip(terms, coefficients, strict=True))
    return Problem(
        variables,
        tuple(filter(None, blocks)),
        tuple(names + [""] * (variables - len(names))) if names else (),
    )


def _declared(source: Source, what: str) -> int:
    count = re.search(rf"^[ \t]*\*.*?#{what}=[ \t]*(\d{{1,18}})", source.head, re.I | re.MULTILINE)
    return int(count[1]) if count else 0


def _objective(source: Source) -> tuple[int, list[Line]]:
    """−1 for min and 1 for max, and the text after that word, as lines of one field."""
    sense, lines = 0, []
    for number, text in enumerate(io.StringIO(source.text, newline=None), start=1):
        limits.require(number, limits.FILE_LINES, "or more lines")
        if text.lstrip().startswith(("*", "```", "\x1a")):
            continue
        if _RIGHT_HAND_SIDE.search(text):
            Line(number, []).fail(f"this is a constraint. {_CONSTRAINED}")
        if sense:
            lines.append(Line(number, [text]))
        elif start := _OBJECTIVE.match(text):
            sense = -1 if start[1].lower() == "min" else 1
            lines.append(Line(number, [text[start.end() :]]))
    if not sense:
        raise InputError("It has no objective, which starts with “min:”.")
    return sense, lines


def _terms(lines: list[Line]) -> Iterator[_Term]:
    """A sign starts a term, and so does a coefficient that does not follow one."""
    term: _Term | None = None
    count, is_closed = 0, False
    names: set[str] = set()
    for line in lines:
        for token in _TOKEN.finditer(line.fields[0].replace("−", "-")):
            kind, text = token.lastgroup, token[0]
            if is_closed:
                line.fail(f"the file goes on after the objective's “;”. {_CONSTRAINED}")
            if kind == "stray":
                hint = " Write decimals with a point, and thousands without a mark."
                line.fail(f"“{text}” has no place in an objective.{hint * (text == ',')}")
            is_only_a_sign = term and not (term.digits or term.literals)
            if term and is_only_a_sign and kind in ("sign", "end"):
                line.fail("a sign has no term.")
            if term and kind != "literal" and not is_only_a_sign:
                limits.require(count := count + 1, limits.BLOCKS, "or more terms")
                yield term
                term = None
            if kind == "end":
                is_closed = True
                continue
            term = term or _Term(line, -1 if text == "-" else 1)
            if kind == "number":
                term.digits = text
            elif kind == "literal":
                term.literals[text] = None
                names.add(text.lstrip("~"))
                limits.require(len(names), limits.VARIABLES, "or more variables")
    if not is_closed:
        lines[-1].fail("the objective has no closing “;”. The file looks truncated.")


def _require_exact_sums(terms: list[_Term]) -> None:
    """OPB's whole numbers may have any size, but a fitness has about 16 digits."""
    if not all(re.fullmatch(r"[-+]?\d{0,200}", term.digits) for term in terms):
        return
    sizes = [abs(int(term.digits or 1)) for term in terms]
    if sum(sizes) > _EXACT_SUM * gcd(*sizes):
        terms[sizes.index(largest := max(sizes))].line.fail(
            f"beside a coefficient of {largest:.3g}, small differences in fitness would be "
            "rounded away. The coefficients' sizes may add up to 2⁵³."
        )


def _block(term: _Term, weight: float, variable: dict[str, int]) -> Block | None:
    if not term.literals:
        return Block((0,), BY_ONES, (1.0, 1.0), weight)
    members = tuple(variable[literal.lstrip("~")] for literal in term.literals)
    if len(set(members)) < len(members):  # a variable times its negation
        return None
    negated = frozenset(variable[literal[1:]] for literal in term.literals if literal[0] == "~")
    return Block(members, BY_ONES, (0.0,) * len(members) + (1.0,), weight, negated)


def _evidence(source: Source) -> Evidence:
    term = r"[-+]?[ \t]*+(\d[\d.]*+[ \t*,]*+)?~?x\d++"
    objective = rf"(min|max)[ \t]*:[\s,]*+({term}|[^;\n]*\w[ \t]*;[ \t]*$)"
    constraint = rf"{term}[^=\n]*+{_RIGHT_HAND_SIDE.pattern}"
    has_words = source.has_line(rf"\*\W{{0,9}}#variable=|{objective}|{constraint}")
    return marked_if(has_words or source.suffix == ".opb")


OPB = Format(
    "OPB objective",
    "a pseudo-Boolean problem in OPB",
    _evidence,
    _read,
    "the objective, negated after “min:”",
)
