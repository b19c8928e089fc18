"""Exporting what the window shows, or a whole run as a sheet, pages, TikZ or a film."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QWidget

from linkviz.document.layout.gathering import waiting
from linkviz.draw.export.files import DEFAULT_SIZE, page_image, save_figure, theme_for, to_image
from linkviz.draw.export.page import lay_out
from linkviz.draw.export.request import Page, Request
from linkviz.draw.primitives.figure import Figure, message
from linkviz.draw.view_state import ViewState
from linkviz.draw.views import FILMS, STILLS, TEX
from linkviz.gui.dialogs.questions import ask_file_to_save, dialog_buttons
from linkviz.gui.shell.export_form import ExportForm
from linkviz.gui.shell.exports import Exports
from linkviz.gui.widgets.controls import (
    Choice,
    button,
    column,
    form,
    label,
    row,
    set_role,
)
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.base import Workspace
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.runtime.errors import InputError

_PREVIEW = 520, 380
_PREVIEW_DOTS = 1200  # along its longer side, before it is scaled to fit
_KINDS = {
    ".svg": "SVG",
    ".pdf": "PDF",
    ".png": "PNG",
    ".gif": "GIF",
    ".mp4": "MP4",
    ".tex": "TeX document",
    ".tikz": "TikZ picture",
}


class _Rendering(NamedTuple):
    """What a worker draws from the run, as `linkviz render` would."""

    view: str
    suffixes: tuple[str, ...]
    step: int | None = None
    pages: bool = False
    hides_answer: bool = False  # even if the window shows it


def _suffixes(subject: Figure | _Rendering) -> tuple[str, ...]:
    return subject.suffixes if isinstance(subject, _Rendering) else STILLS


def copy_figure(workspace: Workspace) -> None:
    for title, figure in workspace.figures().items():
        QApplication.clipboard().setImage(to_image(figure, DEFAULT_SIZE))
        said = f"{title}: copied. {key_name('Ctrl+E')} exports the other views."
        workspace.session.noticed.emit(said, False)
        return
    raise InputError("There is no figure to copy yet.")


def _renderings(workspace: Workspace) -> dict[str, _Rendering]:
    outcome, playhead = workspace.current_outcome(), workspace.playhead
    if not outcome or not playhead:
        has_structure = workspace.canvas and not workspace.session.is_hiding
        return {"Graph as TikZ": _Rendering("structure", TEX)} if has_structure else {}
    step = playhead.position if outcome.run.steps else None
    renderings = {
        "All steps on one sheet": _Rendering("steps", STILLS),
        "One step a page, for slides": _Rendering("steps", (".pdf",), pages=True),
        "Film of the run": _Rendering("graph", FILMS),
        "Film with the answer hidden until the end": _Rendering("graph", FILMS, hides_answer=True),
        "Graph as TikZ": _Rendering("graph", TEX, step),
        "Tree as TikZ": _Rendering("tree", TEX, step or 1),
        "Film of the emerging heatmaps": _Rendering("heatmaps", FILMS),
    }
    return {
        title: rendering
        for title, rendering in renderings.items()
        if not Request(Path(f"a{rendering.suffixes[0]}"), rendering.view).refusal(
            outcome.method, outcome.run
        )
    }


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, exports: Exports) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self._parent, self._workspace, self._exports = parent, workspace, exports
        self._subjects: dict[str, Figure | _Rendering] = {
            **workspace.figures(),
            **_renderings(workspace),
        }
        self.subject = Choice({title: title for title in self._subjects}, self._choose)
        self.kind = Choice({})
        self.form = ExportForm(exports.choices, self._preview)
        self.note = label(role="muted", wrap=True)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(*_PREVIEW)
        self.copy = button("Copy to the clipboard", self._copy)
        saving = dialog_buttons(self, "Save…")
        self._save = next(b for b in saving.buttons() if b.property("role") == "primary")
        choices = form({"What": self.subject, "As": self.kind, **self.form.rows()})
        buttons = row(self.copy, saving)
        self.setLayout(column(choices, self.picture, self.note, buttons, margin=14, spacing=10))
        self.form.labels.setVisible(bool(workspace.canvas))
        self.subject.setFocus()

    def run(self) -> None:
        if not self._subjects:
            self.deleteLater()
            raise InputError("There is no figure to export yet.")
        self._choose(self.subject.key)
        accepted = self.exec()
        subject = self._subjects[self.subject.key]
        suffix = self.kind.key
        self.deleteLater()
        if not accepted:
            return
        session, exports = self._workspace.session, self._exports
        size, look = self.form.size, self.form.look
        exports.choices = self.form.choices(exports.choices, suffix)
        if isinstance(subject, _Rendering):
            exports.require_idle()
        kinds = {_KINDS[ending]: ending for ending in (suffix, *_suffixes(subject))}
        if not (chosen := ask_file_to_save(self._parent, "Export", session.file_stem, kinds)):
            return
        if isinstance(subject, _Rendering):
            request = Request(
                chosen[0],
                subject.view,
                subject.step,
                size,
                subject.pages,
                look,
                self._state(subject),
            )
            outcome = None if subject.view == "structure" else self._workspace.current_outcome()
            exports.start("Drawing", tasks.render, request, session.document, outcome)
        else:
            save_figure([subject], chosen[0], size, theme_for(look))
            exports.report_saved(chosen[0])

    def _state(self, subject: _Rendering) -> ViewState:
        panel, session = self._workspace.panels.get(subject.view), self._workspace.session
        state = panel.state() if panel else {"whole": not session.closes_up}
        return {**state, "answer": "hidden" if subject.hides_answer else session.answer}

    def _choose(self, title: str) -> None:
        subject = self._subjects[title]
        suffixes = _suffixes(subject)
        wanted = self.kind.key or self._exports.choices.suffix
        self.kind.offer({suffix: _KINDS[suffix] for suffix in suffixes})
        self.kind.key = wanted if wanted in suffixes else suffixes[0]
        self.form.suit(suffixes[0])

    def _figure(self) -> Figure:
        subject = self._subjects[self.subject.key]
        if not isinstance(subject, _Rendering):
            return subject
        if subject.view == "tree":
            return self._workspace.panels["tree"].figures().get("Decision tree", message(""))
        from linkviz.draw.export.render import Figures  # loads pyqtgraph

        workspace = self._workspace
        document, step = workspace.session.document, 0 if subject.hides_answer else subject.step
        gathering = workspace.arranger.gathering if isinstance(workspace, RunWorkspace) else None
        gathering = waiting(document.problem.variables, True) if subject.hides_answer else gathering
        figures = Figures(document, workspace.current_outcome(), self._state(subject), gathering)
        return (
            figures.pages(min(figures.outcome.run.steps, 2))[-1]
            if subject.pages
            else figures.still(subject.view, step)
        )

    def _preview(self) -> None:
        try:
            image, note, warning = self._drawn()
        except InputError as error:
            image, note, warning = QImage(), "", str(error)
        self.note.setText(f"{note} {warning}".strip())
        set_role(self.note, "error" if warning else "muted")
        self._save.setEnabled(not image.isNull())
        is_figure = not isinstance(self._subjects[self.subject.key], _Rendering)
        self.copy.setEnabled(is_figure and not image.isNull())
        if image.isNull():
            self.picture.clear()
            return
        fitted = image.scaled(
            self.picture.size() * self.devicePixelRatioF(),
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        fitted.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(fitted))

    def _drawn(self) -> tuple[QImage, str, str]:
        """The figure as it will be saved, its size in print, and any warning."""
        size, theme, figure = self.form.size, theme_for(self.form.look), self._figure()
        if not isinstance(size, Page):
            shrink = min(1, _PREVIEW_DOTS / max(size))
            shrunk = max(round(size[0] * shrink), 1), max(round(size[1] * shrink), 1)
            return to_image(figure, shrunk, theme), "", ""
        subject = self._subjects[self.subject.key]
        pages = [figure] * (2 if isinstance(subject, _Rendering) and subject.pages else 1)
        layout = lay_out(pages, size, theme)
        width, height = layout.millimetres.width(), layout.millimetres.height()
        image = page_image(figure, layout, theme, _PREVIEW_DOTS / max(width, height))
        return image, f"{width:g} × {height:.0f} mm.", layout.warning

    def _copy(self) -> None:
        image = to_image(self._figure(), self.form.size, theme_for(self.form.look))
        QApplication.clipboard().setImage(image)
        self._exports.choices = self.form.choices(self._exports.choices, self.kind.key)
        self._workspace.session.noticed.emit(f"{self.subject.key}: copied.", False)
        self.reject()
