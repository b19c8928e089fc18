import os
import subprocess
import sys
import time
import warnings
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
from numpy._core._multiarray_umath import __cpu_dispatch__

import linkviz
from linkviz.analysis.experiments.bisection import bisect
from linkviz.analysis.experiments.plan import Plan, Protocol, Subject
from linkviz.analysis.experiments.sweep import sweep
from linkviz.methods.clustering import linkage_tree
from linkviz.methods.evidence.population import Population
from linkviz.methods.settings import Settings
from tests.benchmarks import peers
from tests.benchmarks.timing import compare, one_core, run_process, seconds, show
from tests.support.boxes import Counted, is_exact

RNG = np.random.default_rng(1)
warnings.filterwarnings("ignore", "The number of unique classes")


def ili_against_scikit_learn():
    for text, size in ("C4_50", 1400), ("C4_250", 1800):
        problem = linkviz.load(text)
        with one_core():
            ours = seconds(
                lambda p=problem, n=size: linkviz.detect(p, "ili", n, seed=1).run.links, 20
            )
            peer = seconds(partial(peers.ili, peers.Traps(problem), size, RNG), 2)
        assert is_exact(linkviz.detect(problem, "ili", size, seed=1))
        compare(f"{text}, {size:,} strings", ours, peer)


def ili_without_avx512():
    """On x86, with numba and NumPy held to the instructions of most laptops, on both sides."""
    wide = [name for name in __cpu_dispatch__ if name.startswith(("AVX512", "X86_V4"))]
    with TemporaryDirectory() as cache:
        held = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": cache}
        held["NPY_DISABLE_CPU_FEATURES"] = " ".join(wide)
        script = f"import {__name__} as own; own.ili_against_scikit_learn()"
        subprocess.run([sys.executable, "-c", script], env=os.environ | held, check=True)


def large_problems():
    for method in "probe", "ili":
        linkviz.detect("C4_5", method, seed=1)
    for text in "maxsat(1000)", "C4_1000", "maxsat(10000)":
        problem, start = linkviz.load(text), time.process_time()
        result = linkviz.detect(problem, "probe", seed=1)
        print(f"Probing {text}: {show(time.process_time() - start)} of computing", flush=True)
        assert is_exact(result)
    command = ["detect", "separate(trap4, blocks=5000)", "--seed", "1"]
    duration, megabytes, status, errors = run_process([sys.executable, "-m", "linkviz", *command])
    assert not status, errors
    print(f"linkviz {' '.join(command)}: {show(duration)}, {megabytes} MB")


def two_cores_against_one():
    run = partial(linkviz.detect, linkviz.load("C4_1000"), "ili", 2200, seed=1)
    with one_core():
        alone = seconds(run, 5)
    compare("ILI on C4_1000", seconds(run, 5), alone)

    plan = Plan((Subject("C4_20", linkviz.load("C4_20")),), trials=50)
    times = [seconds(lambda jobs=jobs: list(sweep(plan, jobs=jobs)), 2) for jobs in (2, 1)]
    compare("50 bisections of C4_20", *times)


def probing_against_ili():
    for order, blocks in (4, 50), (5, 20):
        problem = linkviz.load(f"circle(trap{order}, {blocks}, overlap=2, shuffle=true)")
        hidden = set(np.flatnonzero(RNG.random(problem.variables) < 0.5).tolist())
        masked = [replace(b, negated=frozenset(hidden & set(b.variables))) for b in problem.blocks]
        cases = {"": problem, ", half its bits negated": replace(problem, blocks=tuple(masked))}
        ili = np.mean(
            [
                bisect(Subject("", problem), Settings("ili"), t, 1, Protocol()).evaluations
                for t in range(3)
            ]
        )
        for name, case in cases.items():
            enough = bisect(Subject("", case), Settings("probe"), 1, 1, Protocol()).population
            for rounds in None, enough:
                boxes = [Counted(case) for _ in range(30)]
                runs = [
                    linkviz.detect(box.box, "probe", rounds, seed) for seed, box in enumerate(boxes)
                ]
                exact, most = (
                    sum(is_exact(run, case) for run in runs),
                    max(box.calls for box in boxes),
                )
                print(
                    f"C{order}_{blocks}{name}, rounds {rounds or 'auto'}: "
                    f"{exact} of 30 exact with at "
                    f"most {most:,} evaluations, {ili / most:.1f}× fewer than ILI's {ili:,.0f}"
                )


def learning():
    for family in (
        "circle(trap4, 10, 2",
        "circle(trap4, 50, 2",
        "circle(trap5, 20, 2",
        "separate(trap5, 20",
    ):
        exact, calls = 0, []
        for seed in range(101, 131):
            problem = linkviz.load(f"{family}, shuffle=true, mask=true, seed={seed})")
            counted, strings = Counted(problem), RNG.integers(2, size=(5000, problem.variables))
            learned = linkviz.detect(counted.box, "learn", seed=seed).learned
            exact += np.array_equal(learned.evaluate(strings), problem.evaluate(strings))
            calls.append(counted.calls)
        print(f"{family}): {exact} of 30 exact, on a median of {np.median(calls):,.0f} evaluations")


def lllc_against_numpy():
    problem = linkviz.load("separate(trap5, blocks=200, shuffle=true)")
    with one_core():
        ours = seconds(partial(linkviz.detect, problem, "lllc", 400, seed=1), 5)
        compare(
            "1,000 variables, 400 climbs", ours, seconds(partial(peers.lllc, problem, 400, RNG), 2)
        )


def linkage_tree_against_numpy():
    strings = RNG.integers(2, size=(1000, 200), dtype=np.uint8).repeat(5, axis=1)
    strings = RNG.permutation(strings ^ (RNG.random(strings.shape) < 0.1), axis=1)
    with one_core():
        ours = seconds(lambda: linkage_tree(Population.of(strings)), 7)
        peer = seconds(partial(peers.linkage_tree, strings), 7)
        compare("The tree of 1,000 variables and 1,000 strings", ours, peer)
        whole = seconds(partial(linkviz.detect, None, "linkage-tree", strings=strings), 5)
        print(f"The whole run, with its steps: {show(whole)}")


def bisection_against_scikit_learn():
    problem = linkviz.load("C4_20")
    subject = Subject("C4_20", problem)
    bisect(subject, Settings("ili"), 0, 1, Protocol())
    with one_core():
        ours = (
            seconds(lambda: [bisect(subject, Settings("ili"), t, 1, Protocol()) for t in range(30)])
            / 30
        )
        peer = seconds(lambda: [peers.bisection(problem, RNG) for _ in range(3)]) / 3
    compare("One bisection of C4_20", ours, peer)


def largest_runs():
    for text, method, size in ("C4_5000", "ili", 2500), ("separate(trap5, 1000)", "lllc", 400):
        run = f"linkviz.detect({text!r}, {method!r}, {size}, seed=1)"
        script = f"import linkviz; r = {run}; assert r.missed == r.spurious == []"
        duration, megabytes, status, _ = run_process([sys.executable, "-c", script])
        print(
            f"{method} on {text}: {show(duration)}, {megabytes} MB, "
            f"{'WRONG' if status else 'exact'}"
        )
