"""A trackpad's gestures: two fingers pan, and a pinch zooms."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

_LEAST_FACTOR = 0.1


def swipe(event: QWheelEvent) -> QPointF | None:
    """The pixels to pan by, or None to zoom. Fingers scroll in phases, and a wheel has none."""
    wants_zoom = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    if event.phase() == Qt.ScrollPhase.NoScrollPhase or wants_zoom:
        return None
    return QPointF(event.pixelDelta())


def pinch(event: QEvent, widget: QWidget) -> tuple[float, QPointF] | None:
    """The factor to zoom by and the point to zoom about, if the event is a pinch."""
    if (
        isinstance(event, QNativeGestureEvent)
        and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
    ):
        return max(1 + event.value(), _LEAST_FACTOR), widget.mapFromGlobal(event.globalPosition())
    return None
