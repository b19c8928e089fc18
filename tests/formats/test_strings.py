"""Strings as Python, NumPy and pandas print and save them."""

import numpy as np
import pytest

from linkviz import InputError
from linkviz.formats.optima import parse_strings
from linkviz.formats.sources import open_source, read_strings
from tests.support.published import FIXTURES


@pytest.mark.parametrize("kind", [np.int64, np.uint8, np.float32, float, bool])
@pytest.mark.parametrize(
    "printed",
    [
        str,
        repr,
        lambda array: repr(list(array)),
        lambda array: repr(array.tolist()),
        lambda array: repr([list(row) for row in array]),
        lambda array: repr([tuple(row) for row in array]),
        lambda array: repr(array.reshape(2, 2, -1)),
        lambda array: "\r\n".join(map(str, array)),
        lambda array: "Best [of 4]\n" + "".join(f"run {row[0]}: {row!r} (1.0,)\n" for row in array),
    ],
)
def test_printed_arrays(printed, kind):
    bits = np.random.default_rng(1).integers(2, size=(4, 60))
    expected = tuple("".join(map(str, row)) for row in bits)
    assert parse_strings(printed(bits.astype(kind))) == (expected, ())


@pytest.mark.parametrize(
    "text",
    [
        "['011', '100']",
        "[0 1 1; 1 0 0]",
        "0,1,2\n0,1,1\n1,0,0\n",
        ",0,1,2\n7,0,1,1\n3,1,0,0\n",
        "0,1,2,fitness\n0,1,1,1\n1,0,0,0\n",
        ",0,1,2,fitness\n0,0,1,1,\n1,1,0,0,\n",
        ",Unnamed: 0,0,1,2,generation,best_fitness\n0,0,0,1,1,0,2.5\n1,1,1,0,0,1,1.5\n",
        "x0,x1,x2,y\n0,1,1,2.5\n1,0,0,1.5\n",
        ";0;1;2;fitness\n0;0,0;1,0;1,0;2,5\n1;1,0;0,0;0,0;1,5\n",
        "\t0\t1\t2\n0\tFalse\tTrue\tTrue\n1\tTrue\tFalse\tFalse\n",
        "   0  1  2  fitness\n0  0  1  1      2.5\n1  1  0  0      1.5\n",
        ',genome,fitness\n0,"[0, 1, 1]",2.5\n1,"[1 0\n 0]",1.5\n',
        ",0\n0,011\n1,100\n",
        "Run 7\n0 1 1\n1 0 0\n",
    ],
)
def test_tables_and_lists(text):
    assert parse_strings(text) == (("011", "100"), ())


def test_names_survive_other_columns():
    text = ",x[10],cost,time,fitness\n0,0,1,3.2,7\n1,1,0,4.5,8\n"
    assert parse_strings(text) == (("01", "10"), ("x[10]", "cost"))


@pytest.mark.parametrize(
    ("name", "shape"), [("numpy-wrapped.txt", (4, 48)), ("pandas-fitness.csv", (2, 3))]
)
def test_such_files_open_as_optima_too(name, shape):
    lines = read_strings(FIXTURES / name).lines
    assert (len(lines), len(lines[0])) == shape
    assert open_source(FIXTURES / name).document.optima.strings == lines


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (str(np.ones((2, 2000), int)), "Line 1.*left out.*threshold"),
        (repr(np.ones((2000, 2), int)), "Line 4.*left out"),
        ("   0  1  ...  98  99\n0  0  1  ...   1   0\n1  1  1  ...   0   0\n", "left out"),
        ("[0 1 1]\n[1 0", "never closed"),
        (" 1 1]\n[1 0 0]\n", "lacks its"),
        ("[0 1 1]\n[1 0 0]\n[1 0]", "Line 3.*2 bits"),
        ("[0 1 1]\n[1 0.5 0]", "Line 2.*0.5"),
        ("[-1 1 1]\n[1 -1 1]", "Line 1.*-1"),
        ("[0 1 1]\n1 0 0\n[1 1 0]\n", "Line 2"),
        ("a,b,c\n0,,1\n1,,1\n", "Line 2.*empty"),
        ("a,b,c\n2,1,1\n3,0,1\n", "Line 2"),
    ],
)
def test_refusals_name_their_cause(text, says):
    with pytest.raises(InputError, match=says):
        parse_strings(text)


def test_the_index_and_the_fitness_that_pandas_saves_are_no_bits():
    assert read_strings(FIXTURES / "pandas-fitness.csv").lines == ("011", "100")
