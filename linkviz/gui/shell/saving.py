"""Saving a window's document, and asking before any work is dropped or replaced."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from linkviz.document.origin import Origin, digest_of
from linkviz.formats.document_file import SUFFIX, save_document
from linkviz.gui.dialogs.questions import ask_choice, ask_file_to_save, ask_to_save
from linkviz.gui.shell.recent import remember_file
from linkviz.gui.state.session import Session
from linkviz.gui.workspaces.stack import WorkspaceStack
from linkviz.problem.sandbox import Shipped
from linkviz.runtime.errors import InputError

_SAVE_AS, _REPLACE = "Save as…", "Replace it"


class Saving:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        workspaces: WorkspaceStack,
        apply_formula: Callable[[], bool],
    ) -> None:
        self._window, self._session, self._apply_formula = window, session, apply_formula
        self._workspaces = workspaces

    def may_discard(self) -> bool:
        """Whether the document may go, after asking about unsaved work."""
        if not self._finish_typing() and not ask_choice(
            self._window,
            "Unfinished formula",
            "What you typed in the formula bar could not be applied, so it cannot be saved.",
            destructive="Discard it",
        ):
            return False
        if not self._session.has_unsaved_work:
            return True
        wants_saving = ask_to_save(self._window)
        return self.save() if wants_saving else wants_saving is not None

    def save(self) -> bool:
        return self._save_to(self._session.path) if self._session.path else self.save_as()

    def save_as(self, stem: str = "") -> bool:
        kinds = {"linkviz document": SUFFIX}
        chosen = ask_file_to_save(self._window, "Save", stem or self._session.file_stem, kinds)
        return self._save_to(chosen[0]) if chosen else False

    def _finish_typing(self) -> bool:
        """Apply what has been typed but not entered. False if the formula cannot be."""
        if isinstance(field := self._window.focusWidget(), QLineEdit):
            field.clearFocus()
            QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)  # a table's edit is queued
        return self._apply_formula()

    def _save_to(self, path: Path) -> bool:
        session, is_complete = self._session, self._finish_typing()
        is_open_file = session.path and os.path.realpath(path) == os.path.realpath(session.path)
        if is_open_file and (conflict := session.origin.conflict):
            question = f"{conflict}\n\nReplacing it loses whatever was saved there in the meantime."
            answer = ask_choice(self._window, "Replace the file?", question, _REPLACE, _SAVE_AS)
            if answer != _REPLACE:
                return answer == _SAVE_AS and self.save_as(str(_unused_name(path)))
        try:
            work = replace(session.work, workspace=self._workspaces.current_name)
            written = save_document(work, path)
        except InputError as error:
            session.noticed.emit(str(error), True)
            return False
        session.mark_saved(Origin(path.absolute(), digest_of(written)))
        remember_file(path)
        box = session.document.problem.box
        if box and isinstance(box.function, Shipped):
            session.noticed.emit(
                "Saved without the fitness function, which lives only in your script.", True
            )
        elif not is_complete:
            session.noticed.emit("Saved without what you typed in the formula bar.", True)
        return True


def _unused_name(path: Path) -> Path:
    number = 2
    while (other := path.with_name(f"{path.stem}-{number}{SUFFIX}")).exists():
        number += 1
    return other
