from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz.analysis.explain import explain, find_causes
from linkviz.analysis.findings import CAUSES, Explanation
from linkviz.analysis.hunt import hunt, shrink
from linkviz.analysis.inspection import step_detail
from linkviz.analysis.outcome import compare_methods, run_and_score
from linkviz.detectors.methods import METHODS, run_detector
from linkviz.detectors.settings import Settings
from tests.support.boxes import Counted
from tests.support.strategies import problems, seeds

TRAP5 = "separate(trap5, 20)"
CASES = {
    "small-sample": ("C4_10", Settings("ili", 200)),
    "no-gain": ("separate(parity3)", Settings("ili", 500)),
    "noise": ("C4_5", Settings("ili", 800, noise=0.02)),
    "rare-context": ("separate(nith12, 2)", Settings("ili", 30)),
    "masked": ("nith(s1..s3)", Settings("ili", strings=("001", "010", "100"))),
    "tolerance": ("C4_5", Settings("ili", 800, tolerance=6)),
    "removed": ("figure-5", Settings("ili-original", 400, order=(0,))),
    "constant-bit": ("trap(s1..s4) + trap(s5..s8) + 9*s1", Settings("lllc")),
    "rare-optimum": ("separate(trap12, 6)", Settings("lllc")),
    "few-optima": (TRAP5, Settings("lllc", 6)),
    "merged": (TRAP5, Settings("lllc", groups=15)),
    "split": (TRAP5, Settings("lllc", groups=25, overlaps=False)),
    "no-structure": ("maxsat(50)", Settings("lllc")),
}


@pytest.mark.parametrize("cause", CASES)
def test_each_cause_is_named_and_its_remedy_works(cause):
    text, settings = CASES[cause]
    problem = linkviz.load(text)
    explanation = explain(problem, run_detector(problem, replace(settings, seed=1)))
    assert explanation.causes[0][0] == cause
    assert run_and_score(problem, explanation.remedies[cause].settings).score.exact


def test_the_cases_cover_every_cause():
    assert set(CAUSES) == {*CASES, "no-witness"}


@given(
    problems(),
    st.sampled_from(list(METHODS)),
    st.integers(1, 40),
    st.sampled_from([0, 0.3]),
    st.sampled_from([None, 1.0]),
    seeds,
)
def test_the_findings_cover_exactly_the_wrong_links(problem, method, size, noise, tolerance, seed):
    result = linkviz.detect(
        problem, method, size, seed, noise=noise * (method != "lllc"), tolerance=tolerance
    )
    found = sorted((finding.kind, finding.link) for finding in find_causes(problem, result.run))
    assert found == [("missed", link) for link in result.missed] + [
        ("spurious", link) for link in result.spurious
    ]


def test_groups_with_no_true_link_among_them_can_be_scored():
    result = linkviz.detect("f(s1..s4) = s1", "lllc", strings=["0110", "1001"])
    assert (len(result.spurious), result.missed) == (6, [])


def test_a_finding_quotes_the_node_at_fault():
    result = linkviz.detect("C4_10", "ili", 200, seed=1)
    finding = next(f for f in result.explain() if "against" in f.text and "below" not in f.text)
    tree = step_detail(result.problem, result.run, finding.step).tree
    assert finding.text.startswith(
        f"s{tree.tests[finding.node] + 1} was chosen at a node with only "
        f"{tree.size[finding.node]} strings"
    )


def test_a_missed_link_comes_with_a_witness_and_its_rarity():
    text = linkviz.detect("nith(s1..s12)", "ili", 3, seed=1).explain()[0].text
    assert "about 1 in 1,024" in text
    assert text.count("= 1") == 10


def test_on_a_black_box_witnesses_pick_out_the_spurious_links():
    seen = linkviz.detect("C4_5", "ili", 150, seed=1)
    blind = linkviz.detect(Counted(seen.problem).box, "ili", 150, seed=1)
    assert seen.spurious
    assert [(f.link, f.cause) for f in blind.explain()] == [
        (link, "no-witness") for link in seen.spurious
    ]


def test_a_hunt_names_the_seeds_in_which_each_link_is_wrong():
    problem = linkviz.load("C4_5")
    found = hunt(problem, Settings("ili", 400), runs=20)
    assert 0 < len(found.failing) < 20
    for seed in range(1, 21):
        result = linkviz.detect(problem, "ili", 400, seed)
        assert {link for link, own in found.wrong_in.items() if seed in own} == {
            *result.spurious,
            *result.missed,
        }


@pytest.mark.parametrize("cause", ["small-sample", "no-gain"])
def test_shrinking_keeps_the_cause(cause):
    text, settings = CASES[cause]
    small, failing = shrink(linkviz.load(text), replace(settings, seed=1), cause)
    assert small.variables <= 8
    assert Explanation(find_causes(small, run_detector(small, failing))).causes[0][0] == cause


def test_comparing_runs_every_method():
    outcomes = compare_methods(linkviz.load("separate(parity3, 3)"), Settings(seed=1))
    exact = {outcome.run.method for outcome in outcomes if outcome.score.exact}
    assert [outcome.run.method for outcome in outcomes] == list(METHODS)
    assert exact == {"probe", "linc"}
