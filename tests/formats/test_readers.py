import bz2
import gzip
import lzma
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import linkviz
from linkviz import InputError
from linkviz.formats.optima import parse_strings
from linkviz.formats.sources import open_source
from tests.support.boxes import is_exact
from tests.support.published import EXPECTED, FIXTURES, instance

# Each with its format, its true links, and a string with its fitness, worked out by hand.
SAMPLES = {
    "small.cnf": ("cnf", 6, "0100", -2),
    "old.wcnf": ("wcnf", 2, "000", -20),
    "new.wcnf": ("wcnf", 2, "000", -9),
    "nk.txt": ("nk", 2, "011", 0.3 + 0.1 + 0.5),
    "adf.txt": ("adf", 2, "010", 3.5),
    "maxcut.txt": ("maxcut", 4, "0100", 1.5),
    "biqmac.txt": ("biqmac", 2, "110", 3),
    "small.qubo": ("qubo", 2, "110", -1),
    "p3.txt": ("ising-p3", 3, "0011", 3),
    "dsmga2.txt": ("ising-dsmga2", 18, "1" * 9, 16),
    "weighted.hgr": ("hmetis", 4, "1110", 7 * 3 + 2 * 0),
    "spins.coo": ("coo", 2, "110", -(0.5 - 1.25 - 2)),
    "products.opb": ("opb", 4, "1011", -(2 - 3)),
    "two-problems.txt": ("orlib", 2, "110", 5 + 2 * -4),
    "offset.qs": ("qs", 2, "110", -(10 - 1 + 2)),
    "blocks.csv": ("blocks", 6, "11100", 4),
    "small.graphml": ("graphml", 2, "110", 2),
    "by-hand.linkviz": ("linkviz", 7, "11110", 6.5),
}
TABULAR = [name for name in SAMPLES if not name.endswith((".graphml", ".linkviz", ".opb"))]


def load_bytes(data, name="file"):
    Path(name).write_bytes(data)
    return linkviz.load(Path(name))


def fitness(problem, string):
    return problem.evaluate([list(map(int, string))])[0]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_recognised_and_read(name):
    format_name, links, string, value = SAMPLES[name]
    opened = open_source(FIXTURES / name)
    assert (opened.format, len(opened.document.problem.truth.links)) == (format_name, links)
    assert fitness(opened.document.problem, string) == pytest.approx(value)
    assert fitness(linkviz.load(FIXTURES / name, flip=True), string) == pytest.approx(-value)


@pytest.mark.parametrize("name", EXPECTED or ["none"])
def test_published_files(name):
    opened, expected = open_source(instance(name)), EXPECTED[name]
    problem = opened.document.problem
    found = opened.format, problem.variables, len(problem.truth.links), len(problem.truth.cancelled)
    assert found == tuple(expected[key] for key in ("format", "variables", "links", "cancelled"))
    for string, value in expected["fitness"].items():
        assert fitness(problem, string) == pytest.approx(value)
    assert is_exact(linkviz.detect(problem, "probe", seed=1))


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "change",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n" + data.replace(b"\n", b" \n\n").rstrip(),
    ],
)
def test_ways_of_saving_any_file(name, change):
    assert load_bytes(change((FIXTURES / name).read_bytes())) == linkviz.load(FIXTURES / name)


@pytest.mark.parametrize("name", TABULAR)
@pytest.mark.parametrize(
    "change",
    [
        bytes.upper,
        lambda data: data.replace(b" ", b",").replace(b"\n", b",,\n"),
        lambda data: data.replace(b" ", b";").replace(b",", b";"),
        lambda data: data.replace(b" ", b"\t").replace(b",", b"\t"),
        lambda data: b"My instance no. 3\n\n" + data,
    ],
)
def test_ways_of_typing_a_table(name, change):
    assert load_bytes(change((FIXTURES / name).read_bytes())) == linkviz.load(FIXTURES / name)


