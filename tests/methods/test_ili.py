import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz import UnsettledError
from linkviz.formats.sources import open_source
from linkviz.methods.evidence.decision_tree import LEAF, gains, gains_in
from linkviz.methods.evidence.population import Population
from linkviz.methods.ili import modified as ili
from linkviz.methods.ili.inspection import step_detail
from tests.support import references
from tests.support.boxes import is_exact
from tests.support.published import instance
from tests.support.strategies import problems, seeds


def detail_of(result, step):
    return step_detail(result.problem, result.run, step)


@given(problems(), st.integers(1, 140), seeds)
def test_the_kernel_equals_textbook_id3_on_any_population(problem, size, seed):
    result = linkviz.detect(problem, "ili", size, seed)
    assert result.links == references.ili(problem, result.run.sample.strings.tolist())
    assert result.evaluations == size * (problem.variables + 1)


def test_the_kernel_equals_textbook_id3_with_more_classes_than_a_word_has_bits():
    problem = linkviz.load("nk-random(11, k=3)")
    result = linkviz.detect(problem, "ili", 150, seed=2)
    assert max(len(detail_of(result, step).class_values) for step in range(11)) > 64
    assert result.links == references.ili(problem, result.run.sample.strings.tolist())


@pytest.mark.parametrize("density", [0.03, 0.5, 0.97])
@pytest.mark.parametrize("text", ["circle(trap4, 150, 2, shuffle=true)", "maxsat(300)"])
def test_each_node_takes_the_first_best_of_hundreds_of_variables_and_strings(text, density):
    strings = np.random.default_rng(3).random((1100, 300)) < density
    result = linkviz.detect(text, "ili-original", strings=strings.astype(np.uint8), seed=1)
    for step in range(3):
        detail = detail_of(result, step)
        for node in np.flatnonzero(detail.tree.tests != LEAF)[1:]:
            rows = detail.tree.rows_of(node)
            scores = np.where(detail.candidates, gains(strings[rows], detail.classes[rows]), np.nan)
            assert detail.tree.tests[node] == np.argmax(scores >= np.nanmax(scores) - 1e-12)


@given(problems(), st.integers(1, 80), seeds)
def test_original_ili_equals_its_textbook_form(problem, size, seed):
    order = np.random.default_rng(seed).permutation(problem.variables).tolist()
    result = linkviz.detect(problem, "ili-original", size, seed, order=order)
    strings = result.run.sample.strings.tolist()
    assert result.groups == references.original_ili(problem, strings, order)


@given(problems(), seeds)
def test_the_gains_shown_are_those_that_chose_each_node(problem, seed):
    result = linkviz.detect(problem, "ili", 50, seed)
    detail, strings = detail_of(result, 0), result.run.sample.strings
    for node in np.flatnonzero(detail.tree.tests != LEAF)[1:]:
        rows = detail.tree.rows_of(node)
        scores = gains_in(result.run.sample, rows, detail.classes[rows])
        chosen = detail.tree.tests[node]
        labelled = list(zip(strings[rows].tolist(), detail.classes[rows], strict=True))
        assert scores[chosen] == pytest.approx(references.gain(labelled, chosen), abs=1e-9)
        assert scores[chosen] == pytest.approx(np.nanmax(scores), abs=1e-9)


def test_table_2_gives_s1_s2_and_s3():
    document = open_source("table-2").document
    result = linkviz.detect(document.problem, strings=document.run.strings, order=[0])
    detail = detail_of(result, 0)
    assert set(detail.tree.tests) - {LEAF} == {0, 1, 2}
    assert detail.differences.tolist() == [3] * 3 + [1] * 15 + [-1] * 9 + [-3] * 3
    assert detail.fitness[:6].tolist() == [5, 5, 3, 7, 5, 5]


@pytest.mark.parametrize("method", ["ili", "probe", "linc"])
@pytest.mark.parametrize(
    "text",
    [
        "separate(deceptive5, blocks=20)",
        "1e-9*deceptive(s1..s4) + trap(s5..s8) + 1e9*deceptive(s9..s12)",
    ],
)
def test_rounding_and_scale_do_not_matter(text, method):
    assert is_exact(linkviz.detect(text, method, seed=1))


def test_deceptive_blocks_have_four_classes():
    result = linkviz.detect("separate(deceptive5, blocks=20)", "ili", 2000, seed=1)
    assert len(detail_of(result, 0).class_values) == 4


@pytest.mark.parametrize(
    "text", ["separate(parity3, 4)", "trap(s1..s40)", "trap(s1..s3) + nith(s4..s40)"]
)
def test_auto_refuses_rather_than_give_a_wrong_graph(text):
    with pytest.raises(UnsettledError, match="cap of 131,072"):
        linkviz.detect(text, seed=1)


def test_auto_refuses_noise_until_the_tolerance_covers_it():
    with pytest.raises(UnsettledError, match="different fitness values"):
        linkviz.detect("C4_5", noise=0.02, seed=1)
    assert is_exact(linkviz.detect("C4_5", noise=0.02, tolerance=0.2, seed=1))


@given(problems(), seeds)
def test_auto_is_right_whenever_it_settles(problem, seed):
    try:
        result = linkviz.detect(problem, seed=seed)
    except UnsettledError as refusal:
        assert "did not settle" in str(refusal)
    else:
        assert is_exact(result)
        assert (
            result.steps[0].new
            == linkviz.detect(problem, "ili", result.population, seed).steps[0].new
        )


def test_a_larger_population_keeps_its_first_strings():
    small, large = (Population.random(size, 9, seed=4).strings for size in (70, 200))
    assert (large[:70] == small).all()


def test_threads_change_nothing(monkeypatch):
    runs = []
    for cores in 1, 3:
        monkeypatch.setattr(ili, "usable_cores", lambda cores=cores: cores)
        runs.append(linkviz.detect("C4_150", "ili", 500, seed=1))
    assert runs[0].steps == runs[1].steps


def test_threads_change_nothing_in_the_search_for_a_population(monkeypatch):
    alone = linkviz.detect("C4_30", seed=1)
    monkeypatch.setattr(ili, "_WORK_WORTH_THREADS", 0)
    monkeypatch.setattr(ili, "usable_cores", lambda: 5)
    shared = linkviz.detect("C4_30", seed=1)
    assert (shared.steps, shared.search_evaluations) == (alone.steps, alone.search_evaluations)


def test_a_published_spin_glass():
    result = linkviz.detect(instance("ising-p3/IsingSpinGlass_pm_100_0.txt"), seed=1)
    assert len(result.links) == 200
    assert is_exact(result)
