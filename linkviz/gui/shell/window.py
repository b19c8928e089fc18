"""The main window: one document, its workspaces, and the bars around them."""

from __future__ import annotations

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMainWindow,
    QStackedWidget,
    QTabBar,
)

from linkviz.analysis.outcome import Outcome
from linkviz.document.model import Document
from linkviz.document.origin import Origin
from linkviz.draw.primitives.theme import DARK, LIGHT
from linkviz.gui.dialogs.consent import with_earlier_consent
from linkviz.gui.shell.commands.table import CommandTable
from linkviz.gui.shell.exports import Exports
from linkviz.gui.shell.formula_bar import FormulaBar
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.recovery_bar import RecoveryBar
from linkviz.gui.shell.saving import Saving
from linkviz.gui.shell.scene_editor import SceneEditor
from linkviz.gui.state.preferences import is_on, remember, remembered_number
from linkviz.gui.state.recovery import Recovery
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity, Banner
from linkviz.gui.widgets.controls import action_button, column, framed, row
from linkviz.gui.widgets.style import apply_theme, palette
from linkviz.gui.workspaces.base import END, WORKSPACES, RunWorkspace, Workspace
from linkviz.runtime.errors import InputError

if TYPE_CHECKING:
    from linkviz.gui.workspaces.design.workspace import DesignWorkspace
    from linkviz.gui.workspaces.detect.workspace import DetectWorkspace
    from linkviz.gui.workspaces.experiments.workspace import ExperimentsWorkspace
    from linkviz.gui.workspaces.optima.workspace import OptimaWorkspace

