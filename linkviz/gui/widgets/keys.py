"""Keys as each platform has and names them.

The source writes a key in Qt's portable way, where Ctrl is a Mac's ⌘ and Meta is its Control.
"""

import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

IS_MAC = sys.platform == "darwin"
_Standard = QKeySequence.StandardKey
# A command with one of these keys also has whatever else the platform uses for that purpose.
_STANDARD = {
    "Ctrl+N": _Standard.New,
    "Ctrl+O": _Standard.Open,
    "Ctrl+S": _Standard.Save,
    "Ctrl+Shift+S": _Standard.SaveAs,
    "Ctrl+W": _Standard.Close,
    "Ctrl+Q": _Standard.Quit,
    "Ctrl+Z": _Standard.Undo,
    "Ctrl+Shift+Z": _Standard.Redo,
    "Ctrl+X": _Standard.Cut,
    "Ctrl+C": _Standard.Copy,
    "Ctrl+V": _Standard.Paste,
    "Ctrl+A": _Standard.SelectAll,
    "Ctrl+F": _Standard.Find,
}
# A laptop hides the first of each pair behind Fn. Both work everywhere, and a Mac shows the second.
_ON_A_LAPTOP = {
    "F2": "Shift+V",
    "F4": "Shift+E",
    "F5": "Ctrl+Shift+Return",
    "F6": "Ctrl+]",
    "Shift+F6": "Ctrl+[",
    "F7": "Ctrl+Shift+N",
    "Shift+F1": "Ctrl+Shift+I",
    "Home": "Ctrl+Left",
    "End": "Ctrl+Right",
    "PgUp": "Ctrl+Up",
    "PgDown": "Ctrl+Down",
    "Del": "Backspace",
}
# On a Mac, Option with a digit types a character, and ⌘ with an F key belongs to the system.
_INSTEAD_ON_A_MAC = {
    f"{usual}{number}": f"{instead}{number}"
    for usual, instead in [
        ("Alt+", "Meta+Ctrl+"),
        ("Alt+Shift+F", "Meta+Alt+"),
        ("Ctrl+F", "Meta+Ctrl+Alt+"),
    ]
    for number in range(1, 10)
}
_IN_FULL = {"PgUp": "Page Up", "PgDown": "Page Down", "Del": "Delete", "Return": "Enter"}


def own_keys(keys: str) -> list[QKeySequence]:
    """What keys that are separated by spaces come to here. The first is the one to show."""
    found = []
    for key in keys.split():
        forms = [key, *_ON_A_LAPTOP.get(key, "").split()]
        found += [_INSTEAD_ON_A_MAC.get(form, form) for form in forms[::-1]] if IS_MAC else forms
    return [QKeySequence(key) for key in dict.fromkeys(found)]


def standard_keys(keys: str) -> list[QKeySequence]:
    purposes = [_STANDARD[key] for key in keys.split() if key in _STANDARD]
    return [key for purpose in purposes for key in QKeySequence.keyBindings(purpose)]


def key_name(key: str) -> str:
    """For a hint or a tooltip: Ctrl+E is ⌘E on a Mac."""
    native = own_keys(key)[0].toString(QKeySequence.SequenceFormat.NativeText)
    return _IN_FULL.get(native, native)


class TypingFirst(QObject):
    """Filters a text field's events. Windows reports AltGr as Ctrl+Alt, which commands use too."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            text, has_alt = event.text(), event.modifiers() & Qt.KeyboardModifier.AltModifier
            is_plain_key = text.isascii() and text.isalnum()
            if has_alt and text and text.isprintable() and not is_plain_key:
                event.accept()
                return True
        return False
