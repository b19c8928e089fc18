"""The Design workspace's commands."""

from typing import TYPE_CHECKING, cast

from linkviz.gui.workspaces.command import Command, Context, Menus

if TYPE_CHECKING:
    from linkviz.gui.workspaces.design.workspace import DesignWorkspace


def design_commands(context: Context) -> Menus:
    workspaces = context.workspaces

    def generate() -> None:
        workspaces.switch_to("design").show_view("generate")

    def is_stamping() -> bool:
        canvas = workspaces.current.canvas
        return bool(canvas and canvas.stamp.is_held)

    def stamp() -> None:
        if canvas := workspaces.switch_to("design").canvas:
            canvas.stamp.hold(not canvas.stamp.is_held)

    def turn() -> None:
        if canvas := workspaces.switch_to("design").canvas:
            canvas.stamp.hold(True)
            canvas.stamp.turn()

    def has_motif() -> bool:
        return bool(context.session.selection.whole_blocks(context.session.document.problem))

    def repeat() -> None:
        cast("DesignWorkspace", workspaces.switch_to("design")).repeat()

    return {
        "Structure/build": [
            Command("stamp", "Stamp blocks", "I", stamp, checked=is_stamping),
            Command("turn-stamp", "Turn the stamp", "Shift+I", turn),
            Command("repeat", "Repeat blocks…", "Shift+D", repeat, has_motif),
            Command("generate", "Generate…", "Ctrl+G", generate),
        ]
    }
