"""The folder for what outlasts a window, and the few choices kept there.

The file may be cut short or edited by hand, so a value that makes no sense counts as absent.
"""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

HOME = "LINKVIZ_HOME"  # the variable of the environment that names another folder


def data_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get(HOME) or Path(usual) / "linkviz")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def remember(name: str, value: str | int | QByteArray) -> None:
    _settings().setValue(name, value)


def remembered_text(name: str) -> str:
    value = _value(name)
    return str(value) if isinstance(value, str | int) and "\0" not in str(value) else ""


def remembered_number(name: str, default: int) -> int:
    try:
        return int(remembered_text(name))
    except ValueError:
        return default


def remembered_bytes(name: str) -> QByteArray:
    value = _value(name)
    return value if isinstance(value, QByteArray) else QByteArray()


def is_on(name: str, default: bool) -> bool:
    return {"true": True, "false": False}.get(remembered_text(name).lower(), default)


def _settings() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def _value(name: str) -> object:
    try:
        return _settings().value(name)
    except Exception:  # PySide raises whatever decoding a damaged @Variant(…) happens to raise
        return None
