"""The File menu."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from linkviz.errors import InputError
from linkviz.formats.document import Document
from linkviz.formats.document_file import SUFFIX, save_document
from linkviz.formats.exports import EXPORTS
from linkviz.formats.optima import Strings, parse_strings
from linkviz.formats.sources import (
    Opened,
    Reading,
    bundled_titles,
    open_source,
    optima_document,
    read_strings,
)
from linkviz.formats.sweep_file import is_sweep_file
from linkviz.gui import tasks
from linkviz.gui.commands.command import Command, Menu
from linkviz.gui.dialogs import ImportDialog, ask_file_to_open, ask_file_to_save
from linkviz.gui.export_dialog import ExportDialog, copy_figure
from linkviz.gui.recent import RecentMenu, remember_file
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.sandbox import Shipped
from linkviz.words import count

if TYPE_CHECKING:
    from linkviz.gui.window import MainWindow

_Button = QMessageBox.StandardButton


class FileCommands:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._session = window, window.session
        self._last_import = ""
        self.recent = RecentMenu(window, self.open)

    def menu(self) -> Menu:
        window = self._window
        examples = [
            Command(
                name,
                title,
                f"Alt+Shift+F{number}",
                partial(self.open_bundled, name),
                submenu="Examples",
            )
            for number, (name, title) in enumerate(bundled_titles("examples").items(), start=1)
        ]
        return [
            Command("new", "New", "Ctrl+N", self._new),
            Command("open", "Open…", "Ctrl+O", self._ask_and_open),
            Command("import", "Import, or open a black box…", "Ctrl+I", self.ask_how_to_read),
            Command("gallery", "Gallery…", "Ctrl+Shift+G", self._open_gallery),
            *examples,
            Command("open-optima", "Open optima…", "Ctrl+Shift+O", self._open_optima),
            Command(
                "paste-optima",
                "Paste optima",
                "Ctrl+Shift+V",
                lambda: self._use_optima(parse_strings(QApplication.clipboard().text())),
            ),
            Command("recover", "Recover unsaved work", "Ctrl+Shift+R", self._recover),
            None,
            Command("save", "Save", "Ctrl+S", self.save),
            Command("save-as", "Save as…", "Ctrl+Shift+S", self.save_as),
            None,
            Command(
                "export-figure",
                "Export a figure or film…",
                "Ctrl+E",
                lambda: ExportDialog(window).run(),
            ),
            Command("copy-figure", "Copy the figure", "Ctrl+Shift+C", partial(copy_figure, window)),
            Command(
                "export-data",
                "Export links, groups or the problem…",
                "Ctrl+Shift+E",
                self._export_data,
            ),
            Command(
                "save-results",
                "Save the experiment's results…",
                "Ctrl+Alt+S",
                self._save_results,
                lambda: window.workspace_name == "experiments",
            ),
            None,
            Command("close", "Close the window", "Ctrl+W", window.close),
            Command("quit", "Quit", "Ctrl+Q", QApplication.closeAllWindows),
        ]

    def may_discard(self) -> bool:
        """Whether the document may go, after asking about unsaved work."""
        if not self._session.has_unsaved_work:
            return True
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        question = QMessageBox(
            QMessageBox.Icon.Question,
            "Unsaved work",
            "Save your changes first?",
            buttons,
            self._window,
        )
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        answer = question.exec()
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def open(self, source: str | Path, reading: Reading | None = None) -> None:
        if isinstance(source, Path) and is_sweep_file(source):
            self._window.show_workspace("experiments")
            self._window.experiments.open_results(source)
        else:
            self._window.errands.start(
                "Opening",
                partial(self._take, source),
                tasks.open_problem,
                source,
                reading or Reading(),
            )

    def open_bundled(self, name: str) -> None:
        if self.may_discard():
            self._window.open_document(open_source(name).document)

    def save(self) -> bool:
        return self._save_to(self._session.path) if self._session.path else self.save_as()

    def save_as(self) -> bool:
        chosen = ask_file_to_save(
            self._window, "Save", self._window.file_stem, {"linkviz document": SUFFIX}
        )
        return self._save_to(chosen[0]) if chosen else False

    def ask_how_to_read(self, source: str = "") -> None:
        if answer := ImportDialog(self._window, source or self._last_import).ask():
            self._last_import = answer[0]
            self.open(*answer)

    def _take(self, source: str | Path, opened: Opened) -> None:
        if self.may_discard():
            self._window.open_document(opened.document, opened.path)
            if opened.format:
                remember_file(Path(source))
            if opened.taken_as:
                offer = "Read it differently…", partial(self.ask_how_to_read, str(source))
                self._window.notice.tell_briefly(f"Read as {opened.taken_as}.", offer=offer)

    def _new(self) -> None:
        if self.may_discard():
            self._window.open_document(Document())

    def _open_gallery(self) -> None:
        from linkviz.gui.gallery import Gallery  # loads pyqtgraph

        if source := Gallery(self._window, self._session.theme).ask():
            self.open_bundled(source)

    def _ask_and_open(self) -> None:
        if path := ask_file_to_open(self._window, "Open a document, an instance file or results"):
            self.open(path)

    def _recover(self) -> None:
        if not self._window.recovery.orphans():
            self._session.noticed.emit("There is no unsaved work to recover.", False)
        elif self.may_discard():
            self._window.recover()

    def _save_to(self, path: Path) -> bool:
        try:
            save_document(self._session.document, path)
        except InputError as error:
            self._session.noticed.emit(str(error), True)
            return False
        self._session.mark_saved(path)
        remember_file(path)
        box = self._session.document.problem.box
        if box and isinstance(box.function, Shipped):
            self._session.noticed.emit(
                "Saved without the fitness function, which lives only in your script.", True
            )
        return True

    def _open_optima(self) -> None:
        if path := ask_file_to_open(self._window, "Open optima"):
            self._use_optima(read_strings(path))

    def _use_optima(self, strings: Strings) -> None:
        """Optima of the current problem are held against its blocks. Others stand alone."""
        document, amount = self._session.document, count(len(strings.lines), "string")
        if (
            len(strings.lines[0]) == document.problem.variables
            and document.problem.box != NO_FITNESS
        ):
            self._session.configure(
                f"Use {amount} as optima", replace(document.optima, strings=strings.lines)
            )
            self._window.show_workspace("optima")
            self._session.noticed.emit(f"Took {amount} as optima of the current problem.", False)
        elif self.may_discard():
            self._window.open_document(optima_document(strings))

    def _export_data(self) -> None:
        outcome = self._window.current_outcome()
        kinds = {
            export.title: kind
            for kind, export in EXPORTS.items()
            if "consensus" not in kind or (outcome and outcome.run.method == "lllc")
        }
        filters = {title: EXPORTS[kind].suffixes[0] for title, kind in kinds.items()} | (
            {"The run as JSON": ".json"} if outcome else {}
        )
        title = "Export what the run found" if outcome else "Export the true structure"
        if chosen := ask_file_to_save(self._window, title, self._window.file_stem, filters):
            path, kind = chosen[0], kinds.get(chosen[1], "")
            self._window.errands.start(
                "Exporting",
                self._window.report_saved,
                tasks.save,
                path,
                self._session.document,
                outcome,
                kind,
            )

    def _save_results(self) -> None:
        if not self._window.experiments.results.rows:
            raise InputError("There are no results to save yet.")
        if chosen := ask_file_to_save(self._window, "Save the results", "results", {"CSV": ".csv"}):
            self._window.experiments.save_results(chosen[0])
            self._window.report_saved(chosen[0])
