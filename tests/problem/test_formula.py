from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkviz import Block, InputError, Problem
from linkviz.problem.formula import format_formula, parse_formula
from tests.support.strategies import problems


@pytest.mark.parametrize(
    "text",
    [
        "trap_4(s_1 s_2 s_3 s_4)",
        "Trap4(s1, s2, s3, s4)",
        "trap(s1..s4)",
        "trap4(s₁s₂s₃s₄)",
        "trap₄(x1 x2 x3 x4)",
        "f = trap4(s1 s2 s3 s4)",
        "f(s_1 s_2 s_3 s_4) = trap_4(s_1s_2 \\dots s_4).",
        r"$\text{trap}_{4}(s_{1}, \ldots, s_{4})$",
        " + 1 * trap 4 ( 1 2 3 4 )\n",
        "𝑡𝑟𝑎𝑝4(𝑠1…𝑠4)",
    ],
)
def test_ways_of_writing_one_trap(text):
    assert parse_formula(text) == Problem(4, (Block((0, 1, 2, 3)),))


def test_weights_signs_and_negated_inputs():
    problem = parse_formula("−2.5 nith(s1 ¬s2) - 1e-9·middle_trap3(s1..s3) + 3s2")
    assert format_formula(problem) == (
        "-2.5*nith2(s1 ~s2) - 1e-09*middle-trap3(s1 s2 s3) + 3*onemax1(s2)"
    )


@pytest.mark.parametrize(
    ("text", "marked", "says"),
    [
        ("trap(s1 s2) +  trop(s3 s4)", "trop(s3 s4)", "no sub-function"),
        ("trap4(s1 s2 s3)", "trap4(s1 s2 s3)", "takes 4 variables"),
        ("trap(s1 s2 s1)", "trap(s1 s2 s1)", "twice"),
        ("trap(s0 s1)", "s0", "from s1"),
        ("trap(s1 y2)", "y2", "Expected a variable"),
        ("trap(s1 s2) trap(s3 s4)", "trap", r"Expected \+"),
        ("trap(s1..s999999999)", "..s999999999", "to s20000"),
        ("table[1, 2](s1 s2)", "table[1, 2](s1 s2)", "needs 4 values"),
    ],
)
def test_an_error_points_at_its_place(text, marked, says):
    with pytest.raises(InputError, match=says) as refusal:
        parse_formula(text)
    assert text[slice(*refusal.value.span)] == marked


@given(problems())
def test_a_formula_reads_back_as_the_same_problem(problem):
    assert parse_formula(format_formula(problem)) == problem


_PIECES = [*"()[]+-*~,.=_ \\{}…²٣", "trap", "table", "s1", "s2", "x9", "..", "4", "1e999", "f"]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=2), max_size=14).map("".join))
def test_any_text_gives_a_problem_or_a_clear_error(text):
    with suppress(InputError):
        problem = parse_formula(text)
        assert parse_formula(format_formula(problem)) == problem


def test_a_polynomial_is_read_and_written_as_people_write_it():
    problem = parse_formula("10 − 2·x₁·¬x₂ + s2*s3*s1 + 3 s3 - 1")
    assert problem.evaluate([[1, 0, 0], [1, 1, 1], [0, 0, 0]]).tolist() == [7, 13, 9]
    written = format_formula(problem, with_names=True)
    assert written == "10 - 2*s1*~s2 + s2*s3*s1 + 3*s3 - 1"
    assert parse_formula(written) == problem == parse_formula(format_formula(problem))


@pytest.mark.parametrize(
    ("text", "message"),
    [("s1*2", "a variable such as s1, not “2”"), ("s1*s1", "twice"), ("s1 + 2*", "formula ends")],
)
def test_a_faulty_product_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_formula(text)
