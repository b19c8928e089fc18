"""Who races, and on what terms. Each edit is an undo step."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from linkviz.analysis.optimising.standings import entrants_of, fitness_text, seeds_of
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, Field, button, column, form, framed, label, row
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.workspaces.optimise.racer import Racer
from linkviz.methods.options import Option
from linkviz.methods.registry import method_of, title_of
from linkviz.methods.settings import draw_seed
from linkviz.optimisers.settings import (
    BUDGET,
    FIRST_SEED,
    FOUND,
    MODELS,
    MOST_ENTRANTS,
    OPTIMISERS,
    POPULATION,
    SEEDS,
    TARGET,
    Entrant,
    Race,
)

_TERMS = BUDGET, TARGET, POPULATION


class RaceSidebar(QWidget):
    def __init__(self, session: Session, racer: Racer) -> None:
        super().__init__()
        self._session, self._racer = session, racer
        titles = {name: optimiser.title for name, optimiser in OPTIMISERS.items()}
        places = range(MOST_ENTRANTS)
        self.optimisers = [Choice(titles, partial(self._set_optimiser, n)) for n in places]
        self.models = [Choice({}, partial(self._set_model, n)) for n in places]
        self._removers = [
            button("×", partial(self._remove, n), "Leave this one out", "icon") for n in places
        ]
        self._entrants = []
        for optimiser, model, remover in zip(
            self.optimisers, self.models, self._removers, strict=True
        ):
            optimiser.setAccessibleName("Optimiser")
            model.setAccessibleName("Model of linkage")
            model.setToolTip("Which variables move together")
            remover.setFixedSize(26, optimiser.sizeHint().height())
            lines = column(row(optimiser, remover, spacing=3, grow=optimiser), model, spacing=3)
            self._entrants.append(framed(lines))
        self._add = button("Add an entrant", self._add_entrant)
        self.fields = {
            o: Field(partial(self._enter, o), tip=o.help) for o in (*_TERMS, SEEDS, FIRST_SEED)
        }
        new = button("New", self.new_seed, "Draw another seed (R)")
        self._form = form(
            {option.label: self.fields[option] for option in (*_TERMS, SEEDS)}
            | {"Seed": row(self.fields[FIRST_SEED], new, spacing=4, grow=self.fields[FIRST_SEED])}
        )
        parts = label("In the race", "heading"), *self._entrants, self._add, self._form, None
        self.setLayout(column(*parts, margin=10, spacing=10))
        session.changed.connect(self.refresh)
        racer.changed.connect(self.refresh)
        self.refresh()

    @property
    def _race(self) -> Race:
        """With its entrants spelled out."""
        document = self._session.document
        return replace(document.race, entrants=entrants_of(document.race, document.problem))

    def refresh(self) -> None:
        race, document, standings = self._race, self._session.document, self._racer.standings
        models = {name: title.capitalize() for name, title in MODELS.items()}
        models[FOUND] = f"Links from {method_of(document.run).title}"
        for number, box in enumerate(self._entrants):
            box.setVisible(number < len(race.entrants))
        for number, entrant in enumerate(race.entrants):
            needs_blocks = () if document.problem.blocks else ("true", "wrong")
            offered = {name: title for name, title in models.items() if name not in needs_blocks}
            offered.setdefault(entrant.model, models.get(entrant.model) or _links_from(entrant))
            self.optimisers[number].key = entrant.optimiser
            self.models[number].offer(offered)
            self.models[number].key = entrant.model
            self.models[number].setVisible(bool(entrant.model))
            self._removers[number].setVisible(len(race.entrants) > 1)
        self._add.setVisible(len(race.entrants) < MOST_ENTRANTS)
        hints = {SEEDS: f"auto: {seeds_of(race, document.problem)}"}
        hints[BUDGET] = f"auto: {race.terms.budget_for(document.problem.variables):,}"
        hints |= {TARGET: "none"} if document.problem.box else {}
        if standings:
            hints[BUDGET] = f"auto: {standings.budget:,}"
            hints[TARGET] = (
                "none" if standings.target is None else f"optimum: {fitness_text(standings.target)}"
            )
        for option, field in self.fields.items():
            field.display(
                option.write(getattr(race.terms if option in _TERMS else race, option.name))
            )
            field.setPlaceholderText(hints.get(option, option.placeholder))
        has_ga = any(entrant.kind.has_population for entrant in race.entrants)
        self._form.setRowVisible(self.fields[POPULATION], has_ga)

    def knobs(self) -> dict[str, Knob]:
        return {
            option.name: Knob(
                option.label,
                self.fields[option].text(),
                partial(self._enter, option),
                self.fields[option].placeholderText(),
                renew=self.new_seed if option is FIRST_SEED else None,
            )
            for option in (POPULATION, FIRST_SEED)
            if self._form.isRowVisible(self.fields[POPULATION]) or option is FIRST_SEED
        }

    def new_seed(self) -> None:
        self._edit("Draw a new seed", replace(self._session.document.race, seed=draw_seed()))

    def _enter(self, option: Option, text: str) -> None:
        race = self._session.document.race
        with self._session.reporting_errors():
            value = {option.name: option.read(text)}
            changes = {"terms": replace(race.terms, **value)} if option in _TERMS else value
            self._edit(f"Set the {option.name}", replace(race, **changes))
        self.refresh()

    def _set_optimiser(self, number: int, name: str) -> None:
        if name != self._race.entrants[number].optimiser:
            self._put("Change an optimiser", number, Entrant.named(name))

    def _set_model(self, number: int, model: str) -> None:
        self._put("Change a model", number, replace(self._race.entrants[number], model=model))

    def _remove(self, number: int) -> None:
        self._put("Remove an entrant", number)

    def _add_entrant(self) -> None:
        entrants = self._race.entrants
        others = (entrant for entrant in map(Entrant.named, OPTIMISERS) if entrant not in entrants)
        self._put("Add an entrant", len(entrants), next(others, Entrant("ga", "positions")))

    def _put(self, text: str, number: int, *new: Entrant) -> None:
        race = self._race
        entrants = (*race.entrants[:number], *new, *race.entrants[number + 1 :])
        self._edit(text, replace(race, entrants=entrants))

    def _edit(self, text: str, race: Race) -> None:
        self._session.edit(text, replace(self._session.document, race=race))


def _links_from(entrant: Entrant) -> str:
    return f"Links from {title_of(entrant.model)}" if entrant.model else ""
