"""Results in the layouts that other programs write, and linkviz's own exports read back."""

import base64
import gzip
import io
import json
import zlib

import networkx as nx
import numpy as np
import pytest
from scipy.io import savemat

import linkviz
from linkviz import InputError
from linkviz.formats.exports import EXPORTS
from linkviz.formats.outside.reading import parse_outside, read_outside
from linkviz.formats.outside.recognition import is_outside_only
from linkviz.formats.outside.request import AmbiguousError
from linkviz.formats.outside.saved import from_saved, to_saved
from linkviz.problem.block import Block
from linkviz.problem.graphs import link_matrix
from linkviz.problem.model import Problem

NAMES = ("ant", "bee", "cat", "dog", "eel", "fox")
BLOCKS = (Block((0, 1, 2), "trap"), Block((3, 5), "trap"))
PLAIN, NAMED = Problem(6, BLOCKS), Problem(6, BLOCKS, NAMES)
LINKS = [[0, 1], [0, 2], [1, 2], [3, 5]]
ADJACENCY = link_matrix(6, np.array(LINKS))
_UPPER = np.triu(np.random.default_rng(1).integers(1, 2000, (6, 6)) / 1000, 1)
WEIGHTS = _UPPER + _UPPER.T
STRINGS = np.random.default_rng(2).integers(0, 2, (9, 6), np.uint8)
SHUFFLE = [3, 0, 5, 1, 4, 2]


def table(values, mark=",", header=None, labels=None, diagonal=None, keep=lambda i, j: True):
    rows = [] if header is None else [header]
    for i, row in enumerate(values.tolist()):
        cells = [str(value) if keep(i, j) else "" for j, value in enumerate(row)]
        if diagonal is not None:
            cells[i] = diagonal
        rows.append(cells if labels is None else [labels[i], *cells])
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def savetxt(values, **options):
    np.savetxt(text := io.StringIO(), values, **options)
    return text.getvalue()


def only(text, problem=NAMED, as_=""):
    (snapshot,) = parse_outside(text, problem, as_).result.snapshots
    return snapshot


R_COLUMNS = [f'"V{v}"' for v in range(1, 7)]
R_ROWS = [f'"{v}"' for v in range(1, 7)]
MIXED = [NAMES[v] for v in SHUFFLE]
MATRIX_LAYOUTS = {
    "writematrix": table,
    "tabs": lambda m: table(m, "\t"),
    "trailing commas": lambda m: table(m).replace("\n", ",\n"),
    "pandas": lambda m: table(m, ",", ["", *range(6)], range(6)),
    "pandas without index": lambda m: table(m, ",", range(6)),
    "pandas without header": lambda m: table(m, ",", None, range(6)),
    "pandas with names": lambda m: table(m, ",", ["", *NAMES], NAMES),
    "pandas with a named index": lambda m: table(m, ",", ["gene", *NAMES], NAMES),
    "pandas with NaN": lambda m: table(m, ",", ["", *range(6)], range(6), ""),
    "printed DataFrame": lambda m: table(m, "  ", ["", *NAMES], NAMES),
    "write.csv": lambda m: table(m, ",", ['""', *R_COLUMNS], R_ROWS, "NA"),
    "write.table": lambda m: table(m, " ", R_COLUMNS, R_ROWS),
    "write.table with numbers": lambda m: table(m, " ", R_ROWS, R_ROWS),
    "save -ascii": lambda m: savetxt(m, fmt="%16.7e", delimiter=""),
    "savetxt": savetxt,
    "printed": str,
    "repr": repr,
    "JSON": lambda m: json.dumps(m.tolist(), indent=1),
    "MATLAB literal": lambda m: "M = [" + table(m, " ").strip().replace("\n", "; ") + "];",
    "Excel": lambda m: table(m, ";", ["", *NAMES], NAMES).replace(".", ",").replace("\n", "\r\n"),
    "a title": lambda m: "Mutual information\n\n" + table(m, ",", NAMES),
    "Inf": lambda m: table(m, diagonal="Inf"),
    "capitals above": lambda m: table(m, ",", ["", *map(str.upper, NAMES)], NAMES),
    "blank diagonal": lambda m: table(m, diagonal=""),
    "upper": lambda m: table(np.triu(m)),
    "lower": lambda m: table(np.tril(m)),
    "blank below": lambda m: table(m, keep=lambda i, j: i < j),
    "blank above": lambda m: table(m, keep=lambda i, j: i > j),
    "named lower": lambda m: table(m, ",", ["", *NAMES], NAMES, keep=lambda i, j: i > j),
    "named upper": lambda m: table(m, ",", ["", *NAMES], NAMES, keep=lambda i, j: i < j),
    "ragged lower": lambda m: table(m, " ", keep=lambda i, j: i >= j),
    "ragged upper": lambda m: table(m, " ", keep=lambda i, j: i <= j),
    "shuffled": lambda m: table(m[np.ix_(SHUFFLE, SHUFFLE)], ",", ["", *MIXED], MIXED),
    "shuffled numbers": lambda m: table(m[np.ix_(SHUFFLE, SHUFFLE)], ",", ["", *SHUFFLE], SHUFFLE),
    "shuffled columns": lambda m: table(m[:, SHUFFLE], ",", ["", *MIXED], NAMES),
}


