"""Problems as text: `trap4(s1 s2 s3 s4) + 2*nith3(s4 s5 ~s6)`."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn

from linkviz.problem.block import Block, product_block
from linkviz.problem.model import Problem
from linkviz.problem.spelling import NUMBERS, QUOTED, WORD, Spelling, is_bare, quoted
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, number, shortened

# Typesetting that carries no meaning, as it comes from LaTeX source.
_DECORATION = re.compile(r"\\(?:text\w*|math\w+|operatorname|left|right|[,;! ])|[${}]")
_LOOKALIKES = str.maketrans("−–—·×∗⋅¬!", "---****~~")
_DIGITS = r"[_\s]*(\d{1,9})(?!\d)"
_VARIABLE = rf"[sx]{_DIGITS}"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ELLIPSIS = r"(?:\.{2,3}|…|\\[lc]?dots)"
_TIMES = r"(?:\*|\\cdot|\\times)"
_NAME = "\ue000"  # stands for a name, which must escape the folding of the text around it
_LITERAL = rf"~?(?:{_VARIABLE}|{_NAME})"


def format_formula(problem: Problem, with_names: bool = False) -> str:
    """The text that `parse_formula` turns back into the same variables and blocks.

    With names it is for people, and writes products as 3*s1*s2. Without, it depends on the
    function alone and must never change, as saved fingerprints rest on it.
    """
    terms = " ".join(format_terms(problem, with_names))
    text = "-" + terms[2:] if terms.startswith("-") else terms[2:] or "0"
    used = max((max(block.variables) + 1 for block in problem.blocks), default=0)
    return text if used == problem.variables else f"f(s1..s{problem.variables}) = {text}"


def format_terms(problem: Problem, with_names: bool) -> Iterator[str]:
    """Each block, after its sign."""
    spelling = Spelling(problem.names) if with_names else NUMBERS
    for block in problem.blocks:
        yield _format_term(block if with_names else block.unnamed, spelling, with_names)


def format_inputs(block: Block, spelling: Spelling = NUMBERS) -> str:
    return " ".join("~" * (v in block.negated) + spelling.of(v) for v in block.variables)


def _format_term(block: Block, spelling: Spelling, with_products: bool) -> str:
    if with_products and (factors := block.factors) is not None:
        parts = ["~" * (v in block.negated) + spelling.of(v) for v in factors]
    else:
        values = f"[{', '.join(map(number, block.values))}]" if block.values else ""
        parts = [f"{block.label}{values}({format_inputs(block, spelling)})"]
    if abs(block.weight) != 1 or not parts:
        parts.insert(0, number(abs(block.weight)))
    name = f" as {quoted(block.name)}" if block.name else ""
    return f"{'-' if block.weight < 0 else '+'} {'*'.join(parts)}{name}"


def parse_formula(text: str, spelling: Spelling = NUMBERS) -> Problem:
    """Read a formula as people type it or paste it. An error's `span` tells where it is.

    >>> format_formula(parse_formula("f = Trap_3(x₁, x₂, x₃) − 2 nith(s3..s5)"))
    'trap3(s1 s2 s3) - 2*nith3(s3 s4 s5)'
    """
    return _Parser(text, spelling).problem()


def parse_inputs(text: str, spelling: Spelling = NUMBERS) -> tuple[tuple[int, ...], frozenset[int]]:
    """Read a list such as `s1 ~s2 s5..s8`: its variables, and those that are negated."""
    parser = _Parser(text, spelling)
    inputs = parser.inputs()
    parser.expect("$", "a variable such as s1")
    return inputs


def _plain(character: str) -> str:
    """Subscripts and mathematical italics as ASCII, one for one so that places stay true."""
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character


class _Parser:
    def __init__(self, text: str, spelling: Spelling) -> None:
        self.typed, self.spelling = text, spelling
        self.names: dict[int, str] = {}  # as typed, by their place
        if spelling.uses or '"' in text:
            text = re.sub(rf'{QUOTED}|".*|(?<![\w\\]){WORD}', self.set_aside, text, flags=re.DOTALL)
        plain = text.translate({ord(c): _plain(c) for c in set(text)}).translate(_LOOKALIKES)
        # Single spaces keep the patterns linear; `self.places` leads back to the typed text.
        plain = _DECORATION.sub(lambda match: " " * len(match[0]), plain)
        pieces = list(re.finditer(r"\S\s?", plain))
        self.text = "".join(piece[0] for piece in pieces)
        self.places = [at for piece in pieces for at in range(*piece.span())] + [len(text)]
        self.at = 0
        self.pairs = 0

    def set_aside(self, match: re.Match[str]) -> str:
        word = match[0]
        if word[0] != '"' and not (word in self.spelling.uses and is_bare(word)):
            return word
        self.names[match.start()] = word
        return _NAME * len(word)

    def name(self) -> str:
        start = self.at
        if not (typed := self.names.get(self.places[start], "")):
            self.expect("(?!)", "a name in quotes")
        self.take(f"{_NAME}{{{len(typed)}}}")
        try:
            name = str(json.loads(typed)) if typed[0] == '"' else typed
            name.encode()  # an escape may be half of a character
        except ValueError:
            self.fail('A name stands within quotes, with \\" for a quote and \\\\ for \\.', start)
        return name

    def variable(self) -> int | None:
        start = self.at
        if not self.peek(_NAME):
            numbered = self.take(rf"[sx]?{_DIGITS}")
            return int(numbered[1]) - 1 if numbered else None
        if (name := self.name()) not in self.spelling.variables:
            who = (
                "More than one variable is"
                if name and self.spelling.uses[name]
                else "No variable is"
            )
            self.fail(f"{who} called “{shortened(name)}”.", start)
        return self.spelling.variables[name]

    def problem(self) -> Problem:
        declared = self.heading()
        blocks = []
        if not self.take(r"0?\s?$"):
            blocks.append(self.term(self.take("[-+]")))
            while not self.take(r"[.,;]?\s?$"):
                blocks.append(self.term(self.expect("[-+]", "+ or − before the next block")))
        used = max((max(block.variables) + 1 for block in blocks), default=0)
        return Problem(max(declared, used), tuple(blocks))

    def heading(self) -> int:
        """Pass a leading `f =`, and return the last variable that `f(s1..s8) =` names."""
        heading = self.take(r"f\s?(?:\(([^()=]*)\))?\s?=")
        named = re.findall(_VARIABLE, heading[1] or "") if heading else []
        return max(map(int, named), default=0)

    def term(self, sign: re.Match[str] | None) -> Block:
        start = self.at
        weight = -1.0 if sign and sign[0] == "-" else 1.0
        if factor := self.take(rf"(-?{_NUMBER})\s?({_TIMES})?"):
            weight *= float(factor[1])
        order = function = None
        variables: tuple[int, ...] = ()
        negated: frozenset[int] = frozenset()
        values: tuple[float, ...] = ()
        is_constant = factor and not factor[2] and self.peek(r"[-+]|as\b|[.,;]?\s?$")
        if self.peek(_LITERAL):
            variables, negated = self.factors()
        elif not is_constant:
            name = self.expect(r"[a-z]+(?:[-_ ][a-z]+)?", "a block such as trap4(s1 s2 s3 s4)")
            function = re.sub("^middle.?", "middle-", name[0])
            order = self.take(_DIGITS)
            values = self.values() if self.take(r"\[") else ()
            self.expect(r"\(", "“(” and the block's variables")
            variables, negated = self.inputs()
            self.expect(r"\)", "a variable such as s1, or “)”")
        called = self.name() if self.take(r"as\b") else ""
        try:
            block = (
                Block(variables, function, values, weight, negated, called)
                if function
                else replace(product_block(variables, weight, negated), name=called)
            )
            self.pairs += block.order * (block.order - 1) // 2
            limits.require(self.pairs, limits.PAIRS, "pairs of variables within blocks")
        except InputError as error:
            self.fail(str(error), start)
        if order and int(order[1]) != block.order:
            needed = count(int(order[1]), "variable")
            self.fail(f"{function}{order[1]} takes {needed}, but has {block.order}.", start)
        return block

    def factors(self) -> tuple[tuple[int, ...], frozenset[int]]:
        literals = [self.inputs(most=1)]
        while self.take(_TIMES):
            self.expect(f"(?={_LITERAL})", "a variable such as s1")
            literals.append(self.inputs(most=1))
        variables, negated = zip(*literals, strict=True)
        return tuple(v for (v,) in variables), frozenset().union(*negated)

    def values(self) -> tuple[float, ...]:
        values = []
        while value := self.take(rf"([-+]?{_NUMBER})\s?,?"):
            values.append(float(value[1]))
        self.expect(r"\]", "a number or “]”")
        return tuple(values)

    def inputs(self, most: int = limits.VARIABLES) -> tuple[tuple[int, ...], frozenset[int]]:
        variables: list[int] = []
        negated: set[int] = set()
        while len(variables) < most:
            start = self.at
            through = variables and self.take(rf"{_ELLIPSIS}\s?,?")
            is_negated = self.take("~")
            if (variable := self.variable()) is None:
                self.at = start
                break
            self.take(",")
            if not 0 <= variable < limits.VARIABLES:
                self.fail(f"Variables run from s1 to s{limits.VARIABLES}.", start)
            if through and variable <= variables[-1]:
                self.fail("A range must run upward, as in s1..s4.", start)
            added = range(variables[-1] + 1 if through else variable, variable + 1)
            variables.extend(added)
            if is_negated:
                negated.update(added)
        return tuple(variables), frozenset(negated)

    def peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.at = match.end() + self.text[match.end() : match.end() + 1].isspace()
        return match

    def expect(self, pattern: str, wanted: str) -> re.Match[str]:
        start = self.at
        if not (match := self.take(pattern)):
            found = self.take(rf"\w+|{_NAME}+|.")
            shown = self.names.get(self.places[start], found[0] if found else "")
            instead = f"not “{shown[:20]}”" if found else "but the formula ends"
            self.fail(f"Expected {wanted}, {instead}.", start)
        return match

    def fail(self, message: str, start: int) -> NoReturn:
        begin, end = self.places[start], self.places[self.at]
        end = begin + len(self.typed[begin:end].rstrip())
        raise InputError(f"{message} (at character {begin + 1})", (begin, end))
