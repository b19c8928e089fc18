"""A document's Python file runs only once the user has agreed to it as it now stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from linkviz.gui.state.consent import remember_consent
from linkviz.gui.state.session import Session

_SHOWN = 20_000  # bytes of each file


def ask_consent(parent: QWidget, session: Session) -> None:
    with session.reporting_errors():
        files, agreed = session.document.code, session.document.with_consent()
        question = QMessageBox(
            QMessageBox.Icon.Warning,
            "Run this code?",
            "",
            QMessageBox.StandardButton.Cancel,
            parent,
        )
        question.setTextFormat(Qt.TextFormat.PlainText)
        places = "\nand ".join(f"{code.name} in\n{code.path}" for code in files)
        question.setText(
            f"This document wants to run {places}\n\n"
            "Python code can do anything that you can. Run it only if you trust it."
        )
        texts = (code.text()[:_SHOWN].decode(errors="replace") for code in files)
        question.setDetailedText("\n\n".join(texts))
        run = question.addButton("Run the code", QMessageBox.ButtonRole.AcceptRole)
        question.setDefaultButton(QMessageBox.StandardButton.Cancel)
        question.exec()
        if question.clickedButton() is run:
            remember_consent(agreed)
            if session.saved == session.document:
                session.saved = agreed
            session.edit("Allow the code", agreed)
