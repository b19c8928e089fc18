"""Questions that the window asks."""

import os
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from linkviz.formats.instances import FORMATS
from linkviz.formats.sources import Reading
from linkviz.gui.state.preferences import remember, remembered_text
from linkviz.gui.widgets.controls import Choice, button, check, column, form, label, row, spin
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.runtime import limits

_Button = QMessageBox.StandardButton
_LONGEST_ANSWER = 200  # characters, far more than a name or a search needs
_TEXT_WIDTH = 380  # pixels
_USUAL_FUNCTION = "score"


def ask_text(parent: QWidget, title: str, question: str, text: str = "") -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.resize(_TEXT_WIDTH, 0)
    accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.textValue().strip()[:_LONGEST_ANSWER] if accepted else None


def _message_box(
    parent: QWidget | None, icon: QMessageBox.Icon, title: str, text: str, buttons: _Button
) -> QMessageBox:
    return QMessageBox(icon, title, text, buttons, parent, textFormat=Qt.TextFormat.PlainText)


def ask_to_save(parent: QWidget) -> bool | None:
    """Whether to save unsaved work first, or None for Cancel."""
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    question = "Save your changes first?"
    box = _message_box(parent, QMessageBox.Icon.Question, "Unsaved work", question, buttons)
    answer = box.exec()
    box.deleteLater()
    return answer == _Button.Save if answer in (_Button.Save, _Button.Discard) else None


def ask_choice(parent: QWidget, title: str, question: str, destructive: str, safe: str = "") -> str:
    """The text of the button chosen, or "" for Cancel. Enter never picks the destructive one."""
    box = _message_box(parent, QMessageBox.Icon.Warning, title, question, _Button.Cancel)
    box.setDefaultButton(_Button.Cancel)
    answers: dict[object, str] = {}
    answers[box.addButton(destructive, QMessageBox.ButtonRole.DestructiveRole)] = destructive
    if safe:
        default = box.addButton(safe, QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(default)
        answers[default] = safe
    box.exec()
    box.deleteLater()
    return answers.get(box.clickedButton(), "")


def ask_which(parent: QWidget, title: str, question: str, *answers: str) -> str:
    """Among harmless answers. The text of the one chosen, or "" for Cancel."""
    box = _message_box(parent, QMessageBox.Icon.Question, title, question, _Button.Cancel)
    buttons: dict[object, str] = {
        box.addButton(text, QMessageBox.ButtonRole.AcceptRole): text for text in answers
    }
    box.exec()
    box.deleteLater()
    return buttons.get(box.clickedButton(), "")


def _folder() -> Path:
    name = remembered_text("folder")
    return Path(name) if os.path.isdir(name) else Path()  # noqa: PTH112 - no name makes this raise


def ask_file_to_open(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)
    if name:
        remember("folder", str(Path(name).parent))
    return Path(name) if name else None


def ask_file_to_save(
    parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]
) -> tuple[Path, str] | None:
    """A path and its kind, given each kind's title and its endings, as ".hpp .h".

    A typed ending decides the kind.
    """
    filters = {f"{kind} (*{' *'.join(endings.split())})": kind for kind, endings in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(
        parent, title, str(_folder() / stem), ";;".join(filters)
    )
    if not name:
        return None
    remember("folder", str(Path(name).parent))
    kind = filters.get(chosen, next(iter(kinds)))
    known = [(other, ending) for other in (kind, *kinds) for ending in kinds[other].split()]
    if typed := {other: len(ending) for other, ending in known if name.lower().endswith(ending)}:
        return Path(name), max(typed, key=typed.__getitem__)
    # The file dialog has not seen this name, so it has not asked about it.
    ending = kinds[kind].split()[0]
    path = Path(name + ending)
    question = f"A file of that name ending in {ending} exists. Replace it?"
    if path.exists():
        answer = QMessageBox.question(parent, title, question, defaultButton=_Button.No)
        return (path, kind) if answer == _Button.Yes else None
    return path, kind


def dialog_buttons(dialog: QDialog, verb: str) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, dialog)
    accept = QPushButton(verb)
    accept.setProperty("role", "primary")  # before it has a parent, whose style it then takes
    buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
    accept.setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class ImportDialog(QDialog):
    """Any PROBLEM, with every choice of how to read it."""

    def __init__(self, parent: QWidget, source: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self.source = QLineEdit(placeholderText="A file, my_fitness.py:score, ioh:19 or C4_10")
        self._propose(source)
        self.source.setMinimumWidth(_TEXT_WIDTH)
        titles = {name: f"{kind.title}: {kind.maximises}" for name, kind in FORMATS.items()}
        self.format = Choice({"": "Recognise it by its content"} | titles)
        self.flip = check("Flip the sense: maximise −f", lambda _: None)
        self.function = Choice({name: name for name in SUB_FUNCTIONS})
        self.variables = spin(1, limits.VARIABLES, 40)
        self.batched = check("It scores an array of strings at once", lambda _: None)
        self.timeout = spin(1, 86_400, round(Reading.timeout))
        self.timeout.setSuffix(" s for one call")
        function = "Sub-function of a list or graph"
        self.setLayout(
            column(
                row(self.source, button("Browse…", self._browse)),
                label("An instance file", "heading"),
                form({"Format": self.format, "": self.flip, function: self.function}),
                label("A black box, whose code will run", "heading"),
                form({"Variables": self.variables, "": self.batched, "Timeout": self.timeout}),
                dialog_buttons(self, "Open"),
                margin=14,
                spacing=9,
            )
        )
        self.source.setFocus()

    def accept(self) -> None:
        if self.source.text().strip():
            super().accept()
        else:
            self.source.setFocus()

    def ask(self) -> tuple[str, Reading] | None:
        accepted = self.exec()
        self.deleteLater()
        box = self.variables.value(), self.batched.isChecked(), self.timeout.value()
        reading = Reading(self.format.key, self.flip.isChecked(), self.function.key, *box)
        return (self.source.text().strip(), reading) if accepted else None

    def _browse(self) -> None:
        if path := ask_file_to_open(self, "Choose a file"):
            self._propose(str(path))
            self.source.setFocus()

    def _propose(self, source: str) -> None:
        """A Python file gains a function's name, which is selected so that typing replaces it."""
        self.source.setText(source)
        if source.endswith(".py"):
            self.source.insert(f":{_USUAL_FUNCTION}")
            self.source.cursorBackward(True, len(_USUAL_FUNCTION))


def show_refusal(text: str) -> None:
    """Why linkviz cannot start, where there is no console to say it."""
    _ = QApplication.instance() or QApplication(["linkviz"])
    _message_box(None, QMessageBox.Icon.Warning, "linkviz", text, _Button.Close).exec()


def show_unexpected_error(parent: QWidget | None, details: str) -> QMessageBox:
    text = "linkviz ran into an unexpected error. Your work is still here, and can be saved."
    dialog = _message_box(
        parent, QMessageBox.Icon.Critical, "Unexpected error", text, _Button.Close
    )
    dialog.setDetailedText(details)
    copy = dialog.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return dialog
