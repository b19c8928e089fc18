"""The Lessons menu."""

from functools import partial

from linkviz.formats.sources import bundled_titles
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.opening import Opener
from linkviz.gui.shell.scene_editor import SceneEditor
from linkviz.gui.workspaces.command import Command, Context, Menus


def lesson_commands(
    context: Context, opener: Opener, lesson: LessonBar, editor: SceneEditor
) -> Menus:
    def page(by: int) -> None:
        """A clicker's two buttons: scenes where there is a lesson, and otherwise steps."""
        if lesson.scenes:
            lesson.turn(by)
        elif playhead := context.workspaces.current.playhead:
            (playhead.forward if by > 0 else playhead.back)()

    def in_lesson() -> bool:
        return lesson.index is not None

    return {
        "Lessons/open": [
            Command(name, f"{number}. {title}", f"Alt+{number}", partial(opener.open_bundled, name))
            for number, (name, title) in enumerate(bundled_titles("lessons").items(), start=1)
        ],
        "Lessons/page": [
            Command("next-scene", "Next scene or step", "PgDown", partial(page, 1)),
            Command("previous-scene", "Previous scene or step", "PgUp", partial(page, -1)),
            Command("leave-lesson", "Leave the lesson", "Ctrl+Shift+L", lesson.leave, in_lesson),
        ],
        "Lessons/edit": [
            Command("add-scene", "Add scene", "Ctrl+Shift+A", editor.add),
            Command("scenes", "Edit scenes", "F4", lambda: editor.setVisible(editor.isHidden())),
        ],
    }
