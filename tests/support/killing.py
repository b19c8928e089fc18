"""Runs the real command in a process of its own, uses its window, and kills it."""

import subprocess
import sys
from textwrap import dedent

from tests.support.published import ROOT

_READY = "ready to be killed"
_PROGRAM = """
import os, sys, threading, traceback
from pathlib import Path
sys.path.insert(0, {root!r})
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication
from linkviz.cli.app import main
from linkviz.gui.shell.app import Application
from tests.support.driver import *

def use():
    try:
        window = next(own for own in QApplication.topLevelWidgets() if own.isVisible())
        app = Driver(window)
        app.settle = QApplication.processEvents  # edits need no run to finish
        exec({script!r}, globals() | {{"app": app}})
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    print({ready!r}, flush=True)
    threading.Event().wait()

QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
application = Application()
QTimer.singleShot(0, use)
main({arguments!r})
"""


def kill_after(script, *arguments):
    """`script` drives the window of `linkviz ARGUMENTS` as `app`. Returns what it printed."""
    program = _PROGRAM.format(
        root=str(ROOT), script=dedent(script), ready=_READY, arguments=list(map(str, arguments))
    )
    command, printed = [sys.executable, "-X", "utf8", "-c", program], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            for line in process.stdout:
                if line.strip() == _READY:
                    return "".join(printed)
                printed.append(line)
        finally:
            process.kill()
    raise AssertionError("The window ended before it could be killed.")
