"""The Experiments workspace's commands."""

from functools import partial
from typing import TYPE_CHECKING, cast

from linkviz.gui.workspaces.command import Command, Context, Menus

if TYPE_CHECKING:
    from linkviz.gui.workspaces.experiments.workspace import ExperimentsWorkspace


def experiment_commands(context: Context) -> Menus:
    in_view = partial(context.workspaces.is_current, "experiments")

    def save() -> None:
        cast("ExperimentsWorkspace", context.workspaces.current).save_results()

    def toggle() -> None:
        cast("ExperimentsWorkspace", context.workspaces.current).toggle()

    return {
        "File/export": [
            Command("save-results", "Save the experiment's results…", "Ctrl+Alt+S", save, in_view)
        ],
        "Run/experiment": [
            Command("experiment", "Start or pause the experiment", "Ctrl+Return", toggle, in_view)
        ],
    }
