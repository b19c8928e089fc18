"""Remakes every picture in the docs: python -m tests.pictures [screens] [figures] [experiments]"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace

from PySide6.QtWidgets import QApplication

from linkviz.formats.sources import open_source
from linkviz.gui.shell.app import Windows
from linkviz.gui.shell.start import Start
from tests.support.command_line import LINKVIZ
from tests.support.driver import Driver
from tests.support.published import ROOT

PICTURES, RESULTS = ROOT / "docs" / "pictures", ROOT / "build"

# Each screenshot's problem, and the keys that lead to it.
SCREENS = {
    "detect": ("too-few-strings", "Home N"),
    "why": ("too-few-strings", "W"),
    "close-up": ("C4_50", "Home Right Right"),
    "design": ("C5_5", "Ctrl+1 \\"),
    "optima": ("chain(trap6, blocks=6, shuffle=true)", "Ctrl+3 F6"),
    "weights": ("C4_10", "Ctrl+3 F6 F6"),
    "experiments": ("figure-5", "Alt+8 PgDown PgDown PgDown PgDown"),
    "race": ("separate(trap5, blocks=10)", "Ctrl+5"),
    "presenting": ("figure-5", "Alt+3 F5" + " PgDown" * 6),
}


def screens():
    os.environ["LINKVIZ_HOME"] = tempfile.mkdtemp()
    screen = RESULTS / "screen.json"
    screen.write_text('{"screens": [{"name": "screen", "width": 1280, "height": 720}]}')
    application = QApplication(["linkviz", "-platform", f"offscreen:configfile={screen}"])
    application.setStyle("Fusion")
    for name, (problem, keys) in SCREENS.items():
        document = open_source(problem).document
        document = replace(document, run=replace(document.run, seed=1))
        app = Driver(Windows(application).open(Start(document)))
        app.window.showNormal()
        app.window.resize(1280, 720)
        app.session.animates = False
        app.settle()
        app.press(*keys.split())
        app.window.grab().save(str(PICTURES / f"{name}.png"))
        app.window.close()


def figures():
    film = "--hide-answer", "--seed", "1", "--size", "600x450", "-o", PICTURES / "hidden.gif"
    run("render", "C4_5", *film)
    run("render", "lesson-9", "--scene", "7", "--size", "1280x720", "-o", PICTURES / "learning.png")
    run("render", "figure-5", "--view", "steps", "--size", "1000x500", "-o", PICTURES / "steps.png")


def experiments():
    for name in "figure-7a", "figure-7b", "figure-9":
        files = "-o", RESULTS / f"{name}.csv", "--plot", PICTURES / f"{name}.png"
        run("sweep", "--preset", name, "--seed", "1", *files)


def run(*arguments):
    subprocess.run([*LINKVIZ, *arguments], check=True)


if __name__ == "__main__":
    RESULTS.mkdir(exist_ok=True)
    for part in screens, figures, experiments:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
