"""The value of any control as plain data, which is how forms and scenes keep it."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QCheckBox,
    QLineEdit,
    QScrollBar,
    QSlider,
    QSpinBox,
    QWidget,
)

from linkviz.gui.widgets.controls import Choice


def value_of(control: QWidget) -> Any:
    """A widget of our own offers it as its property `seen`."""
    match control:
        case _ if hasattr(control, "seen"):
            return control.seen
        case Choice():
            return control.key
        case QCheckBox():
            return control.isChecked()
        case QLineEdit():
            return control.text()
        case QSpinBox() | QSlider() | QScrollBar():
            return control.value()
        case QAbstractScrollArea():
            return control.verticalScrollBar().value()
    raise TypeError(f"{control} has no value.")


def set_value(control: QWidget, value: Any) -> None:
    match control:
        case _ if hasattr(control, "seen"):
            control.seen = value
        case Choice():
            control.key = str(value)
        case QCheckBox():
            control.setChecked(bool(value))
        case QLineEdit():
            control.setText(str(value))
        case QSpinBox() | QSlider() if isinstance(value, int):
            control.setValue(min(max(value, control.minimum()), control.maximum()))
        case QScrollBar():  # its figure sets the range when it is next painted
            control.setMaximum(max(value, control.maximum()))
            control.setValue(value)
        case QAbstractScrollArea():
            control.verticalScrollBar().setValue(value)


def values_of(controls: Mapping[str, QWidget]) -> dict[str, Any]:
    return {name: value_of(control) for name, control in controls.items()}


def set_values(controls: Mapping[str, QWidget], values: Mapping[str, Any]) -> None:
    for name, control in controls.items():
        if name in values:
            set_value(control, values[name])
