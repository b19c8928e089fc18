"""Starting with no console, and leaving nothing behind."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtCore import QLockFile
from PySide6.QtWidgets import QMessageBox

import linkviz
from linkviz.cli.app import main
from tests.support.command_line import LINKVIZ

# Notes whether Windows has given its process a console, and whether that has a window.
PRINTING_FUNCTION = """
import ctypes, pathlib, sys
print("loaded", file=sys.stderr)
if sys.platform == "win32":
    kernel = ctypes.windll.kernel32
    pathlib.Path("console").write_text(f"{kernel.GetConsoleCP() > 0} {kernel.GetConsoleWindow()}")

def score(bits):
    return bits[0] * bits[1]
"""
# A lock goes stale when its process ends.
LOCKING_SWEEP = """
import time
from joblib import Parallel, delayed
from linkviz.analysis.experiments.sweep import _end_with_parent

def work():
    from PySide6.QtCore import QLockFile
    lock = QLockFile("worker.lock")
    lock.lock()
    open("working", "w").close()
    time.sleep(100)

Parallel(2, initializer=_end_with_parent)([delayed(work)()])
"""


def test_the_command_and_the_package_give_one_version(capsys):
    main(["--version"])
    assert capsys.readouterr().out == f"linkviz {linkviz.__version__}\n"


def test_a_user_s_function_runs_with_no_console():
    Path("f.py").write_text(PRINTING_FUNCTION)
    arguments = ["detect", "f.py:score", "--variables", "3", "--method", "linc", "-o", "a.csv"]
    if os.name == "nt":
        launcher = Path(sys.executable).with_name("pythonw.exe")
        assert os.spawnv(os.P_WAIT, launcher, ["pythonw", *LINKVIZ[1:], *arguments]) == 0
        assert Path("console").read_text() == "True 0"
    else:
        subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *LINKVIZ, *arguments], check=True)
    assert "s1,s2" in Path("a.csv").read_text()


@pytest.mark.usefixtures("qapp")
def test_with_no_console_a_dialog_says_what_is_wrong(monkeypatch):
    texts = []
    monkeypatch.setattr(QMessageBox, "exec", lambda dialog: texts.append(dialog.text()))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="2"):
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        main(["absent.linkviz"])
    [text] = texts
    assert "absent.linkviz" in text


def test_a_sweep_s_workers_end_with_their_parent():
    with subprocess.Popen(
        [sys.executable, "-c", LOCKING_SWEEP], stderr=subprocess.DEVNULL
    ) as sweep:
        while not Path("working").exists():
            assert sweep.poll() is None
            time.sleep(0.01)
        lock = QLockFile("worker.lock")
        assert not lock.removeStaleLockFile()
        sweep.kill()
    deadline = time.monotonic() + 30
    while not lock.removeStaleLockFile():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_user_s_function_leaves_no_temporary_file():
    Path("f.py").write_text(PRINTING_FUNCTION)
    (folder := Path("temporary").resolve()).mkdir()
    command = [*LINKVIZ, "eval", "f.py:score", "11", "--variables", "2"]
    # Capturing waits for the function's process too, which shares the pipe.
    subprocess.run(
        command, env=os.environ | {"TMPDIR": str(folder)}, check=True, capture_output=True
    )
    assert list(folder.iterdir()) == []
