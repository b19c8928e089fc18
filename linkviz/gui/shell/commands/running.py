"""The commands of the Run menu that serve more than one workspace."""

from collections.abc import Callable
from typing import Protocol, cast

from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QTabBar

from linkviz.gui.state.playhead import Playhead
from linkviz.gui.widgets.settings_form import SettingsForm
from linkviz.gui.workspaces.base import END
from linkviz.gui.workspaces.command import Command, Context, Menus
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.gui.workspaces.why import WhyPanel

# One of these that was reached with Tab needs the arrow keys and Space for itself.
_CONTROLS = QAbstractButton, QAbstractSlider, QComboBox, QTabBar


class _RunPanels(Protocol):
    """What these commands expect of every RunWorkspace."""

    settings: SettingsForm
    why: WhyPanel


def run_commands(context: Context) -> Menus:
    session, workspaces = context.session, context.workspaces

    def can_step() -> bool:
        focus = context.parent.focusWidget()
        return bool(workspaces.current.playhead) and not isinstance(focus, _CONTROLS)

    def stepping(name: str, text: str, keys: str, act: Callable[[Playhead], None]) -> Command:
        def run() -> None:
            if playhead := workspaces.current.playhead:
                act(playhead)

        return Command(name, text, keys, run, can_step)

    def step(playhead: Playhead) -> None:
        playhead.pause()
        playhead.forward()

    def in_run() -> bool:
        return isinstance(workspaces.current, RunWorkspace)

    def has_timeline() -> bool:
        return bool(workspaces.current.timeline)

    def has_seed() -> bool:
        return in_run() or workspaces.is_current("optimise")

    def panels() -> _RunPanels:
        return cast(_RunPanels, workspaces.current)

    def change_speed(notches: int) -> None:
        if timeline := workspaces.current.timeline:
            timeline.change_speed(notches)

    def has_variable() -> bool:
        return bool(session.selection.variables)

    def perturb() -> None:
        if canvas := workspaces.current.canvas:
            canvas.variable_clicked.emit(min(session.selection.variables))

    def show_why() -> WhyPanel:
        workspaces.current.show_view("why")
        return panels().why

    def may_explain() -> bool:
        return in_run() and not session.is_hiding

    def has_link() -> bool:
        return may_explain() and bool(session.selection.link)

    def hide_or_reveal() -> None:
        if not in_run():
            workspaces.switch_to("detect")
        workspace = cast(RunWorkspace, workspaces.current)
        if session.is_hiding:
            workspace.reveal()
        elif session.answer == "revealed":
            session.set_answer("hidden")
        else:
            session.set_camera(None)
            session.set_answer("hidden")
            workspace.playhead.pause()
            workspace.go_when_ready(0)

    def apply_remedy() -> None:
        panels().why.apply_main_remedy()

    return {
        "Run/play": [
            stepping("forward", "Step forward", "Right", step),
            stepping("back", "Step back", "Left", Playhead.back),
            stepping("play", "Play or pause", "Space", Playhead.toggle),
            stepping("first", "To the start", "Home", lambda playhead: playhead.go(0)),
            stepping("last", "To the end", "End", lambda playhead: playhead.go(END)),
            Command("faster", "Faster", ".", lambda: change_speed(1), has_timeline),
            Command("slower", "Slower", ",", lambda: change_speed(-1), has_timeline),
            Command("perturb", "Perturb or flip the selected variable", "X", perturb, has_variable),
            Command("new-seed", "New seed", "R", lambda: panels().settings.new_seed(), has_seed),
            Command("cancel", "Cancel the work under way", "Ctrl+.", session.cancel_work),
        ],
        "Run/answer": [
            Command("answer", "Hide the answer, or reveal it", "Q", hide_or_reveal),
            Command(
                "unguess",
                "Take back the last guess",
                "U",
                lambda: session.toggle_guess(*session.guesses[-1]),
                lambda: session.is_hiding and session.guesses,
            ),
            Command(
                "show-answer",
                "Show the answer as usual",
                "Shift+Q",
                lambda: session.set_answer("shown"),
                lambda: session.answer != "shown",
            ),
        ],
        "Run/explain": [
            Command("why", "Why?", "W", show_why, may_explain),
            Command("remedy", "Apply the remedy", "Shift+W", apply_remedy, may_explain),
            Command(
                "test-link", "Test the selected link", "T", lambda: show_why().test_link(), has_link
            ),
        ],
    }
