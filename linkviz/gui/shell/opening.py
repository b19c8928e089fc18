"""Opening documents and files, each in the workspace that suits it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from linkviz.document.model import Document
from linkviz.document.origin import Origin, file_digest
from linkviz.formats.sources import Opened, Reading, is_result, open_source, split_pick
from linkviz.formats.sweep_file import is_sweep_file
from linkviz.gui.dialogs.outside import ResultOpener
from linkviz.gui.dialogs.questions import ImportDialog, ask_file_to_open
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.recent import remember_file
from linkviz.gui.shell.saving import Saving
from linkviz.gui.shell.start import Start
from linkviz.gui.state.consent import with_earlier_consent
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Banner
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.workers import tasks
from linkviz.gui.workers.worker import Slot
from linkviz.gui.workspaces.stack import WorkspaceStack
from linkviz.gui.workspaces.table import TABS
from linkviz.methods.registry import shows_optima
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.sandbox import sandboxed
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import shortened

_EITHER = ".csv", ".tsv", ".txt", ".graphml", ".json"
_LONGEST_NAME = 60  # characters, since a problem may be a whole formula


@dataclass(eq=False)
class Opener:
    session: Session
    workspaces: WorkspaceStack
    loading: Slot
    saving: Saving
    lesson: LessonBar
    notice: Banner
    _last_import: str = ""

    def begin(self, start: Start) -> None:
        """With what the window was started for."""
        assert start.document
        origin = Origin.of(start.document, start.path, start.digest)
        self.open_document(_with_sandbox(start.document), origin, start.method)
        if start.path:
            remember_file(start.path)
        if start.notice:
            self.notice.tell_briefly(start.notice)

    def begin_later(self, subject: str, prepare: Callable[[Progress], Start]) -> None:
        def take(start: Start) -> None:
            if self.saving.may_discard():
                self.begin(start)

        self.open_document(Document())
        self.loading.start(_opening(subject), take, prepare)

    def open_document(
        self,
        document: Document,
        origin: Origin | None = None,
        method: str = "",
        is_saved: bool = True,
    ) -> None:
        workspaces = self.workspaces
        self.loading.cancel()  # whatever is still on its way was asked for before this
        self.notice.hide()
        self.session.open(with_earlier_consent(document), origin, is_saved)
        stays = workspaces.isVisible() and workspaces.current.canvas and not method
        # Work beyond the scenes stays in view, since paging on and saving would replace it.
        if document.scenes and not document.is_lesson:
            self.notice.tell_briefly(f"This document has scenes. {key_name('PgDown')} starts them.")
        if document.is_lesson:
            self.lesson.go(0)
        elif not document.problem.variables:
            workspaces.switch_to("design")
        elif document.workspace in TABS and not method:
            workspaces.switch_to(document.workspace)
        elif shows_optima(method or document.default_settings.method) or document.optima.strings:
            workspaces.switch_to("optima")
        elif not stays:
            workspaces.switch_to("detect")

    def replace_document(self, document: Document, is_saved: bool = True) -> None:
        if self.saving.may_discard():
            self.open_document(document, is_saved=is_saved)

    def open_bundled(self, name: str) -> None:
        self.replace_document(open_source(name).document)

    def open(self, source: str | Path, reading: Reading | None = None) -> None:
        if isinstance(source, Path) and is_sweep_file(source):
            self.workspaces.switch_to("experiments").open_results(source)
        elif isinstance(source, Path) and source.suffix == ".py":
            self.ask_how_to_read(str(source))  # a black box needs its function's name and size
        else:
            may_be_result = isinstance(source, Path) and not reading
            task = tasks.open_unless_result if may_be_result else tasks.open_problem
            take = partial(self._take, source, reading, file_digest(source))
            self.loading.start(_opening(source), take, task, source, reading or Reading())

    @property
    def results(self) -> ResultOpener:
        return ResultOpener(
            self.workspaces.window(), self.session, self.loading, self.replace_document
        )

    def open_dropped(self, path: Path) -> None:
        """A list of links or a graph may be meant as a result, or as a problem."""
        may_be_either = (
            path.suffix.lower() in _EITHER and not is_result(path) and not is_sweep_file(path)
        )
        if may_be_either:
            self.results.open(path, otherwise=partial(self.open, path))
        else:
            self.open(path)

    def ask_for_file(self) -> None:
        title = "Open a document, an instance file or results"
        if path := ask_file_to_open(self.workspaces.window(), title):
            self.open(path)

    def ask_how_to_read(self, source: str = "") -> None:
        if answer := ImportDialog(self.workspaces.window(), source or self._last_import).ask():
            self._last_import = answer[0]
            self.open(*answer)

    def show_gallery(self) -> None:
        from linkviz.gui.dialogs.gallery import Gallery  # loads pyqtgraph

        if source := Gallery(self.workspaces.window(), self.session.theme).ask():
            self.open_bundled(source)

    def _take(
        self, source: str | Path, reading: Reading | None, digest: str, opened: Opened | None
    ) -> None:
        if not opened:
            self.results.open(Path(source))
            return
        before = self.session.origin
        if not self.saving.may_discard():
            return
        if self.session.origin != before and file_digest(source) != digest:
            self.open(source, reading)  # the user has just saved to this very file
            return
        self.open_document(opened.document, Origin.of(opened.document, opened.path, digest))
        if opened.format:
            remember_file(Path(split_pick(str(source))[0]))
        if opened.taken_as:
            offer = "Read it differently…", partial(self.ask_how_to_read, str(source))
            self.notice.tell_briefly(f"Read as {opened.taken_as}.", offer=offer)


def _opening(source: str | Path) -> str:
    return f"Opening {shortened(Path(source).name, _LONGEST_NAME)}"


def _with_sandbox(document: Document) -> Document:
    box = document.problem.box
    if not box or box == NO_FITNESS:
        return document
    return replace(document, problem=replace(document.problem, box=sandboxed(box)))
