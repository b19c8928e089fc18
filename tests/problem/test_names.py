from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz.analysis.experiments.plan import Subject
from linkviz.document import edits
from linkviz.document.layout import laid_out
from linkviz.document.model import Document
from linkviz.formats.document_file import format_document, parse_document
from linkviz.formats.sources import without_outdated_title
from linkviz.problem.edits import named_block
from linkviz.problem.formula import format_formula, parse_formula
from linkviz.problem.spelling import Spelling
from linkviz.runtime.errors import InputError

AWKWARD = ["s3", "S_1", "x₂", "trap", "Trap3", "middle", "f", "as", "e5", "cdot", "a b", '"', "\\"]
NAMES = st.sampled_from([*AWKWARD, "", "rain", "Rain", "1", "$a{b}$", "a\n b", "…"]) | st.text()
PLAIN = parse_formula("trap3(s1 ~s2 s3) - 1e-5*middle-trap2(s3 s4) + table[0,1](s5)")


@given(st.lists(NAMES, min_size=5, max_size=5), NAMES)
def test_a_formula_reads_back_any_names(names, name):
    problem = named_block(replace(PLAIN, names=tuple(names)), 1, name)
    text = format_formula(problem, with_names=True)
    assert parse_formula(text, Spelling(names)).blocks == problem.blocks


def test_a_bare_number_is_never_a_name():
    spelling = Spelling(("s3", "rain", "trap"))
    typed = parse_formula('trap("s3", ~rain, s3) as "core" + 2 "trap" - rain', spelling)
    assert format_formula(typed) == "trap3(s1 ~s2 s3) + 2*onemax1(s3) - onemax1(s2)"
    assert typed.blocks[0].name == "core"


@pytest.mark.parametrize(
    ("text", "message", "marked"),
    [
        ('trap(rain "snow")', "No variable is called “snow”", '"snow"'),
        ("trap(rain twin)", "More than one variable is called “twin”", "twin"),
        ('trap(s1 "rain)', "A name stands within quotes", '"rain)'),
        ("trap(rain) as core", "Expected a name in quotes", "core"),
        ("trap(s1) rain", "not “rain”", "rain"),
    ],
)
def test_a_wrong_name_is_marked(text, message, marked):
    with pytest.raises(InputError, match=message) as caught:
        parse_formula(text, Spelling(("rain", "twin", "twin")))
    assert text[slice(*caught.value.span)] == marked


def test_names_change_no_fingerprint_run_or_family():
    plain = linkviz.load("C4_5")
    named = replace(named_block(plain, 0, "core"), names=tuple("abcdefghij"))
    assert Subject("", named).fingerprint == Subject("", plain).fingerprint
    found = [linkviz.detect(p, population=20, seed=1) for p in (plain, named)]
    assert found[0].evaluations == found[1].evaluations
    assert list(found[0].graph.edges) == list(found[1].graph.edges)
    before, after = (Document(problem, title="C4_5") for problem in (plain, named))
    assert without_outdated_title(before, after).title == "C4_5"


def test_a_name_is_kept_through_edits_and_in_the_file():
    document = laid_out(Document(named_block(linkviz.load("C4_5"), 1, 'the "core"')))
    document = edits.with_blocks(document, {0: None})
    document = edits.split(edits.merge(edits.remove_variables(document, {0}), 1, 7), 1)
    document = edits.with_optimum_moved(edits.join_block(document, 0, 0))
    reopened = parse_document(format_document(document, Path()), Path())
    assert [block.name for block in reopened.problem.blocks] == ['the "core"', "", "", ""]
