from itertools import combinations, count

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkviz
from linkviz import InputError, Problem, UnsettledError
from linkviz.analysis.optimising.blocks import Effect
from linkviz.analysis.optimising.race import Racing
from linkviz.optimisers.crossover import crossover_masks
from linkviz.optimisers.linkage import Linkage, Masks, groups_covering
from linkviz.optimisers.meter import Meter
from linkviz.optimisers.mixing import Mixer
from linkviz.optimisers.record import Crossing
from linkviz.optimisers.settings import Entrant, Race, Terms
from linkviz.optimisers.trees import masks_of_neighbours, masks_of_tree
from linkviz.problem.lookup import all_patterns
from linkviz.runtime.arrays import as_links
from tests.support.boxes import Counted

ENTRANTS = [
    *(
        (optimiser, model)
        for optimiser in ("ga", "gomea")
        for model in ("none", "positions", "tree", "probe")
    ),
    ("learn", None),
]
seeds = st.integers(0, 10**6)


def traps(blocks, seed):
    return linkviz.load(f"separate(trap5, blocks={blocks}, shuffle=true, mask=true, seed={seed})")


def groups_of(masks):
    return [sorted(masks.variables(mask).tolist()) for mask in range(len(masks.sizes))]


@pytest.mark.parametrize("budget", [1, 7, 333, 4000])
@pytest.mark.parametrize(("optimiser", "model"), ENTRANTS)
def test_the_box_counts_the_same_and_the_string_has_its_fitness(optimiser, model, budget):
    problem = linkviz.load(f"nk-random(variables=24, k=2, seed={budget})")
    counted = Counted(problem)
    result = linkviz.optimise(counted.box, optimiser, model, budget, seed=3)
    assert counted.calls == result.evaluations <= budget
    assert problem.evaluate(result.string) == [result.best]
    assert result.solved is None


@pytest.mark.parametrize(("optimiser", "model"), [e for e in ENTRANTS if e[1] != "probe"])
@pytest.mark.parametrize("source", ["circle(trap4, 8, mask=true)", "nk-adjacent(20, 3)"])
def test_blocks_give_an_optimiser_nothing_that_a_box_does_not(optimiser, model, source):
    problem = linkviz.load(source)
    seen = linkviz.optimise(problem, optimiser, model, 3000, seed=5)
    blind = linkviz.optimise(Counted(problem).box, optimiser, model, 3000, seen.target, seed=5)
    assert (blind.evaluations, blind.best, blind.solved) == (
        seen.evaluations,
        seen.best,
        seen.solved,
    )
    assert blind.string.tolist() == seen.string.tolist()


@given(seeds)
@settings(max_examples=25)
def test_mixing_agrees_with_trying_each_mask_in_turn(seed):
    rng = np.random.default_rng(seed)
    problem = linkviz.load(f"maxsat(12, seed={seed})")
    string, donor = rng.integers(2, size=(2, 12), dtype=np.uint8)
    groups = [rng.permutation(12)[: rng.integers(1, 7)].tolist() for _ in range(9)]
    mixer = Mixer(meter := Meter(problem, 1000, None), rng)
    mixer.start(string.copy())
    mixer.mix(Masks.of(groups), donor[None])
    tried = {string.tobytes()}
    for group in groups:
        trial = string.copy()
        trial[group] = donor[group]
        tried.add(trial.tobytes())
        string = trial if problem.evaluate(trial) >= problem.evaluate(string) else string
    assert mixer.string.tolist() == string.tolist()
    assert [mixer.value] == problem.evaluate(string)
    assert meter.evaluations == len(tried)


@given(seeds)
@settings(max_examples=15)
def test_a_climb_ends_where_no_flip_gains(seed):
    problem, rng = linkviz.load(f"nk-random(15, 3, seed={seed})"), np.random.default_rng(seed)
    mixer = Mixer(Meter(problem, 10_000, None), rng)
    mixer.start(rng.integers(2, size=15, dtype=np.uint8))
    mixer.climb()
    assert problem.evaluate(mixer.string ^ np.eye(15, dtype=np.uint8)).max() <= mixer.value


