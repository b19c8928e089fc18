"""Sign links, and the method that finds them."""

import itertools

import numpy as np
import pytest
from hypothesis import given

import linkviz
from tests.support.strategies import problems
from tests.support.traps import hidden_traps


def sign_links_by_brute_force(problem):
    strings = np.array(list(itertools.product([0, 1], repeat=problem.variables)), np.uint8)
    table = problem.evaluate(strings).reshape((2,) * problem.variables)
    signs = [np.sign(np.diff(table, axis=axis).round(9)) for axis in range(problem.variables)]
    pairs = itertools.combinations(range(problem.variables), 2)
    return [
        (i, j)
        for i, j in pairs
        if np.diff(signs[i], axis=j).any() or np.diff(signs[j], axis=i).any()
    ]


@given(problems())
def test_sign_links_equal_brute_force_and_dled_reports_no_other(problem):
    wanted = sign_links_by_brute_force(problem)
    assert list(map(tuple, problem.sign_links.links.tolist())) == wanted
    result = linkviz.detect(problem, "dled", 30, seed=1)
    assert set(result.links) <= set(wanted)
    assert result.missed == sorted(set(wanted) - set(result.links))


@pytest.mark.parametrize("transform", [np.square, lambda f: f**3, np.log1p])
def test_an_increasing_transform_hides_nothing(transform):
    problem = hidden_traps(7)
    box = linkviz.Problem.from_callable(lambda x: transform(problem.evaluate(x)), 100, batched=True)
    result, plain = linkviz.detect(box, "dled", seed=7), linkviz.detect(problem, "dled", seed=7)
    assert result.links == plain.links == sorted(map(tuple, map(sorted, problem.graph.edges)))
    assert result.evaluations == plain.evaluations <= 30_000


def test_it_is_scored_against_the_sign_links_alone():
    result = linkviz.detect("trap(s1..s4) + 9*s5 + 9*s6 + parity(s5 s6)", "dled", seed=1)
    assert (len(result.links), result.missed, result.spurious) == (6, [], [])
    assert "sign links, which are 6 of the 7 true links" in " ".join(result.notes)


def test_noise_is_refused():
    rng = np.random.default_rng(0)
    box = linkviz.Problem.from_callable(lambda x: x[0] * x[1] + rng.normal(), 6)
    with pytest.raises(linkviz.UnsettledError, match="noisy"):
        linkviz.detect(box, "dled", seed=1)


@pytest.mark.parametrize("method", ["probe", "linc"])
def test_another_method_points_to_it_only_where_the_signs_are_sparse(method):
    traps, couplings = (
        hidden_traps(1, blocks=3, order=4),
        np.random.default_rng(1).normal(size=(12, 12)),
    )
    squared = linkviz.Problem.from_callable(lambda x: traps.evaluate(x) ** 2, 12, batched=True)
    result = linkviz.detect(squared, method, seed=1)
    assert len(result.links) == 66
    assert "18 of the 66 pairs changed the sign" in " ".join(result.notes)
    assert result.run.advice.settings.method == "dled"
    dense = linkviz.Problem.from_callable(lambda x: (2 * x - 1) @ couplings @ (2 * x - 1), 12)
    assert linkviz.detect(dense, method, seed=1).run.advice is None


def test_the_links_of_a_wide_block_are_assumed_and_said_to_be():
    result = linkviz.detect("nith(s1..s20)", "dled", 3, seed=1)
    assert {finding.cause for finding in result.explain()} == {"assumed"}
    assert "190 are assumed to be" in " ".join(result.notes)
