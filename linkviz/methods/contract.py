"""What a method declares about itself. The rest of linkviz knows a method by nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from linkviz.methods.findings import Remedy
from linkviz.methods.options import POPULATION, SEED, THRESHOLD, Option
from linkviz.methods.run import Run, State
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing


def _no_remedies(method: Method, run: Run, cause: str) -> Iterable[Remedy]:
    return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Method:
    """Code that computes is named as "module:function", so that declaring it compiles nothing."""

    name: str
    title: str
    options: tuple[Option, ...]
    detector: str  # (Fitness, Settings, Progress) -> Run
    views: tuple[str, ...]  # those that its runs have the evidence for
    pseudocode: tuple[str, ...] = ()  # lines that belong to a loop start with a space
    line_of_step: int = 0  # the line that a finished step stands at
    lines_of_parts: tuple[int, ...] = ()  # the same for the parts of a step with a tree
    describe_step: Callable[[Problem, State], str] | None = None  # what it did, as a sentence

    causes: Mapping[str, str]  # of wrong links, each with its meaning
    explainer: str  # (Problem, Run, spurious links, missed links) -> findings
    pattern_finder: str = ""  # (Problem, Run, Errors, Progress) -> patterns in its own workings
    remedies: Callable[[Method, Run, str], Iterable[Remedy]] = _no_remedies  # to try, in order
    overcomes: Mapping[str, str] = field(default_factory=dict)  # how, by another's obstacle

    cap: int = 131_072  # the largest population that a search for one will try
    finds_signs: bool = False  # whether it is held against the sign links, and not all links
    learns: bool = False  # whether its runs have the function itself
    is_users: bool = False  # so that switching to another method is no remedy
    follows_order: bool = False  # whether each step takes the next variable of the order
    needs_fitness: bool = True  # also when it is given strings
    scanner: str = ""  # (Fitness, Population) -> links in batches, to stop at a wrong one
    inspector: str = ""  # (Problem, Run, step) -> StepDetail, for the tree and strings views
    reuser: str = ""  # (Fitness, earlier Run, Settings, Progress) -> Run, or None if it cannot

    @property
    def unit(self) -> str:
        """What its population counts, or nothing if it has none."""
        population = self.option(POPULATION.name)
        return population.label.lower() if population else ""

    def option(self, name: str) -> Option | None:
        return next((option for option in (SEED, *self.options) if option.name == name), None)

    def require(self, name: str) -> Option:
        if not (option := self.option(name)):
            names = listing([option.name for option in (SEED, *self.options)], most=20)
            raise InputError(f"{self.title} has no option “{name}”. It has {names}.")
        return option

    def configure(self, settings: Settings, /, **changes: Any) -> Settings:
        """The settings with some options changed. None stands for an option's default."""
        values = {}
        for name, value in changes.items():
            option = self.require(name)
            values[option] = option.checked(value)
            if option.replaces not in changes and (replaced := self.option(option.replaces)):
                values[replaced] = replaced.default
        common = {option.name: value for option, value in values.items() if option.is_common}
        particular = dict(settings.particular)
        for option in (option for option in values if not option.is_common):
            particular[option.name] = values[option]
            if values[option] == option.default:
                del particular[option.name]
        return replace(settings, particular=tuple(sorted(particular.items())), **common)

    def adopt(self, settings: Settings, unit: str) -> Settings:
        """Another method's settings, as far as they apply. A population is kept with its `unit`."""
        if settings.method == self.name:
            return settings
        kept = {option.name: option.of(settings) for option in self.options if option.is_common}
        kept.pop(THRESHOLD.name, None)  # each method has a scale of its own
        if unit != self.unit:
            kept = {name: kept[name] for name in kept.keys() - {POPULATION.name, "strings"}}
        return Settings(self.name, seed=settings.seed, **kept)