@given(seeds)
@settings(max_examples=15)
def test_gomea_and_learning_find_what_trying_all_strings_finds(seed):
    problem = linkviz.load(f"nk-random(11, 3, seed={seed})")
    best = problem.evaluate(all_patterns(11)).max()
    for optimiser in "gomea", "learn":
        assert linkviz.optimise(Counted(problem).box, optimiser, seed=seed).best == pytest.approx(
            best
        )


def test_a_tree_has_the_blocks_of_local_optima_and_none_of_their_parts():
    rng = np.random.default_rng(1)
    strings = rng.integers(2, size=(60, 4), dtype=np.uint8).repeat(3, axis=1)
    groups = groups_of(masks_of_tree(strings, rng))
    assert (
        sorted(group for group in groups if len(group) < 6) == np.arange(12).reshape(4, 3).tolist()
    )
    assert all(len(group) < 12 for group in groups)


@given(seeds, st.integers(1, 30))
def test_stretches_of_neighbours_are_unbroken_and_nested(seed, variables):
    groups = groups_of(masks_of_neighbours(variables, np.random.default_rng(seed)))
    assert len(groups) == max(variables - 2, 0)
    assert all(group == list(range(group[0], group[-1] + 1)) for group in groups)
    for one, other in combinations(map(set, groups), 2):
        assert one < other or other < one or not one & other


@given(seeds)
def test_groups_cover_exactly_the_links(seed):
    graph = nx.gnp_random_graph(14, 0.4, seed=seed)
    groups = groups_covering(14, as_links(list(graph.edges)))
    assert {pair for group in groups for pair in combinations(group, 2)} == set(graph.edges)
    assert all(group in map(sorted, nx.find_cliques(graph)) for group in groups)


def test_crossover_moves_groups_whole_and_other_bits_alone():
    rng, differs = np.random.default_rng(1), np.ones((400, 8), bool)
    masks = crossover_masks(Linkage(groups=[[0, 3, 5], [1, 2]]), differs, rng)
    assert (masks[:, [3, 5, 2]] == masks[:, [0, 0, 1]]).all()
    assert len(np.unique(masks, axis=0)) == 2**5
    one_point = crossover_masks(Linkage("positions"), differs, rng)
    assert set(np.diff(one_point.astype(int)).sum(axis=1)) == {1}


def test_groups_part_only_where_the_parents_agree_on_what_they_share():
    chain = Linkage(groups=[[2 * n, 2 * n + 1, 2 * n + 2] for n in range(6)])
    differs = np.ones((300, 13), bool)
    differs[:, [4, 8]] = False
    masks = crossover_masks(chain, differs, np.random.default_rng(1))
    for cluster in masks[:, :4], masks[:, 5:8], masks[:, 9:]:
        assert (cluster == cluster[:, :1]).all()
    assert len(np.unique(masks[:, [0, 5, 9]], axis=0)) == 8


@pytest.mark.parametrize(("optimiser", "most"), [("gomea", 12_000), ("learn", 4000)])
def test_twenty_traps_are_solved_within_their_stated_cost(optimiser, most):
    costs = []
    for seed in range(901, 908):
        counted = Counted(traps(20, seed))
        assert linkviz.optimise(counted.box, optimiser, target=100, seed=seed).solved
        costs.append(counted.calls)
    assert np.median(costs) <= most


def test_the_ga_needs_the_true_linkage():
    def solved(model):
        runs = (
            linkviz.optimise(traps(10, n), "ga", model, 100_000, seed=n) for n in range(901, 911)
        )
        return sum(run.solved for run in runs)

    assert solved("true") >= 9
    assert solved("none") <= 1
    assert solved("wrong") <= 1


def test_a_model_can_be_a_file_groups_a_result_or_a_detector(tmp_path):
    problem = traps(10, 4)
    groups = [block.variables for block in problem.blocks]
    (file := tmp_path / "model.fos").write_text("\n".join(" ".join(map(str, g)) for g in groups))
    for model in (
        file,
        groups,
        linkviz.detect(problem, "probe", seed=1),
        lambda fitness, rng: groups,
    ):
        result = linkviz.optimise(problem, "ga", model, seed=1)
        assert (result.solved, result.detection) == (True, 0)
    probed = linkviz.optimise(problem, "ga", "probe", seed=1)
    assert probed.solved
    assert probed.evaluations > probed.detection > 0


