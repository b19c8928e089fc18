"""A scene on its way: its zoom, scrolling and picks must wait for the results that they are of."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from linkviz.document.model import Scene
from linkviz.gui.state.session import Session


class Arrival(QObject):
    """Puts a scene in place again after each delivery, until the user moves on."""

    def __init__(self, session: Session, place: Callable[[Scene], bool], parent: QObject) -> None:
        """`place` tells whether it is still waiting for something."""
        super().__init__(parent)
        self._session, self._place = session, place
        self._scene: Scene | None = None
        self._selection = session.selection
        session.work_ended.connect(self._follow)

    def expect(self, scene: Scene) -> None:
        self._scene, self._selection = scene, self._session.selection
        self._follow()

    def stop(self) -> None:
        self._scene = None

    def _follow(self) -> None:
        if self._scene:
            self._try()
            QTimer.singleShot(0, self, self._finish)  # once the layout has followed

    def _finish(self) -> None:
        if not self._try():
            self.stop()

    def _try(self) -> bool:
        scene, session = self._scene, self._session
        if not scene or session.selection != self._selection:
            return False
        if session.document.content != scene.document:
            return False
        is_waiting, self._scene = (
            self._place(scene),
            scene,
        )  # which showing its tab may have stopped
        return is_waiting
