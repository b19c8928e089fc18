"""The formula: typeset until it is edited, and then with its errors underlined as they come."""

import re
from collections.abc import Iterator
from itertools import accumulate

from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from linkviz.document import edits
from linkviz.formats.sources import Opened, Reading, bundled
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import column, label, row
from linkviz.gui.widgets.formula_summary import (
    InstanceFile,
    Line,
    Piece,
    family_of,
    heading,
    summaries,
)
from linkviz.gui.workers import tasks
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.formula import format_formula, parse_formula
from linkviz.problem.generators import parse_call
from linkviz.problem.model import Problem
from linkviz.problem.spelling import Spelling
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

_LONGEST = 3000  # variables and values in a formula that is still shown
_LONGEST_WAIT = 5000  # ms that Save waits for a family to be generated
_HINT = "A formula such as trap4(s1..s4) + trap4(s3..s6), or a family such as C4_10"
_BOX_HINT = "Type or draw the blocks that you expect, to compare."
_HIDDEN_HINT = "The answer is hidden. Q reveals it."
_FILE_NAME = re.compile(r".+\.\w+")
# By level: the size of the type, and how far it is lowered, in sizes of the line's type.
_LEVELS = {"base": (1.0, 0.0), "subscript": (0.75, 0.22), "superscript": (0.75, -0.38)}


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

    @property
    def typeset(self) -> Line | None:
        """The first summary that fits, or None while the text itself is to be seen."""
        if self.hasFocus() or (lines := self._bar.summaries()) is None:
            return None
        room = self.viewport().width() - 2 * self.document().documentMargin()
        metrics = {level: QFontMetricsF(self._font(level)) for level in _LEVELS}

        def fits(line: Line) -> bool:
            widths = (metrics[piece.level].horizontalAdvance(piece.text) for piece in line)
            return all(width <= room for width in accumulate(widths))

        return next(filter(fits, lines), [])

    def _font(self, level: str) -> QFont:
        font = self.font()
        font.setPixelSize(round(self.fontInfo().pixelSize() * _LEVELS[level][0]))
        return font

    def paintEvent(self, event: QPaintEvent) -> None:
        if (line := self.typeset) is None:
            super().paintEvent(event)
            return
        x, metrics = self.document().documentMargin(), self.fontMetrics()
        y = (self.viewport().height() + metrics.ascent() - metrics.descent()) / 2 - 1
        with QPainter(self.viewport()) as painter:
            for piece in line:
                painter.setFont(self._font(piece.level))
                painter.setPen(self._bar.colour_of(piece))
                lowered = _LEVELS[piece.level][1] * self.fontInfo().pixelSize()
                painter.drawText(QPointF(x, round(y + lowered)), piece.text)
                x += QFontMetricsF(painter.font()).horizontalAdvance(piece.text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._bar.commit():
                self.clearFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()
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
        self._text = ""  # the formula of that problem
        self._title, self._family, self._source = "", "", ""
        self._file: InstanceFile | None = None
        self._slot = session.slot("loading", self)
        self._lead = label("f =", "sentence")
        self.line = _Line(self)
        self.summary = label(role="muted")
        self.error = label(role="error", wrap=True)
        top = row(self._lead, self.line, self.summary, spacing=10, grow=self.line)
        layout = column(top, self.error, Activity(self._slot, tells_failure=False), spacing=2)
        layout.setContentsMargins(12, 4, 12, 6)
        self.setLayout(layout)
        self.line.textChanged.connect(self._check)
        self._slot.changed.connect(self._follow_slot)
        session.changed.connect(self._follow)
        session.opened.connect(self._start_afresh)
        session.answer_changed.connect(self.revert)
        session.view_changed.connect(self._count)
        session.theme_changed.connect(self._restyle)
        self._restyle()
        self._start_afresh()

    def summaries(self) -> Iterator[Line] | None:
        """None if there is no formula, or something else has been typed."""
        problem = self._shown
        if not problem or not problem.blocks or self._session.is_hiding:
            return None
        if self.line.toPlainText() != self._text:
            return None
        start = heading(problem) if self._lead.isHidden() else []
        return (start + line for line in summaries(problem, self._family, self._source))

    def colour_of(self, piece: Piece) -> QColor:
        return QColor(self._session.theme.muted if piece.is_aside else self._session.theme.ink)

    def begin(self) -> None:
        self.show()  # the stage may have put it away
        self.line.setFocus()
        self.line.selectAll()

    def revert(self) -> None:
        self._shown, problem = self._session.document.problem, self._session.visible_problem
        lengths = (block.order + len(block.values) for block in problem.blocks)
        is_long = any(length > _LONGEST for length in accumulate(lengths))
        hint = _BOX_HINT if problem.box else _HINT
        is_box = problem.box and not self._session.is_hiding
        hint = _HIDDEN_HINT if self._session.is_hiding else hint
        self.line.setPlaceholderText(
            "Too long to show here. Typing replaces it." if is_long else hint
        )
        self._text = (
            "" if is_long or not problem.blocks else format_formula(problem, with_names=True)
        )
        self._source = self._file.describe(self._shown) if self._file else ""
        self._name_family()
        self.line.setPlainText(self._text)
        self.line.document().setModified(False)
        self._lead.setText("Expected:" if is_box else "f =")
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
        spelling = Spelling(self._session.document.problem.names)
        return text if is_named_problem(text) else parse_formula(text, spelling)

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
        session, document = self._session, self._session.document
        # A saved or a recovered document keeps the file's name through any edit.
        is_as_read = not session.path and session.saved.problem is document.problem
        is_file = is_as_read and not document.problem.box and _FILE_NAME.fullmatch(document.title)
        self._file = InstanceFile(document.title, document.problem) if is_file else None
        self.revert()

    def _follow_slot(self) -> None:
        if self._slot.error:
            self._refuse(self._slot.error)

    def _follow(self) -> None:
        if self._session.document.problem is not self._shown:
            self.revert()
        elif self._session.document.title != self._title:
            self._name_family()

    def _name_family(self) -> None:
        document = self._session.document
        self._title, self._family = document.title, family_of(document)
        self.line.viewport().update()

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
        kind = "no function" if problem.box == NO_FITNESS else "black box"
        kind = f"masked {kind}" if problem.box and problem.box.negated else kind
        parts = [
            count(problem.variables, "variable"),
            kind if problem.box else count(len(problem.blocks), "block"),
        ]
        if truth and not problem.box:
            parts.append(count(len(truth.links), "link"))
        self.summary.setText(" · ".join(parts[:1] if self._session.is_hiding else parts))

    def _restyle(self) -> None:
        self.line.setFixedHeight(round(19 * self._session.theme.scale) + 11)
