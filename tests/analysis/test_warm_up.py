"""The warm-up leaves nothing for a user's run to compile."""

import ctypes
import json
import os
import pickle
import sys
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue

import numpy as np
import pytest

import linkviz
from linkviz.analysis import warm_up
from linkviz.gui.workers import tasks, worker_process
from linkviz.methods.registry import METHODS
from linkviz.methods.settings import Settings
from linkviz.runtime.child import GONE, Child
from linkviz.runtime.compiled import compiled
from linkviz.runtime.progress import silent
from tests.support.command_line import python

ROOT = Path(linkviz.__file__).parents[1]


def kernels():
    """Those that Python calls. The others are compiled as parts of these."""
    for file in warm_up.kernel_files():
        module = import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
        own = [k for k in vars(module).values() if hasattr(k, "py_func")]
        own = [k for k in own if k.__module__ == module.__name__]
        called = {name for kernel in own for name in kernel.py_func.__code__.co_names}
        yield from (kernel for kernel in own if kernel.__name__ not in called)


def signatures():
    return {f"{k.__module__}.{k.__name__}": sorted(map(str, k.signatures)) for k in kernels()}


def use_as_a_user_does():
    problem = linkviz.load("nk-adjacent(70, k=2, mask=true)")
    small = linkviz.load("chain(trap3, 3)")
    box = linkviz.Problem.from_callable(small.evaluate, small.variables, batched=True)
    for name, method in METHODS.items():
        for subject in problem, box:
            outcome = pickle.loads(
                pickle.dumps(tasks.run(silent, subject, Settings(name, seed=2), None))
            )
            tasks.explain(silent, subject, outcome)
            if method.inspector:
                tasks.step_detail(silent, subject, outcome, 1)
    linkviz.detect("maxsat(30)", population=20, seed=1).explain()
    linkviz.detect(small, population=200, seed=1, noise=0.01, tolerance=0.1)
    strings = np.asfortranarray(np.random.default_rng(1).integers(2, size=(40, small.variables)))
    for name in "ili", "lllc", "linkage-tree":
        linkviz.detect(small, name, strings=strings, seed=1)
    for optimiser in "ga", "gomea":
        for model in "none", "positions", "true", "wrong", "tree", "probe", [(0, 1)]:
            linkviz.optimise(problem, optimiser, model, budget=3000, seed=1)
        linkviz.optimise(box, optimiser, "tree", budget=500, seed=1)
    linkviz.optimise(problem, "learn", seed=1)
    tasks.landscape(silent, linkviz.load("star(trap5, blocks=6)"), None)


def report():
    warm_up.warm_up()
    warmed = signatures()
    use_as_a_user_does()
    print(json.dumps([warmed, signatures()]))


def test_it_reaches_every_kernel_with_the_types_of_real_runs():
    script = f"import runpy; runpy.run_path({__file__!r})['report']()"
    warmed, used = python(script, cwd=Path(__file__).parents[2]).json
    assert len(warmed) >= len(warm_up.kernel_files()) > 5
    assert [name for name, types in warmed.items() if not types] == []
    assert used == warmed


def test_it_is_repeated_only_when_a_kernel_s_file_has_changed(tmp_path, monkeypatch):
    kernel, runs = tmp_path / "kernel.py", []
    kernel.write_text("\n@compiled")
    (tmp_path / "other.py").write_text("")
    monkeypatch.setattr(warm_up, "_SOURCE", tmp_path)
    monkeypatch.setattr(warm_up, "_STAMP", tmp_path / "stamp")
    monkeypatch.setattr(warm_up, "warm_up", lambda: runs.append(1))
    monkeypatch.setattr(warm_up, "Popen", lambda command: open(os.devnull))  # noqa: PTH123, SIM115
    for changed, expected in (None, 1), (None, 1), ("other.py", 1), ("kernel.py", 2):
        if changed:
            os.utime(tmp_path / changed, (1, 1))
        warm_up.main()
        assert len(runs) == expected


def test_in_the_background_it_ends_with_its_parent(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    messages = SimpleQueue()
    child = Child(warm_up.__name__, messages.put)
    child._process.stdin.close()  # as when the parent is killed
    assert messages.get(timeout=60) is GONE
    assert child._process.returncode == 0
    assert not (tmp_path / "kernels-compiled").exists()


def test_a_child_can_give_way():
    psutil = pytest.importorskip("psutil")
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("Wine ignores the priority that a process is created with")
    child = Child(warm_up.__name__, lambda message: None, gives_way=True)
    priority = psutil.Process(child._process.pid).nice()
    child.kill()
    assert priority == getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def test_a_worker_says_when_it_is_compiling():
    def task(progress):
        return compiled(lambda: 7)()

    messages = SimpleQueue()
    child = Child(worker_process.__name__, messages.put)
    child.send(worker_process.Request(0, task, (), {}, set()))
    (kind, (_, doing)), result = messages.get(), messages.get()
    child.kill()
    assert (kind, doing.split()[0], result) == ("progress", "Compiling", ("done", 7))
