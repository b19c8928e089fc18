"""The form of a method's options. Each edit is an undo step."""

from functools import partial
from math import log2
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import (
    Choice,
    Field,
    button,
    check,
    form,
    label,
    row,
    set_quietly,
    slider,
)
from linkviz.gui.widgets.knobs import Knob
from linkviz.methods.options import POPULATION, SEED, THRESHOLD, Option
from linkviz.methods.settings import draw_seed

_NOTCHES = 8  # of the slider, to a doubling
_DOUBLINGS = 16
_LONGEST_LABEL = 14  # characters; a longer one gets a line to itself


class SettingsForm(QWidget):
    def __init__(self, session: Session, runner: Runner, method: QWidget | None = None) -> None:
        """With a control that chooses the `method`, the population also has a slider."""
        super().__init__()
        self.session, self.runner = session, runner
        self.fields: dict[str, Field | Choice | QCheckBox] = {}
        self._options: list[Option] = []
        self._gesture = object()
        self._rows: QFormLayout = form({"Method": method} if method else {})
        self.slider = slider(_NOTCHES * _DOUBLINGS, self._slide, "The population, by doublings")
        self.slider.sliderPressed.connect(self._begin_gesture)
        self._has_slider, self._fixed_rows = bool(method), self._rows.rowCount()
        self.setLayout(self._rows)
        session.changed.connect(self.refresh)
        runner.finished.connect(self.refresh)
        self.refresh()

    def change(self, label: str, gesture: object = None, /, **changes: Any) -> None:
        with self.session.reporting_errors():
            settings = self.runner.method.configure(self.runner.settings, **changes)
            self.session.configure(label, settings, gesture)
        self.refresh()

    def new_seed(self) -> None:
        self.change("Draw a new seed", seed=draw_seed())

    def refresh(self) -> None:
        settings, outcome = self.runner.settings, self.runner.outcome
        options = [
            option
            for option in self.runner.method.options
            if option.label and (not option.is_rare or option.of(settings) != option.default)
        ]
        if not settings.found:
            options.insert(any(option.name == POPULATION.name for option in options[:1]), SEED)
        if options != self._options:
            self._build(options)
        run = outcome.run if outcome and self.runner.is_current else None
        for option in options:
            field, value = self.fields[option.name], option.of(settings)
            if isinstance(field, Choice):
                field.key = value
            elif isinstance(field, QCheckBox):
                field.setChecked(bool(value))
            else:
                field.display(option.write(value))
                field.setPlaceholderText(self._hint(option))
        size = settings.population or (run and run.population)
        if size and size != _size_at(self.slider.value()):
            set_quietly(self.slider, round(_NOTCHES * log2(size)))

    def knobs(self) -> dict[str, Knob]:
        settings = self.runner.settings
        names = POPULATION.name, *[SEED.name] * (not settings.found), THRESHOLD.name
        return {
            option.name: Knob(
                option.label,
                option.write(option.of(settings)),
                partial(self._enter, option),
                self._hint(option),
                renew=self.new_seed if option is SEED else None,
            )
            for option in filter(None, map(self.runner.method.option, names))
        }

    def _hint(self, option: Option) -> str:
        """What an empty field has come to."""
        strings, outcome = self.runner.settings.strings, self.runner.outcome
        run = outcome.run if outcome and self.runner.is_current else None
        if option.name == POPULATION.name and strings:
            return f"{len(strings):,} given"
        if (
            run
            and run.population
            and (option.name, option.placeholder) == (POPULATION.name, POPULATION.placeholder)
        ):
            return f"auto: {run.population:,}"
        return run.chosen.get(option.name, option.placeholder) if run else option.placeholder

    def _build(self, options: list[Option]) -> None:
        rows = self._rows
        self.slider.setParent(None)
        while rows.rowCount() > self._fixed_rows:
            rows.removeRow(self._fixed_rows)
        self._options, self.fields = options, {o.name: self._field(o) for o in options}
        for option in options:
            field = self.fields[option.name]
            field.setAccessibleName(option.label)
            field.setToolTip(option.help)
            if option.heading:
                rows.addRow(label(option.heading, "heading"))
            if option is SEED:
                new = button("New", self.new_seed, "Draw another seed (R)")
                rows.addRow(option.label, row(field, new, spacing=4, grow=field))
            elif isinstance(field, QCheckBox):
                rows.addRow(field)
            elif len(option.label) > _LONGEST_LABEL:
                rows.addRow(label(option.label, wrap=True))
                rows.addRow("", field)
            else:
                rows.addRow(label(option.label), field)
            if option.name == POPULATION.name and self._has_slider:
                rows.addRow("", self.slider)

    def _field(self, option: Option) -> Field | Choice | QCheckBox:
        if option.kind is bool:
            return check(option.label, partial(self._set, option))
        if option.choices:
            return Choice(option.choices, partial(self._set, option))
        return Field(partial(self._enter, option))

    def _enter(self, option: Option, text: str) -> None:
        with self.session.reporting_errors():
            self._set(option, option.read(text) if text else None)
        self.refresh()

    def _set(self, option: Option, value: Any) -> None:
        self.change(f"Set the {option.name.replace('_', ' ')}", **{option.name: value})

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, notch: int) -> None:
        self.change("Set the population", self._gesture, population=_size_at(notch))


def _size_at(notch: int) -> int:
    return int(float(f"{2 ** (notch / _NOTCHES):.2g}"))
