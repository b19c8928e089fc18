"""The Run menu."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from linkviz.gui.shell.commands.command import Command, Menu
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.workspaces.base import RunWorkspace
from linkviz.gui.workspaces.why import WhyPanel

if TYPE_CHECKING:
    from linkviz.gui.shell.window import MainWindow


def run_menu(window: MainWindow) -> Menu:
    session = window.session

    def has_playhead() -> bool:
        # A control that was reached with Tab needs these keys for itself.
        return bool(window.workspace.playhead) and not window.control_has_focus

    def on_playhead(act: Callable[[Playhead], None]) -> Callable[[], None]:
        def run() -> None:
            if playhead := window.workspace.playhead:
                act(playhead)

        return run

    def in_run() -> bool:
        return isinstance(window.workspace, RunWorkspace)

    def in_detect() -> bool:
        return window.workspace_name == "detect"

    def change_speed(notches: int) -> None:
        if timeline := window.workspace.timeline:
            timeline.change_speed(notches)

    def new_seed() -> None:
        (window.detect if in_detect() else window.optima).settings.new_seed()

    def in_panel(view: str, act: Callable[[], None]) -> Callable[[], None]:
        def run() -> None:
            window.workspace.show_view(view)
            act()

        return run

    def why() -> WhyPanel:
        return (window.detect if in_detect() else window.optima).why

    def click_selected() -> None:
        if canvas := window.workspace.canvas:
            canvas.variable_clicked.emit(min(session.selection.variables))

    def is_fine() -> bool:
        return in_detect() and window.detect.inspector.is_fine

    def step(playhead: Playhead) -> None:
        playhead.pause()
        playhead.forward()

    return [
        Command("forward", "Step forward", "Right", on_playhead(step), has_playhead),
        Command("back", "Step back", "Left", on_playhead(Playhead.back), has_playhead),
        Command("play", "Play or pause", "Space", on_playhead(Playhead.toggle), has_playhead),
        Command(
            "first",
            "To the start",
            "Home",
            on_playhead(lambda playhead: playhead.go(0)),
            has_playhead,
        ),
        Command(
            "last",
            "To the end",
            "End",
            on_playhead(lambda playhead: playhead.go(playhead.count)),
            has_playhead,
        ),
        Command("faster", "Faster", ".", lambda: change_speed(1), in_run),
        Command("slower", "Slower", ",", lambda: change_speed(-1), in_run),
        Command(
            "fine",
            "Fine steps",
            "D",
            lambda: window.detect.set_fine(not is_fine()),
            in_detect,
            is_fine,
        ),
        Command(
            "perturb",
            "Perturb or flip the selected variable",
            "X",
            click_selected,
            lambda: session.selection.variables,
        ),
        Command("new-seed", "New seed", "R", new_seed, in_run),
        Command("cancel", "Cancel the work under way", "Ctrl+.", session.cancel_work),
        None,
        Command("why", "Why?", "W", lambda: window.workspace.show_view("why"), in_run),
        Command("remedy", "Apply the remedy", "Shift+W", lambda: why().apply_main_remedy(), in_run),
        Command("mistake", "Next mistake", "N", lambda: window.detect.next_mistake(), in_detect),
        Command(
            "test-link",
            "Test the selected link",
            "T",
            in_panel("why", lambda: why().test_link()),
            lambda: in_run() and session.selection.link,
        ),
        Command(
            "hunt",
            "Hunt over many seeds",
            "H",
            in_panel("hunt", lambda: window.detect.hunt.start()),
            in_detect,
        ),
        Command(
            "shrink",
            "Shrink the failure",
            "K",
            in_panel("hunt", lambda: window.detect.hunt.shrink()),
            in_detect,
        ),
        Command(
            "keep",
            "Keep this run to compare",
            "C",
            in_panel("compare", lambda: window.detect.compare.keep()),
            in_detect,
        ),
        Command(
            "compare",
            "Compare all methods",
            "Shift+C",
            in_panel("compare", lambda: window.detect.compare.run_all()),
            in_detect,
        ),
        None,
        Command(
            "experiment",
            "Start or pause the experiment",
            "Ctrl+Return",
            lambda: window.experiments.toggle(),
            lambda: window.workspace_name == "experiments",
        ),
    ]