_CLASSES = {
    "design": "linkviz.gui.workspaces.design.workspace:DesignWorkspace",
    "detect": "linkviz.gui.workspaces.detect.workspace:DetectWorkspace",
    "optima": "linkviz.gui.workspaces.optima.workspace:OptimaWorkspace",
    "experiments": "linkviz.gui.workspaces.experiments.workspace:ExperimentsWorkspace",
    "id3": "linkviz.gui.workspaces.id3:Id3Workspace",
}
_PROJECTOR_SCALE = 1.3  # on a display 720 pixels high


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        session.animates = is_on("animations", True)
        self.recovery = Recovery(session)
        self.errands = session.slot("errands", self)  # opening and laying out
        self.exports = Exports(self, session)
        self.workspace_name = "detect"
        self.is_presenting = False
        self._before_presenting = self.saveGeometry()
        self._workspaces: dict[str, Workspace] = {}
        self._stack = QStackedWidget()
        self.formula = FormulaBar(session)
        self.notice = Banner()
        self._recovery_account = ""
        self.saving = Saving(self, session, self.formula.finish)
        self.recovery_bar = RecoveryBar(session, self.recovery, self.saving.may_discard)
        self.lesson = LessonBar(self)
        self.scenes = SceneEditor(session, self.lesson)
        self.commands = CommandTable(self)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setProperty("role", "workspaces")
        for title in WORKSPACES.values():
            self.tabs.addTab(title)
        self.tabs.tabBarClicked.connect(self._click_tab)
        actions = self.commands.actions
        buttons = [
            action_button(actions[name], text)
            for name, text in (
                ("add-scene", "Add scene"),
                ("export-figure", "Export…"),
                ("present", "Present"),
            )
        ]
        top = row(self.tabs, None, *buttons)
        top.setContentsMargins(4, 0, 12, 0)
        self._top = framed(top)
        body = row(self._stack, self.scenes, spacing=0, grow=self._stack)
        strips = self.notice, self.recovery_bar, Activity(self.errands), Activity(self.exports.slot)
        parts = self._top, self.formula, *strips, body, self.lesson
        self.setCentralWidget(framed(column(*parts, spacing=0, grow=body)))
        session.changed.connect(self._follow_document)
        session.selection_changed.connect(self._refresh_commands)
        session.history.indexChanged.connect(self._refresh_commands)
        session.noticed.connect(self.notice.tell_briefly)
        session.result_wanted.connect(self.show_result)
        self.recovery_bar.recovered.connect(self._show_recovered)
        self.lesson.moved.connect(self._refresh_commands)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self.restyle()

    @property
    def workspace(self) -> Workspace:
        return self._workspace(self.workspace_name)

    @property
    def design(self) -> DesignWorkspace:
        return cast("DesignWorkspace", self._workspace("design"))

    @property
    def detect(self) -> DetectWorkspace:
        return cast("DetectWorkspace", self._workspace("detect"))

    @property
    def optima(self) -> OptimaWorkspace:
        return cast("OptimaWorkspace", self._workspace("optima"))

    @property
    def experiments(self) -> ExperimentsWorkspace:
        return cast("ExperimentsWorkspace", self._workspace("experiments"))

    def _workspace(self, name: str) -> Workspace:
        """Each is imported and built on its first visit, which keeps the start quick."""
        if name not in self._workspaces:
            actions = self.commands.actions
            workspace = self._workspaces[name] = resolve_name(_CLASSES[name])(self.session, actions)
            self._stack.addWidget(workspace)
            workspace.set_presenting(self.is_presenting)
            if workspace.canvas:
                workspace.canvas.menu_wanted.connect(self._show_menu)
                workspace.canvas.rename_wanted.connect(actions["rename"].trigger)
        return self._workspaces[name]

    def show_workspace(self, name: str) -> Workspace:
        self.workspace_name = name if name in _CLASSES else "detect"
        self._stack.setCurrentWidget(self.workspace)
        self.formula.setVisible(name != "id3")
        if name in WORKSPACES:
            self.tabs.setCurrentIndex(list(WORKSPACES).index(name))
        (self.workspace.canvas or self.workspace).setFocus()
        self.commands.refresh()
        return self.workspace

    def show_result(self, method: str) -> None:
        workspace = self.show_workspace("optima" if method == "lllc" else "detect")
        cast(RunWorkspace, workspace).go_when_ready(END)

    def open_document(
        self,
        document: Document,
        origin: Origin | None = None,
        method: str = "",
        is_saved: bool = True,
    ) -> None:
        self.notice.hide()
        self.session.open(with_earlier_consent(document), origin, is_saved)
        stays = (
            self.isVisible()
            and self.workspace_name in ("design", "detect", "optima")
            and not method
        )
        # Work beyond the scenes stays in view, since paging on and saving would replace it.
        is_lesson = any(scene.document == document.content for scene in document.scenes)
        if document.scenes and not is_lesson:
            self.notice.tell_briefly("This document has scenes. Page Down starts them.")
        if is_lesson:
            self.lesson.go(0)
        elif not document.problem.variables:
            self.show_workspace("design")
        elif (method or document.default_method) == "lllc" or document.optima.strings:
            self.show_workspace("optima")
        elif not stays:
            self.show_workspace("detect")

    def _show_recovered(self, account: str) -> None:
        self.show_workspace("design")
        self._recovery_account = account
        self.notice.tell(account)

    def current_outcome(self) -> Outcome | None:
        """The run in view, which must be that of the document as it stands."""
        workspace = self.workspace
        if (
            isinstance(workspace, RunWorkspace)
            and workspace.outcome
            and not workspace.runner.is_current
        ):
            raise InputError("The run in view is not up to date. Let it finish first.")
        return workspace.outcome

    @property
    def control_has_focus(self) -> bool:
        return isinstance(
            self.focusWidget(), QAbstractButton | QAbstractSlider | QTabBar | QComboBox
        )

    def restyle(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = DARK if is_on("dark", system_is_dark) else LIGHT
        if self.is_presenting:
            size = self.screen().size()
            theme = theme.for_projector(
                _PROJECTOR_SCALE * max(min(size.height() / 720, size.width() / 1280), 0.8)
            )
        QApplication.setPalette(palette(theme))
        apply_theme(self, theme)
        self.session.set_theme(theme)
        self.update()

    def toggle_presenting(self) -> None:
        if self.is_presenting:
            self._set_presenting(False)
            self.showNormal()
            self.restoreGeometry(self._before_presenting)
        else:
            self.present_on(remembered_number("display", -1))

    def present_on(self, display: int) -> None:
        """A display that is not there, such as −1, means the one that the window is on."""
        screens = QApplication.screens()
        screen = screens[display] if 0 <= display < len(screens) else self.screen()
        remember("display", display)
        if not self.is_presenting:
            self._before_presenting = self.saveGeometry()
        self.setScreen(screen)
        self._set_presenting(True)
        self.setGeometry(screen.geometry())
        self.showFullScreen()

    def escape(self) -> None:
        canvas = self.workspace.canvas
        if self.formula.line.hasFocus():
            self.formula.revert()
        elif canvas and canvas.abandon_gesture():
            return
        elif self.is_presenting:
            self.toggle_presenting()
        else:
            self.notice.hide()
            self.session.select()
        (canvas or self.workspace).setFocus()

    def _set_presenting(self, is_presenting: bool) -> None:
        self.is_presenting = is_presenting
        self.menuBar().setHidden(is_presenting)
        self._top.setHidden(is_presenting)
        self.scenes.hide()
        self.lesson.set_presenting(is_presenting)
        for workspace in self._workspaces.values():
            workspace.set_presenting(is_presenting)
        self.restyle()

    def _follow_document(self) -> None:
        session = self.session
        name = session.path.name if session.path else session.document.title or "Untitled"
        self.setWindowTitle(f"{name[:80]}{' •' * session.has_unsaved_work} – linkviz")
        if not session.has_unsaved_work and self.notice.text.text() == self._recovery_account:
            self.notice.hide()

    def _follow_focus(self) -> None:
        if self.isActiveWindow() and not QApplication.focusWidget():
            (self.workspace.canvas or self.workspace).setFocus()
        self._refresh_commands()

    def _refresh_commands(self) -> None:
        if self._workspaces:
            self.commands.refresh()

    def _click_tab(self, index: int) -> None:
        self.show_workspace(list(WORKSPACES)[index])

    def _show_menu(self, point: QPoint) -> None:
        self.commands.fill_context_menu().popup(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(
            focus, QAbstractButton
        ):
            focus.click()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.commands.files.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        experiments = self.experiments if "experiments" in self._workspaces else None
        if not (
            self.exports.may_abandon()
            and (not experiments or experiments.may_discard_results())
            and self.saving.may_discard()
        ):
            event.ignore()
            return
        if experiments:
            experiments.release_file()
        geometry = self._before_presenting if self.is_presenting else self.saveGeometry()
        remember("geometry", geometry)
        remember("workspace", self.workspace_name)
        self.session.blockSignals(True)
        self.session.history.blockSignals(True)
        self.recovery.discard()
        self.session.close()
        self.closed.emit()
