"""The window's notice. It floats, so that nothing moves under the pointer as it comes and goes."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer
from PySide6.QtWidgets import QWidget

from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Banner
from linkviz.gui.workspaces.stack import WorkspaceStack

_MARGIN, _NARROWEST, _WIDEST = 8, 380, 760  # pixels
_LEGEND = 32  # pixels below it, where a figure has its key


class Notice(Banner):
    """At the foot of the canvas or, where that is not in sight, of the panel."""

    def __init__(self, window: QWidget, session: Session, workspaces: WorkspaceStack) -> None:
        super().__init__()
        self._window, self._session, self._workspaces = window, session, workspaces
        self.setParent(window)
        self.hide()
        self._placing = QTimer(self, singleShot=True)  # once the layouts have followed
        self._placing.timeout.connect(self._place)
        workspaces.switched.connect(lambda: self._placing.start())
        for watched in self, workspaces:
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self:
            self._place()
        elif event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._placing.start()
        return False

    def _place(self) -> None:
        if self.isHidden():
            return
        part, scale = self._workspaces.current.main_part, self._session.theme.scale
        area = QRect(part.mapTo(self._window, QPoint()), part.size())
        width = min(max(area.width() - 2 * _MARGIN, _NARROWEST * scale), _WIDEST * scale)
        width = int(min(width, self._window.width() - 2 * _MARGIN))
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        left = max(area.center().x() - width // 2, _MARGIN)
        self.setGeometry(left, area.bottom() - round(_LEGEND * scale) - height, width, height)
        self.raise_()
