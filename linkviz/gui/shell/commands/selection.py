"""What the commands that act on the selection need to know about it."""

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
        return self._session.selection.whole_blocks(self._problem)
