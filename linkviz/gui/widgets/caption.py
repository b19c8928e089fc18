"""A scene's title and caption, as one paragraph."""

from PySide6.QtWidgets import QWidget

from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column, label


class Caption(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._label = label(role="sentence", wrap=True)
        self.setLayout(column(self._label))

    def set_caption(self, title: str, caption: str) -> None:
        self._label.setText(" · ".join(filter(None, [title, caption])))

    def set_plain(self, text: str) -> None:
        """A sentence of linkviz's own, in which users' names must stay text."""
        self._label.setText(text)
