"""The few settings that stay in reach on stage."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy, QWidget

from linkviz.gui.widgets.controls import Choice, Field, button, clear, label, row

_FIELD = 5.5  # heights of a line of text


class Knob(NamedTuple):
    label: str
    text: str
    enter: Callable[[str], None]
    hint: str = ""  # for an empty field
    choices: Mapping[str, str] | None = None  # titles by the text that stands for them
    renew: Callable[[], None] | None = None


class KnobRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, Field | Choice] = {}
        self._knobs: Mapping[str, Knob] = {}
        self._row = row(spacing=8)
        self.setLayout(self._row)

    def show_knobs(self, knobs: Mapping[str, Knob]) -> None:
        is_same = [(n, k.label) for n, k in knobs.items()] == [
            (n, k.label) for n, k in self._knobs.items()
        ]
        self._knobs = knobs
        if not is_same:
            self._build()
        for name, knob in knobs.items():
            if isinstance(control := self.controls[name], Choice):
                control.offer(knob.choices or {})
                control.key = knob.text
            else:
                control.display(knob.text)
                control.setPlaceholderText(knob.hint)
                control.setFixedWidth(round(_FIELD * self.fontMetrics().height()))
        self.setVisible(bool(knobs))

    def _build(self) -> None:
        clear(self._row)
        self.controls = {name: self._control(name) for name in self._knobs}
        self._row.addStretch(1)
        for name, knob in self._knobs.items():
            self.controls[name].setAccessibleName(knob.label)
            self._row.addWidget(label(knob.label, "muted"))
            self._row.addWidget(self.controls[name])
            if knob.renew:
                self._row.addWidget(button("New", self._renew, "Draw another seed (R)"))
            self._row.addSpacing(14)
        self._row.addStretch(1)

    def _control(self, name: str) -> Field | Choice:
        def enter(text: str) -> None:
            self._knobs[name].enter(text)

        control = Choice({}, enter).roomy() if self._knobs[name].choices else Field(enter)
        control.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        return control

    def _renew(self) -> None:
        seed = self._knobs.get("seed")  # which a key may have taken away during the click
        if seed and seed.renew:
            seed.renew()
