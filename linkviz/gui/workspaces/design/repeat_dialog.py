"""The dialog that repeats some blocks into a chain or a circle, with a live preview."""

from PySide6.QtWidgets import QButtonGroup, QDialog, QLineEdit, QRadioButton, QWidget

from linkviz.document import edits
from linkviz.document.layout import as_array
from linkviz.document.model import Document
from linkviz.document.repeating import Motif, Repetition
from linkviz.draw.figures.graph import graph_figure
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.hulls import Outlines
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, framed, label, row, set_quietly, spin
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workers import tasks
from linkviz.problem.formula import parse_inputs
from linkviz.problem.spelling import Spelling
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

_USUAL_TIMES = 5


class RepeatDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._slot = session, session.slot("quick", self)
        self._source, self._spelling = Document(), Spelling()
        self._blocks: tuple[int, ...] = ()
        self._motif: Motif | None = None
        self._made: Document | None = None
        self._figure: Figure = message("")
        self._is_awaited = False  # Repeat was pressed before the preview had come
        self.chain, self.circle = QRadioButton("a c&hain"), QRadioButton("a &circle")
        shapes = QButtonGroup(self)
        shapes.addButton(self.chain)
        shapes.addButton(self.circle)
        self.times = spin(2, limits.VARIABLES, _USUAL_TIMES, lambda _: self._ask())
        self.overlap = spin(0, 0, 0, self._suggest)
        self.exits, self.entries = QLineEdit(), QLineEdit()
        for name, control in (
            ("Copies", self.times),
            ("Shared variables", self.overlap),
            ("Variables passed on", self.exits),
            ("What they become", self.entries),
        ):
            control.setAccessibleName(name)
        for number in self.times, self.overlap:
            number.setKeyboardTracking(True)
        for field in self.exits, self.entries:
            field.textEdited.connect(self._ask)
        self.circle.toggled.connect(self._ask)
        self.preview = FigureView(session, lambda: self._figure)
        self.preview.setMinimumSize(680, 380)
        self.summary = label(role="muted")
        self.confirm = button("Repeat", self.accept, role="primary")
        self.confirm.setDefault(True)
        shape = row(
            label("Make"),
            self.chain,
            self.circle,
            label("of"),
            self.times,
            label("copies."),
            None,
            label("Shared variables"),
            self.overlap,
        )
        joints = row(label("Each copy's"), self.exits, label("are the next copy's"), self.entries)
        foot = row(self.summary, None, button("Cancel", self.reject), self.confirm, margin=10)
        parts = framed(column(shape, joints, margin=10)), self.preview, framed(foot, "bar")
        self.setLayout(column(*parts, spacing=0, grow=self.preview))
        self._slot.changed.connect(self._follow_slot)
        self.finished.connect(lambda: self._slot.cancel())

    def begin(self, blocks: tuple[int, ...]) -> None:
        now = self._session.document
        self._source = Document(now.problem, now.positions, now.pinned)
        self._blocks, self._spelling = blocks, Spelling(now.problem.names)
        self._motif, self._figure = Motif(now.problem, blocks), message("")
        self.setWindowTitle(f"Repeat {count(len(blocks), 'block')}")
        self.chain.setChecked(True)  # so that the same keys always make the same thing
        self.overlap.setMaximum(len(self._motif.variables) - 1)
        set_quietly(self.overlap, self._motif.usual_overlap)
        self._suggest(self.overlap.value())
        self.open()
        self.times.setFocus()
        self.times.selectAll()

    def accept(self) -> None:
        session, made = self._session, self._made
        if not made:
            self._is_awaited = True
            return
        super().accept()
        if (before := session.document.problem) is self._source.problem:
            session.camera, shape = None, "circle" if self.circle.isChecked() else "chain"
            session.edit(
                f"Repeat {count(len(self._blocks), 'block')} into a {shape}",
                edits.with_problem(session.document, made.problem, as_array(made.positions)),
            )
            added = range(len(before.blocks), len(made.problem.blocks))
            session.select_blocks(frozenset({*self._blocks, *added}))

    def _suggest(self, overlap: int) -> None:
        assert self._motif
        for field, variables in zip(
            (self.exits, self.entries), self._motif.joints(overlap), strict=True
        ):
            field.setText(" ".join(map(self._spelling.of, variables)))
        self._ask()

    def _ask(self) -> None:
        self._made, self._is_awaited = None, False
        try:
            exits, entries = (self._read(field) for field in (self.exits, self.entries))
        except InputError as error:
            self._slot.cancel()
            self._refuse(error)
            return
        set_quietly(self.overlap, len(exits))
        self.confirm.setEnabled(True)
        repetition = Repetition(
            self._blocks, self.times.value(), self.circle.isChecked(), exits, entries
        )
        self._slot.start("", self._take, tasks.repeat, self._source, repetition)

    def _read(self, field: QLineEdit) -> tuple[int, ...]:
        variables, negated = parse_inputs(field.text(), self._spelling)
        if negated:
            raise InputError("A variable is shared as it is, so leave out the ~.")
        return variables

    def _take(self, made: Document) -> None:
        self._made, problem = made, made.problem
        frame = GraphFrame(
            problem,
            as_array(made.positions),
            outlines=[Outlines.of_blocks(problem)],
            lit_blocks=frozenset(self._blocks),
            with_legend=False,
        )
        self._show(
            graph_figure(frame),
            f"{count(problem.variables, 'variable')} · {count(len(problem.blocks), 'block')}",
        )
        if self._is_awaited:
            self.accept()

    def _follow_slot(self) -> None:
        if self._slot.error:
            self._refuse(self._slot.error)

    def _refuse(self, error: InputError) -> None:
        self.confirm.setEnabled(False)
        self._show(message(str(error)), "")

    def _show(self, figure: Figure, summary: str) -> None:
        self._figure = figure
        self.summary.setText(summary)
        self.preview.update()
