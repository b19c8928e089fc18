"""A document's Python file runs only once the user has agreed to it as it now stands."""

from dataclasses import replace
from hashlib import sha256

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from linkviz.document.model import Document
from linkviz.gui.state.preferences import remember, remembered_text
from linkviz.gui.state.session import Session
from linkviz.problem.code import file_function, with_consent
from linkviz.runtime.errors import InputError

_KEY = "agreed-code"
_SHOWN = 20_000  # bytes of the file


def with_earlier_consent(document: Document) -> Document:
    """Allow the document's file if the user once agreed to this very function, place and text."""
    function = file_function(document.problem)
    try:
        if function and not function.agreed and _stamp(document) in _agreed():
            return replace(document, problem=with_consent(document.problem))
    except InputError:
        pass  # the run will say that the file is missing
    return document


def ask_consent(parent: QWidget, session: Session) -> None:
    function = file_function(session.document.problem)
    if not function:
        return
    try:
        text, agreed = (
            function.text(),
            replace(session.document, problem=with_consent(session.document.problem)),
        )
    except InputError as error:
        session.noticed.emit(str(error), True)
        return
    question = QMessageBox(
        QMessageBox.Icon.Warning, "Run this code?", "", QMessageBox.StandardButton.Cancel, parent
    )
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setText(
        f"This document's fitness function is {function.name} in\n{function.path}\n\n"
        "Python code can do anything that you can. Run it only if you trust it."
    )
    question.setDetailedText(text[:_SHOWN].decode(errors="replace"))
    run = question.addButton("Run the code", QMessageBox.ButtonRole.AcceptRole)
    question.setDefaultButton(QMessageBox.StandardButton.Cancel)
    question.exec()
    if question.clickedButton() is run:
        remember(_KEY, " ".join([*_agreed()[-200:], _stamp(agreed)]))
        if session.saved == session.document:
            session.saved = agreed
        session.edit("Allow the code", agreed)


def _agreed() -> list[str]:
    return remembered_text(_KEY).split()


def _stamp(document: Document) -> str:
    function = file_function(document.problem)
    assert function
    return sha256(
        f"{function.path}:{function.name}:{function.agreed or function.digest()}".encode()
    ).hexdigest()
