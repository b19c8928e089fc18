from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings

import linkviz
from linkviz import Block, Problem
from linkviz.analysis.landscape import sampled, survey
from linkviz.analysis.landscape.deception import deceptive_blocks
from linkviz.methods.evaluation.climb_kernel import climb
from linkviz.problem.optimum import find_optimum
from tests.support import references
from tests.support.strategies import problems


def landscape(problem):
    problem = linkviz.load(problem) if isinstance(problem, str) else problem
    return survey.survey(problem, find_optimum(problem))


def every_climb(problem):
    """Where the climber itself ends, from each string."""
    ends = np.array(references.all_strings(problem.variables), np.uint8)
    for string in ends:
        climb(*problem.lookup.tables, problem.lookup.rounding, string)
    return ends


def brute_force(problem):
    ends = every_climb(problem)
    heights = problem.evaluate(ends)
    return len(np.unique(ends, axis=0)), np.mean(heights > heights.max() - 1e-9)


@settings(max_examples=150)
@given(problems(most=8))
def test_exact_figures_are_those_of_every_climb(problem):
    found = landscape(problem)
    assert found.local_optima.is_exact
    assert found.success.is_exact
    assert (found.local_optima.value, found.success.value) == brute_force(problem)


@settings(max_examples=40)
@given(problems(most=8))
def test_elimination_counts_the_same(problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(survey, "_MOST_ENUMERATED", 0)
        patch.setattr(sampled, "_MOST_CLIMBS", 1)
        optima = landscape(problem).local_optima
    assert optima.is_exact
    assert optima.value == brute_force(problem)[0]


@given(problems(most=6))
def test_deceptive_blocks_follow_their_definition(problem):
    def deceives(block):
        alone = Problem(
            block.order,
            (Block(tuple(range(block.order)), block.function, block.values, block.weight),),
        )
        ends, flips = every_climb(alone), np.eye(block.order, dtype=np.uint8)
        heights = alone.evaluate(ends)
        around = np.array([alone.evaluate(end ^ flips).max() for end in ends])
        return np.mean((heights < heights.max() - 1e-9) & (around < heights - 1e-9)) >= 0.5

    assert deceptive_blocks(problem) == [n for n, b in enumerate(problem.blocks) if deceives(b)]


def test_traps_deceive_and_needles_do_not():
    problem = linkviz.load("trap(s1..s3) + nith(s4..s7) + trap(s8 s9) + deceptive(s10..s14)")
    assert landscape(problem).deceptive_text(problem) == "2 of 4 blocks, namely 1 and 4"


@pytest.mark.parametrize("text", ["C4_7", "torus(4, 4)", "maxsat(14)"])
def test_estimates_hold_the_exact_figures(text, monkeypatch):
    exact = landscape(text)
    monkeypatch.setattr(survey, "_WORK", 0)
    monkeypatch.setattr(sampled, "_MOST_SWEEPS", 1000)
    found = landscape(text)
    for estimate, truth in (found.local_optima, exact.local_optima), (found.success, exact.success):
        assert estimate.low <= truth.value <= estimate.high < 3 * estimate.low
    assert "estimated; 95% interval" in found.optima_text()
    assert "10,000 sampled climbs; 95% interval" in found.success_text()


def test_figures_past_the_range_of_a_float():
    found = landscape("separate(trap4, blocks=2000)")
    assert found.optima_text() == "1.15 × 10⁶⁰² (counted exactly)"
    assert float(found.success.value / (Decimal(5) / 16) ** 2000) == pytest.approx(1)
    report = found.local_optima.report()
    assert (report["value"], round(report["log10"]["value"], 2)) == (None, 602.06)


def test_a_wide_block_by_itself_is_exact():
    problem = linkviz.load("trap(s1..s99 ~s100)")
    assert find_optimum(problem).text == "1" * 99 + "0"
    found = landscape(problem)
    assert found.local_optima.value == 2
    assert float(found.success.value) * 2**100 == pytest.approx(101)


def test_only_what_is_known_is_said(monkeypatch):
    monkeypatch.setattr(sampled, "_WORK", 500_000)
    never, unknown = landscape("C4_100"), landscape("maxsat(200)")
    assert never.success.value is None
    assert f"none of {never.climbs} sampled climbs did" in never.success_text()
    assert unknown.success_text().startswith("Unknown without the optimum. The best of")
    assert unknown.optima_text().startswith(f"At least {unknown.climbs} ")


def test_info_gives_the_optimum_and_the_figures(cli):
    arguments = "info", "trap(s1..s3 ~s4) + 2*onemax(s5)", "--optimum"
    report = cli(*arguments, "--json").json
    assert (report["optimum"], report["optimal_string"]) == (6, "11101")
    assert (report["local_optima"]["value"], report["local_optima"]["exact"]) == (2, True)
    assert (report["climbs_to_optimum"]["value"], report["deceptive_blocks"]) == (5 / 16, [1])
    assert "Optimum: f = 6 at 11101\nLocal optima: 2 (counted exactly)" in cli(*arguments).out
    assert "optimum" not in cli(*arguments[:2], "--json").json


def test_info_says_when_the_optimum_is_out_of_reach(cli, monkeypatch):
    monkeypatch.setattr(sampled, "_WORK", 500_000)
    finished = cli("info", "maxsat(200)", "--optimum", "--json")
    assert finished.json["optimum"] is finished.json["optimal_string"] is None
    assert "The optimum is out of reach" in finished.err
