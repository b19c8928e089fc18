"""The Lessons menu."""

from functools import partial

from linkviz.formats.sources import bundled_titles
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.opening import Opener
from linkviz.gui.shell.scene_editor import SceneEditor
from linkviz.gui.shell.stage_bar import StageBar
from linkviz.gui.workspaces.command import Command, Context, Menus


def lesson_commands(
    context: Context, opener: Opener, lesson: LessonBar, editor: SceneEditor, stage: StageBar
) -> Menus:
    def in_lesson() -> bool:
        return lesson.index is not None

    return {
        "Lessons/open": [
            Command(name, f"{number}. {title}", f"Alt+{number}", partial(opener.open_bundled, name))
            for number, (name, title) in enumerate(bundled_titles("lessons").items(), start=1)
        ],
        "Lessons/page": [
            Command("next-scene", "Next scene or step", "PgDown", lesson.advance),
            Command("previous-scene", "Previous scene or step", "PgUp", lesson.retreat),
            Command(
                "knobs",
                "All knobs on stage",
                "Shift+K",
                stage.toggle_knobs,
                checked=lambda: stage.has_all_knobs,
            ),
            Command("leave-lesson", "Leave the lesson", "Ctrl+Shift+L", lesson.leave, in_lesson),
        ],
        "Lessons/edit": [
            Command("add-scene", "Add scene", "Ctrl+Shift+A", editor.add),
            Command(
                "add-title", "Add a title scene", "Ctrl+Alt+T", partial(editor.add_words, "title")
            ),
            Command(
                "add-text", "Add a text scene", "Ctrl+Alt+A", partial(editor.add_words, "text")
            ),
            Command("scenes", "Edit scenes", "F4", lambda: editor.setVisible(editor.isHidden())),
        ],
    }
