from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import linkviz
from linkviz.analysis.explain import diagnose, find_causes
from linkviz.analysis.patterns import find_patterns
from linkviz.methods.evidence.decision_tree import LEAF, gains
from linkviz.methods.findings import Finding
from linkviz.methods.ili.splits import best_candidates
from linkviz.methods.run import Run
from linkviz.methods.running import step_detail
from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import link_tuples

CIRCLE, UNEVEN = linkviz.load("C4_30"), linkviz.load("nk-random(60, k=2)")


def candidates(problem, kind):
    true = set(link_tuples(problem.truth.links))
    pairs = combinations(range(problem.variables), 2)
    return [pair for pair in pairs if (pair in true) == (kind == "missed")]


def planted(problem, chance, kind="spurious", seed=0):
    """The patterns, by name, where each pair goes wrong with the chance that a function gives."""
    random = np.random.default_rng(seed)
    links = [pair for pair in candidates(problem, kind) if random.random() < chance(*pair)]
    run = Run(settings=Settings("linc"), variables=problem.variables, population=1, evaluations=0)
    patterns = find_patterns(problem, run, [Finding(link, kind, "unknown", "") for link in links])
    return {pattern.name: pattern for pattern in patterns}, links


@pytest.mark.parametrize("problem", [CIRCLE, UNEVEN, linkviz.load("C4_5")])
@pytest.mark.parametrize("kind", ["spurious", "missed"])
def test_random_errors_have_no_pattern(problem, kind):
    for rate in 0.005, 0.03, 0.2, 0.6:
        runs = [planted(problem, lambda i, j, p=rate: p, kind, seed) for seed in range(15)]
        for patterns, links in runs:
            assert set(patterns) <= ({"even"} if len(links) >= 30 else set())
    # Some runs have a slope by chance, and then nothing is said.
    assert sum("even" not in patterns for patterns, links in runs if len(links) >= 30) <= 4


def test_errors_on_variables_with_many_partners():
    degree = UNEVEN.graph.degree
    patterns, links = planted(UNEVEN, lambda i, j: ((degree[i] + degree[j]) / 45) ** 3)
    assert set(patterns) >= {"many-partners"}
    assert "even" not in patterns
    pairs, pattern = candidates(UNEVEN, "spurious"), patterns["many-partners"]
    for bar in pattern.bars:
        assert bar.wrong == sum(v in bar.variables for link in links for v in link)
        assert bar.total == sum(v in bar.variables for pair in pairs for v in pair)
    most = pattern.bars[-1]
    assert min(degree[v] for v in most.variables) > max(
        degree[v] for v in pattern.bars[0].variables
    )
    assert f"{most.rate:.0%} of their unlinked pairs are spurious" in pattern.sentence


@pytest.mark.parametrize(("apart", "name"), [(2, "two-apart"), (3, "three-apart")])
def test_errors_at_one_distance(apart, name):
    distance = dict(nx.all_pairs_shortest_path_length(CIRCLE.graph))
    patterns, links = planted(CIRCLE, lambda i, j: 0.4 if distance[i][j] == apart else 0.01)
    assert set(patterns) == {name}
    pairs = candidates(CIRCLE, "spurious")
    for far, bar in enumerate(patterns[name].bars, start=2):
        assert link_tuples(bar.links) == [(i, j) for i, j in links if min(distance[i][j], 5) == far]
        assert bar.total == sum(min(distance[i][j], 5) == far for i, j in pairs)
        assert bar.is_marked == (far == apart)


def test_errors_on_a_few_variables():
    patterns, links = planted(CIRCLE, lambda i, j: 0.5 if {i, j} & {6, 40} else 0.005)
    assert set(patterns) == {"few-variables"}
    pattern = patterns["few-variables"]
    assert {bar.label for bar in pattern.bars if bar.is_marked} == {"s7", "s41"}
    there = sum(bool({6, 40} & set(link)) for link in links)
    pairs = candidates(CIRCLE, "spurious")
    chance = np.mean([bool({6, 40} & set(pair)) for pair in pairs])
    assert f"{there} of the {len(links)} end there" in pattern.evidence
    assert f"{chance:.0%}" in pattern.evidence


