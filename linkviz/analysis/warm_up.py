"""Compiles every kernel ahead of its first use, by making small runs of every kind.

`run.py` calls `main`, and the window has a child `serve` in the background. Either ends at once if
nothing has changed since the last time.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from subprocess import Popen

from linkviz.analysis.landscape.survey import survey
from linkviz.analysis.optimising.race import Racing
from linkviz.analysis.outcome import run_and_score
from linkviz.methods.contract import Method
from linkviz.methods.registry import METHODS
from linkviz.methods.running import step_detail
from linkviz.methods.settings import Settings
from linkviz.optimisers.settings import FOUND, MODELS, OPTIMISERS, Entrant, Race, Terms
from linkviz.problem.formula import parse_formula
from linkviz.runtime.child import connect_to_parent

_SOURCE = Path(__file__).parents[1]
_STAMP = Path(os.environ.get("NUMBA_CACHE_DIR") or _SOURCE / "__pycache__") / "kernels-compiled"


def kernel_files() -> list[Path]:
    return sorted(path for path in _SOURCE.rglob("*.py") if b"\n@compiled" in path.read_bytes())


def warm_up(backwards: bool = False) -> None:
    """Two processes that start from opposite ends share the work, through numba's disk cache."""
    for run in _small_runs()[:: -1 if backwards else 1]:
        run()


def _small_runs() -> list[Callable[[], object]]:
    problem = parse_formula(" + ".join(f"trap(s{at}..s{at + 3})" for at in range(1, 20, 3)))

    def detect(method: Method) -> None:
        run = run_and_score(problem, Settings(method.name, seed=1)).run
        if method.inspector:
            step_detail(problem, run, 0)
        if run.optima:
            run.optima.coassociation.largest(0, 1)

    def optimise(entrant: Entrant) -> None:
        Racing(problem, Race((entrant,), Terms(budget=2000), seeds=1), None).run()

    entrants = [
        Entrant(name, model)
        for name, optimiser in OPTIMISERS.items()
        for model in (sorted(MODELS.keys() - {FOUND}) if optimiser.default_model else [""])
    ]
    return [
        *(partial(detect, method) for method in METHODS.values()),
        *(partial(optimise, entrant) for entrant in entrants),
        partial(survey, parse_formula("trap(s1..s23) + trap(s1 s2)"), None),  # too wide to count
    ]


def _version() -> str:
    """What numba's cache depends on."""
    numba = find_spec("numba")
    assert numba and numba.origin
    files = *kernel_files(), Path(numba.origin)
    return ascii([sys.version, *((str(file), file.stat().st_mtime) for file in files)])


def _is_compiled(version: str) -> bool:
    with suppress(OSError):
        return _STAMP.read_bytes() == version.encode()
    return False


def _mark_compiled(version: str) -> None:
    with suppress(OSError):  # a read-only installation then looks through the cache at each start
        _STAMP.write_bytes(version.encode())


def serve() -> None:
    """In the window's child. It starts with what the run in view is least likely to compile."""
    connect_to_parent(lambda message: None)
    if not _is_compiled(version := _version()):
        warm_up(backwards=True)
        _mark_compiled(version)
    os._exit(0)  # since a thread is still listening to the parent


def main() -> None:
    if _is_compiled(version := _version()):
        return
    print("Compiling the kernels. This takes a few seconds, once.", file=sys.stderr)
    other_half = f"from {__name__} import warm_up; warm_up(backwards=True)"
    with Popen([sys.executable, "-P", "-c", other_half]):
        warm_up()
    _mark_compiled(version)
