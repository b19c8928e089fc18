import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz import Problem
from linkviz.analysis.black_box_links import search_witness
from linkviz.methods.evidence.population import Population
from linkviz.methods.settings import Settings
from tests.support import references
from tests.support.boxes import Counted, is_exact
from tests.support.strategies import problems, seeds


@given(problems(), st.integers(1, 12), seeds)
def test_linc_equals_its_textbook_form(problem, size, seed):
    result, variables = linkviz.detect(problem, "linc", size, seed), problem.variables
    strings = Population.random(size, variables, seed).strings.tolist()
    assert result.links == references.linc(problem, strings)
    assert result.evaluations == size * (1 + variables * (variables + 1) // 2)


@given(problems(most=10), st.sampled_from(["probe", "linc"]), st.integers(1, 4), seeds)
def test_every_link_reported_has_a_true_witness(problem, method, budget, seed):
    run = linkviz.detect(problem, method, budget, seed).run
    assert len(run.witnesses) == len(run.links)
    for witness in run.witnesses:
        string = witness.string(problem.variables).tolist()
        assert references.is_witness(problem, string, witness.variable, witness.partner)
        before, after = problem.evaluate([string, references.flip(string, witness.variable)])
        assert witness.before == pytest.approx(before - after)


@given(problems(most=10), seeds)
def test_probing_with_its_defaults_equals_brute_force(problem, seed):
    assert linkviz.detect(problem, "probe", seed=seed).links == references.true_links(problem)


@pytest.mark.parametrize(
    "text", ["separate(parity3)", "chain(parity6, overlap=2)", "trap(s1..s40)"]
)
def test_probing_is_exact_where_ili_cannot_be(text):
    assert is_exact(linkviz.detect(text, "probe", seed=1))


@pytest.mark.parametrize(("order", "blocks", "budget"), [(4, 50, 11_000), (5, 20, 13_000)])
def test_probing_stays_within_its_budget(order, blocks, budget):
    problem = linkviz.load(f"circle(trap{order}, {blocks}, overlap=2, shuffle=true)")
    counted = Counted(problem)
    result = linkviz.detect(counted.box, "probe", seed=1)
    assert is_exact(result, problem)
    assert counted.calls <= budget
    assert "order 7 or more" in result.notes[0]


def test_probing_asks_a_black_box_what_it_asks_of_blocks_past_one_word_of_variables():
    problem = linkviz.load("circle(trap4, 35, 2, shuffle=true, mask=true)")
    blocks, box = (linkviz.detect(p, "probe", 4, 1).run for p in (problem, Counted(problem).box))
    assert len(blocks.witnesses) > 100
    for ours, theirs in zip(blocks.witnesses, box.witnesses, strict=True):
        assert ours[:2] == theirs[:2]
        assert np.array_equal(ours.packed, theirs.packed)
        assert np.array_equal(ours.search, theirs.search)


def test_a_witness_keeps_the_halvings_that_leave_its_partner():
    for witness in linkviz.detect("C4_4", "probe", seed=1).run.witnesses:
        everyone, *halves = witness.halvings
        left = set(everyone.shown.tolist())
        assert len(left) == everyone.size
        for half in halves:
            assert set(half.shown.tolist()) < left
            left = set(half.shown.tolist()) if half.changed else left - set(half.shown.tolist())
        assert left == {witness.partner}


def test_probing_notices_a_function_that_is_not_deterministic():
    problem, rng = linkviz.load("C4_5"), np.random.default_rng(0)
    box = Problem.from_callable(lambda x: problem.evaluate(x)[0] + rng.normal(0, 0.01), 10)
    result = linkviz.detect(box, "probe", seed=1)
    assert "not deterministic" in result.notes[0]
    assert is_exact(result, problem)


def test_any_link_can_be_put_to_the_test_without_the_truth():
    box = Counted(linkviz.load("trap(s1..s30) + trap(s30..s33)")).box
    assert search_witness(box, Settings(seed=1), (0, 29)).witnesses[0]
    assert not search_witness(box, Settings(seed=1), (0, 32)).witnesses[0]


def test_noise_is_not_taken_for_the_witness_of_a_tested_link():
    problem, settings = linkviz.load("separate(trap4, 2)"), Settings(seed=1, noise=0.3)
    assert search_witness(problem, settings, (0, 1)).witnesses[0]
    assert not search_witness(problem, settings, (0, 4)).witnesses[0]
