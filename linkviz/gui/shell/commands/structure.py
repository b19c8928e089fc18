"""The Structure menu."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkviz.document import edits
from linkviz.document.layout import LAYOUTS
from linkviz.gui.dialogs.questions import ask_text
from linkviz.gui.shell.commands.selection import SelectionCommands
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.command import Command, Menus, submenu
from linkviz.problem.edits import named_block, renamed, with_inputs
from linkviz.runtime.arrays import Floats
from linkviz.runtime.errors import InputError

_MOST_MERGED = 100  # each merge rebuilds the problem while the window waits
_NUDGES = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class StructureCommands(SelectionCommands):
    _layouts = 0  # so that asking again gives another force-directed layout

    def menus(self) -> Menus:
        some, several = partial(self._selected, 1), partial(self._selected, 2)
        layouts = [
            Command(f"layout-{kind}", title, f"Ctrl+Alt+{number}", partial(self._lay_out, kind))
            for number, (kind, title) in enumerate(LAYOUTS.items(), start=1)
        ]
        nudges = [
            Command(
                f"nudge-{key}",
                f"Move {key.lower()}",
                f"Shift+{key}",
                partial(self._nudge, by),
                some,
            )
            for key, by in _NUDGES.items()
        ]
        return {
            "Structure/build": [
                Command("add-variable", "Add a variable", "V", self._add_variable),
                Command("make-block", "Make a block", "B", self._make_block, some),
                Command("join", "Add to the block", "J", self._join, self._block_to_join),
                Command("leave", "Take out of its last block", "Shift+J", self._leave, some),
                Command("merge", "Merge variables", "M", self._merge, several),
                Command("split", "Split a shared variable", "S", self._split, some),
                Command("rename", "Name the variable, block or document…", "F2", self._rename),
                Command("mask", "Move the optimum", "Shift+M", self._move_optimum),
            ],
            "Structure/arrange": [
                *submenu("Layout", layouts),
                *submenu("Move", nudges),
                Command("align-row", "Align in a row", "A", partial(self._align, 1), several),
                Command(
                    "align-column", "Align in a column", "Shift+A", partial(self._align, 0), several
                ),
                Command("pin", "Pin or unpin", "P", self._pin, some),
                self._switch("snap", "Snap to the grid", "G", "snaps"),
                self._switch("lasso", "Select with a lasso", "L", "lassos"),
            ],
        }

    def _switch(self, name: str, text: str, keys: str, flag: str) -> Command:
        """Turns a flag of the session on and off."""
        is_on = partial(getattr, self._session, flag)
        return Command(
            name, text, keys, lambda: setattr(self._session, flag, not is_on()), checked=is_on
        )

    def _block_to_join(self) -> list[int]:
        """The one selected block, if further variables are selected too."""
        whole = self._blocks()
        can_grow = len(whole) == 1 and self._problem.blocks[whole[0]].order < len(self._variables)
        return whole if can_grow else []

    def _add_variable(self) -> None:
        self._session.camera = None
        self._session.edit("Add a variable", edits.add_variable(self._session.document))

    def _make_block(self) -> None:
        function, variables = self._session.new_function, self._variables
        self._session.edit(
            f"Make a {function}{len(variables)} block",
            edits.add_block(self._session.document, variables, function),
        )
        self._session.select_blocks(frozenset({len(self._problem.blocks) - 1}))

    def _join(self) -> None:
        number = self._block_to_join()[0]
        block = self._problem.blocks[number]
        grown = with_inputs(block, tuple(dict.fromkeys([*block.variables, *self._variables])))
        self._session.edit(
            f"Add to {block.title}", edits.with_blocks(self._session.document, {number: grown})
        )

    def _leave(self) -> None:
        document = self._session.document
        for variable in self._variables:
            for number in document.problem.block_numbers_of(variable)[-1:]:
                document = edits.leave_block(document, number, variable)
        self._session.edit("Take out of a block", document)

    def _merge(self) -> None:
        document, (kept, *others) = self._session.document, self._variables
        if len(others) > _MOST_MERGED:
            raise InputError(f"Merge at most {_MOST_MERGED} variables at a time.")
        for gone in reversed(others):
            document = edits.merge(document, kept, gone)
        self._session.edit(f"Merge into {self._problem.name(kept)}", document)

    def _split(self) -> None:
        variable = self._variables[0]
        self._session.edit(
            f"Split {self._problem.name(variable)}", edits.split(self._session.document, variable)
        )

    def _rename(self) -> None:
        if blocks := self._session.selection.blocks:
            self._name_block(min(blocks))
        elif self._variables:
            self._name_variable()
        else:
            self._name_document()

    def _name_document(self) -> None:
        session, question = self._session, "A title for this document:"
        old = "" if session.is_hiding else session.document.title
        if (
            title := ask_text(self._context.parent, "Name the document", question, old)
        ) is not None:
            session.edit("Name the document", replace(session.document, title=title))

    def _name_block(self, number: int) -> None:
        question, old = f"A name for block {number + 1}:", self._problem.blocks[number].name
        name = ask_text(self._context.parent, "Name the block", question, old)
        if name is not None:
            problem = named_block(self._problem, number, name)
            self._session.edit(
                f"Name block {number + 1}", replace(self._session.document, problem=problem)
            )

    def _name_variable(self) -> None:
        variable = self._variables[0]
        question, old = f"A name for s{variable + 1}:", self._problem.name(variable)
        name = ask_text(self._context.parent, "Name the variable", question, old)
        if name is not None:
            problem = renamed(self._problem, variable, name)
            self._session.edit(
                f"Name s{variable + 1}", replace(self._session.document, problem=problem)
            )

    def _move_optimum(self) -> None:
        self._session.edit("Move the optimum", edits.with_optimum_moved(self._session.document))
        self._session.noticed.emit("Moved the optimum by negating half of the variables.", False)

    def _lay_out(self, kind: str) -> None:
        problem, self._layouts = self._problem, self._layouts + 1

        def take(positions: Floats) -> None:
            if self._problem is problem:
                self._session.camera = None
                moved = edits.move(self._session.document, positions)
                self._session.edit(f"Lay out: {LAYOUTS[kind].lower()}", moved)
                self._session.view_changed.emit()

        seed = self._layouts if kind == "force" else 0
        pinned = self._session.document.pinned
        self._context.loading.start(
            "Laying out", take, tasks.lay_out, problem, self._session.positions, kind, pinned, seed
        )

    def _nudge(self, by: tuple[int, int]) -> None:
        positions = self._session.positions_in_view().copy()
        positions[self._variables] += np.array(by) * edits.GRID / 2
        self._session.edit(
            "Move variables", edits.move(self._session.document, positions), self._session.selection
        )

    def _align(self, axis: int) -> None:
        self._session.edit("Align", edits.align(self._session.as_in_view, self._variables, axis))

    def _pin(self) -> None:
        pinned, chosen = self._session.document.pinned, self._session.selection.variables
        text, now = ("Unpin", pinned - chosen) if chosen <= pinned else ("Pin", pinned | chosen)
        self._session.edit(text, replace(self._session.document, pinned=now))
