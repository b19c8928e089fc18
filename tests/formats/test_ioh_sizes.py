import json
from pathlib import Path

import numpy as np
import pytest

import linkviz
from linkviz import InputError
from linkviz.problem.pbo import require_pbo_problem


@pytest.mark.parametrize(
    ("source", "variables", "says"),
    [
        ("ioh:20", 10, "IsingTorus.*square.*Use 9 or 16, not 10"),
        ("ioh:21:51", 99, "Use 81 or 100,"),
        ("ioh:23", 2, "Use 4,"),
        ("ioh:23", 20_000, "Use 19881,"),
        ("ioh:22", 7, "even.*Use 6 or 8,"),
        ("ioh:6", 100, "multiple of 3.*Use 99 or 102,"),
        ("ioh:13", 5, "Use 3 or 6,"),
        ("ioh:18", 1, "Use 2,"),
        ("ioh:20", 40_000, "limit"),
        ("ioh:0", 9, "1 to 25"),
        ("ioh:26", 9, "1 to 25"),
        ("ioh:-1", 9, "by number"),
        ("ioh:LABS", 9, "by number"),
    ],
)
def test_a_problem_that_ioh_does_not_define_is_refused(source, variables, says):
    with pytest.raises(InputError, match=says):
        linkviz.load(source, variables=variables)


def test_a_document_of_such_a_size_opens_but_does_not_run():
    document = {"format": "linkviz", "version": 1, "variables": 10, "fitness": {"ioh": 20}}
    Path("torus.linkviz").write_text(json.dumps(document))
    problem = linkviz.load("torus.linkviz")
    with pytest.raises(InputError, match="Use 9 or 16"):
        problem.evaluate([[0] * 10])


# The others leave variables out on purpose, or hide them behind a prefix that is hard to hit.
@pytest.mark.parametrize("number", sorted(set(range(1, 26)) - {4, 5, 11, 12, 14}))
def test_every_variable_counts_at_the_sizes_that_are_accepted(number):
    ioh = pytest.importorskip("ioh")
    accepted = 0
    for variables in range(4, 11):
        try:
            require_pbo_problem(number, variables)
        except InputError:
            continue
        accepted += 1
        function = ioh.get_problem(number, 1, variables, ioh.ProblemClass.PBO)
        shape = (2,) * variables
        values = np.reshape([function(list(string)) for string in np.ndindex(shape)], shape)
        assert all(np.diff(values, axis=axis).any() for axis in range(variables))
    assert accepted >= 2
