"""The File menu."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from linkviz.document.model import Document
from linkviz.document.origin import Origin, file_digest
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
from linkviz.gui.dialogs.export_dialog import ExportDialog, copy_figure
from linkviz.gui.dialogs.questions import ImportDialog, ask_file_to_open, ask_file_to_save
from linkviz.gui.shell.commands.command import Command, Menu
from linkviz.gui.shell.recent import RecentMenu, remember_file
from linkviz.gui.workers import tasks
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.runtime.words import count

if TYPE_CHECKING:
    from linkviz.gui.shell.window import MainWindow


class FileCommands:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._session = window, window.session
        self._saving = window.saving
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
                self._paste_optima,
            ),
            Command("recover", "Recover unsaved work", "Ctrl+Shift+R", window.recovery_bar.recover),
            None,
            Command("save", "Save", "Ctrl+S", self._saving.save),
            Command("save-as", "Save as…", "Ctrl+Shift+S", self._saving.save_as),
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
                lambda: window.experiments.save_results(),
                lambda: window.workspace_name == "experiments",
            ),
            None,
            Command("close", "Close the window", "Ctrl+W", window.close),
            Command("quit", "Quit", "Ctrl+Q", QApplication.closeAllWindows),
        ]

    def open(self, source: str | Path, reading: Reading | None = None) -> None:
        if isinstance(source, Path) and is_sweep_file(source):
            self._window.show_workspace("experiments")
            self._window.experiments.open_results(source)
        else:
            self._window.errands.start(
                "Opening",
                partial(self._take, source, reading, file_digest(source)),
                tasks.open_problem,
                source,
                reading or Reading(),
            )

    def open_bundled(self, name: str) -> None:
        if self._saving.may_discard():
            self._window.open_document(open_source(name).document)

    def ask_how_to_read(self, source: str = "") -> None:
        if answer := ImportDialog(self._window, source or self._last_import).ask():
            self._last_import = answer[0]
            self.open(*answer)

    def _take(
        self, source: str | Path, reading: Reading | None, digest: str, opened: Opened
    ) -> None:
        before = self._session.origin
        if not self._saving.may_discard():
            return
        if self._session.origin != before and file_digest(source) != digest:
            self.open(source, reading)  # the user has just saved to this very file
            return
        self._window.open_document(opened.document, Origin.of(opened.document, opened.path, digest))
        if opened.format:
            remember_file(Path(source))
        if opened.taken_as:
            offer = "Read it differently…", partial(self.ask_how_to_read, str(source))
            self._window.notice.tell_briefly(f"Read as {opened.taken_as}.", offer=offer)

    def _new(self) -> None:
        if self._saving.may_discard():
            self._window.open_document(Document())

    def _open_gallery(self) -> None:
        from linkviz.gui.dialogs.gallery import Gallery  # loads pyqtgraph

        if source := Gallery(self._window, self._session.theme).ask():
            self.open_bundled(source)

    def _ask_and_open(self) -> None:
        if path := ask_file_to_open(self._window, "Open a document, an instance file or results"):
            self.open(path)

    def _open_optima(self) -> None:
        if path := ask_file_to_open(self._window, "Open optima"):
            self._use_optima(read_strings(path))

    def _paste_optima(self) -> None:
        self._use_optima(parse_strings(QApplication.clipboard().text()), is_saved=False)

    def _use_optima(self, strings: Strings, is_saved: bool = True) -> None:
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
        elif self._saving.may_discard():
            self._window.open_document(optima_document(strings), is_saved=is_saved)

    def _export_data(self) -> None:
        self._window.exports.require_idle()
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
        if chosen := ask_file_to_save(self._window, title, self._saving.file_stem, filters):
            path, kind = chosen[0], kinds.get(chosen[1], "")
            self._window.exports.start(
                "Exporting",
                tasks.save,
                path,
                self._session.document,
                outcome,
                kind,
            )
