import numpy as np
import pytest

import linkviz
from linkviz.analysis.outcome import run_and_score
from linkviz.analysis.seriation import seriate
from linkviz.analysis.sorting import SORTINGS, row_order
from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import NO_LINKS


def lengths_after_shuffling(variables, links):
    links = np.random.default_rng(1).permutation(variables)[links]
    order = seriate(variables, links)
    assert sorted(order) == list(range(variables))
    return np.abs(np.diff(np.argsort(order)[links])).ravel()


@pytest.mark.parametrize("blocks", [2, 20, 400])
def test_shuffled_traps_come_out_as_blocks(blocks):
    links = linkviz.load(f"separate(trap5, blocks={blocks})").truth.links
    assert lengths_after_shuffling(5 * blocks, links).max() == 4


def test_a_shuffled_ring_or_chain_comes_out_as_a_band():
    ring = linkviz.load("C4_50").truth.links
    assert (lengths_after_shuffling(100, ring) > 3).sum() == 4  # those that close it
    assert lengths_after_shuffling(100, ring[np.diff(ring).ravel() < 4]).max() == 3


@pytest.mark.parametrize("source", ["figure-5", "C4_50", "torus(20,20)", "separate(trap5)"])
def test_index_order_stays_where_it_shows_the_structure(source):
    problem = linkviz.load(source)
    assert (np.diff(seriate(problem.variables, problem.truth.links)) == 1).all()


def test_index_order_stays_where_no_order_shows_anything():
    dense = np.argwhere(np.triu(np.random.default_rng(1).random((60, 60)) < 0.6, 1))
    for variables, links in (1, NO_LINKS), (2, np.array([[0, 1]])), (60, dense):
        assert seriate(variables, links).tolist() == list(range(variables))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_spurious_links_do_not_scramble_an_index_order_that_shows_the_band(seed):
    outcome = run_and_score(linkviz.load("C4_20"), Settings(population=60, seed=seed))
    assert len(outcome.score.spurious) > outcome.score.true_count
    assert outcome.found_order.tolist() == list(range(40))


def test_the_most_partners_or_errors_come_first():
    problem = linkviz.load("maxsat(30)")
    outcome = run_and_score(problem, Settings(population=30, seed=1))
    score = outcome.score
    counted = {"degree": score.true_links, "errors": np.vstack([score.spurious, score.missed])}
    for sorting in SORTINGS:
        assert sorted(row_order(problem, outcome, sorting)) == list(range(30))
    for sorting, links in counted.items():
        counts = np.bincount(links.ravel(), minlength=30)[row_order(problem, outcome, sorting)]
        assert (np.diff(counts) <= 0).all()
        assert counts[0] > counts[-1]
