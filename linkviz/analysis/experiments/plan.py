"""What an experiment asks, and the rows that answer it."""

from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from linkviz.methods.registry import method_named, title_of
from linkviz.methods.settings import DEFAULT_METHOD, Settings
from linkviz.optimisers.settings import Entrant, Terms
from linkviz.problem.code import file_function
from linkviz.problem.formula import format_formula
from linkviz.problem.masks import masked
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, shortened

MOST_TRIALS, _MOST_RUNS = 100_000, 10_000  # far past the paper's 50 and 30: these catch typos
_LONGEST_NAME = 40  # characters


@dataclass(frozen=True)
class Protocol:
    """The ILI paper's bisection, by default."""

    runs: int = 30
    successes: int = 29  # of those runs must be exact
    interval: int = 2  # the bisection ends when its interval is under this
    cap: int = 0  # the largest population to try; 0 leaves that to the method

    def __post_init__(self) -> None:
        if not 1 <= self.successes <= self.runs <= _MOST_RUNS:
            raise InputError("The successes must be from 1 to the runs, and those at most 10,000.")
        if self.interval < 2:
            raise InputError("The interval must be at least 2.")
        if self.cap < 0:
            raise InputError("The cap cannot be negative.")
        limits.require(self.cap, limits.POPULATION, "strings")


def _in_short(name: str, series: str, variables: int) -> str:
    """A problem in a few words. A part of a long formula would say nothing of it."""
    if len(name) <= _LONGEST_NAME:
        return name
    size = count(variables, "variable")
    return f"{shortened(series)} ({size})" if series else f"a problem of {size}"


class Subject(NamedTuple):
    """A problem under test."""

    name: str  # as typed
    problem: Problem
    series: str = ""  # subjects of one series are joined in a plot
    x: float | None = None  # the swept parameter, if it is not the number of variables

    @property
    def fingerprint(self) -> str:
        """Tells apart different problems of one name, as when a file has changed."""
        function = file_function(self.problem)
        code = f"{function.name} {function.agreed}" if function else ""
        if self.problem.box and self.problem.box.negated:
            code += f" {sorted(self.problem.box.negated)}"
        return sha256((format_formula(self.problem) + code).encode()).hexdigest()[:12]

    @property
    def short_name(self) -> str:
        return _in_short(self.name, self.series, self.problem.variables)

    @property
    def place(self) -> float:
        """On a plot's x axis."""
        return self.problem.variables if self.x is None else self.x

    def stream(self, method: str, trial: int, seed: int) -> np.random.Generator:
        """A trial's seeds depend on what it is, and not on where or when it runs."""
        identity = int(self.fingerprint, 16), int.from_bytes(method.encode()), trial
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=identity))


@dataclass(frozen=True)
class Plan:
    subjects: tuple[Subject, ...]
    methods: tuple[str, ...] = (DEFAULT_METHOD,)
    trials: int = 50
    seed: int = 1
    protocol: Protocol = Protocol()
    x_label: str = "variables"
    settings: tuple[Settings, ...] = ()  # of those methods that need more than their name
    mask: bool | None = None  # whether to move each optimum; None leaves that to `is_masked`
    terms: Terms | None = None  # with these it measures hardness, and its methods are optimisers

    def __post_init__(self) -> None:
        if self.trials < 1 or self.seed < 0:
            raise InputError("There must be at least one trial, and the seed cannot be negative.")
        limits.require(self.size, MOST_TRIALS, "trials")
        if self.terms:
            self._check_hardness(self.terms)
        else:
            self._check_bisections()

    def _check_hardness(self, terms: Terms) -> None:
        for subject in self.subjects:
            if subject.problem.box and terms.target is None:
                raise InputError(f"{subject.name} has no known optimum, so give a target.")

    def _check_bisections(self) -> None:
        for method in map(method_named, self.methods):
            if not method.unit:
                raise InputError(f"{method.title} has no population parameter to sweep.")
        for subject in self.subjects:
            if not subject.problem.blocks:
                raise InputError(
                    f"{subject.name} has no blocks, so there is no truth to hold a run against."
                )

    @property
    def is_masked(self) -> bool:
        is_usual = len(self.methods) > 1 or bool(self.terms)
        return is_usual if self.mask is None else self.mask

    def as_run(self, subject: Subject) -> Subject:
        return subject._replace(problem=masked(subject.problem)) if self.is_masked else subject

    def settings_of(self, method: str) -> Settings:
        return next((given for given in self.settings if given.method == method), Settings(method))

    def fingerprint(self, subject: Subject, method: str) -> str:
        """The subject's, which for a user's detector also tells its code and options apart."""
        subject, settings = self.as_run(subject), self.settings_of(method)
        if settings == Settings(method):
            return subject.fingerprint
        return f"{subject.fingerprint}-{sha256(repr(settings).encode()).hexdigest()[:8]}"

    @property
    def size(self) -> int:
        return len(self.subjects) * len(self.methods) * self.trials


class Verdict(NamedTuple):
    """What one population came to within a bisection."""

    population: int
    passed: bool
    exact: int
    runs: int  # a population stops at the failure that decides it
    failing_seed: int | None


class Attempt(NamedTuple):
    """What one run of an optimiser came to."""

    solved: bool
    best: float


def trial_noun(is_hardness: bool) -> str:
    return "run" if is_hardness else "bisection"


class Row(NamedTuple):
    """One bisection, or one optimiser's `attempt`.

    A bisection's `population` is None where none under the cap succeeded.
    """

    problem: str
    variables: int
    method: str
    trial: int
    population: int | None
    evaluations: int | None
    series: str
    x: float
    trail: tuple[Verdict, ...] = ()
    is_masked: bool = False
    attempt: Attempt | None = None

    @property
    def succeeded(self) -> bool:
        return self.attempt.solved if self.attempt else self.population is not None

    @property
    def title(self) -> str:
        return Entrant.named(self.method).title if self.attempt else title_of(self.method)

    @property
    def subject(self) -> str:
        return _in_short(self.problem, self.series, self.variables)

    @property
    def key(self) -> tuple[str, str, int]:
        return self.problem, self.method, self.trial
