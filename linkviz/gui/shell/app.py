"""The application: its windows, and what keeps them safe."""

import gc
import os
import signal
import sys
import traceback
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from threading import Thread
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QMessageBox

from linkviz.document.model import Document
from linkviz.formats.sources import open_source
from linkviz.gui.dialogs.questions import show_unexpected_error
from linkviz.gui.shell.start import Start
from linkviz.gui.shell.window import MainWindow
from linkviz.gui.state.preferences import remembered_bytes, remembered_text
from linkviz.gui.state.recovery import abandoned_copies
from linkviz.gui.widgets.keys import IS_MAC
from linkviz.gui.workspaces.table import TABS, WORKSPACES
from linkviz.runtime.child import Child

_SIZE = 1400, 860
_FIRST_PAINT = 150  # ms
_FIRST_RUN = 1500  # ms, by which it has had its start
_SETTLED = 3000  # ms
_SLOW_IMPORTS = "pyqtgraph", "ziamath"
_LONGEST_TURN = 0.0005  # seconds that the window waits for another thread, at each call to NumPy
_FRAME = 40  # room for a title bar
_FULL_COLLECTION = 60  # seconds between collections of all generations, which can drop a frame


class Application(QApplication):
    """macOS hands files to a running application as events."""

    def __init__(self) -> None:
        # It also sends each word of the command line, unless Qt knows the word as an argument.
        words = [word for word in sys.orig_argv if IS_MAC and not word.startswith("-")]
        super().__init__(["linkviz", *words])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and (windows := self.findChild(Windows)):
            if event.file():
                windows.open_file(Path(event.file()))
            return True
        return super().event(event)


class Windows(QObject):
    """The open windows."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.open_ones: list[MainWindow] = []
        self._error_dialog: QMessageBox | None = None
        # Collecting in whichever thread happens to allocate could destroy Qt objects there.
        self._collector = QTimer(self, interval=1000)
        self._collector.timeout.connect(self._collect)
        self._collections = 0

    def open(self, start: Start) -> MainWindow:
        if not self.open_ones:
            gc.disable()
            self._collector.start()
        window = MainWindow()
        self.open_ones.append(window)
        window.closed.connect(self._forget)
        window.session.window_wanted.connect(self._open_beside)
        if start.document:
            window.opener.begin(start)
        elif start.later:
            window.opener.begin_later(start.subject, start.later)
        elif start.results or not window.recovery_bar.restore(abandoned_copies()):
            window.opener.open_document(open_source("figure-5").document)
            if (last := remembered_text("workspace")) in TABS:
                window.workspaces.switch_to(last)
        if not start.document:
            window.recovery_bar.report_damage()
        if start.results:
            window.opener.open(start.results)
        room = window.screen().availableGeometry()
        window.resize(min(_SIZE[0], room.width()), min(_SIZE[1], room.height()))
        is_restored = window.restoreGeometry(remembered_bytes("geometry"))
        if not is_restored and room.height() < _SIZE[1] + _FRAME:
            window.showMaximized()
        else:
            window.show()
        return window

    def open_file(self, path: Path) -> None:
        """As if it were dropped on the window in front."""
        if self.open_ones:
            window = next((w for w in self.open_ones if w.isActiveWindow()), self.open_ones[-1])
            window.opener.open_dropped(path)

    def report_error(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        if not self._error_dialog:  # an error in painting would otherwise open one for each frame
            self._error_dialog = show_unexpected_error(QApplication.activeWindow(), details)
            self._error_dialog.finished.connect(self._forget_error)

    def _forget_error(self) -> None:
        self._error_dialog = None

    def _open_beside(self, document: Document, method: str) -> None:
        """With no method, it is a structure to look at, and not a run."""
        if not method:
            design = self.open(Start(document)).workspaces.switch_to("design")
            design.show_view("facts")
            return
        notice = "This failing run has a window of its own. Close it to go back."
        window = self.open(Start(document, method=method, notice=notice))
        window.workspaces.current.show_view("why")
        window.show_result(method)

    def _forget(self) -> None:
        window = self.sender()
        self.open_ones = [other for other in self.open_ones if other is not window]
        window.deleteLater()
        if not self.open_ones:
            self._collector.stop()
            gc.enable()

    def _collect(self) -> None:
        self._collections += 1
        gc.collect(2 if self._collections % _FULL_COLLECTION == 0 else 1)


def open_window(start: Start) -> None:
    """Runs until the windows close, unless somebody else's event loop is running."""
    application = QApplication.instance() or Application()
    assert isinstance(application, QApplication)
    application.setStyle("Fusion")
    icon = QPixmap()
    icon.loadFromData(files("linkviz.resources").joinpath("icon.svg").read_bytes())
    application.setWindowIcon(QIcon(icon))
    windows = application.findChild(Windows) or Windows(application)
    window = windows.open(start)
    if not os.environ.get("LINKVIZ_NO_WARM_UP"):
        QTimer.singleShot(_FIRST_RUN, windows, lambda: _warm_up(application))
    if application.thread().loopLevel() or _ipython_runs_qt():
        return
    gc.freeze()  # what exists by now lives to the end, and need not be searched again
    QTimer.singleShot(_FIRST_PAINT, lambda: Thread(target=_import_ahead).start())
    QTimer.singleShot(_FIRST_RUN, window, window.workspaces.build_ahead)
    QTimer.singleShot(_SETTLED, window, gc.freeze)  # with the modules that have loaded since
    turn = sys.getswitchinterval()
    sys.setswitchinterval(_LONGEST_TURN)
    hook, sys.excepthook = sys.excepthook, windows.report_error
    # Ctrl+C ends the process at once. Unsaved work is in its recovery copy.
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        application.exec()
    finally:
        sys.excepthook = hook
        signal.signal(signal.SIGINT, interrupt)
        sys.setswitchinterval(turn)
        gc.unfreeze()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _warm_up(application: QApplication) -> None:
    child = Child("linkviz.analysis.warm_up", lambda message: None, gives_way=True)
    application.aboutToQuit.connect(lambda: child.kill())


def _import_ahead() -> None:
    paths = (entry.class_path.partition(":")[0] for entry in WORKSPACES.values())
    for module in *_SLOW_IMPORTS, *(f"linkviz.gui.workspaces.{path}" for path in paths):
        import_module(module)


def _ipython_runs_qt() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return str(getattr(shell, "active_eventloop", "")).startswith("qt")
