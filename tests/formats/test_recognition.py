"""A file is read as what it is, or refused as what it appears to be."""

import random
from itertools import combinations
from pathlib import Path

import networkx as nx
import pytest

import linkviz
from linkviz import InputError
from linkviz.formats.sources import open_source
from tests.support.boxes import is_exact
from tests.support.published import FIXTURES
from tests.support.reading import fitness, load_text, named_links

PATH = "s1–s2 s2–s3 s3–s4"
TWO_CLIQUES = " ".join(f"s{i}–s{j}" for k in (1, 5) for i, j in combinations(range(k, k + 4), 2))


@pytest.mark.parametrize("keeps_its_name", [True, False])
@pytest.mark.parametrize(
    ("name", "format_name", "links", "string", "value"),
    [
        ("gephi-edges.csv", "edges", PATH, "1111", 42),
        ("named-edges.csv", "edges", "a–b b–c", "111", 4),
        ("nested.graphml", "graphml", "a–b b–c", "111", 4),
        ("default.graphml", "graphml", "a–b b–c", "111", 14),
        ("decimal-comma.csv", "maxcut", "s1–s2 s2–s3", "010000", 8),
        ("huge-top.wcnf", "wcnf", "s1–s2", "00", -5),
        ("dup.qubo", "qubo", "s1–s2", "11", -4),
        ("nkint.txt", "nk", "", "0000", 8),
        ("gsetJ.txt", "maxcut", PATH, "0101", 3),
        ("hmetis.hgr", "hmetis", TWO_CLIQUES, "11110000", 7),
        ("offset.qs", "qs", "s1–s2 s2–s3", "101", -7),
        ("dimod-from-1.coo", "coo", PATH, "0110", 0),
        ("orlib.txt", "orlib", "s1–s2 s2–s3", "111", 25),
        ("tiny.opb", "opb", "s1–s2 s2–s3", "011", 3),
    ],
)
def test_files_of_other_programs(name, format_name, links, string, value, keeps_its_name):
    path = Path(name if keeps_its_name else "file")
    path.write_bytes((FIXTURES / name).read_bytes())
    opened = open_source(path)
    problem = opened.document.problem
    assert (opened.format, named_links(problem)) == (format_name, links)
    assert fitness(problem, string) == value
    assert is_exact(linkviz.detect(problem, "ili", seed=1))


@pytest.mark.parametrize("keeps_its_name", [True, False])
@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("decimal-comma.wcnf", "Line 2: “1,5” has a comma"),
        ("gomea.fos", "looks like a GOMEA linkage file"),
    ],
)
def test_files_that_are_refused(name, says, keeps_its_name):
    with pytest.raises(InputError, match=says):
        load_text((FIXTURES / name).read_text(), name if keeps_its_name else "file")


