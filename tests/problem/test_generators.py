import networkx as nx
import numpy as np
import pytest

import linkviz
from linkviz import InputError
from linkviz.problem.generators import FAMILIES, format_call


@pytest.mark.parametrize(
    ("text", "variables", "links", "parts"),
    [
        ("C4_10", 20, 50, 1),
        ("C4_3", 6, 15, 1),
        ("C5_3", 9, 27, 1),
        ("C4_5^3", 30, 75, 3),
        ("chain(trap6, blocks=20, overlap=1)", 101, 300, 1),
        ("separate(nith3, 4)", 12, 12, 4),
        ("all-linked(trap5, variables=11)", 11, 55, 1),
        ("star(trap4, blocks=5, overlap=2)", 12, 26, 1),
        ("clique-tree(trap4, blocks=7)", 22, 42, 1),
        ("grid(3, 4)", 12, 17, 1),
        ("torus(4, 4, couplings=gaussian)", 16, 32, 1),
        ("nk-adjacent(10, k=2)", 10, 20, 1),
        ("hiff(3)", 8, 28, 1),
    ],
)
def test_sizes(text, variables, links, parts):
    graph = linkviz.load(text).graph
    assert (len(graph), graph.size(), nx.number_connected_components(graph)) == (
        variables,
        links,
        parts,
    )


def test_the_paper_s_circle():
    paper = "trap5(s1..s5) + trap5(s4..s8) + trap5(s7 s8 s9 s1 s2)"
    assert linkviz.load("C5_3") == linkviz.load(paper)


def test_hiff_has_its_known_optimum():
    assert linkviz.load("hiff(6)").evaluate(np.ones(64)) == [448]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_is_seeded_and_shuffling_keeps_its_shape(family):
    shuffled = format_call(family, {"shuffle": True, "seed": 5})
    assert linkviz.load(shuffled) == linkviz.load(shuffled)
    assert linkviz.load(shuffled) != linkviz.load(format_call(family, {"shuffle": True, "seed": 6}))
    plain = linkviz.load(format_call(family, {"seed": 5}))
    assert nx.could_be_isomorphic(plain.graph, linkviz.load(shuffled).graph)


def test_mixed_orders_and_scaled_weights():
    blocks = linkviz.load("chain(trap3, blocks=30, max_order=5, weights=exponential)").blocks
    assert {block.order for block in blocks} == {3, 4, 5}
    assert [block.weight for block in blocks[:4]] == [1, 2, 4, 8]
    assert [b.weight for b in linkviz.load("separate(trap3, 3, weights=linear)").blocks] == [
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("C4_2", "from 3"),
        ("C4_999999999", "limit"),
        ("C4_9000^9000", "limit"),
        ("chain(trap4, overlap=4)", "at most 3"),
        ("chain(trap4, colour=3)", "no option"),
        ("nk-random(20000, k=15)", "limit"),
        ("all-linked(trap2, variables=20000)", "limit"),
    ],
)
def test_refusals(text, says):
    with pytest.raises(InputError, match=says):
        linkviz.load(text)
