"""Ordinary controls, set up the same way everywhere.

Labels never read markup, since users' names pass through them. A click gives no control the focus,
so that the arrow keys and Space keep driving the timeline.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | None  # None is empty space that stretches
Control = TypeVar("Control", bound=QWidget)
_TAB_FOCUS = Qt.FocusPolicy.TabFocus


def having(control: Control, **properties: object) -> Control:
    """A control with some Qt properties set."""
    for name, value in properties.items():
        control.setProperty(name, value)
    return control


def progress_bar() -> QProgressBar:
    return having(QProgressBar(textVisible=False), maximumWidth=160, maximumHeight=12)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:  # a long word must not widen the window
        made.setMinimumWidth(40)
    return made


def button(text: str, pressed: Callable[[], Any], tip: str = "", role: str = "") -> QPushButton:
    made = having(
        QPushButton(text, autoDefault=False), focusPolicy=_TAB_FOCUS, toolTip=tip, role=role
    )
    made.clicked.connect(lambda: pressed())
    return made


def action_button(action: QAction, text: str, role: str = "") -> QPushButton:
    """A button that follows an action, and names its key."""
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made = button(text, action.trigger, f"{action.iconText()} ({keys})", role)
    made.setCheckable(action.isCheckable())
    made.setChecked(action.isChecked())
    made.setEnabled(action.isEnabled())
    action.toggled.connect(made.setChecked)
    action.enabledChanged.connect(made.setEnabled)
    return made


def check(text: str, toggled: Callable[[bool], Any], on: bool = False) -> QCheckBox:
    made = having(QCheckBox(text), focusPolicy=_TAB_FOCUS)
    made.setChecked(on)
    made.clicked.connect(lambda: toggled(made.isChecked()))
    return made


def slider(most: int, moved: Callable[[int], Any], tip: str = "") -> QSlider:
    made = having(
        QSlider(Qt.Orientation.Horizontal), focusPolicy=_TAB_FOCUS, maximum=most, toolTip=tip
    )
    made.valueChanged.connect(moved)
    return made


def spin(
    least: int, most: int, value: int, changed: Callable[[int], Any] | None = None
) -> QSpinBox:
    made = QSpinBox(minimum=least, maximum=most, value=value)
    made.setKeyboardTracking(False)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    if changed:
        made.valueChanged.connect(changed)
    return made


def set_quietly(control: QSlider | QSpinBox, value: int) -> None:
    with QSignalBlocker(control):
        control.setValue(value)


class Choice(QComboBox):
    """A list of titles that stand for keys. `chosen` is called only when the user picks one."""

    def __init__(
        self, titles: Mapping[str, str], chosen: Callable[[str], Any] | None = None
    ) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=3)
        self.setFocusPolicy(_TAB_FOCUS)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._had_focus = True
        self.offer(titles)
        if chosen:
            self.activated.connect(lambda: chosen(self.key))

    @property
    def titles(self) -> dict[str, str]:
        return {self.itemData(n): self.itemText(n) for n in range(self.count())}

    def offer(self, titles: Mapping[str, str]) -> None:
        if list(titles.items()) != list(self.titles.items()):
            self.clear()
            for key, title in titles.items():
                self.addItem(title, key)

    def roomy(self) -> "Choice":
        """Wide enough for its longest title."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    def paintEvent(self, event: QPaintEvent) -> None:
        """A title that is too long ends in dots, where Qt would cut a letter in two."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self._had_focus = self.hasFocus()
        super().showPopup()

    def hidePopup(self) -> None:
        super().hidePopup()
        if not self._had_focus:
            self.clearFocus()

    @property
    def key(self) -> str:
        return str(self.currentData() or "")

    @key.setter
    def key(self, key: str) -> None:
        self.setCurrentIndex(max(self.findData(key), 0))


class Field(QLineEdit):
    """A line that hands over its text when the user has finished changing it."""

    def __init__(self, entered: Callable[[str], Any], placeholder: str = "", tip: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.setToolTip(tip)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(56)
        self._entered = entered
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self.clearFocus)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text().strip())

    def display(self, text: str) -> None:
        if not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int, grow: Part
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: Part, margin: int = 0, spacing: int = 6, grow: Part = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, parts, margin, spacing, grow)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 6, grow: Part = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, parts, margin, spacing, grow)
    return layout


def form(rows: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=8, verticalSpacing=5)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, part in rows.items():
        layout.addRow(title, part)
        if isinstance(part, QWidget):
            part.setAccessibleName(title)
    return layout


def framed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def show_at_once(layout: QLayout) -> None:
    """Qt shows new widgets a moment later, and until then their size does not count."""
    for index in range(layout.count()):
        if (item := layout.itemAt(index)) and (widget := item.widget()):
            widget.show()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