@pytest.mark.parametrize("name", ["file.txt", "file.csv"])
@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("3 8\n1 2 3 4\n5 6 7 8\n", "hMETIS.*3 hyperedges.*up to line 3.*--format blocks"),
        ("2 3 11\n7 1 2\n2 2 3\n1\n", "hmetis.*3 vertex weights.*truncated"),
        ("2 5 1\n1 2 3\n3 4 5\n", "could be an hMETIS hypergraph, or a list of blocks"),
        ("1 2 3\n2 4\n3 4\n4\n", "adjacency list.*--format blocks"),
        ("1 2 3\n2 1 4\n3 1 4\n4 2 3\n", "adjacency list"),
        ("4 3\n2\n1 3\n2 4\n3\n", "a METIS graph"),
        ("4 3\n1 2\n2 3\n3 4\n", "a line that counts them"),
        ("c graph\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS graph"),
        ("%%MatrixMarket matrix coordinate real general\n3 4 2\n1 2 4\n2 3 5\n", "Matrix Market"),
        ("graph [\n  node [\n    id 0\n  ]\n  node [\n    id 1\n  ]\n]\n", "GML"),
        ("*Vertices 3\n1 a\n2 b\n3 c\n*Edges\n1 2\n2 3\n", "Pajek"),
        ("strict graph G {\n1 -- 2;\n2 -- 3;\n}\n", "DOT"),
        ("0 0 -1.0\n0 1 2.0\n1 2 0.5\n", "dimod"),
        ("* #variable= 2 #constraint= 1\n+1 x1 +1 x2 >= 1 ;\n", "opb: .*has constraints"),
        ("+1 x1 +1 ~x2 >= 1 ;\n", "opb: Line 1: this is a constraint"),
        ("2 3 1 1\n1.9\n1\n01101\n0 1 2\n2 3 4\n", "TD Mk"),
        ("random\n1 2 1 1\n0.1\n0.7\n0.3\n0.2\n", "TD Mk"),
        ("0\n1\n2\n", "GOMEA linkage"),
        ("0 1 1\n1 0 0\n1 0 0\n", "matrix.*--format optima"),
        ("0,2,5\n2,0,7\n5,7,0\n", "matrix"),
        ("1,0.2,0.5\n0.2,1,0.7\n0.5,0.7,1\n", "matrix"),
        (",0,1,2\n0,0,1,1\n1,1,0,0\n2,1,0,0\n", "matrix"),
        ("node,a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "matrix"),
        ("1,170,650\n2,180,800\n3,165,580\n", "table of data"),
        ("x1,x2,x3\n0.5,2,3\n3,4,5.5\n", "table of data"),
        ("height,weight,age\n170,65,30\n180,80,41\n", "table of data"),
        ("trial,score,age\n1,4,2\n2,5,3\n3,1,4\n", "table of data"),
        ("id,height,age\n1,170,30\n2,180,41\n", "table of data"),
        ("170,65,30\n180,80,41\n165,58,25\n", "table of data"),
        ("1,20,3.5\n2,25,4.1\n3,20,3.9\n", "table of data"),
        ("0.1,0.5\n0.2,0.9\n0.3,1.4\n", "table of data"),
        ("size,trials,failed\n5,3,0\n6,2,0\n", "table of data"),
        ("name,age\nann,30\nbob,41\n", "table of data"),
        ("Id,Label\na,Ann\nb,Bob\n", "table of data"),
        ("animal,home\ncat,house\ndog,house\ncow,barn\n", "table of data"),
        ("v1,v2,v3,weight\n1,2,3,4\n3,4,5,6\n", "table of data"),
        ("1 2 5\n2 3 7\n3 4 9\n", "edge list, or a list of blocks.*--format edges or --format bl"),
        ("1 3 2\n2 4 1\n3 5 4\n4 5 2\n", "edge list, or a list of blocks"),
        ("9 4\n1 2 3\n2 3 4\n", "MAX-CUT.*promises 4 entries.*or a list of blocks"),
        ("6,2\n1,2,3,5\n2,3,4,5\n", "MAX-CUT.*not a comma.*or a list of blocks"),
        ("4 4\n1 2 3\n2 3 4\n3 4 1\n4 1 2\n", "hMETIS.*--format maxcut"),
        ("3;2\n1;2;1,250\n2;3;1\n", "Line 2: “1,250” has a comma"),
        ("3;2\n1;2;1,5\n2;3;1.200\n", "Line 3: “1.200” may be thousands"),
        ("1 -2 0\n-1 3 0\n", "read as cnf.*p cnf"),
        ("Dear reader\nthis is no problem at all.\n", "not one of"),
        ("1 2 3\n3 4 5\n5 6 x\n", "Line 3: “x”"),
        ("1 2 3 4\n4 5 6 6\n", "Line 2: s6 stands twice"),
    ],
)
def test_what_is_not_a_list_of_blocks(text, says, name):
    with pytest.raises(InputError, match=says):
        load_text(text, name)


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("out.json", "JSON of a run"),
        ("out.gexf", "GEXF"),
        ("out.matrix.csv", "matrix"),
        ("out.consensus.csv", "matrix"),
        ("out.npy", "NumPy array"),
        ("out.fos", "GOMEA linkage"),
        ("out.txt", "GOMEA linkage"),
    ],
)
def test_exported_results_are_refused_as_such(name, says):
    linkviz.detect(linkviz.load("trap(s1..s3) + trap(s4..s6)"), "lllc", seed=1).save(name)
    with pytest.raises(InputError, match=f"looks like .*{says}"):
        linkviz.load(name)


