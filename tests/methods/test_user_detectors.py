import json
import re
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import linkviz
from linkviz import Block, InputError, Problem
from linkviz.analysis.explain import find_causes
from linkviz.analysis.hunt import hunt, shrink
from linkviz.analysis.narration import step_name
from linkviz.formats.sweep_file import read_sweep
from linkviz.methods.running import run_detector
from tests.support.detectors import TEMPLATE, written

FORMULA = "trap(s1 s2 s3) + trap(s3 s4) + trap(s5 s6)"
PROBLEM = linkviz.load(FORMULA)
TRUE = [(0, 1), (0, 2), (1, 2), (2, 3), (4, 5)]
MATRIX = nx.to_numpy_array(nx.Graph(TRUE), range(6))
WEIGHTS = 0.1 + 0.7 * MATRIX + np.add.outer(range(6), range(6)) / 100


def giving(value, **options):
    return linkviz.detect(PROBLEM, lambda fitness, rng: value, seed=1, **options)


FORMS = {
    "pairs": TRUE,
    "pairs backwards and twice": [(j, i) for i, j in TRUE] + TRUE,
    "an array of pairs": np.array(TRUE),
    "groups": [(2, 0, 1), {2, 3}, np.array([4, 5]), [3]],
    "a matrix": MATRIX,
    "a matrix of integers": MATRIX.astype(int),
    "one triangle of truth values": np.tril(MATRIX) > 0,
    "a matrix with its diagonal": MATRIX + np.eye(6),
    "a graph": nx.Graph(TRUE),
    "a directed graph": nx.DiGraph([(j, i) for i, j in TRUE]),
    "a graph with loops": nx.Graph([*TRUE, (3, 3)]),
}


@pytest.mark.parametrize("value", FORMS.values(), ids=FORMS)
def test_each_form_of_result_gives_the_links(value):
    result = giving(value)
    assert (result.links, result.missed, result.spurious) == (TRUE, [], [])
    assert result.weights is None


def test_groups_are_kept_and_no_links_are_a_result_too():
    assert giving([(3, 1, 0), (5, 4), (0, 1)]).groups == [[0, 1], [0, 1, 3], [4, 5]]
    for nothing in [], np.zeros((6, 6)), nx.Graph():
        assert giving(nothing).missed == TRUE


def test_weights_are_cut_in_their_gap_or_at_the_threshold():
    result = giving(np.triu(WEIGHTS))
    assert result.links == TRUE
    assert np.array_equal(result.weights, WEIGHTS * (1 - np.eye(6)))
    assert result.threshold == pytest.approx(0.81, abs=0.005)
    assert giving(WEIGHTS, threshold=WEIGHTS[2, 3]).links == [(2, 3), (4, 5)]


def test_a_graph_s_edges_are_links_until_a_threshold_is_given():
    graph = nx.Graph([(0, 1, {"weight": 0.2}), (3, 2, {"weight": 3}), (4, 5)])
    result = giving(graph)
    assert result.links == [(0, 1), (2, 3), (4, 5)]
    assert result.weights[[1, 2, 5, 0], [0, 3, 4, 5]].tolist() == [0.2, 3, 1, 0]
    assert giving(graph, threshold=1).links == [(2, 3), (4, 5)]


def test_links_come_go_and_come_back():
    def detect(fitness, rng):
        links = []
        for links[:] in [(0, 1), (0, 5)], [(2, 3), (1, 0)], [], [(4, 5), (0, 1)]:
            fitness(np.zeros((3, 6)))
            yield links

    result = linkviz.detect(PROBLEM, detect)
    assert [(s.variable, s.new, s.withdrawn, s.evaluations) for s in result.steps] == [
        (0, [(0, 1), (0, 5)], [], 3),
        (2, [(2, 3)], [(0, 5)], 6),
        (None, [], [(0, 1), (2, 3)], 9),
        (None, [(0, 1), (4, 5)], [], 12),
    ]
    assert (result.links, result.spurious) == ([(0, 1), (4, 5)], [])
    assert result.run.state(2).known.tolist() == [[0, 1]]
    assert result.run.found_in(result.run.links) == [3, 3]


