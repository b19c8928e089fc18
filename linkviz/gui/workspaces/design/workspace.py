"""The Design workspace."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QPushButton, QUndoView

from linkviz.document.layout import LAYOUTS
from linkviz.draw.figures.graph_frame import GraphFrame, structure_layers, with_sign_links
from linkviz.draw.figures.headlines import Headline
from linkviz.draw.primitives.figure import signed
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.canvas.canvas import Canvas
from linkviz.gui.widgets.controls import (
    Choice,
    Field,
    action_button,
    button,
    check,
    column,
    framed,
    having,
    label,
    row,
    slider,
    spin,
)
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.widgets.values import set_values, values_of
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.base import Workspace
from linkviz.gui.workspaces.design.blocks_panel import BlocksPanel
from linkviz.gui.workspaces.design.facts_panel import FactsPanel
from linkviz.gui.workspaces.design.generate_panel import GeneratePanel
from linkviz.gui.workspaces.design.repeat_dialog import RepeatDialog
from linkviz.gui.workspaces.panel import Panel
from linkviz.methods.evidence.population import strings_as_text, strings_from_text
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.problem.model import Problem
from linkviz.problem.sign_links import SignLinks
from linkviz.runtime.arrays import Bits, Floats, among, as_links
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing, rounded, shortened

_BITS_NAMED = 24
_JUST_BELOW = 1 - 1e-9  # so that links whose strengths differ by rounding hide together
_HINT = (
    "Press I to stamp blocks, or drag a box around variables and press B. "
    "Double-click to add a variable."
)
_STAMP_HINT = (
    "Click to place a block. It shares the variables under its corners. "
    "{turn} or a drag turns it, and Esc puts it down."
)
_LARGEST_STAMP = 24


class DesignWorkspace(Workspace):
    canvas: Canvas
    own_state: Mapping[str, object] = {"string": "", "weakest": 0, "signs": False}

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(session)
        self.string: Bits | None = None
        self.shares: Floats | None = None  # of each block, on that string
        self._outlines: Outlines | None = None  # labelled with those shares
        self.canvas = Canvas(session, self.frame, reshapes=True)
        self.blocks = BlocksPanel(session, lambda: self.shares)
        self.facts = FactsPanel(session, self.try_string)
        self.generate = GeneratePanel(session)
        history = Panel()
        undo_view = QUndoView(session.history, emptyLabel="As opened")
        history.setLayout(column(having(undo_view, frameShape=QFrame.Shape.NoFrame)))
        self.weakest = slider(100, lambda _: self.canvas.refresh(), "Hide the weaker links")
        self.signs = check("Sign links", lambda _: self.refresh())
        self.signs.setToolTip("Mark the links that change whether a flip gains or loses")
        self._kept = {"weakest": self.weakest, "signs": self.signs}
        self._signs: tuple[Problem, SignLinks | None] | None = None
        self._finding_signs = session.slot("quick", self)
        self.bits = Field(
            self._read_string, "Type a string of 0 and 1 to see f and each block's share"
        )
        self.fitness = label(role="title")
        self.sentence = label(role="sentence", wrap=True)
        self.sentence.setMinimumHeight(40)
        probe = framed(
            row(
                label("String"),
                self.bits,
                button("Random", self._random_string),
                button("Zeros", self._zeros, "Then click variables to flip them"),
                button("Clear", lambda: self.try_string(None)),
                self.fitness,
                grow=self.bits,
            )
        )
        bar = column(probe, self.sentence, spacing=0)
        bar.setContentsMargins(12, 8, 12, 3)
        panels = {
            "blocks": self.blocks,
            "facts": self.facts,
            "generate": self.generate,
            "history": history,
        }
        self.arrange(self._tools(actions), self.canvas, panels, framed(bar, "bar"), share=0.58)
        self.canvas.variable_clicked.connect(self._flip)
        session.changed.connect(self._evaluate)
        session.selection_changed.connect(self.refresh)
        session.view_changed.connect(self._follow_truth)

    def _tools(self, actions: Mapping[str, QAction]) -> QFrame:
        def tool(name: str, text: str) -> QPushButton:
            return action_button(actions[name], text)

        self.function = Choice({name: name for name in SUB_FUNCTIONS}, self._set_function)
        self.function.setToolTip("The sub-function of new blocks")
        self.function.setAccessibleName("Function")
        self.order = spin(1, _LARGEST_STAMP, self.session.new_order, self._set_order)
        self.order.setPrefix("order ")
        self.order.setAccessibleName("Order")
        self.order.setToolTip("The number of variables in a stamped block")
        layouts = Choice(LAYOUTS, lambda kind: actions[f"layout-{kind}"].trigger())
        return framed(
            column(
                label("Build", "heading"),
                row(self.function, self.order, grow=self.function),
                row(tool("stamp", "Stamp"), tool("repeat", "Repeat…")),
                tool("add-variable", "Add a variable"),
                tool("make-block", "Make a block"),
                row(tool("merge", "Merge"), tool("split", "Split")),
                row(tool("duplicate", "Duplicate"), tool("delete", "Delete")),
                row(tool("undo", "Undo"), tool("redo", "Redo")),
                label(),
                label("Arrange", "heading"),
                row(label("Layout"), layouts, grow=layouts),
                row(tool("pin", "Pin"), tool("snap", "Snap"), tool("lasso", "Lasso")),
                label(),
                label("Show", "heading"),
                row(tool("fit", "Fit"), tool("focus", "Focus"), tool("find", "Find")),
                label("Hide weak links"),
                self.weakest,
                self.signs,
                None,
                margin=10,
                spacing=5,
            )
        )

    def frame(self) -> GraphFrame:
        frame, truth = self.session.frame(), self.session.truth
        if truth:
            share = self.weakest.value() / 100
            weakest = 0.0
            if len(truth.links) and share:
                weakest = float(np.quantile(truth.strength, share, method="lower")) * _JUST_BELOW
            frame = replace(frame, layers=structure_layers(frame.problem, truth, weakest))
        if (
            self.signs.isChecked()
            and self._signs
            and self._signs[0] is frame.problem
            and self._signs[1]
        ):
            frame = with_sign_links(frame, self._signs[1])
        if self._outlines and self.string is not None and len(self.string) == len(frame.positions):
            frame = replace(frame, bits=self.string, outlines=[self._outlines])
            if self.is_presenting:  # where the field and its total are put away
                total = self.fitness.text().replace(
                    "f =", f"f({shortened(self.bits.text(), _BITS_NAMED)}) ="
                )
                frame = replace(frame, headlines=[Headline(total, "ink")])
        return frame

    def refresh(self) -> None:
        problem = self.session.document.problem
        if self.signs.isChecked() and not (self._signs and self._signs[0] is problem):
            self._signs = problem, None
            self._finding_signs.start(
                "", partial(self._take_signs, problem), tasks.sign_links, problem
            )
        super().refresh()
        if self.isVisible():
            self.sentence.setText(self._describe_selection())
            self.session.said.emit()

    @property
    def line(self) -> str:
        return self.sentence.text() if self.session.selection.link else self.fitness.text()

    def _take_signs(self, problem: Problem, signs: SignLinks) -> None:
        self._signs = problem, signs
        self.canvas.refresh()

    def view_state(self) -> ViewState:
        return {**super().view_state(), **values_of(self._kept), "string": self._string_text}

    def set_view_state(self, state: ViewState) -> None:
        set_values(self._kept, state)
        bits = re.sub(r"[\s,]", "", state["string"])
        self.try_string(np.array(list(bits), np.uint8) if re.fullmatch("[01]+", bits) else None)
        super().set_view_state(state)

    @property
    def _string_text(self) -> str:
        return "" if self.string is None else strings_as_text(self.string[None])[0]

    def try_string(self, string: Bits | None) -> None:
        self.string = string
        self._evaluate()

    def _evaluate(self) -> None:
        problem = self.session.document.problem
        if self.string is not None and len(self.string) != problem.variables:
            self.string = None
        self.shares = self._outlines = None
        if self.string is not None:
            self.shares = problem.lookup.shares(self.string[None])[0]
            labels = [
                f"{text} = {signed(share)}"
                for text, share in zip(self.session.outlines.labels, self.shares, strict=True)
            ]
            self._outlines = replace(self.session.outlines, labels=labels)
        self.bits.display(self._string_text)
        lead = "expected f" if problem.box else "f"
        total = None if self.shares is None else self.shares.sum()
        self.fitness.setText("" if total is None else f"{lead} = {rounded(total)}")
        self.refresh()

    def _read_string(self, text: str) -> None:
        try:
            lines = [re.sub(r"[\s,]", "", text)]
            self.try_string(
                strings_from_text(lines, len(self.session.positions))[0] if text else None
            )
        except InputError as error:
            self.session.noticed.emit(str(error).replace("String 1", "The string"), True)

    def _random_string(self) -> None:
        self.try_string(
            np.random.default_rng().integers(2, size=len(self.session.positions), dtype=np.uint8)
        )

    def _zeros(self) -> None:
        self.try_string(np.zeros(len(self.session.positions), np.uint8))

    def _flip(self, variable: int) -> None:
        if self.string is not None:
            self.try_string(
                self.string ^ (np.arange(len(self.string)) == variable).astype(np.uint8)
            )

    def _set_function(self, function: str) -> None:
        self.session.new_function = function

    def _set_order(self, order: int) -> None:
        self.session.new_order = order
        self.canvas.update()

    @cached_property
    def repeating(self) -> RepeatDialog:
        return RepeatDialog(self, self.session)

    def repeat(self) -> None:
        self.canvas.stamp.hold(False)
        blocks = self.session.selection.whole_blocks(self.session.document.problem)
        self.repeating.begin(tuple(blocks))

    def _follow_truth(self) -> None:
        if self.view == "facts":
            self.refresh()

    def _describe_selection(self) -> str:
        session = self.session
        problem, chosen, truth = session.document.problem, session.selection, session.truth
        if self.canvas.stamp.is_held:
            return _STAMP_HINT.format(turn=key_name("Shift+I"))
        if chosen.link and truth:
            name, (i, j) = problem.link_name(chosen.link), chosen.link
            shared = [n for n in problem.block_numbers_of(i) if j in problem.blocks[n].variables]
            blocks = (
                f"block{'s' * (len(shared) > 1)} {listing([problem.block_name(n) for n in shared])}"
            )
            if len(strength := truth.strength[among(truth.links, as_links(chosen.link))]):
                return f"{name} is a true link of strength {signed(strength[0])}, from {blocks}."
            if not shared:
                return f"{name} is no link: the two share no block."
            why = (
                "their joint effects there sum to zero"
                if len(shared) > 1
                else "it only adds up their separate effects"
            )
            return f"{name} is cancelled. They share {blocks}, but {why}."
        if chosen.blocks:
            hint = f"Drag to move, {key_name('Shift+D')} to repeat"
            if len(chosen.blocks) > 1:
                return f"{len(chosen.blocks):,} blocks are selected. {hint}."
            name = problem.block_name(min(chosen.blocks))
            return f"Block {name} is selected. {hint}, {key_name('F2')} to name it."
        if self.string is not None:
            return "Click a variable to flip its bit."
        if len(chosen.variables) > 1:
            names = listing([problem.name(v) for v in sorted(chosen.variables)], most=6)
            return f"{names} are selected. Press B to make them a block, or M to merge them."
        if chosen.variables:
            return (
                "Drag it into a block to add it, onto another variable to merge them, "
                f"or out with Shift. Press {key_name('F2')} to name it."
            )
        return _HINT
