"""The Experiments workspace's sidebar, which describes a plan."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QLineEdit, QSpinBox, QWidget

from linkviz.analysis.experiments.plan import Plan, Protocol, Subject
from linkviz.analysis.experiments.presets import (
    PRESETS,
    QUICK_PROTOCOL,
    QUICK_TRIALS,
    USUAL_OPTIMISERS,
)
from linkviz.document.experiment import FormState
from linkviz.formats.sources import bundled_titles
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import (
    Choice,
    Part,
    check,
    column,
    form,
    framed,
    having,
    label,
    row,
    spin,
)
from linkviz.gui.widgets.formula_summary import family_of
from linkviz.gui.widgets.generator_form import GeneratorForm
from linkviz.gui.widgets.values import set_value, value_of
from linkviz.methods.registry import METHODS, method_names, method_of, title_of
from linkviz.optimisers.settings import BUDGET, TARGET, Entrant, Terms
from linkviz.problem.formula import format_formula
from linkviz.problem.generators import generate_named
from linkviz.runtime.errors import InputError

CURRENT, FAMILY = "current", "family"
_MOST_VALUES = 100
_MOST_SPELT_OUT = 40  # blocks
_HARDNESS = "hardness"
_QUESTIONS = {
    "population": "Population that a method needs",
    _HARDNESS: "Evaluations to the optimum",
}
_Control = Choice | QCheckBox | QSpinBox | QLineEdit


def read_values(text: str) -> list[int]:
    """Numbers and ranges.

    >>> read_values("3, 5..20 by 5")
    [3, 5, 10, 15, 20]
    """
    pattern = r"(\d{1,6})(?:\s*(?:\.\.+|…|-|to)\s*(\d{1,6})(?:\s*(?:by|step)\s*([1-9]\d{0,5}))?)?"
    if not re.search(pattern, text) or re.sub(pattern, "", text).strip(",; "):
        raise InputError("Give the values as in 5, 10, 20 or 5..50 by 5.")
    spans = (
        range(int(first), int(last or first) + 1, int(step or 1))
        for first, last, step in re.findall(pattern, text)
    )
    values = list(dict.fromkeys(value for span in spans for value in span[: _MOST_VALUES + 1]))
    if not 0 < len(values) <= _MOST_VALUES:
        raise InputError(f"Give from 1 to {_MOST_VALUES} values.")
    return values


class PlanForm(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_source_picked = False
        titles = {name: preset.title for name, preset in PRESETS.items()}
        self.source = Choice(
            titles | {CURRENT: "The current problem", FAMILY: "A family, with one parameter swept"},
            self._pick_source,
        )
        self.question = Choice(_QUESTIONS, self._announce)
        self.quick = check("Quick form, for use in a lecture", self._choose, on=True)
        self.family = GeneratorForm(columns=1)
        self.swept = Choice({}, self._announce)
        self.values = QLineEdit("5, 10, 20, 40")
        self.values.setToolTip("As in 5, 10, 20 or 5..50 by 5")
        self._sweeping = framed(
            column(self.family, form({"Sweep": self.swept, "Over": self.values}))
        )
        self.methods: dict[str, QCheckBox] = {}
        self._method_boxes = QGridLayout()
        self._offer_methods([n for n in method_names() if n not in METHODS or METHODS[n].unit])
        self.optimisers = {
            name: check(Entrant.named(name).title, self._announce, on=name == USUAL_OPTIMISERS[0])
            for name in USUAL_OPTIMISERS
        }
        self.masks = check("Masked: move the optimum", self._announce, on=True)
        self.masks.setToolTip("An optimum at all ones flatters the methods that try that string")
        self.trials, self.seed = spin(1, 1000, 1), spin(0, 999_999, 1)
        self.runs = spin(1, 10_000, Protocol.runs)
        self.successes = spin(1, 10_000, Protocol.successes)
        self.interval, self.cap = spin(2, 100_000, 2), spin(0, 1_000_000, 0)
        self.cap.setSpecialValueText("the method's")
        self.budget, self.target = (
            having(QLineEdit(placeholderText=option.placeholder), toolTip=option.help)
            for option in (BUDGET, TARGET)
        )
        self._for_bisections: dict[str, QWidget | QLayout] = {
            "Exact runs": row(self.successes, label("of"), self.runs),
            "Interval under": self.interval,
            "Cap": self.cap,
        }
        terms = {BUDGET.label: self.budget, TARGET.label: self.target}
        self._numbers = form(
            {"Trials": self.trials, **self._for_bisections, **terms, "Seed": self.seed}
        )
        self._numbers_heading = label(role="heading")
        self._of_methods = framed(column(label("Methods", "heading"), self._method_boxes))
        self._of_optimisers = framed(
            column(label("Optimisers", "heading"), *self.optimisers.values())
        )
        parts: list[Part] = [
            label("Experiment", "heading"),
            self.source,
            self.question,
            self.quick,
            self._sweeping,
            self._of_methods,
            self._of_optimisers,
            self.masks,
            self._numbers_heading,
            self._numbers,
        ]
        self.setLayout(column(*parts, None, margin=10, spacing=7))
        self.setMinimumWidth(296)
        self.family.changed.connect(self._offer_parameters)
        for line in self.values, self.budget, self.target:
            line.textEdited.connect(self._announce)
        for number in self.trials, self.seed, self.runs, self.successes, self.interval, self.cap:
            number.valueChanged.connect(self._announce)
        self._offer_parameters()
        self._choose(None)

    @property
    def is_hardness(self) -> bool:
        return self.question.key == _HARDNESS

    @property
    def measure(self) -> str:
        preset = PRESETS.get(self.source.key)
        return "evaluations" if self._compares else preset.measure if preset else "population"

    @property
    def _boxes(self) -> dict[str, QCheckBox]:
        return self.optimisers if self.is_hardness else self.methods

    @property
    def _compares(self) -> bool:
        """Whether it counts evaluations, which an optimum at all ones would flatter."""
        return self.is_hardness or sum(box.isChecked() for box in self.methods.values()) > 1

    @property
    def _has_target(self) -> bool:
        """One fitness cannot suit problems of several sizes."""
        return self.is_hardness and self.source.key == CURRENT

    def plan(self) -> Plan:
        ticked = tuple(name for name, box in self._boxes.items() if box.isChecked())
        if not ticked:
            raise InputError(f"Tick at least one {'optimiser' if self.is_hardness else 'method'}.")
        subjects, x_label = self._subjects()
        mask = self._compares and self.masks.isChecked()
        plan = partial(
            Plan,
            subjects,
            ticked,
            self.trials.value(),
            self.seed.value(),
            x_label=x_label,
            mask=mask,
        )
        if self.is_hardness:
            target = TARGET.read(self.target.text().strip()) if self._has_target else None
            return plan(terms=Terms(BUDGET.read(self.budget.text().strip()), target))
        # A detector of the user's own is swept with the options that it has in Detect.
        detector = replace(self._session.document.run, population=None, seed=None)
        protocol = Protocol(
            self.runs.value(), self.successes.value(), self.interval.value(), self.cap.value()
        )
        return plan(protocol=protocol, settings=() if detector.method in METHODS else (detector,))

    def current_subject(self) -> Subject:
        document = self._session.document
        problem, path = document.problem, self._session.path
        if problem.box:  # its formula would name the expected blocks as the function
            return Subject(f"The black box {document.title}".strip(), problem)
        # A family's name or a formula lets a saved CSV lead to the debugger.
        if family := family_of(document):
            return Subject(family, problem)
        title = "" if document.scenes else document.title or (path.stem if path else "")
        if 0 < len(problem.blocks) <= _MOST_SPELT_OUT:
            return Subject(format_formula(problem), problem, title)
        size = f"{len(problem.blocks):,} blocks"
        return Subject(f"{title} ({size})" if title else f"A problem of {size}", problem)

    def state(self) -> FormState:
        return {name: value_of(control) for name, control in self._controls()}

    def restore(self, state: FormState) -> None:
        if not state:
            return
        self._is_source_picked = True
        for name, control in self._controls():
            if name in state:
                set_value(control, state[name])
            if control is self.family.family:
                control.activated.emit(control.currentIndex())  # which builds its options
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        self._sweeping.setVisible(self.source.key == FAMILY)
        is_hardness = self.is_hardness
        self.question.setHidden(self.source.key in PRESETS)
        self._of_methods.setHidden(is_hardness)
        self._of_optimisers.setVisible(is_hardness)
        self.masks.setVisible(self._compares)
        self._numbers_heading.setText("Runs" if is_hardness else "Bisection")
        shown = dict.fromkeys(self._for_bisections.values(), not is_hardness)
        shown |= {self.budget: is_hardness, self.target: self._has_target}
        for part, is_shown in shown.items():
            self._numbers.setRowVisible(part, is_shown)

    def _controls(self) -> Iterator[tuple[str, _Control]]:
        """Those that the plan depends on. Each is looked up only once those before it are set."""
        yield "source", self.source
        yield "question", self.question
        yield "quick", self.quick
        if self.source.key == FAMILY:
            yield "family", self.family.family
            yield from ((f"option {name}", own) for name, own in self.family.controls.items())
            yield "swept", self.swept
            yield "values", self.values
        yield from ((f"method {name}", box) for name, box in self._boxes.items())
        if self._compares:
            yield "mask", self.masks
        own = ("budget", "target") if self.is_hardness else ("runs", "successes", "interval", "cap")
        for name in "trials", "seed", *own:
            yield name, getattr(self, name)

    def _offer_methods(self, names: list[str]) -> None:
        for name in (name for name in names if name not in self.methods):
            box = self.methods[name] = check(title_of(name).replace("&", "&&"), self._announce)
            self._method_boxes.addWidget(box, *divmod(len(self.methods) - 1, 2))

    def _announce(self, _: object = None) -> None:
        self._show_what_applies()
        self.changed.emit()

    def _subjects(self) -> tuple[tuple[Subject, ...], str]:
        """With the name of the swept parameter."""
        if preset := PRESETS.get(self.source.key):
            return preset.plan(self.quick.isChecked()).subjects, preset.x_label
        if self.source.key == CURRENT:
            return (self.current_subject(),), Plan.x_label
        subjects = []
        for value in read_values(self.values.text()):
            name = self.family.call(**{self.swept.key: value})
            subjects.append(
                Subject(name, generate_named(name), self.family.family.currentText(), value)
            )
        return tuple(subjects), self.swept.currentText().lower()

    def showEvent(self, event: QShowEvent) -> None:
        """Whoever comes with a structure of their own wants that measured, and not a preset."""
        document = self._session.document
        is_example = document.scenes or document.title in bundled_titles("examples").values()
        is_own = self._session.has_unsaved_work or self._session.path or not is_example
        self._offer_methods([document.run.method] if method_of(document.run).unit else [])
        if is_own and document.problem.blocks and self.isEnabled() and not self._is_source_picked:
            self.source.key = CURRENT
            self._announce()
        super().showEvent(event)

    def _pick_source(self, key: str) -> None:
        self._is_source_picked = True
        self._choose(key)

    def _choose(self, _: object) -> None:
        preset, is_quick = PRESETS.get(self.source.key), self.quick.isChecked()
        self.trials.setValue(QUICK_TRIALS if is_quick else Plan.trials)
        self.interval.setValue((QUICK_PROTOCOL if is_quick else Protocol()).interval)
        if preset:
            self.question.key = _HARDNESS if preset.terms else "population"
            for name, box in self._boxes.items():
                box.setChecked(name in preset.methods)
        self._announce()

    def _offer_parameters(self) -> None:
        chosen, options = self.swept.key, self.family.numeric_options
        self.swept.offer(options)
        self.swept.key = chosen if chosen in options else "blocks"
        self._announce()
