r"""The markup of a scene's words: *emphasis*, **strong**, $mathematics$ and \ to make those plain.

What is not well formed stays as it was typed:

>>> plain(r"**a** * b * c, 2*3*4, $5 and $6, \*d\*")
'a * b * c, 2*3*4, $5 and $6, *d*'
"""

import re
from typing import Literal, NamedTuple

_TOKEN = re.compile(
    r"\\(?P<escaped>[*$\\])"
    r"|\$\$(?P<displayed>(?:\\.|[^\\$])+)\$\$"
    r"|\$(?!\s)(?P<inline>(?:\\.|[^\\$\n])+)(?<!\s)\$(?!\d)"
    r"|(?P<stars>\*+)|[^*$\\]+|.",
    re.DOTALL,
)
_BULLET = re.compile(r"\s*- +")


class Span(NamedTuple):
    text: str  # of mathematics, as typed, with its dollar signs
    tex: str = ""
    is_emphasised: bool = False
    is_strong: bool = False

    @property
    def is_displayed(self) -> bool:
        return bool(self.tex) and self.text.startswith("$$")


class Passage(NamedTuple):
    kind: Literal["paragraph", "bullet", "formula"]
    spans: tuple[Span, ...]


def escape(text: str) -> str:
    """Markup that reads as this very text."""
    return re.sub(r"[*$\\]", r"\\\g<0>", text)


def plain(markup: str) -> str:
    """For a list or a screen reader. Mathematics stays in TeX."""
    return "".join(span.tex or span.text for span in spans_of(markup))


def spans_of(markup: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    openers: list[int] = []  # the spans of stars that await their partners
    for token in _TOKEN.finditer(markup):
        text = token["escaped"] or token[0]
        if token["stars"]:
            before, after = markup[: token.start()][-1:], markup[token.end() :][:1]
            if before.strip() and not after.isalnum():
                text = _close(spans, openers, text)
            if 0 < len(text) <= 3 and after.strip() and not before.isalnum():
                openers.append(len(spans))
        spans.append(Span(text, (token["displayed"] or token["inline"] or "").strip()))
    return tuple(span for span in spans if span.text)


def _close(spans: list[Span], openers: list[int], stars: str) -> str:
    """Style what these stars close. Returns those that are left over."""
    while openers and (taken := len(spans[openers[-1]].text)) <= len(stars):
        start, stars = openers.pop(), stars[taken:]
        spans[start:] = [
            Span(text, tex, is_emphasised or taken != 2, is_strong or taken != 1)
            for text, tex, is_emphasised, is_strong in spans[start + 1 :]
        ]
    return stars


def passages_of(markup: str) -> list[Passage]:
    """A text scene's body. Each line is a paragraph or a bullet, and $$…$$ stands by itself."""
    lines: list[str] = [""]
    for token in _TOKEN.finditer(markup):
        if token["displayed"]:
            lines += [token[0], ""]
        else:
            first, *rest = token[0].split("\n")
            lines[-1:] = lines[-1] + first, *rest
    return [_passage(line.strip()) for line in lines if line.strip()]


def _passage(line: str) -> Passage:
    if bullet := _BULLET.match(line):
        return Passage("bullet", spans_of(line[bullet.end() :]))
    spans = spans_of(line)
    return Passage("formula" if spans[0].is_displayed else "paragraph", spans)
