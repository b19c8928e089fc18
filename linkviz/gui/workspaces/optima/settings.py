"""The Local optima workspace's sidebar."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QWidget

from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import (
    Choice,
    Part,
    action_button,
    check,
    column,
    form,
    label,
    row,
)
from linkviz.gui.widgets.settings_form import SettingsForm
from linkviz.methods.lllc.record import OptimaRun
from linkviz.methods.settings import DISTANCES, LINKAGES, read_population


class OptimaSettings(SettingsForm):
    def __init__(self, session: Session, runner: Runner, actions: Mapping[str, QAction]) -> None:
        super().__init__(session, runner)
        self.distance = Choice(DISTANCES, lambda key: self.change("Set the distance", distance=key))
        self.linkage = Choice(LINKAGES, lambda key: self.change("Set the linkage", linkage=key))
        self.overlaps = check(
            "Groups may overlap", lambda on: self.change("Allow or forbid overlaps", overlaps=on)
        )
        search: dict[str, QWidget | QLayout] = {
            "Climbs": self.field(
                "population", read_population, "400", "How many hill climbers start", strings=()
            ),
            "Exit p": self.field(
                "exit_probability",
                float,
                "none",
                "The chance of ending the search after each climb",
            ),
            "Seed": self.seed_row(),
        }
        grouping = {
            "Distance": self.distance,
            "Linkage": self.linkage,
            "Groups": self.field(
                "groups", int, "auto", "How many groups; empty for the automatic cut", cut=None
            ),
            "Cut": self.field(
                "cut",
                float,
                "auto",
                "The height of the cut; empty for the automatic one",
                groups=None,
            ),
        }
        own = row(
            action_button(actions["open-optima"], "Open…"),
            action_button(actions["paste-optima"], "Paste"),
        )
        parts: list[Part] = [
            label("Search", "heading"),
            form(search),
            label(),
            label("Grouping", "heading"),
            form(grouping),
            self.overlaps,
        ]
        self.setLayout(
            column(
                *parts,
                label(),
                label("Your own optima", "heading"),
                own,
                None,
                margin=10,
                spacing=5,
            )
        )
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        settings = self.settings
        self.distance.key, self.linkage.key = settings.distance, settings.linkage
        self.overlaps.setChecked(settings.overlaps)
        run = self.runner.outcome.run if self.runner.outcome else None
        given = f"{len(settings.strings):,} given" if settings.strings else ""
        self.fields["population"].setPlaceholderText(
            given or ("by chance" if settings.exit_probability else "400")
        )
        if isinstance(run, OptimaRun):
            automatic = "auto: " if settings.groups is None and settings.cut is None else ""
            self.fields["groups"].setPlaceholderText(
                f"{automatic}{sum(len(group) > 1 for group in run.groups):,}"
            )
            self.fields["cut"].setPlaceholderText(f"{automatic}{run.grouping.cut:.2f}")