def test_parameters_become_flags(cli):
    parameters = "population=7, *, first_bit=0, scale=0.5, word='a', is_quick=True, overlaps=1, K=2"
    body = """
        fitness(rng.integers(2, size=(population, fitness.variables)))
        open("given", "w").write(repr([first_bit, scale, word, is_quick, overlaps, K]))
        return [(first_bit, 5)]
    """
    command = "detect", FORMULA, "--json", "--method", written(body, parameters)
    report = cli(*command).json
    assert (report["population"], report["evaluations"], report["links"]) == (7, 7, [[1, 6]])
    # A built-in method also has an option named overlaps, of another kind.
    flags = "--population 9 --first-bit 4 --scale 2 --word B --no-is-quick --overlaps 3 --K 4"
    report = cli(*command, *flags.split()).json
    assert (report["population"], report["evaluations"], report["links"]) == (9, 9, [[5, 6]])
    assert Path("given").read_text() == "[4, 2.0, 'B', False, 3, 4]"
    refused = cli(*command, "--first-bit", "x")
    assert refused.status == 2
    assert "The first bit must be a whole number" in refused.err


def test_a_sweep_finds_the_population_and_notices_an_edit(cli):
    body = f"fitness([[0] * 6] * 2 * population)\nreturn {TRUE} if population >= 11 else []"
    command = "sweep", FORMULA, "--trials", 1, "--runs", 2, "--jobs", 1, "-o", "out.csv", "--method"
    assert cli(*command, written(body, "population")).status == 0
    [row] = read_sweep(Path("out.csv"))[0]
    assert (row.population, row.evaluations) == (11, 22)
    assert "1 of 1 bisections are already done" in cli(*command, "my.py:detect").err
    assert "has changed" in cli(*command, written(body.replace("11", "5"), "population")).err
    assert "has no population parameter" in cli(*command, written("return []")).err


def test_hunt_and_shrink():
    problem, method = linkviz.load("separate(trap3, 4)"), f"{TEMPLATE}:detect"
    results = {seed: linkviz.detect(problem, method, 3, seed) for seed in range(1, 9)}
    hunted = hunt(problem, results[1].run.settings, 8)
    assert hunted.failing == [seed for seed, result in results.items() if result.missed]
    assert 0 < len(hunted.failing) < 8
    for link, seeds in hunted.wrong_in.items():
        assert seeds == [seed for seed, result in results.items() if link in result.missed]
    small, settings = shrink(problem, results[hunted.failing[0]].run.settings, "never-witnessed")
    assert len(small.blocks) == 1
    assert small.variables < problem.variables / 2
    assert find_causes(small, run_detector(small, settings))[0].cause == "never-witnessed"


def interactions(problem, strings, i, j):
    """For each four of the strings that differ only in the pair: whether they are a witness."""
    for string in strings:
        four = [
            (*string[:i], a, *string[i + 1 : j], b, *string[j + 1 :]) for a, b in np.ndindex(2, 2)
        ]
        if string == four[0] and strings.issuperset(four):
            yield abs(problem.evaluate(four) @ [1, -1, -1, 1]) > 1e-9


def test_the_causes_agree_with_the_strings_that_it_evaluated():
    opposed = Block((3, 4), "trap"), Block((3, 4), "trap", weight=-1)
    problem = Problem(6, (*PROBLEM.blocks, *opposed))
    causes = set()
    for seed in range(12):
        seen = set()

        def detect(fitness, rng, seen=seen):
            for strings in rng.integers(2, size=(2, 20, 6)):
                seen.update(map(tuple, strings.tolist()))
                fitness(strings)
            return [pair for pair in combinations(range(6), 2) if rng.random() < 0.3]

        result = linkviz.detect(problem, detect, seed=seed, noise=seed % 2)
        findings = find_causes(problem, result.run)
        assert sorted(finding.link for finding in findings) == sorted({*TRUE} ^ {*result.links})
        for link, kind, cause, text, *_ in findings:
            if kind == "missed":
                tests = list(interactions(problem, seen, *link))
                assert cause == ("unreported" if any(tests) else "never-witnessed")
                assert f" {len(tests)} set" in text if tests else "never evaluated four" in text
                assert f"with {sum(tests)} witness" in text or not any(tests)
            elif link == (3, 4):
                assert cause == "cancelled"
            else:
                tests = list(interactions(problem, seen, *link))
                assert cause == ("refuted" if tests else "untested")
            causes.add(cause)
    assert causes == {"never-witnessed", "unreported", "cancelled", "refuted", "untested"}


