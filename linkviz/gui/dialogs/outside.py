"""Laying another program's result over the problem, from a file, a folder or the clipboard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linkviz.document.model import Document
from linkviz.formats.outside.request import AmbiguousError, ReadResult, WrongSizeError
from linkviz.gui.dialogs.questions import ask_which
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.gui.workers.worker import Slot
from linkviz.runtime.errors import InputError

_LAY_OVER, _AS_PROBLEM, _ALONE = "Lay it over the problem", "Open it as a problem", "Show it alone"


@dataclass(frozen=True)
class ResultOpener:
    parent: QWidget
    session: Session
    loading: Slot
    replace_document: Callable[[Document, bool], None]

    def open(
        self,
        source: str | Path,
        as_: str = "",
        otherwise: Callable[[], None] | None = None,
        alone: bool = False,
    ) -> None:
        """`otherwise` is for a source that may just as well be a problem."""
        problem = self.session.document.problem
        take = partial(self._take, source, otherwise, alone or not problem.variables)
        self.loading.start(
            "Reading",
            take,
            tasks.read_result,
            source,
            None if alone or not problem.variables else problem,
            as_,
        )

    def _take(
        self,
        source: str | Path,
        otherwise: Callable[[], None] | None,
        alone: bool,
        read: ReadResult | Document | InputError,
    ) -> None:
        title, session = (
            source.name if isinstance(source, Path) else "The pasted text",
            self.session,
        )
        if otherwise:
            question = (
                f"{title} could be a result for the current problem, or a problem of its own."
            )
            fits = isinstance(read, ReadResult | AmbiguousError) and not alone
            answer = (
                ask_which(self.parent, "Open", question, _LAY_OVER, _AS_PROBLEM)
                if fits
                else _AS_PROBLEM
            )
            if answer != _LAY_OVER:
                return otherwise() if answer else None
        if isinstance(read, AmbiguousError):
            ways = {way: as_ for as_, way in read.choices.items()}
            if way := ask_which(
                self.parent, "Which is it?", f"{title} can be read in more than one way.", *ways
            ):
                self.open(source, ways[way], alone=alone)
        elif isinstance(read, InputError):
            if alone or not isinstance(read, WrongSizeError):
                session.noticed.emit(str(read), True)
            elif ask_which(self.parent, "It does not fit", str(read), _ALONE):
                self.open(source, alone=True)
        elif isinstance(read, Document):
            self.replace_document(read, False)
        else:
            session.edit(
                f"Lay {read.result.title} over the problem",
                session.document.with_found(read.result),
            )
            session.result_wanted.emit(session.document.run.method)
            session.noticed.emit(f"Read as {read.taken_as}.", False)
        return None
