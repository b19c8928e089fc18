"""Fields that edit one of the document's run settings, each edit an undo step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QWidget

from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Field, button, row
from linkviz.methods.settings import Settings, draw_seed
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import number


class SettingsForm(QWidget):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self.session, self.runner = session, runner
        self.fields: dict[str, Field] = {}
        session.changed.connect(self.refresh)
        runner.finished.connect(self.refresh)

    @property
    def settings(self) -> Settings:
        return self.runner.settings

    def change(self, label: str, gesture: object = None, **changes: Any) -> None:
        try:
            self.session.configure(label, replace(self.settings, **changes), gesture)
        except InputError as error:
            self.session.noticed.emit(str(error), True)
        self.refresh()

    def field(
        self, name: str, read: Callable[[str], Any], placeholder: str, tip: str, **also: Any
    ) -> Field:
        """An empty field stands for the default. `also` changes other settings with it."""
        title = name.replace("_", " ")

        def enter(text: str) -> None:
            try:
                value = getattr(Settings, name) if text.lower() in ("", "auto") else read(text)
            except ValueError as error:
                complaint = (
                    str(error)
                    if isinstance(error, InputError)
                    else f"“{text[:30]}” is no valid {title}."
                )
                self.session.noticed.emit(complaint, True)
                self.refresh()
            else:
                self.change(f"Set the {title}", **{name: value}, **also)

        self.fields[name] = Field(enter, placeholder, tip)
        self.fields[name].setAccessibleName(title)
        return self.fields[name]

    def seed_row(self) -> QHBoxLayout:
        field = self.field("seed", int, "", "The same seed gives the same run")
        return row(
            field, button("New", self.new_seed, "Draw another seed (R)"), spacing=4, grow=field
        )

    def new_seed(self) -> None:
        self.change("Draw a new seed", seed=draw_seed())

    def refresh(self) -> None:
        for name, field in self.fields.items():
            value = getattr(self.settings, name)
            if isinstance(value, tuple):
                field.display(" ".join(str(v + 1) for v in value[:300]))
            else:
                is_default = value == getattr(Settings, name)
                field.display(
                    "" if is_default else number(value) if isinstance(value, float) else str(value)
                )