def test_nearly_all_pairs_wrong_is_no_pattern_of_place():
    assert set(planted(UNEVEN, lambda i, j: 0.99)[0]) == {"everywhere"}


def patterns_of(result):
    return {pattern.name: pattern for pattern in diagnose(result.problem, result.run).patterns}


def test_ties_and_small_nodes_against_the_gains_of_every_split():
    result = linkviz.detect("torus(12, 12)", "ili", 100, seed=1)
    problem, run, patterns = result.problem, result.run, patterns_of(result)
    assert list(patterns) == ["ties", "small-nodes"]
    strings, findings = run.sample.strings, [f for f in result.explain() if f.kind == "spurious"]
    surely_tied = perhaps_tied = 0
    clean_splits = []  # (strings, whether wrong) of those with no wrong split above
    for step in {finding.step for finding in findings}:
        detail = step_detail(problem, run, step)
        tree, true = detail.tree, {detail.variable, *problem.graph[detail.variable]}
        nodes, is_tie = np.flatnonzero(tree.tests != LEAF)[1:], {}
        for node, best in zip(nodes, best_candidates(detail, strings, nodes), strict=True):
            scores = gains(strings[tree.rows_of(node)], detail.classes[tree.rows_of(node)])
            assert np.array_equal(best, scores > np.nanmax(scores) - 1e-10)
            assert best.argmax() == tree.tests[node]
            is_tie.setdefault(tree.tests[node], []).append(best.sum() > 1)
            if true.issuperset(tree.tests[tree.path(node)[:-1]]):
                clean_splits.append((tree.size[node], tree.tests[node] not in true))
        chosen = [sum(f.link) - detail.variable for f in findings if f.step == step]
        surely_tied += sum(all(is_tie[variable]) for variable in chosen)
        perhaps_tied += sum(any(is_tie[variable]) for variable in chosen)
    claimed = patterns["ties"].evidence.split("made ")[1].split()[0].replace(",", "")
    assert surely_tied <= int(claimed) <= perhaps_tied
    bars = patterns["small-nodes"].bars
    for bar in bars:
        are_wrong = [wrong for size, wrong in clean_splits if size // int(bar.label) == 1]
        assert (bar.wrong, bar.total) == (sum(are_wrong), len(are_wrong))
    assert sum(len(bar.links) for bar in bars) == len(findings)


def test_low_numbers_are_not_put_down_to_ties_that_were_not_there():
    problem = linkviz.load("torus(8, 8)")
    result = linkviz.detect(problem, "ili", 100, seed=1)
    findings = [f._replace(node=None) for f in result.explain()]  # no split stands behind them
    assert "ties" in patterns_of(result)
    assert "ties" not in {pattern.name for pattern in find_patterns(problem, result.run, findings)}


def test_node_size_is_not_blamed_for_other_causes():
    assert "small-nodes" not in patterns_of(linkviz.detect("C4_10", "ili-original", 800, seed=1))


def test_a_black_box_s_unconfirmed_links_are_held_against_all_other_pairs():
    box = linkviz.Problem.from_callable(CIRCLE.evaluate, CIRCLE.variables, batched=True)
    wrong = [(0, other) for other in range(10, 40)]
    groups = [list(link) for link in [*link_tuples(CIRCLE.truth.links), *wrong]]
    run = Run(
        settings=Settings(), variables=60, population=1, evaluations=0, reported_groups=groups
    )
    findings = [Finding(link, "unconfirmed", "no-witness", "") for link in wrong]
    assert find_patterns(box, run, findings)[0].claim == "Unconfirmed links gather on s1."


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_misses_that_rise_with_the_variable_s_number_are_not_called_even(seed):
    result = linkviz.detect("maxsat(100)", population=400, seed=seed)
    ends, true = np.ravel(result.missed), np.ravel(result.problem.graph.edges)
    assert (ends >= 25).sum() / (true >= 25).sum() > 2 * (ends < 25).sum() / (true < 25).sum()
    patterns = find_patterns(result.problem, result.run, find_causes(result.problem, result.run))
    assert "even" not in [pattern.name for pattern in patterns if pattern.kind == "missed"]
