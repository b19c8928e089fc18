"""The main window: one document, its workspaces, and the bars around them."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFrame,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
)

from linkviz.gui.shell.commands import editing, files, lessons, running, staging, structure, viewing
from linkviz.gui.shell.commands.table import CommandTable
from linkviz.gui.shell.exports import Exports
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.shell.notice import Notice
from linkviz.gui.shell.opening import Opener
from linkviz.gui.shell.presenter import Presenter
from linkviz.gui.shell.recent import RecentMenu
from linkviz.gui.shell.recovery_bar import RecoveryBar
from linkviz.gui.shell.saving import Saving
from linkviz.gui.shell.scene_editor import SceneEditor
from linkviz.gui.shell.speaker import SpeakerView
from linkviz.gui.shell.stage_bar import StageBar
from linkviz.gui.shell.stage_tools import StageTools
from linkviz.gui.state.consent import DetectorWatch
from linkviz.gui.state.preferences import is_on, remember
from linkviz.gui.state.recovery import Recovery
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import action_button, column, framed, row
from linkviz.gui.widgets.formula_bar import FormulaBar
from linkviz.gui.widgets.keys import TypingFirst
from linkviz.gui.widgets.style import StageSize
from linkviz.gui.workspaces.base import END, Workspace
from linkviz.gui.workspaces.command import Context
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.gui.workspaces.stack import WorkspaceStack
from linkviz.gui.workspaces.table import TABS, WORKSPACES
from linkviz.methods.registry import shows_optima

_BUTTONS = {"add-scene": "Add scene", "export-figure": "Export…", "present": "Present"}
_LONGEST_TITLE = 80  # characters, so that the mark of unsaved work stays in view


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        session.animates = is_on("animations", True)
        self.recovery = Recovery(session)
        DetectorWatch(session)
        self.loading = session.slot("loading", self)
        self.exports = Exports(self, session)
        self.presenter = Presenter(self, session)
        self.commands = CommandTable(self, session)
        classes = {name: entry.class_path for name, entry in WORKSPACES.items()}
        self.workspaces = workspaces = WorkspaceStack(session, classes, self.commands.actions)
        session.positions_in_view = workspaces.positions_in_view
        self.formula = FormulaBar(session)
        self.notice = Notice(self, session, workspaces)
        self._recovery_message = ""
        self.saving = saving = Saving(self, session, workspaces, self.formula.finish)
        self.recovery_bar = RecoveryBar(session, self.recovery, saving.may_discard)
        self.lesson = LessonBar(session, workspaces)
        self.stage = StageBar(session, workspaces, self.lesson, self.formula)
        self.tools = StageTools(self, session, self.lesson)
        self.speaker = SpeakerView(self, session, self.lesson, self.tools)
        self.scenes = SceneEditor(session, self.lesson, workspaces)
        self.opener = Opener(session, workspaces, self.loading, saving, self.lesson, self.notice)
        self.recent = RecentMenu(self, self.opener.open)
        self._typing_first = TypingFirst(self)
        self._gather_commands()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._top = self._top_bar()
        strips = self.recovery_bar, Activity(self.loading), Activity(self.exports.slot)
        # The list of scenes stands beside all that comes and goes, so that it keeps still.
        work = framed(column(self.formula, *strips, workspaces, spacing=0, grow=workspaces))
        body = row(work, self.scenes, spacing=0, grow=work)
        parts = self._top, body, self.lesson, self.stage
        self.setCentralWidget(framed(column(*parts, spacing=0, grow=body)))
        for part in self.formula, self.notice, *strips, self.lesson, self.stage:
            StageSize(part, session)
        session.changed.connect(self._follow_document)
        session.answer_changed.connect(self._follow_document)
        session.selection_changed.connect(self._refresh_commands)
        session.view_changed.connect(self._refresh_commands)
        session.history.indexChanged.connect(self._refresh_commands)
        session.noticed.connect(self.notice.tell_briefly)
        session.result_wanted.connect(self.show_result)
        workspaces.added.connect(self._connect_workspace)
        workspaces.switched.connect(self._follow_workspace)
        self.presenter.toggled.connect(self._set_presenting)
        self.presenter.took_display.connect(self.speaker.start)
        self.recovery_bar.recovered.connect(self._show_recovered)
        self.lesson.moved.connect(self._refresh_commands)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self.presenter.restyle()

    def _gather_commands(self) -> None:
        opener, table, recover = self.opener, self.commands, self.recovery_bar.recover
        context = Context(
            self.session, self.workspaces, self, self.loading, opener.replace_document
        )
        shared = [
            files.file_commands(context, opener, self.saving, self.exports, self.lesson, recover),
            editing.EditCommands(context).menus(self.formula),
            structure.StructureCommands(context).menus(),
            running.run_commands(context),
            viewing.view_commands(context, self.presenter, self._escape),
            lessons.lesson_commands(context, opener, self.lesson, self.scenes, self.stage),
            staging.stage_commands(self.session, self.tools, self.speaker),
            viewing.help_commands(context, table.actions),
        ]
        table.fill(shared + [e.commands(context) for e in WORKSPACES.values() if e.commands])
        table.menus["File"].insertMenu(table.actions["import"], self.recent)

    def _top_bar(self) -> QFrame:
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setProperty("role", "workspaces")
        for title in TABS.values():
            self.tabs.addTab(title)
        self.tabs.tabBarClicked.connect(self._click_tab)
        buttons = [
            action_button(self.commands.actions[name], text) for name, text in _BUTTONS.items()
        ]
        top = row(self.tabs, None, *buttons)
        top.setContentsMargins(4, 0, 12, 0)
        return framed(top)

    def show_result(self, method: str) -> None:
        workspace = self.workspaces.switch_to("optima" if shows_optima(method) else "detect")
        cast(RunWorkspace, workspace).go_when_ready(END)

    def _connect_workspace(self, workspace: Workspace) -> None:
        workspace.set_presenting(self.presenter.is_presenting)
        if workspace.canvas:
            workspace.canvas.menu_wanted.connect(self.commands.show_context_menu)
            workspace.canvas.rename_wanted.connect(self.commands.actions["rename"].trigger)

    def _follow_workspace(self, name: str) -> None:
        if name in TABS:
            self.tabs.setCurrentIndex(list(TABS).index(name))
        if not isinstance(self.workspaces.current, RunWorkspace):  # the others rest on the blocks
            self.session.set_answer("shown")
        self.workspaces.focus_current()
        self.commands.refresh()

    def _show_recovered(self, message: str) -> None:
        self.workspaces.switch_to("design")
        self._recovery_message = message
        self.notice.tell(message)

    def _escape(self) -> None:
        canvas = self.workspaces.current.canvas
        if self.formula.line.hasFocus():
            self.formula.revert()
        elif canvas and canvas.abandon_gesture():
            return
        elif self.tools.tool:
            self.tools.toggle(self.tools.tool)
        elif self.presenter.is_presenting:
            self.presenter.toggle()
        else:
            self.notice.hide()
            self.session.select()
            self.session.set_spotlight(frozenset())
        self.workspaces.focus_current()

    def _set_presenting(self, is_presenting: bool) -> None:
        self.menuBar().setHidden(is_presenting)
        self._top.setHidden(is_presenting)
        self.scenes.set_presenting(is_presenting)
        self.notice.hide()
        self.lesson.set_presenting(is_presenting)
        for workspace in self.workspaces.built.values():
            workspace.set_presenting(is_presenting)
        self.stage.set_presenting(is_presenting)
        self.tools.set_presenting(is_presenting)
        self.commands.set_presenting(is_presenting)
        self.speaker.hide()
        self.workspaces.focus_current()

    def _follow_document(self) -> None:
        session = self.session
        name = session.path.name if session.path else session.title or "Untitled"
        name = "A hidden structure" if session.is_hiding else name
        self.setWindowTitle(f"{name[:_LONGEST_TITLE]}{' •' * session.has_unsaved_work} – linkviz")
        if not session.has_unsaved_work and self.notice.text.text() == self._recovery_message:
            self.notice.hide()

    def _follow_focus(self) -> None:
        if isinstance(field := self.focusWidget(), QLineEdit | QPlainTextEdit | QTextEdit):
            field.installEventFilter(self._typing_first)
        if self.isActiveWindow() and not QApplication.focusWidget():
            self.workspaces.focus_current()
        if self.presenter.is_presenting:  # the formula comes and goes with the focus
            self.stage.refresh()
        self._refresh_commands()

    def _refresh_commands(self) -> None:
        if self.workspaces.built:
            self.commands.refresh()

    def _click_tab(self, index: int) -> None:
        self.workspaces.switch_to(list(TABS)[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(focus := self.focusWidget(), QAbstractButton):
            focus.click()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_dropped(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        workspaces = list(self.workspaces.built.values())
        if not (
            self.exports.may_abandon()
            and all(workspace.may_discard_results() for workspace in workspaces)
            and self.saving.may_discard()
        ):
            event.ignore()
            return
        for workspace in workspaces:
            workspace.release_file()
        self.tools.set_presenting(False)  # which gives the cursor back
        self.speaker.hide()
        remember("geometry", self.presenter.usual_geometry)
        remember("workspace", self.workspaces.current_name)
        self.session.blockSignals(True)
        self.session.history.blockSignals(True)
        self.recovery.discard()
        self.session.close()
        self.closed.emit()
