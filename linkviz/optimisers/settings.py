"""What an optimiser is asked to do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from linkviz.methods.options import Option
from linkviz.methods.registry import FOR_FORMULAS, METHODS
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing


class Optimiser(NamedTuple):
    title: str
    search: str  # "module:function", of (Meter, Linkage, Generator, population, History)
    default_model: str  # none for one that takes no model
    round_name: str = ""  # what its history counts
    step_name: str = ""  # what brings two strings together
    has_population: bool = False  # whose size can be set


OPTIMISERS = {
    "gomea": Optimiser("GOMEA", f"{__package__}.gomea:search", "tree", "climb", "mixing step"),
    "ga": Optimiser("GA", f"{__package__}.ga:search", "none", "generation", "crossover", True),
    FOR_FORMULAS.name: Optimiser("Learn and solve", f"{__package__}.learning:search", ""),
}
FOUND = "found"  # the model of a detector's or a file's result, which is given apart
MODELS = {
    "none": "no linkage",
    "positions": "positions",
    "true": "true linkage",
    "wrong": "wrong linkage",
    "tree": "linkage tree",
    FOUND: "found links",
}

BUDGET = Option(
    "budget", "Budget", "The most evaluations of a run.", int, None, "auto", least=1, most=10**10
)
TARGET = Option("target", "Target", "The fitness that ends a run.", float, None, "the optimum")
POPULATION = Option(
    "population",
    "Strings",
    "The size of the GA's population.",
    int,
    None,
    "auto",
    least=2,
    most=limits.POPULATION,
)
SEEDS = Option("seeds", "Seeds", "How many runs each makes.", int, None, "auto", least=1, most=100)
FIRST_SEED = Option(
    "seed", "Seed", "The same seed gives the same race.", int, 1, "1", least=0, most=2**63 - 101
)
_LEAST_BUDGET, _BUDGET_A_VARIABLE, _MOST_BUDGET = 100_000, 2000, 1_000_000
MOST_ENTRANTS = 4  # whose populations fit a projector


@dataclass(frozen=True)
class Entrant:
    """An optimiser with a model of linkage, which may be a built-in method's name."""

    optimiser: str = "gomea"
    model: str = "tree"

    def __post_init__(self) -> None:
        if self.optimiser not in OPTIMISERS:
            known = listing(list(OPTIMISERS))
            raise InputError(f"There is no optimiser “{self.optimiser[:40]}”. There are {known}.")
        if not OPTIMISERS[self.optimiser].default_model:
            if self.model:
                raise InputError(f"“{self.optimiser}” finds its own model, so it takes none.")
        elif self.model not in MODELS and self.model not in METHODS:
            known = listing([*(name for name in MODELS if name != FOUND), *METHODS], most=20)
            raise InputError(f"There is no model “{self.model[:40]}”. There are {known}.")

    @classmethod
    def named(cls, name: str) -> Entrant:
        """From "ga:true", or from "ga" for its default model."""
        optimiser, _, model = (part.strip() for part in name.lower().partition(":"))
        known = OPTIMISERS.get(optimiser)
        return cls(optimiser, model or (known.default_model if known else ""))

    def check(self, terms: Terms) -> None:
        if terms.population and not self.kind.has_population:
            raise InputError(f"“{self.optimiser}” has no population to set. The GA has.")

    @property
    def name(self) -> str:
        return f"{self.optimiser}:{self.model}".removesuffix(":")

    @property
    def kind(self) -> Optimiser:
        return OPTIMISERS[self.optimiser]

    @property
    def title(self) -> str:
        if self.model in METHODS:
            return f"{self.kind.title}, links from {METHODS[self.model].title}"
        return f"{self.kind.title}, {MODELS[self.model]}" if self.model else self.kind.title


@dataclass(frozen=True)
class Terms:
    """What all runs of a race share. None leaves a value to linkviz."""

    budget: int | None = None
    target: float | None = None
    population: int | None = None  # of the GA

    def __post_init__(self) -> None:
        for option in BUDGET, TARGET, POPULATION:
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))

    def budget_for(self, variables: int) -> int:
        return self.budget or min(max(_BUDGET_A_VARIABLE * variables, _LEAST_BUDGET), _MOST_BUDGET)


@dataclass(frozen=True)
class Race:
    entrants: tuple[Entrant, ...] = ()  # none: those that suit the problem
    terms: Terms = Terms()
    seeds: int | None = None
    seed: int = FIRST_SEED.default  # the others follow it

    def __post_init__(self) -> None:
        limits.require(len(self.entrants), MOST_ENTRANTS, "entrants")
        for option in SEEDS, FIRST_SEED:
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))
