import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkviz.document.markup import escape, passages_of, plain, spans_of


def marked(markup):
    """Each piece, in brackets that tell its style."""
    return "".join(
        f"[{'b' * strong}{'i' * emphasised}{'m' * bool(tex)}:{tex or text}]"
        if tex or strong or emphasised
        else text
        for text, tex, emphasised, strong in spans_of(markup)
    )


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("*a*, **b** and ***c***.", "[i:a], [b:b] and [bi:c]."),
        ("**a *b***", "[b:a ][bi:b]"),
        ("$a*b$ and $c*d$", "[m:a*b] and [m:c*d]"),
        ("*the $k$th*", "[i:the ][im:k][i:th]"),
        (r"$\{a\} \$$ \$x$ \\", r"[m:\{a\} \$] $x$ " + "\\"),
        ("$5, or $n$", "$5, or [m:n]"),
    ],
)
def test_markup(markup, expected):
    assert marked(markup) == expected


@pytest.mark.parametrize(
    "text",
    ["a * b * c", "$5 and $6", "$5-$6", "2*3*4", "x* and y*", "1**0*", "*a", r"C:\d", "<b>a</b>"],
)
def test_what_is_not_markup_reads_as_typed(text):
    assert marked(text) == text


@given(st.text("*$\\ a1\n-"))
def test_any_text_can_be_escaped(text):
    assert marked(escape(text)) == plain(escape(text)) == text
    assert all(passage.spans for passage in passages_of(text))


def test_a_text_scene_s_passages():
    passages = passages_of("One\n\n- two\n-3 is $$a\n- b$$ so")
    assert [(kind, "".join(s.tex or s.text for s in spans)) for kind, spans in passages] == [
        ("paragraph", "One"),
        ("bullet", "two"),
        ("paragraph", "-3 is"),
        ("formula", "a\n- b"),
        ("paragraph", "so"),
    ]
