"""The files last opened or saved, and their menu."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from linkviz.gui.preferences import preferences

_MOST = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in json.loads(str(preferences().value("recent", "[]")))]


def remember_file(path: Path) -> None:
    newest_first = dict.fromkeys(map(str, [path.resolve(), *recent_files()]))
    preferences().setValue("recent", json.dumps(list(newest_first)[:_MOST]))


class RecentMenu(QMenu):
    def __init__(self, parent: QWidget, open_file: Callable[[Path], None]) -> None:
        super().__init__("Open &recent", parent)
        self._open_file = open_file
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for path in filter(Path.exists, recent_files()):
            self.addAction(str(path).replace("&", "&&"), partial(self._open_file, path))
        if self.isEmpty():
            self.addAction("None yet").setEnabled(False)
