"""The Generate panel: a family's options, with a live preview."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from linkviz.document import edits
from linkviz.document.layout import as_array
from linkviz.document.model import Document
from linkviz.draw.figures.graph import graph_figure
from linkviz.draw.figures.graph_frame import GraphFrame, structure_layers
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.primitives.hulls import Outlines
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, framed, label, row
from linkviz.gui.widgets.generator_form import GeneratorForm
from linkviz.gui.widgets.views import FigureView
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.panel import Panel
from linkviz.problem.truth import Truth


class GeneratePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._slot = session.slot("quick", self)
        self._asked = ""
        self._made: Document | None = None
        self._figure: Figure = message("")
        self._when_ready: list[Callable[[], None]] = []
        self.form = GeneratorForm(columns=2)
        self.preview = FigureView(session, self._preview)
        self.text = label(role="muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.use_button = button("Use it", self.use, role="primary")
        self._add_button = button("Add beside", self.add)
        foot = framed(
            row(self.text, self._add_button, self.use_button, margin=8, grow=self.text), "bar"
        )
        options = framed(column(self.form, margin=8))
        self.setLayout(column(options, self.preview, foot, spacing=0, grow=self.preview))
        self.keep_off_stage(options, self._add_button, self.use_button)
        self.kept = {"family": self.form}
        self.form.changed.connect(self.refresh)
        self._slot.changed.connect(self.preview.update)

    def refresh(self) -> None:
        if self._session.document.problem.box:
            self.use_button.setToolTip("Expect this structure of the black box")
            self._add_button.setToolTip("Also expect this one, on the next free variables")
        else:
            self.use_button.setToolTip("Replace the structure with this one")
            self._add_button.setToolTip("Keep the structure, and add this one on new variables")
        if self.form.call() != self._asked:
            self._asked, self._made = self.form.call(), None
            self._when_ready.clear()
            self.text.setText(self._asked)
            self._slot.start("", self._take, tasks.preview, self._asked)

    def use(self) -> None:
        if self._made:
            with self._session.reporting_errors():
                self._session.use_structure(self._made)
        else:
            self._when_ready = [self.use]

    def add(self) -> None:
        if made := self._made:
            self._session.camera = None
            self._session.attempt(
                f"Add {self._asked}",
                lambda d: edits.insert(d, made.problem, as_array(made.positions)),
            )
        else:
            self._when_ready = [self.add]

    def _take(self, preview: tuple[Document, Truth]) -> None:
        self._made, truth = preview
        problem = self._made.problem
        layers, outlines = structure_layers(problem, truth), [Outlines.of_blocks(problem)]
        self._figure = graph_figure(
            GraphFrame(problem, as_array(self._made.positions), layers, outlines, with_legend=False)
        )
        while self._when_ready:
            self._when_ready.pop()()

    def _preview(self) -> Figure:
        return message(str(self._slot.error)) if self._slot.error else self._figure
