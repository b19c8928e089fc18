"""A scene's words as HTML, which wraps to any screen. What the user typed stays text."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from linkviz.document.markup import Span, passages_of, spans_of
from linkviz.draw.primitives.mathematics import typeset
from linkviz.draw.primitives.paragraph import MATHEMATICS
from linkviz.draw.primitives.theme import Theme


def line_html(markup: str, theme: Theme) -> str:
    return _spans_html(spans_of(markup.strip()), theme)


def passages_html(markup: str, theme: Theme) -> str:
    passages = passages_of(markup)
    return "".join(f'<p class="{kind}">{_spans_html(spans, theme)}</p>' for kind, spans in passages)


def _spans_html(spans: Sequence[Span], theme: Theme) -> str:
    return "".join(_span_html(span, theme) for span in spans)


def _span_html(span: Span, theme: Theme) -> str:
    if span.tex and (formula := typeset(span.tex, span.is_displayed)):
        svg = b64encode(formula.in_colour(theme.ink).encode()).decode()
        width, depth = MATHEMATICS * formula.box.width(), MATHEMATICS * formula.box.bottom()
        style = f"width: {width:.3f}em; vertical-align: {-depth:.3f}em"
        source = f"data:image/svg+xml;base64,{svg}"
        return f'<img alt="{escape(span.tex)}" style="{style}" src="{source}">'
    html = escape(span.text)
    html = f"<em>{html}</em>" if span.is_emphasised else html
    return f"<strong>{html}</strong>" if span.is_strong else html