@pytest.mark.parametrize(
    ("text", "cause"), [("chain(trap4, 12)", "two-apart"), ("maxsat(20)", "untested")]
)
def test_a_common_partner_is_a_cause_only_where_few_pairs_have_one(text, cause):
    problem = linkviz.load(text)
    result = linkviz.detect(problem, lambda fitness, rng: nx.power(problem.graph, 2))
    assert {finding.cause for finding in find_causes(problem, result.run)} == {cause}


def test_an_exact_comparison_of_floats_is_named():
    def detect(fitness, rng):
        flip = np.eye(fitness.variables, dtype=int)
        s = rng.integers(2, size=(20, fitness.variables))
        return [
            (i, j)
            for i, j in combinations(range(fitness.variables), 2)
            if any(
                fitness(s) - fitness(s ^ flip[i])
                != fitness(s ^ flip[j]) - fitness(s ^ flip[i] ^ flip[j])
            )
        ]

    problem = linkviz.load("nk-adjacent(10, k=1)")
    findings = find_causes(problem, linkviz.detect(problem, detect, seed=1).run)
    assert {finding.cause for finding in findings} == {"float-error"}


@pytest.mark.parametrize(
    ("last", "names"), [([], ["s1", "–"]), ([(1, 2), (3, 4)], ["1", "2"]), ([(3, 4)], ["s1", "s4"])]
)
def test_steps_are_named_or_numbered_but_never_both(last, names):
    def detect(fitness, rng):
        yield [(0, 1)]
        yield [(0, 1), *last]

    run = linkviz.detect(PROBLEM, detect).run
    assert [step_name(PROBLEM, run.state(position)) for position in (1, 2)] == names


def test_with_too_many_strings_to_keep_a_miss_has_no_known_cause(monkeypatch):
    def detect(fitness, rng):
        fitness(list(np.ndindex(*[2] * 6)))
        return TRUE[1:]

    assert linkviz.detect(PROBLEM, detect).explain()[0].cause == "unreported"
    monkeypatch.setattr("linkviz.methods.custom.calling._MOST_REMEMBERED", 63)
    assert linkviz.detect(PROBLEM, detect).explain()[0].cause == "unknown"


NONSENSE = {
    "none": (None, "None, instead of a list of pairs or groups"),
    "text": ("s1-s2", "'s1-s2', instead of a list"),
    "a dictionary": ({0: [1]}, "{0: [1]}, instead of a list"),
    "a single number": (np.array(3), "array(3), instead of a list"),
    "names": ([("s1", "s2")], "'s1' in ['s1', 's2'], but variables are 0 to 5"),
    "one bare pair": ((0, 1), "0 where a pair or a group belongs"),
    "counted from 1": ([(1, 2), (5, 6)], "6 in [5, 6], but variables are 0 to 5"),
    "a graph counted from 1": (nx.Graph([(5, 6)]), "6 in [5, 6], but variables are 0 to 5"),
    "negative": ([(-1, 2)], "-1 in [-1, 2], but variables are 0 to 5"),
    "weighted pairs": ([(0, 1, 0.5)], "0.5 in [0, 1, 0.5]"),
    "a matrix as lists": (MATRIX.astype(int).tolist(), "A matrix must be a NumPy array"),
    "too small": (MATRIX[1:, 1:], "an array of 5 × 5 for 6 variables"),
    "too small, of integers": (MATRIX[1:, 1:].astype(int), "an array of 5 × 5 for 6 variables"),
    "not a number": (np.where(MATRIX, np.nan, 0), "the weight nan for the pair (0, 1)"),
    "words as weights": (nx.Graph([(0, 1, {"weight": "big"})]), "not all real numbers"),
}


@pytest.mark.parametrize(("value", "message"), NONSENSE.values(), ids=NONSENSE)
def test_nonsense_is_refused_in_plain_words(value, message):
    with pytest.raises(InputError, match=f"^The detector gave .*{re.escape(message)}"):
        giving(value)


FAILURES = {
    "raises": (
        "x = 0\nreturn 1 / x",
        "my.py raised ZeroDivisionError (division by zero) at line 3",
    ),
    "syntax": ("x = 0\nreturn (", "my.py raised SyntaxError ('(' was never closed) at line 3"),
    "exits": ("raise SystemExit(0)", "my.py raised SystemExit (0) at line 2"),
    "dies": ("import os\nos._exit(0)", "my.py:detect ended its process"),
    "hangs": ("import time\ntime.sleep(100)", "no step for 0.5 s, and was stopped at line 3"),
    # No other thread runs meanwhile, so its process cannot say where it is.
    "hangs in C": ("import re\nre.match('(a*)*b', 'a' * 99)", "no step for 0.5 s, and was stopped"),
    "nonsense": ("return [(5, 6)]", "The detector gave 6 in [5, 6], but variables are 0 to 5"),
}


