"""Files that a worker writes while the window goes on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linkviz.document.model import Scene
from linkviz.draw.views import HANDOUTS
from linkviz.formats.exports import EXPORTS
from linkviz.gui.dialogs.questions import ask_choice, ask_file_to_save
from linkviz.gui.shell.export_form import Choices
from linkviz.gui.state.consent import with_earlier_consent
from linkviz.gui.state.session import Session
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.base import Workspace
from linkviz.runtime.errors import InputError


class Exports:
    """They have a worker to themselves, since a slot's next job would cancel a half-made film."""

    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self.slot = session.slot("exports", window)
        self.choices = Choices()

    def require_idle(self) -> None:
        if self.slot.is_busy:
            raise InputError("An export is still being written. Let it finish, or cancel it.")

    def start(self, doing: str, task: Callable[..., Path], *arguments: object) -> None:
        self.require_idle()
        self.slot.start(doing, self.report_saved, task, *arguments)

    def export_data(self, workspace: Workspace) -> None:
        self.require_idle()
        outcome = workspace.current_outcome()
        kinds = {
            export.title: kind
            for kind, export in EXPORTS.items()
            if export.made_from != "consensus" or (outcome and outcome.run.optima)
        }
        filters = {title: " ".join(EXPORTS[kind].suffixes) for title, kind in kinds.items()} | (
            {"The run as JSON": ".json"} if outcome else {}
        )
        title = "Export what the run found" if outcome else "Export the true structure"
        if chosen := ask_file_to_save(self._window, title, self._session.file_stem, filters):
            path, kind = chosen[0], kinds.get(chosen[1], "")
            self.start("Exporting", tasks.save, path, self._session.document, outcome, kind)

    def export_handout(self, capture: Callable[[], Scene]) -> None:
        """With no scenes, the window as it stands is the only one."""
        self.require_idle()
        session = self._session
        scenes = session.document.scenes or (replace(capture(), advance="step"),)
        lecture = replace(session.document, scenes=scenes).with_each_scene(with_earlier_consent)
        if chosen := ask_file_to_save(
            self._window, "Export a handout", session.file_stem, HANDOUTS
        ):
            self.start(
                "Writing the handout", tasks.handout, chosen[0], lecture, session.theme.is_dark
            )

    def report_saved(self, path: Path) -> None:
        self._session.noticed.emit(f"Saved {path}", False)

    def may_abandon(self) -> bool:
        question = "An export is still being written. Closing the window abandons it."
        return not self.slot.is_busy or bool(
            ask_choice(self._window, "Unfinished export", question, "Close anyway")
        )
