"""The search for terms: from a string that the model gets wrong to the ones that matter."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, cycle
from math import comb
from typing import NoReturn

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.discovery import Discovery, shrink
from linkviz.methods.evidence.scopes import WIDEST, Scope
from linkviz.methods.learn import BUDGET, CHECKS
from linkviz.methods.learn.blocks import gather_blocks
from linkviz.methods.learn.model import Model
from linkviz.methods.learn.record import LearnedRun
from linkviz.methods.randomness import Stream, random_stream
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import Timeline
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import NO_LINKS, Links, as_links
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import count

# Shares of ones in fresh strings. A block with most inputs negated, or few, shows best off a half.
_DENSITIES = 0.5, 0.3, 0.5, 0.7
# The budget: twice what random MAX-SAT at its hardest takes, and room for a dense small function.
_BUDGET, _BUDGET_A_VARIABLE = 5000, 260
# A block of the widest order so far may show on 1 of 2**order strings. It gets this many chances.
_CHANCES, _FEWEST_CHECKS, _MOST_CHECKS = 10, 150, 5000
_DENSE = 16  # steps a variable, past which it is worth asking whether the budget can be enough
_SAMPLED = 20  # sets of variables. If under half have a term, these all do once in a million.
_SUSPECT = 8  # variables in a term, from which a wrong value is a likely cause
_REPEATED = 16  # strings evaluated again at the end


class _NoSmallModelError(Exception):
    pass


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    examiner = Examiner(fitness, settings.seed)
    search = examiner.supervise(partial(_search, examiner, settings, progress))
    blocks = () if search.failure else gather_blocks(search.model.terms, search.model.tolerance)
    learned = None if search.failure else Problem(fitness.variables, blocks)
    sighted_in = np.repeat(np.arange(len(search.links)), [len(new) for new in search.links])
    in_hand = np.array([step.scope[-1] for step in search.discoveries], np.int64)
    sightings = np.concatenate([NO_LINKS, *search.links])
    run = LearnedRun(
        settings=settings,
        variables=fitness.variables,
        population=None,
        evaluations=fitness.evaluations,
        timeline=Timeline(
            in_hand, np.array(search.spent, np.int64), sightings, sighted_in.astype(np.int64)
        ),
        reported_groups=sorted(sorted(block.variables) for block in blocks if block.order > 1)
        or None,
        learned=learned,
        discoveries=search.discoveries,
        checks=search.checks,
        notes=(_assurance(search),) if learned else (),
    )
    if search.failure:
        raise UnsettledError(
            search.failure, run, "noise" if fitness.behaviour.noise else "no-model"
        )
    return run


def _assurance(search: "_Search") -> str:
    checks, tolerance = search.checks, search.model.tolerance
    error = f"under {tolerance:.1g}" if tolerance else "0"
    return (
        f"Multiplied out, the model has {count(len(search.model.terms), 'term')}, "
        "and its error on the last "
        f"{count(checks, 'string')} drawn was {error}. A term that shows on fewer than 1 in "
        f"{max(checks // 4, 1):,} strings could be missing."
    )


def _search(examiner: Examiner, settings: Settings, progress: Progress) -> "_Search":
    fitness, search = examiner.fitness, _Search(examiner, settings, progress)
    if noise := fitness.behaviour.noise:
        search.failure = f"No model can be exact, because the function is noisy: {noise}."
        return search
    rng = random_stream(settings.seed, Stream.SEARCH)
    with suppress(_NoSmallModelError):
        for variable in range(fitness.variables):
            search.model.fit((variable,))
        # The model is exact without the newest variable, so each wrong term must hold it.
        is_sampled = False
        for variable in range(1, fitness.variables):
            search.correct(range(variable), variable)
            if not is_sampled and len(search.discoveries) > _DENSE * variable:
                search.refuse_if_dense(random_stream(settings.seed, Stream.CHECKS))
                is_sampled = True
        agreed, densities = 0, cycle(_DENSITIES)
        while agreed < search.checks:
            ones = np.flatnonzero(rng.random(fitness.variables) < next(densities))
            agreed = 0 if search.correct(rng.permutation(ones).tolist()) else agreed + 1
    if search.discoveries:  # one wrong value makes a wide, false term
        widest = sorted((step.scope for step in search.discoveries), key=len)[-_REPEATED:]
        search.repeat(widest)
    return search


class _Search:
    def __init__(self, examiner: Examiner, settings: Settings, progress: Progress) -> None:
        fitness, self._examiner = examiner.fitness, examiner
        self.model, self.failure = Model(fitness), ""
        self.discoveries: list[Discovery] = []
        self.links: list[Links] = []  # by step: the new ones
        self.spent: list[int] = []
        self._fitness, self._progress, self._start = fitness, progress, fitness.evaluations
        self._budget = BUDGET.of(settings) or _BUDGET + _BUDGET_A_VARIABLE * fitness.variables
        self._linked: set[tuple[int, ...]] = set()
        self._asked_checks: int | None = CHECKS.of(settings)
        self._widest = 1
        self._repeated_terms = 0

    @property
    def checks(self) -> int:
        """The fresh strings in a row that the model must get right."""
        wanted = _CHANCES * 2**self._widest
        return self._asked_checks or int(min(max(wanted, _FEWEST_CHECKS), _MOST_CHECKS))

    def correct(self, ones: Sequence[int], newest: int | None = None) -> bool:
        """Add terms until the model is right on a string. Returns whether it was wrong."""
        required, model, was_wrong = [] if newest is None else [newest], self.model, False
        while error := model.error([*required, *ones]):
            was_wrong, before = True, self._fitness.evaluations
            scope, answers = self._shrink(required, ones)
            cost = self._fitness.evaluations - before
            if not (terms := model.fit(scope)):
                self._give_up("its smallest terms cannot be told from rounding")
            new = {pair for term in terms for pair in combinations(term, 2)} - self._linked
            self._linked |= new
            if len(scope) > self._widest and len(scope) >= min(_SUSPECT, self._fitness.variables):
                self._repeat_terms(scope)
            self._widest = max(self._widest, len(scope))
            self.links.append(as_links(sorted(new))[:, ::-1])
            added = {term: model.terms[term] for term in terms}
            self.discoveries.append(
                Discovery(tuple(required), ones, error, answers, cost, scope, added)
            )
            self.spent.append(self._fitness.evaluations)
            if self._fitness.evaluations - self._start > self._budget:
                found, budget = count(len(model.terms), "term"), f"{self._budget:,} evaluations"
                self._give_up(f"{found} do not yet fit it, after its budget of {budget}")
            self._progress(0, f"Learning: {len(model.terms):,} terms so far")
        return was_wrong

    def refuse_if_dense(self, rng: np.random.Generator) -> None:
        """Each term takes an evaluation, so a sample can show that there are too many."""
        variables, model = self._fitness.variables, self.model
        orders = (k for k in range(2, WIDEST + 1) if comb(variables, k) > 2 * self._budget)
        if not (order := next(orders, 0)):
            return
        scopes = (tuple(rng.choice(variables, order, replace=False)) for _ in range(_SAMPLED))
        if all(abs(model.coefficients(scope)[-1]) > model.tolerance for scope in scopes):
            self._repeat_terms(())
            self._give_up(
                f"each of {_SAMPLED} random sets of {order} variables has a term, so there are "
                f"more terms than its budget of {self._budget:,} evaluations could find"
            )

    def _shrink(self, required: list[int], others: Sequence[int]) -> tuple[Scope, bytes]:
        """A small set on which the model is wrong, and the answers that led to it."""
        answers: list[bool] = []

        def is_wrong(ones: list[int]) -> bool:
            answers.append(bool(self.model.error(ones)))
            return answers[-1]

        if not (kept := shrink(required, others, self.model.partners.__getitem__, is_wrong)):
            self._repeat_terms((*required, *others))
            self._give_up(f"it has a term of more than {WIDEST} variables")
        return tuple(sorted(kept)), bytes(answers)

    def _repeat_terms(self, also: Scope) -> None:
        """One wrong value makes a false term there, and then on ever wider sets around it."""
        self.repeat([also, *list(self.model.terms)[self._repeated_terms :]])
        self._repeated_terms = len(self.model.terms)

    def repeat(self, scopes: list[Scope]) -> None:
        self._examiner.check_values(
            strings := np.array([self.model.string_of(s) for s in scopes]),
            self.model.values(strings),
        )

    def _give_up(self, reason: str) -> NoReturn:
        self.failure = f"The function has no small model: {reason}."
        raise _NoSmallModelError
