"""The Edit menu."""

from functools import partial

from PySide6.QtWidgets import QApplication

from linkviz.document import edits
from linkviz.document.layout import as_array
from linkviz.document.model import Document
from linkviz.formats.sources import Opened, Reading
from linkviz.gui.dialogs.questions import ask_text
from linkviz.gui.shell.commands.selection import SelectionCommands
from linkviz.gui.widgets.formula_bar import FormulaBar, is_named_problem
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.command import Command, Menus, submenu
from linkviz.problem.formula import format_formula, parse_formula, parse_inputs
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count


class EditCommands(SelectionCommands):
    _cursor = -1  # the variable that the keyboard is on

    def menus(self, formula: FormulaBar) -> Menus:
        history, blocks, step = self._session.history, self._blocks, self._step_cursor
        selecting = [
            Command("next-variable", "Next variable", "]", partial(step, 1)),
            Command("previous-variable", "Previous variable", "[", partial(step, -1)),
            Command("add-next", "Also the next variable", "}", partial(step, 1, adding=True)),
            Command(
                "next-block", "Next block", "\\", self._next_block, lambda: self._problem.blocks
            ),
        ]
        return {
            "Edit/history": [
                Command("undo", "Undo", "Ctrl+Z", history.undo, history.canUndo),
                Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", history.redo, history.canRedo),
            ],
            "Edit/clipboard": [
                Command("cut", "Cut blocks", "Ctrl+X", self._cut, blocks),
                Command("copy", "Copy blocks as a formula", "Ctrl+C", self._copy, blocks),
                Command("paste", "Paste a formula", "Ctrl+V", self._paste),
                Command("duplicate", "Duplicate blocks", "Ctrl+D", self._duplicate, blocks),
                Command("delete", "Delete", "Del", self._delete, partial(self._selected, 1)),
            ],
            "Edit/select": [
                Command("select-all", "Select all", "Ctrl+A", self._select_all),
                *submenu("Select", selecting),
                Command("find", "Find variables…", "Ctrl+F", self._find),
                Command("formula", "Edit the formula", "Ctrl+L", formula.begin),
            ],
        }

    def _copy(self) -> None:
        blocks = tuple(self._problem.blocks[number] for number in self._blocks())
        used = max(max(block.variables) for block in blocks) + 1
        QApplication.clipboard().setText(format_formula(Problem(used, blocks), with_names=True))

    def _cut(self) -> None:
        self._copy()
        self._remove_blocks("Cut")

    def _paste(self) -> None:
        text = QApplication.clipboard().text().strip()
        if is_named_problem(text):
            self._context.loading.start(
                "Generating", self._paste_family, tasks.open_problem, text, Reading()
            )
            return
        if "(s" not in text.replace(" ", "") and ("\n" in text or text.startswith("[")):
            self._context.results.open(text)
            return
        piece = parse_formula(text)
        if not piece.blocks:
            raise InputError("The clipboard holds no formula.")
        self._add_blocks("Paste", edits.paste(self._session.document, piece))

    def _paste_family(self, opened: Opened) -> None:
        source = opened.document
        with self._session.reporting_errors():
            if not source.problem.blocks:
                raise InputError(f"{source.title} has no blocks to paste.")
            pasted = edits.insert(
                self._session.document, source.problem, as_array(source.positions)
            )
            self._add_blocks("Paste", pasted)

    def _duplicate(self) -> None:
        document = self._session.document
        self._add_blocks(
            "Duplicate", edits.insert(document, *edits.extract(document, self._blocks()))
        )

    def _add_blocks(self, verb: str, document: Document) -> None:
        added = range(len(self._problem.blocks), len(document.problem.blocks))
        self._session.camera = None
        self._session.edit(f"{verb} {count(len(added), 'block')}", document)
        self._session.select_blocks(frozenset(added))

    def _delete(self) -> None:
        if self._session.selection.blocks:
            self._remove_blocks("Delete")
        else:
            document = edits.remove_variables(self._session.document, self._variables)
            self._session.edit(f"Delete {count(len(self._variables), 'variable')}", document)

    def _remove_blocks(self, verb: str) -> None:
        gone = self._blocks()
        document = edits.with_blocks(self._session.document, dict.fromkeys(gone))
        self._session.edit(f"{verb} {count(len(gone), 'block')}", document)

    def _select_all(self) -> None:
        self._session.select(frozenset(range(self._problem.variables)))

    def _step_cursor(self, by: int, adding: bool = False) -> None:
        if self._problem.variables:
            if self._cursor not in self._variables:
                self._cursor = max(self._variables, default=-1 if by > 0 else 0)
            self._cursor = (self._cursor + by) % self._problem.variables
            self._select({self._cursor, *(self._variables if adding else ())})

    def _next_block(self) -> None:
        number = (max(self._session.selection.blocks, default=-1) + 1) % len(self._problem.blocks)
        self._session.select_blocks(frozenset({number}))

    def _select(self, variables: set[int]) -> None:
        self._session.select(frozenset(variables))
        if canvas := self._context.workspaces.current.canvas:
            canvas.reveal(frozenset(variables))

    def _find(self) -> None:
        question = "A name or a part of one, or numbers such as s3..s6:"
        text = ask_text(self._context.parent, "Find variables", question)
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
