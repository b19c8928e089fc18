"""A flaky function made exact, for the methods that cannot work under noise."""

from dataclasses import replace

from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.noise import NoMajorityError, vote, votes_to_lead
from linkviz.methods.evidence.behaviour import RareNoise
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats


class UndecidedError(Exception):
    """A string has no usual value. Unlike `NoMajorityError`, this passes any examiner."""


class VotedFitness(Fitness):
    """Each value is the one that wins a vote among evaluations of `flaky`, which counts them."""

    def __init__(
        self, problem: Problem, settings: Settings, flaky: Fitness, noise: RareNoise
    ) -> None:
        super().__init__(problem, settings, flaky.is_trial)
        self._flaky, self._noise = flaky, noise

    def uncounted(self, strings: Bits) -> Floats:
        try:
            return vote(self._flaky, self._noise, strings, to_report=True)
        except NoMajorityError as error:
            raise UndecidedError from error

    def at_true_cost(self, run: Run) -> Run:
        """With every vote counted, and the attempt that brought out the noise."""
        votes = votes_to_lead(self._noise, to_report=True)
        search = votes * run.search_evaluations
        return replace(
            run,
            evaluations=self._flaky.evaluations - search,
            search_evaluations=search,
            timeline=replace(run.timeline, spent=votes * run.timeline.spent),
            behaviour=replace(run.behaviour, noise=self._noise),
            notes=(f"Each value was put to a vote of at least {votes} evaluations.", *run.notes),
        )
