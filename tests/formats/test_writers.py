import csv
import errno
import os
import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

import linkviz
from linkviz import InputError
from linkviz.document.model import Document
from linkviz.formats.document_file import format_document, parse_document, save_document
from linkviz.formats.saving import save_as
from linkviz.formats.sources import bundled, open_source
from linkviz.problem.edits import renamed
from tests.support import references
from tests.support.command_line import python
from tests.support.strategies import problems

NAMED = renamed(
    renamed(linkviz.load("f(s1..s5) = trap(s1..s3) + trap(s3 s4)"), 0, "=1+1"), 1, "<b>&"
)


@pytest.mark.parametrize("name", [*bundled("examples"), *bundled("lessons")])
def test_bundled_documents_survive_saving(name):
    document = open_source(name).document
    assert parse_document(format_document(document, Path()), Path()) == document


@pytest.mark.parametrize(
    ("block", "says"),
    [
        ('"function": "trap", "variables": [0, 1]', "Block 1 uses s0"),
        ('"function": "trap", "variables": [1, 2], "wieght": 2', "wieght"),
        ('"table": [1, 2, 3], "variables": [1, 2]', "Block 1: table2 needs 4"),
        ('"variables": [1, 2]', "exactly one"),
    ],
)
def test_mistakes_in_a_document(block, says):
    text = f'{{"format": "linkviz", "version": 1, "variables": 2, "blocks": [{{{block}}}]}}'
    with pytest.raises(InputError, match=says):
        parse_document(text, Path())


def test_a_full_disk_leaves_the_old_file_whole(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.linkviz").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        save_document(Document(NAMED), Path("a.linkviz"))
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.linkviz", "old")]


def test_a_kill_in_mid_save_leaves_the_old_file_whole():
    Path("a.linkviz").write_text("old")
    script = """
import os
from linkviz.cli.app import main
os.fsync = lambda descriptor: os._exit(9)
main(["convert", "C4_5", "a.linkviz"])"""
    assert python(script).status == 9
    assert Path("a.linkviz").read_text() == "old"


@pytest.mark.parametrize(
    ("name", "read"), [("g.graphml", nx.read_graphml), ("g.gexf", nx.read_gexf)]
)
def test_networkx_reads_the_graphs_back(name, read):
    linkviz.detect(NAMED, seed=1).save(name)
    graph = read(name)
    assert sorted((int(i) - 1, int(j) - 1) for i, j in graph.edges) == sorted(NAMED.graph.edges)
    assert [label for _, label in graph.nodes(data="label")] == ["=1+1", "<b>&", "s3", "s4", "s5"]


def test_our_own_graphml_opens_again():
    save_as(Path("g.graphml"), Document(NAMED))
    again = linkviz.load("g.graphml")
    assert (again.names, sorted(again.graph.edges)) == (NAMED.names, sorted(NAMED.graph.edges))


def test_tables_and_matrices():
    result = linkviz.detect(NAMED, "lllc", seed=1)
    for name in "l.csv", "m.matrix.csv", "m.npy", "c.consensus.npy":
        result.save(name)
    links, matrix = (
        list(csv.reader(Path(n).read_text().splitlines())) for n in ("l.csv", "m.matrix.csv")
    )
    assert links[1] == ["1", "2", "'=1+1", "<b>&"]
    assert matrix[0][1] == matrix[1][0] == "'=1+1"
    assert (
        np.array(matrix)[1:, 1:].astype(int).tolist()
        == np.load("m.npy").tolist()
        == result.matrix.tolist()
    )
    assert (np.load("c.consensus.npy") == result.coassociation.consensus()).all()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(problems(most=6))
def test_exported_problems_agree_with_evaluate(problem):
    strings = references.all_strings(problem.variables)
    for name in "p.py", "p.adf":
        save_as(Path(name), Document(problem))
    evaluate, expected = runpy.run_path("p.py")["evaluate"], problem.evaluate(strings)
    assert evaluate(strings) == pytest.approx(expected)
    assert evaluate(strings[1]) == pytest.approx(expected[1])
    assert linkviz.load("p.adf").evaluate(strings) == pytest.approx(expected)


def test_the_linkage_file_lists_unlinked_variables():
    save_as(Path("groups.fos"), Document(NAMED))
    assert Path("groups.fos").read_text() == "0 1 2\n2 3\n4\n"


def test_gomea_solves_c4_10_with_the_linkage_file(cli):
    pytest.importorskip("gomea")
    assert cli("detect", "C4_10", "--seed", 1, "-o", "c4.fos").status == 0
    assert cli("convert", "C4_10", "c4.py").status == 0
    script = """
import c4, gomea

class Circle(gomea.fitness.BBOFitnessFunctionDiscrete):
    def objective_function(self, index, variables):
        return float(c4.evaluate(list(variables)))

fitness, linkage = Circle(20, value_to_reach=40), gomea.linkage.Custom(file="c4.fos")
search = gomea.DiscreteGOMEA(
    fitness=fitness, linkage_model=linkage, max_number_of_evaluations=20_000, random_seed=1
)
print("best", search.run()["best_obj_val"][-1])"""
    assert "best 40" in python(script).out