@pytest.mark.parametrize("layout", MATRIX_LAYOUTS)
def test_matrices(layout):
    write = MATRIX_LAYOUTS[layout]
    assert only(write(WEIGHTS)).matrix.tolist() == WEIGHTS.tolist()
    assert only(write(ADJACENCY)).links.tolist() == LINKS
    assert parse_outside(write(WEIGHTS), None).result.variables == 6


@pytest.mark.parametrize("mark", [",", ";", "\t", " "])
def test_a_large_matrix_is_exact(mark, tmp_path):
    upper = np.triu(np.random.default_rng(0).normal(size=(160, 160)), 1)
    labels = [f'"s{v + 1}"' for v in range(160)]
    text = table(upper + upper.T, mark, ['""', *labels], labels, "NA")
    (path := tmp_path / "mi.csv").write_text(text.replace(".", ",") if mark == ";" else text)
    assert (read_outside(path, Problem(160)).result.snapshots[0].matrix == upper + upper.T).all()
    assert is_outside_only(path)


def test_what_is_done_to_a_matrix_is_said():
    lopsided, gaps = WEIGHTS.copy(), WEIGHTS.copy()
    lopsided[0, 1] = 9
    gaps[2] = gaps[:, 2] = np.nan
    assert "larger" in parse_outside(table(lopsided), PLAIN).taken_as
    assert only(table(lopsided)).matrix[1, 0] == 9
    assert "0 for 5 pairs" in parse_outside(table(gaps), PLAIN).taken_as
    assert parse_outside(table(WEIGHTS, ",", NAMES), None).names == NAMES


@pytest.mark.parametrize(
    "text",
    [
        "0 1\n0 2\n2 1\n3 5\n1 0\n4 4",
        "1,2\n1,3\n2,3\n4,6",
        "i;j\n1;2\n1;3\n2;3\n4;6",
        "s1 s2\ns1 s3\ns2 s3\ns4 s6",
        "x0,x1\nx0,x2\nx1,x2\nx3,x5",
        "from,to\nant,bee\nant,cat\nbee,cat\ndog,fox",
        "ant\tbee\nant\tcat\nBee\tcat\ndog\tfox",
        ",0,1\n0,0,1\n1,0,2\n2,1,2\n3,3,5",
        '"V1" "V2"\n"1" 1 2\n"2" 1 3\n"3" 2 3\n"4" 4 6',
        "[(0, 1), (0, 2), (1, 2), (3, 5)]",
        "{(0, 1), (0, 2), (1, 2), (3, 5)}",
        savetxt(np.array(LINKS)),
    ],
)
def test_links(text):
    snapshot = only(text)
    assert (snapshot.links.tolist(), snapshot.link_weights) == (LINKS, None)


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0.5\n3 5 2\n0 2 -1.25",
        "source,target,mi\n0,1,0.5\n0,2,-1.25\n3,5,2",
        '"","Var1","Var2","Freq"\n"1",1,2,0.5\n"2",1,3,-1.25\n"3",4,6,2',
        "a;b;Gewicht\nant;bee;0,5\nant;cat;-1,250\ndog;fox;2",
        "0 1 {'weight': 0.5}\n0 2 {'weight': -1.25}\n3 5 {'weight': 2}\n",
        "[(0, 1, np.float64(0.5)), (0, 2, -1.25), (3, 5, 2)]",
    ],
)
def test_weighted_links(text):
    snapshot = only(text)
    assert snapshot.links.tolist() == [[0, 1], [0, 2], [3, 5]]
    assert snapshot.link_weights.tolist() == [0.5, -1.25, 2]


