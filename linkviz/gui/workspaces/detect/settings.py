"""The Detect workspace's sidebar."""

from collections.abc import Callable
from math import log2
from typing import cast

from PySide6.QtWidgets import QLabel

from linkviz.draw.primitives.figure import Figure
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, check, column, form, set_quietly, slider
from linkviz.gui.widgets.settings_form import SettingsForm
from linkviz.gui.widgets.views import FigureView
from linkviz.methods.registry import METHODS
from linkviz.methods.settings import read_population
from linkviz.problem.formula import parse_inputs

_NOTCHES = 8  # of the slider, to a doubling
_DOUBLINGS = 16


def _read_order(text: str) -> tuple[int, ...]:
    return parse_inputs(text)[0]


class DetectSettings(SettingsForm):
    def __init__(
        self,
        session: Session,
        runner: Runner,
        listing: Callable[[], Figure],
        set_fine: Callable[[bool], None],
    ) -> None:
        super().__init__(session, runner)
        titles = {name: method.title for name, method in METHODS.items() if name != "lllc"}
        self.method = Choice(titles, self._set_method)
        self.slider = slider(
            _NOTCHES * _DOUBLINGS, self._slide, "A larger population keeps its first strings"
        )
        self.slider.sliderPressed.connect(self._begin_gesture)
        self._gesture = object()
        self.fine = check("Fine steps", set_fine)
        self.fine.setToolTip("Open each step of ILI into its parts (D)")
        self.listing = FigureView(session, listing)
        self.listing.setMinimumHeight(215)
        rows = form(
            {
                "Method": self.method,
                "Strings": self.field(
                    "population", read_population, "auto", "A number, or auto", strings=()
                ),
                "": self.slider,
                "Seed": self.seed_row(),
                "Order": self.field(
                    "order", _read_order, "random", "The variables to perturb first, as in 1 3 2"
                ),
                "Noise": self.field(
                    "noise", float, "none", "The standard deviation added to every evaluation"
                ),
                "Tolerance": self.field(
                    "tolerance", float, "rounding", "df values this close are one class"
                ),
            }
        )
        self._unit = cast(QLabel, rows.labelForField(self.fields["population"]))
        self.setLayout(column(rows, self.fine, self.listing, margin=10, grow=self.listing))
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        settings, outcome = self.settings, self.runner.outcome
        self.method.key = settings.method
        self._unit.setText(METHODS[settings.method].unit.capitalize())
        found = outcome.run.population if outcome and self.runner.is_current else None
        automatic = f"auto: {found:,}" if found else "auto"
        self.fields["population"].setPlaceholderText(
            f"{len(settings.strings):,} given" if settings.strings else automatic
        )
        if (size := settings.population or found) and size != self._size_at(self.slider.value()):
            set_quietly(self.slider, round(_NOTCHES * log2(size)))
        self.fine.setEnabled(settings.method.startswith("ili"))

    def _set_method(self, method: str) -> None:
        self.session.configure(
            f"Switch to {METHODS[method].title}", self.session.document.settings_for(method)
        )

    def _begin_gesture(self) -> None:
        self._gesture = object()

    @staticmethod
    def _size_at(notch: int) -> int:
        return int(float(f"{2 ** (notch / _NOTCHES):.2g}"))

    def _slide(self, notch: int) -> None:
        self.change(
            "Set the population", self._gesture, population=self._size_at(notch), strings=()
        )
