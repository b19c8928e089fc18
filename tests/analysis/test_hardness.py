"""Sweeps of the evaluations that optimisers need."""

from pathlib import Path

import numpy as np
import pytest

from linkviz.analysis.experiments.plan import Attempt, Row
from linkviz.analysis.experiments.summary import solved_rates, summarise
from linkviz.formats.sweep_file import is_sweep_file, read_sweep

SWEEP = "sweep", "separate(trap3, 3)", "separate(trap3, 5)", "--jobs", 1, "-o", "hard.csv"
BOTH = "--optimiser", "gomea", "--optimiser", "ga:true"


def runs(size, solved, failed):
    costs = [(cost, True) for cost in solved] + [(cost, False) for cost in failed]
    return [
        Row(f"p{size}", size, "ga:none", trial, None, cost, "", size, attempt=Attempt(won, 0))
        for trial, (cost, won) in enumerate(costs)
    ]


def test_a_failed_run_counts_as_the_slowest_however_soon_it_ended():
    [series] = summarise(runs(10, [10, 20, 30], [1, 1]) + runs(20, [5, 6], [1, 1]), "evaluations")
    assert [(point.x, point.average) for point in series.measured] == [(10, 30)]
    assert series.never_succeeded == "failed in at least half of its runs on p20"
    assert series.partly_succeeded.startswith("2 of 5 runs failed")
    assert np.allclose(solved_rates(series)[1], [0.6, 0.5])


def test_a_sweep_is_masked_and_resumes_to_the_same_file(private_folders, cli):
    ended, path = cli(*SWEEP, *BOTH, "--trials", 2), Path("hard.csv")
    assert "Masked" in ended.out
    assert "2 of 2 solved" in ended.out
    rows, whole = read_sweep(path)[0], path.read_text()
    assert is_sweep_file(path)
    assert {(row.variables, row.attempt) for row in rows} == {(9, (True, 9)), (15, (True, 15))}
    path.write_text(whole[:-30])  # as a kill leaves it
    assert len(read_sweep(path)[0]) == 7
    assert "7 of 8 runs are already done" in cli(*SWEEP, *BOTH, "--trials", 2).err
    assert path.read_text() == whole
    assert "its budget is auto" in cli(*SWEEP, *BOTH, "--trials", 2, "--budget", 50).err


def test_too_small_a_budget_gives_no_median(private_folders, cli):
    ended = cli(*SWEEP, "--optimiser", "ga", "--trials", 3, "--budget", 2, "--seed", 1)
    assert ended.out.count("no median; 0 of 3 solved") == 2
    assert {row.evaluations for row in read_sweep(Path("hard.csv"))[0]} == {2}


def test_a_black_box_needs_a_target(private_folders, cli):
    Path("f.py").write_text("def f(x):\n    return x.sum()")
    sweep = "sweep", "f.py:f", "--variables", 6, "--optimiser", "gomea", "--jobs", 1, "-o", "b.csv"
    assert "give a target" in cli(*sweep).err
    assert "1 of 1 solved" in cli(*sweep, "--target", 6, "--trials", 1).out


@pytest.mark.parametrize("flags", [("--method", "ili"), ("--runs", 3), ("--noise", 1)])
def test_what_only_a_bisection_has_is_refused(private_folders, cli, flags):
    assert f"takes no {flags[0]}" in cli(*SWEEP, *BOTH, *flags).err
    assert not Path("hard.csv").exists()
