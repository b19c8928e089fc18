"""Learning a whole function from its values."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import linkviz
from linkviz.methods.evidence.discovery import trials_of
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from linkviz.problem.optimum import find_optimum
from tests.support.boxes import Counted
from tests.support.published import EXPECTED, instance
from tests.support.strategies import problems, seeds


def every_string(problem):
    return np.array(list(itertools.product([0, 1], repeat=problem.variables)), np.uint8)


@given(problems(most=6), seeds)
def test_the_learned_function_equals_the_real_one(problem, seed):
    result, strings = (
        linkviz.detect(problem, "learn", seed=seed, checks=1000),
        every_string(problem),
    )
    assert result.learned.evaluate(strings) == pytest.approx(problem.evaluate(strings), abs=1e-8)
    assert (result.missed, result.spurious) == ([], [])


@pytest.mark.parametrize(
    ("text", "most"),
    [("circle(trap4, 10, 2", 800), ("circle(trap5, 20, 2", 3000), ("separate(trap5, 20", 4000)],
)
def test_hidden_traps_are_named_on_few_evaluations(text, most):
    problem = linkviz.load(f"{text}, shuffle=true, mask=true, seed=41)")
    counted = Counted(problem)
    result = linkviz.detect(counted.box, "learn", seed=41)

    def described(blocks):
        return Counter((frozenset(b.variables), b.function, b.weight, b.negated) for b in blocks)

    assert described(result.learned.blocks) == described(problem.blocks)
    assert result.evaluations == counted.calls <= most


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("torus(4, 4, mask=true)", {"spin"}),
        ("clause(s1 ~s2 s3) + clause(~s3 s4 s5)", {"clause"}),
        ("parity(s1..s4) + 3*trap(~s5 s6 s7)", {"parity", "trap"}),
    ],
)
def test_known_sub_functions_get_their_names(text, names):
    assert {
        block.function for block in linkviz.detect(text, "learn", seed=1).learned.blocks
    } == names


def test_elimination_on_what_was_learned_finds_the_optimum_of_a_black_box():
    problem = linkviz.load("nk-adjacent(30, k=3, shuffle=true, seed=5)")
    found = find_optimum(linkviz.detect(Counted(problem).box, "learn", seed=1).learned)
    assert problem.evaluate(found.string) == pytest.approx(find_optimum(problem).value)


@pytest.mark.parametrize("name", ["nk/pnk50_4_1_0", "nk/pnk50_4_5_0", "ising-dsmga2/36_1"])
def test_what_was_learned_has_the_published_optimum(name):
    problem = linkviz.load(instance(name))
    found = find_optimum(linkviz.detect(Counted(problem).box, "learn", seed=1).learned)
    published = next(iter(EXPECTED[name]["fitness"].values()))
    assert problem.evaluate(found.string) == pytest.approx(published)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x[0] * x[1] + np.random.default_rng().normal(), "noisy"),
        (lambda x: float(np.sqrt(x.sum())), "no small model"),
        (lambda x: float(not x.any()), "no small model"),
    ],
)
def test_it_stops_early_where_no_small_model_is_exact(function, cause):
    with pytest.raises(linkviz.UnsettledError, match=f"{cause}.*probing") as refusal:
        linkviz.detect(linkviz.Problem.from_callable(function, 30), "learn", seed=1)
    assert refusal.value.run.evaluations < 15_000


def test_what_was_learned_is_saved_as_a_document(cli):
    arguments = "detect", "chain(trap4, 3, mask=true)", "-o", "learned.linkviz", "--as", "learned"
    assert cli(*arguments).status == 2
    assert "Learned: trap4(" in cli(*arguments, "--method", "learn").out
    assert linkviz.load("learned.linkviz").blocks == linkviz.load(arguments[1]).blocks


def test_a_mask_moves_the_optimum_and_keeps_the_rest():
    plain, masked = (
        linkviz.load(f"separate(trap4, 5, shuffle=true, mask={m})") for m in ("false", "true")
    )
    best = find_optimum(masked)
    assert (best.value, int(best.string.sum())) == (20, 10)
    strings = np.random.default_rng(0).integers(2, size=(50, 20))
    assert np.array_equal(masked.evaluate(strings), plain.evaluate(strings ^ 1 ^ best.string))


def test_each_step_s_strings_are_replayed_with_the_answers_that_the_function_gave():
    problem = linkviz.load("chain(trap4, 6, shuffle=true, mask=true)")
    run = run_detector(problem, Settings("learn", seed=1))

    def value(ones):
        return problem.evaluate(np.isin(np.arange(problem.variables), list(ones)))[0]

    model = {(): value([])} | {(v,): value([v]) - value([]) for v in range(problem.variables)}
    assert run.steps > 6
    for step, found in enumerate(run.discoveries):
        trials = trials_of(run.discoveries, step)
        for ones, is_wrong in trials:
            predicted = sum(weight for term, weight in model.items() if ones.issuperset(term))
            assert is_wrong == (value(ones) != predicted)
        assert trials[0] == (set(found.ones), True)
        assert trials[-1] == (set(found.scope), True)
        model |= found.terms


@pytest.mark.parametrize(
    "text",
    [
        "-9*s1*s2 + 4*s2*s3*~s4 + 3*s1 + 5*s2 + s3 + 7*s4 + 10",
        "2*s1*s2 + 3*s2*s3",
        "trap4(s1 s2 s3 s4) + 2*trap4(s3 s4 s5 s6) + 2*s7*s8 + 3*s7 - 1.5",
        "table3[0, 5, 2, 1, 7, 3, 8, 20](s1 s2 s3) + 4",
    ],
)
def test_a_formula_is_learned_as_it_was_written(cli, text):
    assert f"Learned: {text}\n" in cli("detect", f"f = {text}", "--method", "learn").out


@pytest.mark.parametrize("power", [0.5, 3])
def test_a_sample_shows_that_a_dense_function_has_too_many_terms(power):
    box = linkviz.Problem.from_callable(lambda s: float(s @ np.arange(1, 101)) ** power, 100)
    with pytest.raises(linkviz.UnsettledError, match="20 random sets of 3") as refusal:
        linkviz.detect(box, "learn", seed=1)
    assert refusal.value.run.evaluations < 1000


def test_a_dense_start_is_not_taken_for_a_dense_function():
    problem = linkviz.load("f(s1..s60) = parity(s1..s8) + s59*s60")
    assert linkviz.detect(problem, "learn", seed=1).missed == []
