"""The files of hMETIS, dimod, OPB, OR-Library, QOBLIB and TD Mk."""

import lzma
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import linkviz
from linkviz import InputError
from linkviz.formats.sources import is_result, open_source
from tests.support.published import FIXTURES
from tests.support.reading import fitness, load_text, named_links

CLIQUES, VALUES = Path("set/problems/random.txt"), Path("set/codomain_files/random.txt")


def assert_is(problem, function):
    strings = list(product((0, 1), repeat=problem.variables))
    assert problem.evaluate(strings) == pytest.approx([function(*string) for string in strings])


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("2 5\n1 2 3\n3 4 5\n", "trap(s1..s3) + trap(s3..s5)"),
        ("2 5 00\n1 2 3 4 % one\n%two\n4 5\n", "trap(s1..s4) + trap(s4 s5)"),
        ("2 5 01\n7 1 2 3\n2 3 4 5\n", "7*trap(s1..s3) + 2*trap(s3..s5)"),
        ("2 3 10\n1 2\n2 3\n9\n9\n4\n", "trap(s1 s2) + trap(s2 s3)"),
        ("2 3 11\n7 1 2\n2 2 3\n1\n1\n4\n", "7*trap(s1 s2) + 2*trap(s2 s3)"),
    ],
)
def test_hmetis_with_each_kind_of_weights(text, formula):
    assert load_text(text) == linkviz.load(formula)


def test_hmetis_keeps_unused_vertices_and_counts_a_repeated_one_once():
    problem = load_text("1 5\n1 2 2 3\n", "net.hgr", function="nith")
    assert (problem.variables, problem.blocks) == (5, linkviz.load("nith(s1..s3)").blocks)


@pytest.mark.parametrize(("vartype", "low"), [("SPIN", -1), ("BINARY", 0)])
def test_coo_adds_repeated_terms_and_keeps_labels_with_gaps(vartype, low):
    problem = load_text(f"# vartype={vartype}\n300 4 1.5\n4 300 1\n17 17 -2\n17 17 .5\n4 17 3\n")
    assert problem.names == ("4", "17", "300")

    def energy(a, b, c):
        return 2.5 * a * c - 1.5 * b + 3 * a * b

    assert_is(problem, lambda *bits: -energy(*(bit or low for bit in bits)))


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("min: +2 x1 ~x2 x3 -3 ~x1;", lambda a, b, c: -2 * a * (1 - b) * c + 3 * (1 - a)),
        ("max: 2 x1 x2\n* a = 1;\n-1 x2 ;", lambda a, b: 2 * a * b - b),
        ("min: +2*x1 -1*x2;", lambda a, b: b - 2 * a),
        ("min: x1 - 1.5 x1 x2 + 4;", lambda a, b: -a + 1.5 * a * b - 4),
        ("min: 2 x0 x0 x1 5 x1 ~x1 ;", lambda a, b: -2 * a * b),
        ("min: y - 2 y ~z;", lambda y, z: 2 * y * (1 - z) - y),
        ("* #variable= 3 #constraint= 0\nmin: 1 x2 ;", lambda a, b, c: -b),
        ("min: 9007199254740990 x1 x2 1 x1 ;", lambda a, b: -9007199254740990 * a * b - a),
        (f"min: {2**70} x1 x2 {2**71} x1 ;", lambda a, b: -(2.0**70) * a * b - 2.0**71 * a),
    ],
)
def test_opb_objectives(text, function):
    assert_is(load_text(text), function)


@pytest.mark.parametrize("entries", ["2 1\n1 2 3", "2 1\n2 1 3", "2 2\n1 2 3\n2 1 3"])
def test_either_triangle_or_both_give_one_symmetric_matrix(entries):
    assert_is(load_text(f"1\n{entries}\n"), lambda a, b: 6 * a * b)
    assert_is(load_text(f"# ObjectiveOffset -1.5e1\n{entries}\n"), lambda a, b: 15 - 6 * a * b)


def test_a_compressed_file_is_known_by_its_inner_ending():
    Path("a.qs.xz").write_bytes(lzma.compress(b"2 1\n1 2 3\n"))
    assert open_source("a.qs.xz").format == "qs"


@pytest.mark.parametrize("kind", [str, Path])
def test_a_number_picks_one_of_or_library_s_problems(kind):
    file = FIXTURES / "two-problems.txt"
    first, second = open_source(kind(file)), open_source(kind(f"{file}:2"))
    assert "problem 1 of 2; two-problems.txt:2 is the second" in first.taken_as
    assert (second.document.title, second.taken_as[-6:]) == ("two-problems.txt:2", "2 of 2")
    assert_is(second.document.problem, lambda a, b: 14 * a * b - b)
    for pick in (f"{file}:0", f"{file}:3", f"{FIXTURES / 'small.cnf'}:2"):
        with pytest.raises(InputError, match="There is no problem"):
            open_source(kind(pick))


