"""The zeros that end clauses, and the weights that make them hard."""

import pytest

from linkviz import InputError
from tests.support.reading import fitness, load_text

HEADER = "p cnf 14 3\n"


@pytest.mark.parametrize(
    "clauses",
    [
        "1 2\n0\n-2 3\n0\n3 14\n0\n",
        "1 2\n0 -2 3\n0 3 14\n0",
        "1 2 0\n-2 3 0\n3 14 0\n0\n",
        "1 2 0\n0\n-2 3 0 0\n3 14 0\n",
        "1 2 0\n-2 3 0\n3 14\n",
        "1 2 0\n-2 3 0\n3 14\n%\n0\n",
        "1 2\n-2 3 0\n3 14 0\n",
        "1 2\n-2 3\n3 14\n",
    ],
)
def test_stray_and_missing_zeros(clauses):
    assert load_text(HEADER + clauses) == load_text(HEADER + "1 2 0\n-2 3 0\n3 14 0\n")


@pytest.mark.parametrize(
    "clauses",
    [
        "1 2 0\n-2 3 0\n",
        "1 2 0\n-2 3 0\n3 1",
        "1 2 0\n-2 3\n",
        "1 2\n4 0\n-2 3 0\n",
        "1 2\n4 0\n-2 3 0\n5 6\n",
    ],
)
def test_missing_zeros_do_not_excuse_a_truncated_file(clauses):
    with pytest.raises(InputError, match="truncated"):
        load_text(HEADER + clauses)


def test_an_empty_clause_that_the_header_counts_is_false():
    assert fitness(load_text("p cnf 2 2\n1 2 0\n0\n"), "11") == -1


@pytest.mark.parametrize("top", [10**6, 2**53, 2**63 - 1, 10**30])
def test_a_huge_top_means_hard(top):
    old = load_text(f"p wcnf 3 3 {top}\n{top} 1 2 0\n{2 * top} -1 0\n3 -2 3 0\n0\n")
    assert old == load_text("h 1 2 0\nh -1 0\n3 -2 3 0\n")
