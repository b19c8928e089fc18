"""The File menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from linkviz.document.model import Document
from linkviz.formats.sources import bundled_titles
from linkviz.gui.shell.export_dialog import ExportDialog, copy_figure
from linkviz.gui.shell.exports import Exports
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.opening import Opener
from linkviz.gui.shell.saving import Saving
from linkviz.gui.workspaces.command import Command, Context, Menus, submenu


def file_commands(
    context: Context,
    opener: Opener,
    saving: Saving,
    exports: Exports,
    lesson: LessonBar,
    recover: Callable[[], None],
) -> Menus:
    workspaces = context.workspaces

    def export_figure() -> None:
        ExportDialog(context.parent, workspaces.current, exports).run()

    def copy() -> None:
        copy_figure(workspaces.current)

    def export_data() -> None:
        exports.export_data(workspaces.current)

    def export_handout() -> None:
        exports.export_handout(lesson.capture)

    examples = [
        Command(name, title, f"Alt+Shift+F{number}", partial(opener.open_bundled, name))
        for number, (name, title) in enumerate(bundled_titles("examples").items(), start=1)
    ]
    return {
        "File/open": [
            Command("new", "New", "Ctrl+N", lambda: opener.replace_document(Document())),
            Command("open", "Open…", "Ctrl+O", opener.ask_for_file),
            Command("import", "Import, or open a black box…", "Ctrl+I", opener.ask_how_to_read),
            Command("gallery", "Gallery…", "Ctrl+Shift+G", opener.show_gallery),
            *submenu("Examples", examples),
        ],
        "File/save": [
            Command("save", "Save", "Ctrl+S", saving.save),
            Command("save-as", "Save as…", "Ctrl+Shift+S", saving.save_as),
            Command("recover", "Recover unsaved work", "Ctrl+Shift+R", recover),
        ],
        "File/export": [
            Command("export-figure", "Export a figure or film…", "Ctrl+E", export_figure),
            Command("copy-figure", "Copy the figure", "Ctrl+Shift+C", copy),
            Command(
                "export-data",
                "Export links, groups, Python, C++ or LaTeX…",
                "Ctrl+Shift+E",
                export_data,
            ),
            Command("export-handout", "Export a handout…", "Ctrl+Alt+E", export_handout),
        ],
        "File/close": [
            Command("close", "Close the window", "Ctrl+W", context.parent.close),
            Command("quit", "Quit", "Ctrl+Q", QApplication.closeAllWindows),
        ],
    }