def test_a_gomea_file_opens_as_a_result(cli):
    problem = "trap(s1..s3) + trap(s3..s5) + onemax(s6)"
    report = cli("detect", problem, "--found", FIXTURES / "gomea.fos", "--json").json
    assert report["groups"] == [[1, 2, 3], [3, 4, 5], [6]]


def test_counts_may_be_written_as_decimals():
    text = "```\n4.0,3.0\n1.0,2.0,1.0\n2.0,3.0,1.0\n3.0,4.0,1.0\n```\n"
    assert load_text(text) == linkviz.load(FIXTURES / "gsetJ.txt")


def test_a_sweep_is_refused_as_such():
    text = "problem,variables,method,trial,population,evaluations\nC4_10,30,ili,1,40,1200\n"
    with pytest.raises(InputError, match="looks like a sweep"):
        load_text(text, "sweep.csv")


def test_imposing_a_format_without_a_reader_says_so():
    with pytest.raises(InputError, match="METIS graph, which linkviz does not read"):
        linkviz.load(FIXTURES / "hmetis.hgr", format="metis")


@pytest.mark.parametrize("keeps_comments", [True, False])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_networkx_s_adjacency_lists_are_not_taken_for_blocks(kind, keeps_comments):
    graph = kind((i + 1, j + 1) for i, j in nx.gnm_random_graph(30, 70, seed=1).edges)
    nx.write_adjlist(graph, "graph.txt")
    text = (
        Path("graph.txt").read_text() if keeps_comments else "\n".join(nx.generate_adjlist(graph))
    )
    with pytest.raises(InputError, match="adjacency list"):
        load_text(text)