@pytest.mark.parametrize("name", sorted(set(SAMPLES) - {"blocks.csv", "new.wcnf", "spins.coo"}))
def test_a_truncated_file_is_an_error_and_not_a_smaller_problem(name):
    data, whole = (FIXTURES / name).read_bytes(), linkviz.load(FIXTURES / name)
    ends = [at for at, byte in enumerate(data.rstrip()) if byte in b" \n"]
    for end in ends[len(ends) // 2 :]:
        with suppress(InputError):  # only a closing mark may go unnoticed
            assert load_bytes(data[:end]) == whole, data[:end]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "empty"),
        ("p cnf 1 1\n1 0".encode("utf-16"), "UTF-8"),
        (gzip.compress(b"p cnf 1 1\n1 0\n")[:-6], "cut short"),
        (b"p cnf 2 1\n\n1 3 0\n", "Line 3"),
        (b"p cnf 2000000000 1\n1 0\n", "limit"),
        (b"3 2\n1 2 0,5\n2 3 1\n", "Line 2.*point"),
        (b"0 1 2\n2 3 4\n", "counts variables from 1"),
        (b"#N/A,2,3\n3,4,5\n", "Line 1.*#N/A"),
        (b'{"format": "linkviz", "version": 3, "new": 1}', "newer"),
        (b'{"format": "linkviz",\n"version": 1,, }', "line 2"),
        (b'{"a": ' + b"[" * 200_000, "nested|truncated"),
        (bz2.compress(b"0" * 33_000_000), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(data, says):
    with pytest.raises(InputError, match=says):
        load_bytes(data)


def test_a_format_can_be_imposed():
    as_matrix = linkviz.load(FIXTURES / "maxcut.txt", format="biqmac")
    assert fitness(as_matrix, "1100") == -6


def test_lists_of_blocks():
    named = load_bytes(b"=a,b c,d\nd,e\n", "names.csv")
    assert named.names == ("=a", "b c", "d", "e")
    assert load_bytes(b"block,variables\n1,s1 s2 s3\n2,s3 s4\n") == linkviz.load(
        "trap(s1..s3) + trap(s3 s4)"
    )
    Path("list").write_text("1 2 3\nparity 3 4 5 6\n")
    assert linkviz.load("list", function="nith") == linkviz.load("nith(s1..s3) + parity(s3..s6)")


@pytest.mark.parametrize(
    "text",
    [
        "0110\n1001\n",
        "0 1 1 0\r\n1 0 0 1",
        "s1,s2,s3,s4\n0,1,1,0\n\n1,0,0,1\n",
        "Run 7\nx1;x2;x3;x4;fitness\n0;1;1;0;1\n1;0;0;1;2,5\n",
        ",s1,s2,s3,s4\n0,0,1,1,0\n1,1,0,0,1\n",
        "[[0, 1, 1, 0],\n [1, 0, 0, 1]]",
        "FALSE\tTRUE\tTRUE\tFALSE\n1.0\t0.0\t0.0\t1.0",
        "0.000e+00 1.000e+00 1.000e+00 0.000e+00\n1 0 0 1",
        'string,f\n"0110",3\n"1001",1',
    ],
)
def test_ways_of_writing_optima(text):
    assert parse_strings(text) == (("0110", "1001"), ())


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("0110\n101", "Line 2.*leading zeros"),
        ("0110\n1021", "Line 2"),
        ("0120\n1011", "Line 1"),
        ("words", "no strings"),
        ("a,b,c\nNaN,1,0\n1,0,1", "Line 2.*NaN"),
        ("0,1,1\n0,,1\n", "Line 2"),
    ],
)
def test_bad_optima(text, says):
    with pytest.raises(InputError, match=says):
        parse_strings(text)


_DAMAGE = st.sampled_from(
    [
        b"",
        b"0",
        b"-1",
        b"1e400",
        b"nan",
        b"\n",
        b" ",
        b'"',
        b",",
        b"99999999999",
        b"x",
        b"\xc2\xb2",
        b"p",
        b"%",
        b"#",
        b"~",
        b";",
        b"[]",
        b"null",
    ]
)
_EDITS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 4), _DAMAGE | st.binary(max_size=2)),
    min_size=1,
    max_size=3,
)


def _damaged(path, edits):
    data = bytearray(path.read_bytes())
    for at, length, new in edits:
        data[at % len(data) : at % len(data) + length] = new
    return data


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.iterdir() if path.is_file()))
@given(edits=_EDITS)
def test_a_damaged_file_gives_a_problem_or_a_clear_error(name, edits):
    with suppress(InputError):
        problem = load_bytes(_damaged(FIXTURES / name, edits), name)
        assert problem.truth.links.max(initial=-1) < problem.variables


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(folders=st.permutations(["problems", "codomain_files"]), either=st.booleans(), edits=_EDITS)
def test_a_damaged_td_mk_pair_gives_a_problem_or_a_clear_error(folders, either, edits):
    shutil.copytree(FIXTURES / "tdmk", "set", dirs_exist_ok=True)
    paths = [Path("set", folder, "random.txt") for folder in folders]
    paths[0].write_bytes(_damaged(paths[0], edits))
    with suppress(InputError):
        problem = linkviz.load(paths[either])
        assert problem.truth.links.max(initial=-1) < problem.variables
