"""The Facts panel: what did I build?"""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from linkviz.analysis.landscape.record import Landscape
from linkviz.draw.primitives.figure import signed
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, form, framed, label, row, scrolling
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.panel import Panel
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Links, link_tuples
from linkviz.runtime.words import count, listing, rounded

_ROWS = (
    "True links",
    "Strength",
    "Cancelled",
    "Degree",
    "Components",
    "Treewidth",
    "No effect",
    "Optimum",
    "Local optima",
    "Climbs",
    "Deceptive",
)
_TIPS = {
    "Local optima": "Strings that no single flip improves. Each string of a plateau counts.",
    "Climbs": "A climb starts from a random string, and always makes the flip that gains most.",
    "Deceptive": "Blocks that, taken alone, lead at least half of all climbs to a false peak.",
}
_FINE_PRINT = "Strength", "Treewidth"
_WAITING = "…"
_OF_A_BOX = "This is a black box: these are facts of the blocks that you expect."
_OF_NOTHING = "Build a structure, and its facts appear here."
_MOST_NAMED, _MOST_BITS = 6, 60  # links and bits, so that a row stays a few lines high


class FactsPanel(Panel):
    def __init__(self, session: Session, try_string: Callable[[Bits], None]) -> None:
        super().__init__()
        self._session, self._try_string = session, try_string
        self._problem: Problem | None = None
        self._facts: tasks.Facts | None = None
        self._landscape: Landscape | None = None
        self._slot = session.slot("search", self)
        self.values = {title: label(wrap=True) for title in _ROWS}
        self.show_optimum = button("Show the optimum", self._show_optimum)
        self.select_deceptive = button("Select the deceptive blocks", self._select_deceptive)
        buttons = row(column(self.show_optimum, self.select_deceptive), None)
        self._rows = rows = form(self.values)
        rows.setVerticalSpacing(8)
        self._usual_spacing = rows.horizontalSpacing()
        for value in self.values.values():
            rows.labelForField(value).setProperty("role", "heading")
        for title, tip in _TIPS.items():
            self.values[title].setToolTip(tip)
            rows.labelForField(self.values[title]).setToolTip(tip)
        self._caveat = label("", "muted", wrap=True)
        self._content = content = column(
            None, self._caveat, rows, buttons, None, margin=14, spacing=12
        )
        self.kept = {"top": scrolling(framed(content, "paper"))}
        self.setLayout(column(self.kept["top"]))
        content.setStretch(0, 0)
        self.keep_off_stage(self.show_optimum, self.select_deceptive)

    def set_on_stage(self, is_on_stage: bool) -> None:
        super().set_on_stage(is_on_stage)
        self._content.setStretch(0, is_on_stage)
        self._rows.setHorizontalSpacing(24 if is_on_stage else self._usual_spacing)
        self._content.setAlignment(
            self._rows, Qt.AlignmentFlag.AlignHCenter if is_on_stage else Qt.AlignmentFlag(0)
        )

    @property
    def is_waiting(self) -> bool:
        return self._slot.is_busy

    def refresh(self) -> None:
        problem = self._session.document.problem
        if problem is not self._problem:
            self._problem, self._facts, self._landscape = problem, None, None
            self._slot.start("", self._take, tasks.facts, problem)
        texts = self._of_links(problem) | self._of_facts() | self._of_landscape(problem)
        for title, value in self.values.items():
            value.setText(texts.get(title, _WAITING))
            # The stage has the numbers alone, and no row that has nothing to tell.
            if self.is_on_stage and title == "Cancelled":
                value.setText(value.text().partition(":")[0])
            is_dull = title in _FINE_PRINT or value.text().startswith("None")
            is_hidden = not problem.variables or (self.is_on_stage and is_dull)
            self._rows.setRowVisible(value, not is_hidden)
        self._caveat.setText(_OF_A_BOX if problem.variables else _OF_NOTHING)
        self._caveat.setVisible(bool(problem.box) or not problem.variables)
        self.show_part(self.show_optimum, self._facts and self._facts.optimum and problem.variables)
        self.show_part(self.select_deceptive, self._landscape and self._landscape.deceptive)

    def _of_links(self, problem: Problem) -> dict[str, str]:
        truth = self._session.truth
        if not truth:
            return {}

        def names(links: Links) -> str:
            shown = [problem.link_name(link) for link in link_tuples(links[:_MOST_NAMED])]
            return listing(
                shown + [f"{len(links) - len(shown):,} more"] * (len(links) > len(shown))
            )

        degree = np.bincount(truth.links.ravel(), minlength=max(problem.variables, 1))
        texts = {
            "True links": f"{len(truth.links):,}",
            "Strength": "None",
            "Cancelled": "None: every pair that shares a block is linked.",
            "Degree": f"{degree.min()} to {degree.max()}"
            + f", with a mean of {degree.mean():.3g}" * (not self.is_on_stage)
            if np.ptp(degree)
            else f"{degree[0]} for {'all' if self.is_on_stage else 'every variable'}",
            "No effect": listing([problem.name(v) for v in truth.idle.tolist()])
            or "None: every variable matters.",
        }
        if len(truth.assumed):
            texts["True links"] += (
                f", of which {len(truth.assumed):,} are assumed: "
                "their blocks are too wide to expand."
            )
        if len(truth.links):
            span = " to ".join(
                dict.fromkeys([signed(truth.strength.min()), signed(truth.strength.max())])
            )
            texts["Strength"] = (
                f"{span}: how far flipping one end moves the df of the other (root mean square)."
            )
        if len(truth.cancelled):
            texts["Cancelled"] = (
                f"{count(len(truth.cancelled), 'pair')}: "
                f"{names(truth.cancelled)}. They share a block, "
                "but summed over all blocks, neither changes the effect of the other."
            )
        return texts

    def _of_facts(self) -> dict[str, str]:
        if not (facts := self._facts):
            return {}
        optimum = "Out of reach at this treewidth."
        if facts.optimum and self.is_on_stage:
            optimum = f"f = {rounded(facts.optimum.value)}"
        elif facts.optimum:
            string = facts.optimum.text[:_MOST_BITS]
            spaced = " ".join(string[at : at + 10] for at in range(0, len(string), 10))
            optimum = (
                f"f = {rounded(facts.optimum.value)} at "
                f"{spaced}{'…' * (len(facts.optimum.string) > _MOST_BITS)}"
            )
        return {
            "Components": f"{facts.components:,}",
            "Treewidth": f"At most {facts.treewidth:,}",
            "Optimum": optimum,
        }

    def _of_landscape(self, problem: Problem) -> dict[str, str]:
        if not (landscape := self._landscape):
            return {}
        return {
            "Local optima": landscape.optima_text(self.is_on_stage),
            "Climbs": landscape.success_text(self.is_on_stage),
            "Deceptive": landscape.deceptive_text(problem, self.is_on_stage),
        }

    def _take(self, facts: tasks.Facts) -> None:
        self._facts = facts
        self._slot.start("", self._take_landscape, tasks.landscape, self._problem, facts.optimum)
        self.refresh()

    def _take_landscape(self, landscape: Landscape) -> None:
        self._landscape = landscape
        self.refresh()

    def _select_deceptive(self) -> None:
        if self._landscape:
            self._session.select_blocks(frozenset(self._landscape.deceptive))

    def _show_optimum(self) -> None:
        if self._facts and self._facts.optimum:
            self._try_string(self._facts.optimum.string)
