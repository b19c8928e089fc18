"""The Lessons menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from linkviz.formats.sources import bundled_titles
from linkviz.gui.shell.commands.command import Command, Menu
from linkviz.gui.shell.commands.files import FileCommands

if TYPE_CHECKING:
    from linkviz.gui.shell.window import MainWindow


def lessons_menu(window: MainWindow, files: FileCommands) -> Menu:
    lesson, editor = window.lesson, window.scenes

    def page(by: int) -> None:
        """A clicker's two buttons: scenes where there is a lesson, and otherwise steps."""
        playhead = window.workspace.playhead
        if lesson.scenes:
            lesson.turn(by)
        elif playhead:
            (playhead.forward if by > 0 else playhead.back)()

    shipped = [
        Command(name, f"{number}. {title}", f"Alt+{number}", partial(files.open_bundled, name))
        for number, (name, title) in enumerate(bundled_titles("lessons").items(), start=1)
    ]
    return [
        *shipped,
        None,
        Command("next-scene", "Next scene or step", "PgDown", partial(page, 1)),
        Command("previous-scene", "Previous scene or step", "PgUp", partial(page, -1)),
        Command(
            "leave-lesson",
            "Leave the lesson",
            "Ctrl+Shift+L",
            lesson.leave,
            lambda: lesson.index is not None,
        ),
        None,
        Command("add-scene", "Add scene", "Ctrl+Shift+A", editor.add),
        Command("scenes", "Edit scenes", "F4", lambda: editor.setVisible(editor.isHidden())),
    ]
