"""The editor of a sub-function: its plot with points to drag, its table and its inputs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from linkviz.document import edits
from linkviz.document.model import Document
from linkviz.draw.figures.function_plot import FunctionPlot, function_figure
from linkviz.draw.primitives.figure import Figure, magnified, message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, Field, button, column, framed, label, row, spin
from linkviz.gui.widgets.tables import Table
from linkviz.gui.widgets.views import FigureView
from linkviz.problem.block import Block
from linkviz.problem.edits import random_table, with_function
from linkviz.problem.functions import BY_ONES, SUB_FUNCTIONS, TABLE
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import number, shortened

FUNCTION_TITLES = {name: name for name in SUB_FUNCTIONS} | {
    BY_ONES: "own values",
    TABLE: "own table",
}
_STAGE_WIDTH, _STAGE_HEIGHT = 270, 250  # on stage, a plot of this size is enlarged to fill its room
_LONGEST_TITLE = 12  # characters; more would widen the panel
_MOST_INPUTS_LISTED = 40  # about as many as a menu can show


def read_number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        hint = " Write decimals with a point." if "," in text else ""
        raise InputError(f"“{text[:30]}” is not a number.{hint}") from None


def _with_value(index: int, value: float, block: Block) -> Block:
    block = block if block.values else with_function(block, BY_ONES)
    return replace(block, values=(*block.values[:index], value, *block.values[index + 1 :]))


class _Plot(FigureView):
    def __init__(self, session: Session, editor: "FunctionEditor") -> None:
        super().__init__(session, lambda: self._paint)
        self._editor = editor
        self._drag: tuple[FunctionPlot, int] | None = None
        self.setMouseTracking(True)
        self.setToolTip("Drag a point to change its value")

    @property
    def _magnification(self) -> float:
        fitting = min(self.area.width() / _STAGE_WIDTH, self.area.height() / _STAGE_HEIGHT)
        return max(fitting, 1) if self.session.theme.is_for_projector else 1

    def _placed(self, block: Block, span: tuple[float, float] | None = None) -> FunctionPlot:
        return FunctionPlot(block, QRectF(QPointF(), self.area.size() / self._magnification), span)

    def place(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return super().place(event) / self._magnification

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if block := self._editor.block:
            plot = self._placed(block)
            index = plot.index_at(self.place(event))
            self._drag = None if index is None else (plot, index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            plot, index = self._drag
            value = plot.value_at(self.place(event).y())
            self._editor.change("Change a value", partial(_with_value, index, value), plot)
        elif block := self._editor.block:
            on_point = self._placed(block).index_at(self.place(event)) is not None
            self.setCursor(Qt.CursorShape.SizeVerCursor if on_point else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self.update()

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if block := self._editor.block:
            with magnified(painter, area, self._magnification):
                self._placed(block, self._drag[0].span if self._drag else None).paint(
                    painter, theme
                )
        else:
            message("A block's function is shown here.")(painter, area, theme)


class FunctionEditor(QWidget):
    """Shows the first selected block. The function and the weight apply to all of them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._title = label(role="heading")
        self.function = Choice(FUNCTION_TITLES, self._set_function).roomy()
        self.weight = Field(self._set_weight, tip="The block's weight")
        self.negate = button("Negate", lambda: None, "Invert inputs on their way into the block")
        self._inputs = QMenu(self)
        self._inputs.aboutToShow.connect(self._list_inputs)
        self.negate.setMenu(self._inputs)
        self.seed = spin(0, 999_999, 1)
        self.seed.setPrefix("seed ")
        self.plot = _Plot(session, self)
        self.values = Table({"Input": 0, "Value": 84}, self._cells, editable=(1,))
        self.values.setMaximumWidth(165)
        self.values.edited.connect(self._set_value, Qt.ConnectionType.QueuedConnection)
        self.random = button("Random table", self._randomise)
        first = row(self._title, self.function, label("Weight"), self.weight, grow=self.weight)
        self.controls = framed(
            column(first, row(self.negate, None, self.seed, self.random), margin=8)
        )
        body = row(self.plot, self.values, spacing=0, grow=self.plot)
        self.setLayout(column(self.controls, body, spacing=0, grow=body))

    @property
    def _numbers(self) -> list[int]:
        problem, selection = self._session.document.problem, self._session.selection
        is_one = len(selection.variables) == 1
        of_variable = problem.block_numbers_of(min(selection.variables)) if is_one else []
        return sorted(selection.blocks) or of_variable[:1] or [0] * bool(problem.blocks)

    @property
    def block(self) -> Block | None:
        return self._session.document.problem.blocks[self._numbers[0]] if self._numbers else None

    def refresh(self) -> None:
        block, numbers = self.block, self._numbers
        self.values.set_rows(len(block.outputs) if block else 0)
        if block:
            title = (
                shortened(block.title, _LONGEST_TITLE) if block.name else f"Block {numbers[0] + 1}"
            )
            self._title.setText(title if len(numbers) == 1 else f"{len(numbers):,} blocks")
            self.function.key = block.function
            known = SUB_FUNCTIONS.get(block.function)
            self.function.setToolTip(f"<qt>{escape(known.summary)}</qt>" if known else "")
            self.weight.display(number(block.weight))
        self.plot.update()

    def figures(self) -> dict[str, Figure]:
        return {"Sub-function": function_figure(self.block)} if self.block else {}

    def change(
        self,
        text: str,
        change: Callable[[Block], Block],
        gesture: object = None,
        every: bool = False,
    ) -> None:
        numbers = self._numbers if every else self._numbers[:1]

        def edit(document: Document) -> Document:
            blocks = document.problem.blocks
            return edits.with_blocks(document, {n: change(blocks[n]) for n in numbers})

        self._session.attempt(text, edit, gesture)
        self.refresh()

    def _set_function(self, function: str) -> None:
        change = partial(with_function, function=function)
        self.change(f"Use {FUNCTION_TITLES[function]}", change, every=True)

    def _set_weight(self, text: str) -> None:
        self.change(
            "Set the weight", lambda block: replace(block, weight=read_number(text)), every=True
        )

    def _set_value(self, index: int, _: int, text: str) -> None:
        self.change("Change a value", lambda block: _with_value(index, read_number(text), block))

    def _randomise(self) -> None:
        rng = np.random.default_rng(self.seed.value())
        self.change(
            "Use a random table",
            lambda block: replace(
                random_table(block.variables, rng), weight=block.weight, name=block.name
            ),
            every=True,
        )

    def _list_inputs(self) -> None:
        self._inputs.clear()
        block = self.block
        for variable in block.variables[:_MOST_INPUTS_LISTED] if block else ():
            action = self._inputs.addAction(
                self._session.document.problem.name(variable).replace("&", "&&")
            )
            action.setCheckable(True)
            action.setChecked(bool(block and variable in block.negated))
            action.triggered.connect(partial(self._toggle_input, variable))

    def _toggle_input(self, variable: int, _: bool = False) -> None:
        self.change(
            "Negate an input", lambda block: replace(block, negated=block.negated ^ {variable})
        )

    def _cells(self, index: int) -> list[str]:
        block = self.block
        if not block or index >= len(block.outputs):  # until the next refresh
            return ["", ""]
        return [
            f"{index:0{block.order}b}" if block.is_table else f"u = {index}",
            f"{block.outputs[index]:.12g}",
        ]
