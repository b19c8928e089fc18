"""The state of one window: its document with its history, the selection, and the workers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from linkviz.analysis.hiding import Answer, without_blocks
from linkviz.analysis.sorting import DEFAULT_SORTING
from linkviz.document import edits
from linkviz.document.layout import as_array, laid_out
from linkviz.document.layout.gathering import arranges_itself
from linkviz.document.model import Document
from linkviz.document.origin import Origin
from linkviz.document.work import is_in_a_scene, is_unsaved, work_in
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.figure import Camera
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.primitives.theme import LIGHT, Theme
from linkviz.formats.sources import without_outdated_title
from linkviz.gui.workers import tasks
from linkviz.gui.workers.pool import WorkerPool
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.problem.truth import Truth
from linkviz.runtime.arrays import Floats, Link
from linkviz.runtime.errors import InputError

Change = Callable[[Document], Document]
_UNDO_STEPS = 1000
_LONGEST_STEM = 60  # characters, since a title may be a whole formula
_QUICK_TRUTH = 60_000  # Walsh coefficients that take no noticeable time


@dataclass(frozen=True)
class Selection:
    variables: frozenset[int] = frozenset()
    blocks: frozenset[int] = frozenset()
    link: Link | None = None

    def whole_blocks(self, problem: Problem) -> list[int]:
        """The selected blocks, or else those whose variables are all selected."""
        if self.blocks or not self.variables:
            return sorted(self.blocks)
        tables = problem.lookup.tables
        touched = np.unique(tables.block_of[np.isin(tables.member, list(self.variables))]).tolist()
        return [n for n in touched if self.variables.issuperset(problem.blocks[n].variables)]


class _Swap(QUndoCommand):
    """Every edit is this command. Edits of one `gesture` merge into one step."""

    def __init__(self, session: Session, label: str, document: Document, gesture: object) -> None:
        super().__init__(label)
        self._session, self._gesture = session, gesture
        self._before, self._after = session.document, document

    def redo(self) -> None:
        self._session.show(self._after)

    def undo(self) -> None:
        self._session.show(self._before)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Swap) or other._gesture != self._gesture:
            return False
        self._after = other._after
        return True


class Session(WorkerPool):
    opened = Signal()  # another document, after `changed`
    changed = Signal()
    spotlight_changed = Signal()
    selection_changed = Signal()
    view_changed = Signal()  # how the structure is shown: its true links, a filter, the camera
    answer_changed = Signal()  # it is hidden, revealed, or shown as usual
    sorting_changed = Signal()
    theme_changed = Signal()
    said = Signal()  # a workspace has a new sentence
    noticed = Signal(str, bool)  # something to tell the user, and whether it is a failure
    window_wanted = Signal(object, str)  # for a document with a failing run of some method
    result_wanted = Signal(str)  # show the end of the run of some method

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = self.saved = Document()
        self.origin = Origin()
        self._before_lesson: Document | None = None  # content that a scene has taken the place of
        self.history = QUndoStack(self, undoLimit=_UNDO_STEPS)
        self.selection = Selection()
        self.theme: Theme = LIGHT
        self.camera: Camera | None = None  # None fits the whole structure
        self.held_camera: Camera | None = None  # one that only an edit has stopped from fitting
        self.closes_up = True  # on a step or a selection, where the whole cannot be read
        self.hidden_keys: frozenset[str] = frozenset()  # of the legends
        self.sorting = DEFAULT_SORTING  # of the rows of every matrix and heatmap
        self.spotlight: frozenset[int] = frozenset()  # variables; the others are dimmed
        self.answer: Answer = "shown"
        self.guesses: tuple[Link, ...] = ()  # in the order made
        self.animates = True
        self.snaps = self.focuses = self.lassos = False
        self.new_function, self.new_order = "trap", 4  # of the next block made or stamped
        self.positions: Floats = as_array(())
        self.positions_in_view: Callable[[], Floats] = lambda: self.positions
        self.outlines = Outlines([])
        self.truth: Truth | None = self.document.problem.truth  # None while it is worked out
        self._truth_slot = self.slot("quick", self)

    def open(self, document: Document, origin: Origin | None = None, is_saved: bool = True) -> None:
        document = _completed(document.with_each_scene(_completed))
        self.origin = origin or Origin.of(document)
        self.saved = document if is_saved else Document()
        self.camera = self._before_lesson = None
        self.closes_up, self.hidden_keys, self.spotlight = True, frozenset(), frozenset()
        self.set_sorting(DEFAULT_SORTING)
        self.select()
        self.history.clear()
        self.show(document)
        self.set_answer("shown")
        self.opened.emit()

    def mark_saved(self, origin: Origin) -> None:
        self.origin, self.saved = origin, self.work
        self.changed.emit()

    def edit(self, label: str, document: Document, gesture: object = None) -> None:
        if document != self.document:
            is_unmoved = document.positions is self.document.positions
            if is_unmoved and arranges_itself(self.document) and not arranges_itself(document):
                document = replace(document, positions=self.as_in_view.positions)
            document = without_outdated_title(self.document, document)
            self.history.push(_Swap(self, label, _completed(document), gesture))

    def amend(self, change: Change) -> None:
        """A change that is not the user's work: it is no step to undo, and nothing to save."""
        if self.saved.run.method == self.document.run.method:
            self.saved = change(self.saved)
        self.show(change(self.document))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """An InputError ends the block, and the user is told of it."""
        try:
            yield
        except InputError as error:
            self.noticed.emit(str(error), True)

    def attempt(self, label: str, change: Change, gesture: object = None) -> None:
        """An edit that may be refused, in which case the user is told why."""
        with self.reporting_errors():
            self.edit(label, change(self.document), gesture)

    def use_structure(self, source: Document) -> None:
        """Take a family's or an example's blocks. Raises InputError if they do not fit."""
        document = edits.with_generated(self.document, source)
        self.camera = None
        self.edit(f"{'Expect' if document.problem.box else 'Generate'} {source.title}", document)

    def configure(self, label: str, settings: Settings, gesture: object = None) -> None:
        self.edit(label, self.document.with_settings(settings), gesture)

    def show(self, document: Document) -> None:
        """Put a document in place. Edits come through the history."""
        before, self.document = self.document, document
        problem = document.problem
        if document.positions is not before.positions:
            self.positions = as_array(document.positions)
        if problem is not before.problem:
            self.outlines = Outlines.of_blocks(problem)
            self._find_truth()
            old = before.problem
            if problem.variables != old.variables or len(problem.blocks) != len(old.blocks):
                self.selection, self.spotlight = Selection(), frozenset()
                self.guesses = ()
        self.changed.emit()
        self.selection_changed.emit()

    def select(
        self,
        variables: frozenset[int] = frozenset(),
        blocks: frozenset[int] = frozenset(),
        link: Link | None = None,
    ) -> None:
        variables = frozenset(v for v in variables if v < self.document.problem.variables)
        link = link if link and max(link) < self.document.problem.variables else None
        self.selection = Selection(variables, blocks, link)
        self.selection_changed.emit()

    def select_blocks(self, blocks: frozenset[int]) -> None:
        blocks = frozenset() if self.is_hiding else blocks
        self.select(
            frozenset(v for n in blocks for v in self.document.problem.blocks[n].variables), blocks
        )

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit()

    def set_camera(self, camera: Camera | None) -> None:
        self.camera = camera
        self.view_changed.emit()

    def set_close_up(self, is_on: bool) -> None:
        self.closes_up = is_on
        self.set_camera(None)

    def set_spotlight(self, variables: frozenset[int]) -> None:
        self.spotlight = variables
        self.spotlight_changed.emit()
        self.view_changed.emit()

    @property
    def as_in_view(self) -> Document:
        """With a self-arranging picture's positions, for an edit that puts an end to it."""
        document = self.document
        return (
            edits.move(document, self.positions_in_view())
            if arranges_itself(document)
            else document
        )

    @property
    def is_hiding(self) -> bool:
        return self.answer == "hidden"

    @property
    def visible_problem(self) -> Problem:
        return without_blocks(self.document.problem) if self.is_hiding else self.document.problem

    def set_answer(self, answer: Answer, guesses: tuple[Link, ...] | None = None) -> None:
        """The guesses stay unless others are given, or the answer is shown as usual."""
        before, self.answer = self.answer, answer
        self.guesses = () if answer == "shown" else self.guesses if guesses is None else guesses
        if answer != before:
            if self.is_hiding and self.selection.blocks:
                self.select()
            self.answer_changed.emit()
        self.view_changed.emit()

    def toggle_guess(self, i: int, j: int) -> None:
        link = min(i, j), max(i, j)
        others = tuple(guess for guess in self.guesses if guess != link)
        self.set_answer(self.answer, others if link in self.guesses else (*others, link))

    def set_sorting(self, sorting: str) -> None:
        self.sorting = sorting
        self.sorting_changed.emit()

    def toggle_keys(self, keys: frozenset[str]) -> None:
        """Switch what some entries of the legend stand for on or off."""
        hidden = self.hidden_keys
        self.hidden_keys = hidden - keys if keys & hidden else hidden | keys
        self.view_changed.emit()

    def enter_lesson(self) -> None:
        """Keep work that no scene holds, which paging and then saving would otherwise replace."""
        if not is_in_a_scene(self.document, self.document.scenes):
            self._before_lesson = self.document.content

    @property
    def path(self) -> Path | None:
        return self.origin.path

    @property
    def title(self) -> str:
        return self.document.lecture_title or self.document.title

    @property
    def file_stem(self) -> str:
        name = "" if self.is_hiding else self.path.stem if self.path else self.title
        return re.sub(r"[^\w-]+", "-", name).strip("-")[:_LONGEST_STEM] or "structure"

    @property
    def work(self) -> Document:
        """What Save writes."""
        return work_in(self.document, self._before_lesson)

    @property
    def has_unsaved_work(self) -> bool:
        return is_unsaved(self.work, self.saved, bool(self.path))

    def frame(self) -> GraphFrame:
        """The structure with no links, for each workspace to add its own to."""
        return GraphFrame(
            self.visible_problem,
            self.positions,
            outlines=[Outlines([]) if self.is_hiding else self.outlines],
            selected=self.selection.variables,
            pinned=self.document.pinned,
            lit_blocks=self.selection.blocks,
            lit_link=self.selection.link,
            hidden=self.hidden_keys,
            closes_up=self.closes_up,
        )

    def _find_truth(self) -> None:
        problem = self.document.problem
        coefficients = accumulate(1 << block.order for block in problem.blocks)
        if all(so_far < _QUICK_TRUTH for so_far in coefficients):
            self._truth_slot.cancel()
            self.truth = problem.truth
        else:
            self.truth = None
            self._truth_slot.start("", self._take_truth, tasks.truth, problem)

    def _take_truth(self, truth: Truth) -> None:
        self.truth = truth
        self.view_changed.emit()


def _completed(document: Document) -> Document:
    """With positions and seeds, so that what is saved reopens to the same picture and run."""
    if document.run.seed is None or document.optima.seed is None:
        run = document.run.seeded()
        seed = run.seed if document.optima.seed is None else document.optima.seed
        document = replace(document, run=run, optima=replace(document.optima, seed=seed))
    return laid_out(document)
