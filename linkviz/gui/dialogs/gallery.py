"""The structures of the two papers, as thumbnails to pick from."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from linkviz.draw.export.files import to_image
from linkviz.draw.export.render import Figures
from linkviz.draw.figures.graph import graph_figure
from linkviz.draw.primitives.theme import Theme
from linkviz.formats.sources import open_source
from linkviz.gui.dialogs.questions import dialog_buttons
from linkviz.gui.widgets.controls import column

GALLERY = {
    "ILI Figure 4(a)\nSeparate": "separate(trap4, blocks=2)",
    "ILI Figure 4(b)\nOverlapping": "chain(trap4, blocks=2, overlap=2)",
    "ILI Figure 4(c)\nCircle": "C4_6",
    "ILI Figure 4(d)\nAll linked": "all-linked(trap4, variables=8)",
    "ILI Figure 6(a)\nC4_3": "C4_3",
    "ILI Figure 6(b)\nC5_3": "C5_3",
    "ILI Figure 6(c)\nC4_4": "C4_4",
    "After ILI Figure 6\nC5_4": "C5_4",
    "ILI Figure 8\nC4_5^2": "C4_5^2",
    "ILI Figure 8\nC4_5^3": "C4_5^3",
    "ILI Table 3(a)\nnith4": "chain(nith4, blocks=2)",
    "ILI Table 3(b)\nvalley4": "chain(valley4, blocks=2)",
    "LLLC\ntrap5": "separate(trap5, blocks=20)",
    "LLLC\ndeceptive5": "separate(deceptive5, blocks=20)",
    "LLLC\nOverlapping trap6": "chain(trap6, blocks=20)",
    "LLLC\nOverlapping deceptive6": "chain(deceptive6, blocks=20)",
    "LLLC\nmiddle-trap10": "separate(middle-trap10, blocks=10)",
}
_THUMBNAIL = 170, 125


class Gallery(QDialog):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Structures of the papers")
        self.pictures = QListWidget()
        self.pictures.setViewMode(QListWidget.ViewMode.IconMode)
        self.pictures.setMovement(QListWidget.Movement.Static)
        self.pictures.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.pictures.setIconSize(QSize(*_THUMBNAIL))
        self.pictures.setSpacing(5)
        for title, source in GALLERY.items():
            self.pictures.addItem(QListWidgetItem(_thumbnail(source, theme), title))
        self.pictures.setCurrentRow(0)
        self.pictures.itemDoubleClicked.connect(self.accept)
        self.setLayout(column(self.pictures, dialog_buttons(self, "Open"), margin=10))
        self.pictures.setFocus()
        self.resize(1160, 620)

    def ask(self) -> str | None:
        """The chosen structure, as a PROBLEM."""
        accepted = self.exec()
        self.deleteLater()
        return GALLERY[self.pictures.currentItem().text()] if accepted else None


def _thumbnail(source: str, theme: Theme) -> QIcon:
    frame = replace(Figures(open_source(source).document, None).graph(None), with_legend=False)
    # Drawn large and shown small, so that outlines survive.
    width, height = _THUMBNAIL
    image = to_image(graph_figure(frame), (3 * width, 3 * height), theme)
    return QIcon(QPixmap.fromImage(image))
