"""The Design workspace's commands."""

from linkviz.gui.workspaces.command import Command, Context, Menus


def design_commands(context: Context) -> Menus:
    def generate() -> None:
        context.workspaces.switch_to("design").show_view("generate")

    return {"Structure/build": [Command("generate", "Generate…", "Ctrl+G", generate)]}