def test_a_formula_too_wide_to_eliminate_is_searched_for_free():
    problem = linkviz.load("maxsat(60, 180, seed=2)")
    result = linkviz.optimise(Counted(problem).box, "learn", target=0, seed=1)
    assert result.solved
    assert result.evaluations == result.detection + 1
    assert "too wide" in result.notes[0]


def test_what_cannot_be_done_is_refused_with_its_cause():
    calls = count()
    with pytest.raises(UnsettledError, match=r"noisy.*gomea"):
        linkviz.optimise(Problem.from_callable(lambda s: s.sum() + next(calls) % 7, 9), "learn")
    box = Counted(traps(2, 1)).box
    for arguments, cause in [
        ((box, "ga", "true"), "needs blocks"),
        ((box, "learn", "tree"), "takes none"),
        ((box, "cma"), "no optimiser"),
        ((box, "ga", "nothing"), "is no file"),
        ((box, "ga", None, 0), "budget must be"),
        ((box, "ga", None, None, float("nan")), "target must be"),
    ]:
        with pytest.raises(InputError, match=cause):
            linkviz.optimise(*arguments)


def test_a_cut_block_is_named_with_what_it_did_to_f():
    problem, bits = (
        linkviz.load("separate(trap5, blocks=2)"),
        lambda text: np.array([*text], np.uint8),
    )
    step = Crossing(
        bits("0000011111"), bits("0000000000"), bits("0000000011") > 0, 9, 5, None, False
    )
    assert Effect(problem, step).sentence == (
        "The cut went through s6…s10 and broke a solved block. "
        "f went from 9 to 5, so the change was taken back."
    )


def test_every_step_that_a_race_keeps_really_had_those_values():
    problem = linkviz.load("circle(trap4, 12, shuffle=true, mask=true)")
    entrants = Entrant("ga", "none"), Entrant("ga", "true"), Entrant()
    standings = Racing(problem, Race(entrants, Terms(9000), seeds=2), None).run()
    for lane in standings.lanes:
        steps = [step for moment in lane.moments for step in moment.crossings]
        assert steps
        for step in steps:
            child = step.child if step.mutated is None else step.child ^ step.mutated
            assert problem.evaluate([step.parent, child]).tolist() == [
                step.parent_fitness,
                step.child_fitness,
            ]
        unwatched = linkviz.optimise(
            problem, lane.entrant.optimiser, lane.entrant.model, 9000, seed=1
        )
        assert unwatched.evaluations == lane.searches[0].evaluations == lane.moments[-1].evaluations


def test_a_race_does_not_credit_an_optimiser_with_what_detection_tried():
    box = Counted(linkviz.load("separate(trap5, blocks=8)")).box  # probing starts at its optimum
    race = Race((Entrant("ga", "probe"),), Terms(target=40), seeds=1)
    search = Racing(box, race, None).run().lanes[0].searches[0]
    assert search.improvements[0, 0] > search.detection > 0
    assert search.improvements[0, 1] < 40


def test_a_slow_race_shows_its_first_run_while_it_is_on(monkeypatch):
    monkeypatch.setattr("linkviz.analysis.optimising.race._BETWEEN_SHOWINGS", 0)
    shown = []
    Racing(traps(10, 1), Race(terms=Terms(3000), seeds=1), None, show=shown.append).run()
    assert any("So far: GA, no linkage: running" in one.verdict(traps(10, 1)) for one in shown)


def test_solving_every_block_proves_the_optimum_of_a_wide_problem():
    solved = linkviz.optimise("maxsat(80, 240, seed=2)", seed=1)
    assert (solved.solved, solved.target, solved.best) == (True, 0, 0)
    assert linkviz.optimise("maxsat(80, 900)", budget=500, seed=1).solved is None


def test_the_command_prints_a_string_that_eval_takes(cli):
    report = cli("optimise", "C4_10", "--mask", "--seed", "2", "--json").json
    assert (report["best"], report["solved"]) == (40, True)
    assert cli("eval", "C4_10", report["string"], "--mask", "--json").json["fitness"] == [40]
    short = cli("optimise", "C4_25", "--optimiser", "ga", "--budget", "2,000", "--seed", "1")
    assert "2,000 evaluations" in short.out
    assert "short of the optimum of 100" in short.out
