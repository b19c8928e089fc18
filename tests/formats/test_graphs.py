"""Edge lists and GraphML."""

import networkx as nx
import numpy as np
import pytest

import linkviz
from linkviz import InputError
from tests.support.reading import fitness, load_text, named_links


def weights(problem):
    return {problem.link_name(sorted(b.variables)): b.weight for b in problem.blocks}


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target,Type,Id,Label,timeset,Weight\na,b,Undirected,0,,,2.5\nb,c,Undirected,1,,,1\n",
        ",source,target,weight\n0,a,b,2.5\n1,b,c,\n",
        '"","from","to","weight"\n"1","a","b",2.5\n"2","b","c",1\n',
        "WEIGHT;TARGET;SOURCE\r\n2,5;b;a\r\n1;c;b\r\n",
        'source,target,weight\na,b,"2,5"\nb,c,1\nc,c,9\n',
        "My graph\n\nsource target weight\na b 2,5\nb c 1\n",
        "u\tv\tw\na\tb\t2.5\nb\tc\t1\n",
        "a b 2.5\nb c 1\n",
        "a b {'colour': 'red', 'weight': np.float64(2.5)}\nb c {}\n",
    ],
)
def test_ways_of_writing_edges(text):
    assert weights(load_text(text)) == {"a–b": 2.5, "b–c": 1}


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist])
def test_edge_lists_from_networkx(write, delimiter):
    graph = nx.Graph([(2, 1, {"weight": np.float64(0.5)}), (0, 1, {"weight": -2})])
    write(graph, "graph", delimiter=delimiter)
    assert weights(linkviz.load("graph")) == {"s2–s3": 0.5, "s1–s2": -2}


@pytest.mark.parametrize(
    ("text", "variables", "links"),
    [
        ("0 1\n1 2\n", 3, "s1–s2 s2–s3"),
        ("u,v\na,b\nb,c\n", 3, "a–b b–c"),
        ("a b\nb c\n", 3, "a–b b–c"),
        ("source,target\n2,1\n5,6\n", 6, "s1–s2 s5–s6"),
        ("source,target\ns3,s2\ns1,s2\n", 3, "s1–s2 s2–s3"),
        ("source,target\n1.0,2.0\n2.0,3.0\n", 3, "s1–s2 s2–s3"),
        ("source,target\n1001,70000\n70000,5\n", 3, "1001–70000 70000–5"),
        ("source,target\na;b,c\nc,d\n", 3, "a;b–c c–d"),
        ("source,target\nNew York,Rome\ncat,Rome\n", 3, "New York–Rome Rome–cat"),
    ],
)
def test_nodes_are_numbers_or_names(text, variables, links):
    problem = load_text(text)
    assert (problem.variables, named_links(problem)) == (variables, links)


def test_exported_links_open_again():
    problem = linkviz.Problem(30, (linkviz.Block((8, 29)),), ("",) * 29 + ("=last",))
    linkviz.detect(problem, "probe", seed=1).save("links.csv")
    assert linkviz.load("links.csv") == problem


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("source,target\n", "no edges"),
        ("source,target\na,b\nc\n", "Line 3.*both"),
        ("source,target\n1,2\n2,NaN\n", "NaN"),
        ('source,target\na,"two\nlines"\n', "Line 2.*quoted"),
        ("source,target\na,#N/A\n", "Line 2.*#N/A"),
        ("source,target,weight\na,b,heavy\n", "Line 2.*heavy"),
        ("source,target,weight\na,b,2,5\n", "Line 2.*comma"),
        ("source,target,source_name,target_name\n1,900000000,a,b\n", "limit"),
    ],
)
def test_bad_edge_lists(text, says):
    with pytest.raises(InputError, match=says):
        load_text(text)


def graphml(body, keys=""):
    namespaces = 'xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:yed"'
    return f"<graphml {namespaces}>{keys}<graph>{body}</graph></graphml>"


def test_graphml_keys_have_any_letter_case_and_defaults():
    keys = (
        '<key id="l" for="node" attr.name="Label"/><key id="n" for="node" attr.name="weight"/>'
        '<key id="w" attr.name="WEIGHT"><default>5</default></key>'
    )
    body = (
        '<node id="a"><data key="l">42</data></node><node id="b"/><node id="c"/>'
        '<edge source="a" target="b"/><edge source="b" target="c"><data key="w">0</data></edge>'
    )
    assert weights(load_text(graphml(body, keys))) == {"42–b": 5, "b–c": 0}


@pytest.mark.parametrize(
    ("ids", "links"),
    [("10 30 20", "10–30"), ("3 1 2", "s1–s3"), ("2 0 1", "s1–s3"), ("n0 n1 n2", "s1–s2")],
)
def test_graphml_ids_are_kept_unless_they_only_count(ids, links):
    nodes = ids.split()
    body = "".join(f'<node id="{node}"/>' for node in nodes)
    body += f'<edge source="{nodes[0]}" target="{nodes[1]}"/>'
    assert named_links(load_text(graphml(body))) == links


def test_groups_and_labels_from_yed():
    def label(text):
        return f'<data key="d"><y:ShapeNode><y:NodeLabel>{text}</y:NodeLabel></y:ShapeNode></data>'

    inner = "".join(f'<node id="n0::n{at}">{label("cost")}</node>' for at in (0, 1))
    body = (
        f'<node id="n0">{label("Group")}<graph>{inner}</graph></node>'
        f'<node id="n1">{label("size")}</node><edge source="n0::n1" target="n1"/>'
    )
    problem = load_text(graphml(body))
    assert problem.names == ("cost (n0::n0)", "cost (n0::n1)", "size")
    assert fitness(problem, "011") == 2


def test_graphml_from_networkx_with_mixed_weights():
    nx.write_graphml(nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 0.5})]), "graph")
    assert weights(linkviz.load("graph")) == {"a–b": 2, "b–c": 0.5}


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ('<node id="g"><graph/></node><node id="a"/><edge source="a" target="g"/>', "group “g”"),
        ('<node id="a"/><node id="a"/>', "Two nodes"),
        ('<node id="a"/><hyperedge><endpoint node="a"/></hyperedge>', "hyperedges"),
        ('<node id="a"/></graph><graph><node id="b"/>', "2 graphs"),
        ('<edge source="a" target="b"><data key="weight">heavy</data></edge>', "heavy.*a–b"),
    ],
)
def test_graphml_that_would_lose_something(body, says):
    with pytest.raises(InputError, match=says):
        load_text(graphml(body, '<key id="weight" for="edge"/>'))