@pytest.mark.parametrize(
    "text",
    [
        "0\n1\n0 1\n0 1 2\n5 3 \n",
        "1,,\n2,,\n1,2,\n1,2,3\n4,6,",
        "[[0], [1], [0, 1], [0, 1, 2], [3, 5]]",
        "fos = [['ant'], ['bee'], ['ant', 'bee'], ['ant', 'bee', 'cat'], ['dog', 'fox']]",
        "Linkage model: (sim:0,static:0,)\n[0]{0,}\n[1]{1,}\n[2]{0,1,}\n[3]{0,1,2,}\n[4]{3,5,}\n",
        "FOS size = 5\n[0 : 1][ 0 ]\n[1 : 1][ 1 ]\n"
        "[2 : 2][ 0 1 ]\n[3 : 3][ 0 1 2 ]\n[4 : 2][ 3 5 ]",
    ],
)
def test_nested_groups(text):
    assert only(text).groups == [[0], [1], [0, 1], [0, 1, 2], [3, 5]]


@pytest.mark.parametrize(
    "text",
    [
        table(STRINGS),
        table(STRINGS, ""),
        table(STRINGS, ",", ["", *range(6)], range(9)),
        table(STRINGS[:, SHUFFLE], ",", MIXED),
        table(np.c_[STRINGS, np.arange(9) / 2], ",", [*NAMES, "fitness"]),
        str(STRINGS),
        table(STRINGS, "").replace("\n", " 3.5\n"),
        str(table(STRINGS, "").split()),
        savetxt(STRINGS),
    ],
)
def test_a_population(text):
    assert only(text).strings.tolist() == STRINGS.tolist()


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("generation," + ",".join(NAMES), lambda g, s: f"{g}," + ",".join(s)),
        ("# gen," + ",".join(NAMES), lambda g, s: f"{g:e}," + ",".join(s)),
        ("fitness;x0;x1;x2;x3;x4;x5;Generation", lambda g, s: f"1,5;{';'.join(s)};{g}"),
        ("generation,individual,string,fitness", lambda g, s: f"{g},7,{s},1"),
        (f"gen,{','.join(NAMES)},note", lambda g, s: f"{g},{','.join(s)},kept"),
        ("generation,genotype", lambda g, s: f'{g},"{list(map(int, s))}"'),
    ],
)
def test_generations(header, row, tmp_path):
    strings = table(STRINGS, "").split()
    rows = [row(g, string) for g in (0, 1, 10) for string in strings[g % 3 :] * 7]
    (path := tmp_path / "run.csv").write_text("\n".join([header, *rows]))
    snapshots = read_outside(path, NAMED).result.snapshots
    assert [snapshot.label for snapshot in snapshots] == ["0", "1", "10"]
    assert snapshots[2].strings.tolist() == STRINGS[1:].tolist() * 7
    assert is_outside_only(path)


@pytest.mark.parametrize(
    ("text", "taken_as"),
    [
        ("0 1\n2 3", "a list of links counted from 0, since it has a 0"),
        ("1 2\n3 6", "a list of links counted from 1, since it has a 6"),
        ("0 1 2\n3 4 5", "no number comes twice"),
        ("0 1 70\n3 4 5", "70 is past the last variable"),
        (table(ADJACENCY, ""), "a 0/1 matrix, since it is symmetric"),
        (table((1000 * WEIGHTS).astype(int)), "a weighted matrix"),
        (table(ADJACENCY), "a 0/1 matrix, since it is symmetric"),
        (table(STRINGS[:6]), "a population of 6 strings, since it is not symmetric"),
    ],
)
def test_decisions_are_told(text, taken_as):
    assert taken_as in parse_outside(text, PLAIN).taken_as


