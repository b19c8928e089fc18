"""The Detect workspace's commands."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QFileDialog

from linkviz.gui.dialogs.questions import ask_file_to_open
from linkviz.gui.workspaces.command import Command, Context, Menus
from linkviz.gui.workspaces.detect.user_detector import new_detector, open_detector

if TYPE_CHECKING:
    from linkviz.gui.workspaces.detect.workspace import DetectWorkspace


def detect_commands(context: Context) -> Menus:
    in_view = partial(context.workspaces.is_current, "detect")

    def detect() -> "DetectWorkspace":
        return cast("DetectWorkspace", context.workspaces.named("detect"))

    def may_judge() -> bool:
        return in_view() and not context.session.is_hiding

    def is_fine() -> bool:
        return in_view() and detect().inspector.is_fine

    def toggle_fine() -> None:
        detect().set_fine(not is_fine())

    def hunt() -> None:
        detect().show_view("hunt")
        detect().hunt.start()

    def shrink() -> None:
        detect().show_view("hunt")
        detect().hunt.shrink()

    def keep() -> None:
        detect().show_view("compare")
        detect().compare.keep()

    def compare() -> None:
        detect().show_view("compare")
        detect().compare.run_all()

    def open_result() -> None:
        if path := ask_file_to_open(context.parent, "Open another program's result"):
            context.results.open(path)

    def open_generations() -> None:
        if folder := QFileDialog.getExistingDirectory(
            context.parent, "Open a folder of generations"
        ):
            context.results.open(Path(folder))

    return {
        "Method/results": [
            Command("open-result", "Open another program's result…", "Ctrl+R", open_result),
            Command(
                "open-generations", "Open a folder of generations…", "Ctrl+Alt+R", open_generations
            ),
        ],
        "Method/detector": [
            Command(
                "open-detector", "Open a detector…", "Ctrl+Shift+D", partial(open_detector, context)
            ),
            Command(
                "new-detector",
                "New detector from a template…",
                "Ctrl+Shift+T",
                partial(new_detector, context),
            ),
        ],
        "Run/play": [Command("fine", "Fine steps", "D", toggle_fine, in_view, is_fine)],
        "Run/explain": [
            Command("mistake", "Next mistake", "N", lambda: detect().next_mistake(), may_judge),
            Command("hunt", "Hunt over many seeds", "H", hunt, may_judge),
            Command("shrink", "Shrink the failure", "K", shrink, may_judge),
            Command("keep", "Keep this run to compare", "C", keep, may_judge),
            Command("compare", "Compare all methods", "Shift+C", compare, may_judge),
        ],
    }
