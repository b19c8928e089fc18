"""Opening a user's own detector, and the panel with what it prints."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QInputDialog, QPlainTextEdit

from linkviz.draw.view_state import ViewState
from linkviz.formats.files import write_bytes
from linkviz.gui.dialogs.questions import ask_file_to_open, ask_file_to_save
from linkviz.gui.state.consent import remember_consent
from linkviz.gui.state.runner import Runner
from linkviz.gui.widgets.controls import column
from linkviz.gui.workspaces.command import Context
from linkviz.gui.workspaces.panel import Panel
from linkviz.methods.custom.parameters import detectors_in_source
from linkviz.runtime.errors import CodeError, InputError
from linkviz.runtime.user_code import UserCode

_USUAL_NAME = "detect"


def open_detector(context: Context) -> None:
    if path := ask_file_to_open(context.parent, "Open a detector", "Python (*.py)"):
        if not UserCode(path=path, name=_USUAL_NAME).text().strip():
            _write_template(path)
        _use(context, path)


def new_detector(context: Context) -> None:
    kinds = {"Python": ".py"}
    if chosen := ask_file_to_save(context.parent, "New detector", "my_detector", kinds):
        _write_template(chosen[0])
        _use(context, chosen[0])


def _write_template(path: Path) -> None:
    write_bytes(path, files("linkviz.resources").joinpath("detector.py").read_bytes())


def _use(context: Context, path: Path) -> None:
    """Choosing the file is agreeing to run it."""
    if path.suffix != ".py":
        raise InputError(f"A detector is a Python file, and {path.name} does not end in .py.")
    names = detectors_in_source(UserCode(path=path, name=_USUAL_NAME).text()) or [_USUAL_NAME]
    name, is_chosen = _USUAL_NAME if _USUAL_NAME in names else names[0], True
    if len(names) > 1 and name != _USUAL_NAME:
        question = "Which function is the detector?"
        name, is_chosen = QInputDialog.getItem(context.parent, path.name, question, names, 0, False)
    if is_chosen:
        session = context.session
        session.configure(f"Open {path.name}", session.document.settings_for(f"{path}:{name}"))
        remember_consent(session.document)
        session.result_wanted.emit(session.document.run.method)


class OutputPanel(Panel):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._shown = runner, ""
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setPlaceholderText("What the detector prints, and its traceback, appear here.")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self.text))
        runner.slot.changed.connect(self.refresh)

    def state(self) -> ViewState:
        bar = self.text.verticalScrollBar()
        return {"scroll": None if bar.value() == bar.maximum() else bar.value()}

    def set_state(self, state: ViewState) -> None:
        bar = self.text.verticalScrollBar()
        bar.setValue(bar.maximum() if state["scroll"] is None else state["scroll"])

    def refresh(self) -> None:
        error, outcome = self._runner.slot.error, self._runner.outcome
        text = outcome.run.output if outcome and self._runner.is_current else ""
        if isinstance(error, CodeError):
            text = "\n".join(filter(None, [error.output, error.traceback or str(error)]))
        if text != self._shown:
            self._shown = text
            self.text.setPlainText(text)
            self.text.moveCursor(QTextCursor.MoveOperation.End)
