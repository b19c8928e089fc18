"""What the commands that act on the selection need to know about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linkviz.problem.model import Problem

if TYPE_CHECKING:
    from linkviz.gui.shell.window import MainWindow


class SelectionCommands:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._session = window, window.session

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
