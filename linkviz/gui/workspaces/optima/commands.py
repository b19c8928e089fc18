"""The Local optima workspace's commands."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication

from linkviz.formats.optima import Strings, parse_strings
from linkviz.formats.sources import optima_document, read_strings
from linkviz.gui.dialogs.questions import ask_file_to_open
from linkviz.gui.workspaces.command import Command, Context, Menus
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.runtime.words import count


def optima_commands(context: Context) -> Menus:
    def open_optima() -> None:
        if path := ask_file_to_open(context.parent, "Open optima"):
            _use_optima(context, read_strings(path), is_saved=True)

    def paste_optima() -> None:
        _use_optima(context, parse_strings(QApplication.clipboard().text()), is_saved=False)

    return {
        "File/open": [
            Command("open-optima", "Open optima…", "Ctrl+Shift+O", open_optima),
            Command("paste-optima", "Paste optima", "Ctrl+Shift+V", paste_optima),
        ]
    }


def _use_optima(context: Context, strings: Strings, is_saved: bool) -> None:
    """Optima of the current problem are compared with its blocks. Others stand alone."""
    session, amount = context.session, count(len(strings.lines), "string")
    document = session.document
    if len(strings.lines[0]) == document.problem.variables and document.problem.box != NO_FITNESS:
        settings = replace(document.optima, strings=strings.lines)
        session.configure(f"Use {amount} as optima", settings)
        context.workspaces.switch_to("optima")
        session.noticed.emit(f"Took {amount} as optima of the current problem.", False)
    else:
        context.replace_document(optima_document(strings), is_saved)