@pytest.mark.parametrize(
    ("text", "as_", "choices"),
    [
        ("1 2\n3 4", "", ["from-0", "from-1"]),
        (table(np.ones((6, 6), int)), "", ["matrix", "strings"]),
        ("0 1 2\n2 3 4", "", ["links", "groups"]),
        ("1 2 3\n3 4 5", "groups", ["groups,from-0", "groups,from-1"]),
    ],
)
def test_without_evidence_it_asks(text, as_, choices, tmp_path):
    (path := tmp_path / "found.txt").write_text(text)
    with pytest.raises(
        AmbiguousError, match=f"--found-as {choices[0]} or --found-as {choices[1]}"
    ) as asked:
        read_outside(path, PLAIN, as_)
    assert list(asked.value.choices) == choices
    assert len({read_outside(path, PLAIN, choice).result for choice in choices}) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (table(WEIGHTS[:5, :5]), "for 5 variables, but the problem has 6"),
        (table(WEIGHTS[:5]), "5 rows and 6 columns"),
        (table(STRINGS[:, :5]), "for 5 variables, but the problem has 6"),
        ("0\n1\n2\n0 1", "for 3 variables, but the problem has 6"),
        ("0 1\n2 6", "Line 2: .* needs 7 variables, but the problem has 6"),
        ("ant,bee\nant,cow", "Line 2: “cow”"),
        ("0 1 0.5\n2 3 abc", "Line 2: “abc” is not a number"),
        ("0 1 0.5\n2 3\n1 2 0.1", "Line 2: this link has no weight"),
        ("0 1\n2 3 3 4", "Line 2: .* twice"),
        (table(WEIGHTS).replace(str(WEIGHTS[2, 3]), "x"), "Line 3: “x” is not a number"),
        (table(WEIGHTS).replace(str(WEIGHTS[2, 3]), "inf"), "Line 3: .* infinite"),
        (table(WEIGHTS, keep=lambda i, j: (i, j) != (3, 5)), "Line 4: .* no value"),
        (table(WEIGHTS, ",", [*NAMES[:5], "cow"]), "Line 1: “cow”"),
        (str(np.zeros((99, 99))), "left out in printing"),
        ("[[0, 1], [2, 3", "truncated"),
        ("[((0, 1), 0.5), ((0, 2), 0.5)]", "beside its lists"),
        ("cow,ant\nant,bee", "Line 1: “cow”"),
        ("{(0, 1): 0.5}", "dictionary"),
        ("generation,string\n0,010101\n,010101", "Line 3"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_outside(text, NAMED)


def test_variables_10_and_11_alone_are_no_strings():
    assert only("0 1 2 3 4 5 6 7 8 9\n10\n11\n", Problem(12)).groups[1:] == [[10], [11]]


def test_a_tree_of_lists():
    assert only("[[0, 1], [2, [3, 4]]]").groups == [[0, 1], [3, 4], [2, 3, 4]]


def test_binary_arrays(tmp_path):
    for array, part in (WEIGHTS, "matrix"), (STRINGS, "strings"), (np.array(LINKS), "links"):
        np.save(tmp_path / "a.npy", np.asfortranarray(array))
        np.savez_compressed(tmp_path / "a.npz", found=array)
        savemat(tmp_path / "a.mat", {"found": array})
        for path in tmp_path.iterdir():
            (snapshot,) = read_outside(path, PLAIN).result.snapshots
            assert getattr(snapshot, part).tolist() == array.tolist()
    np.savez(tmp_path / "two.npz", a=WEIGHTS, b=WEIGHTS)
    np.save(tmp_path / "objects.npy", np.array([[0], [1, 2]], object))
    (tmp_path / "short.npy").write_bytes((tmp_path / "a.npy").read_bytes()[:-9])
    with (tmp_path / "huge.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    faults = {
        "two.npz": "2 arrays",
        "objects.npy": "plain",
        "short.npy": "cut",
        "huge.npy": "limit",
    }
    for name, message in faults.items():
        with pytest.raises(InputError, match=message):
            read_outside(tmp_path / name, PLAIN)


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf])
def test_graphs(write, tmp_path):
    graph, path = nx.from_numpy_array(WEIGHTS * ADJACENCY), tmp_path / "graph.xml"
    for nodes in range(6), range(1, 7), NAMES:
        write(nx.relabel_nodes(graph, dict(enumerate(nodes))), path)
        (snapshot,) = read_outside(path, NAMED).result.snapshots
        assert snapshot.links.tolist() == LINKS
        assert snapshot.link_weights.tolist() == [WEIGHTS[i, j] for i, j in LINKS]
    assert read_outside(path, None).names == NAMES
    write(graph, path)
    with pytest.raises(InputError, match="for 6 variables, but the problem has 8"):
        read_outside(path, Problem(8))


@pytest.mark.parametrize(
    "problem",
    [
        PLAIN,
        Problem(6, BLOCKS, ("=a", "b, c", "", "7", "gen", "s1")),
        Problem(6, (Block((1, 2), "trap"),)),
        Problem(3, (Block((0, 1, 2), "trap"),)),
        Problem(4),
    ],
)
def test_every_export_reads_back(problem, tmp_path):
    result = linkviz.detect(problem, "lllc", population=60, seed=1)
    result.save(tmp_path / "run.json")
    report = json.loads((tmp_path / "run.json").read_text())
    links = [[i - 1, j - 1] for i, j in report["links"]]
    assert read_outside(tmp_path / "run.json", problem).result.snapshots[0].links.tolist() == links
    consensus = []
    for export in (export for export in EXPORTS.values() if export.made_from != "blocks"):
        result.save(path := tmp_path / f"run{export.suffixes[0]}")
        (snapshot,) = read_outside(path, problem).result.snapshots
        if export.made_from == "consensus":
            consensus.append(snapshot)
        elif snapshot.groups:
            assert snapshot.groups == [[v - 1 for v in group] for group in report["groups"]]
        else:
            assert snapshot.links.tolist() == links, path.name
    written = np.load(tmp_path / "run.consensus.npy")
    np.fill_diagonal(written, 0)
    for snapshot in consensus:
        is_weighted = snapshot.matrix is not None
        read = snapshot.matrix if is_weighted else link_matrix(problem.variables, snapshot.links)
        assert read.tolist() == written.tolist()


