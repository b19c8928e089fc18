"""The Edit and Structure menus."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QApplication

from linkviz.arrays import Floats
from linkviz.draw.layout import LAYOUTS
from linkviz.errors import InputError
from linkviz.gui import edits, tasks
from linkviz.gui.commands.command import Command, Menu
from linkviz.gui.dialogs import ask_text
from linkviz.problem.edits import renamed, with_inputs
from linkviz.problem.formula import format_formula, parse_formula, parse_inputs
from linkviz.problem.model import Problem
from linkviz.words import count

if TYPE_CHECKING:
    from linkviz.gui.window import MainWindow

_NUDGES = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class EditCommands:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._session = window, window.session
        self._cursor = -1  # the variable that the keyboard is on
        self._layouts = 0  # so that asking again gives another force-directed layout

    def edit_menu(self) -> Menu:
        session, history = self._session, self._session.history
        some, blocks = partial(self._selected, 1), self._blocks
        return [
            Command("undo", "Undo", "Ctrl+Z", history.undo, history.canUndo),
            Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", history.redo, history.canRedo),
            None,
            Command("cut", "Cut blocks", "Ctrl+X", self._cut, blocks),
            Command("copy", "Copy blocks as a formula", "Ctrl+C", self._copy, blocks),
            Command("paste", "Paste a formula", "Ctrl+V", self._paste),
            Command("duplicate", "Duplicate blocks", "Ctrl+D", self._duplicate, blocks),
            Command("delete", "Delete", "Del Backspace", self._delete, some),
            None,
            Command(
                "select-all",
                "Select all",
                "Ctrl+A",
                lambda: session.select(frozenset(range(self._problem.variables))),
            ),
            Command(
                "next-variable",
                "Next variable",
                "]",
                partial(self._step_cursor, 1, False),
                submenu="Select",
            ),
            Command(
                "previous-variable",
                "Previous variable",
                "[",
                partial(self._step_cursor, -1, False),
                submenu="Select",
            ),
            Command(
                "add-next",
                "Also the next variable",
                "} Shift+]",
                partial(self._step_cursor, 1, True),
                submenu="Select",
            ),
            Command(
                "next-block",
                "Next block",
                "\\",
                self._next_block,
                lambda: self._problem.blocks,
                submenu="Select",
            ),
            Command("find", "Find variables…", "Ctrl+F", self._find),
            Command("formula", "Edit the formula", "Ctrl+L", self._window.formula.begin),
        ]

    def structure_menu(self) -> Menu:
        session, window = self._session, self._window
        some, several = partial(self._selected, 1), partial(self._selected, 2)
        layouts = [
            Command(
                f"layout-{kind}",
                title,
                f"Ctrl+Alt+{number}",
                partial(self._lay_out, kind),
                submenu="Layout",
            )
            for number, (kind, title) in enumerate(LAYOUTS.items(), start=1)
        ]
        nudges = [
            Command(
                f"nudge-{key}",
                f"Move {key.lower()}",
                f"Shift+{key}",
                partial(self._nudge, by),
                some,
                submenu="Move",
            )
            for key, by in _NUDGES.items()
        ]
        return [
            Command("add-variable", "Add a variable", "V", self._add_variable),
            Command("make-block", "Make a block", "B", self._make_block, some),
            Command("join", "Add to the block", "J", self._join, self._block_to_join),
            Command("leave", "Take out of its last block", "Shift+J", self._leave, some),
            Command("merge", "Merge variables", "M", self._merge, several),
            Command("split", "Split a shared variable", "S", self._split, some),
            Command("rename", "Name the variable…", "F2", self.rename, some),
            Command(
                "generate",
                "Generate…",
                "Ctrl+G",
                lambda: window.show_workspace("design").show_view("generate"),
            ),
            None,
            *layouts,
            *nudges,
            Command("align-row", "Align in a row", "A", partial(self._align, 1), several),
            Command(
                "align-column", "Align in a column", "Shift+A", partial(self._align, 0), several
            ),
            Command("pin", "Pin or unpin", "P", self._pin, some),
            Command(
                "snap",
                "Snap to the grid",
                "G",
                lambda: setattr(session, "snaps", not session.snaps),
                checked=lambda: session.snaps,
            ),
            Command(
                "lasso",
                "Select with a lasso",
                "L",
                lambda: setattr(session, "lassos", not session.lassos),
                checked=lambda: session.lassos,
            ),
        ]

    @property
    def _problem(self) -> Problem:
        return self._session.document.problem

    @property
    def _variables(self) -> list[int]:
        return sorted(self._session.selection.variables)

    def _selected(self, least: int) -> bool:
        return len(self._session.selection.variables) >= least

    def _touched(self) -> list[int]:
        """The blocks that hold a selected variable."""
        tables = self._problem.lookup.tables
        return (
            [int(n) for n in np.unique(tables.block_of[np.isin(tables.member, self._variables)])]
            if self._variables
            else []
        )

    def _blocks(self) -> list[int]:
        """The selected blocks, or else those whose variables are all selected."""
        chosen = self._session.selection
        return sorted(chosen.blocks) or [
            n
            for n in self._touched()
            if chosen.variables.issuperset(self._problem.blocks[n].variables)
        ]

    def _block_to_join(self) -> list[int]:
        whole = self._blocks()
        return (
            whole
            if len(whole) == 1 and self._problem.blocks[whole[0]].order < len(self._variables)
            else []
        )

    def _copy(self) -> None:
        blocks = tuple(self._problem.blocks[number] for number in self._blocks())
        used = max(max(block.variables) for block in blocks) + 1
        QApplication.clipboard().setText(format_formula(Problem(used, blocks)))

    def _cut(self) -> None:
        self._copy()
        self._remove_blocks("Cut")

    def _paste(self) -> None:
        piece = parse_formula(QApplication.clipboard().text())
        if not piece.blocks:
            raise InputError("The clipboard holds no formula.")
        self._insert(
            "Paste", edits.without_unused(piece) if self._problem.variables else piece, None
        )

    def _duplicate(self) -> None:
        self._insert("Duplicate", *edits.extract(self._session.document, self._blocks()))

    def _insert(self, verb: str, piece: Problem, positions: Floats | None) -> None:
        first = len(self._problem.blocks)
        self._session.camera = None
        self._session.edit(
            f"{verb} {count(len(piece.blocks), 'block')}",
            edits.insert(self._session.document, piece, positions),
        )
        self._session.select_blocks(frozenset(range(first, len(self._problem.blocks))))

    def _delete(self) -> None:
        if self._session.selection.blocks:
            self._remove_blocks("Delete")
        else:
            gone = self._variables
            self._session.edit(
                f"Delete {count(len(gone), 'variable')}",
                edits.remove_variables(self._session.document, gone),
            )

    def _remove_blocks(self, verb: str) -> None:
        gone = self._blocks()
        self._session.edit(
            f"{verb} {count(len(gone), 'block')}",
            edits.with_blocks(self._session.document, dict.fromkeys(gone)),
        )

    def _step_cursor(self, by: int, adding: bool) -> None:
        if self._problem.variables:
            here = (
                self._cursor
                if self._cursor in self._variables
                else max(self._variables, default=-1 if by > 0 else 0)
            )
            self._cursor = (here + by) % self._problem.variables
            self._select({self._cursor, *(self._variables if adding else ())})

    def _next_block(self) -> None:
        number = (max(self._session.selection.blocks, default=-1) + 1) % len(self._problem.blocks)
        self._session.select_blocks(frozenset({number}))

    def _select(self, variables: set[int]) -> None:
        self._session.select(frozenset(variables))
        if canvas := self._window.workspace.canvas:
            canvas.reveal(frozenset(variables))

    def _find(self) -> None:
        text = ask_text(
            self._window, "Find variables", "A name or a part of one, or numbers such as s3..s6:"
        )
        if not text:
            return
        found = {v for v, name in enumerate(self._problem.names) if text.lower() in name.lower()}
        try:
            found = found or {v for v in parse_inputs(text)[0] if v < self._problem.variables}
        except InputError:
            found = set()
        if not found:
            raise InputError(f"No variable matches “{text}”.")
        self._select(found)

    def _add_variable(self) -> None:
        self._session.camera = None
        self._session.edit("Add a variable", edits.add_variable(self._session.document))

    def _make_block(self) -> None:
        function, variables = self._session.new_function, self._variables
        self._session.edit(
            f"Make a {function}{len(variables)} block",
            edits.add_block(self._session.document, variables, function),
        )

    def _join(self) -> None:
        number = self._block_to_join()[0]
        block = self._problem.blocks[number]
        grown = with_inputs(block, tuple(dict.fromkeys([*block.variables, *self._variables])))
        self._session.edit(
            f"Add to {block.label}", edits.with_blocks(self._session.document, {number: grown})
        )

    def _leave(self) -> None:
        document = self._session.document
        for variable in self._variables:
            for number in document.problem.block_numbers_of(variable)[-1:]:
                document = edits.leave_block(document, number, variable)
        self._session.edit("Take out of a block", document)

    def _merge(self) -> None:
        document, (kept, *others) = self._session.document, self._variables
        if len(others) > 100:
            raise InputError("Merge at most 100 variables at a time.")
        for gone in reversed(others):
            document = edits.merge(document, kept, gone)
        self._session.edit(f"Merge into {self._problem.name(kept)}", document)

    def _split(self) -> None:
        variable = self._variables[0]
        self._session.edit(
            f"Split {self._problem.name(variable)}", edits.split(self._session.document, variable)
        )

    def rename(self) -> None:
        variable = self._variables[0]
        name = ask_text(
            self._window,
            "Name the variable",
            f"A name for s{variable + 1}:",
            self._problem.name(variable),
        )
        if name is not None:
            self._session.edit(
                f"Name s{variable + 1}",
                replace(self._session.document, problem=renamed(self._problem, variable, name)),
            )

    def _lay_out(self, kind: str) -> None:
        problem, self._layouts = self._problem, self._layouts + 1

        def take(positions: Floats) -> None:
            if self._problem is problem:
                self._session.camera = None
                self._session.edit(
                    f"Lay out: {LAYOUTS[kind].lower()}",
                    edits.move(self._session.document, positions),
                )
                self._session.view_changed.emit()

        seed = self._layouts if kind == "force" else 0
        pinned = self._session.document.pinned
        self._window.errands.start(
            "Laying out", take, tasks.lay_out, problem, self._session.positions, kind, pinned, seed
        )

    def _nudge(self, by: tuple[int, int]) -> None:
        positions = self._session.positions.copy()
        positions[self._variables] += np.array(by) * edits.GRID / 2
        self._session.edit(
            "Move variables", edits.move(self._session.document, positions), self._session.selection
        )

    def _align(self, axis: int) -> None:
        self._session.edit("Align", edits.align(self._session.document, self._variables, axis))

    def _pin(self) -> None:
        pinned, chosen = self._session.document.pinned, self._session.selection.variables
        text, now = ("Unpin", pinned - chosen) if chosen <= pinned else ("Pin", pinned | chosen)
        self._session.edit(text, replace(self._session.document, pinned=now))
