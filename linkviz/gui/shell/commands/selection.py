"""What the commands that act on the selection need to know about it."""

import numpy as np

from linkviz.gui.workspaces.command import Context
from linkviz.problem.model import Problem


class SelectionCommands:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session

    @property
    def _problem(self) -> Problem:
        return self._session.document.problem

    @property
    def _variables(self) -> list[int]:
        return sorted(self._session.selection.variables)

    def _selected(self, least: int) -> bool:
        return len(self._session.selection.variables) >= least

    def _blocks(self) -> list[int]:
        """The selected blocks, or else those whose variables are all selected."""
        chosen, problem = self._session.selection, self._problem
        if chosen.blocks or not chosen.variables:
            return sorted(chosen.blocks)
        tables = problem.lookup.tables
        touched = np.unique(tables.block_of[np.isin(tables.member, self._variables)]).tolist()
        return [n for n in touched if chosen.variables.issuperset(problem.blocks[n].variables)]
