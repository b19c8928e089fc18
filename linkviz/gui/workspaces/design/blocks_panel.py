"""The Blocks panel: the editable table of blocks, above the sub-function editor."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView

from linkviz.document import edits
from linkviz.document.model import Document
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column
from linkviz.gui.widgets.divider import Divider
from linkviz.gui.widgets.tables import Table
from linkviz.gui.workspaces.design.function_editor import FunctionEditor, read_number
from linkviz.gui.workspaces.panel import Panel
from linkviz.problem.edits import named_block, with_function, with_inputs
from linkviz.problem.formula import format_inputs, parse_inputs
from linkviz.problem.spelling import NUMBERS, Spelling
from linkviz.runtime.arrays import Floats
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import number, rounded

_NAME, _FUNCTION, _VARIABLES, _WEIGHT = _EDITABLE = range(4)


class BlocksPanel(Panel):
    def __init__(self, session: Session, shares: Callable[[], Floats | None]) -> None:
        super().__init__()
        self._session, self._shares = session, shares
        self._spelling = NUMBERS
        widths = {"Name": 84, "Function": 90, "Variables": 0, "Weight": 62, "Share": 70}
        self.table = Table(widths, self._cells, editable=_EDITABLE)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setToolTip("Double-click a cell to edit it. Write ~s3 for a negated input.")
        self.table.picked.connect(self._pick)
        self.table.edited.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.editor = FunctionEditor(session)
        split = Divider(self.table, self.editor, share=0.34)
        self.setLayout(column(split))
        self.kept = {
            "split": split,
            "scroll": self.table,
            "value_scroll": self.editor.values,
            "table_seed": self.editor.seed,
        }
        self.keep_off_stage(self.table, self.editor.controls, self.editor.values)

    def refresh(self) -> None:
        if (names := self._session.document.problem.names) is not self._spelling.names:
            self._spelling = Spelling(names)
        self.table.set_rows(len(self._session.document.problem.blocks))
        self.table.setColumnHidden(4, self._shares() is None)
        self.table.follow(self._session.selection.blocks)
        self.editor.refresh()
        for part in self.editor.controls, self.editor.values:
            self.show_part(part, self.editor.block)

    def state(self) -> ViewState:
        return {**super().state(), "row": self.editor.values.row}

    def set_state(self, state: ViewState) -> None:
        self.editor.values.follow([state["row"] - 1] if state["row"] else [])
        super().set_state(state)

    def figures(self) -> dict[str, Figure]:
        return self.editor.figures()

    def _cells(self, index: int) -> list[str]:
        blocks, shares = self._session.document.problem.blocks, self._shares()
        if index >= len(blocks):  # until the next refresh
            return [""] * 5
        block, share = blocks[index], "" if shares is None else rounded(shares[index], 6)
        inputs = format_inputs(block, self._spelling)
        return [block.name or str(index + 1), block.function, inputs, number(block.weight), share]

    def _pick(self) -> None:
        self._session.select_blocks(frozenset(self.table.selected_rows()))

    def _edit(self, index: int, field: int, text: str) -> None:
        def change(document: Document) -> Document:
            if field == _NAME:
                return replace(document, problem=named_block(document.problem, index, text))
            block = document.problem.blocks[index]
            if field == _FUNCTION:
                block = with_function(block, text.lower().removesuffix(str(block.order)))
            elif field == _WEIGHT:
                block = replace(block, weight=read_number(text))
            else:
                variables, negated = parse_inputs(text, Spelling(document.problem.names))
                if not variables:
                    raise InputError("A block needs variables. To remove it, press Delete.")
                block = replace(with_inputs(block, variables), negated=negated)
            return edits.with_blocks(document, {index: block})

        if index < len(self._session.document.problem.blocks):
            self._session.attempt(f"Edit block {index + 1}", change)
