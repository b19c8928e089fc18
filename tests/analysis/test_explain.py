from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkviz
from linkviz.analysis.explain import explain, find_causes
from linkviz.analysis.hunt import hunt, shrink
from linkviz.analysis.outcome import compare_methods, run_and_score
from linkviz.methods.evidence.population import Population, strings_as_text
from linkviz.methods.findings import GENERAL_CAUSES, Explanation
from linkviz.methods.ili.inspection import step_detail
from linkviz.methods.registry import METHODS
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from tests.support.boxes import Counted
from tests.support.strategies import problems, seeds

TRAP5 = "separate(trap5, 20)"
FEW_DISTINCT = strings_as_text(Population.random(60, 10, seed=5).strings)
CASES = {
    "small-sample": ("C4_10", Settings("ili", 200)),
    "low-variety": ("C4_5", Settings("ili", strings=FEW_DISTINCT * 50)),
    "no-gain": ("separate(parity3)", Settings("ili", 500)),
    "noise": ("C4_5", Settings("ili", 800, noise=0.02)),
    "rare-context": ("separate(nith12, 2)", Settings("ili", 30)),
    "masked": ("nith(s1..s3)", Settings("ili", strings=("001", "010", "100"))),
    "tolerance": ("C4_5", Settings("ili", 800, tolerance=6)),
    "removed": ("figure-5", Settings("ili-original", 400, order=(0,))),
    "constant-bit": ("trap(s1..s4) + trap(s5..s8) + 9*s1", Settings("lllc")),
    "rare-optimum": ("separate(trap12, 6)", Settings("lllc")),
    "rare-term": ("separate(nith8, 2, mask=true)", Settings("learn", particular=(("checks", 1),))),
    "few-optima": (TRAP5, Settings("lllc", 6)),
    "merged": (TRAP5, Settings("lllc", particular=(("groups", 15),))),
    "split": (TRAP5, Settings("lllc", particular=(("groups", 25), ("overlaps", False)))),
    "overlap": (
        "trap(s1..s3) + trap(s3..s5)",
        Settings("linkage-tree", strings=("00000", "11100", "00011", "11111") * 10),
    ),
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
    causes = set(GENERAL_CAUSES).union(*(method.causes for method in METHODS.values()))
    of_black_boxes = "no-witness", "not-expected", "only-expected"
    assert causes == {*CASES, *of_black_boxes, "assumed", "stopped", "unknown"}


@given(
    problems(),
    st.sampled_from(list(METHODS)),
    st.integers(1, 40),
    st.sampled_from([0, 0.3]),
    st.sampled_from([None, 1.0]),
    seeds,
)
def test_the_findings_cover_exactly_the_wrong_links(problem, method, size, noise, tolerance, seed):
    options = {"noise": noise, "tolerance": tolerance, "population": size}
    options = {name: value for name, value in options.items() if METHODS[method].option(name)}
    result = linkviz.detect(problem, method, seed=seed, **options)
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
    assert "such as any with s2 to s11 = 1." in text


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
    assert exact == {"probe", "linc", "dled", "learn"}


def test_too_little_variety_is_counted_and_mended_with_random_strings():
    problem, rows = linkviz.load("C4_10"), Population.random(173, 20, seed=2).strings
    strings = strings_as_text(rows[np.arange(3000) % 173])
    explanation = explain(problem, run_detector(problem, Settings(seed=1, strings=strings)))
    assert [cause for cause, _ in explanation.causes] == ["low-variety"]
    assert "Of the 3,000 given strings only 173 are distinct." in explanation.findings[0].text
    assert explanation.remedies["low-variety"].label == "Use 3,000 random strings"


def test_a_converged_population_lacks_variety_though_no_string_repeats():
    rng = np.random.default_rng(3)
    strings = np.hstack([rng.random((600, 10)) < 0.9, rng.random((600, 30)) < 0.5])
    problem = replace(linkviz.load("C4_5"), variables=40)
    findings = linkviz.detect(problem, strings=strings.astype(int), seed=1).explain()
    assert len({tuple(row) for row in strings}) == 600
    assert Explanation(findings).causes[0][0] == "low-variety"


def test_probing_sees_through_noise_that_is_small_beside_the_links(cli):
    report = cli("detect", "separate(trap5)", "--method", "probe", "--noise", 0.5, "--json").json
    assert (len(report["links"]), report["missed"], report["spurious"]) == (60, [], [])


def test_links_lost_to_noise_are_blamed_on_it_and_probing_is_not_offered_again():
    problem = linkviz.load("trap(s1..s4) + 0.01*trap(s5..s8)")
    run = run_detector(problem, Settings("probe", seed=1, noise=0.5))
    explanation = explain(problem, run)
    assert explanation.causes == [("noise", 6)]
    assert explanation.remedies["noise"].label == "Turn the noise off"


def test_no_remedy_is_offered_where_none_works(cli):
    wide = "clause(" + " ".join(f"{'~' * (v % 2)}s{v}" for v in range(1, 31)) + ")"
    ended = cli("explain", wide, "--method", "probe", "--seed", 1)
    assert "No remedy that was tried" in ended.out
    assert "Remedy:" not in ended.out


def test_a_black_box_is_explained_against_the_expected_blocks():
    real = linkviz.load("trap(s1..s3) + trap(s4..s6) + 0*s8")
    expected = linkviz.load("trap(s1..s3) + trap(s7 s8)")
    result = linkviz.detect(replace(Counted(real).box, blocks=expected.blocks), "probe", seed=1)
    assert [(finding.link, finding.cause) for finding in result.explain()] == [
        ((3, 4), "not-expected"),
        ((3, 5), "not-expected"),
        ((4, 5), "not-expected"),
        ((6, 7), "only-expected"),
    ]


def test_a_run_s_cost_stands_apart_from_the_search_for_its_population():
    counted = Counted(linkviz.load("separate(trap4, 5)"))
    result = linkviz.detect(counted.box, "ili-original", seed=1)
    by_number = linkviz.detect(counted.box, "ili-original", result.population, seed=1)
    assert by_number.evaluations == 6 * result.population
    assert result.evaluations - result.search_evaluations == by_number.evaluations
    assert result.steps[-1].evaluations == by_number.evaluations
    assert counted.calls == result.evaluations + by_number.evaluations
