import csv
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import linkviz
from linkviz.analysis.experiments.bisection import bisect
from linkviz.analysis.experiments.plan import Protocol, Row, Subject, Verdict
from linkviz.analysis.experiments.presets import PRESETS
from linkviz.analysis.experiments.summary import success_rates, summarise
from linkviz.formats.sweep_file import read_sweep
from linkviz.methods.registry import METHODS
from linkviz.methods.settings import Settings
from tests.support.boxes import is_exact
from tests.support.command_line import LINKVIZ

SWEEP = ["sweep", "C4_5", "C4_8", "--trials", "8", "--seed", "7"]


def subject(text):
    return Subject(text, linkviz.load(text))


@pytest.mark.parametrize(("text", "mean"), [("C4_5", 608), ("C4_10", 777), ("C5_5", 2912)])
def test_required_populations_agree_with_an_independent_implementation(text, mean):
    found = [
        bisect(subject(text), Settings("ili"), trial, 1, Protocol()).population
        for trial in range(15)
    ]
    assert np.mean(found) == pytest.approx(mean, rel=0.08)


@pytest.mark.parametrize("method", [name for name in METHODS if not METHODS[name].learns])
def test_a_bisection_ends_beside_a_failure_that_can_be_run_again(method):
    tested = subject(
        "separate(trap4, blocks=3, shuffle=true)"
        if method != "probe"
        else "clause(s1 ~s2 s3 ~s4 s5 ~s6) + trap(s6..s9)"
    )
    row = bisect(tested, Settings(method), 1, 1, Protocol())
    below = max(verdict for verdict in row.trail if not verdict.passed)
    assert below.population == row.population - 1
    assert below.runs - below.exact == 2
    assert not is_exact(
        linkviz.detect(tested.problem, method, below.population, below.failing_seed)
    )


def test_the_cap_is_never_reported_as_a_result(cli):
    ended = cli(
        "sweep", "separate(parity3, 3)", "--trials", 2, "--cap", 3000, "--jobs", 1, "-o", "r.csv"
    )
    assert "no population under the cap succeeded in 2 of 2" in ended.out
    assert [
        row["population"] for row in csv.DictReader(Path("r.csv").read_text().splitlines())
    ] == ["", ""]


def test_workers_and_a_kill_change_no_row(cli):
    assert cli(*SWEEP, "--jobs", 1, "-o", "one.csv").status == 0
    sweep = subprocess.Popen(
        [*LINKVIZ, *SWEEP, "--jobs", "2", "-o", "two.csv"], stderr=subprocess.DEVNULL
    )
    while not Path("two.csv").exists() or Path("two.csv").read_text().count("\n") < 3:
        assert sweep.poll() is None
        time.sleep(0.005)
    sweep.kill()
    sweep.wait()
    Path("two.csv").write_text(Path("two.csv").read_text()[:-20])  # as if killed in mid-row
    assert len(read_sweep(Path("one.csv"))[0]) == 16 > Path("two.csv").read_text().count("\n")
    assert cli(*SWEEP[:-2], "--jobs", 2, "-o", "two.csv").status == 0
    assert Path("two.csv").read_text() == Path("one.csv").read_text()


def test_a_dask_cluster_gives_the_same_rows(cli):
    distributed = pytest.importorskip("distributed")
    cli(*SWEEP, "--jobs", 1, "-o", "one.csv")
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster:
        assert cli(*SWEEP, "--scheduler", cluster.scheduler_address, "-o", "dask.csv").status == 0
    assert Path("dask.csv").read_text() == Path("one.csv").read_text()


@pytest.mark.parametrize(
    "change", [["--seed", 2], ["--runs", 10], ["--method", "linc"], ["--trials", 1], ["--flip"]]
)
def test_other_settings_never_touch_a_file(cli, change):
    command = ["sweep", "C4_4", "--trials", 2, "--seed", 1, "--jobs", 1, "-o", "r.csv"]
    cli(*command)
    before = Path("r.csv").read_text()
    ended = cli(*command, *change)
    assert (ended.status, Path("r.csv").read_text()) == (2, before)
    assert "other settings" in ended.err


def test_a_foreign_file_is_never_overwritten(cli):
    Path("notes.csv").write_text("my notes")
    assert cli("sweep", "C4_4", "-o", "notes.csv").status == 2
    assert Path("notes.csv").read_text() == "my notes"


def test_fits_recover_their_curves():
    def fit(kind, curve):
        rows = [Row(str(x), x, "ili", 1, curve(x), 0, "", x) for x in (10, 20, 40, 80)]
        return summarise(rows)[0].fit(kind)[1:]

    assert fit("log", lambda x: 5 + 100 * np.log(x)) == pytest.approx((5, 100, 1))
    assert fit("power", lambda x: 3 * x**1.5) == pytest.approx((3, 1.5, 1))
    assert fit("log", lambda x: x**2)[2] < 0.9


def test_the_confidence_band_is_wilson_s():
    row = Row("p", 1, "ili", 1, 9, 9, "", 1, (Verdict(9, False, 8, 10, 1),))
    assert np.ravel(success_rates([row])) == pytest.approx([9, 0.8, 0.490, 0.943], abs=1e-3)


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_has_a_quick_and_a_full_form(name):
    quick, full = PRESETS[name].plan(quick=True), PRESETS[name].plan(quick=False)
    assert (full.trials, full.protocol) == (50, Protocol(30, 29, 2))
    assert quick.size < full.size / 10
