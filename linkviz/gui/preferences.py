"""The folder for what outlasts a window, and the few choices kept there."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def data_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("LINKVIZ_HOME") or Path(usual) / "linkviz")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def is_on(name: str, default: bool) -> bool:
    return bool(preferences().value(name, default, bool))
