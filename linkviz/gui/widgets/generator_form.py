"""A form for any family of problems, built from the family's own options."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSpinBox, QWidget

from linkviz.gui.widgets.controls import Choice, check, clear, column, label, row, spin
from linkviz.gui.widgets.values import set_values, values_of
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.problem.generators import FAMILIES, format_call
from linkviz.problem.generators.family import Option
from linkviz.problem.generators.overlaps import RANDOM, split_function
from linkviz.problem.generators.variations import VARIATIONS

ORDER = "order"  # of the sub-function, which the form sets apart from its name
_FIRST = "circle"


class GeneratorForm(QWidget):
    changed = Signal()

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.family = Choice({name: family.title for name, family in FAMILIES.items()}, self._build)
        self.family.key = _FIRST
        self.controls: dict[str, Choice | QSpinBox | QCheckBox] = {}
        self.labels: dict[str, str] = {}
        self._columns = columns
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.setLayout(
            column(row(label("Family"), self.family, grow=self.family), self._grid, spacing=4)
        )
        self._build(self.family.key)

    @property
    def numeric_options(self) -> dict[str, str]:
        return {
            name: self.labels[name]
            for name, control in self.controls.items()
            if isinstance(control, QSpinBox)
        }

    @property
    def seen(self) -> dict[str, Any]:
        """The family and its options, where they are not as at first."""
        values = values_of(self.controls).items()
        family = {} if self.family.key == _FIRST else {"name": self.family.key}
        return family | {name: value for name, value in values if value != self._defaults[name]}

    @seen.setter
    def seen(self, values: Mapping[str, Any]) -> None:
        if values != self.seen:
            with QSignalBlocker(self):
                self.family.key = str(values.get("name", _FIRST))
                self._build(self.family.key)
                set_values(self.controls, values)
            self.changed.emit()

    def call(self, **overrides: int) -> str:
        """The PROBLEM text for the form as it stands."""
        values = values_of(self.controls)
        values |= overrides
        if "function" in values:
            values["function"] = f"{values['function']}{values.pop(ORDER)}"
        return format_call(self.family.key, values)

    def _build(self, family: str) -> None:
        clear(self._grid)
        self.controls, self.labels = {}, {}
        options = []
        for option in *FAMILIES[family].options, *VARIATIONS:
            if option.name == "function":
                name, order = split_function(str(option.default))
                options += [
                    Option("function", "Function", name, choices=(*SUB_FUNCTIONS, RANDOM)),
                    Option(ORDER, "Order", order, most=200),
                ]
            else:
                options.append(option)
        for index, option in enumerate(options):
            line, place = divmod(index, self._columns)
            control = self.controls[option.name] = self._control(option)
            self.labels[option.name] = option.label
            control.setAccessibleName(option.label)
            self._grid.addWidget(label(option.label), line, 2 * place)
            self._grid.addWidget(control, line, 2 * place + 1)
            self._grid.setColumnStretch(2 * place + 1, 1)
        self._defaults = values_of(self.controls)
        self.family.setToolTip(FAMILIES[family].summary)
        self.changed.emit()

    def _control(self, option: Option) -> Choice | QSpinBox | QCheckBox:
        if isinstance(option.default, bool):
            return check("", self._change, option.default)
        if isinstance(option.default, int):
            number = spin(option.least, min(option.most, 999_999), option.default, self._change)
            number.setKeyboardTracking(True)
            return number
        choice = Choice({name: name for name in option.choices}, self._change)
        choice.key = option.default
        return choice

    def _change(self, _: object) -> None:
        self.changed.emit()
