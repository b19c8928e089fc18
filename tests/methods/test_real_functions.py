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


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("function", [boxes.flaky, boxes.counts])
def test_probing_gets_noisy_functions_right(function, seed):
    result = linkviz.detect(Problem.from_callable(function, 12), "probe", seed=seed)
    assert result.links == [(0, 1)]
    assert "not deterministic" in result.notes[0]


@pytest.mark.parametrize("method", ["ili", "linc"])
@pytest.mark.parametrize("function", ["flaky", "counts"])
def test_ili_and_linc_refuse_noise_by_name(cli, function, method):
    box = f"{FIXTURES / 'boxes.py'}:{function}"
    ended = cli("detect", box, "--variables", 12, "--method", method, "--seed", 1)
    assert (ended.status, ended.out) == (3, "")
    assert "the function is noisy" in ended.err


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", ROUNDING | NOISE)
@pytest.mark.parametrize("method", WITNESSED)
def test_no_wrong_graph_comes_back_by_default(method, kind, seed):
    rng = np.random.default_rng([9000 + seed, *kind.encode()])
    problem = random_problem(rng)
    box, scale = wrapped(problem, kind, rng)
    try:
        result = linkviz.detect(box, method, seed=seed)
    except UnsettledError as refusal:
        assert method != "probe"
        assert ("noisy" in str(refusal)) == (kind in NOISE)
        return
    true = set(problem.graph.edges)
    assert true.issuperset(result.links)
    for link in true.difference(result.links):
        assert scale * largest_change(problem, link) <= result.resolution


@given(problems(), st.sampled_from(["probe", "linc"]), seeds)
def test_an_exact_function_loses_no_link_to_the_search_for_rounding(problem, method, seed):
    result = linkviz.detect(Counted(problem).box, method, 200, seed)
    assert result.links == references.true_links(problem)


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
