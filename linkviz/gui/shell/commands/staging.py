"""The commands of a lecturer's tools."""

from functools import partial

from linkviz.gui.shell.speaker import SpeakerView
from linkviz.gui.shell.stage_tools import StageTools, Tool
from linkviz.gui.state.session import Session
from linkviz.gui.workspaces.command import Command, Menus, submenu


def stage_commands(session: Session, tools: StageTools, speaker: SpeakerView) -> Menus:
    def chosen() -> frozenset[int]:
        return session.selection.variables.union(session.selection.link or ())

    def toggle_spotlight() -> None:
        """The selection has then done its work, so that the key's next press turns it off."""
        session.set_spotlight(frozenset() if chosen() == session.spotlight else chosen())
        session.select()

    def tool(name: Tool, keys: str) -> Command:
        toggle, text = partial(tools.toggle, name), name.capitalize()
        return Command(name, text, keys, toggle, tools.isVisible, lambda: tools.tool == name)

    blank = partial(tools.set_blank, True)
    on_stage = [
        tool("pen", "Shift+P"),
        Command("wipe", "Wipe the ink", "Shift+X", tools.wipe, tools.isVisible),
        tool("pointer", "Shift+L"),
        Command("blank", "Blank the screen", "Shift+B", blank, tools.isVisible, stage_keys="B ."),
    ]
    return {
        "Lessons/stage": [
            Command(
                "spotlight",
                "Spotlight on the selection",
                "Shift+S",
                toggle_spotlight,
                lambda: chosen() or session.spotlight,
                lambda: bool(session.spotlight),
            ),
            *submenu("On stage", on_stage),
            Command("speaker", "Speaker's view", "F7", speaker.toggle),
        ]
    }
