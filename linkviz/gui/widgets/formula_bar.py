"""The formula, always in step with the document, with its errors underlined as they are typed."""

from PySide6.QtCore import QEventLoop, QMimeData, Qt, QTimer
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from linkviz.document import edits
from linkviz.formats.sources import Opened, Reading, bundled
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column, label, row
from linkviz.gui.workers import tasks
from linkviz.problem.formula import format_formula, parse_formula
from linkviz.problem.generators import parse_call
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

_LONGEST = 3000  # variables and values in a formula that is still shown
_LONGEST_WAIT = 5000  # ms that Save waits for a family to be generated
_HINT = "A formula such as trap4(s1..s4) + trap4(s3..s6), or a family such as C4_10"
_BOX_HINT = "A black box. Type or draw the blocks that you expect, to compare."


def is_named_problem(text: str) -> bool:
    """Whether it names a family or an example, rather than being a formula."""
    return bool(parse_call(text)) or text.strip().lower() in bundled("examples")


class _Line(QPlainTextEdit):
    """One line of text. Unlike a QLineEdit, it can underline a part of itself."""

    def __init__(self, bar: "FormulaBar") -> None:
        super().__init__(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.setProperty("role", "formula")
        self.setAccessibleName("Formula")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bar = bar

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._bar.commit():
                self.clearFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (
            Qt.FocusReason.PopupFocusReason,
            Qt.FocusReason.ActiveWindowFocusReason,
        ):
            self._bar.commit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().split()))


class FormulaBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Problem | None = None
        self._slot = session.slot("quick", self)
        self._lead = label("f =", "sentence")
        self.line = _Line(self)
        self.summary = label(role="muted")
        self.error = label(role="error", wrap=True)
        top = row(self._lead, self.line, self.summary, spacing=10, grow=self.line)
        layout = column(top, self.error, spacing=2)
        layout.setContentsMargins(12, 4, 12, 6)
        self.setLayout(layout)
        self.line.textChanged.connect(self._check)
        self._slot.changed.connect(self._follow_slot)
        session.changed.connect(self._follow)
        session.opened.connect(self._start_afresh)
        session.view_changed.connect(self._count)
        session.theme_changed.connect(self._restyle)
        self._restyle()
        self.revert()

    def begin(self) -> None:
        self.line.setFocus()
        self.line.selectAll()

    def revert(self) -> None:
        problem = self._shown = self._session.document.problem
        is_long = sum(block.order + len(block.values) for block in problem.blocks) > _LONGEST
        hint = _BOX_HINT if problem.box else _HINT
        self.line.setPlaceholderText(
            "Too long to show here. Typing replaces it." if is_long else hint
        )
        self.line.setPlainText("" if is_long or not problem.blocks else format_formula(problem))
        self.line.document().setModified(False)
        self._lead.setText("Expected:" if problem.box else "f =")
        self._lead.setHidden(not problem.box and self.line.toPlainText().startswith("f("))
        self._show_error(None)
        self._count()

    def commit(self) -> bool:
        """Whether the text was good, or unchanged."""
        if not self.line.document().isModified():
            return True
        try:
            typed = self._read()
            if isinstance(typed, Problem):
                self._take_formula(typed)
                return True
        except InputError as error:
            self._show_error(error)
            return False
        self.line.document().setModified(False)
        self._slot.start("Generating", self._take_family, tasks.open_problem, typed, Reading())
        return True

    def finish(self) -> bool:
        """Commit, and wait a little for a family. Whether the document now has what was typed."""
        if self.commit() and self._slot.is_busy:
            waiting = QEventLoop()
            QTimer.singleShot(_LONGEST_WAIT, waiting, waiting.quit)
            self._slot.changed.connect(waiting.quit)
            waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return not self._slot.is_busy and not self.line.document().isModified()

    def _read(self) -> Problem | str:
        """The problem of a formula, or the text of a family or an example."""
        text = self.line.toPlainText()
        return text if is_named_problem(text) else parse_formula(text)

    def _take_formula(self, typed: Problem) -> None:
        self._session.edit("Edit the formula", edits.with_typed(self._session.document, typed))
        self.revert()

    def _take_family(self, opened: Opened) -> None:
        try:
            self._session.use_structure(opened.document)
        except InputError as error:
            self._refuse(error)
        else:
            self.revert()

    def _refuse(self, error: InputError) -> None:
        self.line.document().setModified(True)
        self._show_error(error)

    def _start_afresh(self) -> None:
        """A family that is still being generated was meant for the document before."""
        self._slot.cancel()
        self.revert()

    def _follow_slot(self) -> None:
        if self._slot.error:
            self._refuse(self._slot.error)

    def _follow(self) -> None:
        if self._session.document.problem is not self._shown:
            self.revert()

    def _check(self) -> None:
        try:
            self._read()
        except InputError as error:
            # What is merely unfinished is no error yet.
            is_at_end = error.span and error.span[1] >= len(self.line.toPlainText().rstrip())
            self._show_error(None if is_at_end else error)
        else:
            self._show_error(None)

    def _show_error(self, error: InputError | None) -> None:
        self.error.setText(str(error or ""))
        self.error.setVisible(bool(error))
        marks = []
        if error and error.span:
            text, wrong = self.line.toPlainText(), QColor(self._session.theme.wrong)
            # Qt counts in UTF-16 units.
            start, end = (len(text[:at].encode("utf-16-le")) // 2 for at in error.span)
            cursor = self.line.textCursor()
            cursor.setPosition(max(min(start, end - 1), 0))
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(wrong)
            style.setForeground(wrong)
            marks.append(QTextEdit.ExtraSelection())
            marks[0].cursor, marks[0].format = cursor, style
        self.line.setExtraSelections(marks)

    def _count(self) -> None:
        problem, truth = self._session.document.problem, self._session.truth
        parts = [
            count(problem.variables, "variable"),
            "black box" if problem.box else count(len(problem.blocks), "block"),
        ]
        if truth and not problem.box:
            parts.append(count(len(truth.links), "link"))
        self.summary.setText(" · ".join(parts))

    def _restyle(self) -> None:
        self.line.setFixedHeight(round(19 * self._session.theme.scale) + 11)
