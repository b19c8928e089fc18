"""The few choices that outlast a window."""

from PySide6.QtCore import QSettings


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "linkviz", "linkviz")


def is_on(name: str, default: bool) -> bool:
    return bool(preferences().value(name, default, bool))
