"""The size and the look of an export, as controls."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtWidgets import QDoubleSpinBox, QLayout

from linkviz.draw.export import request
from linkviz.draw.export.files import DEFAULT_SIZE, FILM_SIZE, Size
from linkviz.draw.export.request import LARGEST, SMALLEST, Look, Page
from linkviz.draw.views import FILMS, STILLS, TEX
from linkviz.gui.widgets.controls import Choice, check, framed, label, row, set_quietly, spin

SCREEN, PRINT = "screen", "print"


@dataclass(frozen=True)
class Choices:
    """What the next export starts from, since a paper's figures should match."""

    suffix: str = STILLS[0]
    medium: str = SCREEN
    page: Page = field(default_factory=Page)
    look: Look = field(default_factory=Look)


class ExportForm:
    def __init__(self, last: Choices, changed: Callable[[], None]) -> None:
        self._changed, self._suffix = changed, STILLS[0]
        self.medium = Choice({SCREEN: "For a screen", PRINT: "For print"}, self._follow).roomy()
        self.medium.key = last.medium
        self.wide, self.high = (spin(SMALLEST, LARGEST, at, self._follow) for at in DEFAULT_SIZE)
        self.width = self._measure(request.NARROWEST, request.WIDEST, last.page.width, "Width")
        self.type_size = self._measure(
            request.SMALLEST_TYPE, request.LARGEST_TYPE, last.page.type_size, "Type size"
        )
        self._pixels = framed(row(self.wide, label("×"), self.high, label("pixels")))
        self._page = framed(row(self.width, label("mm wide, type"), self.type_size, label("pt")))
        self.legend = check("Legend", self._follow, last.look.legend)
        self.labels = check("Block labels", self._follow, last.look.labels)
        self.greyscale = check("Greyscale", self._follow, last.look.greyscale)
        self.dark = check("Dark background", self._follow, last.look.dark)

    def rows(self) -> dict[str, QLayout]:
        return {
            "Size": row(self.medium, self._pixels, self._page, None),
            "Look": row(self.legend, self.labels, self.greyscale, self.dark, None, spacing=14),
        }

    def suit(self, suffix: str) -> None:
        """Offer only what has a meaning for a kind of file."""
        self._suffix = suffix
        usual = FILM_SIZE if suffix in FILMS else DEFAULT_SIZE
        for box, side in zip((self.wide, self.high), usual, strict=True):
            if box.value() in (*FILM_SIZE, *DEFAULT_SIZE):
                set_quietly(box, side)
        self.medium.setVisible(suffix in STILLS)
        self._pixels.setEnabled(suffix not in TEX)
        self.dark.setEnabled(suffix not in TEX)
        self._follow()

    @property
    def size(self) -> Size | Page:
        """Raises InputError if the type is too large for the width."""
        return self._read_page() if self._is_for_print else (self.wide.value(), self.high.value())

    @property
    def look(self) -> Look:
        is_dark = self.dark.isChecked() and self.dark.isEnabled()
        others = self.greyscale, self.legend, self.labels
        return Look(is_dark, *(box.isChecked() for box in others))

    def choices(self, last: Choices, suffix: str) -> Choices:
        page = self._read_page() if self._is_for_print else last.page
        return Choices(suffix, self.medium.key, page, self.look)

    @property
    def _is_for_print(self) -> bool:
        return self.medium.key == PRINT and self._suffix in STILLS

    def _read_page(self) -> Page:
        return Page(self.width.value(), self.type_size.value())

    def _measure(self, least: float, most: float, value: float, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=1, minimum=least, maximum=most, value=value)
        box.setAccessibleName(name)
        box.valueChanged.connect(self._follow)
        return box

    def _follow(self, _: object = None) -> None:
        self._pixels.setHidden(self._is_for_print)
        self._page.setHidden(not self._is_for_print)
        self._changed()
