"""Weights, thresholds and results from other programs, held against the truth."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import linkviz
from linkviz.analysis.explain import diagnose, find_causes
from tests.support.traps import evolve, generations_csv, hidden_traps

SHUFFLED = "circle(trap4, blocks=10, overlap=2, shuffle=true)"
UPPER = np.triu_indices(20, 1)


def truth_of(problem):
    return nx.to_numpy_array(problem.graph, range(problem.variables), weight=None)


def noisy_weights(problem, seed, digits=6):
    noise = np.triu(np.random.default_rng(seed).normal(0, 0.35, (20, 20)), 1)
    return (truth_of(problem) + noise + noise.T).round(digits)


@pytest.mark.parametrize(("seed", "digits"), [(1, 6), (2, 1), (3, 0)])
def test_average_precision_is_scikit_learn_s_and_fill_a_plain_count(seed, digits):
    problem = linkviz.load(SHUFFLED)
    weights, truth = noisy_weights(problem, seed, digits), truth_of(problem)
    result = linkviz.score(problem, weights)
    assert result.average_precision == pytest.approx(
        pytest.importorskip("sklearn.metrics").average_precision_score(truth[UPPER], weights[UPPER])
    )
    np.fill_diagonal(weights, -np.inf)
    rng = np.random.default_rng(0)  # breaks ties at random
    tops = [np.argsort(-weights + 1e-9 * rng.random((20, 20)), axis=1)[:, :5] for _ in range(300)]
    assert result.fill == pytest.approx(
        np.mean([np.take_along_axis(truth, top, 1) for top in tops]), abs=0.005
    )


def test_pairs_that_a_graph_leaves_out_weigh_nothing():
    problem = linkviz.load(SHUFFLED)
    weights = noisy_weights(problem, 4)
    weights[np.abs(weights) < 0.5] = 0
    result = linkviz.score(problem, nx.from_numpy_array(weights))
    assert np.array_equal(result.weights, weights)
    assert result.average_precision == pytest.approx(
        pytest.importorskip("sklearn.metrics").average_precision_score(
            truth_of(problem)[UPPER], weights[UPPER]
        )
    )


def test_the_default_threshold_does_not_depend_on_the_truth():
    weights = noisy_weights(linkviz.load(SHUFFLED), 1)
    one, other = linkviz.score(SHUFFLED, weights), linkviz.score("separate(trap5, 4)", weights)
    assert (one.threshold, one.links) == (other.threshold, other.links)
    assert one.precision > 0.7


@pytest.mark.parametrize(
    ("method", "threshold"),
    [("lllc", 0.3), ("probe", 4.5), ("linc", 4.5), ("dled", 4.5), ("linkage-tree", 0.05)],
)
def test_a_pair_is_a_link_when_it_weighs_at_least_the_threshold(method, threshold):
    text = "trap(s1..s4) + trap(s3..s6) + 2*trap(s7..s10) + trap(s11..s13)"
    plain, result = (linkviz.detect(text, method, seed=1, threshold=t) for t in (None, threshold))
    assert result.links == list(
        map(tuple, np.argwhere(np.triu(plain.weights >= threshold)).tolist())
    )
    assert result.evaluations == plain.evaluations
    standing = set()
    for step in result.steps:
        standing = standing - set(step.withdrawn) | set(step.new)
    assert not result.steps or sorted(standing) == result.links


def test_each_cause_by_weight_holds():
    problem = linkviz.load(SHUFFLED)
    weights, truth, seen = noisy_weights(problem, 5), truth_of(problem) > 0, set()
    true, false = weights[UPPER][truth[UPPER]], weights[UPPER][~truth[UPPER]]
    for threshold in 0.1, 0.5, 1.3:
        for link, kind, cause, text, *_ in linkviz.score(problem, weights, threshold).explain():
            weight, seen = weights[link], seen | {cause}
            assert f"weighs {weight:.3g}" in text
            if kind == "missed":
                assert cause == ("high-threshold" if weight > false.max() else "outweighed")
            elif weight < true.min():
                assert cause == "low-threshold"
            else:
                assert cause == "outweighs"
    assert seen >= {"high-threshold", "outweighed", "low-threshold", "outweighs"}


def test_why_says_that_lllc_s_matrix_holds_what_its_cut_misses(cli):
    arguments = "C4_10", "--method", "lllc", "--seed", "1", "--json"
    told = cli("explain", *arguments).json
    assert told["causes"] == {"split": 40}
    assert "gives all 50 with 0 spurious" in " ".join(told["notes"])
    threshold = told["remedies"]["split"].split()[-1]
    again = cli("detect", *arguments, "--threshold", threshold).json
    assert (again["precision"], again["recall"], again["threshold"]) == (1, 1, float(threshold))


def test_nested_groups_are_cut_at_the_blocks_and_their_share_is_reported(cli):
    problem = hidden_traps(3, blocks=6)
    linkviz.detect(problem, "probe", seed=1).save("traps.linkviz")
    family = linkviz.detect(problem, "linkage-tree", seed=1).run.hierarchy.family[:-1]
    groups = [[v] for v in range(30)] + [sorted(group.tolist()) for group in family]
    Path("tree.fos").write_text("\n".join(" ".join(map(str, group)) for group in groups))
    scored = cli("score", "traps.linkviz", "tree.fos", "--json").json
    assert (scored["missed"], scored["spurious"], scored["blocks_as_nodes"]) == ([], [], 1)


def test_fill_rises_over_the_generations_of_a_ga(cli):
    problem = hidden_traps(2, blocks=5, order=4)
    linkviz.detect(problem, "probe", seed=1).save("traps.linkviz")
    Path("ga.csv").write_text(generations_csv(evolve(problem, generations=6)))
    rows = cli("score", "traps.linkviz", "ga.csv", "--json").json["generations"]
    assert [row["label"] for row in rows] == list("012345")
    assert rows[0]["fill"] < 0.35 < rows[2]["fill"] <= rows[5]["fill"] == 1
    assert (rows[0]["links"], rows[5]["recall"]) == (0, 1)


def test_a_result_is_saved_in_the_document_and_a_wrong_size_is_refused(cli):
    np.save("w.npy", noisy_weights(linkviz.load(SHUFFLED), 1))
    first = cli(
        "detect", SHUFFLED, "--found", "w.npy", "--threshold", "0.6", "-o", "a.linkviz", "--json"
    )
    refused = cli("score", "C4_5", "w.npy")
    assert refused.status == 2
    assert "20" in refused.err and "10" in refused.err
    Path("w.npy").unlink()
    assert cli("detect", "a.linkviz", "--json").json | {"seed": 0} == first.json | {"seed": 0}
    for view in "graph", "matrix", "heatmaps":
        assert cli("render", "a.linkviz", "--view", view, "-o", "a.png").status == 0


def test_distances_given_as_weights_are_pointed_out():
    problem = linkviz.load(SHUFFLED)
    for sign, is_said in (-1, True), (1, False):
        run = linkviz.score(problem, 2 + sign * noisy_weights(problem, 1)).run
        notes = " ".join(diagnose(problem, run).notes)
        assert ("If the weights are distances" in notes) == is_said


def test_a_run_cut_short_is_the_run_of_its_first_generations():
    problem = hidden_traps(2, blocks=5, order=4)
    populations = list(evolve(problem, generations=12))
    runs = []
    for length in 12, 3:
        Path("ga.csv").write_text(generations_csv(populations[:length]))
        runs.append(linkviz.score(problem, Path("ga.csv")).run)
    cut, short = runs[0].until_generation(3), runs[1]
    assert cut.links.tolist() == short.links.tolist() != runs[0].links.tolist()
    assert find_causes(problem, cut) == find_causes(problem, short)


def test_several_runs_in_one_file_are_not_pooled():
    Path("runs.csv").write_text("run,generation,string\n0,0,0011\n0,0,0101\n1,0,1111\n")
    with pytest.raises(linkviz.InputError, match="Line 4: a second run starts here"):
        linkviz.score("trap(s1..s4)", Path("runs.csv"))
