"""Every export, on the problems that stand at each limit. PROBLEMS and ENDINGS narrow it."""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import linkviz
from linkviz import Block, InputError, Problem
from linkviz.document.model import Document
from linkviz.formats.exports import EXPORTS
from linkviz.formats.saving import save_as
from linkviz.runtime import limits
from tests.benchmarks.timing import run_process, show


def random_blocks(count, order, function):
    rng = np.random.default_rng(0)
    size = (function == "table") << order
    blocks = (
        Block(
            tuple(rng.choice(limits.VARIABLES, order, replace=False).tolist()),
            function,
            tuple(rng.random(size).tolist()),
        )
        for _ in range(count)
    )
    return Problem(limits.VARIABLES, tuple(blocks))


PROBLEMS = {
    "trap1000": lambda: linkviz.load("trap(s1..s1000)"),
    "circle6000": lambda: linkviz.load("C4_3000"),
    "widest": lambda: linkviz.load("trap(s1..s4472)"),
    "longest": lambda: linkviz.load("C4_10000"),
    "most-blocks": lambda: random_blocks(limits.BLOCKS, 3, "table"),
    "most-pairs": lambda: random_blocks(limits.BLOCKS, 9, "clause"),
    "largest-tables": lambda: random_blocks(30, limits.TABLE_ORDER, "table"),
    "consensus": lambda: linkviz.load(f"separate(trap4, blocks={limits.DENSE_VARIABLES // 4})"),
}


def at_the_limits():
    for name in os.environ.get("PROBLEMS", " ".join(PROBLEMS)).split():
        endings = [".linkviz", *(export.suffixes[0] for export in EXPORTS.values())]
        endings = [end for end in endings if ("consensus" in end) == (name == "consensus")]
        for ending in os.environ.get("ENDINGS", " ".join(endings)).split():
            script = f"from tests.benchmarks.exports import export; export({name!r}, {ending!r})"
            _, megabytes, _, said = run_process([sys.executable, "-c", script])
            print(f"{name} {ending}: {said.strip()}; peak {megabytes} MB", flush=True)


def export(name, ending):
    """In processor time, from the loaded problem to the file, so with finding the true links."""
    problem = PROBLEMS[name]()
    result = linkviz.detect(problem, "lllc", seed=1) if name == "consensus" else None
    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder, "a" + ending), time.process_time()
        try:
            result.save(path) if result else save_as(path, Document(problem))
            outcome = f"{path.stat().st_size / 1e6:.2f} MB"
        except InputError as error:
            outcome = f"refused: {error}"
        print(f"{show(time.process_time() - start)}, {outcome}", file=sys.stderr)