def test_a_folder(tmp_path):
    for generation, strings in (2, STRINGS), (10, np.ones((6, 6), int)), (11, ADJACENCY):
        (tmp_path / f"run3_gen{generation}.txt").write_text(table(strings, " "))
    for stray in ".DS_Store", "README", "plot1.png", "statistics.dat":
        (tmp_path / stray).write_bytes(b"\0")
    read = read_outside(tmp_path, PLAIN)
    assert [snapshot.label for snapshot in read.result.snapshots] == ["2", "10", "11"]
    assert [len(snapshot.strings) for snapshot in read.result.snapshots] == [9, 6, 6]
    assert read.taken_as == "3 generations of populations; without statistics.dat"
    (tmp_path / "run3_gen4.txt").write_text("010101\n01x101\n")
    with pytest.raises(InputError, match=r"run3_gen4\.txt: Line 2"):
        read_outside(tmp_path, PLAIN)


def test_a_folder_of_matrices_has_one_size(tmp_path):
    for generation in 1, 2:
        np.save(tmp_path / f"{generation:03}.npy", generation * WEIGHTS)
    assert (read_outside(tmp_path, None).result.snapshots[1].matrix == 2 * WEIGHTS).all()
    np.save(tmp_path / "003.npy", WEIGHTS[:5, :5])
    with pytest.raises(InputError, match=r"003\.npy is for 5 variables, but 001\.npy is for 6"):
        read_outside(tmp_path, None)


def test_a_linkage_file_counts_from_0(tmp_path):
    (path := tmp_path / "model.fos.gz").write_bytes(gzip.compress(b"1 2\n3 4\n"))
    assert read_outside(path, PLAIN).result.snapshots[0].groups == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table(WEIGHTS), True),
        (table(ADJACENCY), True),
        (table(np.triu(WEIGHTS)), True),
        (str(WEIGHTS), True),
        ('{"method": "m", "evaluations": 1, "links": []}', True),
        (table(STRINGS), False),
        ("1 2 3\n3 4 5\n", False),
        ("source,target\n1,2\n", False),
        ("p cnf 2 1\n1 2 0\n", False),
        ('{"format": "linkviz"}', False),
        ("", False),
    ],
)
def test_what_can_only_be_a_result(text, expected, tmp_path):
    (path := tmp_path / "file.txt").write_text(text)
    assert is_outside_only(path) == expected


@pytest.mark.parametrize("size", [6, 71])
def test_saving_is_exact(size):
    random = np.random.default_rng(size)
    matrix = random.normal(size=(size, size))
    pairs = "".join(f"{i} {j} {matrix[i, j]}\n" for i in range(size) for j in range(i))
    strings = table(random.integers(0, 2, (50, size)))
    for text in table(matrix + matrix.T), pairs, strings, "0\n0 1 5", "[]":
        result = parse_outside(text, Problem(size)).result
        saved = json.dumps(to_saved(result))
        assert from_saved(json.loads(saved)).digest == result.digest
        assert ("packed" in saved) == (size > 50 and len(text) > 50)


BOMB = base64.b64encode(zlib.compress(bytes(5_000_000))).decode()


@pytest.mark.parametrize(
    "snapshot",
    [
        {},
        {"links": [[0, 1]]},
        {"links": [[1, 4]]},
        {"links": [[2, 1]]},
        {"links": [[1, 2]], "weights": []},
        {"links": [[1, 2]], "weights": [float("nan")]},
        {"groups": [[1, 1]]},
        {"matrix": [[0, 1, 2], [1, 0, 3], [2, 4, 0]]},
        {"matrix": {"count": 3, "packed": BOMB}},
        {"matrix": {"count": 3, "packed": "é"}},
        {"strings": {"count": 10**12, "packed": BOMB}},
        {"strings": ["012"]},
    ],
)
def test_a_damaged_saved_result_is_refused(snapshot):
    with pytest.raises(InputError, match="saved result"):
        from_saved({"title": "", "variables": 3, "snapshots": [snapshot]})
