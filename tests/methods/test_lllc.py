import importlib.util
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import linkviz
from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.methods.evidence.population import Population
from linkviz.methods.lllc import DISTANCE
from tests.support import references
from tests.support.strategies import problems, seeds

TABLE_1 = ["111000000111", "000111111000", "000111000111", "111111000000", "111111000111"]
TRAP5 = "separate(trap5, blocks=20, shuffle=true)"


def blocks_of(problem):
    return sorted(sorted(block.variables) for block in problem.blocks)


@given(problems(), seeds)
def test_climbers_equal_their_textbook_form(problem, seed):
    search = linkviz.detect(problem, "lllc", 12, seed).run.optima
    starts = Population.random(12, problem.variables, seed).strings.tolist()
    ends = [tuple(references.climb(problem, start)) for start in starts]
    assert [tuple(optimum) for optimum in search.strings] == list(dict.fromkeys(ends))
    assert search.repeats.tolist() == [ends.count(end) for end in dict.fromkeys(ends)]
    assert search.string_after(3, 0).tolist() == starts[3]
    assert search.fitness == pytest.approx(problem.evaluate(search.strings))


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(2, 7)), elements=st.integers(0, 1))
)
def test_the_matrices_follow_the_paper_s_formulas(optima):
    matrices = CoAssociation(optima)
    for k, q in (0, 0), (0, 1), (1, 0), (1, 1):
        assert matrices.similarity(k, q) == pytest.approx(references.similarity(optima, k, q))
    assert matrices.consensus() == pytest.approx(
        (optima[:, :, None] == optima[:, None]).mean(axis=0)
    )
    assert (np.isnan(matrices.phi().diagonal()) == (np.ptp(optima, axis=0) == 0)).all()
    if (varying := ~matrices.is_constant).sum() > 1:
        assert matrices.phi()[varying][:, varying] == pytest.approx(np.corrcoef(optima.T[varying]))


def test_gains_that_differ_by_the_rounding_of_either_bit_tie():
    run = linkviz.detect(
        "values[1000.1, 1000.2](s1) + 0.1*s2 + values[7.1, 7.2](s3)", "lllc", 30, 1
    ).run
    assert all(sorted(climb.flips) == list(climb.flips) for climb in run.optima.climbs)


def test_the_largest_count_is_known_after_each_optimum():
    strings = np.random.default_rng(1).integers(2, size=(40, 70), dtype=np.uint8)
    optima = linkviz.detect(None, "lllc", strings=strings).run.optima
    for count in range(1, len(optima) + 1):
        assert optima.coassociation_of(count).similarity(0, 1) == pytest.approx(
            references.similarity(optima.strings[:count], 0, 1)
        )


def test_strings_may_be_a_file():
    Path("optima.txt").write_text("011\n100\n")
    for path in "optima.txt", Path("optima.txt"):
        optima = linkviz.detect(None, "lllc", strings=path).run.optima
        assert optima.strings.tolist() == [[0, 1, 1], [1, 0, 0]]


def test_table_1():
    result = linkviz.detect(None, "lllc", strings=TABLE_1)
    assert result.groups == [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]
    assert result.evaluations == 0


@pytest.mark.parametrize(
    "family",
    [
        "separate(trap5, 20",
        "separate(deceptive5, 20",
        "chain(trap6, 20",
        "chain(deceptive6, 20",
        "separate(middle-trap10, 10",
        "chain(trap4, 15, max_order=7",
        "chain(trap5, 5",
        "separate(middle-trap12, 6",
        "separate(middle-trap6, 10",
    ],
)
def test_the_groups_are_the_blocks_with_no_count_given(family):
    exact = 0
    for seed in range(100, 130):
        problem = linkviz.load(f"{family}, shuffle=true, seed={seed})")
        exact += linkviz.detect(problem, "lllc", seed=seed).groups == blocks_of(problem)
    assert exact >= 29


def test_two_shared_variables():
    assert linkviz.detect("figure-5", "lllc", seed=1).groups == [[0, 1, 2, 3], [2, 3, 4, 5]]


@pytest.mark.parametrize("variables", [20, 50, 100])
def test_noise_is_not_passed_off_as_groups(variables):
    result = linkviz.detect(f"maxsat({variables})", "lllc", seed=1)
    assert result.links == []
    assert "no block structure" in result.notes[-1]


def test_rough_optima_from_another_optimiser():
    result = linkviz.detect(TRAP5, "lllc", seed=1)
    rough = result.optima ^ (np.random.default_rng(1).random(result.optima.shape) < 0.05)
    assert linkviz.detect(None, "lllc", strings=rough).groups == blocks_of(result.problem)


@pytest.mark.parametrize(
    ("distance", "linkage"),
    [*((d, "complete") for d in DISTANCE.choices), ("phi", "average"), ("phi", "single")],
)
def test_every_distance_and_linkage_finds_trap5_given_the_count(distance, linkage):
    result = linkviz.detect(TRAP5, "lllc", seed=1, distance=distance, linkage=linkage, groups=20)
    assert result.groups == blocks_of(result.problem)


@pytest.mark.skipif(not importlib.util.find_spec("mtkahypar"), reason="needs the mtkahypar extra")
def test_hgpa_finds_trap5():
    result = linkviz.detect(TRAP5, "lllc", seed=1, linkage="hgpa")
    assert result.groups == blocks_of(result.problem)


def test_the_exit_probability_sets_the_mean_number_of_climbs():
    runs = [linkviz.detect("figure-5", "lllc", seed=s, exit_probability=0.1) for s in range(200)]
    assert np.mean([run.population for run in runs]) == pytest.approx(10, rel=0.2)
