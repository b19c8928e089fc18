"""What a folded tree and a long witness must not hide."""

import re

import numpy as np

import linkviz
from linkviz.analysis.outcome import run_and_score
from linkviz.draw.figures.tree import opened_nodes, step_drawing
from linkviz.draw.figures.witnesses import describe_witness
from linkviz.methods.evidence.decision_tree import LEAF
from linkviz.methods.evidence.witness import Witness, corners
from linkviz.methods.running import step_detail
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem


def named_bits(text):
    spans = re.findall(r"s(\d+)(?: to s(\d+))? = ([01])", text)
    return {v: int(bit) for a, b, bit in spans for v in range(int(a) - 1, int(b or a))}


def changes(problem, link, bits):
    """How the pair interacts, on random strings that have the given bits."""
    strings = np.random.default_rng(0).integers(0, 2, (30, problem.variables), np.uint8)
    strings[:, list(bits)] = list(bits.values())
    ends = np.array(link)[:, None]
    return {round(problem.evaluate(corners(s, *ends)) @ [1, -1, -1, 1], 9) for s in strings}


def test_a_folded_node_counts_the_wrong_splits_that_it_hides(qapp):
    problem = linkviz.load("C4_10")
    outcome, counts = run_and_score(problem, Settings(population=200, seed=1)), set()
    for step in range(5):
        detail = step_detail(problem, outcome.run, step)
        tree, right = detail.tree, {LEAF, detail.variable, *problem.graph[detail.variable]}
        wrong = [tree.path(node) for node, tested in enumerate(tree.tests) if tested not in right]
        for node in step_drawing(problem, outcome, detail, opened_nodes(tree, 7)).nodes:
            hidden = sum(node.number in path for path in wrong) * (node.kind == "folded")
            assert node.hidden_wrong == hidden
            counts.add(hidden)
    assert len(counts) > 2


def test_a_long_witness_names_the_bits_that_decide_it():
    result = linkviz.detect("C4_100", "probe", seed=1)
    for witness in result.run.witnesses[::40]:
        bits = named_bits(describe_witness(result.problem, witness))
        assert {witness.variable, witness.partner} <= set(bits)
        assert len(bits) <= 6
        assert changes(result.problem, witness[:2], bits) == {witness.before - witness.after}


def test_a_black_box_s_witness_is_told_by_its_few_ones():
    string = np.isin(np.arange(100), [70, 90])
    witness = Witness(80, 90, np.packbits(string), 1, 2)
    text = describe_witness(Problem.from_callable(sum, 100), witness)
    assert text.startswith("With s71 = 1, s81 = 0 and s91 = 1, and 0 everywhere else, the df")


def test_a_missed_link_names_bits_that_are_enough_for_a_witness():
    result = linkviz.detect("maxsat(20, 80)", "linc", 1, seed=1)
    findings = [finding for finding in result.explain() if "such as any" in finding.text]
    assert findings
    for finding in findings:
        bits = named_bits(finding.text)
        assert 0 not in changes(result.problem, finding.link, bits)
    wide = linkviz.detect("nith(s1..s40)", "ili", 3, seed=1).explain()[0]
    assert len(named_bits(wide.text)) == 38
