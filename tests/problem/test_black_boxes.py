import importlib.util
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import linkviz
from linkviz import InputError, Problem
from linkviz.methods.registry import METHODS
from tests.support.boxes import Counted, is_exact

TRAPS = """
def score(x):
    print("noise on standard output")
    return sum(3 if sum(x[i:i + 3]) == 3 else 2 - sum(x[i:i + 3]) for i in (0, 3))
"""


@pytest.mark.parametrize(
    ("method", "population"),
    [(name, None) for name in METHODS]
    + [(name, 40) for name, method in METHODS.items() if method.option("population")],
)
def test_a_black_box_gives_the_same_run_at_the_counted_cost(method, population):
    problem = linkviz.load("chain(deceptive4, blocks=4, overlap=1, shuffle=true)")
    counted = Counted(problem)
    seen, blind = (
        linkviz.detect(own, method, population, seed=3) for own in (problem, counted.box)
    )
    assert blind.links == seen.links
    assert blind.evaluations + blind.audit_evaluations == counted.calls
    assert blind.evaluations == seen.evaluations or not population
    assert counted.box.graph is blind.missed is blind.spurious is None


@pytest.mark.parametrize("method", ["ili", "probe", "linc"])
@pytest.mark.parametrize("convert", [np.float32, lambda value: float(np.float32(value))])
def test_float32_and_a_changed_argument_still_give_the_right_links(method, convert):
    problem = linkviz.load("separate(deceptive4, blocks=5)")

    def score(string):
        value = problem.evaluate(string)[0]
        string[:] = 1
        return convert(value)

    assert is_exact(linkviz.detect(Problem.from_callable(score, 20), method, 400, seed=1), problem)


def test_strings_arrive_signed():
    box = Problem.from_callable(lambda x: (2 * x - 1).sum(), 3)
    assert box.evaluate([[0, 0, 0]]) == [-3]


@pytest.mark.parametrize("answer", [float("nan"), float("inf"), None, "3", [1, 2], 1j])
def test_what_is_no_number_is_named_with_its_string(answer):
    box = Problem.from_callable(lambda x: answer if x[0] else 1.0, 3)
    with pytest.raises(InputError, match=r"instead of a finite number on the string 101"):
        box.evaluate([[0, 0, 0], [1, 0, 1]])


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(1)", "SystemExit"),
        ("os._exit(1)", "ended its process"),
        ("time.sleep(99)", "timeout"),
    ],
)
def test_a_failing_function_is_reported_with_its_string(cli, statement, says):
    Path("f.py").write_text(
        f"import os, sys, time\ndef f(x):\n    if x[0]: {statement}\n    return 0"
    )
    ended = cli("eval", "f.py:f", "000", "011", "110", "--variables", 3, "--timeout", 2)
    assert ended.status == 2
    assert says in ended.err
    assert "string 110" in ended.err


def test_a_function_in_a_file(cli):
    Path("my_fitness.py").write_text(TRAPS)
    report = cli("detect", "my_fitness.py:score", "--variables", 6, "--json", "--seed", 1).json
    assert report["links"] == [[1, 2], [1, 3], [2, 3], [4, 5], [4, 6], [5, 6]]
    assert report["missed"] is report["spurious"] is None


def test_a_document_runs_code_only_when_allowed(cli):
    Path("my_fitness.py").write_text("open('ran', 'w').close()" + TRAPS)
    assert cli("convert", "my_fitness.py:score", "box.linkviz", "--variables", 6).status == 0
    assert cli("info", "box.linkviz", "--json").json["links"] is None
    assert "--run-code" in cli("eval", "box.linkviz", "111000").err
    assert not Path("ran").exists()
    assert cli("eval", "box.linkviz", "111000", "--run-code").out == "5\n"


def test_code_that_changed_after_the_agreement_does_not_run():
    Path("my_fitness.py").write_text(TRAPS)
    problem = linkviz.load("my_fitness.py:score", variables=6)
    Path("my_fitness.py").write_text("open('ran', 'w').close()" + TRAPS)
    with pytest.raises(InputError, match="has changed"):
        problem.evaluate([[0] * 6])
    assert not Path("ran").exists()


@pytest.mark.skipif(not importlib.util.find_spec("ioh"), reason="needs the ioh extra")
@pytest.mark.parametrize("method", ["ili", "probe"])
@pytest.mark.parametrize("instance", [1, 51])
@pytest.mark.parametrize(
    ("number", "shape"),
    [(19, nx.cycle_graph(20)), (24, nx.disjoint_union_all([nx.complete_graph(5)] * 4))],
)
def test_ioh_problems(number, shape, instance, method):
    problem = linkviz.load(f"ioh:{number}:{instance}", variables=20)
    graph = linkviz.detect(problem, method, seed=1).graph
    assert nx.is_isomorphic(graph, shape)
    assert nx.utils.edges_equal(graph.edges, shape.edges) == (instance == 1)


def test_an_error_names_the_line_that_raised_it():
    def function(string):
        return string[99]

    line = function.__code__.co_firstlineno + 1
    with pytest.raises(linkviz.InputError, match=rf"See line {line} of test_black_boxes\.py"):
        linkviz.Problem.from_callable(function, 3).evaluate([0, 1, 0])