def test_the_way_out_works():
    assert len(linkviz.load(FIXTURES / "hmetis.hgr", format="blocks").blocks) == 3
    triples = "1 2 5\n2 3 7\n3 4 9\n"
    assert named_links(load_text(triples, format="edges")) == PATH
    assert load_text(triples, format="blocks").variables == 9


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("1 2 3", [[1, 2, 3]]),
        ("1 2\n3\n", [[1, 2], [3]]),
        ("1\n2\n3 4 5\n", [[1], [2], [3, 4, 5]]),
        ("1 2\n1 3\n1 4\n", [[1, 2], [1, 3], [1, 4]]),
        ("1 2\n2 3 4\n4 5 6\n", [[1, 2], [2, 3, 4], [4, 5, 6]]),
        ("1 2 3\n2 3 4\n3 4 5\n", [[1, 2, 3], [2, 3, 4], [3, 4, 5]]),
        ("1 2 3\n3 4 5\n5 6 1\n", [[1, 2, 3], [3, 4, 5], [5, 6, 1]]),
        (
            "1 2 3\n2 3 4\n3 4 5\n4 5 1\n5 1 2\n",
            [[1, 2, 3], [2, 3, 4], [3, 4, 5], [4, 5, 1], [5, 1, 2]],
        ),
        ("1 2 3\n1 4 5\n1 6 7\n", [[1, 2, 3], [1, 4, 5], [1, 6, 7]]),
        ("1 2 3\n1 2 4\n1 2 5\n", [[1, 2, 3], [1, 2, 4], [1, 2, 5]]),
        ("1 5 9\n10 20 30\n", [[1, 5, 9], [10, 20, 30]]),
        ("5 1 2\n1 2 3 4\n", [[5, 1, 2], [1, 2, 3, 4]]),
        ("s40 s7 s19\ns3 s60 s8\n", [[40, 7, 19], [3, 60, 8]]),
        ("My three traps\n1 2 3\n4 5 6\n", [[1, 2, 3], [4, 5, 6]]),
        ("x1,x2,x3\n1,2,3\n3,4,5\n", [[1, 2, 3], [3, 4, 5]]),
        ("1 11\n2 12\n3 13\n", [[1, 11], [2, 12], [3, 13]]),
        ("a,b,c\n3,1,2\n6,4,3\n", [[3, 1, 2], [6, 4, 3]]),
        (",0,1,2\n0,1,2,3\n1,3,4,5\n", [[1, 2, 3], [3, 4, 5]]),
        ('block;variables\n1;1,2\n2;"2,3,4"\n', [[1, 2], [2, 3, 4]]),
        ("[[1, 2, 3], [3, 4]]", [[1, 2, 3], [3, 4]]),
        ("[1 2\n 3]\n[3 4]\n", [[1, 2, 3], [3, 4]]),
        ("1.0e+00 2.0e+00 3.0e+00\n3.0e+00 4.0e+00 5.0e+00\n", [[1, 2, 3], [3, 4, 5]]),
        ("{1,2,3}\n{3,4}\n", [[1, 2, 3], [3, 4]]),
        ("trap 1,2\ntrap3 2,3,4\n", [[1, 2], [2, 3, 4]]),
    ],
)
def test_lists_of_blocks_that_resemble_other_things(text, blocks):
    assert [[v + 1 for v in block.variables] for block in load_text(text).blocks] == blocks


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,b\nc,d\ne,f\n", "a b c d e f"),
        ("My blocks\na,b,c\nc,d\n", "a b c d"),
        ("Blocks\n\na,b,c\nc,d\n", "a b c d"),
        ("first,second,third\na,b,c\nc,d\n", "a b c d"),
        ("gene_a,gene_b\na,b\nb,c\n", "a b c"),
        ("u,v\nw,x\n", "u v w x"),
        ("var1,var2\na,b\nb,c\n", "a b c"),
        ("var1,var2\nvar2,var3\n", "var1 var2 var3"),
        ("hub,a\nhub,b\nhub,c\nhub,d\n", "hub a b c d"),
    ],
)
def test_lists_of_named_blocks(text, names):
    assert load_text(text, "blocks.csv").names == tuple(names.split())


@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_random_lists_of_blocks_are_read_as_written_and_seldom_refused(order):
    rng, refused = random.Random(order), 0
    for _ in range(100):
        variables = rng.randint(8, 40)
        blocks = [rng.sample(range(1, variables + 1), order) for _ in range(variables)]
        blocks = [sorted(block) for block in blocks] if rng.random() < 0.5 else blocks
        try:
            problem = load_text("\n".join(" ".join(map(str, block)) for block in blocks))
        except InputError as error:
            assert "--format blocks" in str(error)
            refused += 1
        else:
            assert [[v + 1 for v in block.variables] for block in problem.blocks] == blocks
    assert refused <= 3


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("heaviest", [1, 10, 100])
def test_random_weighted_edges_are_never_taken_for_blocks(first, heaviest):
    rng, refused = random.Random(heaviest), 0
    for seed in range(50):
        nodes = rng.randint(10, 60)
        edges = nx.gnm_random_graph(nodes, 2 * nodes, seed=seed).edges
        lines = (f"{i + first} {j + first} {rng.randint(1, heaviest)}\n" for i, j in edges)
        try:
            assert {block.order for block in load_text("".join(lines)).blocks} == {2}
        except InputError as error:
            assert "--format edges" in str(error)
            refused += 1
    assert refused <= 20
