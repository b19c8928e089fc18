"""What a command is, and what it may act on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from linkviz.document.model import Document
from linkviz.gui.dialogs.outside import ResultOpener
from linkviz.gui.state.session import Session
from linkviz.gui.workers.worker import Slot
from linkviz.gui.workspaces.stack import WorkspaceStack


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    keys: str  # several are separated by spaces
    run: Callable[[], object]  # the user is told of any InputError
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None  # for a switch
    submenu: str = ""
    stage_keys: str = ""  # which it takes from other commands during a presentation


# By menu and section, such as "Run/explain". Whoever names a section adds to its end.
Menus = dict[str, list[Command]]


@dataclass(frozen=True)
class Context:
    session: Session
    workspaces: WorkspaceStack
    parent: QWidget  # of dialogs
    loading: Slot  # for opening, generating and laying out
    replace_document: Callable[[Document, bool], None]  # and whether it is saved; asks first

    @property
    def results(self) -> ResultOpener:
        return ResultOpener(self.parent, self.session, self.loading, self.replace_document)


def submenu(title: str, commands: list[Command]) -> list[Command]:
    return [replace(command, submenu=title) for command in commands]