def test_a_picked_problem_does_not_replace_its_file(cli):
    shutil.copy(FIXTURES / "two-problems.txt", "set.txt")
    assert "also an input" in cli("convert", "set.txt:2", "set.txt").err


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("a.hgr", "3 4\n1 2\n3 4\n", "Line 1 promises 3 hyperedges.*up to line 3.*truncated"),
        ("a.hgr", "1 4\n1 2\n3 4\n", "Line 3: .*goes on"),
        ("a.hgr", "1 4 2\n1 2\n", "Line 1: fmt must be"),
        ("a.hgr", "1 4\n0 2\n", "Line 2: “0”"),
        ("a.hgr", "1 4 1\n2\n", "Line 2: .*no vertices"),
        ("a.hgr", "9999999999 4\n1 2\n", "limit"),
        ("a.graph", "3 2 1\n2 7\n1 7 3 8\n2 8\n", "METIS graph"),
        ("a.coo", "0 1 2.0\n1 2 1.0\n", "spins or bits.*# vartype=SPIN"),
        ("a", "# vartype=INTEGER\n0 1 2\n", "Line 1: .*SPIN or BINARY"),
        ("a", "# vartype=SPIN\n0 1 2\n# vartype=BINARY\n", "Line 3: line 1 gives another"),
        ("a", "# vartype=SPIN\n0 1 2\n1 2", "Line 3: expected “u v bias”"),
        ("a", "# vartype=SPIN\n0 1 nan\n1 2 3\n", "Line 2: “nan”"),
        ("a", "# vartype=SPIN\n0.5 1 2\n", "Line 2: the label"),
        ("a", "min: 1 x1 ;\n\n1 x1 +1 x2 >= 1;\n", "Line 3: this is a constraint"),
        ("a", "min: 1 x1 ;\n1 x1 +1 x", "Line 2: .*goes on.*no constraints"),
        ("a", "min: 1 x1\n+2 x1 x", "Line 2: .*truncated"),
        ("a", "min: 1 x1 + ;", "Line 1: a sign has no term"),
        ("a.opb", "min: 1,5 x1 ;", "Line 1: “,”.*point"),
        ("a", f"min: 1 x1 x2\n{2**62} x3 ;", "Line 2: .*rounded away"),
        ("a", f"min: {'9' * 5000} x1 ;", "Line 1: .*limit"),
        ("a", "min: 1 x999999 ;", "limit"),
        ("a", "min:" + " " * 150_000, "not one of"),
        ("a.opb", "* nothing\n", "no objective"),
        ("a.qs", "2 2\n1 2 3\n2 1 4\n", "Line 3: line 2 gives 2 1 another value"),
        ("a.qs", "# ObjectiveOffset 1,5\n2 1\n1 2 3\n", "Line 1: .*comma"),
        ("a.qs", "2 300000\n1 2 3\n", "limit"),
        ("a", "2\n2 1\n1 2 -3\n", "ends before problem 2 of 2"),
        ("a", "2\n2 1\n1 2 -3\n2 2\n1 1 4\n", "Line 4 promises 2 entries"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_their_cause_and_place(name, text, says):
    with pytest.raises(InputError, match=says):
        load_text(text, name)


@pytest.fixture
def landscape():
    shutil.copytree(FIXTURES / "tdmk", "set")


@pytest.mark.parametrize("path", [CLIQUES, VALUES])
def test_either_file_opens_a_td_mk_landscape(landscape, path):
    problem = linkviz.load(path)
    first, second = np.array([[0.1, 0.2], [0.3, 0.9]]), np.array([[0.5, 0.4], [0.8, 0]])
    assert_is(problem, lambda a, b, c: first[c, a] + second[a, b])
    assert named_links(problem) == "s1–s2 s1–s3"
    assert not is_result(path)


def test_td_mk_files_in_subfolders_are_paired_from_within_one(landscape, monkeypatch):
    for path in CLIQUES, VALUES:
        (path.parent / "batch").mkdir()
        path.rename(path.parent / "batch" / path.name)
    monkeypatch.chdir(CLIQUES.parent / "batch")
    assert fitness(linkviz.load("random.txt"), "101") == pytest.approx(1.7)


@pytest.mark.parametrize(("given", "partner"), [(CLIQUES, VALUES), (VALUES, CLIQUES)])
def test_a_missing_or_truncated_partner_is_named(landscape, given, partner):
    partner.write_text("".join(partner.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(InputError, match=rf"belong in .*{partner.parent.name}.*Line.*truncated"):
        linkviz.load(given)
    partner.unlink()
    with pytest.raises(InputError, match=rf"belong in .*{partner.parent.name}.*Cannot read it"):
        linkviz.load(given)
    with pytest.raises(InputError, match="two files of one name"):
        load_text(given.read_text())


def test_a_fault_in_a_td_mk_file_is_named_as_such(landscape):
    CLIQUES.write_text(CLIQUES.read_text().replace("1.7", "n/a"))
    with pytest.raises(InputError, match="read as tdmk: Line 2"):
        linkviz.load(CLIQUES)


def test_td_mk_files_of_two_runs_are_not_mixed(landscape):
    VALUES.write_text(VALUES.read_text().replace("0.9", "0.7"))
    with pytest.raises(InputError, match=r"give 1\.5 for the optimal string, and not .* 1\.7"):
        linkviz.load(CLIQUES)


@pytest.mark.parametrize("name", ["net.hgr", "net.csv"])
@pytest.mark.parametrize("row", ["3,4,#N/A", "3,#REF!,5", "#N/A,4,5"])
def test_a_spreadsheet_s_error_in_a_hypergraph_is_no_comment(name, row):
    with pytest.raises(InputError, match=r"(?i)Line 3.*#(N/A|REF!)"):
        load_text(f"2,5,\n1,2,3 # a remark\n{row}\n", name)
