"""The files last opened or saved, and their menu."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from linkviz.gui.state.preferences import remember, remembered_text

_MOST = 10


def recent_files() -> list[Path]:
    try:
        names = json.loads(remembered_text("recent"))
    except (ValueError, RecursionError):
        return []
    listed = names if isinstance(names, list) else []
    return [Path(name) for name in listed if isinstance(name, str)]


def remember_file(path: Path) -> None:
    newest_first = dict.fromkeys(map(str, [path.resolve(), *recent_files()]))
    remember("recent", json.dumps(list(newest_first)[:_MOST]))


class RecentMenu(QMenu):
    def __init__(self, parent: QWidget, open_file: Callable[[Path], None]) -> None:
        super().__init__("Open &recent", parent)
        self._open_file = open_file
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for path in filter(os.path.isfile, recent_files()):  # which no name can make raise
            self.addAction(str(path).replace("&", "&&"), partial(self._open_file, path))
        if self.isEmpty():
            self.addAction("None yet").setEnabled(False)