@pytest.mark.parametrize(("body", "message"), FAILURES.values(), ids=FAILURES)
def test_a_failing_detector_gets_a_message_and_status_2(cli, body, message):
    ended = cli("detect", FORMULA, "--method", written(body), "--timeout", 0.5, "-o", "out.csv")
    assert (ended.status, ended.out) == (2, "")
    assert message in ended.err.splitlines()[-1]
    assert str(Path(linkviz.__file__).parent) not in ended.err
    assert not Path("out.csv").exists()


def test_a_missing_file_or_function_name_is_refused(cli):
    for method, message in ("no.py:detect", "no Python file"), ("my.py", "as in my.py:detect"):
        ended = cli("detect", FORMULA, "--method", method)
        assert ended.status == 2
        assert message in ended.err


def test_a_document_s_detector_runs_only_with_consent(cli):
    Path("my.py").write_text(
        "open('ran', 'w').close()\ndef detect(fitness, rng, last=1):\n    return [(0, last)]"
    )
    cli("detect", FORMULA, "--method", "my.py:detect", "--last", 2, "-o", "mine.linkviz")
    Path("ran").unlink()
    assert json.loads(Path("mine.linkviz").read_text())["run"]["method"] == "my.py:detect"
    for command in ["detect"], ["explain"], ["render", "-o", "graph.svg"]:
        ended = cli(*command, "mine.linkviz")
        assert ended.status == 2
        assert "--run-code" in ended.err
    for command, *more in ["info"], ["convert", "copy.linkviz"], ["detect", "--method", "probe"]:
        assert cli(command, "mine.linkviz", *more).status == 0
    assert linkviz.load("mine.linkviz").variables == 6
    assert not Path("ran").exists()
    assert cli("detect", "copy.linkviz", "--run-code", "--json").json["links"] == [[1, 3]]
    assert Path("ran").exists()


PAIRWISE = """
import numpy as np

def detect(fitness, rng, population=40, eps=1e-9):
    print("called")
    strings = rng.integers(2, size=(population, fitness.variables))
    flip = np.eye(fitness.variables, dtype=int)
    f = lambda *flips: fitness(strings ^ flip[list(flips)].sum(axis=0))
    pairs = [(i, j) for i in range(fitness.variables) for j in range(i)]
    return [(i, j) for i, j in pairs if np.abs(f() - f(i) - f(j) + f(i, j)).max() > eps]
"""


def test_noise_is_named_where_the_same_run_is_right_without_it(cli):
    Path("pairwise.py").write_text(PAIRWISE)
    ran = cli(
        "explain",
        "C4_5",
        "--method",
        "pairwise.py:detect",
        "--noise",
        "0.1",
        "--seed",
        "1",
        "--json",
    )
    assert ran.json["causes"] == {"noise": 20}
    assert ran.json["remedies"] == {"noise": "Turn the noise off"}
    assert ran.err.count("called") == 1


def test_a_sweep_takes_a_detector_s_options_from_flags_or_from_the_document(cli):
    Path("pairwise.py").write_text(PAIRWISE)
    method = "--method", "pairwise.py:detect"
    quick = "--trials", "1", "--runs", "2", "--cap", "64", "--jobs", "1", "--seed", "1", *method
    assert cli("detect", "C4_3", *method, "--eps", "100", "-o", "blind.linkviz").status == 0
    none = "no population under the cap"
    assert none not in cli("sweep", "C4_3", *quick, "-o", "a.csv").out
    assert none in cli("sweep", "C4_3", *quick, "--eps", "100", "-o", "b.csv").out
    assert none in cli("sweep", "blind.linkviz", *quick, "-o", "c.csv").out


def test_a_document_opens_without_its_plug_in(cli):
    assert cli("convert", "C4_5", "a.linkviz").status == 0
    saved = json.loads(Path("a.linkviz").read_text()) | {"run": {"method": "absent", "eps": 0.5}}
    Path("a.linkviz").write_text(json.dumps(saved))
    assert cli("detect", "a.linkviz", "--method", "probe").status == 0
    assert "no plug-in of that name" in cli("detect", "a.linkviz").err
    assert cli("convert", "a.linkviz", "b.linkviz").status == 0
    assert json.loads(Path("b.linkviz").read_text())["run"] == saved["run"]
