"""Black boxes that are rounded, offset, flaky or noisy."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz import Block, Problem, UnsettledError
from tests.fixtures import boxes
from tests.support import references
from tests.support.boxes import Counted, is_exact
from tests.support.published import FIXTURES
from tests.support.strategies import problems, seeds
from tests.support.wrappers import NOISE, ROUNDING, largest_change, random_problem, wrapped

WITNESSED = ["ili", "linc", "probe"]
TRAP_LINKS = sorted(linkviz.load("separate(trap5)").graph.edges)


@pytest.mark.parametrize("method", [*WITNESSED, "ili-original", "lllc"])
def test_exact_values_that_fit_a_float32_are_not_taken_for_one(method):
    result = linkviz.detect(Problem.from_callable(boxes.offset, 6), method, seed=1)
    assert result.links == [(0, 1), (2, 3)]


@pytest.mark.parametrize("method", WITNESSED)
def test_six_printed_decimals_are_seen_through_and_reported(method):
    result = linkviz.detect(Problem.from_callable(boxes.rounded, 30), method, seed=1)
    assert result.links == TRAP_LINKS
    assert "look rounded, so changes of df up to 2e-06" in result.notes[0]


@pytest.mark.parametrize(
    ("method", "size", "cost"), [("ili", 1500, 1500 * 31), ("linc", 40, 40 * (1 + 30 + 435))]
)
def test_a_given_population_sees_through_rounding_at_the_paper_s_cost(method, size, cost):
    calls = []
    box = Problem.from_callable(lambda string: calls.append(1) or boxes.rounded(string), 30)
    result = linkviz.detect(box, method, size, seed=1)
    assert result.links == TRAP_LINKS
    assert len(calls) == result.evaluations == cost


@pytest.mark.parametrize("method", WITNESSED)
def test_a_square_links_every_pair_and_points_to_dled_which_finds_the_traps(method):
    box = Problem.from_callable(boxes.squared, 30)
    result = linkviz.detect(box, method, seed=1)
    assert (len(result.links), result.run.advice.settings.method) == (435, "dled")
    assert linkviz.detect(box, "dled", seed=1).links == TRAP_LINKS


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("function", [boxes.flaky, boxes.counts])
def test_probing_gets_noisy_functions_right(function, seed):
    result = linkviz.detect(Problem.from_callable(function, 12), "probe", seed=seed)
    assert result.links == [(0, 1)]
    assert "not deterministic" in result.notes[0]


@pytest.mark.parametrize("method", ["ili", "linc"])
def test_ili_and_linc_refuse_steady_noise_by_name(cli, method):
    box = f"{FIXTURES / 'boxes.py'}:counts"
    ended = cli("detect", box, "--variables", 12, "--method", method, "--seed", 1)
    assert (ended.status, ended.out) == (3, "")
    assert "the function is noisy" in ended.err


def flaky_box(variables, rate, seed):
    rng, calls = np.random.default_rng(seed), []

    def function(strings):
        calls.append(len(strings))
        exact = 3 * strings[:, 0] * strings[:, 1] - strings.sum(axis=1)
        return exact + 5 * (rng.random(len(strings)) < rate)

    return _box(function, variables), calls


@pytest.mark.parametrize("method", ["ili", "ili-original", "linc", "dled", "learn"])
def test_a_flaky_function_is_put_to_a_vote_and_every_call_is_counted(method):
    box, calls = flaky_box(12, 0.05, seed=1)
    result = linkviz.detect(box, method, seed=1)
    assert result.links == [(0, 1)]
    assert "not deterministic" in result.notes[0]
    assert "put to a vote" in result.notes[1]
    assert result.evaluations == sum(calls)


@pytest.mark.parametrize("variables", [6, 12, 30])
def test_one_wrong_value_never_gets_into_a_learned_formula(variables):
    for seed in range(15):
        learned = linkviz.detect(flaky_box(variables, 0.005, seed)[0], "learn", seed=seed).learned
        assert len(learned.blocks) == 1 + variables


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", ROUNDING | NOISE)
@pytest.mark.parametrize("method", WITNESSED)
def test_no_wrong_graph_comes_back_by_default(method, kind, seed):
    rng = np.random.default_rng([9000 + seed, *kind.encode()])
    problem = random_problem(rng, is_small=seed >= 5)
    box, scale = wrapped(problem, kind, rng)
    try:
        result = linkviz.detect(box, method, seed=seed)
    except UnsettledError as refusal:
        assert method != "probe"
        if kind in NOISE and "noisy" not in str(refusal):  # a vote left the exact function
            with pytest.raises(UnsettledError):
                linkviz.detect(problem, method, seed=seed)
        assert kind in NOISE or "noisy" not in str(refusal)
        return
    true = set(problem.graph.edges)
    assert true.issuperset(result.links)
    for link in true.difference(result.links):
        assert scale * largest_change(problem, link) <= result.resolution


def _box(function, variables):
    return Problem.from_callable(function, variables, batched=True)


@pytest.mark.parametrize("seed", range(3, 7))
@pytest.mark.parametrize(
    ("text", "spoil"),
    [
        ("maxsat(20, seed=3)", lambda f: np.round(f / 3, 1)),
        ("maxsat(14, seed=77)", lambda f: np.round(f / 3, 1)),
        ("maxsat(12, seed=4)", lambda f: np.round(f / 3, 1)),
        ("nk-random(10, k=4)", lambda f: np.round(f, 3)),
        ("separate(trap5)", lambda f: np.float16(f / 7)),
        ("separate(trap5)", lambda f: np.float32(np.round(f / 7, 2))),
        ("separate(trap5)", lambda f: np.round(f / 7, 2) + 123e6),
    ],
)
def test_coarse_rounding_of_dense_problems_makes_no_link(text, spoil, seed):
    problem = linkviz.load(text)
    box = _box(lambda strings: spoil(problem.evaluate(strings)), problem.variables)
    result = linkviz.detect(box, "probe", seed=seed)
    assert set(result.links) <= set(problem.graph.edges)
    assert len(result.links) > 0.9 * len(problem.graph.edges)


@pytest.mark.parametrize("method", WITNESSED)
@pytest.mark.parametrize(("variables", "carriers"), [(4, 4), (5, 5), (6, 6), (14, 4)])
@pytest.mark.parametrize("digits", [2, 3])
def test_rounding_among_a_few_variables_makes_no_clique(digits, variables, carriers, method):
    def score(s):
        whole = s[:, 0] * s[:, 1] + s[:, carriers:].sum(1)
        return np.round(whole + s[:, :carriers].sum(1) / 7, digits)

    for seed in range(3):
        assert linkviz.detect(_box(score, variables), method, seed=seed).links == [(0, 1)]


@pytest.mark.parametrize("unit", [1, 0.1, 0.01])
@pytest.mark.parametrize("text", ["maxsat(8)", "maxsat(20)", "maxsat(30, clauses=30)"])
def test_exact_decimals_keep_their_links(text, unit):
    problem = linkviz.load(text)
    box = _box(lambda strings: unit * problem.evaluate(strings), problem.variables)
    assert is_exact(linkviz.detect(box, "probe", seed=1), problem)


@pytest.mark.parametrize("method", WITNESSED)
@pytest.mark.parametrize("small", [1, 0.5, 0.3])
def test_a_small_link_is_found_beside_a_huge_one(small, method):
    box = Problem.from_callable(lambda s: 1e13 * s[0] * s[1] + small * s[2] * s[3] + s.sum(), 8)
    assert linkviz.detect(box, method, seed=1).links == [(0, 1), (2, 3)]


@pytest.mark.parametrize(("method", "size"), [*((own, None) for own in WITNESSED), ("ili", 50)])
def test_what_floats_cannot_hold_is_stated(method, size):
    box = Problem.from_callable(lambda s: 10**17 + s[0] * s[1] + s.sum(), 8)
    result = linkviz.detect(box, method, size, seed=1)
    assert result.resolution >= 16
    assert f"by more than {result.resolution:.2g} could be missing" in result.notes[-1]
    assert "no rounding showed" not in " ".join(result.notes)


def test_large_effects_do_not_hide_a_link_that_is_clear_of_the_noise():
    problem = linkviz.load("10*onemax(s1..s12)+2*table[0,0,0,1](s1 s2)")
    assert linkviz.detect(problem, "probe", seed=1, noise=0.5).links == [(0, 1)]


def test_ili_s_refusal_names_the_rounding_and_promises_nothing():
    problem = linkviz.load("maxsat(14, seed=77)")
    box = _box(lambda strings: np.round(problem.evaluate(strings) / 3, 1), 14)
    with pytest.raises(UnsettledError, match="look rounded") as refusal:
        linkviz.detect(box, "ili", seed=1)
    assert "This run has not tried probing" in str(refusal.value)


@given(problems(), st.sampled_from(["probe", "linc"]), seeds)
def test_an_exact_function_loses_no_link_unless_it_says_so(problem, method, seed):
    result = linkviz.detect(Counted(problem).box, method, 200, seed)
    true = references.true_links(problem)
    if not result.run.behaviour.rounding:
        assert result.links == true
        return
    # Among so few variables, a link in the last decimal can be just what rounding would make.
    assert (problem.evaluate(references.all_strings(problem.variables)) % 1).any()
    assert set(result.links) <= set(true)
    assert all(
        largest_change(problem, own) <= result.resolution for own in {*true} - {*result.links}
    )


@pytest.mark.parametrize("hard", [0, 1e6])
@pytest.mark.parametrize("variables", [8, 20, 40])
def test_a_link_of_size_one_in_maxsat_is_found(variables, hard):
    problem = linkviz.load(f"maxsat({variables})")
    heavy = (Block((v, v + 1), "clause", weight=hard) for v in range(0, variables, 2))
    problem = replace(problem, blocks=(*problem.blocks, *heavy))
    result = linkviz.detect(Counted(problem).box, "probe", seed=1)
    assert is_exact(result, problem)
    assert not result.resolution


def test_a_tie_breaking_term_in_the_last_decimal_is_a_link():
    problem = linkviz.load("trap(s1..s5) + trap(s6..s10) + 1e-6*values[0, 0, 1](s1 s7)")
    assert is_exact(linkviz.detect(Counted(problem).box, seed=1), problem)


def test_lllc_s_audit_sees_through_float16():
    problem = linkviz.load("separate(trap5)")
    box = _box(lambda strings: np.float16(problem.evaluate(strings) / 7), 30)
    assert any("The groups passed" in note for note in linkviz.detect(box, "lllc", seed=1).notes)


def test_lllc_s_audit_vouches_for_right_groups_and_is_counted_apart():
    problem = linkviz.load("separate(trap5, 8, shuffle=true)")
    counted = Counted(problem)
    result = linkviz.detect(counted.box, "lllc", seed=1)
    assert result.evaluations == linkviz.detect(problem, "lllc", seed=1).evaluations
    assert counted.calls == result.evaluations + result.audit_evaluations > result.evaluations
    assert "passed a spot check" in result.notes[0]
    assert "30 of 30 sampled links had a witness" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "settings", "says"),
    [
        ("C4_10", {}, "The groups are not the function's structure"),
        ("separate(trap5, 8)", {"groups": 4}, "The groups may be too large"),
    ],
)
def test_lllc_s_audit_catches_wrong_groups(text, settings, says):
    problem = linkviz.load(text)
    result = linkviz.detect(Counted(problem).box, "lllc", seed=1, **settings)
    note = next(note for note in result.notes if note.startswith(says))
    example = tuple(int(end) - 1 for end in re.findall(r"s(\d+)–s(\d+)", note)[-1])
    assert (example in problem.graph.edges) != (example in result.links)


@pytest.mark.parametrize("seed", [1, 2, 3, 7])
def test_links_found_before_the_values_showed_their_format_are_tested_again(seed):
    rng = np.random.default_rng(2)
    pairs = np.array([(i, j) for i in range(14) for j in range(i + 1, 14) if rng.random() < 0.2])
    couplings, fields = rng.normal(size=len(pairs)), rng.normal(size=14)

    def score(string):
        return float(np.float16(string[pairs].prod(axis=1) @ couplings + string @ fields))

    result = linkviz.detect(linkviz.Problem.from_callable(score, variables=14), "probe", seed=seed)
    assert result.links == list(map(tuple, pairs.tolist()))
