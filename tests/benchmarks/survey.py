"""Every feature at every size, to find the worst gap. SIZES and FAMILIES narrow it."""

import os
import sys
import tempfile
from pathlib import Path

import linkviz
from linkviz.document.layout import lay_out
from linkviz.document.model import Document
from linkviz.formats.saving import save_as
from linkviz.methods.registry import METHODS
from linkviz.optimisers.settings import OPTIMISERS
from linkviz.runtime import limits
from tests.benchmarks.timing import run_process, seconds, show
from tests.support.boxes import Counted
from tests.support.command_line import LINKVIZ

SIZES = [int(size) for size in os.environ.get("SIZES", "20 200 2000 10000").split()]
FOLDER = Path(tempfile.mkdtemp())
PROBLEMS = {
    "circle": lambda size: f"circle(trap4, blocks={size // 2}, overlap=2, shuffle=true)",
    "nk": lambda size: f"nk-adjacent({size}, k=2)",
    "maxsat": lambda size: f"maxsat({size})",
    "torus": lambda size: f"torus({size // 5}, 5)",
    "box": lambda size: f"chain(trap3, blocks={size // 2})",
}
FAMILIES = os.environ.get("FAMILIES", " ".join(PROBLEMS)).split()
LARGEST_BOX = 200  # beyond this, the time is the function's own
LARGEST_FAILURE = 2000
STRINGS, TOO_FEW = 2500, 100
BUDGET = 20_000  # evaluations


def through_the_api():
    for family in FAMILIES:
        for size in [size for size in SIZES if family != "box" or size <= LARGEST_BOX]:
            script = f"from tests.benchmarks.survey import api_row; api_row({family!r}, {size})"
            _, megabytes, _, times = run_process([sys.executable, "-c", script])
            print(f"{family} {size}: {times.strip()}; peak {megabytes} MB", flush=True)


def api_row(family, size):
    for method in "ili", "probe", "linc", "lllc":
        linkviz.detect("C4_5", method, 20).explain()  # loads the kernels
    for optimiser in "gomea", "ga":
        linkviz.optimise("C4_5", optimiser)
    text, file = PROBLEMS[family](size), FOLDER / "a.linkviz"
    problem = linkviz.load(text)
    subject = Counted(problem).box if family == "box" else problem
    strings = TOO_FEW if family == "maxsat" else STRINGS  # ILI always fails on MAX-SAT
    features = {
        "generate": lambda: linkviz.load(text),
        "save": lambda: save_as(file, Document(problem)),
        "open": lambda: linkviz.load(file),
        "links": lambda: problem.truth,
        "layout": lambda: lay_out(problem),
        "ili": lambda: linkviz.detect(subject, "ili", strings, 1),
        "original": lambda: linkviz.detect(subject, "ili-original", strings, 1),
        "probe": lambda: linkviz.detect(subject, "probe", seed=1),
        "linc": lambda: linkviz.detect(subject, "linc", 16, 1),
        "graphml": lambda: save_as(FOLDER / "a.graphml", Document(problem)),
        "ga": lambda: linkviz.optimise(subject, "ga", budget=BUDGET, seed=1),
    }
    if size <= limits.DENSE_VARIABLES:
        features["gomea"] = lambda: linkviz.optimise(subject, budget=BUDGET, seed=1)
        features["lllc"] = lambda: linkviz.detect(
            subject, "lllc", 40 if family == "box" else 400, 1
        )
    if size <= LARGEST_FAILURE:
        features["fail and explain"] = lambda: linkviz.detect(subject, "ili", TOO_FEW, 1).explain()
    times = ", ".join(f"{name} {show(seconds(work))}" for name, work in features.items())
    print(times, file=sys.stderr)


def through_the_command_line():
    run = ["--population", str(STRINGS), "--seed", "1"]
    search = ["--budget", str(BUDGET), "--seed", "1"]
    for size in SIZES:
        commands = {
            "info": ["info", "--json"],
            "eval": ["eval", "0" * size],
            "convert": ["convert", FOLDER / "a.adf"],
            "detect": ["detect", *run, "--json"],
            "explain": ["explain", "--population", "1000", "--seed", "1", "--json"],
            "svg": ["render", *run, "-o", FOLDER / "a.svg"],
            "gif": ["render", *run, "-o", FOLDER / "a.gif"],
            "ga": ["optimise", "--optimiser", "ga", "--model", "true", *search],
            "web handout": ["handout", "-o", FOLDER / "a.html"],
            "slides": ["handout", "-o", FOLDER / "slides.pdf"],
        }
        if size <= limits.DENSE_VARIABLES:
            commands["gomea"] = ["optimise", *search]
            commands["heatmaps"] = ["render", "--view", "heatmaps", "-o", FOLDER / "a.pdf"]
        cells = []
        for name, (command, *more) in commands.items():
            duration, megabytes, status, _ = run_process(
                [*LINKVIZ, command, PROBLEMS["circle"](size), *more]
            )
            cells.append(f"{name} {show(duration)} {megabytes} MB{' FAILED' * bool(status)}")
        print(f"circle {size}: {', '.join(cells)}", flush=True)


def first_results():
    """From an empty cache of kernels, as after a fresh installation."""
    os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp()
    set_up = [sys.executable, "-c", "from linkviz.analysis.warm_up import main; main()"]
    print(f"Compiling: {show(run_process(set_up)[0])}", flush=True)
    commands = [["detect", "--method", name] for name in METHODS]
    commands += [["optimise", "--optimiser", name] for name in OPTIMISERS]
    for command in commands:
        first, second = (run_process([*LINKVIZ, *command, "C4_10", "--seed", "1"]) for _ in "12")
        print(f"{command[0]} {command[2]}: {show(first[0])}, and again {show(second[0])}")
    del os.environ["NUMBA_CACHE_DIR"]
